"""Everything that is known about each candidate of each word, in its utterance."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np
import torch

from dialect_norm.core.arrays import spread
from dialect_norm.models.ranking.candidates import (
    EVIDENCE,
    FAMILIAR,
    Candidates,
    Proposer,
    ProposerEnsemble,
    find_candidates,
)
from dialect_norm.models.ranking.lexicon import TrainingLexicon, numbers_of
from dialect_norm.models.ranking.ranker import Evidence, with_gaps
from dialect_norm.models.tagger.characters import CharacterTagger
from dialect_norm.models.tagger.context import BATCH_WORDS, ContextNetwork
from dialect_norm.models.tagger.features import (
    change_features,
    form_features,
    junction_features,
    word_features,
)
from dialect_norm.models.tagger.lines import LINE_FEATURES, LineEvidence
from dialect_norm.models.tagger.usage import PREFERENCES, Usage

if TYPE_CHECKING:
    from dialect_norm.models.csmt.speller import Speller

NAMES = (*EVIDENCE, *PREFERENCES, "choice", "choice_share", "cloze", "labelled", "certainty", "fit")
# Where the ranker starts. A small corpus cannot teach it much, and then these weights are most of what it has.
_START = {
    "tagger": 0.5,
    "pair_share": 0.7,
    "own_share": 0.3,
    "choice": 0.3,
    "zipf": 0.3,
    "is_word": 1.5,
    "seen_form": 1.5,
}


@dataclass
class Featurizer:
    """Finds candidates and their features, with parts that are all made from the same training data."""

    lexicon: TrainingLexicon
    usage: Usage
    tagger: CharacterTagger
    context: ContextNetwork
    speller: "Speller | None" = None  # the statistical model's, which needs less data than the tagger
    mixed: bool = (
        False  # whether it was trained on several sources, and so weighs what kind of text a line is
    )

    @property
    def prior(self) -> list[float]:
        """The ranker's first weight for each feature."""
        gaps = [_START.get(name, 0.0) for name in NAMES]
        return [0.0] * len(NAMES) + gaps + [0.0] * (LINE_FEATURES * self.mixed)

    @cached_property
    def _lines(self) -> LineEvidence:
        return LineEvidence(self.lexicon)

    def extract(
        self,
        utterances: Sequence[Sequence[str]],
        dialects: Sequence[tuple[int, ...]],
        capitals: Sequence[Sequence[int]] | None = None,
    ) -> Evidence:
        """The evidence for some utterances. A dialect is the rows that its label stands for, and empty for none."""
        spoken = list(chain.from_iterable(utterances))
        lengths = np.array([len(utterance) for utterance in utterances])
        owners = np.repeat(np.arange(len(lengths)), lengths)
        speakers = self.usage.recognize(numbers_of(spoken, self.lexicon.words), lengths, dialects)

        # Only the tagger reads a word differently by dialect, so a familiar word has one set of candidates.
        kinds, kind_of = np.unique(speakers.members, axis=0, return_inverse=True)
        pairs = self.lexicon.pairs
        familiar = {word for word in set(spoken) if word in pairs and sum(pairs[word].values()) >= FAMILIAR}
        distinct: dict[tuple[str, int], int] = {}
        types = np.array([
            distinct.setdefault((word, 0 if word in familiar else kind), len(distinct))
            for word, kind in zip(spoken, kind_of.ravel()[owners].tolist(), strict=True)
        ])  # fmt: skip
        words = [word for word, _ in distinct]
        proposer: Proposer = ProposerEnsemble([self.tagger, self.speller]) if self.speller else self.tagger
        members = kinds[[kind for _, kind in distinct]]
        may_stay = familiar if self.mixed else ()
        candidates = find_candidates(words, members, self.lexicon, proposer, may_stay)

        sizes = candidates.sizes[types]
        rows, owners = spread(candidates.starts[types], sizes), np.repeat(owners, sizes)
        labelled = np.array([bool(dialect) and 0 not in dialect for dialect in dialects])
        word_numbers, pair_numbers = candidates.numbers[:, rows]
        features = np.concatenate(
            [
                candidates.evidence[rows],
                self.usage.preferences(word_numbers, pair_numbers, speakers.members[owners]),
                self._in_context(utterances, words, candidates, types, speakers.members),
                np.column_stack([labelled, speakers.certainty, speakers.fit])[owners],
            ],
            axis=1,
            dtype=np.float32,
        )
        features = with_gaps(features, sizes)
        if self.mixed:
            marks = np.fromiter(chain.from_iterable(capitals), np.int8) if capitals else np.zeros(len(spoken))
            of_words = np.repeat(self._lines.of_words(words, types, lengths, marks), sizes, axis=0)
            unchanged = features[:, NAMES.index("unchanged")]
            of_forms = self._lines.of_forms(candidates.forms, rows, unchanged, of_words)
            features = np.concatenate([features, of_words, of_forms], axis=1)
        return Evidence(sizes, np.array(candidates.forms, object)[rows], features)

    @torch.inference_mode()
    def _in_context(
        self,
        utterances: Sequence[Sequence[str]],
        words: list[str],
        candidates: Candidates,
        types: np.ndarray,
        members: np.ndarray,
    ) -> np.ndarray:
        """The context network's three figures for each candidate of each running word, whose type is in `words`."""
        context, device = self.context, self.context.embedding.device

        def tensor(array: np.ndarray) -> torch.Tensor:
            return torch.from_numpy(array).to(device)

        owners = np.repeat(np.array(words, object), candidates.sizes).tolist()
        word_vectors = context.embed(tensor(context.encode(word_features(words))))
        form_vectors = context.embed(tensor(context.encode(form_features(candidates.forms))))
        changes = context.embed(tensor(context.encode(change_features(owners, candidates.forms))))
        targets = torch.stack([form_vectors + changes, form_vectors], 1)  # [candidates, 2, size]

        junctions = context.encode(junction_features(utterances))
        lengths = np.array([len(utterance) for utterance in utterances])
        first_words, starts = np.cumsum(lengths) - lengths, candidates.starts
        sizes = candidates.sizes[types]
        rows, first_rows = spread(starts[types], sizes), np.cumsum(sizes) - sizes
        scores = np.empty((len(rows), 2), np.float32)
        for batch in batches_by_length(lengths, BATCH_WORDS):
            places = spread(first_words[batch], lengths[batch])
            queries = context.queries(
                word_vectors[tensor(types[places])],
                form_vectors[tensor(starts[types[places]])],
                context.embed(tensor(junctions[places])),
                tensor(lengths[batch]),
                tensor(members[batch]),
            )
            cells = spread(first_rows[places], sizes[places])
            asked = torch.stack(queries, 1).repeat_interleave(tensor(sizes[places]), 0)
            scores[cells] = (
                asked.mul_(targets.index_select(0, tensor(rows[cells]))).sum(-1).float().cpu().numpy()
            )

        choice = scores[:, 0] - np.repeat(np.logaddexp.reduceat(scores[:, 0], first_rows), sizes)
        return np.column_stack([choice.clip(-20), np.exp(choice), scores[:, 1]])


def batches_by_length(lengths: np.ndarray, budget: int, order: np.ndarray | None = None) -> list[np.ndarray]:
    """Positions in `lengths`, grouped so that a padded batch holds about `budget` items. `order` breaks ties."""
    order = np.arange(len(lengths)) if order is None else order
    order = order[np.argsort(-lengths[order], kind="stable")]
    ascending = -lengths[order]
    batches, start = [], 0
    while start < len(order):
        longest = int(lengths[order[start]])
        much_shorter = int(np.searchsorted(ascending, -(longest // 2)))
        end = max(start + 1, min(start + budget // longest, much_shorter))
        batches.append(order[start:end])
        start = end
    return batches

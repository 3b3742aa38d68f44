"""Everything that is known about each candidate of each word, in its utterance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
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
from dialect_norm.models.ranking.lexicon import TrainingLexicon
from dialect_norm.models.ranking.ranker import BATCH_ROWS, Evidence, gaps
from dialect_norm.models.ranking.spans import group, hashes_of, tagged
from dialect_norm.models.tagger.characters import CharacterTagger
from dialect_norm.models.tagger.context import BATCH_WORDS, ContextNetwork
from dialect_norm.models.tagger.features import (
    change_features,
    form_features,
    junction_features,
    word_features,
)
from dialect_norm.models.tagger.lines import FORM_EVIDENCE, LINE_FEATURES, LineEvidence
from dialect_norm.models.tagger.packing import pack_rows
from dialect_norm.models.tagger.usage import PREFERENCES, Usage

if TYPE_CHECKING:
    from dialect_norm.models.csmt.speller import Speller

NAMES = (*EVIDENCE, *PREFERENCES, "choice", "choice_share", "cloze", "labelled", "certainty", "fit")
_VARYING, _OF_LINES = (
    slice(len(EVIDENCE), NAMES.index("labelled")),
    slice(NAMES.index("labelled"), len(NAMES)),
)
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
PART_ROWS = 8 * BATCH_ROWS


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
        of_gaps = [_START.get(name, 0.0) for name in NAMES]
        return [0.0] * len(NAMES) + of_gaps + [0.0] * (LINE_FEATURES * self.mixed)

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
        parts = list(self.extract_in_parts(utterances, dialects, capitals))
        return Evidence(*(np.concatenate([vars(part)[name] for part in parts]) for name in vars(parts[0])))

    def extract_in_parts(
        self,
        utterances: Sequence[Sequence[str]],
        dialects: Sequence[tuple[int, ...]],
        capitals: Sequence[Sequence[int]] | None = None,
    ) -> Iterator[Evidence]:
        """The same for one run of words after another. A part is small enough to stay in the processor's cache."""
        spoken = list(chain.from_iterable(utterances))
        lengths = np.array([len(utterance) for utterance in utterances])
        owners = np.repeat(np.arange(len(lengths)), lengths)
        hashes = hashes_of(spoken)
        numbers = self.lexicon.word_index.find(hashes)
        speakers = self.usage.recognize(numbers, lengths, dialects)

        # Only the tagger reads a word differently by dialect, so a familiar word has one set of candidates.
        draws = speakers.members.view(f"V{speakers.members[0].nbytes}")[
            :, 0
        ]  # each utterance's, as one value
        _, kinds = np.unique(draws, return_inverse=True)
        kinds = np.where(self.lexicon.word_counts[numbers] < FAMILIAR, kinds[owners], 0)
        firsts, types = group(tagged(hashes, kinds))
        words = [spoken[first] for first in firsts.tolist()]
        proposer: Proposer = ProposerEnsemble([self.tagger, self.speller]) if self.speller else self.tagger
        candidates = find_candidates(
            words, speakers.members[owners[firsts]], self.lexicon, proposer, self.mixed
        )

        sizes = candidates.sizes[types]
        rows, edges = spread(candidates.starts[types], sizes), np.append(0, np.cumsum(sizes))
        word_numbers, pair_numbers = candidates.numbers
        preferences = self.usage.preferences(
            word_numbers, pair_numbers, rows, sizes, speakers.members[owners]
        )
        scores = self._in_context(utterances, words, candidates, types, speakers.members)
        varying = np.concatenate([preferences, scores]).T
        labelled = np.array([bool(dialect) and 0 not in dialect for dialect in dialects])
        of_lines = np.stack([labelled, speakers.certainty, speakers.fit], 1, dtype=np.float32)
        if self.mixed:
            marks = np.fromiter(chain.from_iterable(capitals), np.int8) if capitals else np.zeros(len(spoken))
            of_words = self._lines.of_words(words, types, lengths, marks)

        fixed, forms = self._fixed_features(candidates), np.array(candidates.forms, object)
        cuts = np.searchsorted(edges, np.arange(0, len(rows), PART_ROWS), side="right") - 1
        for start, end in pairwise([*dict.fromkeys(cuts.tolist()), len(spoken)]):
            its_sizes, its_rows = sizes[start:end], slice(edges[start], edges[end])
            features = fixed.take(rows[its_rows], 0)
            features[:, _VARYING] = varying[its_rows]
            features[:, _OF_LINES] = of_lines[owners[start:end]].repeat(its_sizes, 0)
            features[:, len(NAMES) :][:, _VARYING] = gaps(varying[its_rows], its_sizes)
            if self.mixed:
                self._lines.place(features[:, -LINE_FEATURES:], of_words[start:end].repeat(its_sizes, 0))
            yield Evidence(its_sizes, forms[rows[its_rows]], features)

    def _fixed_features(self, candidates: Candidates) -> np.ndarray:
        """[candidates, features], with those filled in that are the same wherever the word stands."""
        evidence = candidates.evidence
        features = np.zeros((len(evidence), len(self.prior)), np.float32)
        features[:, : len(EVIDENCE)] = evidence
        features[:, len(NAMES) :][:, : len(EVIDENCE)] = gaps(evidence, candidates.sizes)
        if self.mixed:
            unchanged = evidence[:, EVIDENCE.index("unchanged")]
            features[:, -len(FORM_EVIDENCE) :] = self._lines.of_forms(candidates.hashes, unchanged)
        return features

    @torch.inference_mode()
    def _in_context(
        self,
        utterances: Sequence[Sequence[str]],
        words: list[str],
        candidates: Candidates,
        types: np.ndarray,
        members: np.ndarray,
    ) -> np.ndarray:
        """[3, rows]: the context network's figures for the candidates of the running words, which are `types`."""
        context, device = self.context, self.context.embedding.device

        def tensor(array: np.ndarray) -> torch.Tensor:
            return torch.from_numpy(array).to(device)

        owners = np.repeat(np.array(words, object), candidates.sizes).tolist()
        word_vectors = context.embed(tensor(context.encode(word_features(words))))
        form_vectors = context.embed(tensor(context.encode(form_features(candidates.forms))))
        changes = context.embed(tensor(context.encode(change_features(owners, candidates.forms))))
        targets = changes.add_(form_vectors), form_vectors

        junctions = context.encode(junction_features(utterances))
        lengths = np.array([len(utterance) for utterance in utterances])
        first_words, starts = np.cumsum(lengths) - lengths, candidates.starts
        sizes = candidates.sizes[types]
        rows, first_rows = spread(starts[types], sizes), np.cumsum(sizes) - sizes
        scores = np.empty((2, len(rows)), np.float32)
        for grid in pack_rows(lengths, BATCH_WORDS):
            batch = grid.sequences
            places = spread(first_words[batch], lengths[batch])
            queries = context.queries(
                word_vectors.index_select(0, tensor(types[places])),
                form_vectors.index_select(0, tensor(starts[types[places]])),
                context.embed(tensor(junctions[places])),
                tensor(lengths[batch]),
                tensor(members[batch]),
                grid,
            )
            cells = spread(first_rows[places], sizes[places])
            askers, asked = tensor(np.repeat(np.arange(len(places)), sizes[places])), tensor(rows[cells])
            for score, query, target in zip(scores, queries, targets, strict=True):
                score[cells] = _products(query, askers, target, asked).float().cpu().numpy()

        choice = scores[0] - np.repeat(np.maximum.reduceat(scores[0], first_rows), sizes)
        choice -= np.repeat(np.log(np.add.reduceat(np.exp(choice), first_rows)), sizes)
        return np.stack([choice.clip(-20), np.exp(choice), scores[1]])


def _products(
    left: torch.Tensor, rows: torch.Tensor, right: torch.Tensor, others: torch.Tensor
) -> torch.Tensor:
    """The dot products of `left[rows]` and `right[others]`."""
    parts = zip(rows.split(BATCH_ROWS), others.split(BATCH_ROWS), strict=True)
    return torch.cat([left.index_select(0, a).mul_(right.index_select(0, b)).sum(1) for a, b in parts])

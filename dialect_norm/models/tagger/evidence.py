"""Everything that is known about each candidate of each word, in its utterance."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import torch

from dialect_norm.models.tagger.candidates import EVIDENCE, Panel, Proposer, find_candidates
from dialect_norm.models.tagger.characters import CharacterTagger
from dialect_norm.models.tagger.context import (
    BATCH_WORDS,
    ContextNetwork,
    change_traits,
    form_traits,
    word_traits,
)
from dialect_norm.models.tagger.layers import padded, spread
from dialect_norm.models.tagger.lexicon import Lexicon
from dialect_norm.models.tagger.ranker import Evidence, with_gaps

if TYPE_CHECKING:
    from dialect_norm.models.csmt.speller import Speller

NAMES = (*EVIDENCE, "choice", "choice_share", "cloze", "labelled")
FEATURES = 2 * len(NAMES)
# Where the ranker starts. A small corpus cannot teach it much, and then these weights are most of what it has.
_START = {"tagger": 0.5, "pair_share": 0.7, "choice": 0.3, "zipf": 0.3, "is_word": 1.5, "seen_form": 1.5}
PRIOR = [0.0] * len(NAMES) + [_START.get(name, 0.0) for name in NAMES]


@dataclass
class Witnesses:
    """The sources of evidence, all made from the same training data."""

    lexicon: Lexicon
    tagger: CharacterTagger
    context: ContextNetwork
    speller: "Speller | None" = None  # the statistical model's, which needs less data than the tagger

    @torch.inference_mode()
    def hear(self, utterances: Sequence[Sequence[str]], dialects: Sequence[tuple[int, ...]]) -> Evidence:
        """The evidence for some utterances. A dialect is the rows of its vectors, and empty for no label."""
        kinds: dict[tuple[int, ...], int] = {}
        kind_of = np.array([kinds.setdefault(dialect, len(kinds)) for dialect in dialects])
        members = padded(list(kinds))
        distinct: dict[tuple[str, int], int] = {}
        types = np.array([
            distinct.setdefault((word, kind), len(distinct))
            for utterance, kind in zip(utterances, kind_of.tolist(), strict=True)
            for word in utterance
        ])  # fmt: skip
        words = [word for word, _ in distinct]
        proposer: Proposer = Panel([self.tagger, self.speller]) if self.speller else self.tagger
        candidates = find_candidates(words, members[[kind for _, kind in distinct]], self.lexicon, proposer)

        context, device = self.context, self.context.embedding.device

        def tensor(array: np.ndarray) -> torch.Tensor:
            return torch.from_numpy(array).to(device)

        owners = np.repeat(np.array(words, object), candidates.sizes).tolist()
        word_vectors = context.embed(tensor(context.encode(map(word_traits, words))))
        form_vectors = context.embed(tensor(context.encode(map(form_traits, candidates.forms))))
        changes = context.embed(tensor(context.encode(map(change_traits, owners, candidates.forms))))
        targets = torch.stack([form_vectors + changes, form_vectors], 1)  # [candidates, 2, size]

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
                tensor(lengths[batch]),
                tensor(members[kind_of[batch]]),
            )
            cells = spread(first_rows[places], sizes[places])
            asked = torch.stack(queries, 1).repeat_interleave(tensor(sizes[places]), 0)
            scores[cells] = (
                asked.mul_(targets.index_select(0, tensor(rows[cells]))).sum(-1).float().cpu().numpy()
            )

        choice = scores[:, 0] - np.repeat(np.logaddexp.reduceat(scores[:, 0], first_rows), sizes)
        labelled = np.repeat(np.repeat(members[kind_of, 0] > 0, lengths), sizes)
        in_context = np.stack([choice.clip(-20), np.exp(choice), scores[:, 1], labelled], 1, dtype=np.float32)
        features = np.concatenate([candidates.evidence[rows], in_context], 1)
        return Evidence(sizes, np.array(candidates.forms, object)[rows], with_gaps(features, sizes))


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

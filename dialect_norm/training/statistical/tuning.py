"""Tuning the statistical model's two sets of weights: decode, gather the lists, minimize the errors, repeat."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from dialect_norm.core.progress import progress
from dialect_norm.models.csmt.model import LINEAR, Decoder
from dialect_norm.models.csmt.speller import LANGUAGE_MODELS, UNTUNED, Speller
from dialect_norm.models.ranking.ranker import Evidence
from dialect_norm.training.preparation.examples import Example
from dialect_norm.training.statistical.mert import Choices, calibrated, minimize_errors

SPELLING_ROUNDS = 3
CONTEXT_ROUNDS = 2
MOST_UNSEEN = 3000  # word pairs; more would slow tuning, and hardly move the weights
EDIT = 0.1  # what a wrong character adds to a wrong word's error of 1, which also smooths the error surface


class Trial(NamedTuple):
    """A decoder, and examples that it has not counted."""

    decoder: Decoder
    examples: list[Example]

    def weighted(self, spelling: np.ndarray, context: np.ndarray) -> "Trial":
        return Trial(self.decoder.weighted(spelling, context), self.examples)


def extract_evidence(trial: Trial) -> Iterator[tuple[Evidence, list[str]]]:
    """The evidence for the trial's words, a part at a time, with their right forms."""
    for start in range(0, len(trial.examples), 2000):
        part = trial.examples[start : start + 2000]
        yield trial.decoder.extract([e.words for e in part]), [form for e in part for form in e.forms]


def tune_spelling(trials: Sequence[tuple[Speller, Sequence[Example]]]) -> np.ndarray:
    """The speller's weights, from the words that are new to it: it has the others by heart."""
    weights = start = trials[0][0].weights
    unseen = [
        list(dict.fromkeys(p for e in examples for p in e.pairs() if p[0] not in speller.lexicon.pairs))
        for speller, examples in trials
    ]
    share = MOST_UNSEEN / max(MOST_UNSEEN, sum(map(len, unseen)))
    unseen = [pairs[: round(share * len(pairs))] for pairs in unseen]
    if not any(unseen):
        return weights
    # Lists grow from round to round, so that weights cannot win by favouring forms that no list has shown yet.
    lists: dict[tuple[int, int], dict[bytes, tuple[np.ndarray, float]]] = {}
    for _ in progress(range(SPELLING_ROUNDS), "Tuning", "rounds"):
        for number, ((speller, _), pairs) in enumerate(zip(trials, unseen, strict=True)):
            if not pairs:
                continue
            sizes, forms, features = replace(speller, weights=weights).n_best([word for word, _ in pairs])
            errors = _errors(sizes, forms, [form for _, form in pairs])
            for owner, row, error in zip(
                np.repeat(np.arange(len(sizes)), sizes).tolist(), features, errors, strict=True
            ):
                lists.setdefault((number, owner), {})[row.tobytes()] = row, error
        rows, row_errors = zip(*(entry for found in lists.values() for entry in found.values()), strict=True)
        choices = Choices(np.array([*map(len, lists.values())]), np.array(rows), np.array(row_errors))
        weights = minimize_errors(choices, start, [[*UNTUNED].index(name) for name in LANGUAGE_MODELS])
        weights = calibrated(choices, weights)
    return weights


def tune_context(trials: Sequence[Trial]) -> np.ndarray:
    """The weights of the search through an utterance. A list is the best path with one word's form exchanged."""
    weights = start = trials[0].decoder.weights
    for _ in range(CONTEXT_ROUNDS):
        choices = Choices.joined([
            Choices(evidence.sizes, evidence.features[:, LINEAR], _errors(evidence.sizes, evidence.forms, right))
            for decoder, examples in trials
            for evidence, right in extract_evidence(Trial(replace(decoder, weights=weights), examples))
        ])  # fmt: skip
        weights = calibrated(choices, minimize_errors(choices, start, [len(LINEAR) - 1]))
    return weights


def _errors(sizes: np.ndarray, forms: Sequence[str] | np.ndarray, right: list[str]) -> np.ndarray:
    wanted = np.repeat(np.array(right, object), sizes)
    edits = np.array([*map(Levenshtein.distance, forms, wanted)])
    return (edits > 0) + EDIT * edits.clip(max=5)

"""Where a user's standard differs from the model's, as their answers show.

The model still reads each word in its context. Its readings are then rewritten: by the answer for that word and form,
or else by what the answers show of the form and of its letters.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import combinations
from math import log, log1p
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein, Postfix

from dialect_norm.models.base import Readings
from dialect_norm.models.ranking.lexicon import TrainingLexicon
from dialect_norm.models.ranking.ranker import LEAST_SHOWN
from dialect_norm.models.ranking.spans import Spans
from dialect_norm.models.tagger.rewrites import Change, Rewrites, changed, changes_between

# The features of a candidate, each with the weight that it has before a user's answers move it.
PRIOR = {
    "other": -1.5,  # it is not the model's form
    "same_form": 2.0,  # other spellings with that form had this answer
    "same_form_sure": 2.5,  # and the model was sure of the form there
    "form_kept": 1.5,
    "known_reading": -1.0,  # the model knows it as a form of the word, and the context spoke against it
    "answered": 1.5,
    "changes": 0.0,
    "change_odds": 0.7,
    "change_count": 0.3,
    "ending": 0.5,
    "restoring": 0.0,  # changes that give the dialect word's own letters back
    "restoring_odds": 0.7,
    "closer": 0.8,  # to the dialect word
    "same_end": 0.2,
    "as_spoken": 0.0,
    "zipf": 0.3,
    "listed": 0.5,
    "trained": 0.0,
    "unlisted": -0.5,  # the form is common, so its right spelling should be in the word list too
}
LEAST_REWRITTEN = 0.02  # the probability of a reading
COMBINED = (6, 4, 3)  # the likeliest changes that are tried alone, in pairs and in threes
BACKOFF = 0.3  # what all else weighs against one answer for the same word and form
COMMON = 3.5  # Zipf frequency


class Answer(NamedTuple):
    """A person has `right` where the model reads `word` as `form`."""

    word: str
    form: str
    right: str
    weight: float  # about the occurrences that speak for it
    sure: float  # the model's confidence in `form`, or 0 if the answer says nothing of other words
    familiar: bool  # whether the model knew the word, and so can tell its meanings apart


@dataclass
class Corrections:
    answers: Sequence[Answer]
    weights: Sequence[float] = tuple(PRIOR.values())
    by_letters: bool = True  # whether letter changes carry over to other forms
    lexicon: TrainingLexicon = field(default_factory=TrainingLexicon)

    def stored(self) -> dict[str, object]:
        weights = dict(zip(PRIOR, self.weights, strict=True))
        return {"answers": self.answers, "weights": weights, "by_letters": self.by_letters}

    @classmethod
    def of_stored(cls, stored: dict, lexicon: TrainingLexicon) -> "Corrections":
        weights = [stored["weights"][name] for name in PRIOR]
        return cls([Answer(*answer) for answer in stored["answers"]], weights, stored["by_letters"], lexicon)

    def revised(self, word: str, readings: Readings) -> Readings:
        shares: dict[str, float] = {}
        for place, (form, probability) in enumerate(readings):
            is_minor = place and probability < LEAST_REWRITTEN
            for right, share in ((form, 1.0),) if is_minor else self._rewritten(word, form):
                shares[right] = shares.get(right, 0.0) + probability * share
        first, *others = sorted(shares.items(), key=lambda reading: -reading[1])
        return [first, *(reading for reading in others if reading[1] >= LEAST_SHOWN)]

    def __getstate__(self) -> dict[str, object]:
        """A worker process makes its own tables."""
        return {name: vars(self)[name] for name in self.__dataclass_fields__}

    @cached_property
    def _rewritten(self) -> Callable[[str, str], Readings]:
        tables = AnswerTables(self.answers, self.lexicon)
        exact: dict[tuple[str, str | None], dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for answer in self.answers:
            for form in (answer.form,) if answer.familiar else (answer.form, None):
                exact[answer.word, form][answer.right] += answer.weight

        @lru_cache(maxsize=1 << 17)
        def rewritten(word: str, form: str) -> Readings:
            forms, features = tables.candidates(word, form, self.by_letters)
            shares = {form: 1.0}
            if forms[1:]:
                odds = np.exp(features @ self.weights)
                shares = dict(zip(forms, (odds / odds.sum()).tolist(), strict=True))
            if own := exact.get((word, form)) or exact.get((word, None)):
                total = sum(own.values()) + BACKOFF
                shares = {g: (own.get(g, 0) + BACKOFF * shares.get(g, 0)) / total for g in (*shares, *own)}
            return [(right, share) for right, share in shares.items() if share >= LEAST_SHOWN]

        return rewritten


class AnswerTables:
    """What some answers say of a word and form that they do not have."""

    def __init__(self, answers: Sequence[Answer], lexicon: TrainingLexicon) -> None:
        self._lexicon, self._rewrites = lexicon, Rewrites()
        self._by_form: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        self._by_sure_form: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        self._pairs: Counter[tuple[str, str]] = Counter()
        self._rights: Counter[str] = Counter()
        self._restored: Counter[tuple[str, str, bool, bool]] = Counter()  # a change, and whether it was made
        for answer in answers:
            self.add(answer)
        self._rewrites.index()

    def add(self, answer: Answer, times: int = 1) -> None:
        """Count an answer in, or with -1 out again."""
        word, form, right = answer[:3]
        weight = times * log1p(answer.weight)
        self._rights[right] += times
        if not answer.sure:
            return
        self._by_form[form][right] += weight
        self._by_sure_form[form][right] += weight * answer.sure**2
        self._pairs[form, right] += times
        if self._pairs[form, right] == (times > 0):
            self._rewrites.add(form, right, times)
        apart = Levenshtein.distance(form, right)
        for change in changes_between(form, word):
            is_made = Levenshtein.distance(changed(form, [change]) or "", right) < apart
            self._restored[(*_kind(form, change), is_made)] += times

    def candidates(self, word: str, form: str, by_letters: bool = True) -> tuple[list[str], np.ndarray]:
        """The forms that the user may have instead, after the model's own, and [forms, PRIOR]."""
        likely = self._rewrites.likely(form) if by_letters else {}
        restoring = self._restoring(form, word) if by_letters else {}
        changes = {change: likely.get(change, (0.0, 0)) for change in (*likely, *restoring)}
        best = sorted(changes, key=lambda change: -changes[change][0] - restoring.get(change, 0))
        found: dict[str, tuple[Change, ...]] = {form: ()}
        for size, most in enumerate(COMBINED, 1):
            for chosen in combinations(best[:most], size):
                if (right := changed(form, chosen)) and right == " ".join(right.split()):
                    found.setdefault(right, chosen)
        same_form, sure = (_shares(table.get(form, {})) for table in (self._by_form, self._by_sure_form))
        for right in same_form:
            found.setdefault(right, ())
        if len(found) == 1:
            return [form], np.zeros((1, len(PRIOR)))
        hashes = Spans.of(list(found)).hashes
        zipfs, numbers = (
            self._lexicon.vocabulary.zipf(hashes).tolist(),
            self._lexicon.form_index.find(hashes).tolist(),
        )
        apart, known = Levenshtein.distance(word, form), self._lexicon.pairs.get(word, {})
        commonness = max(0.0, zipfs[0] - COMMON)
        rows = []
        for (right, chosen), zipf, number in zip(found.items(), zipfs, numbers, strict=True):
            is_other, restored = right != form, [restoring[c] for c in chosen if c in restoring]
            rows.append((
                is_other,
                same_form.get(right, 0) * is_other,
                sure.get(right, 0) * is_other,
                same_form.get(right, 0) * (not is_other),
                is_other and right != word and right in known,
                self._rights[right] > 0,
                len(chosen),
                sum(_log_odds(changes[c][0]) for c in chosen),
                sum(log1p(changes[c][1]) for c in chosen),
                sum(changes[c][0] * min(changes[c][1], 4) / 2 for c in chosen if c.end >= len(form) - 1),
                len(restored),
                sum(_log_odds(share) + 2 for share in restored),
                max(-2, min(2, apart - Levenshtein.distance(word, right))),
                min(2, Postfix.similarity(word, right)),
                right == word,
                zipf / 3,
                zipf > 0,
                number >= 0,
                commonness * (not zipf and number < 0),
            ))  # fmt: skip
        return list(found), np.array(rows, float)

    def _restoring(self, form: str, word: str) -> dict[Change, float]:
        """The changes that give the word's own letters back, each with the share of answers that have made it."""
        shares = {}
        for change in changes_between(form, word):
            made, left = (self._restored[(*_kind(form, change), is_made)] for is_made in (True, False))
            if made:
                shares[change] = made / (made + left + 1)
        return shares


def _kind(form: str, change: Change) -> tuple[str, str, bool]:
    return form[change.start - 1 : change.end - 1], change.new, change.end > len(form)


def _shares(weights: dict[str, float]) -> dict[str, float]:
    total = sum(weights.values()) + 0.5
    return {right: weight / total for right, weight in weights.items() if weight > 1e-6}


def _log_odds(probability: float) -> float:
    return log((probability + 0.01) / (1.01 - probability))

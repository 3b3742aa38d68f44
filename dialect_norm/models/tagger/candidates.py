"""The standard forms that a word may have, and the evidence for each that needs no context."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from math import log
from typing import Protocol

import numpy as np
from rapidfuzz.distance import Levenshtein

from dialect_norm.models.tagger.lexicon import Lexicon

FAMILIAR = 5  # a word seen this often is taken to have shown all its forms, and is not tagged
SEEN_FORMS = 10
BEST_FORMS = 4
REAL_FORMS = 6
SIMILAR_FORMS = 4
LEAST_SHARE = 0.01  # of the best proposal's probability, for a form that is no known word
LEAST = 1e-8

EVIDENCE = (
    "tagger", "tagged", "proposed", "pair_count", "pair_share", "word_count", "form_count", "spellings", "zipf",
    "is_word", "seen_form", "seen_pair", "unchanged", "edits", "edits_from_guess", "growth", "length", "spaces",
    "empty", "similar_words", "similar_share", "known_start", "known_end", "compound",
)  # fmt: skip


class Proposer(Protocol):
    """Spells out standard forms for words, seen or not."""

    def propose(self, words: Sequence[str], dialects: np.ndarray) -> list[dict[str, float]]:
        """For each word, forms with their probabilities."""


@dataclass(frozen=True)
class Panel:
    """Several proposers as one. Each has an equal say."""

    members: Sequence[Proposer]

    def propose(self, words: Sequence[str], dialects: np.ndarray) -> list[dict[str, float]]:
        merged: list[dict[str, float]] = [{} for _ in words]
        for member in self.members:
            for forms, proposed in zip(merged, member.propose(words, dialects), strict=True):
                for form, probability in proposed.items():
                    forms[form] = forms.get(form, 0.0) + probability / len(self.members)
        return merged


@dataclass
class Candidates:
    """The candidates of several words, laid end to end. A word's first candidate is the first guess at it."""

    sizes: np.ndarray
    forms: list[str]
    evidence: np.ndarray  # [candidates, EVIDENCE]

    @property
    def starts(self) -> np.ndarray:
        return np.cumsum(self.sizes) - self.sizes


def find_candidates(
    words: Sequence[str], dialects: np.ndarray, lexicon: Lexicon, tagger: Proposer
) -> Candidates:
    """Candidates from training, from the tagger, from similar words, and the word itself."""
    seen = [lexicon.pairs.get(word, {}) for word in words]
    totals = [sum(forms.values()) for forms in seen]
    rare = [number for number, total in enumerate(totals) if total < FAMILIAR]
    proposals = dict(zip(rare, tagger.propose([words[n] for n in rare], dialects[rare]), strict=True))
    similar = lexicon.similar_words(words[number] for number in rare if not totals[number])

    sizes, all_forms, rows = [], [], []
    for number, word in enumerate(words):
        counts, total = seen[number], totals[number]
        forms = [form for form in islice(counts, SEEN_FORMS) if counts[form] * 2000 > total]
        votes: dict[str, float] = {}
        for neighbour, edits in similar.get(word, ()):
            for form, count in lexicon.pairs[neighbour].items():
                votes[form] = votes.get(form, 0.0) + log(1 + count) / edits**3
        votes.pop("", None)
        if number in proposals:
            forms += _shortlist(word, proposals[number], lexicon)
            forms += sorted(votes, key=votes.__getitem__, reverse=True)[:SIMILAR_FORMS]
            forms.append(word)
        forms = list(dict.fromkeys(forms))
        sizes.append(len(forms))
        all_forms += forms
        rows += _evidence(word, forms, total, proposals.get(number), votes, lexicon)
    return Candidates(np.array(sizes), all_forms, np.array(rows, np.float32))


def _shortlist(word: str, proposals: dict[str, float], lexicon: Lexicon) -> list[str]:
    """The tagger's best forms, and its best real words. It may not make a word vanish."""
    ranked = sorted(proposals, key=proposals.__getitem__, reverse=True)
    known, vocabulary = lexicon.forms, lexicon.vocabulary
    least = proposals[ranked[0]] * LEAST_SHARE if ranked else 0.0
    best = [
        form for form in ranked[:BEST_FORMS] if proposals[form] >= least and form == " ".join(form.split())
    ]
    real = [form for form in ranked if form in known or form in vocabulary]
    return [form for form in best + real[:REAL_FORMS] if form] or [word]


def _evidence(
    word: str,
    forms: list[str],
    total: int,
    proposals: dict[str, float] | None,
    votes: dict[str, float],
    lexicon: Lexicon,
) -> list[tuple[float, ...]]:
    counts, known, vocabulary = lexicon.pairs.get(word, {}), lexicon.forms, lexicon.vocabulary
    all_votes = sum(votes.values()) + 0.1
    rows = []
    for form in forms:
        count, vote = counts.get(form, 0), votes.get(form, 0.0)
        form_count, spellings = known.get(form, (0, 0))
        zipf = vocabulary.get(form, 0.0)
        if " " in form:
            zipf = min(vocabulary.get(part, 0.0) for part in form.split(" "))
        rows.append((
            0.0 if proposals is None else log(proposals.get(form, 0.0) + LEAST),
            proposals is not None,
            proposals is not None and form in proposals,
            log(1 + count),
            log((count + 0.1) / (total + 0.1)),
            log(1 + total),
            log(1 + form_count),
            log(1 + spellings),
            zipf,
            zipf > 0,
            form_count > 0,
            count > 0,
            form == word,
            Levenshtein.normalized_distance(word, form),
            min(Levenshtein.distance(forms[0], form), 5),
            max(-5, min(len(form) - len(word), 5)),
            log(1 + len(word)),
            " " in form,
            not form,
            log(1 + vote),
            vote / all_votes,
            *((0, 0, 0) if zipf or form_count else _known_parts(form, lexicon)),
        ))  # fmt: skip
    return rows


def _known_parts(form: str, lexicon: Lexicon) -> tuple[float, float, bool]:
    """How much of an unknown form's start and end are words, and whether together they make it up."""
    known, vocabulary, length = lexicon.forms, lexicon.vocabulary, len(form)
    start = end = 0
    for size in range(length - 1, 2, -1):
        if form[:size] in vocabulary or form[:size] in known:
            start = size
            break
    for size in range(length - 1, 2, -1):
        if form[-size:] in vocabulary or form[-size:] in known:
            end = size
            break
    return start / (length + 1), end / (length + 1), start + end >= length

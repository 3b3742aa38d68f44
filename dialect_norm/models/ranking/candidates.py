"""The standard forms that a word may have, and the evidence for each that needs no context."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, Protocol

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from dialect_norm.core.arrays import spread
from dialect_norm.models.ranking.lexicon import TrainingLexicon
from dialect_norm.models.ranking.spans import HashTable, Spans, group, hashes_of, tagged

FAMILIAR = 3  # a word seen this often is taken to have shown all its forms, and is not tagged
SEEN_FORMS = 10
BEST_FORMS = 4
REAL_FORMS = 4
SIMILAR_FORMS = 3
LEAST_SHARE = 0.03  # of the best proposal's probability, for a form that is no known word
LEAST = 1e-8
SHORTEST_PART = 3  # of a form, that counts as a word of its own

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
class ProposerEnsemble:
    """Averages the probabilities of several proposers."""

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
    hashes: np.ndarray  # of the forms
    evidence: np.ndarray  # [candidates, EVIDENCE]
    numbers: np.ndarray  # [2, candidates]: of the word and of the pair in the lexicon, or -1

    @property
    def starts(self) -> np.ndarray:
        return np.cumsum(self.sizes) - self.sizes


class _Offers(NamedTuple):
    """Forms for words, from one source and with that source's value for each. A word's offers stand together."""

    owners: np.ndarray  # the words' places
    forms: np.ndarray  # of str
    hashes: np.ndarray  # of the forms
    values: np.ndarray

    def pick(self, rows: np.ndarray) -> "_Offers":
        return _Offers(*(column[rows] for column in self))

    @property
    def keys(self) -> np.ndarray:
        return tagged(self.hashes, self.owners)

    def best_first(self) -> "_Offers":
        return self.pick(np.lexsort((-self.values, self.owners)))

    def values_for(self, keys: np.ndarray, missing: int = 0) -> np.ndarray:
        return HashTable(self.keys, self.values, missing).get(keys)


def find_candidates(
    words: Sequence[str],
    dialects: np.ndarray,
    lexicon: TrainingLexicon,
    tagger: Proposer,
    may_stay: bool = False,
) -> Candidates:
    """Candidates from training, from the tagger, from similar words, and the word itself.

    A familiar word has only its forms from training, and itself if it `may_stay`.
    """
    texts, spellings = np.array(words, object), Spans.of(words)
    numbers = lexicon.word_index.find(spellings.hashes)
    totals = lexicon.word_counts[numbers]
    owners, pairs = lexicon.pairs_of(numbers)
    seen = _known(owners, lexicon.pairs.form_numbers[pairs], pairs, lexicon)
    rare, new = np.flatnonzero(totals < FAMILIAR), np.flatnonzero(totals == 0)
    proposed = _proposed(rare, tagger.propose(texts[rare].tolist(), dialects[rare]))
    voted = _votes(new, texts[new].tolist(), lexicon)
    itself = _Offers(np.arange(len(words)), texts, spellings.hashes, totals)

    shortlist = _shortlist(proposed, lexicon)
    unspelled = np.bincount(shortlist.owners, minlength=len(words)) == 0
    sources = [
        seen.pick((_ranks(owners) < SEEN_FORMS) & (lexicon.pairs.counts[pairs] * 2000 > totals[owners])),
        shortlist,
        itself.pick((totals < FAMILIAR) & unspelled),
        voted.pick(_ranks(voted.owners) < SIMILAR_FORMS),
        itself.pick((totals < FAMILIAR) | may_stay),
    ]
    offers = _Offers(*map(np.concatenate, zip(*sources, strict=True)))
    offers = offers.pick(group(offers.keys)[0])
    offers = offers.pick(np.argsort(offers.owners, kind="stable"))

    owners, keys, forms = offers.owners, offers.keys, offers.forms.tolist()
    sizes, pairs = np.bincount(owners, minlength=len(words)), seen.values_for(keys, -1)
    count, total = np.where(pairs < 0, 0, lexicon.pairs.counts[pairs]), totals[owners]
    probability, vote = proposed.values_for(keys), voted.values_for(keys)
    guesses = np.repeat(offers.forms[np.cumsum(sizes) - sizes], sizes).tolist()
    edits = cpdist(texts[owners].tolist(), forms, scorer=Levenshtein.normalized_distance)
    spans, length = Spans.of(forms), spellings.lengths[owners]
    columns = {
        "tagger": np.log(probability + LEAST) * (total < FAMILIAR),
        "tagged": total < FAMILIAR,
        "proposed": probability > 0,
        "pair_count": np.log1p(count),
        "pair_share": np.log((count + 0.1) / (total + 0.1)),
        "word_count": np.log1p(total),
        "seen_pair": count > 0,
        "unchanged": edits == 0,
        "edits": edits,
        "edits_from_guess": cpdist(guesses, forms, scorer=Levenshtein.distance, score_cutoff=4),
        "growth": (spans.lengths - length).clip(-5, 5),
        "length": np.log1p(length),
        "similar_words": np.log1p(vote),
        "similar_share": vote / (np.bincount(voted.owners, voted.values, len(words))[owners] + 0.1),
        **_form_evidence(spans, lexicon),
    }
    evidence = np.array([columns[name] for name in EVIDENCE], np.float32).T
    return Candidates(sizes, forms, offers.hashes, evidence, np.stack([numbers[owners], pairs]))


def _ranks(owners: np.ndarray) -> np.ndarray:
    """Each row's place among its owner's, for owners in rising order."""
    sizes = np.bincount(owners)
    return spread(np.zeros_like(sizes), sizes)


def _known(owners: np.ndarray, forms: np.ndarray, values: np.ndarray, lexicon: TrainingLexicon) -> _Offers:
    return _Offers(owners, lexicon.form_texts[forms], lexicon.form_hashes[forms], values)


def _proposed(owners: np.ndarray, proposals: list[dict[str, float]]) -> _Offers:
    forms = list(chain.from_iterable(proposals))
    probabilities = np.fromiter(chain.from_iterable(map(dict.values, proposals)), np.float64)
    owners = np.repeat(owners, np.fromiter(map(len, proposals), np.int64))
    return _Offers(owners, np.array(forms, object), hashes_of(forms), probabilities).best_first()


def _votes(owners: np.ndarray, words: list[str], lexicon: TrainingLexicon) -> _Offers:
    """The forms of similar known words, best first. A close or a common word has more say."""
    rows, neighbours, edits = lexicon.similar_words.find(words)
    matches, pairs = lexicon.pairs_of(neighbours)
    rows, forms = rows[matches], lexicon.pairs.form_numbers[pairs]
    firsts, groups = group(rows * len(lexicon.forms) + forms)
    votes = np.bincount(groups, np.log(1 + lexicon.pairs.counts[pairs]) / edits[matches] ** 3)
    kept = lexicon.form_texts[forms[firsts]] != ""
    return _known(owners[rows[firsts[kept]]], forms[firsts[kept]], votes[kept], lexicon).best_first()


def _shortlist(proposed: _Offers, lexicon: TrainingLexicon) -> _Offers:
    """The tagger's best forms, and then its best real words. It may not make a word vanish."""
    ranks = _ranks(proposed.owners)
    least = proposed.values[np.arange(len(ranks)) - ranks] * LEAST_SHARE
    best = np.flatnonzero((ranks < BEST_FORMS) & (proposed.values >= least))
    best = best[np.array([form == " ".join(form.split()) for form in proposed.forms[best]], bool)]
    real = np.flatnonzero(_is_word(proposed.hashes, lexicon))
    shortlist = proposed.pick(np.concatenate([best, real[_ranks(proposed.owners[real]) < REAL_FORMS]]))
    return shortlist.pick(shortlist.forms != "")


def _is_word(hashes: np.ndarray, lexicon: TrainingLexicon) -> np.ndarray:
    return (lexicon.form_index.find(hashes) >= 0) | (lexicon.vocabulary.zipf(hashes) > 0)


def _form_evidence(forms: Spans, lexicon: TrainingLexicon) -> dict[str, np.ndarray]:
    """The evidence that is the same for any word with that form."""
    count, spellings = lexicon.form_counts[lexicon.form_index.find(forms.hashes)].T
    # A form of several words is as frequent as the rarest.
    words, firsts = forms.split(" ")
    zipf = np.minimum.reduceat(lexicon.vocabulary.zipf(words.hashes), firsts)
    unknown, lengths = (zipf == 0) & (count == 0), forms.lengths

    # How much of an unknown form's start and end are words, and whether together they make it up.
    tried = (lengths - SHORTEST_PART).clip(0) * unknown
    owners, sizes = np.repeat(np.arange(len(forms)), tried), spread(np.full(len(forms), SHORTEST_PART), tried)
    start, end = np.zeros((2, len(forms)), np.int64)
    for longest, parts in ((start, forms[owners].first(sizes)), (end, forms[owners].last(sizes))):
        known = _is_word(parts.hashes, lexicon)
        np.maximum.at(longest, owners[known], sizes[known])
    return {
        "form_count": np.log1p(count),
        "spellings": np.log1p(spellings),
        "zipf": zipf,
        "is_word": zipf > 0,
        "seen_form": count > 0,
        "spaces": np.diff(firsts, append=len(words)) > 1,
        "empty": lengths == 0,
        "known_start": start / (lengths + 1),
        "known_end": end / (lengths + 1),
        "compound": unknown & (start + end >= lengths),
    }

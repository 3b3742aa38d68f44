"""The standard forms that a word may have, and the evidence for each that needs no context."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import islice, repeat
from math import log
from typing import Protocol

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from dialect_norm.models.ranking.lexicon import TrainingLexicon, numbers_of

FAMILIAR = 3  # a word seen this often is taken to have shown all its forms, and is not tagged
SEEN_FORMS = 10
BEST_FORMS = 4
REAL_FORMS = 4
SIMILAR_FORMS = 3
LEAST_SHARE = 0.03  # of the best proposal's probability, for a form that is no known word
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
    evidence: np.ndarray  # [candidates, EVIDENCE]
    numbers: np.ndarray  # [2, candidates]: of the word and of the pair in the lexicon, or -1

    @property
    def starts(self) -> np.ndarray:
        return np.cumsum(self.sizes) - self.sizes


def find_candidates(
    words: Sequence[str],
    dialects: np.ndarray,
    lexicon: TrainingLexicon,
    tagger: Proposer,
    may_stay: Container[str] = (),
) -> Candidates:
    """Candidates from training, from the tagger, from similar words, and the word itself.

    A familiar word has only its forms from training, and itself if it `may_stay`.
    """
    seen = [lexicon.pairs.get(word, {}) for word in words]
    totals = [sum(forms.values()) for forms in seen]
    rare = [number for number, total in enumerate(totals) if total < FAMILIAR]
    proposals = dict(zip(rare, tagger.propose([words[n] for n in rare], dialects[rare]), strict=True))
    similar = lexicon.similar_words(words[number] for number in rare if not totals[number])

    sizes: list[int] = []
    all_forms: list[str] = []
    rows: list[float] = []
    nothing: dict[str, float] = {}
    for number, word in enumerate(words):
        counts, total, proposed = seen[number], totals[number], proposals.get(number, nothing)
        places = {form: n for n, form in enumerate(islice(counts, SEEN_FORMS)) if counts[form] * 2000 > total}
        votes = _votes(similar[word], lexicon) if word in similar else nothing
        if total < FAMILIAR:
            voted = sorted(votes, key=votes.__getitem__, reverse=True)[:SIMILAR_FORMS]
            for form in (*_shortlist(word, proposed, lexicon), *voted, word):
                places.setdefault(form, -1)
        elif word in may_stay:
            places.setdefault(word, list(counts).index(word) if word in counts else -1)
        sizes.append(len(places))
        all_forms += places
        all_votes = sum(votes.values())
        for form, place in places.items():
            rows += (
                place,
                counts.get(form, 0),
                total,
                proposed.get(form, 0.0),
                votes.get(form, 0.0),
                all_votes,
            )
    return _with_evidence(
        words, np.array(sizes), all_forms, np.array(rows).reshape(len(all_forms), -1), lexicon
    )


def _votes(neighbours: list[tuple[str, int]], lexicon: TrainingLexicon) -> dict[str, float]:
    """The forms of similar known words. A close or a common one has more say."""
    votes: dict[str, float] = {}
    for neighbour, edits in neighbours:
        for form, count in lexicon.pairs[neighbour].items():
            votes[form] = votes.get(form, 0.0) + log(1 + count) / edits**3
    votes.pop("", None)
    return votes


def _shortlist(word: str, proposals: dict[str, float], lexicon: TrainingLexicon) -> list[str]:
    """The tagger's best forms, and its best real words. It may not make a word vanish."""
    ranked = sorted(proposals, key=proposals.__getitem__, reverse=True)
    known, vocabulary = lexicon.forms, lexicon.vocabulary
    least = proposals[ranked[0]] * LEAST_SHARE if ranked else 0.0
    best = [
        form for form in ranked[:BEST_FORMS] if proposals[form] >= least and form == " ".join(form.split())
    ]
    real = islice((form for form in ranked if form in known or form in vocabulary), REAL_FORMS)
    return [form for form in (*best, *real) if form] or [word]


def _with_evidence(
    words: Sequence[str], sizes: np.ndarray, forms: list[str], rows: np.ndarray, lexicon: TrainingLexicon
) -> Candidates:
    place, count, total, probability, vote, all_votes = rows.T
    owners = np.repeat(np.array(words, object), sizes).tolist()
    guesses = np.repeat(np.array(forms, object)[np.cumsum(sizes) - sizes], sizes).tolist()
    word_numbers = np.repeat(numbers_of(words, lexicon.words), sizes)
    pair_numbers = np.where(place < 0, -1, lexicon.pair_ends[word_numbers] + place.astype(np.int64))
    form_count, spellings = lexicon.form_counts[numbers_of(forms, lexicon.forms)].T

    frequency = lexicon.vocabulary.get
    zipf = np.fromiter(map(frequency, forms, repeat(0.0)), np.float32)
    spaces = np.array([" " in form for form in forms])
    zipf[spaces] = [min(map(frequency, forms[n].split(" "), repeat(0.0))) for n in np.flatnonzero(spaces)]
    parts, unknown = np.zeros((len(forms), 3)), np.flatnonzero((zipf == 0) & (form_count == 0))
    parts[unknown] = np.reshape([_known_parts(forms[n], lexicon) for n in unknown.tolist()], (-1, 3))

    edits = cpdist(owners, forms, scorer=Levenshtein.normalized_distance)
    length, form_length = (np.fromiter(map(len, texts), np.int64) for texts in (owners, forms))
    columns = {
        "tagger": np.log(probability + LEAST) * (total < FAMILIAR),
        "tagged": total < FAMILIAR,
        "proposed": probability > 0,
        "pair_count": np.log1p(count),
        "pair_share": np.log((count + 0.1) / (total + 0.1)),
        "word_count": np.log1p(total),
        "form_count": np.log1p(form_count),
        "spellings": np.log1p(spellings),
        "zipf": zipf,
        "is_word": zipf > 0,
        "seen_form": form_count > 0,
        "seen_pair": count > 0,
        "unchanged": edits == 0,
        "edits": edits,
        "edits_from_guess": cpdist(guesses, forms, scorer=Levenshtein.distance, score_cutoff=4),
        "growth": (form_length - length).clip(-5, 5),
        "length": np.log1p(length),
        "spaces": spaces,
        "empty": form_length == 0,
        "similar_words": np.log1p(vote),
        "similar_share": vote / (all_votes + 0.1),
        **dict(zip(("known_start", "known_end", "compound"), parts.T, strict=True)),
    }
    evidence = np.stack([columns[name] for name in EVIDENCE], 1, dtype=np.float32)
    return Candidates(sizes, forms, evidence, np.stack([word_numbers, pair_numbers]))


def _known_parts(form: str, lexicon: TrainingLexicon) -> tuple[float, float, bool]:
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

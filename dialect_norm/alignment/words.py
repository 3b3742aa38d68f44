"""Word alignment: which part of a standard sentence belongs to which dialect token.

A plain edit script settles most words at once. Only the stretches around splits, merges and unlike words
go on to the search in `word_lattice`.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise

import regex
from rapidfuzz.distance import Levenshtein

from dialect_norm.core.collector import collector_paused
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.folding import fold
from dialect_norm.text.words import UNSPACED

CONTEXT = 2  # the tokens on each side of a doubtful one that are searched with it
WINDOW = 20_000  # the characters compared at once, which keeps the time linear in a line's length
KEY_LENGTH = 48  # the characters of a word that are compared
UNLIKE = 0.34  # below this similarity, what a corpus teaches may overturn a one-to-one link
LEARNING_ROUNDS = 1

# The scripts without spaces, and their punctuation.
_CHARACTER = regex.compile(rf"(?:{UNSPACED}|[\u3001-\u303f\uff01-\uff0f\uff1a-\uff20])\p{{M}}*")
_PIECE = regex.compile(rf"{_CHARACTER.pattern}|(?:(?!{_CHARACTER.pattern})\S)+")
_PUNCTUATION = regex.compile(r"\p{P}")


@dataclass(slots=True)
class _Sentence:
    """A sentence pair. Dialect token i has the standard pieces from `cuts[i]` up to `cuts[i + 1]`."""

    pieces: list[str]
    by_character: bool
    dialect_keys: list[str]
    standard_keys: list[str]
    cuts: list[int]

    def links(self) -> Iterator[tuple[str, str]]:
        for key, (start, end) in zip(self.dialect_keys, pairwise(self.cuts), strict=True):
            yield key, " ".join(self.standard_keys[start:end])

    def forms(self) -> list[str]:
        join = join_forms if self.by_character else " ".join
        return [join(self.pieces[start:end]) for start, end in pairwise(self.cuts)]


@collector_paused()
def align_words(
    sources: Sequence[Sequence[str]], targets: Sequence[str], learn: bool = False
) -> list[list[str]]:
    """Given each utterance's dialect tokens and standard sentence, a standard form for each token.

    A split gives a token several words. In a merge the first token takes the word, and the others get "".
    All standard text is kept, in its order. With `learn`, character costs and word correspondences are
    learned from all the pairs; without it, no pair has any effect on another.
    """
    if len(sources) != len(targets):
        raise DialectNormError(
            f"{len(sources)} dialect utterances cannot pair with {len(targets)} sentences."
        )
    sentences = []
    for number, (tokens, target) in enumerate(zip(sources, targets, strict=True), 1):
        if target.strip() and not tokens:
            raise DialectNormError(f"utterance {number}: has standard text, but no dialect word to take it.")
        sentences.append(_align_roughly(tokens, target))
    doubtful = [(s, start, end) for s in sentences for start, end in _doubtful_spans(s, learn)]
    if doubtful:
        # Imported here, as numba takes longer to load than most calls take to finish.
        from dialect_norm.alignment.word_lattice import LinkCosts, Stretch, best_cuts

        stretches = [
            Stretch.of(s.dialect_keys, s.standard_keys, s.cuts, start, end) for s, start, end in doubtful
        ]
        # The first round learns nothing, or it would take the rough alignment's habitual slips for rules.
        for round_ in range(1 + LEARNING_ROUNDS * learn):
            costs = LinkCosts.fit(link for s in sentences for link in s.links()) if round_ else LinkCosts()
            for (sentence, start, end), cuts in zip(doubtful, best_cuts(stretches, costs), strict=True):
                sentence.cuts[start : end + 1] = [sentence.cuts[start] + cut for cut in cuts]
    return [sentence.forms() for sentence in sentences]


def split_pieces(text: str) -> list[str]:
    """The words of a text, with each character of a script without spaces as a word."""
    return _PIECE.findall(text)


def join_forms(forms: Sequence[str]) -> str:
    """Forms as running text: with single spaces, but none next to a character of a script without spaces."""
    words = " ".join(forms).split()
    gaps = ("" if _CHARACTER.search(left[-2:] + right[0]) else " " for left, right in pairwise(words))
    return "".join(words[:1]) + "".join(gap + word for gap, word in zip(gaps, words[1:], strict=True))


def is_by_character(tokens: Sequence[str]) -> bool:
    """Whether the tokens are in a script without spaces, and each character of it is a token."""
    if not _CHARACTER.search("".join(tokens)):
        return False
    return all(sum(map(str.isalpha, "".join(_CHARACTER.findall(token)))) <= 1 for token in tokens)


@lru_cache(maxsize=1 << 16)
def _key(word: str) -> str:
    """What is compared of a word."""
    folded = " ".join(fold(word).split())
    return (_PUNCTUATION.sub("", folded) or folded)[:KEY_LENGTH]


def _align_roughly(tokens: Sequence[str], target: str) -> _Sentence:
    """Give each standard piece to the token that its middle falls in, by the sentences' edit script."""
    pieces = target.split()
    # Where a user has cut both sides into words, those words stand.
    by_character = bool(_CHARACTER.search(target)) and (
        2 * len(pieces) <= len(tokens) or is_by_character(tokens)
    )
    if by_character:
        pieces = split_pieces(target)
    dialect, standard = list(map(_key, tokens)), list(map(_key, pieces))
    starts = accumulate((len(key) + 1 for key in standard), initial=0)
    middles = [(start + end) / 2 - 1 for start, end in pairwise(starts)]
    spaces = [end - 1 for end in accumulate(len(key) + 1 for key in dialect[:-1])]
    places = carry_over(spaces, " ".join(dialect), " ".join(standard))
    cuts = [0, *(bisect_left(middles, place) for place in places), len(pieces)] if tokens else [0]
    return _Sentence(pieces, by_character, dialect, standard, cuts)


def carry_over(places: list[int], source: str, target: str) -> list[int]:
    """Where each of these rising places of the source lands in the target."""
    landed: list[int] = []
    i = j = 0
    while len(landed) < len(places):
        share = min(1.0, WINDOW / max(len(source) - i, len(target) - j))
        width, height = (max(1, round(share * rest)) for rest in (len(source) - i, len(target) - j))
        # A window's far end is a guess, so only its first half is trusted.
        trusted = width if share == 1 else (width + 1) // 2
        for _, start, end, first, last in Levenshtein.opcodes(
            source[i : i + width], target[j : j + height]
        ).as_list():
            while len(landed) < len(places) and (place := places[len(landed)] - i) < min(end, trusted):
                landed.append(j + min(first + place - start, last))
            if end >= trusted:
                i, j = i + trusted, j + min(first + trusted - start, last)
                break
    return landed


def _doubtful_spans(sentence: _Sentence, learn: bool) -> list[list[int]]:
    """The runs of tokens, as start and end, that need the search."""
    count = len(sentence.dialect_keys)
    if count < 2 or not sentence.pieces:
        return []
    spans: list[list[int]] = []
    for index, (token, form) in enumerate(sentence.links()):
        one_to_one = form and " " not in form and " " not in token
        if one_to_one and not (learn and Levenshtein.normalized_similarity(token, form) < UNLIKE):
            continue
        if not spans or spans[-1][1] < index - CONTEXT:
            spans.append([max(0, index - CONTEXT), 0])
        spans[-1][1] = min(count, index + CONTEXT + 1)
    return spans

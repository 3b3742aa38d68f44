"""What a stretch of a standard word turns into in the dialect word."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import regex
from scipy import sparse

from dialect_norm.alignment.characters.links import owners
from dialect_norm.alignment.characters.sounds import VOWEL, sound_class
from dialect_norm.core.arrays import code_points
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.folding import fold

NOTHING = "∅"  # how the empty variant is shown
EDGE = "#"
_NO_LINK = np.iinfo(np.int32).max
_PRIME = np.uint64(0x9E3779B97F4A7C15)
_STEP_KINDS = 8
# Diacritics and signs such as ː and ʰ belong to the letter before them.
_MARKS = regex.compile(r"(?<=\S)[\p{M}ʰʲʷˠˤːˑ]+")


class Span(NamedTuple):
    """Standard letters with the character on either side, and what is said for them."""

    before: str
    letters: str
    after: str
    variant: str


@dataclass(frozen=True, eq=False)
class Aligned:
    """All standard forms as one text, a line each, and the same for the dialect forms.

    Standard character c is linked to the dialect characters from `first[c]` to before `last[c]`.
    """

    standard: str
    dialect: str
    pair: np.ndarray  # of each standard character
    first: np.ndarray
    last: np.ndarray

    @classmethod
    def of(cls, pairs: Sequence[tuple[str, str]], counts: np.ndarray) -> "Aligned":
        """A pair that lacks a side keeps its number, and has an empty line."""
        from dialect_norm.alignment.aligners import align_pairs

        pairs = [pair if all(pair) else ("", "") for pair in pairs]
        links = align_pairs([(_lowered(word), form) for word, form in pairs], counts)
        (dialect, standard), starts = _lines(pairs)
        source, target = starts[0][links.pair] + links.source, starts[1][links.pair] + links.target
        ends = np.arange(1, len(dialect) + 1)
        for marks in _MARKS.finditer(dialect):
            letter = slice(marks.start() - 1, marks.end())
            ends[letter] = letter.stop
        first, last = np.full(len(standard), _NO_LINK), np.zeros(len(standard), np.int64)
        np.minimum.at(first, target, source)
        np.maximum.at(last, target, ends[source])
        return cls(standard, dialect, *(a.astype(np.int32) for a in (owners(starts[1]), first, last)))

    def steps(self) -> np.ndarray:
        """The links as small numbers, of which most are 1: the next letter goes with the next letter.

        A standard character has 0 for no link, or the number of its dialect characters, plus `_STEP_KINDS` for each
        step to the first of them. Numbers that do not fit follow at the end.
        """
        first, last = self.first.astype(np.int64), self.last.astype(np.int64)
        line_ends = np.flatnonzero(code_points(self.dialect) == ord("\n"))
        is_end = code_points(self.standard) == ord("\n")
        first[is_end], last[is_end] = line_ends, line_ends + 1
        linked = last > 0
        sizes, moves = (last - first)[linked], first[linked] - np.append(0, last[linked][:-1])
        steps, is_long = np.zeros(len(first), np.int64), sizes >= _STEP_KINDS - 1
        zigzag = np.where(moves < 0, -2 * moves - 1, 2 * moves)
        steps[linked] = np.minimum(sizes, _STEP_KINDS - 1) + _STEP_KINDS * zigzag
        return np.append(steps, sizes[is_long])

    @classmethod
    def of_steps(cls, pairs: Sequence[tuple[str, str]], steps: np.ndarray) -> "Aligned":
        """The reverse of `steps`."""
        (dialect, standard), starts = _lines([pair if all(pair) else ("", "") for pair in pairs])
        steps, long = np.split(steps, [len(standard)])
        zigzag, sizes = np.divmod(steps, _STEP_KINDS)
        sizes[sizes == _STEP_KINDS - 1] = long
        last = np.cumsum(np.where(zigzag % 2, -(zigzag + 1) // 2, zigzag // 2) + sizes)
        if not np.array_equal(last[starts[1][1:] - 1], starts[0][1:]):
            raise ValueError("the links are not those of the words")
        sizes[starts[1][1:] - 1] = 0
        links = np.where(sizes, last - sizes, _NO_LINK), np.where(sizes, last, 0)
        return cls(standard, dialect, *(a.astype(np.int32) for a in (owners(starts[1]), *links)))

    @cached_property
    def vowels(self) -> str:
        """Those of the standard forms, and at least one, so that they make a character class."""
        return "".join(sorted(letter for letter in {"a", *self._alphabet} if sound_class(letter) == VOWEL))

    @cached_property
    def _alphabet(self) -> str:
        return "".join(map(chr, np.flatnonzero(np.bincount(code_points(self.standard)))))

    def matches(self, pattern: str) -> np.ndarray:
        """For each character of `standard`, whether it is of this character class."""
        table = np.zeros(ord(self._alphabet[-1]) + 1, bool)
        table[code_points("".join(regex.findall(f"(?V1){pattern}", self._alphabet)))] = True
        return np.asarray(table[code_points(self.standard)])

    def find(self, letters: str, context: str = "") -> np.ndarray:
        """[spans, 2]: where the letters stand in a context such as `V_V`, `#_` or `_t`.

        A letter is not found as half of a doubled one.
        """
        if context and context.count("_") != 1:
            raise DialectNormError(
                f'context "{context}": write _ for the letters, # for a word edge, V for a vowel and C for a '
                "consonant, as in V_V, #_ or _t."
            )
        before, after = (self._pattern(side) for side in (context or "_").split("_"))
        body = regex.escape(letters)
        if len(set(letters)) == 1:
            body = f"(?<!{regex.escape(letters[0])}){body}(?!{regex.escape(letters[0])})"
        found = regex.finditer(
            rf"(?V1)(?<={before}){body}(?!\p{{M}})(?={after})", self.standard, overlapped=True
        )
        return np.array([match.span() for match in found], np.int64).reshape(-1, 2)

    def tally(self, spans: np.ndarray, kinds: np.ndarray | int = 0) -> tuple[list[Span], np.ndarray]:
        """The first of the spans that agree in letters, variant and kind, and for each span the number of its like.

        A variant is the dialect letters from the first that is linked to the span to the last. Letters inserted
        beside a span are thus no part of its variant, and those inside it are.
        """
        starts, ends = spans.T
        first, last = self.first[starts], self.last[starts]
        for going, places in _walk(starts + 1, ends):
            first[going] = np.minimum(first[going], self.first[places])
            last[going] = np.maximum(last[going], self.last[places])
        # A 64-bit hash stands for the strings, since a large corpus has millions of spans.
        hashes = np.zeros(len(spans), np.uint64) + np.asarray(kinds).astype(np.uint64)
        for text, bounds in ((self.standard, (starts, ends)), (self.dialect, (first, last))):
            codes, hashes = code_points(text), hashes * _PRIME + np.uint64(1 << 22)
            for going, places in _walk(*bounds):
                hashes[going] = hashes[going] * _PRIME + codes[places]
        distinct, columns = np.unique(hashes, return_inverse=True)
        examples = np.empty(len(distinct), np.int64)
        examples[columns[::-1]] = np.arange(len(spans))[::-1]
        order = np.argsort(examples)
        rows = np.column_stack([side[examples[order]] for side in (starts, ends, first, last)]).tolist()
        text = self.standard
        found = [Span(text[a - 1], text[a:b], text[b], self.dialect[c:d]) for a, b, c, d in rows]
        return found, np.argsort(order)[columns]

    def by_pair(self, spans: np.ndarray, columns: np.ndarray, width: int) -> sparse.csr_array:
        """[pairs, width]: how many spans of each column a pair has."""
        cells = np.ones(len(columns), np.int64), (self.pair[spans[:, 0]], columns)
        return sparse.csr_array(cells, shape=(self.pair[-1] + 1, width))

    def _pattern(self, side: str) -> str:
        classes = {
            EDGE: r"(?:\s|^)",
            "V": rf"[{self.vowels}]\p{{M}}*",
            "C": rf"[\p{{L}}--[{self.vowels}]]\p{{M}}*",
        }
        return "".join(classes.get(sign) or regex.escape(fold(sign)) for sign in side if not sign.isspace())


def variable_totals(
    keys: Sequence[tuple[str, ...]], counts: sparse.csr_array
) -> tuple[np.ndarray, sparse.csr_array]:
    """Keys that differ only in their last item, the variant, are one variable.

    Gives the number of each key's variable, and the counts summed as [sites, variables].
    """
    numbers: dict[tuple[str, ...], int] = {}
    variable = np.array([numbers.setdefault(key[:-1], len(numbers)) for key in keys], np.int64)
    cells = np.ones(len(keys), np.int64), (np.arange(len(keys)), variable)
    return variable, counts @ sparse.csr_array(cells, shape=(len(keys), len(numbers)))


def _lines(pairs: Sequence[tuple[str, str]]) -> tuple[list[str], list[np.ndarray]]:
    """Each side as one text, and where its lines start."""
    texts = ["\n".join([pair[side] for pair in pairs]) + "\n" for side in (0, 1)]
    return texts, [np.append(0, np.flatnonzero(code_points(text) == ord("\n")) + 1) for text in texts]


def _walk(starts: np.ndarray, ends: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Through many ranges in step: the numbers of those that go on, and the place in each."""
    going = np.flatnonzero(starts < ends)
    places = starts[going]
    while len(going):
        yield going, places
        left = places + 1 < ends[going]
        going, places = going[left], places[left] + 1


def _lowered(word: str) -> str:
    """A capital inside a word is a kind of its small letter, and is aligned like it."""
    lowered = word.lower()
    return lowered if len(lowered) == len(word) else word

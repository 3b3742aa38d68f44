"""What a stretch of a standard word turns into in the dialect word."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import regex
from scipy import sparse

from dialect_norm.alignment.characters.links import owners
from dialect_norm.alignment.characters.sounds import VOWEL, sound_class
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.folding import fold

NOTHING = "∅"  # how the empty variant is shown
EDGE = "#"
_NO_LINK = np.iinfo(np.int32).max
# Diacritics and signs such as ː and ʰ belong to the letter before them.
_MARKS = regex.compile(r"(?<=\S)[\p{M}ʰʲʷˠˤːˑ]+")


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
        dialect, standard = ("".join(pair[side] + "\n" for pair in pairs) for side in (0, 1))
        starts = [np.cumsum([0, *(len(pair[side]) + 1 for pair in pairs)]) for side in (0, 1)]
        source, target = starts[0][links.pair] + links.source, starts[1][links.pair] + links.target
        ends = np.arange(1, len(dialect) + 1)
        for marks in _MARKS.finditer(dialect):
            letter = slice(marks.start() - 1, marks.end())
            ends[letter] = letter.stop
        first, last = np.full(len(standard), _NO_LINK), np.zeros(len(standard), np.int64)
        np.minimum.at(first, target, source)
        np.maximum.at(last, target, ends[source])
        return cls(standard, dialect, owners(starts[1]), first, last)

    @cached_property
    def vowels(self) -> str:
        """Those of the standard forms, and at least one, so that they make a character class."""
        return "".join(sorted(letter for letter in {"a", *self.standard} if sound_class(letter) == VOWEL))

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

    def variants(self, spans: np.ndarray) -> list[str]:
        """For spans of `standard`, the dialect letters from the first that is linked to the span to the last.

        Letters inserted beside a span are thus no part of its variant, and those inside it are.
        """
        if not len(spans):
            return []
        first = np.minimum.reduceat(self.first, spans.ravel())[::2].tolist()
        last = np.maximum.reduceat(self.last, spans.ravel())[::2].tolist()
        return [self.dialect[start:end] for start, end in zip(first, last, strict=True)]

    def tally(
        self, spans: np.ndarray, kinds: Sequence[tuple[str, ...]]
    ) -> tuple[list[tuple[str, ...]], np.ndarray]:
        """The distinct kinds of span, each with its variant as a last item, and the number of each span's."""
        numbers: dict[tuple[str, ...], int] = {}
        keys = ((*kind, variant) for kind, variant in zip(kinds, self.variants(spans), strict=True))
        columns = np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)
        return list(numbers), columns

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


def _lowered(word: str) -> str:
    """A capital inside a word is a kind of its small letter, and is aligned like it."""
    lowered = word.lower()
    return lowered if len(lowered) == len(word) else word

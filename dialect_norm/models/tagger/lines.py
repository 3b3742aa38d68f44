"""What a word's line says of it: whether it is standard text already, a name, or English.

A model of several sources has this evidence too. Nothing tells it what kind of text a line is.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dialect_norm.models.ranking.lexicon import TrainingLexicon
from dialect_norm.models.ranking.spans import HashTable, hashes_of
from dialect_norm.models.ranking.vocabulary import common_english
from dialect_norm.text.casing import Capital

WORD_EVIDENCE = (
    "standard", "standard_before", "standard_after", "line_sum", "line_mean", "line_least", "line_unknown",
    "line_length", "first_capital", "capital", "all_capitals", "capital_beside", "line_capitals", "english",
    "english_beside",
)  # fmt: skip
FORM_EVIDENCE = ("text_count", "in_text", "capital_share", "capital_fits", "stays_standard", "stays_capital")
SCALED = {"capital_fits": "capital", "stays_standard": "line_least", "stays_capital": "capital"}
LINE_FEATURES = len(WORD_EVIDENCE) + len(FORM_EVIDENCE)

GENERAL_WORDS = 20_000  # the word list counts as a text of this size; it has colloquial spellings too
UNLISTED = 2e-8  # the probability of a word that no list has


@dataclass
class LineEvidence:
    lexicon: TrainingLexicon

    def of_words(
        self, words: Sequence[str], types: np.ndarray, lengths: np.ndarray, capitals: np.ndarray
    ) -> np.ndarray:
        """[running words, WORD_EVIDENCE], for lines laid end to end. Each is the word at its place in `types`."""
        standard, unknown, english = (column[types] for column in self._of_types(words))
        starts = np.cumsum(lengths) - lengths
        others = np.repeat(lengths - 1, lengths)

        def beside(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            before, after = np.roll(values, 1), np.roll(values, -1)
            before[starts] = after[starts + lengths - 1] = 0
            return before, after

        def rest(values: np.ndarray) -> np.ndarray:
            return np.repeat(np.add.reduceat(values, starts), lengths) - values

        # The least among the other words is the line's second least for the word that is the least.
        least = np.repeat(np.minimum.reduceat(standard, starts), lengths)
        alone = (standard == least) & (rest((standard == least).astype(np.int64)) == 0)
        second = np.repeat(np.minimum.reduceat(np.where(alone, 1, standard), starts), lengths)
        inside = (capitals == Capital.INSIDE).astype(np.float32)
        columns = [
            standard,
            *beside(standard),
            np.arcsinh(rest(standard)),
            rest(standard) / (others + 1),
            np.where(alone, second, least).clip(max=1),
            rest(unknown) / (others + 1),
            np.log1p(others.clip(max=12)),
            capitals == Capital.FIRST,
            inside,
            capitals == Capital.ALL,
            sum(beside(inside)),
            rest(inside) / (others + 1),
            english,
            sum(beside(english)),
        ]
        return np.stack(columns, 1, dtype=np.float32)

    def of_forms(self, hashes: np.ndarray, unchanged: np.ndarray) -> np.ndarray:
        """[candidates, FORM_EVIDENCE], which `place` has yet to scale by the evidence of a running word."""
        counts, shares = self._text.get(hashes), self._capitals.get(hashes) / 100
        return np.stack(
            [np.log1p(counts), counts > 0, shares, shares, unchanged, unchanged], 1, dtype=np.float32
        )

    @staticmethod
    def place(features: np.ndarray, words: np.ndarray) -> None:
        """Complete [candidates, LINE_FEATURES], which end in `of_forms`, with `of_words` of each one's word."""
        features[:, : len(WORD_EVIDENCE)] = words
        for name, factor in SCALED.items():
            features[:, len(WORD_EVIDENCE) + FORM_EVIDENCE.index(name)] *= words[
                :, WORD_EVIDENCE.index(factor)
            ]

    def _of_types(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The log odds that each word is in standard text and not in dialect, if it is new, and how English it is."""
        lexicon, hashes = self.lexicon, hashes_of(words)
        zipf = lexicon.vocabulary.zipf(hashes).astype(np.float32)
        general = GENERAL_WORDS * np.where(zipf > 0, 10.0 ** (zipf - 9), UNLISTED)
        written = lexicon.form_counts[lexicon.form_index.find(hashes), 0] + self._text.get(hashes)
        said = lexicon.word_counts[lexicon.word_index.find(hashes)].astype(np.float32)
        # Half a count keeps a word that was seen once, on one side, from deciding the line.
        standard = (written + general) / self._sizes[0] + 0.5 / max(self._sizes)
        dialect = (said + general / 4) / self._sizes[1] + 0.5 / max(self._sizes)
        unknown = (zipf == 0) & (written == 0)
        english = (common_english().zipf(hashes).astype(np.float32) - zipf).clip(0, 3)
        return np.log(standard / dialect).clip(-6, 3).astype(np.float32), unknown.astype(np.float32), english

    @cached_property
    def _sizes(self) -> tuple[float, float]:
        """The running words of the standard side, text included, and of the dialect side."""
        spoken = float(self.lexicon.form_counts[:, 0].sum())
        return spoken + sum(self.lexicon.text.values()) + GENERAL_WORDS, spoken + GENERAL_WORDS

    @cached_property
    def _text(self) -> HashTable:
        return HashTable.of(self.lexicon.text)

    @cached_property
    def _capitals(self) -> HashTable:
        return HashTable.of(self.lexicon.capitals)

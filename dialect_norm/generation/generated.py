"""Generated dialect: the text, and every word's forms."""

import heapq
import math
import random
from collections.abc import Sequence
from dataclasses import dataclass

from dialect_norm.core.folding import fold
from dialect_norm.core.geography import Place
from dialect_norm.generation.dialect import Form, Step
from dialect_norm.text.casing import with_capitals
from dialect_norm.text.marks import with_marks
from dialect_norm.text.words import Word


@dataclass(slots=True)
class GeneratedWord:
    """A word, or a phrase that one rule replaces, at `start:end` of the standard text."""

    standard: str
    start: int
    end: int
    derived: Sequence[Form]  # likeliest first, and as the rules spell them
    source: Word | None = None  # None if the forms have their capitals and marks already

    @property
    def dialect(self) -> str:
        return self.spelled(self.derived[0].text)

    @property
    def forms(self) -> list[Form]:
        """Likeliest first, with the standard word's capitals."""
        return [form._replace(text=self.spelled(form.text)) for form in self.derived]

    @property
    def steps(self) -> list[Step]:
        """The rules that gave the likeliest form, without the sound rules that changed nothing."""
        steps = self.derived[0].steps
        return [step for step in steps if step.variant != step.rule.standard or len(steps) == 1]

    def spelled(self, text: str) -> str:
        if self.source is None:
            return text
        letters, marks = self.source.letters, self.source.marks
        if text == fold(letters):
            return self.standard
        if not letters.islower():
            text = (
                "-".join(map(_cased, letters.split("-"), text.split("-")))
                if letters.count("-") == text.count("-")
                else _cased(letters, text)
            )
        return with_marks(letters, text, marks) if marks else text


@dataclass
class Generated:
    standard: str  # without its tags
    words: list[GeneratedWord]
    place: Place | None = None
    notes: Sequence[str] = ()  # about the place, and about rules that have no data near it

    @property
    def text(self) -> str:
        """The likeliest form of every word. What is not a word stays as it is."""
        return self._with([word.dialect for word in self.words])

    def n_best(self, count: int) -> list[tuple[str, float]]:
        """The likeliest texts with their probabilities. Words vary independently of each other."""
        # A text is the likeliest one with some words changed, and each heap entry changes one more.
        best = math.prod(word.derived[0].probability for word in self.words)
        heap: list[tuple[float, tuple[tuple[int, int], ...]]] = [(-1.0, ())]
        texts: dict[str, float] = {}
        while heap and len(texts) < count:
            ratio, changes = heapq.heappop(heap)
            ranks = dict(changes)
            text = self._with(
                [word.spelled(word.derived[ranks.get(n, 0)].text) for n, word in enumerate(self.words)]
            )
            texts[text] = texts.get(text, 0) - ratio * best
            for n in range(changes[-1][0] if changes else 0, len(self.words)):
                forms, rank = self.words[n].derived, ranks.get(n, 0)
                if rank + 1 < len(forms):
                    step = forms[rank + 1].probability / (forms[rank].probability or 1)
                    heapq.heappush(heap, (ratio * step, tuple((ranks | {n: rank + 1}).items())))
        return sorted(texts.items(), key=lambda pair: -pair[1])

    def sample_words(self, chance: random.Random) -> list[str]:
        """A form for each word, drawn by its probability."""
        drawn = (
            chance.choices(word.derived, [form.probability for form in word.derived])[0]
            for word in self.words
        )
        return [word.spelled(form.text) for word, form in zip(self.words, drawn, strict=True)]

    def samples(self, count: int, seed: int | random.Random = 0) -> list[str]:
        chance = seed if isinstance(seed, random.Random) else random.Random(seed)
        return [self._with(self.sample_words(chance)) for _ in range(count)]

    def explanation(self) -> str:
        """Each word with its forms, and under it the rules that gave the likeliest and changed something."""
        lines = []
        for word in self.words:
            forms = ", ".join(f"{form.text or '∅'} {form.probability:.0%}" for form in word.forms[:4])
            lines.append(f"{word.standard}: {forms}")
            lines += [f"    {step}" for step in word.steps]
        return "\n".join(lines)

    def _with(self, forms: Sequence[str]) -> str:
        pieces, position = [], 0
        for word, form in zip(self.words, forms, strict=True):
            gap = self.standard[position : word.start]
            # A word that is dropped takes one space with it.
            pieces += [gap if form else gap.removesuffix(" "), form]
            position = word.end + (
                not form and not gap.endswith(" ") and self.standard.startswith(" ", word.end)
            )
        return "".join([*pieces, self.standard[position:]])


def _cased(standard: str, form: str) -> str:
    return standard if fold(standard) == form else with_capitals(form, standard)

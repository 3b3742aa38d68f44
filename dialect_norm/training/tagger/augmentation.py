"""Examples that are made from others, so that a model of several sources meets the lines that users write."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from random import Random

from dialect_norm.text.casing import Capital
from dialect_norm.training.preparation.examples import Example, Kind

SHORT_WORDS = 4  # the most in a short line
SHORT_SHARE, STANDARDIZED_SHARE = 0.25, 0.12  # of the examples
BORROWED = 1.0  # a label that said a form n times spells it as others do with odds of this to n
ENDING = 3  # letters; a form that a source lacks is given an ending as the source's other forms have it
MOST_UNCHANGED = 15_000  # words of a source of standard text that the ranker learns from


def varied(examples: Sequence[Example], seed: int) -> Iterator[Example]:
    """Short lines, and dialect that is partly or wholly in standard spelling."""
    random = Random(seed)
    for example in examples:
        made = [example]
        if example.kind is Kind.DIALECT and random.random() < STANDARDIZED_SHARE:
            made.append(_standardized(example, min(1.0, 2 * random.random()), random))
            yield made[-1]
        for whole in made:
            if len(whole.words) > SHORT_WORDS and random.random() < SHORT_SHARE:
                size = random.randint(1, SHORT_WORDS)
                start = random.choice([0, random.randrange(len(whole.words) - size + 1)])
                yield whole.part(range(start, start + size))


def _standardized(example: Example, share: float, random: Random) -> Example:
    """A form of several words becomes as many words."""
    words, forms, capitals = [], [], []
    for word, form, capital in zip(example.words, example.forms, example.capitals, strict=True):
        parts = form.split() if random.random() < share else []
        words += parts or [word]
        forms += parts or [form]
        capitals += [capital] + [Capital.NONE] * (len(parts) - 1)
    return replace(example, words=words, forms=forms, capitals=capitals)


class Spellings:
    """Strings to draw by key, each as often as it was counted."""

    def __init__(self, counted: Iterable[tuple[Hashable, str]]) -> None:
        counts: dict[Hashable, Counter[str]] = defaultdict(Counter)
        for key, spelling in counted:
            counts[key][spelling] += 1
        self._tables = {key: (list(row), list(accumulate(row.values()))) for key, row in counts.items()}

    def draw(self, key: Hashable, random: Random, nothing: float = 0.0) -> str | None:
        """None for an unknown key, and otherwise as often as if it had been counted `nothing` times."""
        if key not in self._tables:
            return None
        spellings, sums = self._tables[key]
        place = bisect(sums, random.random() * (sums[-1] + nothing))
        return spellings[place] if place < len(spellings) else None


def imitated(examples: Sequence[Example], weight: float, seed: int) -> Iterator[Example]:
    """The standard text, with each word spelled as some label of the dialect examples might spell it.

    It teaches the context network the standard's grammar: which of a dialect word's forms fits where.
    """
    dialect = [example for example in examples if example.kind is Kind.DIALECT]
    by_label = Spellings(((form, e.dialect), word) for e in dialect for word, form in e.pairs())
    by_source = Spellings(((form, e.source), word) for e in dialect for word, form in e.pairs())
    endings = Spellings(
        ((form[-ENDING:], source), word[len(form) - ENDING :])
        for word, form, source in dict.fromkeys((*pair, e.source) for e in dialect for pair in e.pairs())
        if len(form) > ENDING + 1 and word.startswith(form[:-ENDING])
    )
    random = Random(seed)

    def spelled(form: str, like: Example) -> str:
        word = by_label.draw((form, like.dialect), random, BORROWED)
        if word := word or by_source.draw((form, like.source), random):
            return word
        ending = endings.draw((form[-ENDING:], like.source), random) if len(form) > ENDING + 1 else None
        return form if ending is None else form[:-ENDING] + ending

    standard = [example for example in examples if example.kind is Kind.STANDARD]
    # A small source has the most to gain, so its share is far above that of its words.
    sizes = _source_sizes(dialect)
    shares = [len(e.words) * e.weight / sizes[e.source] ** 0.75 for e in dialect]
    models = random.choices(dialect, shares, k=len(standard))
    for example, like in zip(standard, models, strict=True):
        words = [spelled(form, like) for form in example.forms]
        yield replace(example, words=words, dialect=like.dialect, weight=weight * example.weight)


def _source_sizes(examples: Sequence[Example]) -> Counter[int]:
    sizes = Counter[int]()
    for example in examples:
        sizes[example.source] += len(example.words)
    return sizes


def as_typed(examples: Sequence[Example], seed: int) -> list[Example]:
    """Held-out examples as the ranker is to meet them: varied, and with capitals that tell nothing of the source."""
    random, kept = Random(seed), []
    sizes = _source_sizes(examples)
    for example in examples:
        most = MOST_UNCHANGED // (10 if example.kind is Kind.FOREIGN else 1)
        if example.kind is Kind.DIALECT:
            kept += [example] * (1 + (example.weight >= 2))
        elif random.random() < most / sizes[example.source]:
            kept.append(example)
    typed = []
    for example in [*kept, *varied(kept, seed)]:
        draw = random.random()
        if draw < 0.15:
            example = replace(example, capitals=[Capital.NONE] * len(example.words))
        elif draw < 0.6:
            example = replace(example, capitals=[Capital.FIRST, *example.capitals[1:]])
        typed.append(example)
    return typed

"""Examples that are made from others, so that a model of several sources meets the lines that users write."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from random import Random

from dialect_norm.text.casing import Capital
from dialect_norm.training.preparation.examples import Example, Kind

SHORT_WORDS = 4  # the most in a short line
SHORT_SHARE, STANDARDIZED_SHARE = 0.25, 0.12  # of the examples
BORROWED = 1.0  # a label that said a form n times spells it as others do with odds of this to n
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


def imitated(examples: Sequence[Example], weight: float, seed: int) -> Iterator[Example]:
    """The standard text, with each word spelled as some label of the dialect examples might spell it.

    It teaches the context network the standard's grammar: which of a dialect word's forms fits where.
    """
    spellings: dict[tuple[str, int], Counter[str]] = defaultdict(Counter)
    sizes: dict[tuple[int, int], float] = defaultdict(float)
    for example in examples:
        if example.kind is Kind.DIALECT:
            sizes[example.dialect, example.source] += len(example.words) * example.weight
            for word, form in example.pairs():
                spellings[form, example.dialect][word] += 1
                spellings[form, -1 - example.source][word] += 1
    draws = {key: (list(counts), list(accumulate(counts.values()))) for key, counts in spellings.items()}
    random, labels, shares = Random(seed), list(sizes), list(accumulate(sizes.values()))

    def spelled(form: str, row: int, source: int) -> str:
        own, others = draws.get((form, row)), draws.get((form, -1 - source))
        table = own if own and random.random() * (own[1][-1] + BORROWED) > BORROWED else others
        return random.choices(table[0], cum_weights=table[1])[0] if table else form

    for example in examples:
        if example.kind is Kind.STANDARD:
            ((row, source),) = random.choices(labels, cum_weights=shares)
            words = [spelled(form, row, source) for form in example.forms]
            yield replace(example, words=words, dialect=row, weight=weight * example.weight)


def as_typed(examples: Sequence[Example], seed: int) -> list[Example]:
    """Held-out examples as the ranker is to meet them: varied, and with capitals that tell nothing of the source."""
    random, kept = Random(seed), []
    sizes = Counter[int]()
    for example in examples:
        sizes[example.source] += len(example.words)
    for example in examples:
        most = MOST_UNCHANGED // (10 if example.kind is Kind.FOREIGN else 1)
        if example.kind is Kind.DIALECT or random.random() < most / sizes[example.source]:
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

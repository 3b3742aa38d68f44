"""Folded utterances, as the tagger and the statistical model train on them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from random import Random

from dialect_norm.core.corpus import Corpus
from dialect_norm.core.folding import fold
from dialect_norm.models.labels import DialectLabels
from dialect_norm.text.casing import Capital, capitals_of
from dialect_norm.text.words import LONGEST_WORD
from dialect_norm.training.preparation.holdout import prompt_groups

EXAMPLE_WORDS = 64  # a longer utterance is trained on in parts
UNSEEN_SHARE = 0.15  # of a fold's distinct forms, at least; running text has more

Pair = tuple[str, str]


class Kind(Enum):
    """Only dialect is counted in a model's lexicon. Standard and foreign text teach it to leave words alone."""

    DIALECT = "dialect"
    STANDARD = "standard"
    FOREIGN = "foreign"


@dataclass(frozen=True, slots=True)
class Example:
    """A folded utterance. `dialect` is the row of its label's vector, or 0."""

    words: list[str]
    forms: list[str]
    dialect: int
    capitals: list[Capital] = field(default_factory=list)
    source: int = 0  # 0 for the model's own corpus
    weight: float = 1.0
    kind: Kind = Kind.DIALECT
    language: str | None = None

    def part(self, positions: Sequence[int]) -> "Example":
        words, forms = [self.words[n] for n in positions], [self.forms[n] for n in positions]
        capitals = [self.capitals[n] for n in positions] if self.capitals else []
        return replace(self, words=words, forms=forms, capitals=capitals)

    def pairs(self) -> list[Pair]:
        return list(zip(self.words, self.forms, strict=True))


def examples_of(corpus: Corpus, labels: DialectLabels) -> list[Example]:
    """The corpus as a model reads it."""
    rows = {label: row for row, label in enumerate(labels.trained, 1)}
    folded = {word: fold(word) for pair in set(corpus.pairs()) for word in pair}
    examples = []
    for utterance in corpus:
        # What `Normalizer` passes through never reaches the model, and so is not learned.
        pairs = [(word, form) for word, form in utterance.pairs() if 0 < len(word) <= LONGEST_WORD]
        row = rows.get(labels.closest(utterance) or "", 0)
        for start in range(0, len(pairs), EXAMPLE_WORDS):
            words, forms = zip(*pairs[start : start + EXAMPLE_WORDS], strict=True)
            lower = ([folded[text] for text in layer] for layer in (words, forms))
            examples.append(
                Example(next(lower), next(lower), row, capitals_of(words), language=utterance.language)
            )
    return examples


def folds_of(examples: list[Example], count: int, seed: int) -> Iterator[tuple[list[Example], list[Example]]]:
    """The kept and the held-out examples of each fold. There are fewer folds if the examples do not fill them."""
    groups = prompt_groups([example.forms for example in examples])
    if len(groups) < 2:
        groups = [[number] for number in range(len(examples))]
    Random(seed).shuffle(groups)
    for first in range(min(count, len(groups))):
        held = {number for group in groups[first::count] for number in group}
        kept = [example for number, example in enumerate(examples) if number not in held]
        aside = [examples[number] for number in sorted(held)]
        yield _with_unseen_forms(kept, aside), aside


def _with_unseen_forms(kept: list[Example], aside: list[Example]) -> list[Example]:
    """The kept examples, less their rarest forms if too few of the fold's would be new.

    A word list asked at many places has no new forms. A ranker that never met one turns every word into a known one.
    """
    counts = Counter(form for example in kept for form in example.forms)
    forms = sorted(dict.fromkeys(form for example in aside for form in example.forms), key=counts.__getitem__)
    hidden = {form for form in forms[: int(UNSEEN_SHARE * len(forms))] if counts[form]}
    if not hidden:
        return kept
    thinned = []
    for example in kept:
        if positions := [n for n, form in enumerate(example.forms) if form not in hidden]:
            thinned.append(example.part(positions))
    return thinned or kept

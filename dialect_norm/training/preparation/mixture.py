"""Further sources beside a model's corpus: other dialect text, standard text and foreign text, each with a weight."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, groupby
from random import Random

from dialect_norm.core.corpus import Corpus
from dialect_norm.models.folder import ModelInfo
from dialect_norm.models.labels import SOURCE, DialectLabels
from dialect_norm.text.casing import Capital
from dialect_norm.training.preparation.examples import Example, Kind, examples_of, folds_of

HELD_WORDS = 50_000  # of a source, in one fold
BLOCK = 40  # utterances in a row that stay in one fold, so that a fold has topics of its own
GROUP_WORDS, FEW_GROUPS, MOST_GROUPS = 8_000, 10, 40


@dataclass
class TrainingSource:
    """An epoch shows each utterance `weight` times on average. Foreign text is to be left alone, like standard text."""

    corpus: Corpus
    weight: float = 1.0
    foreign: bool = False

    @cached_property
    def kind(self) -> Kind:
        if self.foreign:
            return Kind.FOREIGN
        unchanged = all(utterance.dialect == utterance.standard for utterance in self.corpus)
        return Kind.STANDARD if unchanged else Kind.DIALECT


def mixed_examples(
    corpus: Corpus, sources: Sequence[TrainingSource], info: ModelInfo, weight: float
) -> tuple[list[Example], DialectLabels]:
    """All their examples, and the labels with hidden ones for the sources of dialect. `weight` is the corpus's."""
    labels = info.labels
    examples = [replace(example, weight=weight) for example in examples_of(corpus, labels)]
    for number, source in enumerate(sources, 1):
        own = DialectLabels().extended(source.corpus)
        found = examples_of(source.corpus if "-" in info.characters else _parted(source.corpus), own)
        rows = dict.fromkeys(range(len(own.trained) + 1), 0)
        if source.kind is Kind.DIALECT:
            groups, first = _groups(found, len(own.trained)), len(labels.trained) + 1
            rows = {row: first + group for row, group in groups.items()}
            names = (f"{SOURCE}{source.corpus.origin.name} {row}" for row in sorted(set(rows.values())))
            labels = DialectLabels(labels.trained | {name: [] for name in names})
        examples += [
            replace(
                example, dialect=rows[example.dialect], source=number, weight=source.weight, kind=source.kind
            )
            for example in found
        ]
    return examples, labels


def _parted(corpus: Corpus) -> Corpus:
    """The corpus as a model without hyphens reads it, with each part of a word on its own."""
    utterances = []
    for utterance in corpus:
        if any("-" in word for word in utterance.dialect):
            parts = [(word.split("-"), form.split("-")) for word, form in utterance.pairs()]
            pairs = [pair for a, b in parts if len(a) == len(b) for pair in zip(a, b, strict=True)]
            utterance = replace(
                utterance, dialect=[w for w, _ in pairs], standard=[form for _, form in pairs]
            )
        utterances.append(utterance)
    return replace(corpus, utterances=utterances)


def _groups(examples: list[Example], labels: int) -> dict[int, int]:
    """A group for each label's row. Many speakers are pooled by how they speak, as every label costs time in use."""
    rows = sorted({example.dialect for example in examples})
    most = min(MOST_GROUPS, max(FEW_GROUPS, sum(len(example.words) for example in examples) // GROUP_WORDS))
    if len(rows) <= most:
        return {row: group for group, row in enumerate(rows)}
    from sklearn.cluster import KMeans

    from dialect_norm.training.preparation.profiles import variant_profiles

    clusters = KMeans(most, n_init=3, random_state=0).fit_predict(
        variant_profiles(examples, labels, 16)[rows]
    )
    numbers = {cluster: group for group, cluster in enumerate(dict.fromkeys(clusters))}
    return {row: numbers[cluster] for row, cluster in zip(rows, clusters, strict=True)}


def mixed_folds(
    examples: list[Example], count: int, seed: int
) -> Iterator[tuple[list[Example], list[Example]]]:
    """The kept and held-out examples of each fold. A small source gives a larger share than a large one."""
    parts = []
    for _, group in groupby(examples, lambda example: example.source):
        own = list(group)
        folds = max(count, sum(len(example.words) for example in own) // HELD_WORDS)
        block = min(BLOCK, 1 + len(own) // (20 * folds))
        parts.append(_block_folds(own, folds, block, seed) if own[0].source else folds_of(own, folds, seed))
    for _ in range(count):
        kept, held = zip(*(next(part, ([], [])) for part in parts), strict=True)
        if any(held):
            yield [e for part in kept for e in part], [e for part in held for e in part]


def _block_folds(
    examples: list[Example], count: int, block: int, seed: int
) -> Iterator[tuple[list[Example], list[Example]]]:
    """The folds depend on the size alone, so a source and its respelled copy hold out the same utterances."""
    blocks = list(range(-(-len(examples) // block)))
    Random(seed).shuffle(blocks)
    for first in range(count):
        held = set(blocks[first::count])
        yield (
            [example for number, example in enumerate(examples) if number // block not in held],
            [example for number, example in enumerate(examples) if number // block in held],
        )


def thinned(examples: list[Example], epochs: float, seed: int) -> list[Example]:
    """No more examples of a light source than so many epochs show, each with the weight of those that are left out."""
    random = Random(seed)
    kept = [example for example in examples if random.random() < example.weight * epochs]
    return [replace(example, weight=max(example.weight, 1 / epochs)) for example in kept]


def weighted_words(examples: Sequence[Example]) -> int:
    """The running words of dialect in an epoch."""
    return round(sum(len(e.words) * e.weight for e in examples if e.kind is Kind.DIALECT))


def standard_counts(examples: Sequence[Example]) -> Counter[str]:
    return Counter(word for example in examples if example.kind is Kind.STANDARD for word in example.words)


def capital_shares(examples: Sequence[Example]) -> dict[str, int]:
    """How often each form's word has a capital inside a sentence, in percent, in the sources that write capitals."""
    cased = {example.source for example in examples if Capital.INSIDE in example.capitals}
    met, raised = Counter[str](), Counter[str]()
    for example in examples:
        if example.source in cased:
            met.update(example.forms[1:])
            if any(example.capitals[1:]):
                raised.update(compress(example.forms[1:], example.capitals[1:]))
    shares = {form: 10 * round(10 * count / (met[form] + 0.3)) for form, count in raised.items()}
    return {form: share for form, share in shares.items() if share}

"""Training data for the default model's three networks."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
import torch

from dialect_norm.core.arrays import spread
from dialect_norm.models.ranking.lexicon import TrainingLexicon
from dialect_norm.models.ranking.ranker import WIDTH, Evidence, Ranker
from dialect_norm.models.tagger.characters import COPY, IGNORED, MARKER, UNKNOWN, CharacterTagger
from dialect_norm.models.tagger.context import ContextNetwork
from dialect_norm.models.tagger.features import (
    WHOLE,
    change_features,
    form_features,
    junction_features,
    word_features,
)
from dialect_norm.models.tagger.layers import DialectVectors, likeness, padded, quantiles
from dialect_norm.training.preparation.examples import Example, Pair

LABEL_DROPOUT = 0.1
DRAWS, NEIGHBOURS, NEIGHBOUR_SHARPNESS = 4, 32, 4.0
MASKED_CHARACTERS = 0.02
OPTIONS = 8
JUNCTION_WORDS = 25_000  # in a smaller corpus, junctions only help to learn it by heart
RANKER_EPOCHS, RANKER_RATE, RANKER_DECAY = 16, 0.01, 0.5


def drawn(weights: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """An epoch's rows in random order, each as many times on average as its weight says."""
    times = weights.astype(np.int64)
    if (times != weights).any():
        times += random.random(len(weights)) < weights - times
    return random.permutation(np.repeat(np.arange(len(weights)), times))


def batches_by_length(lengths: np.ndarray, budget: int, order: np.ndarray | None = None) -> list[np.ndarray]:
    """Positions in `lengths`, grouped so that a padded batch holds about `budget` items. `order` breaks ties."""
    order = np.arange(len(lengths)) if order is None else order
    order = order[np.argsort(-lengths[order], kind="stable")]
    ascending = -lengths[order]
    batches, start = [], 0
    while start < len(order):
        longest = int(lengths[order[start]])
        much_shorter = int(np.searchsorted(ascending, -(longest // 2)))
        end = max(start + 1, min(start + budget // longest, much_shorter))
        batches.append(order[start:end])
        start = end
    return batches


class BlurredLabels:
    """Labels as they come in use, where they are mostly inferred: right, mixed with similar ones, or wrong."""

    def __init__(self, vectors: DialectVectors) -> None:
        weights = likeness(vectors.profiles.numpy(), vectors.profiles.numpy(), NEIGHBOUR_SHARPNESS)
        np.fill_diagonal(weights, 1e-9)
        weights[0, 1:] = weights[1:, 0] = 0
        self.neighbours = torch.from_numpy(quantiles(weights, NEIGHBOURS))

    def __call__(self, labels: np.ndarray) -> torch.Tensor:
        """[labels, DRAWS] rows. A third of the labels stay whole, and a sixth are all neighbours."""
        rows, shape = torch.from_numpy(labels)[:, None], (len(labels), DRAWS)
        kept = torch.rand(shape) < 2 * torch.rand(len(labels), 1) - 0.3
        draws = torch.where(kept, rows, self.neighbours[rows, torch.randint(NEIGHBOURS, shape)])
        return draws * (torch.rand(len(labels), 1) >= LABEL_DROPOUT)


class CharacterBatches:
    """Word pairs, and not running words: the tagger is there for rare words, so common ones get no more say."""

    def __init__(
        self,
        tagger: CharacterTagger,
        pairs: Sequence[Pair],
        pieces: dict[Pair, list[str]],
        speakers: dict[Pair, list[int]],
        size: int,
        weights: Sequence[float] | None = None,
    ) -> None:
        self.size, self.blurred = size, BlurredLabels(tagger.dialects)
        self.weights = np.array(weights or [1.0] * len(pairs))
        labels = {rewrite: number for number, rewrite in enumerate(tagger.rewrites, COPY + 1)}
        self.lengths = np.array([len(word) + 1 for word, _ in pairs])
        self.characters = padded([[MARKER, *(tagger.ids.get(c, UNKNOWN) for c in word)] for word, _ in pairs])
        self.targets = padded([
            [COPY if piece == c else labels.get(piece, IGNORED) for c, piece in zip(["", *word], row, strict=True)]
            for (word, _), row in zip(pairs, map(pieces.__getitem__, pairs), strict=True)
        ])  # fmt: skip
        said_by = [speakers.get(pair, [0]) for pair in pairs]
        self.speaker_counts = np.array([len(rows) for rows in said_by])
        self.speaker_starts = np.cumsum(self.speaker_counts) - self.speaker_counts
        self.speakers = np.array([row for rows in said_by for row in rows])

    def plan(self, epoch: int) -> list[np.ndarray]:
        random = np.random.default_rng(epoch)
        order = drawn(self.weights, random)
        batches = []
        for length in np.unique(self.lengths[order]):
            rows = order[self.lengths[order] == length]
            batches += np.array_split(rows, -(-len(rows) * length // self.size))
        batches = [batch for batch in batches if len(batch)]
        return [batches[number] for number in random.permutation(len(batches))]

    def collate(self, batch: np.ndarray) -> dict[str, torch.Tensor]:
        length = self.lengths[batch[0]]
        characters = torch.from_numpy(self.characters[batch, :length])
        masked = (torch.rand(characters.shape) < MASKED_CHARACTERS) & (characters != MARKER)
        pick = torch.randint(1 << 30, (len(batch),)).numpy() % self.speaker_counts[batch]
        return {
            "characters": characters.masked_fill(masked, UNKNOWN),
            "dialects": self.blurred(self.speakers[self.speaker_starts[batch] + pick]),
            "targets": torch.from_numpy(self.targets[batch, :length]),
            "weight": torch.tensor(min(1.0, characters.numel() / self.size)),
        }


def common_features(examples: Sequence[Example], most: int) -> list[str]:
    """The features worth a vector. A rare one would only let the network learn its few words by heart."""
    if not examples:
        return []
    counts: Counter[str] = Counter()
    pairs = Counter(pair for example in examples for pair in example.pairs())
    owners: dict[str, set[str]] = defaultdict(set)
    words, forms = zip(*pairs, strict=True)
    features = word_features(words) | form_features(forms) | change_features(words, forms)
    for ((word, form), count), *bag in zip(pairs.items(), *features.values(), strict=True):
        for feature in map(str.__add__, features, bag):
            counts[feature] += count
            if len(owners[feature]) < 3:
                owners[feature].add(form if feature[0].isupper() else word)
    junctions = junction_features(example.words for example in examples)
    if pairs.total() > JUNCTION_WORDS:
        counts.update(kind + feature for kind, column in junctions.items() for feature in column)
    # An ending that only one or two words have says no more than those words' own vectors.
    free = WHOLE + "".join(junctions)
    useful = (t for t, count in counts.most_common() if count >= 3 and (t[0] in free or len(owners[t]) > 2))
    return list(islice(useful, most))


class ContextBatches:
    """Utterances, with each word's right form set against its other forms and the tagger's near misses."""

    def __init__(
        self,
        context: ContextNetwork,
        examples: Sequence[Example],
        lexicon: TrainingLexicon,
        tagger: CharacterTagger,
        size: int,
        may_stay: bool = False,
    ) -> None:
        self.size, self.blurred = size, BlurredLabels(context.dialects)
        self.weights = np.array([example.weight for example in examples])
        words = list(dict.fromkeys(word for example in examples for word in example.words))
        proposals = tagger.propose(words, np.zeros((len(words), 1), np.int64), beam=OPTIONS)
        word_ids = {word: number for number, word in enumerate(words)}
        pair_ids: dict[Pair, int] = {}
        options = []
        for word, proposed in zip(words, proposals, strict=True):
            forms = list(dict.fromkeys([*lexicon.pairs.get(word, ()), *islice(proposed, 5)]))
            if may_stay and word not in forms[:OPTIONS]:
                forms.insert(OPTIONS - 1, word)
            numbers = [pair_ids.setdefault((word, form), len(pair_ids)) for form in forms]
            options.append([number + 1 for number in numbers[:OPTIONS]])
        pairs = (pair for example in examples for pair in example.pairs())
        self.right = np.array([pair_ids.setdefault(pair, len(pair_ids)) for pair in pairs])
        form_ids: dict[str, int] = {}
        self.options = padded(options) - 1
        self.pair_forms = np.array([form_ids.setdefault(form, len(form_ids)) for _, form in pair_ids])
        self.word_bags = context.encode(word_features(words))
        self.form_bags = context.encode(form_features(list(form_ids)))
        self.change_bags = context.encode(change_features(*zip(*pair_ids, strict=True)))
        self.junctions = context.encode(junction_features(example.words for example in examples))
        self.words = np.array([word_ids[word] for example in examples for word in example.words])
        self.lengths = np.array([len(example.words) for example in examples])
        self.starts = np.cumsum(self.lengths) - self.lengths
        self.dialects = np.array([example.dialect for example in examples])

    def plan(self, epoch: int) -> list[np.ndarray]:
        random = np.random.default_rng(epoch)
        batches = batches_by_length(self.lengths, self.size, drawn(self.weights, random))
        return [batches[number] for number in random.permutation(len(batches))]

    def collate(self, batch: np.ndarray) -> dict[str, torch.Tensor]:
        places = spread(self.starts[batch], self.lengths[batch])
        words, right = self.words[places], self.right[places]
        rivals = self.options[words]
        options = np.column_stack([right, np.where(rivals == right[:, None], -1, rivals)])
        pairs, numbers = np.unique(options[options >= 0], return_inverse=True)
        options[options >= 0] = numbers
        spoken, answers = np.unique(self.pair_forms[right], return_inverse=True)
        arrays = {
            "words": self.word_bags[words],
            "guesses": self.form_bags[self.pair_forms[rivals[:, 0]]],
            "junctions": self.junctions[places],
            "lengths": self.lengths[batch],
            "forms": self.form_bags[self.pair_forms[pairs]],
            "changes": self.change_bags[pairs],
            "options": options,
            "spoken": self.form_bags[spoken],
            "answers": answers,
        }
        tensors = {name: torch.from_numpy(array) for name, array in arrays.items()}
        return tensors | {"dialects": self.blurred(self.dialects[batch])}


@dataclass
class RankerBatches:
    """Evidence about words that the featurizer had not seen."""

    sizes: np.ndarray
    features: np.ndarray
    right: np.ndarray
    size: int = 256

    @classmethod
    def of(cls, extracted: Sequence[tuple[Evidence, list[str]]]) -> "RankerBatches":
        """From evidence and the right form of each of its words."""
        right = [
            evidence.forms == np.repeat(np.array(forms, object), evidence.sizes)
            for evidence, forms in extracted
        ]
        return cls(
            np.concatenate([evidence.sizes for evidence, _ in extracted]),
            np.concatenate([evidence.features for evidence, _ in extracted]),
            np.concatenate(right).astype(np.float32),
        )

    def new_ranker(self, prior: Sequence[float], seed: int, width: int = WIDTH) -> Ranker:
        """A ranker to train on this evidence, which starts out as the `prior` weights' sum of it."""
        torch.manual_seed(seed)
        ranker = Ranker(len(prior), width)
        ranker.start_from(torch.from_numpy(self.features), torch.tensor(prior))
        return ranker

    @cached_property
    def starts(self) -> np.ndarray:
        return np.cumsum(self.sizes) - self.sizes

    def plan(self, epoch: int) -> list[np.ndarray]:
        order = np.random.default_rng(epoch).permutation(len(self.sizes))
        return np.array_split(order, -(-len(order) // self.size))

    def collate(self, batch: np.ndarray) -> dict[str, torch.Tensor]:
        rows = spread(self.starts[batch], self.sizes[batch])
        arrays = {"evidence": self.features[rows], "sizes": self.sizes[batch], "right": self.right[rows]}
        return {name: torch.from_numpy(array) for name, array in arrays.items()}

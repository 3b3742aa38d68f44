"""What a place loses when its nearest, or its farthest, dialects are left out of training."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

import numpy as np

from dialect_norm.core.corpus import Corpus
from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.core.folding import fold
from dialect_norm.core.progress import notice, progress
from dialect_norm.corpora.informants import informants
from dialect_norm.dialectometry.counts.selection import sample
from dialect_norm.dialectometry.counts.sites import Site, group_sites, located_rows, places_of
from dialect_norm.dialectometry.counts.tables import Table
from dialect_norm.maps import Map, Values, coordinates, distances
from dialect_norm.metrics import Accuracy
from dialect_norm.metrics.predictions import Predictions, most_frequent, predict, replacements
from dialect_norm.normalizer import Normalizer
from dialect_norm.training.preparation.holdout import hold_out

TEST_SHARE, TEST_WORDS = 0.3, 2000  # of a place


@dataclass(frozen=True, eq=False)
class LeftOut:
    by: str
    count: int
    sites: list[Site]
    accuracies: np.ndarray  # [sites, 3] in percent: on all places, without the nearest, without the farthest
    nearest: list[list[str]]
    unseen: bool = False  # whether a place gave no training text itself

    def table(self) -> Table:
        cells = ([*row, "; ".join(names)] for row, names in zip(self.accuracies, self.nearest, strict=True))
        names = ["all", "without_nearest", "without_farthest", "nearest"]
        return Table.of_sites(self.by, names, zip(self.sites, cells, strict=True))

    def map(self) -> Map:
        gaps = self.accuracies[:, 2] - self.accuracies[:, 1]
        layer = Values(places_of(self.sites), gaps, "Points of accuracy", centre=0)
        return Map(layer, f"What the {self.count} nearest add beyond the {self.count} farthest", str(self))

    def __str__(self) -> str:
        everything, near, far = self.accuracies.mean(axis=0)
        worse = (self.accuracies[:, 1] < self.accuracies[:, 2]).sum()
        return (
            f"Mean word accuracy: {everything:.2f} trained on all{' other places' * self.unseen}, "
            f"{near:.2f} without the {self.count} nearest, and "
            f"{far:.2f} without the {self.count} farthest. The nearest matter more at {worse} of {len(self.sites)}."
        )


def leave_out(
    corpus: Corpus,
    *,
    by: str | None = None,
    count: int = 5,
    targets: int | Sequence[str] = 20,
    words: int = 1000,
    unseen: bool = False,
    method: str = "lookup",
    settings: Sequence[str] = (),
    everyone: bool = False,
) -> LeftOut:
    """Train once on all places and twice for each target, and score on speech of the target that was held out.

    Each place gives up to `words` words, so that leaving some out costs the same amount of text whichever they
    are. `targets` are names, or a number to draw. With `unseen`, the target gives no training text itself.
    """
    train = _trainer(method, settings)
    layered = [utterance for utterance in corpus if utterance.standard]
    if not layered:
        raise DialectNormError(f"{corpus.origin.name}: has no standard layer to train on.")
    if not everyone:
        layered = informants(corpus.utterances, layered)[0]
    by, sites, groups = group_sites(
        layered, by or ("location" if any(u.location for u in layered) else "speaker")
    )
    rows = located_rows(sites, f"Leaving out the {count} nearest and farthest", 2 * count + 1)
    if len(rows) < len(sites):
        notice(
            f"Left out for having no coordinates: {listing(site.name for site in sites if not site.located)}."
        )
    sites = [sites[row] for row in rows]
    rests, tests = zip(*(hold_out(Corpus(groups[row]), TEST_SHARE, TEST_WORDS) for row in rows), strict=True)
    parts = [sample(rest.utterances, words) for rest in rests]

    def trained(without: Sequence[int]) -> Callable[[Corpus], Predictions]:
        return train(
            Corpus([u for n, part in enumerate(parts) if n not in without for u in part], corpus.origin)
        )

    chosen, points = _targets(sites, tests, targets), coordinates(places_of(sites))
    on_all = None if unseen else trained([])
    accuracies, nearest = [], []
    for target in progress(chosen, "Training", "places"):
        others = [
            n for n in np.argsort(distances(points[target], points)[0], kind="stable").tolist() if n != target
        ]
        own = [target] * unseen
        models = on_all or trained(own), trained(own + others[:count]), trained(own + others[-count:])
        test = tests[target]
        layers = [u.standard or [] for u in test], [u.dialect for u in test]
        accuracies.append([Accuracy().corpus_score(model(test).forms, *layers).value for model in models])
        nearest.append([sites[n].name for n in others[:count]])
    return LeftOut(by, count, [sites[n] for n in chosen], np.array(accuracies), nearest, unseen)


def _targets(sites: Sequence[Site], tests: Sequence[Corpus], targets: int | Sequence[str]) -> list[int]:
    able = {fold(site.name): n for n, site in enumerate(sites) if tests[n].token_count}
    if not able:
        raise DialectNormError("no place has enough utterances to hold some out.")
    if isinstance(targets, int):
        return sorted(Random(0).sample(list(able.values()), min(targets, len(able))))
    if unknown := [name for name in targets if fold(name) not in able]:
        names = (sites[n].name for n in able.values())
        raise DialectNormError(
            f'no place "{unknown[0]}" has speech to test on. These have: {listing(names)}.'
        )
    return [able[fold(name)] for name in targets]


def _trainer(method: str, settings: Sequence[str]) -> Callable[[Corpus], Callable[[Corpus], Predictions]]:
    if method == "lookup":
        if settings:
            raise DialectNormError(
                "the method lookup has no settings. Leave `settings=` out, or pass `method=`."
            )
        return lambda corpus: partial(most_frequent, table=replacements(corpus))
    from dialect_norm.training.methods import TRAINERS, Job
    from dialect_norm.training.recipe import Recipe
    from dialect_norm.training.settings.loop import RunSettings

    recipe = Recipe.read(None, {"corpus": "corpus", "out": "none", "method": method}, settings)
    checked = recipe.method_settings()

    def train(corpus: Corpus) -> Callable[[Corpus], Predictions]:
        kept, dev = hold_out(corpus, 0.1 if method == "seq2seq" else 0, TEST_WORDS)  # seq2seq stops by it
        model = TRAINERS[method](Job(recipe, checked, kept, [dev], True, RunSettings())).model
        return partial(predict, Normalizer(model), labels=True)

    return train

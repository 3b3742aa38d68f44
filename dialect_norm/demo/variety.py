"""A language of the demo: its model, its counts and its rules, each made when it is first needed."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial, wraps
from inspect import unwrap
from itertools import islice
from threading import Lock
from typing import Any, TypeVar, cast

from dialect_norm.core.catalog import MODELS
from dialect_norm.core.corpus import Corpus, Utterance
from dialect_norm.core.errors import DialectNormError
from dialect_norm.demo.counting import bundled_features, bundled_summary
from dialect_norm.demo.examples import EXAMPLES, Examples
from dialect_norm.dialectometry import Discovery, Site, Survey, discover
from dialect_norm.dialectometry.counts.correspondences import Aligned
from dialect_norm.dialectometry.counts.sites import group_sites
from dialect_norm.dialectometry.counts.survey import count_matrix
from dialect_norm.dialectometry.variation.discovery import Feature
from dialect_norm.generation import Dialectalizer
from dialect_norm.generation.dialectalizer import RuleDialectalizer
from dialect_norm.generation.learning import learn_rules
from dialect_norm.generation.rule_reading import read_rules
from dialect_norm.normalizer import Normalizer

OWN = "own"  # the name of the user's variety, beside the bundled ones
DISCOVERED = 20  # features

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(eq=False)
class Variety:
    """A source is None where the user gave only a model, or only a corpus."""

    title: str
    model_source: Callable[[], Normalizer] | None
    survey_source: Callable[[], Survey] | None
    rules_source: Callable[[], Dialectalizer] | None
    examples: Examples = field(default_factory=Examples)
    credit: str = ""
    features_source: Callable[[], list[Feature]] | None = None  # if they have been discovered beforehand
    used: dict[Callable[..., Any], float] = field(default_factory=dict, repr=False)  # when, by `kept_in_use`
    made: dict[tuple[Any, ...], Any] = field(default_factory=dict, repr=False)
    locks: dict[tuple[Any, ...], Lock] = field(default_factory=dict, repr=False)


def kept(function: Function) -> Function:
    """Keep the result with the variety. Visitors who ask at once wait for one computation.

    The other arguments must come from a short list of choices, and never from a visitor's text.
    """

    @wraps(function)
    def once(variety: Variety, *choices: Any) -> Any:
        key = (function, *choices)
        with variety.locks.setdefault(key, Lock()):
            if key not in variety.made:
                variety.made[key] = function(variety, *choices)
            return variety.made[key]

    return cast(Function, once)


def kept_in_use(function: Function) -> Function:
    """As `kept`, for what is large and takes a fraction of a second to make. `unload` drops it."""
    once = kept(function)

    @wraps(function)
    def noted(variety: Variety) -> Any:
        variety.used[function] = time.monotonic()
        return once(variety)

    return cast(Function, noted)


def last_use(variety: Variety) -> float:
    return max(variety.used.copy().values(), default=-math.inf)


def unload(variety: Variety) -> int:
    """Gives the number of things that were dropped."""
    return sum(forget(variety, function) for function in variety.used.copy())


def forget(variety: Variety, function: Callable[..., Any], *choices: Any) -> bool:
    """Drop what a `kept` function has made, and say if there was any. It is made again if it is asked for."""
    key = (unwrap(function), *choices)
    with variety.locks.setdefault(key, Lock()):
        return variety.made.pop(key, None) is not None


def bundled_varieties() -> dict[str, Variety]:
    return {
        name: Variety(
            model.title,
            partial(Normalizer.from_pretrained, name),
            partial(_summary, name),
            partial(_rules, name),
            EXAMPLES[name],
            f"{model.corpus.credit} ({model.corpus.license_name}).",
            partial(bundled_features, name),
        )
        for name, model in MODELS.items()
    }


def _summary(name: str) -> Survey:
    """Messages and captions call it by its language, since a visitor has met no config."""
    survey = bundled_summary(name)
    return replace(survey, origin=replace(survey.origin, name=f"the {MODELS[name].title} corpus"))


def _rules(name: str) -> Dialectalizer:
    return RuleDialectalizer(replace(read_rules(name), name=f"the {MODELS[name].title} rule set"))


def own_variety(normalizer: Normalizer | None, corpus: Corpus | None) -> Variety:
    model = (lambda: normalizer) if normalizer else None
    if corpus is None:
        return Variety(normalizer.name if normalizer else OWN, model, None, None)
    survey = Survey.of(corpus)  # now, so that a fault shows at the command line
    return Variety(
        corpus.origin.name,
        model,
        lambda: survey,
        lambda: RuleDialectalizer(learn_rules(corpus)),
        _own_examples(survey),
    )


def _own_examples(survey: Survey) -> Examples:
    """The commonest words that differ from the standard. No sentence of the corpus is shown."""
    pairs = (survey.pairs[n] for n in (-survey.counts.sum(axis=0)).argsort(kind="stable").tolist())
    changed = dict(islice(((form, word) for word, form in pairs if form.isalpha() and form != word), 6))
    if not changed:
        return Examples()
    return Examples([" ".join(changed.values())], [" ".join(changed)], words=list(changed))


@kept_in_use
def _model(variety: Variety) -> Callable[[], Normalizer]:
    if variety.model_source is None:
        raise DialectNormError(f"{variety.title} has no model. Start the demo with --model to give it one.")
    loaded = variety.model_source()
    return partial(Normalizer, loaded.model, name=loaded.name)


def normalizer_of(variety: Variety) -> Normalizer:
    """A new one over the shared weights, since a normalizer remembers the words and characters that it reads."""
    return _model(variety)()


@kept_in_use
def dialectalizer_of(variety: Variety) -> Dialectalizer:
    if variety.rules_source is None:
        raise _no_corpus(variety)
    return variety.rules_source()


@kept
def by_speaker(variety: Variety) -> Survey:
    if variety.survey_source is None:
        raise _no_corpus(variety)
    return variety.survey_source()


@kept
def by_place(variety: Variety) -> Survey:
    """The speakers of each location together. One who has no location stands for a place alone."""
    speakers = by_speaker(variety)
    if len({site.location for site in speakers.sites}) < 2:
        return speakers
    placed = [
        replace(stand_in(site), id=str(n), location=site.location or site.name)
        for n, site in enumerate(speakers.sites)
    ]
    by, sites, groups = group_sites(placed, "location")
    members = count_matrix([int(utterance.id or 0) for utterance in group] for group in groups)[1]
    return _Pooled(speakers.origin, by, sites, speakers.pairs, members @ speakers.counts, speakers=speakers)


@kept
def discovery_of(variety: Variety) -> Discovery:
    if variety.features_source is None:
        return discover(by_place(variety), DISCOVERED)
    return Discovery(by_place(variety), variety.features_source(), whole_words=False)


@dataclass(frozen=True, eq=False)
class _Pooled(Survey):
    """It has the words of `speakers`, which need not be aligned a second time."""

    speakers: Survey = field(kw_only=True)

    @cached_property
    def aligned(self) -> Aligned:
        return self.speakers.aligned


def stand_in(speaker: Site) -> Utterance:
    """An utterance without words that says what is known of the speaker."""
    return Utterance(
        [],
        speaker=speaker.facts.get("speaker", speaker.name),
        location=speaker.location,
        dialect_area=speaker.area,
        latitude=speaker.latitude,
        longitude=speaker.longitude,
        facts=speaker.facts,
    )


def _no_corpus(variety: Variety) -> DialectNormError:
    return DialectNormError(f"{variety.title} has no corpus. Start the demo with --corpus to give it one.")

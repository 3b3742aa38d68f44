"""Rules that derive the dialect of any place from the standard language."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from dialect_norm.core.corpus import Origin
from dialect_norm.core.folding import fold
from dialect_norm.generation.places import SurveyPoints
from dialect_norm.maps.interpolation import HALF_TRUST, Interpolator
from dialect_norm.text.words import split_words

NOTHING, EDGE = "∅", "#"


@dataclass(frozen=True)
class SoundClass:
    name: str
    members: tuple[str, ...]

    def __str__(self) -> str:
        return self.name


Context = tuple[str | SoundClass, ...]  # letters, classes and EDGE, in the order of the word


@dataclass(frozen=True, eq=False)
class Atlas:
    path: Path
    sites: Path | None
    interpolator: Interpolator


@dataclass(eq=False)
class Rule:
    """A standard word, ending or sound, and its variants.

    Their probabilities come from `counts` or from `atlas`. With neither, `variants` gives them for every place.
    """

    standard: str
    variants: dict[str, float] = field(default_factory=dict)
    counts: dict[str, dict[int, float]] = field(default_factory=dict)  # by variant, then by survey point
    atlas: Atlas | None = None
    left: Context = ()
    right: Context = ()
    tags: tuple[str, ...] = ()
    final: bool = False  # no later rule changes its variants
    line: int | None = None

    @property
    def is_counted(self) -> bool:
        return bool(self.counts)

    @cached_property
    def specificity(self) -> int:
        """Of the rules that fit, the most specific applies first. A letter is more specific than a class."""
        return len(self.tags) + sum(1 + isinstance(part, str) for part in (*self.left, *self.right))

    @cached_property
    def evidence(self) -> dict[str, Sequence[float]]:
        """Each variant's share at each point of its `counts`, scaled down where the point has few observations."""
        totals: dict[int, float] = defaultdict(float)
        for counts in self.counts.values():
            for point, count in counts.items():
                totals[point] += count
        return {
            variant: array("d", [count / (totals[point] + HALF_TRUST) for point, count in counts.items()])
            for variant, counts in self.counts.items()
        }

    def text(self, variants: str) -> str:
        """The rule's first line, with the given right-hand side."""
        context = " ".join(map(str, [*self.left, "_", *self.right])) if self.left or self.right else ""
        condition = " / ".join(filter(None, [context, " ".join(self.tags)]))
        arrow = "=>" if self.final else "->"
        return " ".join(
            filter(None, [self.standard or NOTHING, arrow, variants, condition and f"/ {condition}"])
        )


@dataclass(eq=False)
class RuleSet:
    """Word rules, then inflection rules, then each pass of sound rules on what the one before it gave."""

    words: list[Rule] = field(default_factory=list)
    inflection: list[Rule] = field(default_factory=list)
    sounds: list[list[Rule]] = field(default_factory=list)
    classes: list[SoundClass] = field(default_factory=list)
    survey: SurveyPoints = field(default_factory=SurveyPoints)
    backoff: float = 0.0  # the evidence near the place at which a rule gets half the weight
    respell: dict[str, str] = field(default_factory=dict)  # how the rules spell letters of the input
    language: str | None = None
    origin: Origin | None = None  # of the corpus that the rules were learned from
    name: str = "rules"
    caution: float = 0.0  # the share of its probability that a form loses for not being attested

    @property
    def rules(self) -> list[Rule]:
        return [*self.words, *self.inflection, *(rule for rules in self.sounds for rule in rules)]

    @cached_property
    def atlases(self) -> list[Atlas]:
        return list(dict.fromkeys(rule.atlas for rule in self.rules if rule.atlas))


def word_key(standard: str) -> str:
    """A word or phrase as running text is matched against it, or "" if it holds more than words."""
    if standard.isalpha() and max(standard) < "\u0e00":
        return fold(standard)
    key = fold(" ".join(split_words(standard, speaker=False)))
    return key if key.replace(" ", "") == "".join(fold(standard).split()) else ""

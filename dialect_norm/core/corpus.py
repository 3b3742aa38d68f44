"""The corpus that every reader makes and every model, metric and search takes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple


class Asked(NamedTuple):
    """What is known of words that a person answered in a review, apart from their utterance."""

    left: Sequence[str]  # the dialect words around them, which have no confirmed form
    right: Sequence[str]
    suggestion: str
    occurrences: int = 0  # those that an answer by word stands for; 0 for one in its context


@dataclass(slots=True)
class Utterance:
    """One stretch of speech.

    `standard` has one entry for each dialect token. An entry holds spaces where one dialect token is several
    standard words, and is empty where the token was merged into the one before it or has no counterpart.
    """

    dialect: list[str]
    standard: list[str] | None = None
    id: str | None = None
    language: str | None = None
    speaker: str | None = None
    location: str | None = None
    dialect_area: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    file: str | None = None
    start: float | None = None  # seconds
    end: float | None = None
    facts: dict[str, Any] | None = None
    verbatim: bool = True  # False if the tokens are the words of running text, with its punctuation taken out
    asked: Asked | None = None

    def in_context(self) -> tuple[list[str], slice]:
        """The dialect words that a model is to read, and the place of this utterance's among them."""
        left, right = self.asked[:2] if self.asked else ((), ())
        return [*left, *self.dialect, *right], slice(len(left), len(left) + len(self.dialect))

    def pairs(self) -> Iterator[tuple[str, str]]:
        """Each dialect token with its standard form; nothing if there is no standard layer."""
        return iter(()) if self.standard is None else zip(self.dialect, self.standard, strict=True)


@dataclass(frozen=True)
class Origin:
    """Where a corpus comes from. A model records this, so that it is never scored on what it has seen."""

    name: str
    corpus: str | None = None  # "skn", "ndc", "archimob" or "gos" for the benchmark
    config: str | None = None
    split: str | None = None
    official: bool = True  # False if the file was not the benchmark's own
    license: str | None = None  # a Hub licence id


@dataclass
class Corpus:
    """Utterances in their source's order."""

    utterances: list[Utterance]
    origin: Origin = field(default_factory=lambda: Origin("corpus"))
    layer_models: tuple[str, ...] = ()  # the models that wrote the standard layer, as the files record them

    @classmethod
    def joined(cls, corpora: Sequence["Corpus"]) -> "Corpus":
        """All their utterances, under the first one's origin."""
        models = tuple(sorted({model for corpus in corpora for model in corpus.layer_models}))
        return cls([utterance for corpus in corpora for utterance in corpus], corpora[0].origin, models)

    def with_utterances(self, utterances: Iterable[Utterance]) -> "Corpus":
        """A part or a version of this corpus, which keeps all that is known of where it comes from."""
        return replace(self, utterances=list(utterances))

    def __len__(self) -> int:
        return len(self.utterances)

    def __iter__(self) -> Iterator[Utterance]:
        return iter(self.utterances)

    @property
    def token_count(self) -> int:
        return sum(len(utterance.dialect) for utterance in self.utterances)

    @property
    def verbatim(self) -> bool:
        return all(utterance.verbatim for utterance in self.utterances)

    def pairs(self) -> Iterator[tuple[str, str]]:
        """Each dialect token with its standard form."""
        for utterance in self.utterances:
            yield from utterance.pairs()

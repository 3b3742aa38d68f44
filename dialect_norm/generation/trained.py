"""Generating with a model from `dialect-norm train --reverse`."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import tee
from pathlib import Path

from dialect_norm.errors import DialectNormError
from dialect_norm.generation.dialect import Form
from dialect_norm.generation.dialectalizer import Dialectalizer, Tagged
from dialect_norm.generation.generated import Generated, GeneratedWord
from dialect_norm.generation.places import Location, Survey
from dialect_norm.maps import Place
from dialect_norm.models.folder import ModelInfo, model_path
from dialect_norm.normalizer import Normalizer


class TrainedDialectalizer(Dialectalizer):
    """The dialect is a label: the one that is named, or else that of the nearest training place."""

    def __init__(self, normalizer: Normalizer) -> None:
        self._normalizer, points = normalizer, normalizer.info.places
        self._labels = {Place(label.partition(":")[2], *point[:2]): label for label, point in points.items()}  # type: ignore[arg-type]
        super().__init__(normalizer.name, [Survey(list(self._labels))] if points else [])

    @classmethod
    def load(cls, model: str | Path) -> "TrainedDialectalizer":
        if not ModelInfo.load(model_path(model)).reverse:
            raise DialectNormError(
                f"{model}: goes from dialect to the standard. Train one with --reverse, "
                "or learn rules with `dialect-norm rules`."
            )
        return cls(Normalizer.from_pretrained(model))

    def locate(self, location: Location | None) -> Place | None:
        if location is None:
            return None
        if not self.places:
            return self._labelled(location.name if isinstance(location, Place) else str(location))
        if isinstance(location, str):
            with suppress(DialectNormError):
                return self._labelled(location)
        return (
            location if isinstance(location, Place) and location in self._labels else super().locate(location)
        )

    def _labelled(self, name: str) -> Place:
        label = self._normalizer.info.labels.resolve(name)
        place = next((place for place, own in self._labels.items() if own == label), Place(label, None, None))
        self._labels[place] = label
        return place

    def _generate(self, texts: Iterable[Tagged], place: Place | None, forms: int) -> Iterator[Generated]:
        label = (
            (self._labels.get(place) or self._labels[self._gazetteer.nearest(place)[0]]) if place else None
        )
        given, read = tee(text for text, _ in texts)
        for text, result in zip(given, self._normalizer.stream(read, label), strict=True):
            words = [
                GeneratedWord(
                    text[token.start : token.end],
                    token.start,
                    token.end,
                    [Form(token.standard, token.confidence), *(Form(*other) for other in token.alternatives)],
                )
                for token in result.tokens
            ]
            yield Generated(text, words, place)

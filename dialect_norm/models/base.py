"""What `Normalizer` asks of a model, whatever its method."""

from collections.abc import Container, Sequence
from pathlib import Path
from typing import Protocol

from dialect_norm.models.folder import ModelInfo

# A word's standard forms with their probabilities, best first. There is always at least one.
Readings = Sequence[tuple[str, float]]


class WordModel(Protocol):
    """Maps words to words.

    Words arrive as `core.folding.fold` leaves them, and forms go back in lower case: `Normalizer` deals with
    capitals, punctuation, marks, unknown scripts and long lines, and has checked the labels.
    """

    info: ModelInfo

    @property
    def known_words(self) -> Container[str] | None:
        """The folded dialect words of the training data, if the model keeps them."""

    def predict(
        self, utterances: Sequence[Sequence[str]], dialects: Sequence[str | None]
    ) -> list[list[Readings]]:
        """Readings for every word. No utterance is empty; a dialect is a full label such as `area:East`."""

    def save(self, folder: Path) -> None:
        """Write everything but `info` into an empty folder."""

"""What a normalizer gives back."""

from dataclasses import dataclass
from typing import NamedTuple


class Alternative(NamedTuple):
    """Another reading of a token."""

    standard: str
    confidence: float


@dataclass(slots=True)
class Token:
    """One source token and its standard form. `start` and `end` are its place in the source text."""

    dialect: str
    standard: str
    confidence: float = 1.0
    alternatives: tuple[Alternative, ...] = ()
    start: int = 0
    end: int = 0

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        # Worker processes send tokens back, and the usual way with slots takes three times as long.
        return Token, (self.dialect, self.standard, self.confidence, self.alternatives, self.start, self.end)


@dataclass(slots=True)
class Result:
    """The standard text, and the source's tokens in their order."""

    text: str
    tokens: list[Token]

    def __str__(self) -> str:
        return self.text

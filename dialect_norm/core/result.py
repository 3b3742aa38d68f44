"""What a normalizer gives back."""

from dataclasses import dataclass
from itertools import starmap
from typing import Any, NamedTuple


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


@dataclass(slots=True)
class Result:
    """The standard text, and the source's tokens in their order."""

    text: str
    tokens: list[Token]

    def __str__(self) -> str:
        return self.text


class Results(list[Result]):
    """Results that a worker process sends back. As plain tuples they travel several times as fast."""

    def __reduce__(self) -> tuple[Any, ...]:
        def plain(t: Token) -> tuple[Any, ...]:
            return t.dialect, t.standard, t.confidence, tuple(map(tuple, t.alternatives)), t.start, t.end

        return _results, ([(result.text, list(map(plain, result.tokens))) for result in self],)


def _results(plain: list[tuple[str, list[Any]]]) -> Results:
    results = Results(Result(text, list(starmap(Token, tokens))) for text, tokens in plain)
    for token in (token for result in results for token in result.tokens if token.alternatives):
        token.alternatives = tuple(starmap(Alternative, token.alternatives))
    return results

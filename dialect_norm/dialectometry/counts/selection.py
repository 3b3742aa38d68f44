"""Picking utterances by their speakers' facts, as in `sex=f` or `birth_year<1900`."""

import operator
import re
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from dialect_norm.core.corpus import Corpus, Utterance
from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.core.facts import fact_values
from dialect_norm.core.folding import fold
from dialect_norm.core.geography import bare_name
from dialect_norm.core.progress import notice
from dialect_norm.formats.parsing.numbers import to_number

_CONDITION = re.compile(r"\s*([^<>=!]+?)\s*(<=|>=|!=|==|=|<|>)\s*(\S.*?)\s*", re.DOTALL)
_ORDERS: dict[str, Callable[..., bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def select(corpus: Corpus, where: str | Sequence[str]) -> Corpus:
    """The utterances that meet every condition. `area=East,West` takes either value."""
    conditions = [where] if isinstance(where, str) else where
    kept = [True] * len(corpus)
    for condition in conditions:
        parts = _CONDITION.fullmatch(condition)
        if parts is None:
            raise DialectNormError(
                f'`where=` "{condition}": write it as sex=f, area!=East or birth_year<1900.'
            )
        name, values = fact_values(corpus.utterances, parts[1], f'`where=`: no speaker has a "{parts[1]}".')
        distinct = sorted({str(value) for value in values if value is not None})
        passing = set(filter(_test(name, parts[2], parts[3], distinct), distinct))
        # A speaker of unknown sex is not known to be a man, but is not excluded as a woman either.
        unknown = parts[2] == "!="
        if not unknown and (lacking := values.count(None)):
            notice(f'Utterances with no "{name}" were left out: {lacking:,}.')
        kept = [
            keep and (unknown if value is None else str(value) in passing)
            for keep, value in zip(kept, values, strict=True)
        ]
    if conditions and not any(kept):
        raise DialectNormError(f"{corpus.origin.name}: no speaker has {' and '.join(conditions)}.")
    return corpus.with_utterances(u for u, keep in zip(corpus, kept, strict=True) if keep)


def _test(name: str, sign: str, typed: str, distinct: list[str]) -> Callable[[str], Any]:
    if sign in _ORDERS:
        numbers = {text: to_number(text) for text in (typed, *distinct)}
        if odd := [text for text, number in numbers.items() if number is None]:
            raise DialectNormError(f'`where={name}{sign}{typed}`: "{odd[0]}" is not a number. Use = or !=.')
        return lambda value: _ORDERS[sign](numbers[value], numbers[typed])
    known = {fold(name) for value in distinct for name in (value, bare_name(value))}
    wanted = [typed] if fold(typed) in known else [part.strip() for part in typed.split(",")]
    if missing := [value for value in wanted if fold(value) not in known]:
        raise DialectNormError(f'`where=`: no {name} is "{missing[0]}". The values are: {listing(distinct)}.')
    folded = set(map(fold, wanted))
    return lambda value: folded.isdisjoint(map(fold, (value, bare_name(value)))) == (sign == "!=")


def sample(utterances: Sequence[Utterance], words: int) -> list[Utterance]:
    """Utterances drawn at random until they have so many words, in their order. The same on every run."""
    taken = []
    for number in Random(0).sample(range(len(utterances)), len(utterances)):
        if words <= 0:
            break
        taken.append(number)
        words -= len(utterances[number].dialect)
    return [utterances[number] for number in sorted(taken)]

"""Facts about speakers, by the names that users give them."""

from collections.abc import Sequence
from typing import Any

from dialect_norm.core.corpus import Utterance
from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.core.folding import fold
from dialect_norm.core.geography import place_names

FIELDS = {"speaker": "speaker", "location": "location", "area": "dialect_area", "file": "file"}
_ALIASES = {"place": "location", "dialect_area": "area"}


def fact_names(utterances: Sequence[Utterance]) -> list[str]:
    """The facts that at least one of the utterances has."""
    known = [name for name, field in FIELDS.items() if any(getattr(u, field) for u in utterances)]
    return list(dict.fromkeys([*known, *(name for u in utterances for name in u.facts or ())]))


def locations(utterances: Sequence[Utterance]) -> list[str | None]:
    """Each utterance's location, under a name that no other place has."""
    return place_names([(u.location, u.latitude, u.longitude) for u in utterances])


def fact_values(utterances: Sequence[Utterance], typed: str, fault: str) -> tuple[str, list[Any]]:
    """The fact's own name, and each utterance's value or None. `fault` starts the message if none has it."""
    choices = fact_names(utterances)
    names = {fold(name): name for name in reversed(choices)}
    name = names.get(fold(typed)) or names.get(_ALIASES.get(fold(typed), ""))
    if name is None:
        raise DialectNormError(
            f"{fault} The choices are: {listing(choices) or 'none'}. `speakers=` adds others."
        )
    if name in FIELDS and any(values := [getattr(u, FIELDS[name]) for u in utterances]):
        return name, locations(utterances) if name == "location" else values
    return name, [(u.facts or {}).get(name) for u in utterances]

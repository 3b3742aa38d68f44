"""The commands of generation."""

from collections.abc import Callable

from dialect_norm.cli.generation import atlas, dialectalize, rules

COMMANDS: tuple[Callable[..., None], ...] = (dialectalize.dialectalize, rules.rules, atlas.atlas)

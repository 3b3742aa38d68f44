"""Every config of the track, with its pinned files."""

from fnmatch import fnmatchcase
from pathlib import Path

from dialect_norm.benchmark.outside import norwegian, slovene, standard, written

PINS = Path(__file__).with_name("pins.json")
BUILDERS = slovene.BUILDERS | norwegian.BUILDERS | written.BUILDERS | standard.BUILDERS


def is_source(config: str, name: str) -> bool:
    """Whether the config is made from the pinned file of that name."""
    return any(fnmatchcase(name, pattern) for pattern in BUILDERS[config].patterns)

"""What a user can say about how files are read."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from dialect_norm.text.markup import Markup


@dataclass(frozen=True)
class ReadOptions:
    """Each of these is worked out from the file when it is left out."""

    format: str | None = None
    encoding: str | None = None  # of the files that are not Unicode
    tiers: Sequence[str] | None = None  # the speech tiers, by name or pattern
    column: str | None = None  # the speech column, by name or number
    standard: str | None = None  # the tier, column, attribute or line-aligned file of standard forms
    speakers: Path | None = None  # a table of facts about the speakers
    keep: Sequence[str] = ()  # regular expressions for what is not speech

    def __post_init__(self) -> None:
        Markup(self.keep)  # A bad pattern is refused once, and not for each file.

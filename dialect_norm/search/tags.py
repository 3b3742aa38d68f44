"""Searching by the lemmas and parts of speech that a file has."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats.document import SAMPLE, Document, Tag
from dialect_norm.search.pattern import Pattern

_NAMES: dict[Tag, str] = {"lemma": "lemmas", "pos": "parts of speech"}


def has_tags(document: Document, tag: Tag) -> bool:
    """Judged by utterances from all over the file."""
    sample = document.segments[:: 1 + len(document.segments) // SAMPLE]
    return any(value.strip("_ ") for s in sample if s.by_word for value in document.tags(s, tag))


class TagFilter:
    """`pos` has one tag for all the words of the pattern, or one for each. A tag may have wildcards."""

    def __init__(self, pattern: Pattern, lemma: bool, pos: str | None) -> None:
        self.lemma, self.pos = lemma, (pos or "").casefold().split()
        self._wanted = [tag for tag, wanted in zip(_NAMES, (lemma, self.pos), strict=True) if wanted]
        self.needed = " and ".join(_NAMES[tag] for tag in self._wanted)  # in words, for messages
        if len(self.pos) == 1:
            self.pos *= len(pattern)
        if self.pos and len(self.pos) != len(pattern):
            raise DialectNormError(
                f"`pos=` has {len(self.pos)} tags, and the pattern's words number {len(pattern)}. "
                "Give one tag, or one for each word."
            )

    def missing(self, document: Document) -> str:
        """What the search needs and the file lacks, in words."""
        return " or ".join(_NAMES[tag] for tag in self._wanted if not has_tags(document, tag))

    def fits(self, tags: Sequence[str], positions: Sequence[int]) -> bool:
        """Whether the tokens at these positions, one for each word of the pattern, have the wanted tags."""
        return bool(tags) and all(
            any(fnmatchcase(tag, wanted) for tag in tags[position].casefold().split() or [""])
            for position, wanted in zip(positions, self.pos, strict=True)
        )

"""The words of standard text, with their tags."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import regex

from dialect_norm.core.folding import fold
from dialect_norm.generation.matching import CACHED_WORDS, Tags
from dialect_norm.text.markup import Markup
from dialect_norm.text.words import Word, WordFinder

NO_TAGS: Tags = frozenset()
_TAGGED = regex.compile(r"(?<=[\p{L}\p{M}])\{(\p{Lu}[\w=,|+.$ \-]{0,200})\}")  # schwarze{ADJ,Weak}
_FINDER = WordFinder()


class StandardToken(NamedTuple):
    start: int
    end: int
    word: Word
    tags: Tags


def tag_set(tags: Iterable[str]) -> Tags:
    """`Degree=Pos` is also the tag `Pos`, and `Case=Acc,Nom` is both cases."""
    found: set[str] = set()
    for tag in tags:
        name, sign, values = fold(tag).rpartition("=")
        found.update(spelling for value in values.split(",") for spelling in (value, name + sign + value))
    return frozenset(found - {"", "_"})


def untagged(text: str) -> tuple[str, dict[int, Tags]]:
    """The text without the tags in it, and those by the position at which their word ends."""
    plain, tags, length = _TAGGED.split(text), {}, 0
    for before, written in zip(plain[::2], plain[1::2], strict=False):
        length += len(before)
        tags[length] = tag_set(re.split(r"[,| ]+", written))
    return "".join(plain[::2]), tags


def tokens(text: str, tags: dict[int, Tags], markup: Markup) -> list[StandardToken]:
    """The words that rules apply to. Numbers, addresses, comments and speakers' codes are none."""
    found, offset = [], 0
    for line in text.splitlines(keepends=True):
        for start, chunk, speech in markup.chunks(line):
            for word in _words(chunk) if speech else ():
                end = offset + start + word.end
                found.append(StandardToken(offset + start + word.start, end, word, tags.get(end, NO_TAGS)))
        offset += len(line)
    return found


@lru_cache(CACHED_WORDS)
def _words(chunk: str) -> list[Word]:
    return [word for word in _FINDER.words(chunk) if word.readable]

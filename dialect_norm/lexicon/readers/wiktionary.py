"""Wiktionary's translation tables as the open-dsl-dict project extracts them, in Ding and DSL files."""

import re
from collections.abc import Iterator

from dialect_norm.core.folding import tidy
from dialect_norm.lexicon.pos import pos_of

DING_LINE = re.compile(r"^([^#{\n][^{\n]*)\{([^}\n]*)\}.* :: (.*)$", re.MULTILINE)
_DSL_POS = re.compile(r"\[p\]<([^>]*)>")
_DSL_MARKUP = re.compile(r"\[(p|i|c)\b[^\]]*\].*?\[/\1\]|(?<!\\)\[[^\]]*\]|\\")
_NOTE = re.compile(r"\{[^}]*\}|\[[^\]]*\]|\([^)]*\)|/[^/]*/")


def ding_rows(text: str) -> Iterator[tuple[str, str, str, str]]:
    """From lines such as `tour {v} (to make a journey) :: recorrer, viajar`."""
    for word, tag, translations in DING_LINE.findall(text):
        yield from _rows(word, tag, translations)


def dsl_rows(text: str) -> Iterator[tuple[str, str, str, str]]:
    """From articles of a headword, an indented line with the part of speech, and `[m1]` translations."""
    word = tag = ""
    for line in text.splitlines():
        if line[:1].strip():
            word, tag = line.replace("\\", ""), ""
        elif line.lstrip().startswith("[m1]"):
            yield from _rows(word, tag, _DSL_MARKUP.sub("", line))
        elif found := _DSL_POS.search(line):
            tag = found[1]


def _rows(word: str, tag: str, translations: str) -> Iterator[tuple[str, str, str, str]]:
    pos = pos_of(tag)
    for translation in filter(None, map(tidy, re.split("[,;]", _NOTE.sub("", translations)))):
        yield tidy(word), pos, translation, pos

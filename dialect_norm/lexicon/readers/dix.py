"""Apertium's bilingual and monolingual dictionaries."""

import re
from collections.abc import Iterator
from pathlib import Path

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.folding import tidy
from dialect_norm.formats.parsing.xml_tree import Element
from dialect_norm.lexicon.pos import known_pos, pos_of

# Dictionaries that come from Matxin spell the part of speech out after <s n="parol"/>, in PAROLE's tags.
_PAROLE = {"NC": "n", "NP": "np", "V": "v", "A": "adj", "R": "adv", "SP": "pr", "I": "ij", "D": "det"}
_PAROLE |= {"P": "prn", "CC": "cnjcoo", "CS": "cnjsub", "Z": "num"}
_PAROLE_TAG = re.compile("|".join(_PAROLE))
MAX_NESTING = 20  # paradigms inside paradigms


class _Side:
    """One side of an entry. Its lemma ends at the first tag, which gives the part of speech."""

    __slots__ = ("lemma", "pos", "tagged")

    def __init__(self) -> None:
        self.lemma, self.pos, self.tagged = "", "", False

    def read(self, element: Element) -> None:
        if self.tagged:
            return
        self.lemma += element.text or ""
        for child in element:
            if child.tag == "s":
                self.tagged, self.pos = True, _tag_pos(child)
            elif child.tag == "g":
                self.read(child)
            elif child.tag in ("b", "j"):
                self.lemma += " "
            if self.tagged:
                return
            self.lemma += child.tail or ""

    @property
    def word(self) -> str:
        return tidy(self.lemma.replace("_", " "))


def _tag_pos(tag: Element) -> str:
    name = tag.get("n", "")
    if name == "parol":
        found = _PAROLE_TAG.match(tag.tail or "")
        return pos_of(_PAROLE[found[0]]) if found else ""
    return "" if name == "pos" else pos_of(name)


def bilingual_rows(root: Element, path: Path) -> Iterator[tuple[str, str, str, str]]:
    """An entry for one direction of translation only is still a translation. Patterns are no words."""
    paradigms = {paradigm.get("n"): next(_entries(paradigm), None) for paradigm in root.iter("pardef")}

    def read(entry: Element, left: _Side, right: _Side, depth: int) -> bool:
        if depth > MAX_NESTING:
            raise DialectNormError(f"{path}, line {entry.sourceline}: a paradigm holds itself. Mend it.")
        for part in entry:
            if part.tag == "p":
                for side in part.iterchildren("l", "r"):
                    (left if side.tag == "l" else right).read(side)
            elif part.tag in ("i", "ig"):
                left.read(part)
                right.read(part)
            elif part.tag == "re" and not left.tagged:
                return False
            elif part.tag == "par" and not (left.tagged and right.tagged):
                first = paradigms.get(part.get("n"))
                if first is not None and not read(first, left, right, depth + 1):
                    return False
        return True

    for section in root.iter("section"):
        for entry in _entries(section):
            left, right = _Side(), _Side()
            if read(entry, left, right, 0) and (word := left.word) and (translation := right.word):
                yield word, left.pos or right.pos, translation, right.pos or left.pos


def lemma_rows(root: Element) -> Iterator[tuple[str, str]]:
    """The lemmas of a monolingual dictionary. A paradigm's name, as `house__n`, gives the part of speech."""
    for section in root.iter("section"):
        for entry in _entries(section):
            if lemma := tidy(entry.get("lm", "").replace("#", "")):
                tags = (part.get("n", "") for part in entry.iter("par", "s"))
                names = (known_pos(tag.rpartition("__")[2].partition("_")[0]) for tag in tags)
                if pos := next(filter(None, names), None):
                    yield lemma, pos


def _entries(parent: Element) -> Iterator[Element]:
    return (entry for entry in parent.iterchildren("e") if entry.get("i") != "yes")

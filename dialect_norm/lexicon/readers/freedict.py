"""FreeDict's TEI dictionaries."""

from collections.abc import Iterator
from pathlib import Path

from dialect_norm.core.folding import tidy
from dialect_norm.core.progress import notice
from dialect_norm.formats.parsing.xml_tree import Element, local_name
from dialect_norm.lexicon.pos import pos_of
from dialect_norm.lexicon.readers.alternatives import alternatives

_TRANSLATION = ("trans", "translation", "translationEquivalent")
LONGEST_DEFINITION = 4  # words; a longer <def> explains the headword, and does not translate it


def freedict_rows(root: Element, path: Path) -> list[tuple[str, str, str, str]]:
    """Each headword with each translation. Inflected forms and translated examples are no entries."""
    entries = list(root.iter("{*}entry"))
    found = [list(_translations(entry)) for entry in entries]
    # Where translations are marked as such, a <def> is in the headword's own language.
    by_definition = 10 * sum(map(bool, found)) < len(entries)
    rows: list[tuple[str, str, str, str]] = []
    unused = 0
    for entry, marked in zip(entries, found, strict=True):
        before = len(rows)
        rows += _rows(entry, marked or (list(_definitions(entry)) if by_definition else []))
        unused += len(rows) == before
    if rows and unused:
        notice(f"{path}: left out the entries that lack a headword or a translation ({unused:,}).")
    return rows


def _translations(entry: Element) -> Iterator[Element]:
    for element in entry.iter("{*}quote", "{*}tr", "{*}orth"):
        holder = element.getparent()
        holder = holder.getparent() if local_name(holder) == "form" else holder
        if (local_name(element) == "tr" or holder.get("type") in _TRANSLATION) and not _is_nested(holder):
            yield element


def _definitions(entry: Element) -> Iterator[Element]:
    return (element for element in entry.iter("{*}def") if not _is_nested(element))


def _is_nested(element: Element) -> bool:
    return next(element.iterancestors("{*}cit", "{*}re", "{*}eg"), None) is not None


def _rows(entry: Element, translations: list[Element]) -> Iterator[tuple[str, str, str, str]]:
    forms = [form for form in entry.iterchildren("{*}form") if form.get("type") not in ("infl", "inflected")]
    heads = [word for form in forms for word in map(_text, form.iterchildren("{*}orth")) if word]
    for element in translations:
        pos = next(filter(None, map(_pos, [*element.iterancestors("{*}sense", "{*}hom"), entry, *forms])), "")
        text = _text(element)
        for head in heads if text else ():
            listed = alternatives(text, head)
            if (
                local_name(element) == "def"
                and max(len(part.split()) for part in listed) > LONGEST_DEFINITION
            ):
                continue
            yield from ((word, pos, part, pos) for word in alternatives(head, text) for part in listed)


def _text(element: Element) -> str:
    return tidy("".join(element.itertext()) if len(element) else element.text or "")


def _pos(element: Element) -> str:
    for group in element.iterchildren("{*}gramGrp"):
        for tag in group.iterchildren("{*}pos", "{*}gram"):
            if tag.get("type", "pos") == "pos":
                return pos_of(_text(tag))
    return ""

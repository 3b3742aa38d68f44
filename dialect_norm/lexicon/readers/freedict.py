"""FreeDict's TEI dictionaries."""

from collections.abc import Iterator

from dialect_norm.core.folding import tidy
from dialect_norm.formats.parsing.xml_tree import Element
from dialect_norm.lexicon.pos import pos_of

_TRANSLATION = ("trans", "translation", "translationEquivalent")


def freedict_rows(root: Element) -> Iterator[tuple[str, str, str, str]]:
    """Each headword with each translation. Inflected forms and translated examples are no entries."""
    for entry in root.iter("{*}entry"):
        forms = [
            form for form in entry.iterchildren("{*}form") if form.get("type") not in ("infl", "inflected")
        ]
        words = [word for form in forms for word in map(_text, form.iterchildren("{*}orth")) if word]
        for quote in entry.iter("{*}quote", "{*}tr"):
            holder = quote.getparent()
            if quote.tag.endswith("quote") and holder.get("type") not in _TRANSLATION:
                continue
            if next(holder.iterancestors("{*}cit", "{*}re", "{*}eg"), None) is not None:
                continue
            pos = next(
                filter(None, map(_pos, [*holder.iterancestors("{*}sense", "{*}hom"), entry, *forms])), ""
            )
            if translation := _text(quote):
                yield from ((word, pos, translation, pos) for word in words)


def _text(element: Element) -> str:
    return tidy("".join(element.itertext()) if len(element) else element.text or "")


def _pos(element: Element) -> str:
    for group in element.iterchildren("{*}gramGrp"):
        for tag in group.iterchildren("{*}pos", "{*}gram"):
            if tag.get("type", "pos") == "pos":
                return pos_of(_text(tag))
    return ""

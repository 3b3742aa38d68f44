"""FOLKER and OrthoNormal. The standard layer is OrthoNormal's attribute `n`, on words or on contributions."""

import re

from lxml import etree

from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.formats.document import Document, Segment, Tag, has_letters
from dialect_norm.formats.names import fresh_name, stamp, stamped_model
from dialect_norm.formats.parsing.numbers import to_number
from dialect_norm.formats.parsing.xml_tree import Element, legal, parse_xml, write_xml

_OUR_ATTRIBUTE = re.compile(r"\s*attribute (\S+) by ")
_MERGED = "%"  # OrthoNormal's form for a word that has none of its own


class FolkerFile(Document):
    def _read(self, data: bytes) -> list[Segment]:
        root = self._root = parse_xml(data, self.path, self.options.encoding, "folker-transcription")
        self._crlf = b"\r\n" in data
        times = {p.get("timepoint-id"): to_number(p.get("absolute-time", "")) for p in root.iter("timepoint")}
        self._used = {name for node in root.iter("w", "contribution") for name in node.attrib}
        self._attribute = self._choose()
        segments = []
        for number, contribution in enumerate(root.iter("contribution"), 1):
            words = [word for word in contribution.iter("w") if _text(word)]
            # Below parse level 2, a contribution is running text with GAT's marks.
            texts = [_text(word) for word in words] or [_text(*contribution.iter("unparsed", "segment"))]
            if not (words or has_letters(texts[0])):
                continue
            slots = words or [contribution]
            forms = list(map(self._standard, slots, texts)) if self._attribute else None
            start, end = (times.get(contribution.get(f"{side}-reference")) for side in ("start", "end"))
            speaker = contribution.get("speaker-reference") or None
            segments.append(
                Segment(f"contribution {number}", texts, bool(words), slots, forms, speaker, start, end)
            )
        return segments

    def _choose(self) -> str | None:
        ours = {
            found[1]: model
            for comment in self._root.iterchildren(etree.Comment)
            if (found := _OUR_ATTRIBUTE.match(comment.text or "")) and (model := stamped_model(comment.text))
        }
        self.models = list(ours.values())
        self.advice = (
            f"Its attributes are: {listing(sorted(self._used)) or 'none'}. Pick one with `standard=`."
        )
        if self.layer == "none":
            return None
        named = self.options.standard
        if named and named not in self._used:
            raise DialectNormError(f'{self.path}: no attribute "{named}". {self.advice}')
        is_human = self.layer == "any" and "n" in self._used and "n" not in ours
        attribute = named or ("n" if is_human else next(iter(ours), None))
        self.model = ours.get(attribute or "")
        self.taken = f"standard from the attribute {attribute}" if attribute else ""
        return attribute

    def _standard(self, node: Element, spoken: str) -> str | None:
        form: str | None = node.get(self._attribute)
        if form is None:  # OrthoNormal leaves `n` out where nothing changes.
            return spoken if node.tag == "w" and self._attribute == "n" and not self.model else None
        return "" if form == _MERGED else form

    def tags(self, segment: Segment, tag: Tag) -> list[str]:
        return [word.get(tag, "") for word in segment.slots]

    def _add_layer(self, model: str) -> None:
        self._attribute = fresh_name("standard{n}", self._used) if "n" in self._used else "n"
        self._root.insert(0, etree.Comment(f" attribute {self._attribute} by {stamp(model)} "))

    def _write(self, slot: Element, form: str) -> None:
        slot.set(self._attribute, legal(form) or _MERGED)

    def to_bytes(self) -> bytes:
        return write_xml(self._root, self._crlf)


def _text(*nodes: Element) -> str:
    """A time point may stand inside a word, so it parts nothing."""
    return " ".join("".join(text for node in nodes for text in node.itertext(etree.Element)).split())

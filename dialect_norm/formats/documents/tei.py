"""TEI transcripts, as ArchiMob and GOS have them. The standard layer is `norm` on each `<w>`, or a `<spanGrp>`."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from lxml import etree

from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.formats.document import Document, Segment, Tag, has_letters
from dialect_norm.formats.documents.tei_spans import ID, OUR_IDS, SpanLayer, Units, pointed
from dialect_norm.formats.documents.tei_times import Timeline
from dialect_norm.formats.names import Role, fresh_name, role_of, stamp, stamped_model, tag_of
from dialect_norm.formats.parsing.xml_tree import (
    Element,
    insert_after,
    legal,
    local_name,
    parse_xml,
    write_xml,
)

_UTTERANCES = ("{*}seg", "{*}s", "{*}u", "{*}p", "{*}l", "{*}ab")
_NOT_SPOKEN = {"desc", "note", "reg", "corr", "expan", "teiHeader", "spanGrp"}
_EVENTS = {"gap", "pause", "vocal", "kinesic", "incident"}
# These may stand inside a word. Any other element parts the words around it.
_INSIDE_WORDS = {"anchor", "shift", "hi", "emph", "c", "g", "m", "unclear", "supplied", "damage", "add", "del"} | {
    "choice", "orig", "reg", "sic", "corr", "abbr", "expan", "am", "ex"
}  # fmt: skip


class TeiFile(Document):
    def _read(self, data: bytes) -> list[Segment]:
        root = self._root = parse_xml(data, self.path, self.options.encoding)
        self._crlf = b"\r\n" in data
        timeline = Timeline(root)
        units = list(_units(root))
        if not units:
            raise DialectNormError(
                f"{self.path}: is XML with the root <{local_name(root)}> and no <w> or <u> elements with text, "
                "so it is not a TEI transcript. Export the speech as TEI, ELAN, a table or plain text."
            )
        self._used = {name for unit in units for node in (unit, *unit.iter("{*}w")) for name in node.attrib}
        spoken = {unit: _spoken(unit) for unit in units}
        self._units = Units(root, units, list(spoken.values()))
        self._types = {group.get("type") for group in root.iter("{*}spanGrp")} - {None}
        self._attribute = self._choose()
        self._spans: SpanLayer | None = None
        if self._attribute and self._attribute not in self._used:
            self._spans = SpanLayer(self._units, self._attribute)
            self.taken = f"standard from the spans of type {self._attribute}"
            self.taken += f"; spans that point at no speech: {self._spans.lost:,}" * bool(self._spans.lost)
        self._tag_layers = {tag_of(type): type for type in self._types}
        self._tag_spans: dict[Tag, SpanLayer] = {}
        segments = []
        for number, (holder, group) in enumerate(groupby(units, _holder), 1):
            slots = list(group)
            by_word = local_name(slots[0]) == "w"
            texts = [spoken[slot] for slot in slots]
            forms = list(map(self._standard, slots, texts)) if self._attribute else None
            who = pointed(
                next((n.get("who") for n in (holder, *holder.iterancestors()) if n.get("who")), None)
            )
            start, end = timeline.times(holder, slots)
            address = holder.get(ID, OUR_IDS)
            address = f"utterance {number}" if address.startswith(OUR_IDS) else address
            segments.append(Segment(address, texts, by_word, slots, forms, who or None, start, end))
        _make_distinct(segments)
        return segments

    def _choose(self) -> str | None:
        """The attribute or the type of span that holds the standard layer."""
        used = self._used | self._types
        ours = {
            node.get("n"): model
            for node in self._root.iter("{*}application")
            if node.get("n") in used and (model := stamped_model("".join(node.itertext())))
        }
        self.models = list(ours.values())
        plain = sorted(name for name in used if not name.startswith("{"))
        self.advice = (
            f"Its attributes and types of span are: {listing(plain) or 'none'}. Pick one with `standard=`."
        )
        people = [
            name for name in plain if role_of(name) is Role.STANDARD and name not in ours and name != "target"
        ]
        named = self.options.standard
        if self.layer == "none":
            return None
        if named and named not in used:
            raise DialectNormError(f'{self.path}: no attribute "{named}". {self.advice}')
        if not named and self.layer == "any" and people[1:]:
            raise DialectNormError(f"{self.path}: has several standard layers. {self.advice}")
        attribute = named or next(iter([*(people if self.layer == "any" else ()), *ours]), None)
        self.model = ours.get(attribute)
        self.taken = f"standard from the attribute {attribute}" if attribute else ""
        return attribute

    def _standard(self, node: Element, spoken: str) -> str | None:
        if self._spans:
            return self._spans.get(node)
        form: str | None = node.get(self._attribute)
        if self.model or (form and form.strip()):
            return form
        # GOS puts the parts of a split word inside it, and leaves `norm` out where nothing changes.
        parts = " ".join(part.get(self._attribute, "") for part in node.iterdescendants("{*}w")).strip()
        return parts or (spoken if form is None and self._attribute == "norm" else None)

    def tags(self, segment: Segment, tag: Tag) -> list[str]:
        if tag in self._tag_layers:
            if tag not in self._tag_spans:
                self._tag_spans[tag] = SpanLayer(self._units, self._tag_layers[tag])
            return [self._tag_spans[tag].get(word) or "" for word in segment.slots]
        names = [name for name in sorted(self._used) if tag_of(name) == tag]
        # GOS tags the parts of a split word.
        parts = (word.iter("{*}w") for word in segment.slots if names)
        return [" ".join(_tag(p.get(name)) for p in own for name in names if p.get(name)) for own in parts]

    def _add_layer(self, model: str) -> None:
        used = self._used | self._types
        self._attribute = fresh_name("standard{n}", used) if "norm" in used else "norm"
        # TEI has one attribute for a standard form, and only on words.
        fits = self._attribute == "norm" and all(segment.by_word for segment in self.segments)
        self._spans = None if fits else SpanLayer(self._units, self._attribute)
        namespace = self._root.tag.removesuffix(local_name(self._root))
        description = etree.Element(namespace + "encodingDesc")
        information = etree.SubElement(description, namespace + "appInfo")
        release = stamp(model).split()[1].rstrip(",")
        attributes = {"ident": "dialect-norm", "version": release, "n": self._attribute}
        application = etree.SubElement(information, namespace + "application", attributes)
        etree.SubElement(application, namespace + "label").text = stamp(model)
        header = next(self._root.iter("{*}teiHeader"), None)
        if header is None:
            header = etree.Element(namespace + "teiHeader")
            self._root.insert(0, header)
        existing, file_description = header.find("{*}encodingDesc"), header.find("{*}fileDesc")
        if existing is not None:
            existing.append(information)
        elif file_description is not None:
            insert_after(file_description, description)
        else:
            header.append(description)

    def _write(self, slot: Element, form: str) -> None:
        if self._spans:
            self._spans.set(slot, form)
        else:
            slot.set(self._attribute, legal(form))

    def to_bytes(self) -> bytes:
        return write_xml(self._root, self._crlf)


def _units(root: Element) -> Iterator[Element]:
    """The outermost words, and the utterances that are not cut into words, in the file's order."""
    has_turns = next(root.iter("{*}u", "{*}w"), None) is not None
    if not has_turns and not re.search(r"(?i)tei-c\.org|^tei", root.tag):
        return  # Many kinds of XML have a <p>.
    unspoken = [f"{{*}}{name}" for name in (*_NOT_SPOKEN, "w")]
    for node in root.iter("{*}w", "{*}u") if has_turns else root.iter("{*}p", "{*}l"):
        if next(node.iterancestors(*unspoken), None) is not None:
            continue
        if local_name(node) == "w":
            if _spoken(node):
                yield node
        elif node.find(".//{*}w") is None and has_letters(_spoken(node)):
            yield node


def _holder(unit: Element) -> Element:
    return next(unit.iterancestors(*_UTTERANCES), unit.getparent()) if local_name(unit) == "w" else unit


def _spoken(node: Element) -> str:
    text = "".join(_pieces(node, local_name(node) == "w")) if len(node) else node.text or ""
    return " ".join(text.split())


def _pieces(node: Element, in_word: bool) -> Iterator[str]:
    yield node.text or ""
    for child in node:
        name = local_name(child)
        joins = not name or name in _INSIDE_WORDS or child.get("break") == "no"
        gap = " " if name == "w" or not (in_word or joins) else ""
        yield gap
        if name and name not in _NOT_SPOKEN and name not in _EVENTS:
            yield from _pieces(child, in_word)
        yield gap + (child.tail or "")


def _tag(value: str) -> str:
    """The tag itself, out of a pointer such as `mte:Ncmsn` or a list such as `UPosTag=NOUN|Case=Nom`."""
    return re.sub(r"(?<!\S)(?:#|[a-z-]+:|UPosTag=)(?=\w)|\|\w+=\S*", "", value)


def _make_distinct(segments: list[Segment]) -> None:
    """Give the stretches of one turn their own ends and addresses."""
    for segment, following in pairwise(segments):
        same_turn = (segment.speaker, segment.end) == (following.speaker, following.end)
        if same_turn and segment.start is not None and (following.start or 0) > segment.start:
            segment.end = following.start
    seen = set()
    for number, segment in enumerate(segments, 1):
        if segment.address in seen:
            segment.address = f"utterance {number}"
        seen.add(segment.address)

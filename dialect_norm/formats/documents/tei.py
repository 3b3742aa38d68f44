"""TEI transcripts, as ArchiMob and GOS have them. The standard layer is an attribute of each `<w>`."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, pairwise

from lxml import etree

from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.formats.document import Document, Segment, has_letters
from dialect_norm.formats.names import Role, fresh_name, role_of, stamp, stamped_model
from dialect_norm.formats.parsing.xml_tree import (
    Element,
    insert_after,
    legal,
    local_name,
    parse_xml,
    write_xml,
)

_ID = "{http://www.w3.org/XML/1998/namespace}id"
_UTTERANCES = ("{*}seg", "{*}s", "{*}u", "{*}p", "{*}l", "{*}ab")
_NOT_SPOKEN = {"desc", "note", "reg", "corr", "expan", "teiHeader"}


class TeiFile(Document):
    def _read(self, data: bytes) -> list[Segment]:
        root = self._root = parse_xml(data, self.path, self.options.encoding)
        self._crlf = b"\r\n" in data
        self._times = _timeline(root)
        units = list(_units(root))
        if not units:
            raise DialectNormError(
                f"{self.path}: has no <w> or <u> elements with text, so it is not a TEI transcript. "
                "If it is ELAN's or EXMARaLDA's, say so with `format=`."
            )
        self._used = {name for unit in units for node in (unit, *unit.iter("{*}w")) for name in node.attrib}
        self._attribute = self._choose()
        segments = []
        for number, (holder, group) in enumerate(groupby(units, _holder), 1):
            slots = list(group)
            by_word = local_name(slots[0]) == "w"
            texts = list(map(_spoken, slots))
            forms = list(map(self._standard, slots, texts)) if self._attribute else None
            who = (_inherited(holder, "who") or "").strip().rpartition("#")[2]
            start = self._time(holder.get("synch") or _inherited(holder, "start"))
            end = self._time(_inherited(holder, "end"))
            address = holder.get(_ID) or f"utterance {number}"
            segments.append(Segment(address, texts, by_word, slots, forms, who or None, start, end))
        _make_distinct(segments)
        return segments

    def _choose(self) -> str | None:
        """The attribute that holds the standard layer."""
        ours = {
            node.get("n"): model
            for node in self._root.iter("{*}application")
            if node.get("n") in self._used and (model := stamped_model("".join(node.itertext())))
        }
        self.models = list(ours.values())
        plain = sorted(name for name in self._used if not name.startswith("{"))
        self.advice = f"Its words have the attributes: {listing(plain) or 'none'}. Pick one with `standard=`."
        people = [
            name for name in plain if role_of(name) is Role.STANDARD and name not in ours and name != "target"
        ]
        named = self.options.standard
        if self.layer == "none":
            return None
        if named and named not in self._used:
            raise DialectNormError(f'{self.path}: no attribute "{named}". {self.advice}')
        if not named and self.layer == "any" and people[1:]:
            raise DialectNormError(f"{self.path}: has several standard layers. {self.advice}")
        attribute = named or next(iter([*(people if self.layer == "any" else ()), *ours]), None)
        self.model = ours.get(attribute)
        self.taken = f"standard from the attribute {attribute}" if attribute else ""
        return attribute

    def _standard(self, node: Element, spoken: str) -> str | None:
        form: str | None = node.get(self._attribute)
        if self.model or (form and form.strip()):
            return form
        # GOS puts the parts of a split word inside it, and leaves `norm` out where nothing changes.
        parts = " ".join(part.get(self._attribute, "") for part in node.iterdescendants("{*}w")).strip()
        return parts or (spoken if form is None and self._attribute == "norm" else None)

    def _time(self, pointer: str | None) -> float | None:
        return self._times.get((pointer or "").rpartition("#")[2])

    def _add_layer(self, model: str) -> None:
        self._attribute = fresh_name("standard{n}", self._used) if "norm" in self._used else "norm"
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
        slot.set(self._attribute, legal(form))

    def to_bytes(self) -> bytes:
        return write_xml(self._root, self._crlf)


def _units(root: Element) -> Iterator[Element]:
    """The outermost words, and the utterances that are not cut into words, in the file's order."""
    has_turns = next(root.iter("{*}u", "{*}w"), None) is not None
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
    return " ".join("".join(_pieces(node)).split()) if len(node) else " ".join((node.text or "").split())


def _pieces(node: Element) -> Iterator[str]:
    yield node.text or ""
    for child in node:
        name = local_name(child)
        if name in ("w", "seg", "s"):
            yield " "
        if name and name not in _NOT_SPOKEN:
            yield from _pieces(child)
        yield child.tail or ""


def _inherited(node: Element, attribute: str) -> str | None:
    return next((value for n in (node, *node.iterancestors()) if (value := n.get(attribute))), None)


def _timeline(root: Element) -> dict[str, float]:
    times: dict[str, float] = {}
    for point in root.iter("{*}when"):
        unit = point.get("unit") or point.getparent().get("unit")
        since = times.get(point.get("since", "").rpartition("#")[2], 0.0)
        with suppress(ValueError):  # TEI also allows "unknown" and the like.
            if point.get("interval"):
                times[point.get(_ID)] = since + float(point.get("interval")) / (1000 if unit == "ms" else 1)
            elif point.get("absolute"):
                hours, minutes, seconds = map(float, point.get("absolute").split(":"))
                times[point.get(_ID)] = 3600 * hours + 60 * minutes + seconds
            elif point.getprevious() is None:
                times[point.get(_ID)] = 0.0
    return times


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

"""EXMARaLDA's `.exb`. The standard layer is an annotation tier of the same speaker."""

import re
from collections import Counter
from itertools import pairwise

from lxml import etree

from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats.documents.tier import Annotation, Tier, interpolate
from dialect_norm.formats.documents.tiered import TieredDocument
from dialect_norm.formats.names import Role, fresh_name, role_of, stamp, stamped_model
from dialect_norm.formats.parsing.xml_tree import Element, insert_after, legal, parse_xml, write_xml

_FACT = "ud-tier-information/ud-information[@attribute-name='{}']"
_MADE_BY, _SOURCE = "made-by", "standard-of"


class ExmaraldaFile(TieredDocument):
    def _read_tiers(self, data: bytes) -> list[Tier]:
        root = self._root = parse_xml(data, self.path, self.options.encoding, "basic-transcription")
        self._crlf = b"\r\n" in data
        self._changed: set[Element] = set()
        # The order of the points is the timeline's, whatever their ids.
        points = root.findall("basic-body/common-timeline/tli")
        seconds = list(map(self._seconds, points))
        self.timed = any(time is not None for time in seconds)
        self._times = dict(zip((point.get("id") for point in points), interpolate(seconds), strict=False))
        self._speakers = {
            speaker.get("id"): speaker.findtext("abbreviation", "").strip() or speaker.get("id")
            for speaker in root.iter("speaker")
        }
        tiers = list(map(self._tier, root.iterfind("basic-body/tier")))
        by_id, names = {tier.node.get("id"): tier for tier in tiers}, Counter(tier.name for tier in tiers)
        for tier in tiers:
            if names[tier.name] > 1:
                tier.name = tier.node.get("id", tier.name)
            source = by_id.get(tier.node.findtext(_FACT.format(_SOURCE)))
            if source and tier is not source and tier not in source.ancestors():
                tier.parent, tier.model = source, stamped_model(tier.node.findtext(_FACT.format(_MADE_BY)))
        return tiers

    def _seconds(self, point: Element) -> float | None:
        value = point.get("time", "").strip()
        if value and not re.fullmatch(r"-?\d+(\.\d*)?([eE][-+]?\d\d?)?", value):
            raise self._broken(point, f'the time "{value}" is not a number')
        return float(value) if value else None

    def _tier(self, node: Element) -> Tier:
        annotations = []
        for event in node.iterfind("event"):
            start, end = event.get("start"), event.get("end")
            if start not in self._times or end not in self._times:
                raise self._broken(event, "an event refers to a point that is not in the timeline")
            text = "".join([event.text or "", *(child.tail or "" for child in event)])
            annotations.append(Annotation(start, text, self._times[start], self._times[end], (event, end)))
        annotations.sort(key=lambda annotation: annotation.start)
        category, identifier = node.get("category", ""), node.get("id", "")
        role = role_of(category)
        if node.get("type") == "t":
            role, annotations = role or Role.TEXT, _whole_words(annotations)
        elif role is not Role.STANDARD:
            role = Role.OTHER
        speaker = self._speakers.get(node.get("speaker"))
        name = node.get("display-name") or identifier
        return Tier(name, annotations, role, ("", identifier, category), speaker, node=node)

    def _broken(self, node: Element, cause: str) -> DialectNormError:
        return DialectNormError(
            f"{self.path}, line {node.sourceline}: {cause}. Open and save it in EXMARaLDA."
        )

    def _add_tier(self, source: Tier, model: str) -> Tier:
        speaker = source.node.get("speaker")
        own = {tier.node.get("category") for tier in self._tiers if tier.node.get("speaker") == speaker}
        category = fresh_name("standard{n}", own)
        name = f"{source.participant or ''} [{category}]".lstrip()
        attributes = {
            "id": fresh_name(
                "{source}_standard{n}", set(self._root.xpath("//@id")), source=source.aliases[1]
            ),
            "speaker": speaker,
            "category": category,
            "type": "a",
            "display-name": name,
        }
        node = etree.Element("tier", {key: value for key, value in attributes.items() if value})
        facts = etree.SubElement(node, "ud-tier-information")
        for key, value in ((_MADE_BY, stamp(model)), (_SOURCE, source.aliases[1])):
            etree.SubElement(facts, "ud-information", {"attribute-name": key}).text = value
        insert_after(self._root.findall("basic-body/tier")[-1], node)
        return Tier(name, [], None, parent=source, model=model, node=node)

    def _add_annotation(self, layer: Tier, source: Annotation) -> Annotation:
        event = etree.SubElement(layer.node, "event", start=source.id, end=source.node[1])
        event.tail = "\n"
        self._changed.add(layer.node)
        return Annotation(source.id, "", source.start, source.end, (event, source.node[1]))

    def _set_text(self, annotation: Annotation, text: str) -> None:
        event = annotation.node[0]
        event.text = legal(text)
        for child in event:
            child.tail = None

    def to_bytes(self) -> bytes:
        order = {point: position for position, point in enumerate(self._times)}
        for tier in self._changed:
            tier[:] = sorted(tier, key=lambda child: order.get(child.get("start"), -1))
        return write_xml(self._root, self._crlf)


def _whole_words(events: list[Annotation]) -> list[Annotation]:
    """Join events that an overlap cuts in mid-word, which shows only in a tier that spells out its spaces."""
    joints = [left.text[-1:] + right.text[:1] for left, right in pairwise(events) if left.node[1] == right.id]
    if 2 * sum(" " in joint for joint in joints) <= len(joints):
        return events
    joined = events[:1]
    for event in events[1:]:
        last = joined[-1]
        if last.node[1] == event.id and last.text[-1:].isalpha() and event.text[:1].isalpha():
            joined[-1] = Annotation(last.id, last.text + event.text, last.start, event.end, event.node)
        else:
            joined.append(event)
    return joined

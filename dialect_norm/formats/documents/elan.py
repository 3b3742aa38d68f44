"""ELAN's `.eaf`. The standard layer is a tier that is symbolically associated with the speech."""

import re
from collections import defaultdict

from lxml import etree

from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats.documents.tier import Annotation, Tier, interpolate
from dialect_norm.formats.documents.tiered import TieredDocument
from dialect_norm.formats.names import Role, fresh_name, role_of, stamp, stamped_model
from dialect_norm.formats.parsing.xml_tree import Element, insert_after, legal, parse_xml, write_xml

_ASSOCIATION = "Symbolic_Association"
# The schema's order of the root's children, as far as we add any.
_ORDER = ("HEADER", "TIME_ORDER", "TIER", "LINGUISTIC_TYPE", "LOCALE", "LANGUAGE", "CONSTRAINT")
_LAST_ID = "HEADER/PROPERTY[@NAME='lastUsedAnnotationId']"
_NUMBER = re.compile(r"(\d{1,18})\s*$")


class ElanFile(TieredDocument):
    def _read_tiers(self, data: bytes) -> list[Tier]:
        root = self._root = parse_xml(data, self.path, self.options.encoding, "ANNOTATION_DOCUMENT")
        self._crlf = b"\r\n" in data
        self._changed: set[Element] = set()
        self._slots = {slot.get("TIME_SLOT_ID"): self._seconds(slot) for slot in root.iter("TIME_SLOT")}
        self.timed = any(time is not None for time in self._slots.values())
        used = [
            root.findtext(_LAST_ID, ""),
            *root.xpath("TIER/ANNOTATION/*/@ANNOTATION_ID", smart_strings=False),
        ]
        self._last_id = max((int(n[1]) for text in used if (n := _NUMBER.search(text))), default=0)
        children = defaultdict(list)
        nodes = root.findall("TIER")
        for node in nodes:
            children[node.get("PARENT_REF") or None].append(node)
        tiers: dict[Element, Tier] = {}
        waiting: list[tuple[Element, Tier | None]] = [(node, None) for node in children.pop(None, [])]
        while waiting:
            node, parent = waiting.pop()
            tier = tiers[node] = self._tier(node, parent)
            waiting += [(child, tier) for child in children.pop(tier.name, [])]
        for node in nodes:
            if node not in tiers:
                raise self._broken(node, f'the parent tier "{node.get("PARENT_REF")}" is missing or circular')
        return [tiers[node] for node in nodes]

    def _seconds(self, slot: Element) -> float | None:
        value = slot.get("TIME_VALUE", "").strip()
        if value and not re.fullmatch(r"-?\d{1,15}(\.\d+)?", value):
            raise self._broken(slot, f'the time "{value}" is not a number')
        return float(value) / 1000 if value else None

    def _tier(self, node: Element, parent: Tier | None) -> Tier:
        name, participant = node.get("TIER_ID", ""), node.get("PARTICIPANT", "").strip() or None
        role = None if name == participant else role_of(name)
        # One type often serves all the tiers, so its name counts only where the tier's own says nothing.
        type_role = role_of(node.get("LINGUISTIC_TYPE_REF", ""))
        role = role or (type_role if parent or type_role is Role.OTHER else None)
        annotations = self._aligned(node) + self._referring(node, parent)
        model = stamped_model(node.get("ANNOTATOR")) if parent else None
        return Tier(name, annotations, role, (), participant, parent, model, node)

    def _aligned(self, tier: Element) -> list[Annotation]:
        nodes = tier.findall("ANNOTATION/ALIGNABLE_ANNOTATION")
        ends = [(node.get("TIME_SLOT_REF1"), node.get("TIME_SLOT_REF2")) for node in nodes]
        for node, pair in zip(nodes, ends, strict=True):
            if not all(slot in self._slots for slot in pair):
                raise self._broken(node, "an annotation refers to a time slot that is missing")
        slots = list(dict.fromkeys(slot for pair in ends for slot in pair))
        times = dict(zip(slots, interpolate([self._slots[slot] for slot in slots]), strict=False))
        return [
            Annotation(node.get("ANNOTATION_ID", ""), _value(node), times[start], times[end], node)
            for node, (start, end) in zip(nodes, ends, strict=True)
        ]

    def _referring(self, tier: Element, parent: Tier | None) -> list[Annotation]:
        """Annotations without times of their own share their parent's evenly."""
        above = {annotation.id: annotation for annotation in parent.annotations} if parent else {}
        families = defaultdict(list)
        for node in tier.iterfind("ANNOTATION/REF_ANNOTATION"):
            if node.get("ANNOTATION_REF") not in above:
                raise self._broken(
                    node, f'the annotation "{node.get("ANNOTATION_REF")}" is not in the parent tier'
                )
            families[node.get("ANNOTATION_REF")].append(node)
        annotations = []
        for reference, nodes in families.items():
            start, end = above[reference].start, above[reference].end
            times = interpolate([start, *[None] * (len(nodes) - 1), end]) if nodes[1:] else (start, end)
            annotations += [
                Annotation(
                    node.get("ANNOTATION_ID", ""), _value(node), times[n], times[n + 1], node, reference
                )
                for n, node in enumerate(_chained(nodes))
            ]
        return annotations

    def _broken(self, node: Element, cause: str) -> DialectNormError:
        return DialectNormError(f"{self.path}, line {node.sourceline}: {cause}. Open and save it in ELAN.")

    def _add_tier(self, source: Tier, model: str) -> Tier:
        name = fresh_name(
            "standard{n}@{owner}", {tier.name for tier in self._tiers}, owner=source.name.rpartition("@")[2]
        )
        node = etree.Element(
            "TIER", ANNOTATOR=stamp(model), LINGUISTIC_TYPE_REF=self._type(), PARENT_REF=source.name
        )
        if source.participant:
            node.set("PARTICIPANT", source.participant)
        node.set("TIER_ID", name)
        self._insert(node)
        return Tier(name, [], None, parent=source, model=model, node=node)

    def _type(self) -> str:
        """A linguistic type that gives each annotation one free text, made if the file has none of ours."""
        if self._root.find(f"CONSTRAINT[@STEREOTYPE='{_ASSOCIATION}']") is None:
            description = "1-1 association with a parent annotation"
            self._insert(etree.Element("CONSTRAINT", DESCRIPTION=description, STEREOTYPE=_ASSOCIATION))
        types = {node.get("LINGUISTIC_TYPE_ID"): node for node in self._root.iterfind("LINGUISTIC_TYPE")}
        unfit = {
            name
            for name, node in types.items()
            if node.get("CONSTRAINTS") != _ASSOCIATION or node.get("CONTROLLED_VOCABULARY_REF")
        }
        name = fresh_name("standard{n}", unfit)
        if name not in types:
            flags = {"GRAPHIC_REFERENCES": "false", "LINGUISTIC_TYPE_ID": name, "TIME_ALIGNABLE": "false"}
            self._insert(etree.Element("LINGUISTIC_TYPE", {"CONSTRAINTS": _ASSOCIATION, **flags}))
        return name

    def _insert(self, node: Element) -> None:
        earlier = _ORDER[: _ORDER.index(node.tag) + 1]
        insert_after(next(child for child in reversed(self._root) if child.tag in earlier), node)

    def _add_annotation(self, layer: Tier, source: Annotation) -> Annotation:
        self._last_id += 1
        self._changed.add(layer.node)
        wrapper = etree.SubElement(layer.node, "ANNOTATION")
        node = etree.SubElement(
            wrapper, "REF_ANNOTATION", ANNOTATION_ID=f"a{self._last_id}", ANNOTATION_REF=source.id
        )
        etree.SubElement(node, "ANNOTATION_VALUE")
        return Annotation(f"a{self._last_id}", "", source.start, source.end, node, source.id)

    def _set_text(self, annotation: Annotation, text: str) -> None:
        value = next(annotation.node.iterchildren("ANNOTATION_VALUE"), None)  # much quicker than `find`
        if value is None:
            value = etree.SubElement(annotation.node, "ANNOTATION_VALUE")
        value.text = legal(text)

    def to_bytes(self) -> bytes:
        for tier in self._changed:
            etree.indent(tier, space="    ", level=1)
        if self._changed:
            self._last_id_property().text = str(self._last_id)
        return write_xml(self._root, self._crlf)

    def _last_id_property(self) -> Element:
        found, header = self._root.find(_LAST_ID), self._root.find("HEADER")
        if found is not None:
            return found
        if header is None:
            header = etree.Element("HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
            self._root.find("TIME_ORDER").addprevious(header)
        return etree.SubElement(header, "PROPERTY", NAME="lastUsedAnnotationId")


def _value(node: Element) -> str:
    return "".join(node.itertext("ANNOTATION_VALUE", with_tail=False))


def _chained(nodes: list[Element]) -> list[Element]:
    """The children of one annotation in the order of their links, which need not be the file's."""
    following = {node.get("PREVIOUS_ANNOTATION"): node for node in nodes}
    chain: list[Element] = []
    previous = None
    while previous in following:
        chain.append(following.pop(previous))
        previous = chain[-1].get("ANNOTATION_ID")
    return chain if len(chain) == len(nodes) else nodes

"""TEI's `<spanGrp>`, in which ISO 24624 keeps an annotation layer beside the utterances."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from lxml import etree

from dialect_norm.formats.parsing.xml_tree import Element, insert_after, legal, local_name

ID = "{http://www.w3.org/XML/1998/namespace}id"
OUR_IDS = "dialect-norm."
_BLOCKS = ("{*}u", "{*}p", "{*}l", "{*}ab", "{*}s", "{*}seg")


def pointed(pointer: str | None) -> str:
    return (pointer or "").strip().rpartition("#")[2]


@dataclass(slots=True)
class _Span:
    node: Element
    forms: list[str]  # one for each unit that it covers


class Units:
    """A file's words and uncut utterances, and which of them a span points at."""

    def __init__(self, root: Element, units: Sequence[Element], texts: Sequence[str]) -> None:
        self.root, self.units, self.texts = root, units, texts
        self._position = {unit: position for position, unit in enumerate(units)}

    @cached_property
    def extents(self) -> dict[str, list[tuple[Element, range]]]:
        """The elements of each id, which real files repeat, with the units inside them."""
        inside: dict[Element, range] = {}
        for position, unit in enumerate(self.units):
            for node in (unit, *unit.iterancestors()):
                inside[node] = range(inside[node].start if node in inside else position, position + 1)
        extents: dict[str, list[tuple[Element, range]]] = {}
        for node, extent in inside.items():
            if node.get(ID):
                extents.setdefault(node.get(ID), []).append((node, extent))
        return extents

    def covered(self, group: Element) -> Iterator[tuple[Element, range]]:
        """Each span of a group with its units. A span may point at words, utterances or points in time."""
        seen: Counter[str] = Counter()
        nearby: dict[str, list[range]] | None = None
        for span in group.iterchildren("{*}span"):
            targets = span.get("target", "").split() or [span.get("from"), span.get("to") or span.get("from")]
            first, last = pointed(targets[0]), pointed(targets[-1])
            if len(self.extents.get(first, ())) == len(self.extents.get(last, ())) == 1:
                yield span, range(self.extents[first][0][1].start, self.extents[last][0][1].stop)
                continue
            nearby = self._nearby(group) if nearby is None else nearby
            if first in nearby and last in nearby:
                starts, ends = nearby[first], nearby[last]
                start = starts[min(seen[first], len(starts) - 1)]
                seen[first] += 1
                yield span, range(start.start, (start if first == last else ends[-1]).stop)

    def _nearby(self, group: Element) -> dict[str, list[range]]:
        """The ids and the points in time of the utterance that the group stands after."""
        block = next(group.itersiblings(*_BLOCKS, preceding=True), None)
        found: dict[str, list[range]] = {}
        nodes = [] if block is None else list(block.iter(etree.Element))
        own = [self._position[node] for node in nodes if node in self._position]
        if block is None or not own:
            return {}
        whole, done = range(own[0], own[-1] + 1), own[0]
        for node in nodes:
            if node in self._position:
                done = self._position[node] + 1
                found.setdefault(node.get(ID, ""), []).append(range(done - 1, done))
            elif local_name(node) == "anchor":
                point = whole if block in self._position else range(done, done)
                found.setdefault(pointed(node.get("synch")), []).append(point)
        for node in (block, block.getparent()):
            for name, extent in (
                ("start", range(whole.start, whole.start)),
                ("end", range(whole.stop, whole.stop)),
            ):
                found.setdefault(pointed(node.get(name)), [whole if block in self._position else extent])
            found.setdefault(node.get(ID, ""), [whole])
        found.pop("", None)
        return found


class SpanLayer:
    """The spans of one type. A new span goes into a group right after its utterance."""

    def __init__(self, units: Units, type: str) -> None:
        self._units, self._type = units, type
        self._spans: dict[Element, list[tuple[_Span, int]]] = {}
        self._groups: dict[Element, Element] = {}
        self._numbers = count(1)
        self.lost = 0  # spans that point at no speech
        for group in units.root.iter("{*}spanGrp"):
            if group.get("type") == type:
                self.lost += len(group.findall("{*}span"))
                for node, extent in units.covered(group):
                    self._add(node, extent)

    def _add(self, node: Element, extent: range) -> None:
        if not extent:
            return
        self.lost -= 1
        text = " ".join(" ".join(node.itertext()).split())
        forms = [text] if len(extent) == 1 else text.split()
        if len(forms) != len(extent):
            from dialect_norm.alignment.words import align_words  # slow to import

            forms = align_words([self._units.texts[extent.start : extent.stop]], [text])[0]
        span = _Span(node, list(forms))
        for offset, position in enumerate(extent):
            self._spans.setdefault(self._units.units[position], []).append((span, offset))

    def get(self, unit: Element) -> str | None:
        spans = self._spans.get(unit)
        return " ".join(filter(None, (span.forms[offset] for span, offset in spans))) if spans else None

    def set(self, unit: Element, form: str) -> None:
        if unit not in self._spans:
            self._spans[unit] = [(_Span(self._new_span(unit), [""]), 0)]
        for position, (span, offset) in enumerate(self._spans[unit]):
            span.forms[offset] = "" if position else legal(form)
            del span.node[:]
            span.node.text = " ".join(filter(None, span.forms))

    def _new_span(self, unit: Element) -> Element:
        namespace = unit.tag.removesuffix(local_name(unit))
        # After the outermost block, the new text is never taken for a part of the speech.
        block = [unit, *unit.iterancestors(*_BLOCKS)][-1]
        if block not in self._groups:
            group = self._groups[block] = etree.Element(namespace + "spanGrp", type=self._type)
            if block.getparent() is None:
                block.append(group)
            else:
                insert_after(block, group)
        if not unit.get(ID):
            taken = self._units.extents
            unit.set(ID, next(name for n in self._numbers if (name := f"{OUR_IDS}{n}") not in taken))
        pointer = f"#{unit.get(ID)}"
        return etree.SubElement(self._groups[block], namespace + "span", {"from": pointer, "to": pointer})

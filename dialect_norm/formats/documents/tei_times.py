"""When a stretch of a TEI transcript starts and ends."""

from collections.abc import Sequence
from contextlib import suppress

from dialect_norm.formats.documents.tei_spans import ID, pointed
from dialect_norm.formats.parsing.xml_tree import Element, local_name


class Timeline:
    def __init__(self, root: Element) -> None:
        self._points = _points(root)
        # The anchors on either side of each word, within its turn.
        self._before: dict[Element, float] = {}
        self._after: dict[Element, float] = {}
        has_anchors = next(root.iter("{*}anchor"), None) is not None
        for turn in root.iter("{*}u") if has_anchors else ():
            nodes = list(turn.iter("{*}anchor", "{*}w"))
            for found, ordered in ((self._before, nodes), (self._after, nodes[::-1])):
                time = None
                for node in ordered:
                    if local_name(node) == "w":
                        if time is not None:
                            found[node] = time
                    elif local_name(node.getparent()) != "w":
                        time = self._points.get(pointed(node.get("synch")), time)

    def times(self, holder: Element, units: Sequence[Element]) -> tuple[float | None, float | None]:
        """The holder's own times, or else those of the nearest anchors, or else those of its turn."""
        around = [holder, *holder.iterancestors()]
        starts = [self._at(holder, "synch"), self._at(holder, "start"), self._before.get(units[0])]
        ends = [self._at(holder, "end"), self._after.get(units[-1])]
        starts += [self._at(node, "start") for node in around]
        ends += [self._at(node, "end") for node in around]
        start, end = (next((time for time in times if time is not None), None) for times in (starts, ends))
        return start, end

    def _at(self, node: Element, attribute: str) -> float | None:
        return self._points.get(pointed(node.get(attribute)))


def _points(root: Element) -> dict[str, float]:
    times: dict[str, float] = {}
    for point in root.iter("{*}when"):
        unit = point.get("unit") or point.getparent().get("unit")
        since = times.get(pointed(point.get("since")), 0.0)
        with suppress(ValueError):  # TEI also allows "unknown" and the like.
            if point.get("interval"):
                times[point.get(ID)] = since + float(point.get("interval")) / (1000 if unit == "ms" else 1)
            elif point.get("absolute"):
                hours, minutes, seconds = map(float, point.get("absolute").split(":"))
                times[point.get(ID)] = 3600 * hours + 60 * minutes + seconds
            elif point.getprevious() is None:
                times[point.get(ID)] = 0.0
    return times

"""Praat's TextGrid, long and short. The file is edited as text, so every number keeps its digits."""

import re
from collections import Counter
from dataclasses import dataclass

from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats.documents.tier import Annotation, Tier
from dialect_norm.formats.documents.tiered import TieredDocument
from dialect_norm.formats.names import Role, layer_name, parse_layer_name, role_of
from dialect_norm.formats.parsing.decoding import line_end

# Praat reads strings, numbers and flags, and skips the rest: that is all that sets the long form apart.
_TOKEN = re.compile(
    r'(?P<text>"(?:[^"]++|"")*+")'
    r"|(?P<number>[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?+(?!\S))"
    r'|(?P<flag><\w+>)|![^\r\n]*+|[^\s"=]++|(?P<quote>")'
)


@dataclass(slots=True)
class _Entry:
    """An interval or a point, with its times as the file spells them."""

    times: tuple[str, ...]
    place: tuple[int, int] | None  # of its label, unless it is new


class TextGridFile(TieredDocument):
    def _read_tiers(self, data: bytes) -> list[Tier]:
        if data.startswith(b"ooBinaryFile"):
            raise DialectNormError(
                f'{self.path}: is a binary TextGrid. In Praat, choose "Save as text file".'
            )
        self._text = self._decode(data)
        self._tokens = (token for token in _TOKEN.finditer(self._text) if token.lastgroup)
        self._edits: dict[tuple[int, int], str] = {}
        self._added: list[Tier] = []
        self._position = 0
        if not re.match(r'[^"]*"ooTextFile[^"]*"[^"]*"TextGrid"', self._text):
            raise DialectNormError(f'{self.path}: is not a TextGrid. In Praat, choose "Save as text file".')
        for kind in ("text", "text", "number", "number"):
            self._take(kind)
        self._long = "xmax" in self._text[: self._position]
        if self._take("flag")[0] != "<exists>":
            return []
        count = self._count()
        self._count_place = self._last.span()
        tiers = [self._tier() for _ in range(count)]
        if next(self._tokens, None):
            raise self._broken("goes on after the tiers and intervals that it announces")
        _name_apart(tiers)
        by_name = {tier.name: tier for tier in tiers}
        for tier in tiers:
            source, model = parse_layer_name(tier.aliases[0]) or (None, None)
            if source in by_name:
                tier.parent, tier.model = by_name[source], model
        return tiers

    def _tier(self) -> Tier:
        kind = self._string()
        if kind not in ("IntervalTier", "TextTier"):
            raise self._broken("does not have as many intervals as it announces")
        name = self._string()
        extent = self._take("number")[0], self._take("number")[0]
        annotations = []
        for number in range(1, self._count() + 1):
            times = tuple(self._take("number")[0] for _ in range(2 if kind == "IntervalTier" else 1))
            text = self._string()
            entry = _Entry(times, self._last.span())
            annotations.append(Annotation(str(number), text, float(times[0]), float(times[-1]), entry))
        role = role_of(name) if kind == "IntervalTier" else Role.OTHER
        return Tier(name, annotations, role, (name,), node=(kind, *extent))

    def _take(self, kind: str) -> re.Match[str]:
        token = next(self._tokens, None)
        if token is None:
            raise self._broken("ends too early")
        self._position = token.end()
        if token.lastgroup != kind:
            raise self._broken(f"has {token[0][:20]!r} where a {kind} is due. A quote in a label is doubled")
        self._last = token
        return token

    def _string(self) -> str:
        return self._take("text")[0][1:-1].replace('""', '"')

    def _count(self) -> int:
        number = self._take("number")[0]
        if not re.fullmatch(r"\d{1,9}", number):
            raise self._broken(f"has {number[:20]} where a count is due")
        return int(number)

    def _broken(self, cause: str) -> DialectNormError:
        line = self._text.count("\n", 0, self._position) + 1
        return DialectNormError(
            f"{self.path}, line {line}: the TextGrid {cause}. Mend it, or save it again from Praat."
        )

    def _add_tier(self, source: Tier, model: str) -> Tier:
        name = layer_name(source.name, model, {tier.name for tier in self._tiers})
        annotations = [
            Annotation(a.id, "", a.start, a.end, _Entry(a.node.times, None)) for a in source.annotations
        ]
        self._added.append(Tier(name, annotations, None, parent=source, model=model, node=source.node))
        return self._added[-1]

    def _add_annotation(self, layer: Tier, source: Annotation) -> Annotation:
        """A tier has an interval at every time, so an empty one is filled."""
        if layer in self._added:
            return layer.annotations[int(source.id) - 1]
        middle = (source.start + source.end) / 2
        for annotation in layer.annotations:
            if annotation.start <= middle <= annotation.end and not annotation.text.strip():
                return annotation
        raise DialectNormError(
            f'{self.path}: the tier "{layer.name}" has no interval of its own at {source.start:g} s. '
            "Add one in Praat."
        )

    def _set_text(self, annotation: Annotation, text: str) -> None:
        annotation.text = text
        if annotation.node.place:
            self._edits[annotation.node.place] = _quoted(text)

    def to_bytes(self) -> bytes:
        edits = dict(self._edits)
        if self._added:
            # The new tiers follow the line of the last label.
            rest = re.compile(r"[^\r\n]*").match(self._text, self._position)
            end = rest.end() if rest else self._position
            first = len(self._tiers) - len(self._added) + 1
            lines = [line for n, tier in enumerate(self._added, first) for line in self._lines(n, tier)]
            edits[end, end] = line_end(self._text).join(["", *lines])
            edits[self._count_place] = str(len(self._tiers))
        pieces, position = [], 0
        for (start, end), text in sorted(edits.items()):
            pieces += [self._text[position:start], text]
            position = end
        return self._encode([*pieces, self._text[position:]])

    def _lines(self, number: int, tier: Tier) -> list[str]:
        kind, start, end = tier.node
        entry, keys = (
            ("intervals", ("xmin", "xmax", "text"))
            if kind == "IntervalTier"
            else ("points", ("number", "mark"))
        )
        head = {"class": _quoted(kind), "name": _quoted(tier.name), "xmin": start, "xmax": end}
        head[f"{entry}: size"] = len(tier.annotations)
        entries = [(*annotation.node.times, _quoted(annotation.text)) for annotation in tier.annotations]
        if not self._long:
            return [str(value) for values in (head.values(), *entries) for value in values]
        lines = [f"    item [{number}]:", *(f"        {key} = {value} " for key, value in head.items())]
        for position, values in enumerate(entries, 1):
            lines.append(f"        {entry} [{position}]:")
            lines += [f"            {key} = {value} " for key, value in zip(keys, values, strict=True)]
        return lines


def _name_apart(tiers: list[Tier]) -> None:
    """Tiers that share a name become `Mary#1`, `Mary#2` and so on."""
    totals, seen = Counter(tier.name for tier in tiers), Counter[str]()
    for tier in tiers:
        if totals[tier.name] > 1:
            seen[tier.name] += 1
            tier.name = f"{tier.name}#{seen[tier.name]}"


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'

"""CHAT, the format of CLAN and TalkBank. The standard layer is a dependent tier under each utterance."""

import re
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.formats.document import Document, Segment
from dialect_norm.formats.names import Role, fresh_name, role_of, stamp, stamped_model
from dialect_norm.formats.parsing.decoding import line_end, split_end, split_lines

_TIER = re.compile(r"([*%])([^\s:]+):")
_BULLET = re.compile(r"\x15[^\x15]*\x15|[•·]\d+_\d+[•·]")
_TIMES = re.compile(r"(\d{1,10})_(\d{1,10})-?.$")
_PARTICIPANTS = re.compile(r"^@Participants:(.*(?:\n[ \t].*)*)", re.MULTILINE)
_ID = re.compile(r"^@ID:(?:[^|\n]*\|){2}([^|\n]+)\|(?:[^|\n]*\|){4}([^|\n]+)\|", re.MULTILINE)
_OUR_TIER = re.compile(r"@Comment:\s*%(\S+) by ")


@dataclass(slots=True)
class _Utterance:
    speaker: str
    main: list[int]  # its lines
    dependent: dict[str, list[int]] = field(default_factory=dict)
    added: dict[str, str] = field(default_factory=dict)


class ChatFile(Document):
    def _read(self, data: bytes) -> list[Segment]:
        text = self._decode(data)
        self._lines, self._line_end = split_lines(text), line_end(text)
        self._comment = ""
        self._utterances = self._parse()
        self._names = {name: None for utterance in self._utterances for name in utterance.dependent}
        self._tier = self._choose()
        for utterance in self._utterances:
            self.choices.setdefault(utterance.speaker, self._text(utterance.main))
        speakers, roles = self._speakers(), _roles(text)
        segments = []
        for number, utterance in enumerate(self._utterances, 1):
            main = self._text(utterance.main)
            if utterance.speaker not in speakers or not (speech := _without_bullets(main)):
                continue
            segment = Segment(f"utterance {number}", [speech], False, (utterance,), None, utterance.speaker)
            segment.facts = {"role": roles[utterance.speaker]} if utterance.speaker in roles else None
            if times := [found for bullet in _BULLET.findall(main) if (found := _TIMES.search(bullet))]:
                segment.start, segment.end = int(times[0][1]) / 1000, int(times[-1][2]) / 1000
            if self._tier:
                lines = utterance.dependent.get(self._tier)
                segment.standard = [_without_bullets(self._text(lines)) if lines else None]
            segments.append(segment)
        return segments

    def _parse(self) -> list[_Utterance]:
        utterances: list[_Utterance] = []
        lines: list[int] = []  # of the header or tier that is being read
        for number, line in enumerate(self._lines):
            tier = _TIER.match(line)
            if not line.strip():
                continue
            if line[0] in " \t" and lines:
                lines.append(number)
                continue
            lines = [number]
            if tier and tier[1] == "*":
                utterances.append(_Utterance(tier[2], lines))
            elif tier and utterances:
                name = tier[2] if tier[2] not in utterances[-1].dependent else f"{tier[2]} {number}"
                utterances[-1].dependent[name] = lines
            elif not tier and line[0] != "@":
                raise DialectNormError(
                    f"{self.path}, line {number + 1}: a CHAT line starts with @, *CODE: or %tier:, or with a "
                    f"tab if it goes on from the line above. This one starts with {line.strip()[:20]!r}."
                )
        return utterances

    def _text(self, numbers: list[int]) -> str:
        return " ".join(self._lines[number] for number in numbers).partition(":")[2]

    def _speakers(self) -> set[str]:
        found = {utterance.speaker: None for utterance in self._utterances}
        chosen: set[str] = set()
        for pattern in self.options.tiers or ():
            matches = {code for code in found if fnmatchcase(code.casefold(), pattern.casefold())}
            matches = matches or found.keys() & {pattern.lstrip("*")}
            if not matches:
                raise DialectNormError(
                    f'{self.path}: no tier "{pattern}". Its tiers are: {listing(found)}. Pick one with `tiers=`.'
                )
            chosen |= matches
        return chosen or set(found)

    def _choose(self) -> str | None:
        """The dependent tier that holds the standard layer."""
        ours = {
            found[1]: model
            for line in self._lines
            if (found := _OUR_TIER.match(line)) and found[1] in self._names and (model := stamped_model(line))
        }
        self.models = list(ours.values())
        names = listing(f"%{name}" for name in self._names if " " not in name) or "none"
        self.advice = f"Its dependent tiers are: {names}. Pick one with `standard=`."
        if self.layer == "none":
            return None
        named = (self.options.standard or "").strip("%:")
        if named and named not in self._names:
            raise DialectNormError(f'{self.path}: no tier "%{named}". {self.advice}')
        people = [n for n in self._names if role_of(n.removeprefix("x")) is Role.STANDARD and n not in ours]
        tier = named or next(iter([*(people if self.layer == "any" else ()), *ours]), None)
        self.model, self.taken = ours.get(tier or ""), f"standard from the tier %{tier}" if tier else ""
        return tier

    def _add_layer(self, model: str) -> None:
        # CHAT leaves the names that start with x to its users.
        self._tier = fresh_name("xstd{n}", self._names)
        self._comment = f"@Comment:\t%{self._tier} by {stamp(model)}{self._line_end}"

    def _write(self, slot: _Utterance, form: str) -> None:
        assert self._tier is not None
        slot.added[self._tier] = f"%{self._tier}:\t{' '.join(form.split()) or '0'}"

    def to_bytes(self) -> bytes:
        lines = list(self._lines)
        for utterance in self._utterances:
            last = max(numbers[-1] for numbers in (utterance.main, *utterance.dependent.values()))
            for name, line in utterance.added.items():
                if old := utterance.dependent.get(name):
                    lines[old[0] : old[-1] + 1] = [line + split_end(lines[old[-1]])[1]] + [""] * (
                        old[-1] - old[0]
                    )
                else:
                    content, end = split_end(lines[last])
                    lines[last] = content + self._line_end + line + end
        if self._utterances:
            first = self._utterances[0].main[0]
            lines[first] = self._comment + lines[first]
        return self._encode(lines)


def _roles(text: str) -> dict[str, str]:
    """Each of `@Participants` is a code, perhaps a name, and a role. `@ID` has the code and the role too."""
    entries = (entry.split() for listed in _PARTICIPANTS.findall(text) for entry in listed.split(","))
    return {words[0]: words[-1] for words in entries if words[1:]} | dict(_ID.findall(text))


def _without_bullets(text: str) -> str:
    return " ".join(_BULLET.sub(" ", text).split())

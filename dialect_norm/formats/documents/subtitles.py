"""WebVTT and SRT. Only the text of the cues changes, so styles, notes and tags stay byte for byte."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats.documents.rewritten import RewrittenDocument, Run, Stretch
from dialect_norm.formats.parsing.decoding import decode, split_end, split_lines
from dialect_norm.formats.parsing.numbers import to_seconds
from dialect_norm.text.markup import Markup

_TIME = r"((?:\d{1,3}:)?\d{1,3}:\d\d(?:[.,]\d{1,6})?)"
TIMING = re.compile(rf"[ \t]*{_TIME}[ \t]*-->[ \t]*{_TIME}(?![^ \t\r\n])")
_MARKUP = re.compile(
    r"(<rt>[^<]*+</rt>|</?[A-Za-z\d][^<>]*+>|\{\\[^{}]*+\}"
    r"|\[[^\[\]]*+\]:?)"  # In subtitles, square brackets hold a sound or a speaker, and never an overlap.
)
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^<>]*)>|\[([^\[\]]+)\]:")
_OTHER_BLOCK = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?!\S)")
_NEW_TURN = re.compile(
    r"\s*(?:[-–—]|>>|&gt;&gt;|(?:[^\W\da-zà-ÿ]\w{0,30} ?){1,3}+\d*:\s)"
)  # a dash, or a name


class SubtitleFile(RewrittenDocument):
    """A run's node is its line and its position among that line's pieces."""

    def _stretches(self, data: bytes, path: Path) -> list[Stretch]:
        text, self.encoding = decode(data, path, self.options.encoding)
        self._lines = split_lines(text)
        self._is_vtt = text.lstrip().startswith("WEBVTT") or self.options.format == "vtt"
        self._pieces: dict[int, list[str]] = {}
        return [
            stretch
            for count, (timing, numbers) in enumerate(self._cues(path), 1)
            for stretch in self._cue(f"cue {count}", timing, numbers)
        ]

    def _cues(self, path: Path) -> list[tuple[re.Match[str], list[int]]]:
        """Each cue's timing, and the lines of its text."""
        cues: list[tuple[re.Match[str], list[int]]] = []
        timings = [*map(TIMING.match, self._lines), None]
        state = "between"
        for number, line in enumerate(self._lines):
            if timing := timings[number]:
                cues.append((timing, []))
                state = "cue"
            elif not line.strip():
                state = "between"
            elif state == "other" or (state == "between" and self._is_vtt and _OTHER_BLOCK.match(line)):
                state = "other"
            elif timings[number + 1] and (state == "between" or line.strip().isdecimal()):
                continue  # the cue's name or number
            elif cues and not re.match(r"\s*[\d:.,]+\s*-+>", line):
                cues[-1][1].append(number)  # Editors leave blank lines inside a cue.
            elif cues or not line.strip().isdecimal():
                raise DialectNormError(
                    f"{path}, line {number + 1}: a cue's times are expected here, "
                    "as in 00:00:01.000 --> 00:00:03.000."
                )
        return cues

    def _cue(self, address: str, timing: re.Match[str], numbers: list[int]) -> Iterator[Stretch]:
        """A stretch for each turn. A sentence goes on over the cue's line breaks."""
        turns: list[tuple[str | None, list[Run]]] = [(None, [])]
        markup = Markup.of("".join(_MARKUP.split(self._lines[number])[::2]) for number in numbers)
        for number in numbers:
            pieces = self._pieces[number] = _MARKUP.split(split_end(self._lines[number])[0])
            bare = "".join(pieces[::2])
            if _NEW_TURN.match(bare) or markup.turn(bare).speaker:
                turns.append((turns[-1][0], []))
            elif turns[-1][1]:
                turns[-1][1].append(Run(" "))
            for position, piece in enumerate(pieces):
                if position % 2 == 0 and piece:
                    turns[-1][1].append(
                        Run(html.unescape(piece) if self._is_vtt else piece, (number, position))
                    )
                elif voice := _VOICE.fullmatch(piece):
                    turns.append((html.unescape(voice[1] or voice[2] or "").strip() or None, []))
                elif piece.startswith("[") and turns[-1][1]:
                    turns[-1][1].append(Run(" "))
        spoken = [(speaker, runs) for speaker, runs in turns if any(run.text.strip() for run in runs)]
        for count, (speaker, runs) in enumerate(spoken, 1):
            while runs[-1].node is None:
                runs.pop()
            name = address if count == 1 else f"{address}, turn {count}"
            yield Stretch(name, runs, speaker, to_seconds(timing[1]), to_seconds(timing[2]))

    def _set_text(self, node: tuple[int, int], text: str) -> None:
        number, position = node
        self._pieces[number][position] = html.escape(text, quote=False) if self._is_vtt else text

    def to_bytes(self) -> bytes:
        lines = list(self._lines)
        for number, pieces in self._pieces.items():
            content = "".join(pieces)
            # A line whose only word merged into the line above would end the cue if it stayed.
            lines[number] = content + split_end(lines[number])[1] if content.strip() else ""
        return self._encode(lines)

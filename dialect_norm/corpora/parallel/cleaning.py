"""Cleaning a text's lines, and joining them where they are only wrapped."""

import unicodedata
from bisect import bisect_right
from collections.abc import Container
from dataclasses import dataclass
from itertools import pairwise

import regex

from dialect_norm.alignment.words import join_forms
from dialect_norm.core.folding import fold
from dialect_norm.formats.parsing.decoding import split_lines
from dialect_norm.text.markup import Markup

STOPS = ".!?…。！？"
CLOSERS = "\"'»«›‹”“’)\\]」』"
_ENDS_SENTENCE = regex.compile(rf"[{STOPS}][{CLOSERS}]*(?:\s|$)|[。！？]")
# Colour codes and controls. The joiners U+200C and U+200D are part of a word's spelling, and stay.
_INVISIBLE = regex.compile(
    r"(?V1)\x1b\[[\d;]{0,20}m|[[\p{Cc}\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]--\s]"
)
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_SOFT_HYPHEN = "\u00ad"
_WORD = regex.compile(r"[\p{L}\p{M}]+(?:-[\p{L}\p{M}]+)*")
_BROKEN_WORD = regex.compile(r"(?r)([\p{L}\p{M}]+)-$")


@dataclass
class CleanText:
    """A text on one line with single spaces, and what is known of the lines that it came from."""

    text: str
    starts: list[int]  # where each line with text starts
    numbers: list[int]  # its number in the file
    speakers: list[str | None]
    breaks: list[int]  # the starts of the lines that begin a sentence
    punctuated: bool
    wrapped: bool

    def line_at(self, place: int) -> int:
        return self.numbers[bisect_right(self.starts, place) - 1]

    def speaker_at(self, place: int) -> str | None:
        return self.speakers[bisect_right(self.starts, place) - 1]


def clean_text(raw: str) -> CleanText:
    """Compose accents, undo ligatures and hyphenation, drop invisible characters, and lift out speaker codes."""
    raw = unicodedata.normalize("NFC", _INVISIBLE.sub("", raw).translate(_LIGATURES))
    lines = {
        number: line for number, line in enumerate(split_lines(raw), 1) if line.strip().strip(_SOFT_HYPHEN)
    }
    width = _wrapping_width(lines)
    punctuated = len(_ENDS_SENTENCE.findall(raw)) * 400 >= len(raw)
    markup = Markup.of(lines.values())
    codes = {number: code for number, line in lines.items() if (code := markup.turn(line).speaker)}
    # In prose, a line that starts with "Note:" names no speaker.
    if len(codes) < (0.1 if width else 0.3) * len(lines) or len(set(codes.values())) > 0.7 * len(codes):
        codes = {}
    words = set(_WORD.findall(fold(raw))) if width and punctuated else set()
    clean = CleanText("", [], [], [], [], punctuated, bool(width))
    parts: list[str] = []
    size, speaker = 0, None
    for number, line in lines.items():
        if number in codes:
            speaker, line = codes[number], line[markup.turn(line).length :]
        if not (line := " ".join(line.replace(_SOFT_HYPHEN, "").split())):
            continue
        before = lines.get(number - 1, "").rstrip()
        runs_on = bool(parts and words) and number not in codes and len(before) > 0.6 * width
        if parts:
            joined = (
                _run_on(parts[-1], before.endswith(_SOFT_HYPHEN), line, words) if runs_on else parts[-1] + " "
            )
            size += len(joined) - len(parts[-1])
            parts[-1] = joined
        if not runs_on:
            clean.breaks.append(size)
        clean.starts.append(size)
        clean.numbers.append(number)
        clean.speakers.append(speaker)
        parts.append(line)
        size += len(line)
    clean.text = "".join(parts)
    return clean


def _wrapping_width(lines: dict[int, str]) -> int:
    """The width at which the lines are wrapped, or 0 if they end where their writer ended them."""
    inner = [lines[number].rstrip() for number, following in pairwise(lines) if following == number + 1]
    if len(inner) < 2:
        return 0
    width = sorted(map(len, inner))[len(inner) * 19 // 20]
    full = [line for line in inner if 0.75 * width <= len(line) <= 1.1 * width]
    unfinished = sum(not _ENDS_SENTENCE.search(line[-4:]) for line in full)
    return width if 25 <= width <= 250 and unfinished > len(inner) / 2 else 0


def _run_on(line: str, soft_hyphen: bool, following: str, words: Container[str]) -> str:
    """A wrapped line with the end that joins it to the following one."""
    if soft_hyphen:
        return line
    head, tail = _BROKEN_WORD.search(line), _WORD.match(following)
    if not (head and tail):
        return line + " " * (" " in join_forms([line[-1], following[0]]))
    first, last = fold(head[1]), fold(tail[0])
    is_compound = first + last not in words and (f"{first}-{last}" in words or following[0].isupper())
    return line if is_compound else line[:-1]

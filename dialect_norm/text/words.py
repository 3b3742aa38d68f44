"""Finding the words of a transcript among its punctuation, numbers, addresses and transcription marks."""

import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import regex

LONGEST_WORD = 80  # a longer run of letters is no word, and passes through
APOSTROPHES = "'’"

# Scripts written without spaces: each character is a word.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
# Pauses and laughter, then lengthening, overlap, pace, loudness and pitch.
_MARK = r"(?:\((?:[.\-]{1,3}|\d{1,3}(?:[.,]\d{1,3})?|h{1,4})\)|[:\[\]()<>°↑↓´`^\#⌈⌉⌊⌋\u00ad\u2060])"
_MARKS = regex.compile(f"({_MARK}+)")
_ADDRESS = regex.compile(
    r"(?i)(?:\b[a-z]{2,10}://|\bwww\.|(?<![\w.+\-])[\w.+\-]{1,64}@[\w\-]{1,63}\.)\S+"
    r"|(?<![\w.\-])[\w.\-]{2,253}\.(?:com|org|net|edu|gov|info|io|eu|fi|no|ch|si|de|at|se|uk)\b\S*"
    r"|(?<!\w)[@\#]\w\S*|&\w+;"
    # Emoticons. After a letter, a colon and a small letter are an ending or a lengthened sound: EU:n, jo:o.
    r"|(?-i:(?<![\w:])[:;=]['\-^]?([DPOSXdposx])\1*(?!\w)|(?<=\p{Ll})[:;=]-?([DP])\2*(?!\w)|\b[oO]_[oO]\b|\b[xX]D+\b)"
)
_COMMENT = regex.compile(
    r"\(\((?:[^()\n]|\([^()\n]{0,200}\)){0,1000}+\)\)|<<[^<>\n]{0,200}>|\{[^{}\n]{0,200}\}"
    # Angle brackets also mark slow speech, so only what can be nothing but a tag counts as one.
    r"|</\w{1,30}>|<\w{1,30}\ ?/>|<(?:[bisup]|em|br|unk|span|strong)>|<\w{1,30}\ \w{1,30}=[^<>\n]{0,500}>"
)
_SPEAKER = regex.compile(
    r"[\ \t\ufeff]*(?:\d{1,6}[\ \t]+)?"
    r"(?:\*?(\p{Lu}[\w\-]{0,30}|\p{L}[\w\-]{0,30}\d):(?=\s|$)"  # A:  *CHI:  Anna:  s1:
    r"|(\p{L}[\w\-]{0,30}_\d[\w\-]{0,30})(?=\s|$)"  # aal_01um
    r"|(\p{Lu}[\p{Lu}\d_\-]{0,10}(?=\t)|\p{Lu}[\w\-]{2,30}(?=\t[^\t]*+$)))"  # INT<tab>, or a name and one tab
)


class Word(NamedTuple):
    """A word in a chunk, which is a stretch of text between spaces."""

    start: int
    end: int
    letters: str  # the word without the marks inside it
    marks: tuple[tuple[int, str], ...]  # each with the number of letters before it
    cut_off: bool = False
    readable: bool = True  # False for numbers and the like


class WordFinder:
    """Splits chunks into words. `letters` are further characters to read, and `joiners` stand inside words."""

    def __init__(self, letters: str = "", joiners: str = APOSTROPHES + "-") -> None:
        extra = "".join(map(regex.escape, letters))
        letter = rf"[[\p{{L}}\p{{M}}\p{{N}}{extra}]--{UNSPACED}--[\ufe0e\ufe0f\u20e3ℹ]]"
        joiner = "".join(map(regex.escape, joiners + "\u200c\u200d"))
        # A bracket that opens right after another has closed starts a new word: "ja][nei".
        between = rf"(?![\])>][\[(<])(?:{_MARK}{{1,12}}[{joiner}]?|[{joiner}]{_MARK}{{0,12}})"
        self._word = regex.compile(rf"(?V1){UNSPACED}\p{{M}}*|{letter}++(?:{between}{letter}++)*+")
        self._marks = regex.compile(rf"((?:(?![{extra}]){_MARK})+)") if extra else _MARKS
        self._digit = regex.compile(rf"(?V1)[\p{{N}}--[\x00{extra}]]")
        self._letters = set(letters)

    def words(self, chunk: str) -> Iterator[Word]:
        # Most chunks are plain letters, of the scripts that come before the unspaced ones in Unicode.
        if chunk.isalpha() and max(chunk) < "\u0e00" and chunk[1:2] != "D":
            yield Word(
                0, len(chunk), unicodedata.normalize("NFC", chunk), (), False, len(chunk) <= LONGEST_WORD
            )
            return
        address = None if chunk[0] in self._letters else _ADDRESS.search(chunk)
        for match in self._word.finditer(chunk, 0, address.start() if address else len(chunk)):
            start, end = match.span()
            parts = [unicodedata.normalize("NFC", part) for part in self._marks.split(match[0])]
            letters, marks = parts[0], []
            for mark, part in zip(parts[1::2], parts[2::2], strict=True):
                marks.append((len(letters), mark))
                letters += part
            before, after = chunk[max(0, start - 3) : start], chunk[end : end + 12].lstrip(":]")
            cut_off = after[:1] in ("-", "/", "~") and after[1:2] != "-" and not after[1:2].isalnum()
            breath = not letters.strip("h") and (before[-1:] in ("(", "°", ".") or after[:1] == "°")
            anonymized = len(letters) <= 2 and "***" in (before, after[:3])
            spelled = len(letters) <= LONGEST_WORD and any(map(str.isalpha, letters))
            readable = spelled and not (breath or anonymized or self._digit.search(letters))
            yield Word(start, end, letters, tuple(marks), cut_off, readable)


def speaker_code(line: str) -> str | None:
    """The speaker's code at the start of a line, if there is one."""
    match = _SPEAKER.match(line)
    return match[match.lastindex] if match and match.lastindex else None


def chunks(line: str, speaker: bool = True) -> Iterator[tuple[int, str, bool]]:
    """The line's chunks as (start, chunk, is speech). Comments, tags and the speaker's code are not speech."""
    code = _SPEAKER.match(line) if speaker else None
    asides = [code.span()] if code else []
    if "((" in line or "<" in line or "{" in line:
        asides += [comment.span() for comment in _COMMENT.finditer(line, code.end() if code else 0)]
    position = 0
    for start, end in [*asides, (len(line), len(line))]:
        for speech, first, last in ((True, position, start), (False, start, end)):
            for chunk in line[first:last].split():
                first = line.index(chunk, first)
                yield first, chunk, speech
                first += len(chunk)
        position = end


_FINDER = WordFinder()


def locate_words(text: str, speaker: bool = True) -> list[tuple[int, int, str]]:
    """(start, end, word) for the words that a model reads. A word that is cut off ends in a hyphen."""
    located, offset = [], 0
    for line in text.splitlines(keepends=True):
        for start, chunk, speech in chunks(line, speaker):
            for word in _FINDER.words(chunk) if speech else ():
                if word.readable:
                    place = offset + start
                    located.append((place + word.start, place + word.end, word.letters + "-" * word.cut_off))
        offset += len(line)
    return located


def split_words(text: str, speaker: bool = True) -> list[str]:
    """The words that a model reads, without punctuation, numbers and transcription marks."""
    return [word for _, _, word in locate_words(text, speaker)]

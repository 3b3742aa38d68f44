"""Bytes to text and back."""

import codecs
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path

from charset_normalizer.utils import identify_sig_or_bom

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.files import note_inputs
from dialect_norm.core.progress import notice
from dialect_norm.formats.parsing.code_pages import windows_text

MAX_BYTES = 200_000_000
MAX_LINES = 5_000_000
_BLOCK_BYTES = 1 << 20
# `str.splitlines` also breaks at form feeds and the like, which no transcript format does.
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


@dataclass(frozen=True)
class Encoding:
    """How a file is read, and how its new version is written."""

    codec: str = "utf-8"
    bom: bytes = b""

    @classmethod
    def of(cls, head: bytes, legacy: str | None, path: Path | None = None) -> "Encoding":
        """Given the first bytes of a file. `legacy` never overrules Unicode, because folders mix the two.

        With a `path` to tell the user of, a Windows file is read where its language is known.
        """
        try:
            "".encode(legacy or "utf-8")
        except LookupError:
            raise DialectNormError(
                f'unknown encoding "{legacy}". Examples: cp1252, cp1250, mac-roman.'
            ) from None
        marked, bom = identify_sig_or_bom(head)
        if marked in ("utf_16", "utf_32"):
            return cls(marked + ("_le" if bom.startswith(codecs.BOM_LE) else "_be"), bom)
        if marked == "utf_8":
            return cls("utf-8", bom)
        try:
            is_ascii = codecs.utf_8_decode(head)[0].isascii()
        except UnicodeDecodeError:
            if not legacy and path and b"\0" not in head and (found := windows_text(head)):
                legacy, text = found
                example = next(word for word in re.findall(r"[^ \t\r\n,;]+", text) if not word.isascii())
                notice(
                    f'{path}: is not UTF-8, and is read as {legacy}, as in "{example[:30]}". '
                    "If that is misspelled, name its `encoding=`."
                )
            return cls(legacy or "utf-8")
        return cls(legacy if legacy and is_ascii else "utf-8")

    @property
    def is_legacy(self) -> bool:
        return not self.bom and self.codec != "utf-8"

    def encode(self, text: str) -> bytes:
        """Without the mark. A legacy encoding may lack letters of the standard, so it becomes UTF-8."""
        return text.encode("utf-8" if self.is_legacy else self.codec)


def check_size(path: Path, size: int) -> None:
    """Refuse a file that is too big to be held in memory."""
    if size > MAX_BYTES:
        raise DialectNormError(
            f"{path}: holds {size / 1e6:,.0f} MB, and the limit for this format is {MAX_BYTES / 1e6:.0f} MB. "
            "Split it into a folder of smaller files."
        )


def read_bytes(path: Path) -> bytes:
    """A user's file, which no output of the same run may then replace."""
    check_size(path, path.stat().st_size)
    note_inputs(path)
    return path.read_bytes()


def read_text(path: Path, legacy: str | None = None) -> tuple[str, Encoding]:
    """The whole file with its own line ends."""
    return decode(read_bytes(path), path, legacy)


def decode(data: bytes, path: Path, legacy: str | None) -> tuple[str, Encoding]:
    if (lines := max(data.count(b"\n"), data.count(b"\r"))) > MAX_LINES:
        raise DialectNormError(
            f"{path}: has {lines:,} lines, and the limit for this format is {MAX_LINES:,}. "
            "Split it into a folder of smaller files."
        )
    encoding = Encoding.of(data, legacy, path)
    return "".join(_decode([data], encoding, path)), encoding


def read_blocks(stream: BufferedIOBase) -> Iterator[bytes]:
    """Whatever has arrived, without waiting for a full block: whoever types a line gets an answer at once."""
    return iter(lambda: stream.read1(_BLOCK_BYTES), b"")


def stream_lines(blocks: Iterable[bytes], encoding: Encoding, name: Path) -> Iterator[list[str]]:
    """The whole lines of each block, with their ends."""
    pending: list[str] = []
    for text in _decode(blocks, encoding, name):
        end = max(text.rfind("\n"), text.rfind("\r")) + 1
        if end:
            yield split_lines("".join(pending) + text[:end])
            pending.clear()
        pending.append(text[end:])
    if rest := "".join(pending):
        yield [rest]


def split_lines(text: str) -> list[str]:
    """The lines, each with its end."""
    return _LINE.findall(text)


def split_end(line: str) -> tuple[str, str]:
    """A line's content and its end."""
    content = line.rstrip("\r\n")
    return content, line[len(content) :]


def line_end(text: str) -> str:
    """The first line end of the text, for the lines that are added to it."""
    found = re.search(r"\r\n?|\n", text)
    return found[0] if found else "\n"


def _decode(blocks: Iterable[bytes], encoding: Encoding, name: Path) -> Iterator[str]:
    decoder = codecs.getincrementaldecoder(encoding.codec)()
    line, mark = 1, encoding.bom
    try:
        for block in blocks:
            text, mark = decoder.decode(block.removeprefix(mark)), b""
            if "\0" in text:
                line += text.count("\n", 0, text.index("\0"))
                raise DialectNormError(
                    f"{name}, line {line}: holds a zero byte, so it is not text, or is UTF-16 with no "
                    "byte-order mark. For UTF-16, pass `encoding=utf-16-le` or utf-16-be."
                )
            line += text.count("\n")
            yield text
        yield decoder.decode(b"", final=True)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object.count(b"\n", 0, error.start)
        raise DialectNormError(
            f"{name}, line {line}: is not {encoding.codec.upper()} text. Save it as UTF-8, or name its "
            "encoding: Windows writes `encoding=cp1252` in Western Europe, and cp1250 in Central Europe."
        ) from None

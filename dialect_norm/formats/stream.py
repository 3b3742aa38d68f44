"""One file or standard input, read block by block, so that plain text can be of any size."""

import sys
from collections.abc import Iterator
from io import BufferedIOBase
from itertools import chain
from pathlib import Path
from typing import cast

from dialect_norm.core.progress import notice
from dialect_norm.formats.detection import format_of
from dialect_norm.formats.options import ReadOptions
from dialect_norm.formats.parsing.decoding import Encoding, check_size, read_blocks, stream_lines


class Stream:
    """A `source` of None is standard input. The first block tells the format; `lines` or `whole` reads on, once."""

    def __init__(self, source: Path | None, options: ReadOptions) -> None:
        if source is None and sys.stdin.isatty():
            notice("Type a line and press Enter. Ctrl-D ends.")
        self.path, self._rest = source or Path("standard input"), _blocks(source)
        self._head = next(self._rest, b"")
        self.format = format_of(self.path, self._head, options, "none")
        self.encoding = (
            Encoding.of(self._head, options.encoding, self.path) if self.format == "text" else Encoding()
        )

    def lines(self) -> Iterator[list[str]]:
        """In batches, as they arrive."""
        return stream_lines(chain([self._head], self._rest), self.encoding, self.path)

    def whole(self) -> bytes:
        data = bytearray(self._head)
        for block in self._rest:
            data += block
            check_size(self.path, len(data))
        return bytes(data)


def _blocks(source: Path | None) -> Iterator[bytes]:
    if source is None:
        yield from read_blocks(cast(BufferedIOBase, sys.stdin.buffer))
    else:
        with source.open("rb") as file:
            yield from read_blocks(file)

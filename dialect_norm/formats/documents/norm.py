"""`.norm` files: a line is `dialect<TAB>standard`, and a blank line ends an utterance."""

from itertools import islice
from pathlib import Path

from dialect_norm.core.corpus import Utterance
from dialect_norm.formats.document import Document, Segment, runs
from dialect_norm.formats.parsing.decoding import read_text, split_end, split_lines

_LONGEST_UTTERANCE = 1000  # a file that is one block of more tokens has no boundaries


def read_norm(path: str | Path, encoding: str | None = None) -> list[Utterance]:
    """The file's tokens as they are, without padding. With no second column, `standard` is None."""
    return _utterances(read_text(Path(path), encoding)[0])


class NormFile(Document):
    """The standard layer is the second column, so a new one takes the old one's place."""

    verbatim = True
    keeps_source = False

    def _read(self, data: bytes) -> list[Segment]:
        text = self._decode(data)
        self._lines = split_lines(text)
        self.advice = "A line is a dialect form, a tab and its standard form."
        numbers = (number for number, line in enumerate(self._lines) if line.partition("\t")[0].strip())
        segments = []
        for utterance in _utterances(text):
            slots = list(islice(numbers, len(utterance.dialect)))
            segments.append(Segment(f"line {slots[0] + 1}", utterance.dialect, True, slots))
            if self.layer != "none" and utterance.standard is not None:
                segments[-1].standard = [*utterance.standard]
        return segments

    def _add_layer(self, model: str) -> None:
        # A standard word with no dialect token belongs to the old layer alone.
        self._lines = ["" if line[0] == "\t" and line.strip() else line for line in self._lines]

    def _write(self, slot: int, form: str) -> None:
        content, end = split_end(self._lines[slot])
        cells = content.split("\t")
        cells[1:2] = [" ".join(form.split())]
        self._lines[slot] = "\t".join(cells) + end

    def to_bytes(self) -> bytes:
        return self._encode(self._lines)


def _utterances(text: str) -> list[Utterance]:
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    # Most lines repeat, so each distinct one is parsed and stored once.
    pairs = {line: _pair(line) for line in set(lines)}
    blocks: list[tuple[list[str], list[str]]] = []
    dialect: list[str] = []
    standard: list[str] = []
    for source, target in map(pairs.__getitem__, lines):
        if source:
            dialect.append(source)
            standard.append(target)
        elif target and standard:
            standard[-1] = f"{standard[-1]} {target}".lstrip()
        elif dialect:
            blocks.append((dialect, standard))
            dialect, standard = [], []
    if dialect:
        blocks.append((dialect, standard))
    if len(blocks) == 1 and len(blocks[0][0]) > _LONGEST_UTTERANCE:
        dialect, standard = blocks[0]
        blocks = [(dialect[run], standard[run]) for run in runs(dialect)]
    has_standard = any(target for _, target in pairs.values())
    return [Utterance(dialect, standard if has_standard else None) for dialect, standard in blocks]


def _pair(line: str) -> tuple[str, str]:
    dialect, standard, *_ = (*line.split("\t"), "")
    return " ".join(dialect.split()), " ".join(standard.split())

"""A text and its standard version, or two folders of them, as a table of sentence pairs."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from dialect_norm.alignment.sentences.aligner import Bead, SentenceAlignment, align_sentences
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.files import check_writable
from dialect_norm.core.progress import progress
from dialect_norm.corpora.parallel.cleaning import CleanText, clean_text
from dialect_norm.corpora.parallel.sentences import carried_starts, sentence_starts, tokenize
from dialect_norm.corpora.parallel.truecasing import Truecaser, truecase_pair
from dialect_norm.formats.detection import HEAD_BYTES, format_of
from dialect_norm.formats.options import ReadOptions
from dialect_norm.formats.parsing.decoding import read_text
from dialect_norm.formats.tables.files import table_format, write_table


class Pair(NamedTuple):
    """A row of the table."""

    dialect: str
    standard: str
    speaker: str | None
    file: str
    line: int
    standard_line: int
    similarity: float


class LeftOut(NamedTuple):
    """A sentence with no counterpart."""

    file: str
    line: int
    text: str


@dataclass
class Prepared:
    pairs: list[Pair] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    kinds: Counter[str] = field(default_factory=Counter)  # how many beads are "1-1", "2-1", "1-0" and so on
    notes: list[str] = field(default_factory=list)

    def summary(self) -> str:
        paired = ", ".join(f"{n:,} {kind}" for kind, n in self.kinds.most_common() if "0" not in kind)
        lines = [*self.notes, f"Sentence pairs: {len(self.pairs):,} ({paired})."]
        if self.left_out:
            counts = f"{self.kinds['1-0']:,} dialect and {self.kinds['0-1']:,} standard"
            lines.append(f"Sentences with no counterpart were left out: {counts}.")
            lines += [f"  {file}, line {line}: {text[:70]}" for file, line, text in self.left_out[:3]]
        return "\n".join(lines)

    def save(self, path: Path, overwrite: bool = False) -> None:
        """Write the pairs, and beside them the sentences that were left out, if there are any."""
        check_outputs(path, overwrite)
        if self.left_out or left_out_path(path).exists():
            write_table(left_out_path(path), LeftOut._fields, list(map(list, self.left_out)), overwrite)
        names = [name for name in Pair._fields if any(getattr(pair, name) is not None for pair in self.pairs)]
        write_table(path, names, [[getattr(pair, name) for name in names] for pair in self.pairs], overwrite)


def left_out_path(path: Path) -> Path:
    return path.with_suffix(f".left-out{path.suffix}")


def check_outputs(path: Path, overwrite: bool) -> None:
    table_format(path)
    for output in (path, left_out_path(path)):
        check_writable(output, overwrite)


def prepare_pairs(
    dialect: Path,
    standard: Path,
    *,
    encoding: str | None = None,
    truecase: bool = True,
    tokenized: bool = True,
) -> Prepared:
    """Clean both texts, cut them into sentences, and pair these. Two folders are paired file by file."""
    prepared = Prepared()
    files = _matching_files(dialect, standard)
    for paths in progress(files, "Preparing", "files") if len(files) > 1 else files:
        first, second = (_Side.read(path, encoding) for path in paths)
        for side in (first, second):
            if not side.starts and not dialect.is_dir():
                raise DialectNormError(f"{side.path}: holds no text.")
        _add(prepared, first, second, _pair_up(first, second, prepared.notes))
    if not prepared.pairs:
        raise DialectNormError(
            f"{dialect}: too little of it is like {standard}. Give two versions of the same text, in one order."
        )
    casers = (
        Truecaser.fit(p.dialect for p in prepared.pairs),
        Truecaser.fit(p.standard for p in prepared.pairs),
    )
    for number, pair in enumerate(prepared.pairs):
        texts = truecase_pair(pair[:2], casers) if truecase else pair[:2]
        source, target = map(tokenize, texts) if tokenized else texts
        prepared.pairs[number] = pair._replace(dialect=source, standard=target)
    return prepared


@dataclass
class _Side:
    path: Path | None
    clean: CleanText
    starts: list[int]
    natural: bool

    @classmethod
    def read(cls, path: Path | None, encoding: str | None) -> "_Side":
        clean = clean_text(read_text(path, encoding)[0] if path else "")
        return cls(path, clean, *sentence_starts(clean))

    def sentences(self) -> list[str]:
        return [self.clean.text[a:b].strip() for a, b in pairwise([*self.starts, len(self.clean.text)])]

    def text(self, span: range) -> str:
        end = self.starts[span.stop] if span.stop < len(self.starts) else None
        return self.clean.text[self.starts[span.start] : end].strip() if span else ""

    def trust(self) -> tuple[bool, bool, int]:
        """The higher, the likelier that the starts are those of real sentences."""
        return self.clean.punctuated, self.natural, len(self.starts)

    def line(self, sentence: int) -> int:
        return self.clean.line_at(self.starts[sentence])


def _pair_up(dialect: _Side, standard: _Side, notes: list[str]) -> list[Bead]:
    """The beads. Where the two texts break at different places, one side takes the other's sentence starts."""
    if dialect.starts and standard.starts:
        found = _align(dialect, standard)
        plain = sum(
            len(dialect.text(b.dialect)) for b in found.beads if len(b.dialect) == len(b.standard) == 1
        )
        shorter = min(len(dialect.clean.text), len(standard.clean.text))
        if not (dialect.natural and standard.natural) or 2 * plain < shorter:
            weak, strong = sorted((dialect, standard), key=_Side.trust)
            own, weak.starts = weak.starts, carried_starts(strong.starts, strong.clean.text, weak.clean.text)
            carried = _align(dialect, standard)
            if carried.related and carried.evidence > 1.02 * found.evidence + 5:
                found = carried
                notes.append(f"{weak.path}: was cut where the sentences of {strong.path} end.")
            else:
                weak.starts = own
        if found.related:
            return found.beads
        notes.append(f"{dialect.path}: is too unlike {standard.path}, so both were left out.")
    alone = [[range(n, n + 1) for n in range(len(side.starts))] for side in (dialect, standard)]
    return [Bead(span, range(0)) for span in alone[0]] + [Bead(range(0), span) for span in alone[1]]


def _align(dialect: _Side, standard: _Side) -> SentenceAlignment:
    first, second = (list(map(side.line, range(len(side.starts)))) for side in (dialect, standard))
    return align_sentences(dialect.sentences(), standard.sentences(), (first, second))


def _add(prepared: Prepared, dialect: _Side, standard: _Side, beads: list[Bead]) -> None:
    for bead in beads:
        prepared.kinds[f"{len(bead.dialect)}-{len(bead.standard)}"] += 1
        if bead.is_pair:
            texts = dialect.text(bead.dialect), standard.text(bead.standard)
            speaker = dialect.clean.speaker_at(dialect.starts[bead.dialect.start])
            lines = dialect.line(bead.dialect.start), standard.line(bead.standard.start)
            name = dialect.path.name if dialect.path else ""
            prepared.pairs.append(Pair(*texts, speaker, name, *lines, round(bead.similarity, 2)))
        else:
            side, span = (dialect, bead.dialect) if bead.dialect else (standard, bead.standard)
            prepared.left_out.append(LeftOut(str(side.path), side.line(span.start), side.text(span)))


def _matching_files(dialect: Path, standard: Path) -> list[tuple[Path | None, Path | None]]:
    """The two files, or the files of two folders by their names. A file may lack its counterpart."""
    for path in (dialect, standard):
        if not path.exists():
            raise DialectNormError(f"{path}: no such file or folder.")
    if dialect.samefile(standard):
        raise DialectNormError(
            f"{dialect}: is given twice. Name the dialect text, then its standard version."
        )
    if dialect.is_dir() != standard.is_dir():
        raise DialectNormError(f"{dialect} and {standard}: give two files or two folders, not one of each.")
    if not dialect.is_dir():
        return [(_plain(dialect), _plain(standard))]
    first, second = dict(_named_files(dialect)), dict(_named_files(standard))
    if not first.keys() & second.keys():
        raise DialectNormError(f"{dialect}: no file has the name of one in {standard}. Name each two alike.")
    return [(first.get(name), second.get(name)) for name in sorted(first.keys() | second.keys())]


def _named_files(folder: Path) -> Iterator[tuple[str, Path]]:
    for path in folder.rglob("*"):
        name = path.relative_to(folder)
        if path.is_file() and not any(part.startswith(".") for part in name.parts):
            yield str(name), _plain(path)


def _plain(path: Path) -> Path:
    with path.open("rb") as file:
        format = format_of(path, file.read(HEAD_BYTES), ReadOptions(), "none")
    if format not in ("text", "norm"):
        raise DialectNormError(
            f"{path}: is not plain text. `train` reads a table or a transcript that holds both layers as it is."
        )
    return path

"""Writing links and phrase tables. The output's extension picks its form."""

import gzip
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import quote

from dialect_norm.alignment.corpus_links import CorpusLinks
from dialect_norm.alignment.phrases import END, START, PhraseTable, extract_phrases
from dialect_norm.alignment.views import pharaoh_lines, symbols, view_lines
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.files import atomic_file, atomic_folder, check_folder_writable, check_writable
from dialect_norm.core.progress import progress
from dialect_norm.formats.extensions import EXTENSIONS
from dialect_norm.formats.tables.files import TABLES, write_table

PHARAOH = (".pharaoh", ".align", ".links")
INDEX = "phrase-tables.tsv"  # lists the tables in a folder of them
_EDGES = str.maketrans({START: "^", END: "$"})


def check_links_path(path: Path, overwrite: bool) -> None:
    if not _is_table(path) and path.suffix.lower() not in (".txt", *PHARAOH):
        raise DialectNormError(
            f"{path}: the name should end in .txt for a readable view, in {' or '.join(PHARAOH)} for Pharaoh "
            f"links, or in one of {', '.join(f'.{name}' for name in TABLES)} for a table."
        )
    check_writable(path, overwrite)


def write_links(aligned: CorpusLinks, path: Path, overwrite: bool = False) -> None:
    """A readable view, Pharaoh lines, or a table that has these beside the characters that they count."""
    check_links_path(path, overwrite)
    if not _is_table(path):
        lines = pharaoh_lines(aligned) if path.suffix.lower() in PHARAOH else view_lines(aligned)
        return _write_lines(path, lines, overwrite)
    found = zip(aligned.utterances, aligned.texts(), pharaoh_lines(aligned), strict=True)
    rows = [
        [utterance.id or str(number), utterance.speaker, *map(symbols, texts), links]
        for number, (utterance, texts, links) in enumerate(found, 1)
    ]
    write_table(path, ["id", "speaker", "dialect", "standard", "links"], rows, overwrite)


def phrase_tables(
    aligned: CorpusLinks, by: str | None = None, longest: int = 5, min_count: int = 1
) -> Iterator[tuple[str, PhraseTable]]:
    """The phrase table of the corpus, or of each speaker, location, area, file or value of a fact."""
    for name, numbers, counts in progress(list(aligned.groups(by)), "Extracting phrases", "tables"):
        pairs = [aligned.pairs[number] for number in numbers.tolist()]
        yield name, extract_phrases(pairs, counts, aligned.links.take(numbers), longest, min_count=min_count)


def check_phrases_path(path: Path, by: str | None, overwrite: bool) -> None:
    if by and not _is_table(path):
        check_folder_writable(path, overwrite, INDEX)
    else:
        check_writable(path, overwrite)


def write_phrases(
    tables: Iterable[tuple[str, PhraseTable]], path: Path, by: str | None = None, overwrite: bool = False
) -> None:
    """One table of all groups, or Moses's format: a file, or with `by` a folder with a file for each group."""
    if _is_table(path):
        rows = [
            [name] * bool(by) + [_plain(dialect), _plain(standard), round(count), forward, backward]
            for name, table in tables
            for dialect, standard, count, forward, backward, _, _ in table.rows()
        ]
        names = ["dialect", "standard", "count", "p_standard_given_dialect", "p_dialect_given_standard"]
        write_table(path, [by, *names] if by else names, rows, overwrite)
    elif not by:
        _write_lines(path, (line for _, table in tables for line in moses_lines(table)), overwrite)
    else:
        with atomic_folder(path, overwrite, INDEX) as folder:
            index: list[list[str | int]] = []
            # The number keeps apart names that differ only in case, which some file systems confuse.
            for number, (name, table) in enumerate(tables, 1):
                index.append([name, f"{number}-{quote(name, safe='')[:100]}.moses", len(table)])
                _write_lines(folder / str(index[-1][1]), moses_lines(table), False)
            write_table(folder / INDEX, [by, "table", "phrases"], index)


def moses_lines(table: PhraseTable) -> list[str]:
    """Moses's text format, sorted as its tools need it. The field of links inside a phrase is empty."""
    return sorted(
        f"{symbols(dialect).translate(_EDGES)} ||| {symbols(standard).translate(_EDGES)} ||| "
        f"{backward:.6g} {lexical_backward:.6g} {forward:.6g} {lexical_forward:.6g} ||| ||| "
        f"{count / backward:.0f} {count / forward:.0f} {count:.0f}"
        for dialect, standard, count, forward, backward, lexical_forward, lexical_backward in table.rows()
    )


def _plain(phrase: str) -> str:
    return symbols(phrase).replace(" ", "").translate(_EDGES)


def _is_table(path: Path) -> bool:
    return EXTENSIONS.get(path.suffix.lower()) in TABLES


def _write_lines(path: Path, lines: Iterable[str], overwrite: bool) -> None:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    with (
        atomic_file(path, overwrite) as scratch,
        opener(scratch, "wt", encoding="utf-8", newline="\n") as file,
    ):
        file.writelines(line + "\n" for line in lines)

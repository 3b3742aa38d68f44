"""Files and folders of dictionaries, and lemma lists."""

import re
from codecs import BOM_UTF16_LE
from collections.abc import Collection, Iterable
from functools import partial
from pathlib import Path

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.progress import notice, progress
from dialect_norm.formats.parsing.code_pages import expecting
from dialect_norm.formats.parsing.decoding import decode, read_bytes
from dialect_norm.formats.parsing.xml_tree import local_name, parse_xml
from dialect_norm.formats.tables.files import open_sheets, open_table
from dialect_norm.lexicon.dictionary import Dictionary
from dialect_norm.lexicon.languages import as_code, language_in_name, pair_in_name
from dialect_norm.lexicon.pos import pos_of
from dialect_norm.lexicon.readers.dix import bilingual_rows, lemma_rows
from dialect_norm.lexicon.readers.freedict import freedict_rows
from dialect_norm.lexicon.readers.layout import UnknownLanguages
from dialect_norm.lexicon.readers.tables import clean_graph_table, table_dictionaries, table_rows
from dialect_norm.lexicon.readers.wiktionary import DING_LINE, ding_rows, dsl_rows

XML = (".dix", ".metadix", ".tei", ".xml")
TEXT = (".tsv", ".txt", ".tab", ".dsl")
SUFFIXES = (*XML, *TEXT, ".csv", ".xlsx", ".parquet", ".jsonl")

Lemmas = dict[str, set[tuple[str, str]]]  # for each language, its words with their parts of speech


def read_dictionaries(
    paths: Iterable[str | Path],
    encoding: str | None = None,
    leave_out: Collection[Path] = (),
    *,
    are_sentences: bool = False,
) -> list[Dictionary]:
    """The dictionaries in these files and folders. `leave_out` are files of the folders to pass over."""
    dictionaries = []
    for path, asked_for in progress(_files(paths, leave_out), "Reading", "files"):
        try:
            with expecting(partial(_stated_languages, path)):
                dictionaries += read_dictionary(path, encoding, are_sentences)
        except UnknownLanguages as error:
            if asked_for:
                raise
            notice(f"{error} It is left out.")
    if not dictionaries:
        raise DialectNormError("found no dictionary. `dialect-norm lexicon download DIR` gets Apertium's.")
    return dictionaries


def read_dictionary(path: Path, encoding: str | None = None, are_sentences: bool = False) -> list[Dictionary]:
    """One file's dictionaries: a table may hold several pairs of languages."""
    suffix = path.suffix.lower()
    if suffix in XML:
        root = parse_xml(read_bytes(path), path, encoding)
        rows = bilingual_rows(root, path) if local_name(root) == "dictionary" else freedict_rows(root, path)
        return [_named(path, rows)]
    if suffix not in TEXT:
        return table_dictionaries(path, open_sheets(path, encoding), are_sentences)
    data = read_bytes(path)
    # Lingvo's own encoding is UTF-16, with or without a mark.
    data = BOM_UTF16_LE * (suffix == ".dsl" and data[1:2] == b"\0") + data
    text = decode(data, path, encoding)[0]
    if suffix == ".dsl":
        return [_named(path, dsl_rows(text))]
    if DING_LINE.search(text[:5000]):
        return [_named(path, ding_rows(text))]
    if clean := clean_graph_table(text):
        return [clean]
    return table_dictionaries(path, open_table(path, text.encode(), "tsv", None, ()).sheets, are_sentences)


def read_lemmas(paths: Iterable[str | Path], encoding: str | None = None) -> Lemmas:
    """Apertium's monolingual dictionaries, or tables of word and part of speech, named by their language."""
    lemmas: Lemmas = {}
    for path, _ in _files(paths, ()):
        language = language_in_name(path)
        if not language:
            raise DialectNormError(f"{path}: put its language's code in its name, as in spa{path.suffix}.")
        if path.suffix.lower() in XML:
            found = set(lemma_rows(parse_xml(read_bytes(path), path, encoding)))
        else:
            with expecting(partial(list, [language])):
                rows = [row for sheet in open_sheets(path, encoding) for row in table_rows(sheet)]
            found = {(row[0], pos_of("".join(row[1:2]))) for _, row in rows if row[0]}
            found -= {(heading, "pos") for heading in ("word", "lemma", "Word", "Lemma")}
        if not found:
            raise DialectNormError(f"{path}: holds no lemmas. Give a monolingual .dix file or a word list.")
        lemmas.setdefault(language, set()).update(found)
    return lemmas


def _stated_languages(path: Path) -> list[str | None]:
    """Those of the file's name, or else those whose codes make its first row."""
    with path.open("rb") as file:
        cells = re.split("[,;\t]", file.readline(200).decode("ascii", "replace").replace('"', ""))
    codes = list(map(as_code, cells))
    return [*(pair_in_name(path) or (codes if codes[1:] and all(codes) else ()))]


def _named(path: Path, rows: Iterable[tuple[str, str, str, str]]) -> Dictionary:
    pair = pair_in_name(path)
    if not pair:
        raise UnknownLanguages(path)
    dictionary = Dictionary.of(*pair, rows)
    if not dictionary:
        raise DialectNormError(f"{path}: holds no translations. Give an Apertium or FreeDict dictionary.")
    return dictionary


def _files(paths: Iterable[str | Path], leave_out: Collection[Path]) -> list[tuple[Path, bool]]:
    """Each file, and whether the user named it."""
    files, passed_over = [], {path.resolve() for path in leave_out}
    for path in map(Path, paths):
        if not path.exists():
            raise DialectNormError(f"{path}: no such file or folder.")
        if not path.is_dir():
            files.append((path, True))
            continue
        for file in sorted(path.rglob("*")):
            hidden = any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
            if file.suffix.lower() in SUFFIXES and file.is_file() and not hidden:
                files += [] if passed_over & {file.resolve(), file.resolve().parent} else [(file, False)]
    return files

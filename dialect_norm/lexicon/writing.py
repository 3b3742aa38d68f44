"""Writing inferred entries as a table, as Apertium dictionaries, or as a dataset for the Hub."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path

import yaml
from lxml import etree

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.files import (
    atomic_folder,
    check_folder_writable,
    check_writable,
    write_file,
)
from dialect_norm.core.tables import table_lines
from dialect_norm.formats.parsing.xml_tree import Element, legal, write_xml
from dialect_norm.formats.tables.files import table_bytes, table_format, write_table
from dialect_norm.formats.tables.sheet import Row
from dialect_norm.lexicon.dictionary import Lexicon
from dialect_norm.lexicon.languages import as_code
from dialect_norm.lexicon.pos import apertium_tag

COLUMNS = ("source", "target", "pos", "confidence", "evidence", "source_language", "target_language")
MARKER = "dialect_norm_lexicon.json"
FORMAT_VERSION = 1


def lexicon_rows(lexicons: Sequence[Lexicon]) -> list[Row]:
    """Under COLUMNS."""
    return [
        (source, target, pos, confidence, "; ".join(evidence), lexicon.source, lexicon.target)
        for lexicon in lexicons
        for source, target, pos, confidence, evidence in lexicon.entries
    ]


def lexicon_lines(lexicons: Sequence[Lexicon]) -> list[str]:
    """For a terminal: each language's entries in aligned columns."""
    rows = [
        (lexicon.target, entry.target, entry.pos, f"{entry.confidence:.2f}", "; ".join(entry.evidence))
        for lexicon in lexicons
        for entry in lexicon.entries
    ]
    return table_lines(rows)


def check_output(path: Path, pairs: Sequence[tuple[str, str]], overwrite: bool) -> list[Path]:
    """What will be written. Call it before long work, so that a refusal comes early.

    A name without an extension is a dataset's folder. A .dix file holds one pair, so several get a file each.
    """
    if not path.suffix:
        check_folder_writable(path, overwrite, MARKER)
        return [path]
    paths = [path]
    if path.suffix.lower() == ".dix":
        paths = [path.with_suffix(f".{_name(*pair)}.dix") for pair in pairs] if len(pairs) > 1 else paths
    else:
        try:
            table_format(path)
        except DialectNormError as error:
            raise DialectNormError(f"{error} Or end it in .dix, or give a folder for a dataset.") from None
    for file in paths:
        check_writable(file, overwrite)
    return paths


def write_lexicons(lexicons: Sequence[Lexicon], path: Path, overwrite: bool = False) -> list[Path]:
    """The extension picks the form. Gives what was written."""
    paths = check_output(path, [(lexicon.source, lexicon.target) for lexicon in lexicons], overwrite)
    if not path.suffix:
        _write_dataset(lexicons, path, overwrite)
    elif path.suffix.lower() == ".dix":
        for lexicon, file in zip(lexicons, paths, strict=True):
            write_file(file, dix_bytes(lexicon), overwrite)
    else:
        write_table(path, COLUMNS, lexicon_rows(lexicons), overwrite)
    return paths


def _name(source: str, target: str) -> str:
    """A place's name may hold what a file's name cannot."""
    return "-".join(re.sub(r"\W", "_", side) for side in (source, target))


def dix_bytes(lexicon: Lexicon) -> bytes:
    """A bilingual dictionary for lttoolbox. An entry's comment holds its confidence and evidence."""
    root = etree.Element("dictionary")
    alphabet, symbols = etree.SubElement(root, "alphabet"), etree.SubElement(root, "sdefs")
    # Apertium's schema wants at least one symbol.
    for tag in sorted({apertium_tag(entry.pos) for entry in lexicon.entries if entry.pos}) or ["n"]:
        etree.SubElement(symbols, "sdef", n=legal(tag))
    section = etree.SubElement(root, "section", id="main", type="standard")
    root.text = alphabet.tail = symbols.tail = section.text = section.tail = "\n"
    for entry in lexicon.entries:
        element = etree.SubElement(section, "e", c=legal("; ".join([str(entry.confidence), *entry.evidence])))
        element.tail, pair = "\n", etree.SubElement(element, "p")
        _fill(etree.SubElement(pair, "l"), entry.source, entry.pos)
        _fill(etree.SubElement(pair, "r"), entry.target, entry.pos)
    return write_xml(root)


def _fill(side: Element, word: str, pos: str) -> None:
    side.text, *others = legal(word).split(" ")
    for other in others:
        etree.SubElement(side, "b").tail = other
    if pos:
        etree.SubElement(side, "s", n=legal(apertium_tag(pos)))


def _write_dataset(lexicons: Sequence[Lexicon], folder: Path, overwrite: bool) -> None:
    """A config for each pair, as Parquet, and a card."""
    configs, sizes = [], []
    with atomic_folder(folder, overwrite, MARKER) as scratch:
        for lexicon in lexicons:
            name = _name(lexicon.source, lexicon.target)
            data = table_bytes(Path("entries.parquet"), COLUMNS, lexicon_rows([lexicon]))
            (scratch / f"{name}.parquet").write_bytes(data)
            # `datasets` keys its cache on the description and not on the data, and would serve old rows.
            build = f"build {hashlib.sha256(data).hexdigest()[:12]}"
            files = [{"split": "train", "path": f"{name}.parquet"}]
            configs.append({"config_name": name, "description": build, "data_files": files})
            lowest = min((entry.confidence for entry in lexicon.entries), default="")
            sizes.append(f"| {name} | {len(lexicon):,} | {lexicon.method} | {lowest} |")
        codes = {code.partition("_")[0] for lexicon in lexicons for code in (lexicon.source, lexicon.target)}
        metadata = {
            "language": sorted(code for code in codes if as_code(code) == code),
            "task_categories": ["translation"],
            "tags": ["dictionary", "bilingual-lexicon-induction", "dialect-norm"],
            "configs": configs,
        }
        card = _CARD.format(metadata=yaml.safe_dump(metadata, sort_keys=False), sizes="\n".join(sizes))
        (scratch / "README.md").write_text(card, encoding="utf-8")
        (scratch / MARKER).write_text(f'{{"format_version": {FORMAT_VERSION}}}\n', encoding="utf-8")


_CARD = """---
{metadata}---
# Inferred bilingual dictionaries

dialect-norm inferred these entries from other dictionaries. Nobody has checked them, and some are wrong.
They derive from those dictionaries, whose licences and credit apply: Apertium's are under the GNU GPL.

| Config | Entries | Method | Lowest confidence |
|---|---|---|---|
{sizes}

`source` and `target` are the words, and `pos` is their part of speech. `confidence` runs from 0 to 1.
`evidence` lists the pivots that join the words, each as `language:word`, with `>` along a longer path.
"""

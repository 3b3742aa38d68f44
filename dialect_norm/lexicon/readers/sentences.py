"""Parallel sentences, for the multi-way model."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.folding import tidy
from dialect_norm.formats.parsing.decoding import read_text, split_lines
from dialect_norm.lexicon.dictionary import Dictionary
from dialect_norm.lexicon.languages import as_code
from dialect_norm.lexicon.readers.files import SUFFIXES, read_dictionaries


def read_sentences(paths: Iterable[str | Path], encoding: str | None = None) -> list[Dictionary]:
    """Two-column tables such as `spa-eng.tsv`, and line-aligned files such as `news.spa` with `news.eng`."""
    aligned: dict[Path, dict[str, Path]] = defaultdict(dict)
    tables = []
    for path in map(Path, paths):
        if path.suffix.lower() not in SUFFIXES and (language := as_code(path.suffix[1:])):
            aligned[path.with_suffix("")][language] = path
        else:
            tables.append(path)
    texts = read_dictionaries(tables, encoding, are_sentences=True) if tables else []
    for stem, files in aligned.items():
        if len(files) == 1:
            raise DialectNormError(f"{next(iter(files.values()))}: give its translation too, as {stem}.CODE.")
        for source, target in combinations(files, 2):
            texts.append(read_aligned(source, files[source], target, files[target], encoding))
    return texts


def read_aligned(
    source: str, first: Path, target: str, second: Path, encoding: str | None = None
) -> Dictionary:
    left, right = ([*map(tidy, split_lines(read_text(path, encoding)[0]))] for path in (first, second))
    if len(left) != len(right):
        raise DialectNormError(
            f"{first}: has {len(left):,} lines, and {second} has {len(right):,}. They must be line-aligned."
        )
    return Dictionary.of(
        source, target, ((a, "", b, "") for a, b in zip(left, right, strict=True) if a and b)
    )

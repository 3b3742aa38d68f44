"""What the build needs to know about a corpus's sources."""

import csv
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lxml import etree

from dialect_norm.core.errors import DialectNormError

Files = Mapping[str, Path]  # local paths, by OWNER/REPO/PATH
TABLES = Path(__file__).parent.parent / "tables"
PLACES = "Helsinki-NLP/dialect-topic-model/"
TEI = "{http://www.tei-c.org/ns/1.0}"


@dataclass(frozen=True)
class Speaker:
    location: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    dialect_area: str | None = None
    facts: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class SpeakerSource:
    prefixes: tuple[str, ...]  # how the names of its pinned files start
    fact_types: dict[str, type]
    speakers: Callable[[Files], dict[str, Speaker]]
    # Each labelled utterance as its speaker and its dialect text, tokenized as in the benchmark.
    labelled: Callable[[Files], Iterator[tuple[str, str]]]
    # Reduces a text to what the source and the benchmark have in common.
    match_key: Callable[[str], str] = str
    # False if much of the corpus is missing from the labelled utterances.
    complete: bool = True


def files_under(files: Files, prefix: str) -> list[Path]:
    return [path for name, path in sorted(files.items()) if name.startswith(prefix)]


def read_rows(path: Path, delimiter: str = "\t") -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter, restval=""))


def read_tei(path: Path) -> Any:
    try:
        return etree.fromstring(path.read_bytes(), etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise DialectNormError(
            f"{path}: is not well-formed XML: {error.msg}. Get the official file."
        ) from error

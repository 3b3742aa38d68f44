"""A survey on disk: a word list with counts, and no running text."""

import json
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy import sparse

from dialect_norm.core.corpus import Origin
from dialect_norm.core.files import write_file
from dialect_norm.core.versions import stored_fields
from dialect_norm.dialectometry.counts.sites import Site
from dialect_norm.dialectometry.counts.survey import Survey
from dialect_norm.formats.parsing.decoding import read_bytes

FORMAT = "dialect-norm survey"
FORMAT_VERSION = 1
FEWEST = 2  # occurrences; what is said once is half the list, and holds most names


def save_summary(survey: Survey, path: str | Path, overwrite: bool = False) -> None:
    """Of the speakers' facts, only the coordinates, the location and the area are kept."""
    kept = np.flatnonzero(survey.counts.sum(axis=0) >= FEWEST)
    counts = survey.counts.tocsc()[:, kept].sorted_indices()
    rows, said = counts.indices.tolist(), counts.data.tolist()
    fields = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "origin": asdict(survey.origin),
        "by": survey.by,
        "sites": [[s.name, s.latitude, s.longitude, s.words, s.location, s.area] for s in survey.sites],
        "pairs": [
            [*survey.pairs[pair], rows[start:end], said[start:end]]
            for pair, (start, end) in zip(kept.tolist(), pairwise(counts.indptr.tolist()), strict=True)
        ],
    }
    write_file(path, json.dumps(fields, ensure_ascii=False, separators=(",", ":")) + "\n", overwrite)


def load_summary(path: str | Path, data: bytes | None = None) -> Survey:
    """The survey without its utterances, and so without phrases. `data` stands in for the file's bytes."""
    way_out = "Make a summary with `dialect-norm locate --save`."
    with stored_fields(path, FORMAT_VERSION, way_out, data or read_bytes(Path(path))) as fields:
        if fields["format"] != FORMAT:
            raise ValueError(f"its format is {fields['format']}")
        sites = [_site(*row) for row in fields["sites"]]
        words, forms, rows, said = zip(*fields["pairs"], strict=True)
        cells = (np.array([n for row in part for n in row], np.int64) for part in (said, rows))
        counts = sparse.csc_array((*cells, np.cumsum([0, *map(len, rows)])), shape=(len(sites), len(words)))
        counts.check_format(full_check=True)
        if counts.data.min() < 1:
            raise ValueError("a count is below 1")
        pairs = list(zip(map(str, words), map(str, forms), strict=True))
        return Survey(Origin(**fields["origin"]), str(fields["by"]), sites, pairs, counts.tocsr())


def _site(name: str, latitude: float | None, longitude: float | None, words: int, *place: str | None) -> Site:
    facts = {fact: str(value) for fact, value in zip(("location", "area"), place, strict=True) if value}
    north, east = (None if degrees is None else float(degrees) for degrees in (latitude, longitude))
    return Site(str(name), north, east, int(words), facts)

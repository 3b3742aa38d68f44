"""A survey on disk: a word list with counts, and no running text."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from dialect_norm.core.corpus import Origin
from dialect_norm.core.files import write_file
from dialect_norm.core.geography import place_names
from dialect_norm.core.progress import notice
from dialect_norm.core.versions import stored_fields
from dialect_norm.corpora.informants import Exclusion
from dialect_norm.dialectometry.counts.correspondences import Aligned
from dialect_norm.dialectometry.counts.sites import Site
from dialect_norm.dialectometry.counts.survey import Survey
from dialect_norm.formats.parsing.decoding import read_bytes

FORMAT = "dialect-norm survey"
FORMAT_VERSION = 2
_ZERO, _LARGE = ord("0"), ord("z") - ord("0")


def save_summary(survey: Survey, path: str | Path, overwrite: bool = False, *, aligned: bool = False) -> None:
    """Of the speakers' facts, only the coordinates, the location and the area are kept.

    With `aligned`, the file has the links between the letters too, which are the costly part of an analysis.
    """
    counts = survey.counts.tocsc().sorted_indices()
    sizes = np.diff(counts.indptr)
    steps = np.diff(counts.indices, prepend=0)
    steps[counts.indptr[:-1]] = counts.indices[counts.indptr[:-1]]
    fields = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "origin": asdict(survey.origin),
        "by": survey.by,
        "sites": [[s.name, s.latitude, s.longitude, s.words, s.location, s.area] for s in survey.sites],
        "left_out": survey.left_out,
        "pairs": [side for pair in survey.pairs for side in pair],
        # For each pair, the number of sites that say it; for each of those, its step from the last, and its count.
        "cells": [_packed(numbers) for numbers in (sizes, steps, counts.data)],
        "links": _packed(survey.aligned.steps()) if aligned else None,
    }
    write_file(path, json.dumps(fields, ensure_ascii=False, separators=(",", ":")) + "\n", overwrite)


def load_summary(path: str | Path, data: bytes | None = None) -> Survey:
    """The survey without its utterances, and so without phrases. `data` stands in for the file's bytes."""
    way_out = "Make a summary with `dialect-norm locate --save`."
    with stored_fields(path, FORMAT_VERSION, way_out, data or read_bytes(Path(path))) as fields:
        if fields["format"] != FORMAT:
            raise ValueError(f"its format is {fields['format']}")
        sites = _sites(fields["sites"])
        pairs, said, rows, sizes = _cells(fields) if "cells" in fields else _first_format_cells(fields)
        counts = sparse.csc_array(
            (said, *(a.astype(np.int32) for a in (rows, np.append(0, sizes.cumsum())))),
            shape=(len(sites), len(pairs)),
        )
        counts.check_format(full_check=True)
        if min(counts.data.min(), sizes.min()) < 1:
            raise ValueError("a count is below 1")
        left_out = [Exclusion(str(a), int(n), str(b)) for a, n, b in fields.get("left_out", ())]
        if "cells" not in fields:
            lost = sum(site.words for site in sites) - int(counts.sum())
            left_out.append(Exclusion("pairs that were said once", max(lost, 0), "a summary of format 1"))
            notice(f"{path}: is of format 1, which lacks what was said once. For true counts, save it again.")
        links = Aligned.of_steps(pairs, _unpacked(fields["links"])) if fields.get("links") else None
        origin, by = Origin(**fields["origin"]), str(fields["by"])
        return Survey(origin, by, sites, pairs, counts.tocsr(), left_out=left_out, links=links)


_Cells = tuple[list[tuple[str, str]], np.ndarray, np.ndarray, np.ndarray]


def _cells(fields: dict[str, Any]) -> _Cells:
    shared: dict[str, str] = {}  # A word stands in many pairs.
    sides = [shared.setdefault(side, side) for side in map(str, fields["pairs"])]
    sizes, steps, said = map(_unpacked, fields["cells"])
    if sizes.sum() != len(steps):
        raise ValueError("its counts are cut short")
    walked, firsts = steps.cumsum(), sizes.cumsum() - sizes
    rows = walked - np.repeat(walked[firsts] - steps[firsts], sizes)
    return list(zip(sides[::2], sides[1::2], strict=True)), said, rows, sizes


def _first_format_cells(fields: dict[str, Any]) -> _Cells:
    words, forms, rows, counts = zip(*fields["pairs"], strict=True)
    said, sites = (np.array([n for row in part for n in row], np.int64) for part in (counts, rows))
    pairs = list(zip(map(str, words), map(str, forms), strict=True))
    return pairs, said, sites, np.array(list(map(len, rows)))


def _packed(numbers: np.ndarray) -> dict[str, Any]:
    """Millions of small numbers as a character each, counted from "0". A "z" stands for the next of the others."""
    is_large = (numbers < 0) | (numbers >= _LARGE)
    small = (np.where(is_large, _LARGE, numbers) + _ZERO).astype(np.uint8)
    return {"small": small.tobytes().decode("ascii"), "others": numbers[is_large].tolist()}


def _unpacked(packed: dict[str, Any]) -> np.ndarray:
    numbers = np.frombuffer(packed["small"].encode("ascii"), np.uint8).astype(np.int64) - _ZERO
    numbers[numbers == _LARGE] = packed["others"]
    return numbers


def _sites(rows: list[list[Any]]) -> list[Site]:
    sites = [_site(*row) for row in rows]
    names = place_names([(site.location, site.latitude, site.longitude) for site in sites])
    return [
        replace(site, facts=site.facts | {"location": name}) if name else site
        for site, name in zip(sites, names, strict=True)
    ]


def _site(name: str, latitude: float | None, longitude: float | None, words: int, *place: str | None) -> Site:
    facts = {fact: str(value) for fact, value in zip(("location", "area"), place, strict=True) if value}
    north, east = (None if degrees is None else float(degrees) for degrees in (latitude, longitude))
    return Site(str(name), north, east, int(words), facts)

"""ArchiMob: all 43 interviews, as TEI. A speaker goes by the number of their interview."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from dialect_norm.benchmark.sources.base import (
    PLACES,
    TEI,
    Files,
    Speaker,
    SpeakerSource,
    files_under,
    read_rows,
    read_tei,
)
from dialect_norm.core.corpus import Utterance
from dialect_norm.core.geography import lv03_to_wgs84

REPOSITORY = "liri-uzh/lcpimport_archimob/"
METADATA = REPOSITORY + "meta/Metadata.txt"
COORDINATES = PLACES + "coords43_base_areas.csv"
INTERVIEWS = REPOSITORY + "docs/"
BENCHMARK_INTERVIEWS = ("1007", "1048", "1063", "1143", "1198", "1270")
XML_ID = "{http://www.w3.org/XML/1998/namespace}id"


def speakers(files: Files) -> dict[str, Speaker]:
    places = {row["ID"]: row for row in read_rows(files[COORDINATES], ",")}
    found = {}
    for row in read_rows(files[METADATA]):
        place = places[row["DocID"]]
        # A place that is not a municipality of its own stands in parentheses.
        location = re.sub(r"^\((.*)\)$", r"\1", place["GMDENAME"])
        facts = {
            "sex": row["Sex"],
            "birth_year": int(row["Year of birth"]),
            "transcriber": row["Transcriptor"],
            "transcription_phase": int(row["Transcription phase"]),
            "manual_normalization": row["Normalisation"] == "manual",
        }
        latitude, longitude = lv03_to_wgs84(float(place["ZKX"]), float(place["ZKY"]))
        found[row["DocID"]] = Speaker(location, latitude, longitude, place["DIALAREA"], facts)
    return found


def read_interviews(paths: Iterable[Path]) -> Iterator[Utterance]:
    """What the informants said, in order, with the benchmark's tokens."""
    for path in paths:
        for element in read_tei(path).iter(TEI + "u"):
            if not element.get("who", "").startswith("person_db"):
                continue
            pairs = [_pair(word.text or "", word.get("normalised", "")) for word in element.iter(TEI + "w")]
            if pairs := [pair for pair in pairs if pair[0]]:
                dialect, standard = map(list, zip(*pairs, strict=True))
                # `who` names the wrong person in three interviews, so the speaker comes from the file's name.
                yield Utterance(dialect, standard, id=element.get(XML_ID), speaker=_interview(path))


def labelled(files: Files) -> Iterator[tuple[str, str]]:
    for path in files_under(files, INTERVIEWS):
        for utterance in read_interviews([path]):
            yield _interview(path), " ".join(utterance.dialect)


def _interview(path: Path) -> str:
    return path.stem.partition("_")[0]


def _pair(dialect: str, standard: str) -> tuple[str, str]:
    if "***" in dialect:
        return "X", "X"
    dialect, standard = (form.replace("(", "").replace(")", "").strip() for form in (dialect, standard))
    return dialect, standard


SOURCE = SpeakerSource(
    prefixes=(METADATA, COORDINATES, *(INTERVIEWS + number for number in BENCHMARK_INTERVIEWS)),
    fact_types={
        "sex": str,
        "birth_year": int,
        "transcriber": str,
        "transcription_phase": int,
        "manual_normalization": bool,
    },
    speakers=speakers,
    labelled=labelled,
)

"""NDC: the whole corpus with speakers, as VRT."""

import re
from collections.abc import Iterator
from functools import cache

from dialect_norm.benchmark.sources.base import (
    PLACES,
    TABLES,
    Files,
    Speaker,
    SpeakerSource,
    files_under,
    read_rows,
)

# Only this table has every speaker, and place names that are not garbled.
SPEAKERS = PLACES + "nor-data-speakers.csv"
AREAS = PLACES + "norwegian_dialects.csv"
UTTERANCES = "Helsinki-NLP/ndc-aligned/aligned/"
UTTERANCE = re.compile(r'<u [^>]*speaker="([^"]*)"[^>]*>\n(.*?)</u>', re.DOTALL)
NOT_WORDS = {"#", "##", "*", "?", "...", ""}
NAME = re.compile(r"^[A-Z]-?\d|[a-z]_\d\d")


def speakers(files: Files) -> dict[str, Speaker]:
    areas = {row["place"]: row for row in read_rows(TABLES / "ndc_areas.tsv")}
    for row in read_rows(files[AREAS], ","):
        areas[_place(row["SpeakerID"])] = {
            "dialect_area": row["Dialect area"],
            "dialect_group": row["Dialect group"],
            "county": row["County"],
            "source": "dialect-topic-model",
        }
    found = {}
    for row in read_rows(files[SPEAKERS], ","):
        name = row["SpeakerID"]
        area = areas.get(_place(name), {})
        # Most ids end in ung or gammel (young, old), then mann or kvinne (man, woman).
        code = re.search(r"\d([ug])([mk])$", name)
        facts = {
            "dialect_group": area.get("dialect_group"),
            "area_source": area.get("source"),
            "county": area.get("county"),
            "sex": {"k": "f", "m": "m"}[code[2]] if code else None,
            "age_group": {"u": "young", "g": "old"}[code[1]] if code else None,
        }
        latitude, longitude = float(row["Latitude"]), float(row["Longitude"])
        found[name] = Speaker(row["Location_name"], latitude, longitude, area.get("dialect_area"), facts)
    return found


def labelled(files: Files) -> Iterator[tuple[str, str]]:
    token = cache(_token)
    for path in files_under(files, UTTERANCES):
        for speaker, lines in UTTERANCE.findall(path.read_text("utf-8")):
            if "_" in speaker:  # Interviewers go by their initials.
                yield speaker, " ".join(filter(None, map(token, lines.split("\n"))))


def _place(speaker: str) -> str:
    return re.sub(r"_\d.*", "", speaker)


def _token(line: str) -> str:
    dialect, _, standard = line.partition("\t")
    if standard in NOT_WORDS or not dialect:
        return ""
    return "X" if NAME.search(standard) else " ".join(dialect.replace("_", " ").split())


SOURCE = SpeakerSource(
    prefixes=(SPEAKERS, AREAS, UTTERANCES),
    fact_types={"dialect_group": str, "area_source": str, "county": str, "sex": str, "age_group": str},
    speakers=speakers,
    labelled=labelled,
)

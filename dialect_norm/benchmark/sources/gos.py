"""GOS: the recordings that the benchmark draws on, as TEI from the later release Gos 2.1."""

from collections.abc import Iterator

from dialect_norm.benchmark.sources.base import (
    TABLES,
    TEI,
    Files,
    Speaker,
    SpeakerSource,
    files_under,
    read_rows,
    read_tei,
)

FOLDER = "clarinsi/mezzanine_resources/Gos.TEI/"
RECORDINGS = FOLDER + "Gos/"


def speakers(files: Files) -> dict[str, Speaker]:
    """A speaker's location is where they were recorded. GOS gives no dialect areas."""
    recordings = {path.stem for path in files_under(files, RECORDINGS)}
    recorded_at = {
        row["TEXT-ID"]: row["TEXT-REGION"] for row in read_rows(files[FOLDER + "Gos-speeches.tsv"])
    }
    places = {row["place"]: row for row in read_rows(TABLES / "gos_places.tsv")}
    found = {}
    for row in read_rows(files[FOLDER + "Gos-speakers.tsv"]):
        if row["TEXT-ID"] not in recordings:
            continue
        known = {column: value for column, value in row.items() if value != "-"}
        location = recorded_at[row["TEXT-ID"]]
        place = places.get(location)
        facts = {
            "coordinates_source": place["source"] if place else None,
            "residence_region": known.get("PERM-RESD"),
            "sex": {"ženski": "f", "moški": "m"}.get(row["SEX"]),
            "age_group": known.get("AGE"),
            "education": known.get("EDUCATION"),
        }
        latitude, longitude = (float(place["latitude"]), float(place["longitude"])) if place else (None, None)
        found[row["PRS-ID"]] = Speaker(location, latitude, longitude, None, facts)
    return found


def labelled(files: Files) -> Iterator[tuple[str, str]]:
    for path in files_under(files, RECORDINGS):
        for turn in read_tei(path).iterfind(f".//{TEI}u[@who]"):
            for segment in turn.iter(TEI + "seg"):
                # A `w` inside a `w` has no text: it is one of the outer token's standard words.
                words = (
                    "X" if element.get("reason") == "anon" else (element.text or "").replace("…", "").strip()
                    for element in segment.iter(TEI + "w", TEI + "gap")
                )
                yield turn.get("who").removeprefix("#"), " ".join(filter(None, words))


SOURCE = SpeakerSource(
    prefixes=(FOLDER,),
    fact_types={
        "coordinates_source": str,
        "residence_region": str,
        "sex": str,
        "age_group": str,
        "education": str,
    },
    speakers=speakers,
    labelled=labelled,
)

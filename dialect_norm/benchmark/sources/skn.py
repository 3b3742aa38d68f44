"""SKN: a third of the corpus with speakers, in a finer transcription than the benchmark's."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from dialect_norm.benchmark.sources.base import PLACES, Files, Speaker, SpeakerSource, files_under, read_rows

SPEAKERS = PLACES + "paikat_ja_murteet.csv"
UTTERANCES = "okuparinen/DialectSpeakerBias/SKN/"
PLAIN_LETTERS = str.maketrans("ŋəɛ", "nee")
SPEAKER_ID = re.compile(r"SKN\d+[ab]?")


def speakers(files: Files) -> dict[str, Speaker]:
    found = {}
    for row in read_rows(files[SPEAKERS], ","):
        name, _, *cells = row.values()
        if cells[0] in ("a", "b"):  # The row of a place's only speaker lacks this cell.
            del cells[0]
        location, latitude, longitude, area, group, sex, born, recorded = cells[:8]
        facts = {
            "dialect_group": group,
            "sex": {"nainen": "f", "mies": "m"}.get(sex),
            "birth_year": int(born),
            "recording_year": int(recorded),
        }
        found[SPEAKER_ID.findall(name)[0]] = Speaker(location, float(latitude), float(longitude), area, facts)
    return found


def labelled(files: Files) -> Iterator[tuple[str, str]]:
    for path in files_under(files, UTTERANCES):
        for row in read_rows(path):
            if row["role"] == "speaker":
                yield SPEAKER_ID.findall(row["DocID"])[0], row["original"]


def match_key(text: str) -> str:
    """The bare letters of the finished words."""
    return "".join(map(_letters, text.split()))


@cache
def _letters(word: str) -> str:
    if word.endswith("-"):
        return ""
    letters = "".join(map(_letter, unicodedata.normalize("NFKD", word).lower()))
    return letters.replace("ŋŋ", "ng").translate(PLAIN_LETTERS)


@cache
def _letter(character: str) -> str:
    if unicodedata.category(character) != "Ll":
        return ""
    small_capital = re.fullmatch(r"LATIN LETTER SMALL CAPITAL (\w)", unicodedata.name(character, ""))
    return small_capital[1].lower() if small_capital else character


SOURCE = SpeakerSource(
    prefixes=(SPEAKERS, UTTERANCES),
    fact_types={"dialect_group": str, "sex": str, "birth_year": int, "recording_year": int},
    speakers=speakers,
    labelled=labelled,
    match_key=match_key,
    complete=False,
)

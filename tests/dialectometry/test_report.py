"""What a report says of itself, and that it says nothing untrue of tiny and odd corpora."""

import csv
import re
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest

from dialect_norm import Corpus, Utterance
from dialect_norm.dialectometry import Locator, Survey, Table, Vectors, discover, geography, make_report
from dialect_norm.dialectometry.reporting.report import SurveyReport
from dialect_norm.maps import Map

WORDS = "suo tuo kuori nuori sade kade pidin tie pieni kala"


def told(report):
    blocks = (block for named in report.sections.values() for _, block in named)
    return " ".join(str(block) for block in blocks if isinstance(block, str | Table))


def speech(texts):
    return Corpus(
        [
            Utterance(text.split(), WORDS.split(), speaker=f"s{n}", latitude=60.0 + n, longitude=24.0 + n % 2)
            for n, text in enumerate(texts)
            for _ in range(4)
        ]
    )


@pytest.fixture
def report(run, monkeypatch):
    """Runs the command, and gives the report's words without drawing its pictures."""
    made = []
    monkeypatch.setattr(SurveyReport, "write", lambda self, *_: made.append(told(self)))
    return lambda line: (run(f"report {line} --no-sweep -o out.html"), made.pop())[1]


@pytest.mark.parametrize(
    ("texts", "true", "untrue"),
    [
        ([WORDS, WORDS.replace("uo", "ua")] * 3, "Of 2 to 5 clusters, 2 have the best", "3 topics"),
        ([WORDS, WORDS.replace("uo", "ua")], "2 is the only number of clusters that was tried", "Stability"),
        ([WORDS.replace("uo", "ua")] * 5, "so there are no topics", "silhouette"),
        (
            [WORDS.replace(word, word + "x", 1) for word in WORDS.split()[:5]],
            "These are arbitrary",
            "best silh",
        ),
    ],
)
def test_tiny_corpora(texts, true, untrue):
    text = told(make_report(Survey.of(speech(texts)), sweep=False))
    assert true in text and untrue not in text and not re.search(r"\bnan\b|`", text)


def test_a_report_names_its_release_and_all_that_it_leaves_out(report, files):
    Path("in").mkdir()
    more = "INT,suo tie sade,suo tie sade\nKid,sua sua,suo suo\ns00f,vene talo,\n"
    Path("in/speech.csv").write_text((files / "speech.csv").read_text("utf-8") + more, "utf-8")
    Path("in/broken.eaf").write_text("<ANNOTATION_DOCUMENT")
    text = report("in --where speaker!=s00m")
    assert f"dialect-norm {version('dialect-norm')}" in text and "100% count as checked" in text
    for lost in (
        r"INT +3 +interviewer",
        r"Kid +2 +very few",
        r"120 +only speaker!=s00m",
        r"Left out in.broken",
    ):
        assert re.search(lost, text)
    assert "no standard form: 2 words" in text and "Every speaker" not in text and "`" not in text


def test_a_report_names_the_model_and_the_share_that_a_person_checked(report, run, lookup_folder):
    Path("half.csv").write_text("speaker,dialect,standard\nA,sua on,suo on\nB,suo tiä,\n", "utf-8")
    text = report(f"half.csv --model {lookup_folder}")
    assert f"the model {lookup_folder.name}" in text and "checked 50.0% of all the forms" in text

    Path("raw.csv").write_text("speaker,dialect\nA,sua on kuari\nB,suo tiä\n", "utf-8")
    run(f"normalize raw.csv --model {lookup_folder} -o made.csv")
    assert "checked 0% of all" in report("made.csv")
    run(f"review made.csv --model {lookup_folder} --below 1.0 -o sheet.csv")
    rows = list(csv.DictReader(Path("sheet.csv").read_text("utf-8-sig").splitlines()))
    with Path("sheet.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0], (rows[0] | {"correction": "räme"}).values()])
    run("review made.csv --apply sheet.csv")
    assert "checked 20.0% of all" in report("made.csv")


def test_a_dataset_may_say_that_a_machine_wrote_its_forms():
    corpus = speech([WORDS, WORDS.replace("uo", "ua")] * 2)
    marked = [replace(u, facts={"manual_normalization": u.speaker == "s0"}) for u in corpus]
    assert "checked 25.0% of them" in told(make_report(Survey.of(Corpus(marked)), sweep=False))


def test_many_speakers_of_four_places_prove_no_geography(country):
    sites = [site for site in Survey.of(country).sites if site.location in ("v00", "v01", "v20", "v33")] * 8
    found = geography(
        Vectors("made", "speaker", sites, np.array([(s.latitude, s.longitude / 2) for s in sites]))
    )
    assert found.pearson > 0.99 and found.p_value > 0.02  # One order in 24 is the true one.


def test_crowded_places_get_one_marker_each(country):
    crowd = [
        replace(u, speaker=f"{u.speaker}{n % 7}") for n, u in enumerate(country) if u.location[1] in "03"
    ]
    sections = make_report(Survey.of(Corpus(crowd), everyone=True), 2, sweep=False).sections
    maps = {
        name: block.markers for named in sections.values() for name, block in named if isinstance(block, Map)
    }
    assert {
        len(layer.places) for name, layer in maps.items() if name not in ("clusters.svg", "continuum.svg")
    } == {8}
    assert maps["speech.svg"].values.tolist() == [240] * 8 and set(maps["clusters-by-place.svg"].counts) == {
        14
    }
    by_place = discover(Survey.of(Corpus(crowd), "location", everyone=True)).maps()[1].markers
    assert maps["sound-1.svg"].shares == pytest.approx(by_place.shares)


def test_a_tie_is_not_called_a_win():
    assert str(Locator(Survey.of(speech([WORDS, WORDS, WORDS.replace("uo", "ua")])))("suo")).startswith(
        "Equally like s0, s1."
    )

"""A made-up country of 4 by 4 villages, with a woman and a man in each.

The west says ua for uo, and the north r for d, which the south drops. Women double a final a. Each speaker tosses
a coin once for whether to say iä for ie, so that this varies but has no pattern in space.
"""

import csv
import random
import shlex
from itertools import product

import pytest
from typer.testing import CliRunner

from dialect_norm import Corpus, Utterance
from dialect_norm.cli import app
from dialect_norm.dialectometry import Survey

WORDS = "suo tuo kuori nuori juoma sade kade pidin kuden veden tie pieni sieni mieli kala vene talo lumi"
FACTS = ("speaker", "location", "dialect_area", "latitude", "longitude")


@pytest.fixture(scope="session")
def country():
    chance, utterances = random.Random(0), []
    for row, column, sex in product(range(4), range(4), "fm"):
        changes = [("uo", "ua")] * (column < 2) + [("d", "r" * (row >= 2))] + [("ala", "alaa")] * (sex == "f")
        changes += [("ie", "iä")] * (chance.random() < 0.5)
        place = f"v{row}{column}", "SN"[row >= 2] + "EW"[column < 2], 61 + row / 2, 24.0 + column
        speaker = dict(zip(FACTS, (f"s{row}{column}{sex}", *place), strict=True))
        facts = {"sex": sex, "born": 1900 + 10 * row + column}
        for _ in range(20):
            standard = dialect = " ".join(chance.choices(WORDS.split(), k=6))
            for change in changes:
                dialect = dialect.replace(*change)
            utterances.append(Utterance(dialect.split(), standard.split(), facts=facts, **speaker))
    return Corpus(utterances)


@pytest.fixture(scope="session")
def survey(country):
    return Survey.of(country)


@pytest.fixture(scope="session")
def files(country, tmp_path_factory):
    """The speech with both layers and no coordinates, and the table of its speakers."""
    folder = tmp_path_factory.mktemp("country")
    speech = [(u.speaker, " ".join(u.dialect), " ".join(u.standard)) for u in country]
    speakers = dict.fromkeys((*(getattr(u, fact) for fact in FACTS), u.facts["sex"]) for u in country)
    for name, rows in (
        ("speech.csv", [("speaker", "dialect", "standard"), *speech]),
        ("speakers.csv", [(*FACTS, "sex"), *speakers]),
    ):
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
    return folder


@pytest.fixture
def run(files, tmp_path, monkeypatch):
    """Runs a command line in an empty folder. SPEECH and PLACED stand for the corpus without and with its table."""
    monkeypatch.chdir(tmp_path)
    speech = [str(files / "speech.csv")]
    names = {"SPEECH": speech, "PLACED": [*speech, "--speakers", str(files / "speakers.csv")]}

    def run(line, input=None):
        words = [part for word in shlex.split(line) for part in names.get(word, [word])]
        return CliRunner().invoke(app, words, input=input, catch_exceptions=False)

    return run


@pytest.fixture(scope="session")
def rows():
    def rows(path):
        with open(path, encoding="utf-8-sig", newline="") as file:  # noqa: PTH123
            return list(csv.DictReader(file))

    return rows

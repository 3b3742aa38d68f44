import json

import pytest

from dialect_norm.core.errors import DialectNormError


def rows(path):
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]


def test_induce_on_two_small_word_lists(run, tiny):
    for _ in range(2):  # The second run must not read the first one's output as a dictionary.
        run("induce tiny --source spa --target fra -o tiny/out.tsv --overwrite")
        header, *entries = rows(tiny / "out.tsv")
        assert header[:5] == ["source", "target", "pos", "confidence", "evidence"]
        evidence = {(row[0], row[1]): row[4] for row in entries}
        assert (
            evidence["perro", "chien"] == "eng:dog"
            and evidence["oso polar", "ours blanc"] == "eng:polar bear"
        )
        assert {("gato", "chat"), ("casa", "maison"), ("banco", "banque"), ("orilla", "rive")} <= set(
            evidence
        )
        assert "spelling" not in evidence.values()
    with pytest.raises(DialectNormError, match="already exists"):
        run("induce tiny --source spa --target fra -o tiny/out.tsv")


def test_several_targets(run, tiny, tmp_path):
    (tiny / "en-it.tsv").write_text("dog\tcane\n")
    run("induce tiny -s es -t fr,it -o out.tsv")
    assert {row[6] for row in rows(tmp_path / "out.tsv")[1:]} == {"fra", "ita"}
    run("induce tiny -s es -t fr -t it -o out.dix")
    assert "<l>perro</l><r>cane</r>" in (tmp_path / "out.spa-ita.dix").read_text()
    shown = [line.split()[:2] for line in run("lookup Perro tiny -s es").stdout.splitlines()]
    assert shown == [["eng", "dog"], ["fra", "chien"], ["ita", "cane"]]


def test_evaluate(run, tiny, tmp_path):
    (tmp_path / "es-fr.tsv").write_text("perro\tchien\norilla\trive\nmesa\ttable\n")
    held = json.loads(run("evaluate tiny es-fr.tsv -s es -t fr --method pivot --json --plot p.svg").stdout)[
        "pivot"
    ]
    assert (held["correct"], held["predicted"], held["gold"]) == (2, 3, 2)
    assert "Correct entries" in (tmp_path / "p.svg").read_text()
    run("induce tiny -s es -t fr --method pivot -o out.tsv")
    scored = json.loads(run("evaluate -s es -t fr --predictions out.tsv --gold es-fr.tsv --json").stdout)[
        "out.tsv"
    ]
    assert (scored["correct"], scored["predicted"], scored["gold"]) == (2, 3, 3)


def test_synonyms(run, tiny, tmp_path):
    (tiny / "es-it.tsv").write_text("banco\triva\norilla\triva\n")
    run("synonyms tiny --language es -o out.tsv")
    assert rows(tmp_path / "out.tsv")[1][:2] == ["banco", "orilla"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("induce tiny -s es -t de -o out.tsv", 'no dictionary has "deu". They have: eng, fra, spa'),
        ("induce tiny -s es -t spa -o out.tsv", "both spa"),
        ("induce tiny -s es -t fr -o out.pdf", "end it in .dix"),
        ("induce tiny -s es -t fr -o tiny", "holds other files"),
        ("induce tiny -s es -t fr -o out.tsv --method best", 'no method "best"'),
        ("induce tiny -s es -t fr -o out.tsv --method neural", "needs a model"),
        ("induce nothing -s es -t fr -o out.tsv", "no such file"),
        ("lookup pero tiny -s es", "The nearest are: perro"),
        ("evaluate tiny -s es -t fr", "no es-fr dictionary to hold out"),
        ("evaluate tiny -s es -t en", "no path from spa to eng"),
    ],
)
def test_mistakes_get_one_line(run, tiny, line, message):
    with pytest.raises(DialectNormError, match=message):
        run(line)

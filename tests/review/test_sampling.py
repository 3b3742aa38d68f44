from collections import Counter
from random import Random

import pytest

from dialect_norm import DialectNormError
from dialect_norm.review import Estimate, sample_questions


def answered(desk, sheet, rows=None):
    """The person knows that `kyl` is `kyllä`."""
    filled = [
        row | ({"correction": "kyllä"} if row["dialect"] == "kyl" else {"ok": "x"})
        if rows is None or n in rows
        else row
        for n, row in enumerate(desk.rows(sheet))
    ]
    return desk.save(sheet, filled)


@pytest.fixture
def talk(desk):
    return desk.sentences(*["mää oon nyt kyl"] * 50)


def test_an_answered_sample_gives_a_sentence_for_a_paper(desk, talk):
    sheet = desk.folder / "sample.xlsx"
    assert desk.run("review", talk, "--sample", 40, "--seed", 1, "-o", sheet).exit_code == 0
    wrong = sum(row["dialect"] == "kyl" for row in desk.rows(sheet))
    result = desk.apply(talk, answered(desk, sheet))
    assert result.stdout.startswith(
        f"In a random sample of 40 of the 200 words, {1 - wrong / 40:.1%} had the right"
    )
    assert result.stdout.endswith("and a person has checked 20.0% of all words.\n")
    assert " ".join(desk.layer(talk)).count("kyllä") == wrong > 0
    assert desk.apply(talk, sheet).stdout == result.stdout


def test_the_top_of_a_sample_is_a_sample_and_picked_rows_are_none(desk, talk):
    top = answered(desk, desk.ask(talk, "--sample", 40, "--seed", 1), set(range(25)) - {3})
    said = desk.apply(talk, top).stdout
    assert "sample of 24 of" in said and "allows for 1 undecided" in said
    picked = answered(desk, desk.ask(talk, "--sample", 40, "--seed", 2), range(0, 40, 3))
    assert desk.apply(talk, picked).stdout.startswith("No accuracy can be stated yet")


def test_every_word_is_as_likely_to_be_drawn(desk):
    path = desk.sentences("mää oon nyt", "kyl", "ja tiä")
    drawn = Counter(q.dialect for seed in range(300) for q in sample_questions(path, 2, seed=seed))
    assert len(drawn) == 6 and all(70 < count < 130 for count in drawn.values())
    assert len(sample_questions(path, 100)) == 6


@pytest.mark.parametrize(("size", "population"), [(100, 12_000), (300, 12_000), (200, 400)])
def test_the_interval_covers_the_accuracy_95_times_in_100(size, population):
    random, covered = Random(0), 0
    for _ in range(2000):
        right = round(random.uniform(0.7, 0.98) * population)
        found = sum(word < right for word in random.sample(range(population), size))
        low, high = Estimate(found, size, 0, population).interval
        covered += low <= right / population <= high
    assert 0.935 < covered / 2000 < 0.965


def test_options_that_would_bias_a_sample_are_refused(desk, talk):
    with pytest.raises(DialectNormError, match="draws from all words"):
        desk.ask(talk, "--sample", 5, "--below", 0.5)


@pytest.mark.parametrize("cells", [{"ok": "no"}, {"correction": "kyllä?"}])
def test_a_row_that_is_wrong_but_has_no_form_leaves_the_accuracy_open(desk, talk, cells):
    rows = desk.rows(sheet := desk.ask(talk, "--sample", 10))
    result = desk.apply(talk, desk.save(sheet, [row | {"ok": "x"} for row in rows[:9]] + [rows[9] | cells]))
    assert (result.exit_code, result.stdout) == (1, "") and "row 11" in result.stderr

import itertools
import math
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialect_norm import DialectNormError
from dialect_norm.generation import Dialectalizer, RuleDialectalizer, parse_rules, read_rules, rules_text
from dialect_norm.generation.rule_reading import bundled_text

SENTENCE = "Immer finden wir die schwarze{ADJ,Weak} Katze."
PLACES = "[places]\nBern = 46.95 7.45\nThun = 46.76, 7.63\n"


def by(text):
    return RuleDialectalizer(parse_rules(text))


@pytest.mark.parametrize(
    ("location", "expected"),
    [
        ("Bern", "Gäng fingen wir die schwarzi Katze."),
        ("zurich", "Immer finden wir die schwarz Katze."),
        ("Freiburg", "Geng finnen wir die schwarzi Katze."),
        ("Brig", "Immer finen wir die schwarz Katze."),
        ((47.3, 9.3), "All finden wir die schwarz Katze."),
        ("47,3; 9,3", "All finden wir die schwarz Katze."),
        ("47.3°N 9.3°E", "All finden wir die schwarz Katze."),
        ("Köniz", "Gäng fingen wir die schwarzi Katze."),
    ],
)
def test_the_three_kinds_of_rule(example, location, expected):
    assert example(SENTENCE, location).text == expected


@pytest.mark.parametrize(
    ("rules", "text", "expected"),
    [
        ("[words]\nab -> ande\n[inflection]\n-e -> -a\n[sounds]\nnd -> ng / _ a", "ab", "anga"),
        ("[words]\nab => ande\n[sounds]\nnd -> ng", "ab and", "ande ang"),
        ("[words]\nnicht mehr -> nüme\nnicht -> nid", "Nicht mehr, nicht, mehr", "Nüme, nid, mehr"),
        ("[words]\nzu -> z\nzu -> zue / ADV", "zu zu{ADV}", "z zue"),
        ("[words]\nja -> ∅", "ja er ist ja da ja.", "er ist da."),
        ("[sounds]\na -> e\ne -> i", "ae", "ei"),
        ("[sounds]\na -> e\n[sounds]\ne -> i", "ae", "ii"),
        ("[sounds]\nk -> gg\nk -> ch / # _\nck -> k", "kuckuk", "chukugg"),
        ("[sounds]\n∅ -> e / l _ {k, ch}", "melk milch alt", "melek milech alt"),
        ("[classes]\nS = sch s\nAny = S t\n[sounds]\na -> o / Any_#", "scha ta ha", "scho to ha"),
        ("[sounds]\nn -> 0 / _ # / VERB", "gehen{VERB} oben", "gehe oben"),
        (
            "[sounds]\nk -> ch",
            "Kino-Kasse KAKAO 3 km, UKW www.kino.ch k(h)ino",
            "Chino-Chasse CHACHAO 3 km, UKW www.kino.ch ch(h)ino",
        ),
        ("[words]\nab => a\natlas => altas\nsites => sits", "atlas sites", "altas sits"),
        ("respell = ß ss\n[words]\ngross -> grooss", "groß", "grooss"),
        ("[WORDS]\r\n  Immer → gäng 70 % , immer\r\n", "immer", "gäng"),
        ("[words]\n雨 だ -> 雨や", "今日は雨だ。", "今日は雨や。"),
        (PLACES + "[sounds]\na -> a: | o\n a:: Bern 2\n o:Thun", "tag", "ta:g"),
    ],
)
def test_what_rules_do(rules, text, expected):
    assert by(rules)(text).text == expected
    assert by(rules_text(parse_rules(rules)))(text).text == expected


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("immer -> gäng", r"line 1: .* under \[words\]"),
        ("[word]", "line 1: there is no section"),
        ("format = 3", "line 1: the rules: format 3 is newer"),
        ("caution = 2", "line 1: caution takes a number from 0 to 1"),
        ("# note\n\nbandwith = 3", "line 3: there is no setting"),
        ("[words]\nimmer gäng", "line 2: a rule has one arrow"),
        ("[words]\nimmer ->\n\nnie -> nie", "line 2: the rule has no variants"),
        ("[words]\nimmer -> gäng | ", "line 2: .* is not a variant"),
        ("[words]\nimmer -> gäng # Bern", "line 2: .* a comment on a line of its own"),
        ("[words]\nimmer -> gäng 70% | all 60%", "line 2: the shares add up to 130%"),
        ("[words]\nimmer -> gäng\nImmer -> all", "line 3: line 2 has a rule"),
        ("[words]\nimmer! -> gäng", "line 2: .* would never match"),
        ("[inflection]\ne -> i / V _", "line 2: a context belongs in"),
        ("[sounds]\nnd -> ng / V _ V", 'line 2: there is no class "V"'),
        ("[sounds]\nnd -> ng / a", 'line 2: a context has one "_"'),
        ("[sounds]\nnd -> ng / _ # a", "line 2: .* edge of the word"),
        ("[sounds]\nnd -> ng / [ae] _", "line 2: .* cannot stand in a context"),
        ("[places]\nBern = 146 7", "line 2: .* not a latitude"),
        (PLACES + "[words]\nimmer -> gäng\n gäng: Biel 3", 'line 6: there is no place "Biel"'),
        (PLACES + "[words]\nimmer -> gäng\n geng: Bern 3", 'line 6: .* has no variant "geng"'),
        (PLACES + "[words]\nimmer -> gäng\n gäng: Bern 3, Bern 1", "line 6: a place stands twice"),
        ("[words]\nimmer ->\n atlas = other.csv", "line 3: only rules that are read from a file"),
        ("# nothing", "holds no rule"),
    ],
)
def test_a_mistake_is_reported_with_its_line(rules, message):
    with pytest.raises(DialectNormError, match=message):
        parse_rules(rules)


PIECES = [
    "[words]\n",
    "[sounds]\n",
    "[places]\n",
    "a",
    "V",
    " -> ",
    "|",
    "/",
    "_",
    "#",
    "∅",
    ": ",
    "=",
    "5",
    "%",
    " ",
    "\n",
    "{",
    "}",
]


@given(st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from(["", "a -> ", "a -> e / "]))
def test_any_file_is_read_or_refused(text, start):
    try:
        dialectalizer = by("[sounds]\n" + start + text)
    except DialectNormError as error:
        assert "\n" not in str(error)
    else:
        assert 0 < dialectalizer("aha").n_best(1)[0][1] <= 1 + 1e-9


@given(st.text(st.sampled_from("abeI ßİ.,:-()\n\t1@中\u0301'")))
def test_what_no_rule_touches_stays_as_it_is(example, text):
    assert example(text, "Bern").text == text


def test_n_best_lists_the_likeliest_combinations(example):
    generated = example(SENTENCE, (47.0, 8.0))
    products = map(math.prod, itertools.product(*([f.probability for f in w.forms] for w in generated.words)))
    best = generated.n_best(100)
    assert [probability for _, probability in best] == pytest.approx(sorted(products, reverse=True))
    assert sum(probability for _, probability in best) == pytest.approx(1, abs=0.01)
    assert best[0][0] == generated.text


def test_samples_follow_the_probabilities_and_the_seed():
    generated = by("[words]\nimmer -> gäng 70% | geng | all")("immer")
    assert Counter(generated.samples(2000))["gäng"] == pytest.approx(1400, abs=70)
    assert generated.samples(20, seed=1) == generated.samples(20, seed=1) != generated.samples(20, seed=2)


def test_the_explanation_names_each_rule_and_its_line(example, example_file):
    (step,) = example("finden", "Bern").words[0].steps
    assert example_file.read_text("utf-8").splitlines()[step.rule.line - 1].startswith("nd -> ")
    assert f"line {step.rule.line}: nd -> ng / V _ V" in example("finden", "Bern").explanation()


def test_a_rule_without_evidence_nearby_yields_to_the_next():
    rules = "backoff = 0.2\nbandwidth = 5\n" + PLACES + "[words]\nmilch =>\n miuch: Thun 9\n[sounds]\ni -> e"
    assert [by(rules)("milch", place).text for place in ("Thun", "Bern")] == ["miuch", "melch"]


CAUTIOUS = (
    "caution = 0.3\nbackoff = 0.2\nbandwidth = 5\n"
    + PLACES
    + """
[words]
milch =>
 miuch: Thun 9
[sounds]
i -> e 55% | i
i -> e 90% | i / _ l
k -> ch 90% | k
"""
)


@pytest.mark.parametrize(
    ("word", "bold", "cautious"),
    [("milch", "melch", "miuch"), ("bis", "bes", "bis"), ("kalt", "chalt", "chalt")],
)
def test_caution_prefers_an_attested_form_or_the_word_itself_to_a_doubtful_new_one(word, bold, cautious):
    assert by(CAUTIOUS.replace("0.3", "0"))(word, "Bern").text == bold
    generated = by(rules_text(parse_rules(CAUTIOUS)))(word, "Bern")
    assert generated.text == cautious
    assert sum(form.probability for form in generated.words[0].forms) == pytest.approx(1, abs=0.01)


def test_a_loop_is_told_once_how_far_the_data_is_and_every_result_has_it(example, caplog):
    results = [example("immer", (46.7, 7.7)) for _ in range(3)]
    assert caplog.text.count("km away") == 1
    assert all("km away" in result.notes[0] for result in results)


def test_bundled_rules_read_on_demand_are_those_of_their_file():
    whole, deferred = parse_rules(bundled_text("slv")), read_rules("slv")
    assert rules_text(deferred) == rules_text(whole)
    assert [rule.line for rule in deferred.rules] == [rule.line for rule in whole.rules]


@pytest.mark.parametrize(
    ("location", "message"),
    [
        ((60.2, 24.9), r"is 1,\d+ km from .* nothing is known beyond"),
        ("Hamburg", "Hamburg: is 6.. km from Basel"),
        ("speaker:Zürch", 'unknown speaker "Zürch". The nearest names .* are: Zürich'),
        ("95, 7", "not a latitude"),
    ],
)
def test_a_place_without_data_gets_a_message(example, location, message):
    with pytest.raises(DialectNormError, match=message):
        example("immer", location)


def test_a_rule_takes_its_map_from_an_atlas(tmp_path):
    (tmp_path / "north.csv").write_text(
        "place,lat,lon,variant\nBasel,47.56,7.59,nimme\nLiestal,47.48,7.73,nümm", "utf-8"
    )
    (tmp_path / "my.rules").write_text(PLACES + "[words]\nnicht mehr ->\n  atlas = north.csv\n")
    dialectalizer = Dialectalizer.from_pretrained(tmp_path / "my.rules")
    assert [dialectalizer("nicht mehr", place).text for place in ("Basel", "Liestal")] == ["nimme", "nümm"]
    far = dialectalizer("nicht mehr", "Thun")
    assert far.text == "nicht mehr"
    assert "line 5: the atlas has no site near" in far.notes[0]
    (tmp_path / "north.csv").unlink()
    with pytest.raises(DialectNormError, match=r"line 6: .*north\.csv: No such file"):
        read_rules(tmp_path / "my.rules")


def test_the_sds_map_as_a_rule(sources, tmp_path):
    data = sources / "yvesscherrer/geolinguistik/handson/data"
    rules = (
        f"sites = {data}/sds-ortsnetz.txt\n[words]\nnicht mehr ->\n  atlas = {data}/4168_nicht_mehr_categ.txt"
    )
    (tmp_path / "sds.rules").write_text(rules)
    dialectalizer = Dialectalizer.from_pretrained(tmp_path / "sds.rules")
    assert [dialectalizer("nicht mehr", place).text for place in ("Zürich", (46.29, 7.88))] == [
        "nüme",
        "nimee",
    ]
    with pytest.raises(DialectNormError, match="several sites"):
        dialectalizer.locate("Aesch")


def test_dotted_abbreviations_stay_though_their_letters_have_rules():
    dialectalizer = by("[words]\nz -> zet\nb -> bee\nimmer -> gäng\n")
    assert dialectalizer("z.B. immer, z. B. ein z. Immer.").text == "z.B. gäng, z. B. ein zet. Gäng."


def test_swapped_coordinates_are_pointed_out():
    with pytest.raises(DialectNormError, match="Give the latitude first"):
        by(PLACES + "[words]\nimmer -> gäng\n")("immer", "7.45,46.95")


def test_a_name_stays_where_the_text_uses_it_for_a_speaker():
    rules = by("[words]\nhaus -> huus")
    assert [said.text for said in rules.stream(["Haus: Haus", "Keller: Haus"])] == [
        "Haus: Huus",
        "Keller: Huus",
    ]
    assert rules("Haus: Haus").text == "Huus: Huus"

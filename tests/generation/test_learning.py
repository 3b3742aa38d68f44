from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.generation import generating, nearest_look_up, score_system, within_reach
from dialect_norm import Corpus, DialectNormError, Utterance
from dialect_norm.benchmark.build import build_benchmark
from dialect_norm.corpora.reversal import reversed_corpus
from dialect_norm.formats import read_corpus
from dialect_norm.generation import Dialectalizer, RuleDialectalizer, learn_rules, parse_rules, rules_text
from dialect_norm.generation.synthetic import generate_corpus


def learned(corpus):
    """By way of the file, which is what users get."""
    return RuleDialectalizer(parse_rules(rules_text(learn_rules(corpus))))


def test_learned_rules_tell_places_apart_and_reach_new_words(two_dialects):
    dialectalizer = learned(two_dialects)
    text = "Minä olen talossa, vuori!"
    assert dialectalizer(text, "Ylä").text == dialectalizer(text, "speaker:s1").text == "Mä oon talos, vuari!"
    assert dialectalizer(text, (61.1, 25.0)).text == text
    shares = dialectalizer.word_map("suo").markers
    assert [shares.variants[row.argmax()] for row in shares.shares] == ["suo", "sua"]


def test_places_without_coordinates_can_still_be_named(two_dialects):
    dialectalizer = learned(Corpus([replace(u, latitude=None, longitude=None) for u in two_dialects]))
    assert [dialectalizer("suo", place).text for place in ("Ylä", "Ala")] == ["sua", "suo"]
    with pytest.raises(DialectNormError, match="have no coordinates"):
        dialectalizer("suo", (62, 25))


def test_a_context_is_learned_where_it_matters():
    stems = [a + b for a in "bdfglmrs" for b in "aeiou"]
    pairs = [("ch" + stem, "k" + stem) for stem in stems] + [(stem + "gg", stem + "k") for stem in stems]
    dialectalizer = learned(Corpus([Utterance([d], [s]) for d, s in pairs]))
    assert dialectalizer("klamuk").text == "chlamugg"


def test_a_contraction_competes_with_the_separate_words():
    said = [Utterance(["hani"], ["habe ich"]), *[Utterance(["ha", "ig"], ["habe", "ich"])] * 3]
    (first, most), (second, least) = learned(Corpus(said))("habe ich").n_best(2)
    assert (first, second) == ("ha ig", "hani")
    assert most > 2 * least


def test_swiss_rules_read_both_spellings_of_ss_whichever_the_corpus_has():
    said = [Utterance(["wäiss", "grooss"], ["weiss", "groß"], language="gsw")]
    assert learned(Corpus(said))("weiß weiss groß gross").text == "wäiss wäiss grooss grooss"


def test_namesakes_stay_apart():
    said = [
        Utterance([form], ["ei"], location="Vik", latitude=at, longitude=8)
        for form, at in (("ai", 59), ("e", 66))
    ]
    dialectalizer = learned(Corpus(said))
    assert [dialectalizer("ei", (at, 8)).text for at in (59, 66)] == ["ai", "e"]


AWKWARD = st.text(st.sampled_from("aaekL -:,|#0=>[.'1\u0301"), min_size=1, max_size=5)


@settings(max_examples=100)
@given(st.lists(st.tuples(AWKWARD, AWKWARD, AWKWARD), max_size=6))
def test_rules_from_any_corpus_read_back(rows):
    said = [
        Utterance([d, "ja"], [s, "ja"], location=place, speaker=d) for d, s, place in [("a", "a", "x"), *rows]
    ]
    text = rules_text(learn_rules(Corpus(said)))
    assert rules_text(parse_rules(text)) == text


def test_reversal_keeps_every_word():
    (turned,) = reversed_corpus(
        Corpus([Utterance(["hani", "z", "obe", "i lag"], ["habe ich", "abends", "", "i lag"])])
    )
    assert turned.dialect == ["habe", "ich", "abends", "i", "lag"]
    assert turned.standard == ["hani", "", "z obe", "i", "lag"]


def test_generated_data_has_the_speakers_own_dialect(two_dialects):
    generated = generate_corpus(["nuori suo.", ""] * 100, two_dialects)
    assert {tuple(u.standard) for u in generated} == {("nuori", "suo")}
    right = sum(u.dialect[1] == ("sua" if u.location == "Ylä" else "suo") for u in generated)
    assert len(generated) == 100 and right > 85


@pytest.mark.parametrize(
    ("name", "word", "forms"),
    [
        ("gsw", "viel", {"Bern": "viu", "Zürich": "vil"}),
        ("fin", "metsä", {"Sotkamo": "mehtä", "Lieto": "mettä"}),
        ("nor", "jeg", {"Bergen": "eg", "Trondheim": "æ"}),
        ("slv", "sem", {"Ljubljana": "sem", "Ljutomer": "sen"}),
    ],
)
def test_the_bundled_rules_know_the_textbook_differences(name, word, forms):
    dialectalizer = Dialectalizer.from_pretrained(name)
    assert {place: dialectalizer(word, place).text for place in forms} == forms


def test_the_swiss_rules_have_everyday_words():
    said = Dialectalizer.from_pretrained("gsw")("Ich war gestern krank. Weißt du, ich mag dich.", "Bern")
    assert said.text.startswith("I war geschter chrank. Weisch du") and said.text.endswith(" di.")


def test_geography_pays_at_places_that_were_never_seen(sources, tmp_path):
    """A guard on a quarter of train and validation. benchmarks/generation.py gives the figures, on test."""
    build_benchmark(tmp_path / "data", ["skn3a"], allow_unofficial=True)
    train, dev = (
        Corpus(read_corpus(tmp_path / "data", config="skn3a", split=split).utterances[::4])
        for split in ("train", "validation")
    )
    dialectalizer = learned(train)
    dev = within_reach(dev, dialectalizer)
    rules, pooled, look_up = (
        score_system(system, dev).value
        for system in (
            generating(dialectalizer),
            generating(dialectalizer, False),
            nearest_look_up(train, True),
        )
    )
    assert rules < 0.85 * pooled
    assert rules < look_up

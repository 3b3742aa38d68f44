import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialect_norm import DialectNormError
from dialect_norm.alignment import word_lattice, words
from dialect_norm.alignment.words import align_words, join_forms
from dialect_norm.formats.documents.norm import read_norm


@pytest.mark.parametrize(
    ("dialect", "standard", "expected"),
    [
        ("mä|oon|kotona", "minä olen kotona", "minä|olen|kotona"),
        ("dasch|guet", "das ist gut", "das ist|gut"),
        ("geschter|hämmer|gschaffet", "gestern haben wir geschafft", "gestern|haben wir|geschafft"),
        ("es|isch|wunder|schöön|gsii", "es ist wunderschön gewesen", "es|ist|wunderschön||gewesen"),
        ("dasch|wunder|schöön", "das ist wunderschön", "das ist|wunderschön|"),
        ("to|je|es|o|es|klic", "to je esoes klic", "to|je|esoes|||klic"),
        ("ja vell|de|va|i fjoL", "ja vel det var i fjor", "ja vel|det|var|i fjor"),
        ("se|öö|lähti|kottiin", "se lähti kotiin", "se||lähti|kotiin"),
        ("Dasch|GUET", "Das  ist\tgut!", "Das ist|gut!"),
        ("nii", "niin se oli silloin ennen", "niin se oli silloin ennen"),
        ("a|b", " ", "|"),
        ("雨|や|け|ど|行|く|で|。", "雨だけれど行くよ。", "雨|だ|けれ|ど|行|く|よ|。"),
        ("雨|や|け|ど", "雨 だ け れ ど", "雨|だ|けれ|ど"),
        ("DVD|見|た|で", "DVD を見たよ", "DVDを|見|た|よ"),
        ("ほんま|に|寒い|わ", "本当 に 寒い よ", "本当|に|寒い|よ"),
        ("今日|めっちゃ|寒い|わ", "今日とても寒いよ", "今日|とても|寒い|よ"),
    ],
)
def test_each_token_gets_its_part(dialect, standard, expected):
    assert align_words([dialect.split("|")], [standard]) == [expected.split("|")]


tokens = st.lists(st.text("abä, 雨や\u0301", max_size=5), min_size=1, max_size=9)
utterances = st.lists(st.tuples(tokens, st.text("abä,  \n雨だ。\u0301", max_size=40)), max_size=5)


@given(utterances, st.booleans())
def test_no_text_is_lost_or_moved(pairs, learn):
    aligned = align_words([source for source, _ in pairs], [target for _, target in pairs], learn)
    for (source, target), forms in zip(pairs, aligned, strict=True):
        assert len(forms) == len(source)
        assert "".join("".join(forms).split()) == "".join(target.split())
        if not set(target) & set("雨だ。"):
            assert " ".join(forms).split() == target.split()


@given(utterances)
def test_without_learning_no_pair_affects_another(pairs):
    together = align_words([source for source, _ in pairs], [target for _, target in pairs])
    assert together == [align_words([source], [target])[0] for source, target in pairs]


def test_learning_links_words_that_look_nothing_alike():
    sources = [["la", "fia", verb] for verb in ("canta", "bala", "rid", "parla")] + [["za", "fia", "dorm"]]
    targets = [f"la ragazza {verb}" for verb in ("canta", "balla", "ride", "parla")] + ["ragazza dorme"]
    assert align_words(sources, targets)[-1] == ["ragazza", "", "dorme"]
    assert align_words(sources, targets, learn=True)[-1] == ["", "ragazza", "dorme"]


def test_a_line_of_many_windows_and_batches_stays_in_step(monkeypatch):
    monkeypatch.setattr(words, "WINDOW", 400)
    monkeypatch.setattr(word_lattice, "BATCH", 100)
    pairs = [
        ("dasch", "das ist"),
        ("huus", "haus"),
        ("chind", "kind"),
        ("wält", "welt"),
        ("truurig", "traurig"),
    ]
    source, forms = zip(*random.Random(0).choices(pairs, k=3000), strict=True)
    assert align_words([source], [" ".join(forms)]) == [list(forms)]


@pytest.mark.parametrize(("token_count", "word_count"), [(2, 30_000), (30_000, 2)])
def test_sides_of_very_unequal_length(token_count, word_count):
    (forms,) = align_words([["talos"] * token_count], ["talossa " * word_count])
    assert len(forms) == token_count
    assert " ".join(forms).split() == ["talossa"] * word_count


def test_text_with_no_token_to_take_it_is_an_error():
    assert align_words([[]], [""]) == [[]]
    with pytest.raises(DialectNormError, match="utterance 2: has standard text"):
        align_words([["a"], []], ["a", "b"])
    with pytest.raises(DialectNormError, match="1 dialect utterances cannot pair with 2"):
        align_words([["a"]], ["a", "b"])


def test_forms_are_joined_as_their_script_is_written():
    assert join_forms(["das ist", "", "gut"]) == "das ist gut"
    assert join_forms(["雨", "", "だ", "。", "New York", "へ"]) == "雨だ。New Yorkへ"


@pytest.mark.parametrize("config", ["archimob1a", "gos1a", "skn1a", "ndc1a"])
def test_the_benchmarks_own_alignment_is_recovered(sources, config):
    corpus = read_norm(sources / "Helsinki-NLP/dialect-to-standard/data" / config / "dev.norm")
    aligned = align_words([u.dialect for u in corpus], [" ".join(u.standard) for u in corpus])
    same = [
        a == b
        for u, forms in zip(corpus, aligned, strict=True)
        for a, b in zip(u.standard, forms, strict=True)
    ]
    assert sum(same) / len(same) > 0.995

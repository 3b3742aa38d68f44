import textwrap
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialect_norm.alignment.sentences.shared_words import translate
from dialect_norm.corpora.parallel.cleaning import clean_text
from dialect_norm.corpora.parallel.sentences import sentence_starts, tokenize
from dialect_norm.corpora.parallel.truecasing import Truecaser, truecase_pair
from dialect_norm.text.words import split_words

messy = st.lists(st.sampled_from([*'aB3 .,!«"\n()-:。語', "ja ", "(.)", "((a b))", "Anna: ", "z.B."])).map(
    "".join
)


def sentences(raw):
    clean = clean_text(raw)
    return [clean.text[a:b].strip() for a, b in pairwise([*sentence_starts(clean)[0], len(clean.text)])]


@pytest.mark.parametrize(
    "expected",
    [
        ["Er kam am 3. Mai zu Dr. Huber.", "Es kostet 3.50 Fr. oder z.B. Brot!", "«Wirklich?»", "Ja."],
        ["das isch guet.", "jo (.) gäll?", "nei"],
        ["Das war 1939.", "«Wer?» fragte sie.", "A. Meier … weiss es."],
    ],
)
def test_sentences_are_split(expected):
    assert sentences(" ".join(expected)) == expected


def test_a_script_without_spaces_is_split():
    assert sentences("ほんまに。「何？」ええよ") == ["ほんまに。", "「何？」", "ええよ"]


def test_clean_up():
    assert sentences("\ufeffﬁ\u200bne\u00a0 a\u0308\x07\t\x1b[32mso\r\n\r\nWo\u00adrt") == [
        "fine ä so",
        "Wort",
    ]


def test_wrapped_lines_and_broken_words_are_joined():
    lines = [
        "Titel",
        "",
        "Wir fahren heute mit der alten Eisen-",
        "bahn nach Hause. Dort wartet eine E-",
        "Mail auf uns, die wir noch am spaeten",
        "Abend lesen.",
    ]
    assert sentences("\n".join(lines)) == [
        "Titel",
        "Wir fahren heute mit der alten Eisenbahn nach Hause.",
        "Dort wartet eine E-Mail auf uns, die wir noch am spaeten Abend lesen.",
    ]


def test_wrapping_changes_no_sentence():
    expected = [f"Das ist der {'sehr ' * (n % 7)}lange Satz hier." for n in range(30)]
    assert sentences(textwrap.fill(" ".join(expected), 50)) == expected


@given(messy)
def test_no_letter_is_lost(raw):
    if not any(clean_text(raw).speakers):
        assert list(filter(str.isalnum, "".join(sentences(raw)))) == list(filter(str.isalnum, raw))
    assert all(sentences(raw))


@pytest.mark.parametrize(
    ("sentence", "tokens"),
    [
        ('Er sagte, "nein!"', 'Er sagte , " nein ! "'),
        ("am 3. Mai 1.000,50 Fr., gell...", "am 3. Mai 1.000,50 Fr. , gell ..."),
        ("ja:: (0.5) .hh ((lacht, laut)) ge- so.", "ja:: (0.5) .hh ((lacht, laut)) ge- so ."),
    ],
)
def test_tokens(sentence, tokens):
    assert tokenize(sentence) == tokens


@given(messy.map(lambda text: " ".join(text.split())))
def test_tokenizing_changes_no_word(sentence):
    assert tokenize(sentence).replace(" ", "") == sentence.replace(" ", "")
    assert split_words(tokenize(sentence), speaker=False) == split_words(sentence, speaker=False)


GERMAN = Truecaser.fit(["Und das Haus ist gross, und der Tisch ist blau.", "Er sagt: Das ist hell in Bern."])


@pytest.mark.parametrize(
    ("sentence", "keeps"),
    [
        ("Das geht", False),
        ("«Haus» heisst es", True),
        ("Haustisch", True),
        ("Hausblau ist es", False),
        ("Bern-blau", True),
        ("DVD", True),
        ("Unbekannt", None),
        ("1939 war es", None),
    ],
)
def test_first_words_are_judged_by_the_text_or_by_their_parts(sentence, keeps):
    assert GERMAN.keeps_capital(sentence) is keeps


def test_an_unknown_first_word_follows_the_other_side():
    casers = Truecaser({}), GERMAN
    assert truecase_pair(("«Dasch so", "«Das ist so"), casers) == ("«dasch so", "«das ist so")
    assert truecase_pair(("Bärn", "Bern"), casers) == ("Bärn", "Bern")


def test_shared_words_cover_compounds_and_leave_numbers():
    pairs = [("huus tüür 12", "haus tür zwölf")] * 2 + [("einisch", "einmal")]
    assert translate(["huustüür 12 einisch huus"], pairs, respell=False) == ["haustür 12 einisch haus"]

"""What stands between a model's readings and the text, on a model whose readings are given."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialect_norm import Corpus, Normalizer, Utterance
from dialect_norm.models.folder import ModelInfo
from dialect_norm.text.casing import Capital
from dialect_norm.text.letters import UsualLetters
from dialect_norm.text.text_forms import TextForms
from dialect_norm.training.preparation.description import noun_weights
from dialect_norm.training.preparation.mixture import TrainingSource

LETTERS = "abcdefghijklmnoprstuvwzäöü-"
READINGS = {
    "mer": [("wir", 0.99)],
    "gross": [("gross", 0.99)],
    "schtrass": [("strasse", 0.95)],
    "zit": [("zeit", 0.9)],
    "brrz": [("birz", 0.1), ("brz", 0.05)],
    "nord-süd": [("nordsüd", 0.8), ("nord-süd", 0.2)],
    "haʕs": [("haus", 0.9), ("haʕs", 0.04)],
    "abe": [("abhin", 0.45), ("abend", 0.3), ("hinunter", 0.2)],
    "huus": [("haus", 0.99)],
}


class Given:
    known_words, vocabulary = {"mer", "huus"}, {"gross", "zeit", "café"}

    def __init__(self, **info):
        self.info = ModelInfo("given", characters=LETTERS, cautious=True, **info)

    def predict(self, utterances, dialects, capitals):
        self.capitals = capitals
        return [[READINGS.get(word, [(word, 0.9)]) for word in words] for words in utterances]


@pytest.mark.parametrize(
    ("text", "standard"),
    [
        ("mər", "wir"),
        ("groß", "groß"),
        ("Schtraß", "Straße"),
        ("Zyt", "Zeit"),
        ("grôss", "gross"),
        ("café", "café"),
        ("Šiška", "Šiška"),
        ("ʃtrass", "strasse"),
        ("Nord-Süd", "Nord-Süd"),
        ("mer :D ;-P xD mer:D", "wir :D ;-P xD wir:D"),
    ],
)
def test_letters_hyphens_and_emoticons(text, standard):
    assert Normalizer(Given())(text).text == standard


@pytest.mark.parametrize("word", ["brrz", "haʕs", "привет", "vaa'an"])
def test_a_word_that_is_not_read_credibly_stays_and_is_doubtful(word):
    (token,) = Normalizer(Given())(word).tokens
    assert token.standard == word and token.confidence < 0.1


def test_numbers_are_certain():
    assert Normalizer(Given())("12 b52").tokens[1].confidence == 1


def test_two_spellings_of_one_form_share_their_probability():
    (token,) = Normalizer(Given(text_forms={"abhin*": "hinunter*"}))("abe").tokens
    assert (token.standard, token.confidence) == ("hinunter", pytest.approx(0.65))
    forms = TextForms({"gan": "gehen", "an*": "x*", "anhin*": "hin*", "*lugt": "*schaut"})
    assert forms.respell("gan ganz anhingelugt") == "gehen ganz hingeschaut"


def test_the_model_is_told_the_capitals():
    model = Given()
    Normalizer(model)("Mer Huus. Mer UNO mer\nMER HUUS")
    assert model.capitals == [[Capital.FIRST, Capital.INSIDE, Capital.FIRST, Capital.ALL, 0], [0, 0]]


def test_nouns_get_capitals_by_their_ending_and_context():
    def sources(lines):
        return [TrainingSource(Corpus([Utterance(line.split(), line.split()) for line in lines]))]

    stems = [a + b for a in "bdfgklmnrt" for b in ("ald", "ill", "ock", "und", "eid")]
    lines = [f"wir {stem}en die {stem.title()}ung im Haus" for stem in stems]
    lines += ["ja wir essen gern", "ja das Essen schmeckt", "ja Sie sind da"] * 20
    assert not noun_weights(sources([line.lower() for line in lines * 30]))
    normalizer = Normalizer(Given(nouns=noun_weights(sources(lines * 30))))
    assert normalizer("mer essen das essen im huus").text == "wir essen das Essen im Haus"
    assert normalizer("ja sie zeigen die zeitung").text == "ja sie zeigen die Zeitung"
    assert normalizer("die Zeitung im haus").text == "die Zeitung im haus"
    assert normalizer("Ja das essen schmeckt.").text == "Ja das essen schmeckt."


@given(st.text("abßéšyøñ", min_size=1, max_size=12))
def test_a_name_that_the_model_copies_keeps_every_letter(word):
    letters = UsualLetters(LETTERS, ())
    assert letters.restore(word, letters.respell(word), name=True) == word

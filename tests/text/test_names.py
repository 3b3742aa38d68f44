import pytest

from dialect_norm import Corpus, Normalizer, Utterance
from dialect_norm.models.baselines import MostFrequent

EVERYDAY = [("mä", "minä"), ("oon", "olen"), ("ja", "ja"), ("talos", "talossa"), ("huus", "haus")]
RARE = [("ä", "minä"), ("eu", "au"), ("suas", "suossa"), ("Turust", "Turusta")]
GUESSES = {
    "mia": "minä",
    "eun": "en",
    "usa": "osa",
    "talosa": "talossa",
    "porist": "porista",
    "huuus": "haus",
}


class Guessing(MostFrequent):
    """Also changes words that it has not seen, as a trained model does."""

    def predict(self, utterances, dialects):
        known = super().predict(utterances, dialects)
        return [
            [[(GUESSES[word], 1.0)] if word in GUESSES else forms for word, forms in zip(*row, strict=True)]
            for row in zip(utterances, known, strict=True)
        ]


def trained(capitalised=(("Pori", "Pori"),) * 10, **options):
    pairs = [*EVERYDAY * 200, *RARE, *capitalised]
    model = MostFrequent.fit(Corpus([Utterance(*map(list, zip(*pairs, strict=True)))]))
    model.__class__ = Guessing
    return Normalizer(model, **options)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("mä oon EU:n talos", "minä olen EU:n talossa"),
        ("EU ja USA.", "EU ja USA."),
        ("MÄ oon SUAS ja TALOSA", "MINÄ olen SUOSSA ja TALOSSA"),
        ("Anna:\tMÄ OON USA", "Anna:\tMINÄ OLEN OSA"),
        ("Ä OON", "MINÄ OLEN"),
        ("Ä oon", "Minä olen"),
        ("mä ja Mia, Mia ja mia", "minä ja Mia, Mia ja minä"),
        ("Mia oon. Mia oon (.) Mia oon", "Minä olen. Minä olen (.) Minä olen"),
        ("ja Mä oon Turust ja Porist", "ja Minä olen Turusta ja Porista"),
    ],
)
def test_abbreviations_and_names_stay_and_other_capitals_are_normalized(text, expected):
    normalizer = trained()
    assert normalizer(text).text == expected
    if ":" not in text.split()[0]:
        (tokens,) = normalizer.stream_tokens([text.split()])
        assert " ".join(token.standard for token in tokens) == expected


@pytest.mark.parametrize("capitalised", [[], [("Lüüt", "Leute")] * 150])
def test_nouns_are_normalized_where_a_capital_marks_no_name(capitalised):
    assert trained(capitalised)("ja Huuus").text == "ja Haus"


def test_a_kept_word_is_doubtful_and_has_the_models_form_as_an_alternative():
    token = trained()("ja Mia").tokens[1]
    assert (token.standard, token.confidence, token.alternatives) == ("Mia", 0.5, (("Minä", 0.5),))


def test_the_word_list_wins_and_corpora_are_scored_without_the_rule():
    assert trained(word_list={"mia": "miia"})("ja Mia").text == "ja Miia"
    (tokens,) = trained().stream_tokens([["ja", "Mia", "USA"]], as_corpus=True)
    assert [token.standard for token in tokens] == ["ja", "Minä", "Osa"]


def test_the_rule_survives_saving_and_a_little_more_training(tmp_path):
    normalizer = trained()
    normalizer.save_pretrained(tmp_path / "model")
    info = Normalizer.from_pretrained(tmp_path / "model").info.after(Corpus([Utterance(["sä"], ["sinä"])]))
    assert info.casing.marks_names and info.casing.common == normalizer.info.casing.common

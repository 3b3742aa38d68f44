import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialect_norm import Corpus, DialectNormError, Normalizer, Utterance
from dialect_norm.models.baselines import MostFrequent
from dialect_norm.models.windows import WINDOW
from dialect_norm.text.words import speaker_code, split_words

PAIRS = [
    ("mä", "minä"), ("oon", "olen"), ("talos", "talossa"), ("syänys", "syönyt"), ("ettei", "että ei"),
    ("devede", "DVD"), ("lit'n", "liten"), ("ikkj-", "ikk-"), ("ka", "mikä"), ("w", "wir"), ("h", "hän"),
    ("lyäδs", "lyödä"), ("com", "kom"), ("a", "ja"), ("bufgcz", "x"),
]  # fmt: skip


def lookup(pairs=PAIRS, **options):
    corpus = Corpus([Utterance([word for word, _ in pairs], [form for _, form in pairs])])
    return Normalizer(MostFrequent.fit(corpus), **options)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mä oon talos.", "Minä olen talossa."),
        ("MÄ OON", "MINÄ OLEN"),
        ("Ettei devede", "Että ei DVD"),
        ('"mä," (oon)... talos?!', '"minä," (olen)... talossa?!'),
        ("  mä\t\toon \r\n\r\n\ntalos\n", "  minä\t\tolen \r\n\r\n\ntalossa\n"),
        ("mä 12 3,5 1960-talos a4", "minä 12 3,5 1960-talos a4"),
        ("mä https://a.com/oon?ka=mä www.ka.fi oon@ka.com ka.com @oon #oon", None),
        ("mä😀oon ❤️ 👩‍👩‍👧", "minä😀olen ❤️ 👩‍👩‍👧"),
        ("mä привет δεν 你好 oon", "minä привет δεν 你好 olen"),
        ("lit’n lit'n", "liten liten"),
        ("McDonald iPhone", "McDonald iPhone"),
        ("taLOS", "taLOSSA"),
        ("mä # (.) oon (0.5) * talos", "minä # (.) olen (0.5) * talossa"),
        ("[mä oo]n ta::los mä:::", "[minä ole]n ta::lossa minä:::"),
        ("[mä][oon] mä=oon mä_oon mä/oon", "[minä][olen] minä=olen minä_olen minä/olen"),
        ("ta(h)los ta(0.5)los (h) °h", "ta(h)lossa ta(0.5)lossa (h) °h"),
        ("w/ ka- ka ikkj- ikkj/", "w/ ka- mikä ikk- ikk/"),
        ("mä((oon ka)) <<ka> oon> {ka}", "minä((oon ka)) <<ka> olen> {ka}"),
        ("A: a\nKa: ka\n*W: w\nka_01a ka\nA\ta", "A: ja\nKa: mikä\n*W: wir\nka_01a mikä\nA\tja"),
        ("a*** ***a oon--ka", "a*** ***a olen--mikä"),
        ("Talos\toon\nTalos\toon\tmä", "Talos\tolen\nTalossa\tolen\tminä"),
        ("<i>Mä oon</i> <ka oon> <b>w</b>", "<i>Minä olen</i> <mikä olen> <b>wir</b>"),
        ("", ""),
    ],
)
def test_what_survives(text, expected):
    assert lookup()(text).text == (text.replace("mä", "minä", 1) if expected is None else expected)


def test_every_token_keeps_its_place():
    text = "Mä, 12 oon ettei 😀"
    tokens = lookup()(text).tokens
    assert [token.standard for token in tokens] == ["Minä", "12", "olen", "että ei", "😀"]
    assert all(text[token.start : token.end] == token.dialect for token in tokens)


def test_decomposed_accents_read_as_composed():
    assert lookup()(unicodedata.normalize("NFD", "Mä oon syänys")).text == "Minä olen syönyt"


def test_given_tokens_get_one_answer_each():
    (tokens,) = lookup().stream_tokens([["Mä,", "", "oon talos", "((ka", "ka))", "[ka"]])
    assert [token.standard for token in tokens] == ["Minä,", "", "olen talossa", "((ka", "ka))", "[mikä"]


def test_a_corpus_that_lowers_names_does_so_only_when_scored():
    normalizer = lookup([(f"Bled{letter}", f"bled{letter}u") for letter in "abcdefghijklmnopqrstuvxyz"])
    assert normalizer("Bleda").text == "Bledau"
    assert next(normalizer.stream_tokens([["Bleda"]], as_corpus=True))[0].standard == "bledau"


def test_a_sentences_capital_is_not_learned_as_a_spelling():
    corpus = Corpus([Utterance(["mä", "oslos"], ["Minä", "Oslossa"], verbatim=False)])
    assert Normalizer(MostFrequent.fit(corpus))("oslos mä").text == "Oslossa minä"


def test_a_capital_that_is_a_sound_is_not_kept():
    normalizer = lookup([(f"bL{vowel}", f"bl{vowel}") for vowel in "aeiouy"])
    assert normalizer("bLi BLI BoL BiLee").text == "bli BLI Bol BiLee"


def test_apostrophes_that_the_model_never_saw():
    normalizer = lookup([("d", "die"), ("frau", "frau"), ("gaht", "geht"), ("s", "es")])
    assert normalizer("D’Frau gaht's, 'gaht' gaht'saa").text == "Die Frau geht es, 'geht' gaht'saa"


def test_a_word_lists_punctuation_is_not_doubled():
    listed = {"esim.": "esim.", "gaht's": "geht es", "züri-see": "zürichsee"}
    assert (
        lookup([("gaht", "gat")], word_list=listed)("esim. gaht's züri-see").text == "esim. geht es zürichsee"
    )


def test_a_string_is_not_taken_for_a_list():
    with pytest.raises(TypeError, match="not one str"):
        lookup().stream("mä oon")
    with pytest.raises(TypeError, match="list of tokens"):
        list(lookup().stream_tokens(["mä", "oon"]))


def test_unknown_characters_are_listed_until_a_table_covers_them():
    plain, mapped = lookup(), lookup(character_table={"æ": "ä", "O:": "oo", "@": "e"})
    assert plain("mæ mæ").text == "mæ mæ"
    assert plain.unknown_characters == {"æ": 2}
    assert mapped("Mæ O:n, @tt@i").text == "Minä Olen, että ei"
    assert not mapped.unknown_characters


def test_the_word_list_wins():
    normalizer = lookup(word_list={"MÄ": "mie", "oon talos": "asun", "5i": "viisi", "δεν": "ei"})
    result = normalizer("Mä oon talos, mä oon 5i δεν")
    assert result.text == "Mie asun, mie olen viisi ei"
    assert result.tokens[0].confidence == 1


def test_a_line_of_any_length():
    repeats = 110 * WINDOW + 1
    assert lookup()("mä oon talos " * repeats).text == "minä olen talossa " * repeats


def test_texts_stream_lazily():
    def endless():
        while True:
            yield "mä oon"

    assert next(lookup().stream(endless())).text == "minä olen"


def test_scripts_without_spaces_are_read_by_character():
    assert split_words("そうやな。OK") == ["そ", "う", "や", "な", "OK"]
    assert lookup([("そ", "そ"), ("う", "う"), ("や", "だ"), ("な", "ね")])("そうやな。").text == "そうだね。"


@pytest.mark.parametrize(
    ("line", "code"), [("A: ja", "A"), ("*CHI:\tja", "CHI"), ("aal_01um ja", "aal_01um"), ("ja: nei", None)]
)
def test_speaker_codes(line, code):
    assert speaker_code(line) == code


def test_labels(toy_corpus):
    labels = MostFrequent.fit(toy_corpus).info.labels
    assert labels.resolve("ylä") == "location:Ylä"
    assert labels.members["area:North"] == labels.members["speaker:s1"] + labels.members["speaker:s2"]
    with pytest.raises(DialectNormError, match=r"unknown dialect.*are: area:North"):
        labels.resolve("Nort")
    clash = labels.extended([Utterance([], speaker="North")])
    with pytest.raises(DialectNormError, match="area:North, speaker:North"):
        clash.resolve("North")


@given(st.text(st.characters(exclude_categories=["L", "M", "Cs"])))
def test_text_without_letters_is_untouched(text):
    assert lookup()(text).text == text


@given(st.text(st.characters(exclude_characters="DLNRST", exclude_categories=["Cs"])))
def test_a_model_that_changes_nothing_loses_nothing(text):
    """But for the capitals that stand for a sound."""

    def composed(string):
        return unicodedata.normalize("NFC", string)

    assert composed(
        lookup([("abcdefghijklmnopqrstuvwxyz", "abcdefghijklmnopqrstuvwxyz")])(text).text
    ) == composed(text)

import time

import pytest
import regex

from dialect_norm import Corpus, DialectNormError, Normalizer, Utterance
from dialect_norm.models.baselines import MostFrequent
from dialect_norm.text import markup as markup_module
from dialect_norm.text.casing import Capital, Casing, capitals_of
from dialect_norm.text.conventions import MARKS, Kind
from dialect_norm.text.markup import Markup
from dialect_norm.text.words import split_words

# Each code is also a word here, so that one that is read shows.
CODES = "u l x c d s h hh mt heh hah www xxx com int eng b a ei hm yyy nauraa öö kuvaa aune mäki pena v"
PAIRS = [
    ("sä", "sinä"), ("oot", "olet"), ("kyläs", "kylässä"), ("kato", "katso"), ("nei", "nein"), ("ja", "ja"),
    ("gits", "gibt es"), ("git", "gibt"), ("son", "so"), ("onks", "onko"), ("båLe", "bordet"), ("vær", "vær"),
    ("hiha", "hihassa"), ("mm", "mhm"), ("dog-", "koira-"), ("bfjpzé", "q"),
    *((code, "WRONG") for code in CODES.split()),
]  # fmt: skip


def lookup(pairs=PAIRS, **options):
    corpus = Corpus([Utterance([word for word, _ in pairs], [form for _, form in pairs])])
    return Normalizer(MostFrequent.fit(corpus), **options)


@pytest.fixture(scope="module")
def normalizer():
    return lookup()


@pytest.mark.parametrize(
    "text",
    [
        "%u sä %l oot%u",
        "+u sä +l(oot) +u( ) +x",
        "+x_sä aune_uio_0201 oot pena_d_WI_08gm",
        ".mt sä .hh hh oot .h (h) h°",
        "heh sä hah-hah HEH hehheh oot",
        "@sä oot@",
        "#sä oot#, £ £",
        "[@sä@] #oot#",
        "*CHI:\tsä@c oot@d www . xxx yyy",
        "sä$n b@l kato@s:eng oot",
        "&-öö &+kato &=nauraa sä [/] [: kato] [=! nauraa] [* s] [x 3] oot [+ kato] +...",
        "↫s-s↫sä oot \x15%snd:kato_0_900\x15",
        "01 A: °hh <<nauraa> sä> (xxx xxx) hm_hm ʔhmʔhm ˆoot",
        "AUNE [v]\tsä • • ((1,2s)) oot˙",
        "[00:01:02] Aune Mäki: sä oot :D",
    ],
)
def test_a_mark_survives_and_is_not_counted(normalizer, text):
    assert normalizer(text).text == text.replace("sä", "sinä").replace("oot", "olet")
    assert split_words(text) == ["sä", "oot"]


@pytest.mark.parametrize("line", ["%com:\tsä oot", "@Comment:\tsä oot", "@Begin", "@sä #oot sä@kato.fi"])
def test_a_line_with_no_speech(normalizer, line):
    assert normalizer(line).text == line
    assert split_words(line) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("kyLÄS KYläs kYläs", "kyLÄSSÄ KYlässä kYlässä"),
        ("ky!LÄS! !KY!läs", "ky!LÄSSÄ! !KY!lässä"),
        ("sä!Kato", "sinä!Katso"),
        ("væR båRe båLe kaTo BÅLE", "vær bordet bordet katso BORDET"),
        ("git_s git=s gits g:it_s", "gibt_es gibt=es gibt es g:ibt_es"),
        ("so_n on_ks sä=oot git_sä", "so_n on_ko sinä=olet gibt_sinä"),
        ("ja_a nei_ei nei=ein", "ja_a nein_ei nein=ein"),
        ("mm-m mm hiha", "mm-m mhm hihassa"),
    ],
)
def test_marks_inside_a_word(normalizer, text, expected):
    assert normalizer(text).text == expected


def test_stress_is_carried_over_where_the_corpus_has_those_capitals_for_sounds():
    casing = Casing(phonetic="AELNÄ")
    assert casing.as_text("kaLAN", "kalan") == "kaLAN"
    assert casing.as_text("pÄÄl", "päällä").startswith("pÄÄ")
    assert casing.as_text("kylmÄ", "kylmä") == "kylmä"


def test_a_first_capital_that_is_a_sound_stays_only_where_a_sentence_opens():
    endings = [first + second for first in "aeiou" for second in "lmnst"]
    names = [(f"{letter}an{ending}",) * 2 for letter in "HKM" for ending in endings]
    normalizer = lookup(names + [(f"Bo{ending}", f"po{ending}") for ending in endings])
    assert normalizer("Boas Boas Kanal. Boas").text == "Poas poas Kanal. Poas"


def test_stress_is_not_counted_and_a_sound_is():
    assert split_words("kyLÄS KYläs Turku EU:n båLe iPhone") == [
        "kyläs",
        "kyläs",
        "Turku",
        "EUn",
        "båLe",
        "iPhone",
    ]


def test_a_stressed_word_teaches_no_spelling():
    casing = Casing().extended([("SÄ", "SINÄ"), ("sä", "sinä"), ("USA", "USA")])
    assert casing.after_capital == {"usa": "USA"}


def test_a_listed_word_keeps_its_stress():
    assert lookup(word_list={"kyläs": "kylissä"})("KYläs").text == "KYlissä"


def test_stress_is_no_evidence_of_a_name(normalizer):
    assert capitals_of(["sä", "KYläs", "Aune"]) == [Capital.NONE, Capital.NONE, Capital.INSIDE]
    text, (line,) = normalizer._read_text("kato KYLÄS KYLÄSSÄKIN EU Aune", Markup())
    assert normalizer._tokens.capitals(text, line, True) == [*[Capital.NONE] * 3, Capital.ALL, Capital.INSIDE]


def test_a_sign_of_the_character_table_is_a_letter():
    normalizer = lookup([("esä", "isä"), ("sen", "sinun"), ("sene", "sinne")], character_table={"@": "e"})
    assert normalizer("@sä sen@ s@n").text == "isä sinne sinun"


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ("Kato: sä oot", [None]),
        ("Kato: sä oot" + "\nsä oot" * 9, [None] * 10),
        ("A: sä\nB: oot\nKato: sä\nA: sä\nB: oot", ["A", "B", None, "A", "B"]),
        ("A: sä\nja: oot\nB: sä\nja: oot", ["A", None, "B", None]),
        ("Aune: sä\nPena: oot", ["Aune", "Pena"]),
        ("Aune Mäki: sä\nPuhuja 2: oot\nDr. van Pena: sä", ["Aune Mäki", "Puhuja 2", "Dr. van Pena"]),
        ("Aune (haastattelija): sä\nPena: oot", ["Aune", "Pena"]),
        (("Aune: sä" + "\noot" * 9 + "\n") * 2, ["Aune", *[None] * 9] * 2),
        ("aune: sä\npena: oot\naune: sä\npena: sä", ["aune", "pena"] * 2),
        ("int\tsä oot\nkylä_01\tsä", ["int", "kylä_01"]),
        ("sä\tsinä\noot\tolet", [None, None]),
    ],
)
def test_a_name_is_a_speaker_where_the_file_uses_it_so(normalizer, text, speakers):
    lines = text.splitlines()
    markup = Markup.of(lines)
    assert [markup.turn(line).speaker for line in lines] == speakers
    for results in ([result.text for result in normalizer(lines)], normalizer(text).text.splitlines()):
        for line, result, speaker in zip(lines, results, speakers, strict=True):
            assert result.startswith(speaker) if speaker else result != line


@pytest.mark.parametrize(
    ("line", "turn"),
    [
        ("[00:01:02] Aune: sä", ("Aune", 62, None)),
        ("Aune Mäki (1:02.5): sä", ("Aune Mäki", 62.5, None)),
        ("0:07 - Aune: sä", ("Aune", 7, None)),
        ("A: [01:02] sä", ("A", 62, None)),
        ("[00:01.000 --> 00:02,500]  sä", (None, 1, 2.5)),
        ("12:30 sä", (None, None, None)),
        ("Kato 12:30 sä", (None, None, None)),
    ],
)
def test_times(line, turn):
    assert Markup().turn(line)[1:] == turn


def test_patterns_of_ones_own(normalizer):
    markup = Markup([r"\[[^\]]*\]", "kato", r"\(\(a"])
    text = "[sä oot] sä kato ((a sä)) oot"
    assert next(normalizer.stream([text], markup=markup)).text == "[sä oot] sinä kato ((a sä)) olet"
    assert split_words(text, markup=markup) == ["sä", "oot"]
    (tokens,) = normalizer.stream_tokens([["[sä", "oot]", "sä"]], markup=markup)
    assert [token.standard for token in tokens] == ["[sä", "oot]", "sinä"]


@pytest.mark.parametrize(
    ("pattern", "fault"), [("[a", "no regular"), ("(a{9999}){9999}", "repeats too much")]
)
def test_a_bad_pattern(pattern, fault):
    with pytest.raises(DialectNormError, match=fault):
        Markup([pattern])


def test_a_pattern_that_runs_away_is_stopped(monkeypatch):
    monkeypatch.setattr(markup_module, "PATTERN_SECONDS", 0.05)
    with pytest.raises(DialectNormError, match="takes too long"):
        split_words("a" * 5000 + "!", markup=Markup([r"(a|aa)+\1$"]))


@pytest.mark.parametrize("mark", MARKS, ids=lambda mark: mark.name)
def test_the_table_has_true_examples(mark):
    assert regex.search(mark.pattern, mark.example.replace("@c", "a@c"))
    assert mark.kind is not Kind.ASIDE or set(mark.signs) & set(mark.example)


@pytest.mark.parametrize(
    "piece", ["h", "ha", "m-", "a_", "Aa ", "@a ", "[= ", "((", "a:", "aB", " ", "1:", "a.", "&a", "a!A"]
)
def test_no_pattern_runs_away(piece):
    def seconds(repeats):
        start = time.process_time()
        split_words(piece * repeats + "é:\t")
        return time.process_time() - start

    assert seconds(8000) < 30 * seconds(800) + 0.1

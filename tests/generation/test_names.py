from functools import cache

import pytest

from dialect_norm.generation import Dialectalizer, RuleDialectalizer, parse_rules

bundled = cache(Dialectalizer.from_pretrained)
PLACES = {"nor": "Tromsø", "fin": "Lapinlahti", "gsw": "Bern", "slv": "Ljutomer"}


@pytest.mark.parametrize(
    ("model", "text", "names", "changed"),
    [
        ("nor", "Hans bor i Bergen.", "Hans Bergen", ""),
        ("nor", "New York", "New York", ""),
        ("nor", "Jeg så Vinden i Nord-Korea. Hva sa Jo?", "Vinden Nord-Korea Jo", "Jeg Hva"),
        ("nor", "Zakkariassen har ikke iPhone i NRK-huset", "Zakkariassen iPhone NRK-huset", "ikke"),
        ("nor", "JEG BOR IKKE I OSLO", "OSLO", "JEG IKKE"),
        ("nor", "Jeg Vet Ikke Hva Hans Vil", "Hans", "Jeg Ikke Hva"),
        ("fin", "EU:n", "EU:n", ""),
        (
            "fin",
            "Matti katsoo tv:stä Turussa. Kahdeksan riittää.",
            "Matti tv:stä Turussa",
            "katsoo Kahdeksan",
        ),
        ("gsw", "Kinder trinken Milch mit Hans in Zürich.", "Hans Zürich", "Kinder Milch"),
        ("gsw", "Anna Keller und Herr Bauer haben kein Geld.", "Anna Keller Bauer", "Geld"),
        ("gsw", "Der Bauer ist im Keller.", "", "Bauer Keller"),
        ("gsw", "Die SBB und Kaltenbrunnski", "SBB Kaltenbrunnski", ""),
        ("gsw", "SBB", "SBB", ""),
        ("slv", "Janez sem jaz.", "Janez", "sem"),
    ],
)
def test_names_stay_and_other_words_change(model, text, names, changed):
    words = {word.standard: word for word in bundled(model)(text, PLACES[model]).words}
    for name in names.split():
        assert [form.text for form in words[name].forms] == [name]
    assert [word for word in changed.split() if words[word].dialect == word] == []


@pytest.mark.parametrize(
    ("rules", "text", "expected"),
    [
        ("language = it", "Casa di Bari. Casa", "Coso di Bari. Coso"),
        ("language = de-CH", "Anna hat Salat", "Anna hot Solot"),
        ("", "Anna hat Salat", "Anna hot Solot"),
        ("language = de\n[words]\nbasel => Baasel", "in Basel", "in Baasel"),
        ("language = de", "Salat{PROPN} Anna{NOUN}", "Salat Onno"),
    ],
)
def test_with_written_rules_the_language_a_rule_or_a_tag_decides(rules, text, expected):
    assert RuleDialectalizer(parse_rules(rules + "\n[sounds]\na -> o"))(text).text == expected

import pytest

from dialect_norm.text.casing import Casing

ENDINGS = [first + second for first in "aeiou" for second in "lmnst"]
NAMES = [(f"{letter}an{ending}",) * 2 for letter in "HKM" for ending in ENDINGS]
SOUNDS = [(f"Bo{ending}", f"po{ending}") for ending in ENDINGS]


@pytest.mark.parametrize(
    ("word", "form", "written"),
    [
        ("Baljo", "paljon", "paljon"),
        ("Berliini", "berliini", "Berliini"),
        ("Kalle", "kalle", "Kalle"),
        ("Puro-Juho", "puro-juho", "Puro-Juho"),
        ("keski-Karttula", "keski-karttula", "keski-Karttula"),
        ("Kela-kortti", "kela-kortti", "Kela-kortti"),
    ],
)
def test_a_new_word_is_written_as_the_corpus_would(word, form, written):
    assert Casing().extended(NAMES + SOUNDS).as_corpus(word, form) == written


def test_a_few_cases_do_not_make_a_capital_a_sound():
    assert Casing().extended(NAMES + SOUNDS[:5]).as_corpus("Baljo", "paljon") == "Paljon"


def test_running_text_keeps_its_first_capital():
    assert Casing().extended(NAMES + SOUNDS).as_text("Baljo", "paljon") == "Paljon"

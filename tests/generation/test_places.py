import pytest

from dialect_norm import DialectNormError
from dialect_norm.core.geography import Place
from dialect_norm.core.progress import collected_notices
from dialect_norm.generation.gazetteer import Gazetteer
from dialect_norm.generation.places import SurveyPoints

SITES = {
    "Buchs (AG)": (47.39, 8.07),
    "Näfels": (47.1, 9.06),
    "Zuzwil (SG)": (47.48, 9.11),
    "Basel": (47.56, 7.59),
    "Köniz": (46.93, 7.42),
    "Berg": (47.0, 8.0),
    "Berg'": (47.5, 9.0),
}
SWISS = Gazetteer([SurveyPoints([Place(name, *point) for name, point in SITES.items()], reach=41)], "gsw")
NORDIC = Gazetteer(
    [SurveyPoints([Place("Selbu", 63.2, 11.0), Place("Pirkkala", 61.46, 23.65)], reach=99)], "x"
)


def found(name):
    with collected_notices() as notices:
        place = SWISS.find(name)
    return place.name, " ".join(notices)


def test_a_village_with_a_towns_name_among_its_others_is_not_that_town():
    with pytest.raises(DialectNormError, match=r"^Lund: is 8\d\d km from Selbu"):
        NORDIC.find("Lund")
    assert NORDIC.find("Lundamo").name == "Lundamo"


@pytest.mark.parametrize(("name", "choices"), [("Buchs", {"AG", "SG"}), ("Reinach", {"AG", "BL"})])
def test_namesakes_are_offered_under_names_that_can_be_typed(name, choices):
    with pytest.raises(DialectNormError, match="Pick one of") as raised:
        SWISS.find(name)
    offered = str(raised.value).partition("Pick one of: ")[2].removesuffix(".").split(", ")
    assert set(offered) >= {f"{name} ({canton})" for canton in choices}
    assert len({SWISS.find(choice).longitude for choice in offered}) == len(offered)


def test_a_site_is_found_without_its_qualifier_and_with_no_notice():
    assert found("zuzwil") == ("Zuzwil (SG)", "")
    assert found("Basel") == ("Basel", "")


def test_the_user_hears_what_was_taken_and_how_far_the_data_is():
    name, told = found("Freiburg")
    assert name == "Fribourg" and "taken for Fribourg" in told and "Köniz, 25 km away" in told
    assert "km away" in found((47.3, 9.4))[1]
    assert "give Berg'" in found("Berg")[1]


@pytest.mark.parametrize(
    ("typed", "meant"), [("Tampre", "Tampere"), ("Trondhiem", "Trondheim"), ("Selbo", "Selbu")]
)
def test_a_misspelt_name_gets_the_right_one_first(typed, meant):
    with pytest.raises(DialectNormError, match=f"are: {meant}"):
        NORDIC.find(typed)


def test_nothing_is_suggested_for_a_name_like_no_other():
    with pytest.raises(DialectNormError, match="has names such as Selbu"):
        NORDIC.find("qqqq")

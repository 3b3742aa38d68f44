import pytest

from dialect_norm.maps import Place, Shares, read_atlas


@pytest.fixture
def places():
    return [
        Place("Bern", 46.95, 7.45),
        Place("Zürich", 47.37, 8.54, "a note"),
        Place("Basel", 47.56, 7.59),
        Place("Chur", 46.85, 9.53),
    ]


@pytest.fixture
def shares(places):
    return Shares(places, ["gäng", "immer", ""], [[8, 2, 0], [0, 5, 0], [0, 0, 0], [1, 1, 2]], [10, 5, 0, 4])


@pytest.fixture(scope="session")
def sds(sources):
    folder = sources / "yvesscherrer/geolinguistik/handson/data"
    return lambda name: read_atlas(folder / name, folder / "sds-ortsnetz.txt")

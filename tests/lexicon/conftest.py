import random

import pytest
from typer.testing import CliRunner

from dialect_norm.cli import app
from dialect_norm.lexicon import Dictionary, Graph


@pytest.fixture
def run(tmp_path, monkeypatch):
    """`dialect-norm lexicon ...` in a scratch folder."""
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(app, ["lexicon", *line.split()], catch_exceptions=False)


@pytest.fixture
def tiny(tmp_path):
    """Two plain word lists, with English as the only pivot."""
    folder = tmp_path / "tiny"
    folder.mkdir()
    spanish = (
        "perro\tdog\ngato\tcat\nbanco\tbank\nbanco\tbench\norilla\tbank\ncasa\thouse\noso polar\tpolar bear\n"
    )
    french = "en,fr\ndog,chien\ncat,chat\nbank,banque\nbank,rive\nbench,banc\nhouse,maison\npolar bear,ours blanc\n"
    (folder / "es-en.tsv").write_text(spanish, encoding="utf-8")
    (folder / "words.csv").write_text(french, encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def graph_of():
    """A graph from links such as `spa:perro eng:dog`. All words are nouns, unless `/verb` follows."""

    def build(*links):
        dictionaries = []
        for link in links:
            (a, left), (b, right) = (side.split(":") for side in link.split())
            row = [part for word in (left, right) for part in [*word.split("/"), "noun"][:2]]
            dictionaries.append(Dictionary.of(a, b, [row]))
        return Graph.of(dictionaries)

    return build


@pytest.fixture(scope="session")
def made_up():
    """Dictionaries among five made-up languages, with cognates, gaps and words of two senses."""
    chance = random.Random(0)

    def coined():
        return "".join(chance.choice("bdfglmnprst") + chance.choice("aeiou") for _ in range(4))

    stems, words = [coined() for _ in range(500)], {}
    for language, ending in zip(("spa", "fra", "cat", "ita", "por"), "oexiu", strict=True):
        own = [(stem if chance.random() < 0.6 else coined()) + ending for stem in stems]
        words[language] = [chance.choice(own) if chance.random() < 0.2 else word for word in own]
    pairs = ["spa fra", "spa cat", "cat fra", "spa ita", "ita fra", "cat ita", "por cat", "por spa"]
    return [
        Dictionary.of(
            a,
            b,
            [
                (x, "noun", y, "noun")
                for x, y in zip(words[a], words[b], strict=True)
                if chance.random() < 0.8
            ],
        )
        for a, b in map(str.split, pairs)
    ]

from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

from dialect_norm import Corpus
from dialect_norm.cli import app
from dialect_norm.generation import Dialectalizer


@pytest.fixture(scope="session")
def example_file():
    return Path(__file__).parents[2] / "docs/examples/swiss-german.rules"


@pytest.fixture(scope="session")
def example(example_file):
    return Dialectalizer.from_pretrained(example_file)


@pytest.fixture(scope="session")
def two_dialects(toy_corpus):
    """Ylä speaks the toy dialect, and Ala the standard."""
    north = {"latitude": 62.0, "longitude": 25.0}
    return Corpus(
        [
            replace(u, **north)
            if u.location == "Ylä"
            else replace(u, dialect=u.standard, latitude=61.0, longitude=25.0)
            for u in toy_corpus
        ],
        toy_corpus.origin,
    )


@pytest.fixture
def run():
    def run(*words, input=None):
        return CliRunner().invoke(app, list(map(str, words)), input=input, catch_exceptions=False).stdout

    return run

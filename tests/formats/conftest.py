import os
from pathlib import Path

import pytest
from typer.testing import CliRunner

from dialect_norm import Normalizer
from dialect_norm.annotate import Annotator
from dialect_norm.cli import app
from dialect_norm.formats import ReadOptions


@pytest.fixture(scope="session")
def transcripts():
    """Real files from the annotation tools."""
    if not os.environ.get("DIALECT_NORM_TRANSCRIPTS"):
        pytest.skip("needs real transcripts: set DIALECT_NORM_TRANSCRIPTS to their folder")
    return Path(os.environ["DIALECT_NORM_TRANSCRIPTS"])


@pytest.fixture
def write(tmp_path):
    def write(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


@pytest.fixture
def annotate(lookup_folder, tmp_path):
    """Add the toy model's layer to a file, and give the new file."""
    normalizer = Normalizer.from_pretrained(lookup_folder)

    def annotate(path, name=None, again=False, **options):
        output = tmp_path / "out" / (name or path.name)
        Annotator(normalizer, ReadOptions(**options), again=again).annotate(path, output)
        return output

    return annotate


@pytest.fixture
def run(lookup_folder):
    """Run `normalize`. An error is raised, for the test to match."""

    def run(*arguments, input=None, model=lookup_folder):
        arguments = ["normalize", "--model", *map(str, (model, *arguments))]
        return CliRunner().invoke(app, arguments, input=input, catch_exceptions=False)

    return run

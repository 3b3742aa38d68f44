import pytest
from typer.testing import CliRunner

from dialect_norm import DialectNormError
from dialect_norm.cli import app
from dialect_norm.formats import bad_files, read_corpus

TINY = "--set rounds=1 --set tagger_width=8 --set context_width=8 --set speller=false --language und"
COMMANDS = [
    f"train in --out result {TINY} --set tagger_epochs=1 --set context_epochs=1",
    "evaluate in --predictions predicted.txt",
    "align in -o result.txt",
    "rules in -o result.rules",
    "search olen in -o result.csv",
    "variants in --standard uo -o result.csv",
    "lexicon dialects in --by speaker -o result.csv",
]


@pytest.fixture
def folder(write, monkeypatch):
    write("in/good.csv", "speaker,dialect,standard\nA,oon suas,olen suossa\nB,piäni tiä,pieni tie\n")
    monkeypatch.chdir(write("predicted.txt", "olen suossa\npieni tie\n").parent)
    return write("in/bad.eaf", "<broken").parent


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_does_the_good_files_and_fails(folder, command):
    result = CliRunner().invoke(app, command.split(), catch_exceptions=False)
    assert result.exit_code == 1
    assert "bad.eaf, line 1" in result.stderr and result.stderr.endswith("as named above: 1.\n")
    assert "100.00" in result.stdout or list(folder.parent.glob("result*"))


@pytest.mark.parametrize("command", COMMANDS)
def test_an_option_that_fits_no_file_is_refused(folder, command):
    (folder / "bad.eaf").unlink()
    with pytest.raises(DialectNormError, match="no tiers for --tier"):
        CliRunner().invoke(app, [*command.split(), "--tier", "orth"], catch_exceptions=False)


def test_python_learns_which_files_were_left_out(folder):
    with bad_files() as paths:
        assert len(read_corpus(folder)) == 2
    assert paths == {folder / "bad.eaf"}

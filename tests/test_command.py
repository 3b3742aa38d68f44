from importlib.metadata import version

from typer.testing import CliRunner

from dialect_norm.cli import app


def test_the_version_is_shown():
    result = CliRunner().invoke(app, ["--version"])
    assert (result.exit_code, result.stdout) == (0, f"dialect-norm {version('dialect-norm')}\n")

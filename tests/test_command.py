import subprocess
import sys
from importlib.metadata import version

from typer.testing import CliRunner

from dialect_norm.cli import app


def test_the_version_is_shown():
    result = CliRunner().invoke(app, ["--version"])
    assert (result.exit_code, result.stdout) == (0, f"dialect-norm {version('dialect-norm')}\n")


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "dialect_norm", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "Turn dialect transcripts" in done.stdout and "typer" in imported
    assert not imported & {"torch", "numpy", "transformers", "sklearn"}

import os
import subprocess
import sys

# An empty module stands for torch, whose presence makes the command leave at once.
SCRIPT = """import atexit, sys, types
from dialect_norm.cli import main
sys.modules["torch"] = types.ModuleType("torch")
atexit.register(print, "tidied up")
main()"""


def test_a_quick_exit_writes_everything_out_and_runs_the_exit_handlers():
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT, "--help"], capture_output=True, text=True, env=buffered
    )
    assert done.returncode == 0 and "normalize" in done.stdout
    assert done.stdout.count("tidied up") == 1

"""Someone who has never installed dialect-norm follows a published model's card."""

import os
import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from dialect_norm import Normalizer
from dialect_norm.hub.publish import prepare_upload
from dialect_norm.models.pipeline_files import STUB

SCRIPTS = {"pip": "pip", "hf": "huggingface_hub.cli.hf"}
AFTERWARDS = """
print(normalizer.misfit(normalizer("sua")))
try:
    Normalizer.from_pretrained("fin")
except ValueError as error:
    print(error)
"""


def stranger(home, endpoint):
    """Gives a function that runs commands in a new environment. It has this one's other packages, and no index."""
    venv.create(home / "venv", symlinks=True)
    (home / "others").mkdir()
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if "dialect_norm" not in entry.name:
            (home / "others" / entry.name).symlink_to(entry)
    (next(home.glob("venv/lib/*/site-packages")) / "others.pth").write_text(str(home / "others"))
    for name, module in SCRIPTS.items():
        (home / "venv/bin" / name).write_text(f'#!/bin/sh\nexec python -m {module} "$@"\n')
        (home / "venv/bin" / name).chmod(0o755)
    env = {"PATH": f"{home}/venv/bin:{os.defpath}", "HOME": str(home), "HF_ENDPOINT": endpoint}
    env |= dict.fromkeys(
        ["PIP_NO_INDEX", "PIP_DISABLE_PIP_VERSION_CHECK", "PYTHONUTF8", "OMP_NUM_THREADS"]
        + [f"HF_HUB_DISABLE_{what}" for what in ("XET", "TELEMETRY", "UPDATE_CHECK")],
        "1",
    )
    return lambda *command: subprocess.run(command, cwd=home, env=env, capture_output=True, encoding="utf-8")


def blocks(card, language):
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", card, re.DOTALL))


@pytest.mark.skipif(sys.platform == "win32", reason="runs the card's steps in sh")
def test_the_steps_of_a_taggers_card_work_as_written(hub, tagger_folder, tmp_path):
    with prepare_upload(tagger_folder, "me/x", public=True) as upload:
        upload.send()
    run, card = stranger(tmp_path, hub.url), hub.files["README.md"].decode()
    refusal = run("python", "-c", STUB).stderr
    assert "README.md says how to install it" in refusal and "pip install" not in refusal

    installed = run("sh", "-ec", blocks(card, "sh"))
    assert installed.returncode == 0, installed.stderr
    done = run("python", "-c", blocks(card, "python") + AFTERWARDS)
    assert done.returncode == 0, done.stderr
    text = Normalizer.from_pretrained(tagger_folder)("your text").text
    *answers, bundled = done.stdout.splitlines()
    assert answers == [text, str([{"generated_text": text}]), "None"]
    assert "came with a published model" in bundled

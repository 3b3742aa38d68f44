"""Training as users start it, in processes of its own."""

import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file
from typer.testing import CliRunner

from dialect_norm.cli import app
from dialect_norm.models.folder import ModelInfo

ROOT = Path(__file__).parents[2]
ENVIRONMENT = os.environ | {"OMP_NUM_THREADS": "1"}
# The command line saves a checkpoint every few minutes, and the kill must come sooner.
EAGER = """import dialect_norm.cli, dialect_norm.training.settings.loop as settings
class Eager(settings.RunSettings):
    def __post_init__(self):
        object.__setattr__(self, "checkpoint_minutes", 0)
settings.RunSettings = Eager
dialect_norm.cli.main()"""


@pytest.fixture
def arguments(toy_corpus, bases, tmp_path):
    corpus = tmp_path / "toy.norm"
    sentences = ("".join(f"{word}\t{form}\n" for word, form in utterance.pairs()) for utterance in toy_corpus)
    corpus.write_text("\t\n".join(sentences), encoding="utf-8")

    def arguments(out, **settings):
        chosen = [f"--set={name}={value}" for name, value in {"batch_tokens": 200, **settings}.items()]
        method = ["--method", "seq2seq", "--base", bases["byt5"], "--device", "cpu", "--precision", "fp32"]
        return [str(corpus), "--out", str(tmp_path / out), *method, *chosen]

    return arguments


def train_here(arguments):
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # The order of a sum depends on it.
    try:
        result = CliRunner().invoke(app, ["train", *arguments], catch_exceptions=False)
    finally:
        torch.set_num_threads(threads)
    assert result.exit_code == 0


def two_processes(*command, folder):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    launch = [
        "torch.distributed.run",
        "--nproc_per_node=2",
        "--master_addr=127.0.0.1",
        f"--master_port={port}",
    ]
    environment = ENVIRONMENT | {
        "GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo",
        "HF_HOME": str(folder / "cache"),
        "HF_HUB_OFFLINE": "1",
    }
    subprocess.run(
        [sys.executable, "-m", *launch, *command], env=environment, cwd=folder, check=True, timeout=600
    )


def test_resumes_after_a_kill_to_the_same_weights(arguments, tmp_path, monkeypatch):
    killed = arguments("killed", epochs=3)
    process = subprocess.Popen([sys.executable, "-c", EAGER, "train", *killed], env=ENVIRONMENT)
    try:
        while process.poll() is None and not list(
            tmp_path.glob("killed.checkpoints/*/checkpoint.safetensors")
        ):
            time.sleep(0.02)
    finally:
        process.kill()
    assert process.wait() == -signal.SIGKILL and not (tmp_path / "killed").exists()

    steps, step = [], torch.optim.AdamW.step
    monkeypatch.setattr(torch.optim.AdamW, "step", lambda self: steps.append(step(self)))
    train_here(killed)
    assert 0 < len(steps) < ModelInfo.load(tmp_path / "killed").training["steps"]
    train_here(arguments("whole", epochs=3))
    resumed, whole = (load_file(tmp_path / name / "model.safetensors") for name in ("killed", "whole"))
    torch.testing.assert_close(resumed, whole, rtol=0, atol=0)


def test_two_processes_train_as_one_with_twice_the_batches(arguments, tmp_path):
    script = str(ROOT / "training" / "train.py")
    two_processes(script, *arguments("two", epochs=1, accumulation=2), folder=tmp_path)
    train_here(arguments("one", epochs=1, accumulation=4))
    assert len({ModelInfo.load(tmp_path / name).training["steps"] for name in ("one", "two")}) == 1
    one, two = (load_file(tmp_path / name / "model.safetensors") for name in ("one", "two"))
    torch.testing.assert_close(two, one, rtol=0, atol=2e-5)


def test_the_sharding_example_of_the_docs(lookup_folder, tmp_path):
    page = (ROOT / "docs" / "pipeline.md").read_text(encoding="utf-8")
    (tmp_path / "shard.py").write_text(
        page.rpartition("```python\n")[2].partition("```")[0], encoding="utf-8"
    )
    (tmp_path / "corpus.txt").write_text("Sua!\n\ntiä\ntalos\n", encoding="utf-8")
    two_processes("shard.py", str(lookup_folder), "corpus.txt", folder=tmp_path)
    parts = [path.read_text(encoding="utf-8") for path in sorted(tmp_path.glob("part-*.txt"))]
    assert parts == ["Suo!\n\n", "tie\ntalossa\n"]

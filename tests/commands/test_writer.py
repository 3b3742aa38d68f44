import os
import signal
import subprocess
import sys
import time

import pytest

from dialect_norm import DialectNormError
from dialect_norm.core.files import atomic_file, atomic_folder, note_inputs, protecting_inputs, write_file


def test_an_output_that_appears_during_the_run_stays(tmp_path):
    path = tmp_path / "a.csv"
    with pytest.raises(DialectNormError, match="already exists"), atomic_file(path) as scratch:
        scratch.write_text("ours")
        path.write_text("theirs")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["theirs"]


def test_a_folder_that_appears_during_the_run_stays(tmp_path):
    with (
        pytest.raises(DialectNormError, match="already exists"),
        atomic_folder(tmp_path / "m", False, "x") as scratch,
    ):
        (scratch / "x").write_text("ours")
        write_file(tmp_path / "m" / "x", "theirs")
    assert [file.read_text() for file in tmp_path.rglob("x")] == ["theirs"]


def test_a_read_only_file_stays(tmp_path):
    write_file(tmp_path / "a.csv", "kept")
    (tmp_path / "a.csv").chmod(0o444)
    with pytest.raises(DialectNormError, match="read-only"):
        write_file(tmp_path / "a.csv", "lost", overwrite=True, in_place=True)


def test_an_input_is_known_under_another_name(tmp_path):
    write_file(tmp_path / "a.csv", "kept")
    os.link(tmp_path / "a.csv", tmp_path / "b.csv")
    with protecting_inputs(), pytest.raises(DialectNormError, match="is an input"):
        note_inputs(tmp_path / "a.csv")
        write_file(tmp_path / "b.csv", "lost", overwrite=True)
    write_file(tmp_path / "b.csv", "new", overwrite=True)


def test_a_full_disk_under_safetensors_is_one_line(tmp_path):
    import numpy as np
    from safetensors.numpy import save_file

    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (8, limits[1]))
    try:
        with pytest.raises(DialectNormError) as failure, atomic_folder(tmp_path / "m", False, "x") as scratch:
            save_file({"a": np.zeros(9)}, scratch / "model.safetensors")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert str(failure.value).startswith(f"{tmp_path / 'm'}: could not be written")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM to catch")
def test_a_terminated_run_leaves_nothing(lookup_folder, tmp_path):
    command = [
        sys.executable,
        "-m",
        "dialect_norm",
        "normalize",
        "-m",
        lookup_folder,
        "-o",
        tmp_path / "a.txt",
    ]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        process.stdin.write("mä oon\n".encode())
        process.stdin.flush()
        while not any(file.stat().st_size for file in tmp_path.iterdir()):
            assert process.poll() is None
            time.sleep(0.05)
        process.terminate()
        assert process.wait() == 128 + signal.SIGTERM
    assert not list(tmp_path.iterdir())

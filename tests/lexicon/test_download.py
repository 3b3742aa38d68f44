"""`lexicon download`, from a server on the loopback interface that has the paths of the real one."""

import json

import pytest

from dialect_norm import DialectNormError
from dialect_norm.core.downloads import blob_id, read_pins
from dialect_norm.lexicon.graph import apertium


@pytest.fixture
def served(server, tmp_path, monkeypatch):
    """Each pinned dictionary with one made-up entry, and pins for those bytes."""
    pins, file = json.loads(apertium.PINS.read_bytes()), tmp_path / "file"
    for pin in read_pins(apertium.PINS):
        if pin.repository == apertium.REPOSITORY:
            source, target = pin.path.removesuffix(".txt")[-7:].split("-")
            file.write_bytes(f"{source}é\tnoun\t{source}\t{target}é\tnoun\t{target}\n".encode())
            server.files[f"/{pin.repository}/{pin.commit}/{pin.path}"] = file.read_bytes()
            pins[pin.repository]["files"][pin.path] = blob_id(file)
    (tmp_path / "pins.json").write_text(json.dumps(pins))
    monkeypatch.setattr(apertium, "PINS", tmp_path / "pins.json")
    return server


def test_the_download_is_ready_for_inference_and_is_made_once(served, run, tmp_path):
    served.faults = [503]
    assert "Wrote 27 dictionaries" in run("download graph").stderr
    assert {path for path, _ in served.requests} == set(served.files)
    assert "GNU GPL" in (tmp_path / "graph/NOTICE.md").read_text("utf-8")
    assert "fraé" in run("lookup engé graph -s eng -t fra --method pivot").stdout
    served.requests.clear()
    run("download graph --overwrite")
    assert not served.requests and len(list(tmp_path.glob("graph/*.tsv"))) == 27


@pytest.mark.parametrize(("body", "message"), [(None, "HTTP 404"), (b"other", "differs from the pinned")])
def test_a_failed_download_leaves_no_folder_and_can_be_repeated(served, run, tmp_path, body, message):
    path, right = served.files.popitem()
    served.files[path] = body
    with pytest.raises(DialectNormError, match=message) as raised:
        run("download graph")
    assert "unofficial" not in str(raised.value)  # This command has no such option.
    assert not (tmp_path / "graph").exists()
    served.files[path] = right
    served.requests.clear()
    run("download graph")
    assert [asked for asked, _ in served.requests] == [path]

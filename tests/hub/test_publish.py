import base64
import io
import json
import shutil
import threading
import tomllib
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from zipfile import ZipFile

import pytest
from huggingface_hub import ModelCard, constants
from typer.testing import CliRunner

from dialect_norm import DialectNormError, Normalizer
from dialect_norm.cli import app
from dialect_norm.formats.dataset import (
    MANIFEST,
    ConfigInfo,
    SplitInfo,
    split_path,
    write_manifest,
    write_parquet,
)


class Hub(BaseHTTPRequestHandler):
    """As much of the Hub as an upload needs, for one repository."""

    def do_GET(self):
        self.answer(200 if "/me/x" in self.path else 404, {"id": "me/x", "private": self.server.private})

    def do_POST(self):
        hub, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        hub.paths.append(self.path)
        if self.headers["Authorization"] != "Bearer may-write":
            self.answer(403, {"error": "read only"})
        elif self.path == "/api/repos/create" and hub.private is not None:
            self.answer(409, {"error": "exists"})
        elif self.path == "/api/repos/create":
            request = json.loads(body)
            hub.created = request
            hub.private = request.get("private") or request.get("visibility") == "private"
            self.answer(200, {"url": f"{hub.url}/me/x"})
        elif "/preupload/" in self.path:
            files = [
                {**file, "uploadMode": "regular", "shouldIgnore": False} for file in json.loads(body)["files"]
            ]
            self.answer(200, {"files": files})
        elif "/commit/" in self.path:
            files = [line["value"] for line in map(json.loads, body.splitlines()) if line["key"] == "file"]
            hub.files = {file["path"]: base64.b64decode(file["content"]) for file in files}
            self.answer(200, {"commitUrl": f"{hub.url}/me/x/commit/{'0' * 40}", "commitOid": "0" * 40})
        else:
            self.answer(200, {"errors": [], "warnings": []})

    def answer(self, status, content):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.url, server.private, server.paths, server.files = (
            f"http://127.0.0.1:{server.server_port}",
            None,
            [],
            {},
        )
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", True)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setenv("HF_TOKEN", "may-write")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def model(lookup_folder, tmp_path):
    return shutil.copytree(lookup_folder, tmp_path / "model")


def publish(source, *options, repo="me/x"):
    result = CliRunner().invoke(app, ["publish", str(source), repo, *options], catch_exceptions=False)
    assert result.exit_code == 0
    return result.output


def test_a_model_goes_up_private_whole_and_alone(hub, model, tmp_path):
    (model / "interviews.json").write_text("confidential")
    output = publish(model)
    assert output.index("holds words from its training text") < output.index(f"Published at {hub.url}/me/x")
    assert hub.private is True and "interviews.json" not in hub.files
    assert 'from_pretrained("me/x")' in ModelCard(hub.files["README.md"].decode()).text
    (tmp_path / "copy").mkdir()
    for name, content in hub.files.items():
        (tmp_path / "copy" / name).write_bytes(content)
    assert Normalizer.from_pretrained(tmp_path / "copy")("sua").text == "suo"
    assert "custom_pipelines" in json.loads(hub.files["config.json"])


def test_an_edited_card_goes_up_as_it_is(hub, model):
    with (model / "README.md").open("a") as card:
        card.write("Recorded in 1964.\n")
    publish(model, "--public")
    assert hub.private is False and hub.files["README.md"] == (model / "README.md").read_bytes()


def test_a_dry_run_sends_nothing(hub, model):
    output = publish(model, "--dry-run")
    assert "dialect_norm.json" in output and "private" in output and "holds words" in output
    assert not hub.paths


def test_the_benchmark(hub, toy_corpus, tmp_path):
    write_parquet(tmp_path / split_path("toy", "train"), toy_corpus.utterances, {})
    write_manifest(tmp_path, {"toy": ConfigInfo("skn", "cc-by-4.0", {"train": SplitInfo(300, 1, 3, 0, "")})})
    with pytest.raises(DialectNormError, match=r"README\.md: missing"):
        publish(tmp_path)
    for name in ("README.md", "notes.txt"):
        (tmp_path / name).write_text("# Toy\n")
    assert "CC BY 4.0" in publish(tmp_path)
    assert set(hub.files) == {"README.md", MANIFEST, "toy/train.parquet"}
    assert hub.private and hub.paths[-1] == "/api/datasets/me/x/commit/main"


def test_the_space_goes_up_with_the_package_and_its_requirements(hub, monkeypatch, tmp_path):
    project = Path(__file__).parents[2]
    monkeypatch.chdir(project)
    assert "non-commercial" in publish("space")
    assert hub.private and (hub.created["type"], hub.created["sdk"]) == ("space", "gradio")
    assert set(hub.files) == {"README.md", "app.py", "requirements.txt", "dialect_norm.whl"}
    assert ModelCard(hub.files["README.md"].decode()).data["app_file"] == "app.py"
    needed = tomllib.loads((project / "pyproject.toml").read_text())["project"]["dependencies"]
    listed = [line for line in hub.files["requirements.txt"].decode().splitlines() if line[0] != "#"]
    assert set(needed) < set(listed) and not any("dialect" in line for line in listed)
    wheel = ZipFile(io.BytesIO(hub.files["dialect_norm.whl"]))
    assert wheel.read("dialect_norm/demo/results.md") == (project / "docs/results.md").read_bytes()
    for name in ("data/models/fin/model.safetensors", "data/summaries/nor.json.xz", "demo/style.css"):
        assert f"dialect_norm/{name}" in wheel.namelist()
    monkeypatch.chdir(tmp_path)
    with pytest.raises(DialectNormError, match="Run this in the project's folder"):
        publish("space")


@pytest.mark.parametrize(
    ("private", "options", "message"),
    [
        (True, [], "already exists"),
        (False, ["--overwrite"], "is public"),
        (True, ["--overwrite", "--public"], "is private"),
    ],
)
def test_a_repository_that_exists(hub, model, private, options, message):
    hub.private = private
    with pytest.raises(DialectNormError, match=message):
        publish(model, *options)
    assert not hub.files
    publish(model, "--overwrite", *["--public"] * (not private))
    assert hub.files


def test_refusals(hub, model, tmp_path, monkeypatch):
    with pytest.raises(DialectNormError, match="OWNER/NAME"):
        publish(model, repo="x")
    with pytest.raises(DialectNormError, match="neither a model nor a dataset"):
        publish(tmp_path)
    monkeypatch.setenv("HF_TOKEN", "may-read")
    with pytest.raises(DialectNormError, match=r"403 \(read only\). Use a token"):
        publish(model)
    monkeypatch.setattr("dialect_norm.hub.publish.get_token", lambda: None)
    with pytest.raises(DialectNormError, match="not logged in"):
        publish(model)

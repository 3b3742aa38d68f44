import io
import json
import re
import shutil
import tomllib
from pathlib import Path
from zipfile import ZipFile

import pytest
from huggingface_hub import ModelCard
from typer.testing import CliRunner

from dialect_norm import DialectNormError, Normalizer, train
from dialect_norm.cli import app
from dialect_norm.formats.dataset import (
    MANIFEST,
    ConfigInfo,
    SplitInfo,
    split_path,
    write_manifest,
    write_parquet,
)
from dialect_norm.hub.upload import Upload
from dialect_norm.hub.wheel import build_wheel

OLD_CARD = """---
language:
- de-CH
license: mit
model-index:
- name: old
  results:
  - dataset: {type: corpus.csv held out, name: corpus.csv}
---

# old

## Use

```python
import dialect_norm
from transformers import pipeline

dialect_norm.Normalizer.from_pretrained("old")(text).text
pipeline("text2text-generation", model="old", trust_remote_code=True)(text)
```
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return build_wheel(tmp_path_factory.mktemp("wheel"))


@pytest.fixture(autouse=True)
def built_once(wheel, monkeypatch):
    monkeypatch.setattr(
        "dialect_norm.hub.publish.build_wheel", lambda folder: Path(shutil.copy(wheel, folder))
    )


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


def test_a_model_carries_the_package_without_the_bundled_data(hub, model):
    publish(model)
    (name,) = [name for name in hub.files if name.endswith(".whl")]
    assert f"pip install ./{name}" in hub.files["README.md"].decode()
    wheel = ZipFile(io.BytesIO(hub.files[name]))
    assert {path.split("/")[2] for path in wheel.namelist() if "/data/" in path} == {"outlines", "scripts"}
    assert not any("/labels/" in path for path in wheel.namelist())
    (licence,) = [path for path in wheel.namelist() if path.endswith("LICENSE")]
    assert b"Apache License" in wheel.read(licence)


def test_an_edited_card_keeps_its_words_and_gets_steps_for_the_hub(hub, model):
    card = (model / "README.md").read_text("utf-8").replace("license: unknown", "license: mit  # ours")
    (model / "README.md").write_text(card + "Recorded in 1964.\n", "utf-8", newline="\r\n")
    publish(model, "--public")
    sent = hub.files["README.md"].decode()
    assert hub.private is False and sent.startswith(card[: card.index("```")].rpartition("-->")[0])
    assert sent.endswith(card.partition("<!-- end -->")[2] + "Recorded in 1964.\n")
    assert 'from_pretrained("me/x")' in sent and 'from_pretrained("lookup")' not in sent
    (model / "README.md").write_text("My own card.")
    assert "gains a last section" in publish(model, "--public", "--overwrite")
    assert re.match(r"My own card\..*hf download me/x", hub.files["README.md"].decode(), re.DOTALL)


def test_a_model_of_a_regional_language_goes_up_with_its_score(hub, toy_corpus, tmp_path):
    rows = [f"{' '.join(u.dialect)},{' '.join(u.standard)}" for u in toy_corpus]
    (tmp_path / "Züri words.csv").write_text("\n".join(["dialect,standard", *rows]), "utf-8")
    shape = {"width": 8, "feed_forward": 8, "encoder_layers": 1, "decoder_layers": 1, "context": "word"}
    recipe = {"method": "seq2seq", "settings": shape | {"epochs": 0.1}}
    with pytest.raises(DialectNormError, match="not a language code"):
        train(tmp_path / "Züri words.csv", tmp_path / "m", language="Swiss German", **recipe)
    train(tmp_path / "Züri words.csv", tmp_path / "m", language="de-CH", **recipe)
    publish(tmp_path / "m")
    data = ModelCard(hub.files["README.md"].decode()).data
    assert (data.language, data["language_bcp47"]) == (["de"], ["de-CH"])
    assert {result.dataset_type for result in data.eval_results} == {"Zuri-words.csv"}


def test_a_card_of_the_first_release_is_mended(hub, tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "compatibility/0.1.0/csmt", tmp_path / "old")
    info = json.loads((folder / "dialect_norm.json").read_bytes()) | {"language": "de-CH"}
    (folder / "dialect_norm.json").write_text(json.dumps(info))
    (folder / "README.md").write_text(OLD_CARD)
    assert "in the form that the Hub accepts" in publish(folder)
    card = ModelCard(hub.files["README.md"].decode())
    assert (card.data.language, card.data.license) == (["de"], "mit") and card.data.eval_results
    assert card.text.count("## Use") == 1 and '"old"' not in card.text


@pytest.mark.parametrize(
    ("head", "message"), [("license: mine", r'rejects the card \("license" must'), ("a: b: c", "is not YAML")]
)
def test_a_bad_card_creates_nothing(hub, model, head, message):
    (model / "README.md").write_text(f"---\n{head}\n---\n# Mine\n")
    with pytest.raises(DialectNormError, match=message):
        publish(model)
    assert hub.private is None


@pytest.fixture
def upload(tmp_path):
    (tmp_path / "README.md").write_text("# Mine\n")
    return lambda kind: Upload("me/x", kind, False, {"README.md": tmp_path / "README.md"}, [])


@pytest.mark.parametrize("kind", ["model", "dataset", "space"])
def test_a_failed_upload_is_retried_by_the_same_command(hub, upload, kind):
    hub.refusals = {"/commit/": 500}
    for overwrite in (False, True):
        with pytest.raises(DialectNormError, match=r"500 \(not now\). Run the same command again.$"):
            upload(kind).send(overwrite)
    hub.refusals = {}
    upload(kind).send()
    assert hub.files == {"README.md": b"# Mine\n"}
    with pytest.raises(DialectNormError, match="already exists"):
        upload(kind).send()


def test_a_space_of_an_owner_without_a_paid_plan(hub, upload):
    hub.refusals = {"/repos/create": 402}
    for overwrite in (False, True):
        with pytest.raises(DialectNormError, match=r"402 .*PRO subscription.* paid plan") as refusal:
            upload("space").send(overwrite)
        assert "overwrite" not in str(refusal.value)
    hub.private, hub.files = True, {"app.py": b""}
    with pytest.raises(DialectNormError, match="already exists"):
        upload("space").send()
    upload("space").send(overwrite=True)
    assert "README.md" in hub.files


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
    hub.private, hub.files = private, {"old.txt": b""}
    with pytest.raises(DialectNormError, match=message):
        publish(model, *options)
    assert set(hub.files) == {"old.txt"}
    publish(model, "--overwrite", *["--public"] * (not private))
    assert "README.md" in hub.files


def test_refusals(hub, model, tmp_path, monkeypatch):
    with pytest.raises(DialectNormError, match="OWNER/NAME"):
        publish(model, repo="x")
    with pytest.raises(DialectNormError, match="neither a model nor a dataset"):
        publish(tmp_path)
    monkeypatch.setenv("HF_TOKEN", "may-read")
    with pytest.raises(DialectNormError, match=r"403 \(read only\). Use a token"):
        publish(model)
    monkeypatch.setattr("dialect_norm.hub.upload.get_token", lambda: None)
    with pytest.raises(DialectNormError, match="not logged in"):
        publish(model)

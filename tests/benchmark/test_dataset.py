import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialect_norm.benchmark.build import build_benchmark
from dialect_norm.core.corpus import Origin, Utterance
from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats.dataset import MANIFEST, is_dataset, read_dataset, read_parquet, write_parquet


@pytest.fixture
def dataset(mirror, tmp_path):
    build_benchmark(tmp_path / "dataset", ["gos1a", "gos1b"])
    return tmp_path / "dataset"


@st.composite
def utterances(draw):
    pairs = draw(st.lists(st.tuples(st.text(max_size=4), st.text(max_size=4)), max_size=4))
    return Utterance(
        [dialect for dialect, _ in pairs],
        draw(st.none() | st.just([standard for _, standard in pairs])),
        speaker=draw(st.sampled_from([None, "007", "å"])),
        dialect_area=draw(st.sampled_from([None, "West"])),
        latitude=draw(st.none() | st.floats(-90, 90)),
        facts=draw(st.sampled_from([None, {"born": 1900}, {"born": 0, "manual": False}])),
    )


@given(st.lists(utterances(), max_size=5))
def test_utterances_survive_a_round_trip(tmp_path_factory, written):
    path = tmp_path_factory.getbasetemp() / "round-trip.parquet"
    write_parquet(path, written, {"born": int, "manual": bool})
    assert read_parquet(path) == written


def test_layers_of_unequal_length_are_refused(tmp_path):
    write_parquet(tmp_path / "x.parquet", [Utterance(["a"], ["b"]), Utterance(["a"], [])], {})
    with pytest.raises(DialectNormError, match=r"row 2: .* equal length"):
        read_parquet(tmp_path / "x.parquet")


def test_a_corpus_knows_its_origin(dataset):
    origin = Origin("gos1a validation", "gos", "gos1a", "validation", True, "cc-by-nc-sa-4.0")
    assert read_dataset(dataset, "gos1a", "dev").origin == origin
    assert len({u.id for u in read_dataset(dataset, "gos1a", "all")}) == 36
    assert is_dataset(dataset)
    assert not is_dataset(dataset / "gos1a")


@pytest.mark.parametrize(
    ("config", "split", "message"),
    [
        (None, "test", "no config was chosen. Its configs are: gos1a, gos1b. Pick one with `config=`"),
        ("skn1a", "test", 'no config "skn1a". Its configs are: gos1a, gos1b'),
        ("gos1a", None, "no split was chosen. Its splits are: train, validation, test"),
        ("gos1a", "eval", 'no split "eval"'),
    ],
)
def test_a_wrong_choice_lists_the_right_ones(dataset, config, split, message):
    with pytest.raises(DialectNormError, match=message):
        read_dataset(dataset, config, split)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (MANIFEST, b"[", "is damaged"),
        (MANIFEST, b'{"format_version": 1, "configs": {"gos1a": 3}}', "is damaged"),
        (MANIFEST, None, "is not a dataset"),
        ("gos1a/test.parquet", b"PAR1", "test.parquet: is not a readable Parquet file"),
        ("gos1a/test.parquet", None, "test.parquet: is missing"),
    ],
)
def test_damage_is_named(dataset, name, content, message):
    (dataset / name).unlink()
    if content:
        (dataset / name).write_bytes(content)
    with pytest.raises(DialectNormError, match=message):
        read_dataset(dataset, "gos1a", "test")


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(DialectNormError, match="nowhere: no such folder"):
        read_dataset(tmp_path / "nowhere", "gos1a", "test")


def test_a_hub_id_downloads_only_the_split_and_needs_no_datasets(dataset, server, tmp_path):
    for path in dataset.rglob("*.*"):
        server.files[f"/datasets/me/benchmark/resolve/main/{path.relative_to(dataset)}"] = path.read_bytes()
    script = """
import sys
from dialect_norm.formats.dataset import DialectNormError, read_dataset
print(len(read_dataset("me/benchmark", "gos1a", "test")), "datasets" in sys.modules)
try:
    read_dataset("me/other", "gos1a", "test")
except DialectNormError as error:
    print(error)
"""
    hub = {"HF_ENDPOINT": server.url, "HF_HOME": str(tmp_path / "hf"), "HF_HUB_DISABLE_TELEMETRY": "1"}
    environment = {k: v for k, v in os.environ.items() if not k.startswith("HF_")} | hub
    result = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert result.stdout.startswith("12 False\nme/other: no such folder, and the Hub gave no"), result.stderr
    assert {path.rpartition("main/")[2] for path, _ in server.requests} == {MANIFEST, "gos1a/test.parquet"}

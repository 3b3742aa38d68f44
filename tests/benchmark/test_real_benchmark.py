"""The real benchmark, against upstream's files and the mirror's `reference/` folder."""

import csv
import re

import pytest

from dialect_norm.benchmark.build import PINS, build_benchmark
from dialect_norm.core.catalog import ARCHIMOB_FULL, CONFIGS
from dialect_norm.core.downloads import read_pins
from dialect_norm.formats.dataset import read_dataset, read_manifest

OFFICIAL = [config for config in CONFIGS if config != ARCHIMOB_FULL]


@pytest.fixture(scope="module")
def benchmark(sources, tmp_path_factory):
    folder = tmp_path_factory.mktemp("real") / "benchmark"
    build_benchmark(folder, allow_unofficial=True)
    return folder


@pytest.fixture(scope="module")
def reference(sources):
    if not (sources / "reference").is_dir():
        pytest.skip("needs the mirror's reference/ folder")
    return sources / "reference"


def test_the_pins_are_the_official_blob_ids(reference):
    official = dict(
        line.split() for line in (reference / "official-git-blob-ids.tsv").read_text().splitlines()
    )
    assert {file.path: file.blob_id for file in read_pins(PINS) if file.path.endswith(".norm")} == official


def test_every_file_is_in_the_expected_order_and_only_rebuilt_train_files_are_unofficial(benchmark):
    configs = read_manifest(benchmark)
    assert len(configs) == 25
    for info in configs.values():
        assert all(re.search(r"/(skn|ndc)../train\.norm$", name) for name in info.unofficial_files)
        for split in info.splits.values():
            assert split.order_recovered
            assert split.undecided <= 0.01 * split.utterances


@pytest.mark.parametrize("config", OFFICIAL)
def test_test_files_have_upstreams_tokens_and_the_references_speakers(benchmark, sources, reference, config):
    corpus = read_dataset(benchmark, config, "test")
    text = (sources / f"Helsinki-NLP/dialect-to-standard/data/{config}/test.norm").read_text("utf-8")
    upstream = [
        [tuple(" ".join(cell.split()) for cell in line.split("\t")) for line in block.split("\n")]
        for block in text.removesuffix("\n").split("\n\t\n")
    ]
    assert [list(utterance.pairs()) for utterance in corpus] == upstream
    expected = (reference / f"speakers/{config}.test.txt").read_text().split()
    pairs = [(utterance.speaker, name) for utterance, name in zip(corpus, expected, strict=True)]
    assert sum(speaker == name for speaker, name in pairs) >= 0.99 * len(pairs)
    assert all(speaker is None or speaker in name.split("|") for speaker, name in pairs)


@pytest.mark.parametrize("config", ["skn1a", "ndc1a", "gos1a", ARCHIMOB_FULL])
def test_places_and_facts_match_the_reference(benchmark, reference, config):
    with (reference / f"meta-{CONFIGS[config].name}.tsv").open(encoding="utf-8") as file:
        expected = {row["speaker"]: row for row in csv.DictReader(file, delimiter="\t")}
    split = "train" if config == ARCHIMOB_FULL else "test"
    found = {u.speaker: u for u in read_dataset(benchmark, config, split) if u.speaker}
    assert found.keys() == expected.keys()
    for speaker, utterance in found.items():
        row = expected[speaker]
        # The reference drops the closing parenthesis of "Buchs (AG)".
        assert utterance.location.rstrip(")") == (row.get("location") or row["recording_place"]).rstrip(")")
        coordinates = (float(row["lat"]), float(row["lon"]))
        assert (utterance.latitude, utterance.longitude) == pytest.approx(coordinates, abs=2e-4)
        assert utterance.dialect_area == row.get("dialect_area")
        assert utterance.facts.get("sex", "") == row["sex"]
        assert utterance.facts.get("transcriber") == row.get("transcriber")
        assert utterance.facts.get("manual_normalization", False) == (row.get("normalisation") == "manual")
        assert ("model-labelled" in str(utterance.facts)) == ("model-labelled" in str(row))


def test_archimob_full_holds_the_official_tokens(benchmark):
    full = read_dataset(benchmark, ARCHIMOB_FULL)
    assert len({utterance.id for utterance in full}) == len(full)
    said = {(u.speaker, *u.pairs()) for u in full}
    assert all((u.speaker, *u.pairs()) in said for u in read_dataset(benchmark, "archimob1a", "all"))


def test_load_dataset_opens_it_and_streams(benchmark, tmp_path):
    from datasets import get_dataset_config_names, load_dataset

    assert get_dataset_config_names(str(benchmark)) == list(CONFIGS)
    loaded = load_dataset(str(benchmark), "skn1a", cache_dir=str(tmp_path))
    assert list(loaded) == ["train", "validation", "test"]
    assert len(loaded["test"]) == 4185
    streamed = load_dataset(str(benchmark), "skn1a", split="test", streaming=True, cache_dir=str(tmp_path))
    row = next(iter(streamed))
    assert row == loaded["test"][0]
    assert row["dialect_text"] == " ".join(row["dialect_tokens"])
    assert row["location"]

import json

import pytest
from huggingface_hub import DatasetCard
from typer.testing import CliRunner

from dialect_norm.benchmark.build import build_benchmark
from dialect_norm.cli.benchmark import app
from dialect_norm.core.catalog import CONFIGS
from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats.dataset import MANIFEST, read_dataset, read_manifest


@pytest.fixture
def out(tmp_path):
    return tmp_path / "benchmark"


def test_every_config_has_upstreams_tokens_in_order_with_their_speakers(mirror, out):
    assert list(build_benchmark(out)) == list(CONFIGS)
    assert len(mirror.rows) == 72
    for (config, split), rows in mirror.rows.items():
        corpus = read_dataset(out, config, split)
        assert [(u.speaker, u.dialect) for u in corpus] == rows
        assert [u.standard for u in corpus] == [[word.upper() for word in words] for _, words in rows]
        assert {u.language for u in corpus} == {CONFIGS[config].language}
    card = DatasetCard.load(out / "README.md")
    assert card.data.license == ["cc-by-4.0", "cc-by-nc-sa-4.0"]
    assert "unofficial" not in card.text.lower()


@pytest.mark.parametrize(
    ("config", "speaker", "place", "facts"),
    [
        ("skn1a", "SKN34", ("Mäki", 59.8, 31.1, "Kaakko"), {"sex": "f", "recording_year": 1968}),
        ("skn1a", "SKN01a", ("Kylä", 64.9, 29.0, "Savo"), {"dialect_group": "Kainuu", "birth_year": 1885}),
        ("ndc1a", "mo_i_rana_02uk", ("Mo i Rana", 66.3, 14.1, "North"), {"sex": "f", "age_group": "young"}),
        (
            "ndc1a",
            "soemna_15",
            ("Sømna", 65.3, 12.0, "North"),
            {"sex": None, "area_source": "model-labelled"},
        ),
        ("archimob1a", "1007", ("Dorf", 46.9511, 7.4386, "West"), {"manual_normalization": True}),
        ("archimob1a", "1198", ("Stadt (SG)", 46.0441, 8.7305, "Ost"), {"transcriber": "A"}),
        ("gos1a", "Af-1", ("Zaplana", 45.9635, 14.29484, None), {"age_group": None, "sex": "f"}),
    ],
)
def test_speakers_bring_their_places_and_facts(mirror, out, config, speaker, place, facts):
    build_benchmark(out, [config])
    found = next(u for u in read_dataset(out, config, "test") if u.speaker == speaker)
    assert (found.location, found.latitude, found.longitude, found.dialect_area) == place
    assert {name: found.facts.get(name) for name in facts} == facts


def test_archimob_full_has_every_informant_and_no_interviewer(mirror, out):
    build_benchmark(out, ["archimob-full"])
    corpus = read_dataset(out)
    kinds = {(u.speaker, u.facts["transcriber"], u.facts["manual_normalization"]) for u in corpus}
    assert kinds == {("1007", "A", True), ("1198", "A", True), ("1300", "B", False)}
    assert len(corpus) == 3 * 18
    first = corpus.utterances[0]
    assert (first.id, first.dialect[::3], first.standard[::3]) == ("d1007-u0", ["X", "ha ni"], ["X", "HA NI"])


def test_a_changed_file_is_refused_or_named_in_the_card(mirror, out):
    with (mirror.norm / "gos1a/train.norm").open("a") as file:
        file.write("še\tše\n")
    with pytest.raises(DialectNormError, match=r"gos1a/train\.norm: differs.*allow_unofficial"):
        build_benchmark(out, ["gos1a"])
    assert not out.exists()
    result = CliRunner().invoke(app, ["build", str(out), "--config", "gos1a", "--allow-unofficial"])
    assert "Unofficial source files: 1" in result.output
    card = (out / "README.md").read_text("utf-8")
    assert "gos1a/train.norm" in card
    assert "train (unofficial)" in card
    official = [read_dataset(out, "gos1a", split).origin.official for split in ("train", "test", "all")]
    assert official == [False, True, False]


def test_a_file_in_another_order_gets_no_guessed_speakers(mirror, out):
    path = mirror.norm / "ndc1a/train.norm"
    path.write_text("\t\n".join(path.read_text("utf-8").split("\t\n") * 5), "utf-8")
    build_benchmark(out, ["ndc1a"], allow_unofficial=True)
    corpus = read_dataset(out, "ndc1a", "train")
    expected = [None if words == ["jaa"] else speaker for speaker, words in mirror.rows["ndc1a", "train"]]
    assert [u.speaker for u in corpus] == expected * 5
    assert all(u.location is None and u.facts is None for u in corpus if u.speaker is None)
    assert "did not sort these splits by speaker: ndc1a train." in (out / "README.md").read_text("utf-8")


@pytest.mark.parametrize(
    "name", ["Gos-speakers.tsv", "Gos1.xml", "data/gos1a/test.norm"], ids=["table", "xml", "norm"]
)
def test_an_unusable_unofficial_file_is_named_and_damages_nothing(mirror, out, name):
    build_benchmark(out, ["gos1a"])
    before = {path: path.read_bytes() for path in out.rglob("*.*")}
    next(mirror.folder.rglob(name)).write_text("<html>\nSign in\n")
    with pytest.raises(DialectNormError, match=name):
        build_benchmark(out, ["gos1a"], allow_unofficial=True, overwrite=True)
    assert {path: path.read_bytes() for path in out.rglob("*.*")} == before


def test_overwriting_is_asked_for_and_keeps_the_other_configs(mirror, out):
    build_benchmark(out, ["gos1b"])
    with pytest.raises(DialectNormError, match="overwrite=True"):
        build_benchmark(out, ["gos1a"])
    build_benchmark(out, ["GOS1a"], overwrite=True)
    assert list(read_manifest(out)) == ["gos1a", "gos1b"]
    assert len(read_dataset(out, "gos1b", "test")) == 12


def test_a_dataset_of_another_version_can_be_built_again(mirror, out):
    build_benchmark(out, ["gos1a"])
    (out / MANIFEST).write_text(json.dumps({"format_version": 99}))
    with pytest.raises(DialectNormError, match="format 99"):
        read_dataset(out, "gos1a", "test")
    build_benchmark(out, ["gos1a"], overwrite=True)
    assert len(read_dataset(out, "gos1a", "test")) == 12


def test_an_unknown_config_lists_the_real_ones(out):
    with pytest.raises(DialectNormError, match=r'no config "gos2a".*gos1a, gos1b'):
        build_benchmark(out, ["gos2a"])


def test_downloading_gives_the_same_dataset_as_the_mirror(mirror, server, out, tmp_path, monkeypatch):
    for path in mirror.folder.rglob("*.*"):
        if path.is_file():
            owner, repository, *rest = path.relative_to(mirror.folder).parts
            server.files["/".join(["", owner, repository, "c0ffee", *rest])] = path.read_bytes()
    build_benchmark(out, ["gos1a"])
    assert len(server.requests) == 6
    monkeypatch.setenv("DIALECT_NORM_SOURCES", str(mirror.folder))
    assert build_benchmark(tmp_path / "mirrored", ["gos1a"]) == read_manifest(out)


def test_load_dataset_sees_the_new_rows_after_a_rebuild(mirror, out, tmp_path):
    from datasets import load_dataset

    def last_words():
        return load_dataset(str(out), "gos1a", cache_dir=str(tmp_path / "hf"))["test"][-1]["dialect_tokens"][
            -1
        ]

    build_benchmark(out, ["gos1a"])
    assert last_words() != "še"
    with (mirror.norm / "gos1a/test.norm").open("a", encoding="utf-8") as file:
        file.write("še\tše\n")
    build_benchmark(out, ["gos1a"], allow_unofficial=True, overwrite=True)
    assert last_words() == "še"

import json
import lzma

import pytest

from dialect_norm import Normalizer, Utterance
from dialect_norm.benchmark.build import build_benchmark
from dialect_norm.benchmark.outside import builders, norwegian, slovene, written
from dialect_norm.benchmark.outside.splits import deal
from dialect_norm.core.catalog import OUTSIDE
from dialect_norm.core.downloads import read_pins
from dialect_norm.formats.dataset import MANIFEST, read_dataset
from dialect_norm.hub.publish import prepare_upload
from dialect_norm.metrics.running_text import Answer, text_facts, word_errors

TRANSCRIPT = """\
int                       kor bur du

int_orthography           kvar bur du

voss_uib_0101             e bur # «hær» {lyd av dør} +u(i_dag
                          hoss M1) %u ?

voss_uib_0101_orthography eg bur # «her» +u(i_dag +x_hos M1) %u ?

voss_uib_0101             ja de

voss_uib_0101_orthography ja det er det

voss_uib_0102             eg bur her

voss_uib_0102_orthography eg bur her

voss_uib_0101             æ a b c d e f g

voss_uib_0101_orthography eg a b c d e f g
"""


def files_of(tmp_path, contents):
    for number, text in enumerate(contents.values()):
        (tmp_path / f"{number}.txt").write_text(text, "utf-8")
    return {name: tmp_path / f"{number}.txt" for number, name in enumerate(contents)}


def test_a_transcript_gives_the_informants_words_without_codes_copies_or_scored_text(tmp_path):
    scored = "".join(f"{word}\t{word}\n" for word in "æabcdefg")
    contents = {norwegian.FOLDER + "LIA_NORSK/txt/voss": TRANSCRIPT} | dict.fromkeys(
        norwegian.NDC_SCORED, scored
    )
    splits = builders.BUILDERS["lia"].read(files_of(tmp_path, contents))
    (utterance,) = [utterance for split in splits.values() for utterance in split]
    assert (utterance.speaker, utterance.location, utterance.latitude) == ("voss_uib_0101", "voss", None)
    assert utterance.dialect == ["e", "bur", "hær", "i", "dag", "hoss"]
    assert utterance.standard == ["eg", "bur", "her", "i", "dag", "hos"]


def test_gos_words_have_their_forms_and_false_starts_are_left_out(tmp_path):
    words = '<w norm="jaz">jst</w><del><w>s</w></del><w>nisn<w norm="ni"/><w norm="sem"/></w><name><w>Ana</w></name>'
    body = f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><u who="#A"><seg>{words}<pc>.</pc></seg></u></TEI>'
    files = files_of(
        tmp_path, {slovene.FOLDER + "Gos/0": body, slovene.SPEECHES: "TEXT-ID\tTEXT-REGION\n0\tKranj\n"}
    )
    (utterance,) = builders.BUILDERS["gos-rest"].read(files)["train"]
    assert list(utterance.pairs()) == [("jst", "jaz"), ("nisn", "ni sem"), ("Ana", "Ana")]
    assert utterance.latitude == pytest.approx(46.2, abs=0.1)


def test_labels_are_laid_over_the_source_s_text(tmp_path, monkeypatch):
    row = {
        "file": 0,
        "passage": 1,
        "sentence": [4, 18],
        "words": [[0, 3, "Minä", "Mä"], [2, 4]],
        "test": True,
    }
    (tmp_path / "fin-forum.jsonl.xz").write_bytes(lzma.compress(json.dumps(row).encode()))
    monkeypatch.setattr(written, "LABELS", tmp_path)
    files = files_of(tmp_path, {written.FORUM: "savo\tyksi\nlappi\tNo. Mie, tuli 2 x. Loppu"})
    (utterance,) = builders.BUILDERS["fin-forum"].read(files)["test"]
    assert (list(utterance.pairs()), utterance.dialect_area) == ([("Mie", "Minä"), ("tuli", "tuli")], "lappi")
    assert utterance.facts["text"] == "Mie, tuli 2 x."


def test_a_group_stays_in_one_split():
    keyed = [(str(n % 50), Utterance(["a"] * (1 + n % 3), location=str(n % 50))) for n in range(1000)]
    places = [{u.location for u in split} for split in deal(keyed, test=0.1, validation=0.1).values()]
    assert sum(map(len, places)) == 50 and all(4 <= len(held) <= 6 for held in places[1:])


def test_every_config_has_its_facts_its_builder_and_its_pins():
    names = [file.name for file in read_pins(builders.PINS)]
    assert builders.BUILDERS.keys() == OUTSIDE.keys()
    for config, builder in builders.BUILDERS.items():
        assert sum(builders.is_source(config, name) for name in names) >= len(builder.patterns)


def test_errors_on_running_text_fold_case_and_take_any_listed_form(toy_corpus):
    from dialect_norm.models.baselines import MostFrequent

    answers = [Answer(0, 3, ["on", "olen"]), Answer(5, 10, ["TALOSSA"]), Answer(12, 15, ["suolla"])]
    line = Utterance([], facts=text_facts("Oon, talos (sua)!", answers))
    scores = word_errors(Normalizer(MostFrequent.fit(toy_corpus)), [line])
    assert (scores["words"], scores["errors"]) == (3, pytest.approx(100 / 3))


def test_the_real_track_opens_and_text_without_a_licence_is_not_published(sources, tmp_path):
    from datasets import load_dataset

    build_benchmark(tmp_path / "d", ["cans", "janes", "gsw-news", "fin-everyday", "ud-fin"])
    cans = load_dataset(str(tmp_path / "d"), "cans", cache_dir=str(tmp_path / "cache"))
    assert not set(cans["train"]["location"]) & set(cans["test"]["location"])
    assert cans["train"].num_rows > 10_000 and any(cans["train"]["latitude"])
    assert all(
        word[0].isalpha() for u in read_dataset(tmp_path / "d", "gsw-news", "all") for word in u.dialect
    )
    with prepare_upload(tmp_path / "d", "me/data") as upload:
        assert {name.partition("/")[0] for name in upload.files if "/" in name} == {
            "cans",
            "fin-everyday",
            "ud-fin",
        }
        assert all("janes" not in upload.files[name].read_text("utf-8") for name in (MANIFEST, "README.md"))

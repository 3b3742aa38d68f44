"""The bundled summaries, a user's own model and corpus, and the command."""

import socket
import subprocess
import sys
import weakref
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from dataset_scripts.build_rules_and_summaries import bundle_summary
from dialect_norm import Corpus, DialectNormError, Normalizer
from dialect_norm.cli import app
from dialect_norm.core.downloads import read_pins
from dialect_norm.demo import counting, server
from dialect_norm.demo.memory import unload_idle
from dialect_norm.demo.messages import sentence
from dialect_norm.demo.tabs import embeddings as embeddings_tab
from dialect_norm.demo.tabs.dialect import dialectalize
from dialect_norm.demo.tabs.dictionary import dictionary
from dialect_norm.demo.tabs.embeddings import embeddings
from dialect_norm.demo.tabs.maps import topics, variants
from dialect_norm.demo.tabs.normalize import normalize
from dialect_norm.demo.tabs.translation import Translations
from dialect_norm.demo.variety import Variety, by_place, by_speaker, discovery_of, normalizer_of, own_variety
from dialect_norm.dialectometry import Survey
from dialect_norm.lexicon import DialectDictionary
from dialect_norm.lexicon.graph import apertium


def test_the_summaries_are_small():
    assert sum(path.stat().st_size for path in counting.SUMMARIES.iterdir()) < 5_000_000


@pytest.mark.parametrize("language", ["fin", "nor", "gsw", "slv"])
def test_the_examples_name_what_the_corpus_has(varieties, language):
    survey, examples = by_place(varieties[language]), varieties[language].examples
    assert set(examples.places) <= set(survey.names)
    assert set(examples.words) <= {standard for _, standard in survey.pairs}
    assert survey.counts.sum() == by_speaker(varieties[language]).counts.sum()
    assert (survey.counts.sum(axis=0) == 1).mean() > 0.5  # Most pairs of any corpus are said once.


def test_the_stored_features_are_those_that_are_discovered(varieties):
    stored, found = (
        discovery_of(v).features for v in (varieties["gsw"], replace(varieties["gsw"], features_source=None))
    )
    assert [pytest.approx(feature) for feature in stored] == found


def test_a_summary_keeps_counts_and_chosen_facts(toy_corpus, tmp_path, monkeypatch):
    told = [replace(u, facts={"transcriber": f"T{u.speaker}", "birth_year": 1900}) for u in toy_corpus]
    monkeypatch.setattr(counting, "SUMMARIES", tmp_path)
    bundle_summary(Corpus(told, toy_corpus.origin), "fin", tmp_path)
    summary = counting.bundled_summary("fin")
    assert summary.sites[2].facts == {"location": "Ala", "area": "South", "transcriber": "Ts3"}
    assert summary.utterances is None and (summary.counts != Survey.of(toy_corpus).counts).nnz == 0


def test_places_have_the_counts_of_their_speakers(toy_corpus):
    pooled, counted = by_place(own_variety(None, toy_corpus)), Survey.of(toy_corpus, "location")
    assert pooled.names == counted.names and (pooled.counts != counted.counts).nnz == 0


def test_an_entry_is_that_of_the_whole_dictionary(toy_corpus):
    own, whole = own_variety(None, toy_corpus), DialectDictionary.of(toy_corpus)
    for word in [*whole.words, "mä", "Sua", "standard:me"]:
        entry = dictionary(own, word).data
        assert (entry["standard"], entry["places"]) == (
            whole.headword(word),
            whole.variants(entry["standard"]),
        )
        assert {entry["standard"], *entry["other_meanings"]} >= whole.standards(word).keys()


def test_a_corpus_without_coordinates_or_model_still_gives_its_tables(toy_corpus):
    own = own_variety(None, toy_corpus)
    table, drawn = variants(own, "uo").panes()
    assert "<td>ua</td>" in table and "needs coordinates" in drawn and "--speakers" not in drawn
    assert set(dictionary(own, "sua").data["places"]) == {"Ala", "Ylä"}
    assert dialectalize(own, "suo", "Ala").data["text"] == "sua"
    points, unmapped, tree = embeddings(own, "counts").panes()
    assert "<dn-figure" in points and "<dn-figure" in tree and "needs coordinates" in unmapped
    with pytest.raises(DialectNormError, match="has no model"):
        normalize(own, "sua")
    server.warm_up([own])


def test_an_idle_model_is_freed_and_comes_back(lookup_folder):
    varieties = [
        Variety(name, lambda: Normalizer.from_pretrained(lookup_folder), None, None) for name in "abc"
    ]
    models = [weakref.ref(normalizer_of(variety).model) for variety in varieties]
    unload_idle(varieties, seconds=3600)
    assert all(model() for model in models)
    unload_idle(varieties, seconds=0)
    assert [model() is not None for model in models] == [True, False, True]
    assert normalize(varieties[1], "sua").data["text"] == "suo"


def test_warm_embeddings_are_the_same_without_their_vectors(toy_corpus, monkeypatch):
    cold, warm = (own_variety(None, toy_corpus) for _ in range(2))
    choices = [("counts", method, "cluster", k) for method in ("pca", "mds") for k in (2, 10)]
    expected = [embeddings(cold, *choice).data for choice in choices]
    embeddings_tab.warm_up(warm)
    monkeypatch.delattr(embeddings_tab, "profiles")
    assert [embeddings(warm, *choice).data for choice in choices] == expected


def test_the_server_starts_without_the_libraries_that_few_requests_need():
    script = "import sys, dialect_norm.demo.server; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert not {"numba", "sklearn", "transformers", "wordfreq"} & set(loaded.stdout.split())


def test_one_visitors_odd_characters_are_not_told_to_the_next(lookup_folder):
    own = own_variety(Normalizer.from_pretrained(lookup_folder), None)
    assert "never seen these characters" in normalize(own, "suaʃ").panes()[0]
    assert "never seen" not in normalize(own, "sua").panes()[0]


def test_the_command_takes_a_model_a_corpus_and_dictionaries(
    lookup_folder, dictionaries, tmp_path, monkeypatch
):
    started = []
    monkeypatch.setattr(server, "serve", lambda *given: started.extend(given))
    (tmp_path / "raw.csv").write_text("speaker,text\nA,sua sua kiäli\nB,suo suo talo\n", "utf-8")
    options = ["--model", lookup_folder, "--corpus", tmp_path / "raw.csv", "--dictionary", dictionaries[0]]
    CliRunner().invoke(app, ["demo", *map(str, options)], catch_exceptions=False)
    own, paths, host, _ = started
    assert (paths, host) == (dictionaries[:1], "127.0.0.1")
    assert normalize(own, "sua").data["text"] == "suo"
    assert dictionary(own, "suo").data["places"] == {"A": {"sua": 2}, "B": {"suo": 2}}
    assert Translations(paths).inducer().look_up("dog", "eng")[0].entries[0].target == "perro"


def test_a_taken_port_is_named(varieties):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(DialectNormError, match="--port"):
        server.running(varieties, Translations(), port=taken.getsockname()[1]).__enter__()


def test_apertium_serves_only_where_it_has_been_downloaded(tmp_path, monkeypatch):
    monkeypatch.delenv("DIALECT_NORM_SOURCES", raising=False)
    monkeypatch.setenv("DIALECT_NORM_CACHE", str(tmp_path))
    assert not Translations().is_apertium
    for pin in read_pins(apertium.PINS):
        path = tmp_path / "downloads" / pin.repository / pin.commit / pin.path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    assert Translations().is_apertium


def test_without_gradio_the_extra_is_named():
    code = "import sys; sys.modules['gradio'] = None; from dialect_norm.cli import main; main()"
    run = subprocess.run([sys.executable, "-c", code, "demo"], capture_output=True, text=True)
    assert run.returncode == 1 and run.stderr.count("\n") == 1 and '".[demo]"' in run.stderr


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("/tmp/dialect-norm-demo-x_1/3fa9/a b.eaf: is empty.", "a b.eaf: is empty."),
        (r"C:\Temp\dialect-norm-demo-x\results\3fa9\a.eaf: is empty.", "a.eaf: is empty."),
        ("a.eaf: no tier. Pick one with `tiers=`.", "a.eaf: no tier. Pick one with “Tier or column”."),
        ("a map needs coordinates. Pass `speakers=`.", "A map needs coordinates."),
    ],
)
def test_messages_lose_folders_and_options(message, expected):
    assert sentence(message) == expected


def test_no_topic_of_the_maps_tab_is_empty(varieties):
    assert {row["topic"] for row in topics(varieties["nor"], 6).data["topics"]} == set(range(1, 7))

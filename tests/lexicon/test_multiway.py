import random

import pytest
import torch

from dialect_norm.core.errors import DialectNormError
from dialect_norm.lexicon import Dictionary, Graph, Inducer, Search, score
from dialect_norm.lexicon.neural.model import MultiWayModel
from dialect_norm.lexicon.neural.training import train_multiway
from dialect_norm.training.settings.seq2seq import Seq2SeqSettings

SHAPE = {"width": 64, "feed_forward": 64, "encoder_layers": 1, "decoder_layers": 1, "dropout": 0}
ENDINGS = {"spa": "o", "fra": "e", "ita": "i"}
_chance = random.Random(0)
STEMS = sorted(
    {"".join(_chance.sample("bdfglmnprst", 4)) for _ in range(700)}, key=lambda _: _chance.random()
)
UNSEEN = STEMS[:40]


def dictionary(target, stems):
    return Dictionary.of(
        "spa", target, [(stem + "o", "noun", stem + ENDINGS[target], "noun") for stem in stems]
    )


@pytest.fixture(scope="module")
def model():
    settings = Seq2SeqSettings(epochs=4, batch_tokens=1024, learning_rate=0.005, **SHAPE)
    return train_multiway([], [dictionary(code, STEMS[40:]) for code in ("fra", "ita")], settings)


@pytest.mark.parametrize("target", ["fra", "ita"])
def test_the_target_label_picks_the_language_for_unseen_words(model, target):
    lemmas = {(stem + ending, "noun") for stem in STEMS for ending in "ei"}
    found = model.translate({(stem + "o", "noun") for stem in UNSEEN}, "es", target, lemmas, n_best=1)
    assert score(found.entries, dictionary(target, UNSEEN).triples()).f1 > 0.8
    assert model.info.stages[0]["held_back"]["precision"] > 0.8


def test_confidences_are_the_networks_probabilities(model):
    words = {(stem + "o", "noun") for stem in UNSEEN[:5]} | {("bo", "noun")}
    entries = model.translate(
        words, "spa", "fra", {(s + e, "noun") for s in STEMS for e in ("e", "i", "")}
    ).entries
    assert len(entries) >= 5
    for entry in entries:
        source, target = model.labels("spa", "fra") + model.encode(entry.source), model.encode(entry.target)
        loss = model.network(input_ids=torch.tensor([source]), labels=torch.tensor([target])).loss
        assert entry.confidence == pytest.approx(torch.exp(-loss * len(target)).item(), abs=1e-3)


def test_an_entry_for_each_shared_part_of_speech(model):
    word, lemma = UNSEEN[0] + "o", UNSEEN[0].title() + "e"
    words, lemmas = (
        {(word, p) for p in ("noun", "adjective", "verb")},
        {(lemma, p) for p in ("noun", "adjective", "adverb")},
    )
    entries = model.translate(words, "spa", "fra", lemmas).entries
    assert [entry[:3] for entry in entries] == [(word, lemma, "adjective"), (word, lemma, "noun")]


def test_the_default_takes_in_the_models_candidates(model):
    graph = Graph.of([dictionary(code, STEMS[40:60]) for code in ("fra", "ita")])
    lemmas = {code: {(stem + ENDINGS[code], "noun") for stem in UNSEEN} for code in ("spa", "fra")}
    inducer = Inducer(graph, model, lemmas)
    entries = inducer.induce("spa", "fra", Search(new_only=True)).entries
    assert score(entries, dictionary("fra", UNSEEN).triples()).recall > 0.5
    with pytest.raises(DialectNormError, match="has learned spa-fra entries"):
        inducer.holding_out("spa", "fra")
    with pytest.raises(DialectNormError, match='no language "deu"'):
        inducer.induce("spa", "de", Search("neural"))


def test_two_stages_from_the_command_line(run, tiny, tmp_path):
    (tmp_path / "news.it").write_text("il cane\nil gatto\n")
    (tmp_path / "news.pt").write_text("o cão\no gato\n", encoding="utf-8")
    shape = " ".join(f"--set {name}={value}" for name, value in SHAPE.items())
    run(f"train --sentences news.it --sentences news.pt --out first --set epochs=1 {shape}")
    run("train tiny --base first --out second --set epochs=60")
    info = MultiWayModel.from_pretrained(tmp_path / "second").info
    assert info.languages == ["eng", "fra", "ita", "por", "spa"] and len(info.stages) == 2
    (tmp_path / "fr.txt").write_text("chien\nchat\n")
    (tmp_path / "es-it.tsv").write_text("perro\tcane\n")
    shown = run("lookup dog es-it.tsv --lemmas fr.txt -s en -t fr --method neural -m second")
    assert shown.stdout.split()[:2] == ["fra", "chien"]

import json
from dataclasses import replace
from pathlib import Path

import pytest
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from dialect_norm import Corpus, DialectNormError, Normalizer, Utterance
from dialect_norm.models.seq2seq.network import load_checkpoint
from dialect_norm.training.preparation.examples import examples_of
from dialect_norm.training.recipe import Recipe
from dialect_norm.training.seq2seq.batches import PromptBatches
from dialect_norm.training.settings.seq2seq import Seq2SeqSettings

TEXT = "mä oon suas kualas tiä"


def accuracy(normalizer, corpus):
    rows = normalizer.stream_tokens([utterance.dialect for utterance in corpus], as_corpus=True)
    forms = [token.standard for row in rows for token in row]
    return sum(form == gold for form, (_, gold) in zip(forms, corpus.pairs(), strict=True)) / len(forms)


def answers(normalizer, dialect):
    tokens = normalizer(TEXT, dialect).tokens
    return [token.standard for token in tokens], [token.confidence for token in tokens]


def disagreeing(first, second):
    """Two groups of utterances that differ only in their labels and in what `kala` means."""
    return Corpus([Utterance(["kala"], ["kivi"], **first), Utterance(["kala"], ["lumi"], **second)] * 20)


@pytest.mark.parametrize("context", ["word", "window", "sentence"])
@pytest.mark.parametrize("family", ["byt5", "mt5"])
def test_learns_the_toy_dialect(trained, toy_corpus, family, context):
    normalizer = Normalizer.from_pretrained(trained(family, context))
    assert accuracy(normalizer, toy_corpus) > {"word": 0.85, "window": 0.95, "sentence": 0.6}[context]
    if context == "window":  # "ä" is not in the subword vocabulary, and only the next word tells these apart.
        assert normalizer("Mä oon.\nMä ollaan!").text == "Minä olen.\nMe olemme!"


def test_a_plain_checkpoint_loads_with_the_auto_classes(trained):
    folder = trained("byt5", "window")
    network, tokenizer = AutoModelForSeq2SeqLM.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
    ids = network.generate(**tokenizer("<speaker:s1>[mä]oon", return_tensors="pt"), max_new_tokens=20)
    assert tokenizer.decode(ids[0], skip_special_tokens=True) == "minä"


@pytest.mark.parametrize("family", ["byt5", "mt5", "tied"])
def test_lora_learns_new_labels_and_survives_saving_and_merging(train, trained, tmp_path, family):
    base = trained(family, "word") if family != "tied" else tmp_path / "base"
    if family == "tied":
        train(None, width=48, encoder_layers=1, decoder_layers=1, context="word", epochs=20).save_pretrained(
            base
        )
    corpus = disagreeing({"speaker": "n1", "dialect_area": "East"}, {"speaker": "n2", "dialect_area": "West"})
    adapted = train(base, corpus, lora=True, merge=False, epochs=60, downsample=0, learning_rate=0.004)
    expected = {"n1": "kivi", "n2": "lumi", "East": "kivi", "area:West": "lumi"}
    adapted.save_pretrained(tmp_path / "adapter")
    reloaded, merged = (Normalizer.from_pretrained(tmp_path / "adapter") for _ in range(2))
    merged.model.merge()
    merged.save_pretrained(tmp_path / "merged")
    for normalizer in (adapted, reloaded, merged, Normalizer.from_pretrained(tmp_path / "merged")):
        assert {label: normalizer("kala", label).text for label in expected} == expected
        for label in (None, "n1", "s1"):
            forms, confidences = answers(normalizer, label)
            assert answers(adapted, label) == (forms, pytest.approx(confidences, abs=1e-3))
    assert not (tmp_path / "adapter" / "model.safetensors").exists()

    before, after = (
        load_checkpoint(base)[0].lm_head.weight,
        load_checkpoint(tmp_path / "merged")[0].lm_head.weight,
    )
    text_rows = min(adapted.model.label_ids.values())
    assert after[:text_rows].equal(before[:text_rows])


@pytest.mark.parametrize(("family", "context"), [("byt5", "sentence"), ("mt5", "window")])
def test_ctranslate2_gives_the_same_forms(trained, toy_corpus, family, context):
    pytest.importorskip("ctranslate2")
    texts = [" ".join(utterance.dialect) for utterance in toy_corpus][:40]
    plain, fast = (
        Normalizer.from_pretrained(trained(family, context), device=device)(texts, "s1")
        for device in ("cpu", "ctranslate2")
    )
    assert [result.text for result in fast] == [result.text for result in plain]


def test_a_device_that_is_not_there(trained):
    with pytest.raises(DialectNormError, match="not available"):
        Normalizer.from_pretrained(trained("byt5", "word"), device="cuda:99")


def test_label_embeddings_train_under_lora(train, bases):
    def embedding(learning_rate):
        model = train(bases["mt5"], lora=True, epochs=1, learning_rate=learning_rate).model
        return model.network.shared.weight[list(model.label_ids.values())]

    assert (embedding(0.01) - embedding(1e-12)).abs().amax(1).min() > 1e-3


def test_an_adapter_refuses_a_changed_base(train, bases, tmp_path):
    train(bases["mt5"], epochs=0.1).save_pretrained(tmp_path / "base")
    train(tmp_path / "base", lora=True, merge=False, epochs=0.1).save_pretrained(tmp_path / "adapter")
    train(bases["mt5"], epochs=0.1, seed=1).save_pretrained(tmp_path / "base", overwrite=True)
    with pytest.raises(DialectNormError, match="has changed"):
        Normalizer.from_pretrained(tmp_path / "adapter")


def test_new_labels_leave_the_old_ones_and_the_context(train, trained):
    folder = trained("byt5", "word")
    old = Normalizer.from_pretrained(folder)
    new = train(folder, disagreeing({"speaker": "n1"}, {"speaker": "a0"}), epochs=1, learning_rate=1e-12)
    assert new.model.label_ids.items() > old.model.label_ids.items()
    assert new.model.prompts.context == "word"
    assert new(TEXT, "s3").text == old(TEXT, "s3").text


def test_one_model_for_two_languages(train, trained):
    corpus = disagreeing({"language": "fin"}, {"language": "nor"})
    normalizer = train(trained("mt5", "word"), corpus, epochs=50, downsample=0)
    assert [normalizer("kala", language).text for language in ("fin", "language:nor")] == ["kivi", "lumi"]


def test_batches_keep_to_their_size_drop_labels_and_thin_frequent_words(trained, toy_corpus):
    model = Normalizer.from_pretrained(trained("byt5", "window")).model
    settings = Seq2SeqSettings(batch_tokens=300, downsample=0)
    examples, labels = examples_of(toy_corpus, model.info.labels), model.info.labels
    batches = PromptBatches(examples, labels, model, settings)
    rows = [row for batch in batches.plan(0) for row in batch.tolist()]
    assert sorted(example for example, _ in rows) == list(range(toy_corpus.token_count))
    assert {label for _, label in rows} == {0, *model.label_ids.values()}
    assert sum(label == 0 for _, label in rows) / len(rows) == pytest.approx(0.3, abs=0.05)
    for batch in map(batches.collate, batches.plan(1)):
        assert batch["input_ids"].numel() + batch["labels"].numel() <= 300
    thinned = PromptBatches(examples, labels, model, replace(settings, downsample=0.5))
    assert sum(map(len, thinned.plan(0))) < len(rows) / 4


def test_bad_bases(train, lookup_folder, tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "bert"}))
    for base, message in [
        (tmp_path, "its type is bert"),
        (lookup_folder, "lookup model"),
        (tmp_path / "x", "no such"),
    ]:
        with pytest.raises(DialectNormError, match=message):
            train(base)
    with pytest.raises(DialectNormError, match="`base=`"):
        train(None, lora=True)


@pytest.mark.parametrize("setting", [{"context": "page"}, {"epochs": 0}, {"heads": 5}, {"merge": False}])
def test_bad_settings(setting):
    with pytest.raises(DialectNormError, match=next(iter(setting))):
        Seq2SeqSettings(**setting)


def test_the_recipes_are_valid():
    paths = sorted(Path(__file__).parents[2].glob("training/seq2seq/*.yaml"))
    assert paths and all(
        isinstance(Recipe.read(path, {}).method_settings(), Seq2SeqSettings) for path in paths
    )

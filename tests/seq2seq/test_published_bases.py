"""Bases with the files of Google's ByT5 and mT5 repositories, which predate safetensors and tokenizer.json."""

import io
import json
import shutil
import tomllib
from pathlib import Path

import pytest
import sentencepiece
import torch
from huggingface_hub import constants
from huggingface_hub.utils import httpx
from safetensors.torch import load_file

from dialect_norm import DialectNormError, Normalizer
from dialect_norm.lexicon.neural.training import _starting_model
from dialect_norm.models.seq2seq.model import load_base
from dialect_norm.models.seq2seq.network import load_pretrained
from dialect_norm.models.seq2seq.standalone.prompts import SYNTAX
from dialect_norm.training.settings.seq2seq import Seq2SeqSettings

MARKS = {"eos_token": "</s>", "unk_token": "<unk>", "pad_token": "<pad>"}
SHAPE = {"d_model": 16, "d_kv": 4, "d_ff": 16, "num_layers": 1, "num_decoder_layers": 1, "num_heads": 4}
CONFIG = SHAPE | {
    "feed_forward_proj": "gated-gelu",
    "is_encoder_decoder": True,
    "tie_word_embeddings": False,
    "decoder_start_token_id": 0,
    "eos_token_id": 1,
    "pad_token_id": 0,
}
SENTINELS = [f"<extra_id_{n}>" for n in range(125)]
FILES = {
    "byt5": {
        "config.json": CONFIG | {"model_type": "t5", "tokenizer_class": "ByT5Tokenizer", "vocab_size": 384},
        "tokenizer_config.json": MARKS | {"extra_ids": 125, "additional_special_tokens": SENTINELS},
        "special_tokens_map.json": MARKS | {"additional_special_tokens": SENTINELS},
    },
    "mt5": {
        "config.json": CONFIG | {"model_type": "mt5", "tokenizer_class": "T5Tokenizer", "vocab_size": 384},
        "tokenizer_config.json": MARKS | {"extra_ids": 0},
        "special_tokens_map.json": MARKS,
    },
}


@pytest.fixture(scope="module")
def published(toy_corpus, tmp_path_factory):
    from transformers import AutoConfig, AutoModelForSeq2SeqLM

    root = tmp_path_factory.mktemp("published")
    for family, files in FILES.items():
        (root / family).mkdir()
        for name, content in files.items():
            (root / family / name).write_text(json.dumps(content))
        weights = AutoModelForSeq2SeqLM.from_config(AutoConfig.from_pretrained(root / family)).state_dict()
        weights["lm_head.weight"] = torch.randn_like(weights["shared.weight"]) * 0.1
        # mT5 is older than torch's zip format.
        torch.save(
            weights, root / family / "pytorch_model.bin", _use_new_zipfile_serialization=family == "byt5"
        )
    pieces = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([" ".join(SYNTAX), *(" ".join(u.standard) for u in toy_corpus)]),
        model_writer=pieces,
        vocab_size=330,
        hard_vocab_limit=False,
        character_coverage=1.0,
        byte_fallback=True,
        pad_id=0,
        eos_id=1,
        unk_id=2,
        bos_id=-1,
        minloglevel=2,
    )
    (root / "mt5/spiece.model").write_bytes(pieces.getvalue())
    return root


@pytest.fixture
def offline(published, tmp_path, monkeypatch):
    """A machine with no network, to whose cache `hf download` has brought both repositories."""
    for family in FILES:
        repository, commit = tmp_path / f"cache/models--google--{family}-small", "1" * 40
        shutil.copytree(published / family, repository / "snapshots" / commit)
        (repository / "refs").mkdir()
        (repository / "refs/main").write_text(commit)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)


@pytest.mark.parametrize("lora", [False, True])
@pytest.mark.parametrize("family", FILES)
def test_a_base_trains_offline_and_the_result_is_safetensors(
    train, published, offline, tmp_path, family, lora
):
    base = f"google/{family}-small" if lora else published / family
    normalizer = train(base, epochs=0.1, learning_rate=1e-12, lora=lora, merge=not lora)
    normalizer.save_pretrained(tmp_path / "model")
    assert not list((tmp_path / "model").rglob("*.bin"))
    model = Normalizer.from_pretrained(tmp_path / "model").model
    head = torch.load(published / family / "pytorch_model.bin", weights_only=True)["lm_head.weight"]
    assert torch.allclose(model.network.lm_head.weight[: len(head)], head)
    forms = ["minä", "olen talossa", "čšž"]
    ids = model.prompts.target(forms)
    assert ids == normalizer.model.prompts.target(forms)
    assert [form for form, _ in model.prompts.read(ids, [0.0] * len(ids))] == forms


def test_a_cached_base_loads_where_nobody_has_said_that_the_hub_is_out_of_reach(offline, monkeypatch):
    asked = []

    def unreachable(request):
        asked.append(request.url.path)
        assert len(asked) == 1, "each further request is retried for 23 seconds"
        raise httpx.ConnectError("no route")

    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", lambda _, request: unreachable(request))
    assert load_base("google/byt5-small")[0].config.vocab_size == 384
    assert asked == ["/api/models/google/byt5-small"]


def test_a_dictionary_model_starts_from_such_a_base(published, offline):
    model, _ = _starting_model(Seq2SeqSettings(), "google/mt5-small", [])
    assert model.network.config.model_type == "mt5"


def test_what_reads_spiece_model_is_a_dependency():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert {"sentencepiece", "protobuf"} <= {line.partition(">")[0] for line in project["dependencies"]}


@pytest.mark.parametrize("content", [{"shared.weight": Path("not a tensor")}, None])
def test_a_base_with_more_than_tensors_or_nothing_is_refused(published, tmp_path, content):
    folder = shutil.copytree(published / "byt5", tmp_path / "base")
    (folder / "pytorch_model.bin").write_bytes(b"")
    if content:
        torch.save(content, folder / "pytorch_model.bin")
    with pytest.raises(DialectNormError, match="is damaged, or holds more than tensors"):
        load_pretrained(str(folder))


@pytest.mark.parametrize("way", ["plain", "index", "config"])
def test_our_own_folder_is_never_read_from_a_pickle(trained, tmp_path, monkeypatch, way):
    folder = shutil.copytree(trained("byt5", "word"), tmp_path / "model")
    weights, name = load_file(folder / "model.safetensors"), "adapter_model.bin"
    torch.save(weights, folder / ("pytorch_model.bin" if way == "plain" else name))
    (folder / "model.safetensors").unlink()
    if way == "index":
        index = {"metadata": {}, "weight_map": dict.fromkeys(weights, name)}
        (folder / "model.safetensors.index.json").write_text(json.dumps(index))
    if way == "config":
        config = json.loads((folder / "config.json").read_text("utf-8")) | {"transformers_weights": name}
        (folder / "config.json").write_text(json.dumps(config))
    monkeypatch.setattr(torch, "load", lambda *_, **__: pytest.fail("a pickle was read"))
    with pytest.raises(DialectNormError, match="Copy or train the model again"):
        Normalizer.from_pretrained(folder)

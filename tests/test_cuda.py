"""Training and inference on a GPU. All but the first test skip without one."""

import pytest
import torch
from transformers import pipeline

from dialect_norm import Corpus, Normalizer
from dialect_norm.models.tagger.layers import Lstm
from dialect_norm.training.seq2seq.train import train_seq2seq
from dialect_norm.training.settings.loop import RunSettings
from dialect_norm.training.settings.seq2seq import Seq2SeqSettings
from dialect_norm.training.settings.tagger import TaggerSettings
from dialect_norm.training.tagger.train import train_tagger

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")


class AsIfOnCuda(torch.Tensor):
    is_cuda = True


def test_the_lstm_turns_cuda_autocast_off_and_reads_fp32():
    lstm, seen = Lstm(4, 3, batch_first=True), []
    lstm.register_forward_pre_hook(lambda _, x: seen.append((torch.is_autocast_enabled("cuda"), x[0].dtype)))
    torch.set_autocast_enabled("cuda", True)  # Without a GPU, `torch.autocast` refuses to.
    try:
        lstm.states(torch.ones(2, 5, 4, dtype=torch.bfloat16).as_subclass(AsIfOnCuda))
        assert torch.is_autocast_enabled("cuda")
    finally:
        torch.set_autocast_enabled("cuda", False)
    assert seen == [(False, torch.float32)]


@needs_cuda
def test_the_lstm_keeps_gradients_that_fp16_would_lose():
    lstm = Lstm(4, 3, batch_first=True).cuda()
    with torch.autocast("cuda", torch.bfloat16):
        states = lstm.states(torch.ones(2, 5, 4, dtype=torch.bfloat16, device="cuda"))
    (1e-10 * states.float().sum()).backward()
    assert states.dtype == torch.float32
    assert all(weight.grad.any() for weight in lstm.parameters())


@needs_cuda
@pytest.mark.parametrize("method", ["tagger", "seq2seq"])
def test_a_model_trained_on_cuda_gives_the_same_forms_on_either_device(method, toy_corpus, tmp_path):
    run = RunSettings(device="cuda")
    if method == "tagger":
        settings = TaggerSettings(rounds=1, tagger_width=24, context_width=16, trait_size=16)
        model = train_tagger(toy_corpus, settings, run=run)
    else:
        settings = Seq2SeqSettings(context="word", epochs=80, batch_tokens=640, dropout=0, width=64)
        model = train_seq2seq(toy_corpus, Corpus([]), settings, run=run)
    folder = tmp_path / method
    Normalizer(model).save_pretrained(folder)

    text, standard = "kuari piänis talos", "kuori pienissa talossa"
    for device in ("cpu", "cuda"):
        assert Normalizer.from_pretrained(folder, device=device)(text, "s1").text == standard
    normalize = pipeline("text2text-generation", model=str(folder), trust_remote_code=True, device=0)
    assert normalize.device.type == "cuda"
    assert normalize(text, dialect="s1") == [{"generated_text": standard}]

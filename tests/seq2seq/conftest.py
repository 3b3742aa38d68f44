import string

import pytest
import torch
from transformers import AutoModelForSeq2SeqLM, MT5Config, T5Tokenizer

from dialect_norm import Corpus, Normalizer
from dialect_norm.models.seq2seq.network import new_byte_model
from dialect_norm.training.seq2seq.train import train_seq2seq
from dialect_norm.training.settings.seq2seq import Seq2SeqSettings

QUICK = {"batch_tokens": 640, "dropout": 0, "learning_rate": 0.008, "check_every": 1000, "downsample": 0.5}


@pytest.fixture(scope="session")
def subwords():
    """An mT5-like tokenizer that lacks ä."""
    pieces = [
        "▁",
        *string.ascii_lowercase,
        *string.digits,
        *"_%[];<>/",
        "▁_",
        "▁[",
        "▁]",
        "ssa",
        "uo",
        "ie",
        "▁ka",
    ]
    pieces += [
        "▁talo",
        "▁kala",
        "▁kivi",
        "▁lumi",
        "▁vene",
        "▁olen",
        "▁olemme",
        "▁oon",
        "▁ollaan",
        "▁min",
        "e4;",
    ]
    return T5Tokenizer(vocab=[(piece, -1.0) for piece in ["<pad>", "</s>", "<unk>", *pieces]], extra_ids=0)


@pytest.fixture(scope="session")
def bases(subwords, tmp_path_factory):
    """Tiny ByT5 and mT5 checkpoints. Like the real ones, each has an output head of its own."""
    torch.manual_seed(0)
    shape = {"d_model": 48, "d_kv": 12, "d_ff": 64, "num_layers": 1, "num_heads": 4}
    byt5 = new_byte_model(width=48, feed_forward=64, encoder_layers=1, decoder_layers=1, heads=4, dropout=0.1)
    mt5 = AutoModelForSeq2SeqLM.from_config(MT5Config(vocab_size=len(subwords) + 2, **shape))
    # In place of pretraining, it gets the attention biases that give a sense of position.
    mt5.load_state_dict(
        {name: bias for name, bias in byt5[0].state_dict().items() if "bias" in name}, strict=False
    )
    folders = {}
    for name, (network, tokenizer) in {"byt5": byt5, "mt5": (mt5, subwords)}.items():
        network.config.tie_word_embeddings = network.config.scale_decoder_outputs = False
        network.lm_head.weight = torch.nn.Parameter(torch.randn_like(network.shared.weight) * 0.15)
        folders[name] = str(tmp_path_factory.mktemp(name))
        network.save_pretrained(folders[name])
        tokenizer.save_pretrained(folders[name])
    return folders


@pytest.fixture(scope="session")
def train(toy_corpus):
    def train(base, corpus=toy_corpus, **settings):
        settings = Seq2SeqSettings(**QUICK | settings)
        return Normalizer(train_seq2seq(corpus, Corpus([]), settings, base=base and str(base)))

    return train


@pytest.fixture(scope="session")
def trained(train, bases, tmp_path_factory):
    """The folder of a toy model of each family and context, trained when it is first asked for."""
    folders = {}

    def trained(family, context):
        if (family, context) not in folders:
            epochs = {"word": 50, "window": 30, "sentence": 20}[context]
            folders[family, context] = tmp_path_factory.mktemp("trained") / f"{family}-{context}"
            train(bases[family], context=context, epochs=epochs).save_pretrained(folders[family, context])
        return folders[family, context]

    return trained

"""Loading, building and growing T5-family networks without losing their output head."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import torch
from accelerate.utils import patch_environment
from huggingface_hub import HfApi, try_to_load_from_cache
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, OfflineModeIsEnabled
from huggingface_hub.utils import httpx
from safetensors import SafetensorError
from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer, ByT5Tokenizer, T5Config
from transformers.activations import NewGELUActivation
from transformers.utils import SAFE_WEIGHTS_INDEX_NAME, logging

from dialect_norm.core.errors import DialectNormError

FAMILY = ("t5", "mt5", "umt5")
HUB_SECONDS = 10


@contextmanager
def quietly() -> Iterator[None]:
    """Hide transformers' progress bars, and its warning on every checkpoint that has a head of its own."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


def load_checkpoint(folder: str | Path, dropout: float | None = None) -> tuple[Any, Any]:
    """The network and tokenizer that this package has saved. None of its code runs, and no pickle is read."""
    with _explained(folder, "Copy or train the model again."):
        config = _config(folder, dropout)
        # Each of these can lead transformers to a pickle, even when it is asked for safetensors.
        if hasattr(config, "transformers_weights") or Path(folder, "adapter_config.json").exists():
            raise ValueError("it names weights in another file")
        index = Path(folder, SAFE_WEIGHTS_INDEX_NAME)
        shards = json.loads(index.read_bytes())["weight_map"].values() if index.exists() else ()
        if not all(shard.endswith(".safetensors") for shard in shards):
            raise ValueError("its weights are not safetensors")
        return _network(folder, config, use_safetensors=True), load_tokenizer(folder)


def load_pretrained(source: str, dropout: float | None = None) -> tuple[Any, Any]:
    """The network and tokenizer of someone else's folder or Hub id, to train from. None of its code runs.

    ByT5 and mT5 have only `pytorch_model.bin`, of which torch's `weights_only` reads nothing but tensors.
    """
    with _explained(source, "Give the folder or Hub id of a T5, ByT5 or mT5 model."):
        source = cached_if_offline(source)
        config = _config(source, dropout)
        tokenizer = load_tokenizer(source)
        # transformers would ask the Hub to convert the repository, and download the weights a second time.
        with patch_environment(disable_safetensors_conversion="1"):
            return _network(source, config, use_safetensors=None), tokenizer


def cached_if_offline(source: str) -> str:
    """The cache's folder for a Hub id if the Hub cannot be reached, and otherwise `source`.

    transformers would spend minutes asking again and again for each file that the repository never had.
    """
    with suppress(HFValidationError, HfHubHTTPError):
        config = None if Path(source).is_dir() else try_to_load_from_cache(source, "config.json")
        if isinstance(config, str):
            try:
                HfApi().model_info(source, timeout=HUB_SECONDS)
            except (httpx.TransportError, OfflineModeIsEnabled):
                return str(Path(config).parent)
    return source


@contextmanager
def _explained(source: str | Path, way_out: str) -> Iterator[None]:
    try:
        yield
    except (UnpicklingError, EOFError) as error:  # torch's own message advises turning `weights_only` off.
        raise DialectNormError(
            f"{source}: its weights file is damaged, or holds more than tensors. {way_out}"
        ) from error
    except (OSError, ValueError, KeyError, RuntimeError, SafetensorError) as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise DialectNormError(f"{source}: cannot be loaded ({cause}). {way_out}") from error


def _config(source: str | Path, dropout: float | None) -> Any:
    config = AutoConfig.from_pretrained(source, trust_remote_code=False)
    if config.model_type not in FAMILY:
        raise ValueError(f"its type is {config.model_type}")
    if dropout is not None:
        config.dropout_rate = dropout
    return config


def _network(source: str | Path, config: Any, use_safetensors: bool | None) -> Any:
    with quietly():
        network, report = AutoModelForSeq2SeqLM.from_pretrained(
            source,
            config=config,
            dtype=torch.float32,
            use_safetensors=use_safetensors,
            weights_only=True,
            trust_remote_code=False,
            output_loading_info=True,
        )
    if report["missing_keys"]:
        raise ValueError(f"it lacks weights such as {min(report['missing_keys'])}")
    # The configs force tying on load, and a resize would then overwrite ByT5's own output head.
    network.config.tie_word_embeddings = network.lm_head.weight is network.shared.weight
    return _with_fused_gelu(network)


def load_tokenizer(source: str | Path) -> Any:
    return AutoTokenizer.from_pretrained(source, trust_remote_code=False)


def new_byte_model(
    *, width: int, feed_forward: int, encoder_layers: int, decoder_layers: int, heads: int, dropout: float
) -> tuple[Any, Any]:
    """An untrained network of ByT5's design, and its tokenizer."""
    tokenizer = ByT5Tokenizer(extra_ids=0)
    config = T5Config(
        vocab_size=len(tokenizer),
        d_model=width,
        d_kv=width // heads,
        d_ff=feed_forward,
        num_layers=encoder_layers,
        num_decoder_layers=decoder_layers,
        num_heads=heads,
        dropout_rate=dropout,
        feed_forward_proj="gated-gelu",
    )
    config.decoder_start_token_id = 0
    network = AutoModelForSeq2SeqLM.from_config(config)
    # T5 knows positions only through its attention biases, which start flat and take AdamW thousands of
    # steps to shape. Pointing each head at a neighbour lets the network read byte order from the start.
    for stack, neighbours in ((network.encoder, (-1, 1, -2, 2)), (network.decoder, (-1, -2, 0, -3))):
        attention = stack.block[0].layer[0].SelfAttention
        offsets = torch.arange(-8, 1 if stack.is_decoder else 9)
        buckets = attention._relative_position_bucket(offsets, bidirectional=not stack.is_decoder)
        bias = attention.relative_attention_bias.weight.detach()
        for head in range(heads):
            bias[buckets, head] = (5.0 - 2.0 * (offsets - neighbours[head % 4]).abs()).clamp(min=0)
    return _with_fused_gelu(network), tokenizer


def grow_vocabulary(network: Any, size: int) -> None:
    """Make room for `size` tokens. New rows are the mean of the old, and so unlikely outputs."""
    old = network.shared.num_embeddings
    if size > old:
        network.resize_token_embeddings(size, mean_resizing=False)
        for weight in (network.shared.weight.detach(), network.lm_head.weight.detach()):
            weight[old:] = weight[:old].mean(0)


def add_labels(network: Any, tokenizer: Any, tokens: list[str]) -> list[int]:
    """Give every label token an id and an embedding, keeping those that it has. Returns the ids."""
    known = tokenizer.get_added_vocab()
    old = [known[token] for token in tokens if token in known]
    new = [token for token in tokens if token not in known]
    tokenizer.add_tokens(new, special_tokens=True)
    grow_vocabulary(network, len(tokenizer))
    if new:
        # Around a typical embedding, but far enough apart for the network to tell them from the first step.
        embeddings = network.shared.weight.detach()
        noise = torch.randn(len(new), embeddings.shape[1]) * embeddings.std(0) / 2
        typical = (embeddings[old] if old else embeddings).mean(0)
        embeddings[tokenizer.convert_tokens_to_ids(new)] = typical + noise
    return tokenizer.convert_tokens_to_ids(tokens)


def weights_digest(network: Any) -> str:
    """Tells one base model from another, by a sample of every weight."""
    digest = hashlib.sha256()
    for _, weight in sorted(network.named_parameters()):
        # bf16 hides the last bits, which differ between machines once an adapter has been merged.
        digest.update(weight.detach().flatten()[:16].bfloat16().float().cpu().numpy().tobytes())
    return digest.hexdigest()[:16]


def _with_fused_gelu(network: Any) -> Any:
    """transformers computes this GELU in eight steps, and torch the same function in one."""
    for module in list(network.modules()):
        if isinstance(getattr(module, "act", None), NewGELUActivation):
            module.act = torch.nn.GELU(approximate="tanh")
    return network

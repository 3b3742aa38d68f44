"""Generating with CTranslate2 in place of transformers."""

from collections.abc import Sequence
from tempfile import TemporaryDirectory
from typing import Any

import torch

from dialect_norm.core.errors import DialectNormError
from dialect_norm.models.seq2seq.standalone.generation import Generated, output_limit


class Translator:
    """Greedy search on the CPU. The weights are converted on loading, so a model has one stored form."""

    def __init__(self, network: Any, tokenizer: Any) -> None:
        try:
            import ctranslate2
            from ctranslate2.converters.transformers import MT5Loader, T5Loader
        except ImportError as error:
            raise DialectNormError("CTranslate2 is missing. Run: pip install ctranslate2") from error
        loader = {"t5": T5Loader, "mt5": MT5Loader}.get(network.config.model_type)
        if loader is None:
            raise DialectNormError(f"CTranslate2 cannot run {network.config.model_type} models. Use cpu.")
        with torch.no_grad(), TemporaryDirectory() as folder:
            spec = loader()(network, tokenizer)
            spec.validate()
            spec.optimize()
            spec.save(folder)
            self.translator = ctranslate2.Translator(folder, intra_threads=torch.get_num_threads())
        self.tokens: list[str] = loader().get_vocabulary(network, tokenizer)
        self.ids = {token: number for number, token in enumerate(self.tokens)}

    def __call__(self, sources: Sequence[Sequence[int]]) -> list[Generated]:
        results = self.translator.translate_batch(
            [[self.tokens[number] for number in source] for source in sources],
            max_batch_size=2048,
            batch_type="tokens",
            beam_size=1,
            length_penalty=0,
            max_input_length=0,  # The default cuts the source.
            min_decoding_length=0,
            max_decoding_length=max(map(output_limit, sources)),
            return_end_token=True,
            return_scores=True,
        )
        generated = []
        for source, result in zip(sources, results, strict=True):
            ids = [self.ids[token] for token in result.hypotheses[0][: output_limit(source)]]
            # CTranslate2 scores a whole output, so its tokens share the score evenly.
            generated.append((ids, [result.scores[0] / len(ids)] * len(ids)))
        return generated

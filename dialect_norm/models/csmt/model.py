"""The statistical model, and its files: safetensors and JSON."""

import json
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.numpy import load_file
from safetensors.numpy import save as serialize

from dialect_norm.core.arrays import spread
from dialect_norm.models.base import Readings
from dialect_norm.models.csmt.context import Trigrams, best_path, ending, fits
from dialect_norm.models.csmt.ngrams import checked
from dialect_norm.models.csmt.speller import Speller, log_shares
from dialect_norm.models.folder import ModelInfo
from dialect_norm.models.ranking.candidates import EVIDENCE, find_candidates
from dialect_norm.models.ranking.lexicon import TrainingLexicon
from dialect_norm.models.ranking.ranker import Evidence, Ranker, likely_forms, with_gaps

# The weights of an utterance's log-linear model before tuning. All but the last are among `EVIDENCE`, where
# "tagger" is the log probability from the proposer, which here is the speller.
UNTUNED = {
    "tagger": 0.5, "pair_share": 1.0, "seen_pair": 0.0, "form_count": 0.0, "seen_form": 0.0, "zipf": 0.0,
    "similar_share": 0.0, "words": 0.3,
}  # fmt: skip
NAMES = (
    *EVIDENCE, "words", "left", "right", "left_gain", "ending_left", "ending_right", "ending_gain", "choice",
    "choice_share",
)  # fmt: skip
FEATURES = 2 * len(NAMES)
CONTEXT_MODELS = ("words", "endings")
LINEAR = [NAMES.index(name) for name in UNTUNED]


@dataclass(frozen=True, eq=False)
class Decoder:
    """Everything before the ranker: each word's candidates, and the best path through them."""

    speller: Speller
    words: Trigrams
    endings: Trigrams
    weights: np.ndarray  # UNTUNED

    def weighted(self, spelling: np.ndarray, context: np.ndarray) -> "Decoder":
        """The same tables with other weights."""
        return replace(self, speller=replace(self.speller, weights=spelling), weights=context)

    def extract(self, utterances: Sequence[Sequence[str]]) -> Evidence:
        """The evidence for every candidate of every word, in its place in the best path."""
        distinct: dict[str, int] = {}
        types = np.array([distinct.setdefault(word, len(distinct)) for words in utterances for word in words])
        candidates = find_candidates(
            list(distinct), np.zeros((len(distinct), 1), np.int64), self.speller.lexicon, self.speller
        )
        sizes, lengths = candidates.sizes[types], np.array([len(words) for words in utterances])
        rows = spread(candidates.starts[types], sizes)
        alone = candidates.evidence[rows]
        scores = alone[:, LINEAR[:-1]] @ self.weights[:-1]
        forms = self.words.encode(candidates.forms)[rows]
        classes = self.endings.encode([ending(form) for form in candidates.forms])[rows]
        path = best_path(self.words.ngrams, self.weights[-1], forms, scores, sizes, lengths)
        left, right, unigram = fits(self.words.ngrams, forms, path, sizes, lengths).T
        class_left, class_right, class_unigram = fits(self.endings.ngrams, classes, path, sizes, lengths).T
        choice = log_shares(scores + self.weights[-1] * (left + right), sizes)
        in_context = [left + right, left, right, left - unigram, class_left, class_right]
        in_context += [class_left - class_unigram, choice.clip(-20), np.exp(choice)]
        features = np.concatenate([alone, np.stack(in_context, 1)], 1, dtype=np.float32)
        return Evidence(sizes, np.array(candidates.forms, object)[rows], with_gaps(features, sizes))


@dataclass
class CsmtModel:
    """Candidates and their evidence from the decoder, probabilities from the ranker if there is one."""

    info: ModelInfo
    decoder: Decoder
    ranker: Ranker | None

    @property
    def known_words(self) -> Container[str]:
        return self.decoder.speller.lexicon.pairs

    def predict(
        self, utterances: Sequence[Sequence[str]], dialects: Sequence[str | None]
    ) -> list[list[Readings]]:
        evidence = self.decoder.extract(utterances)
        if self.ranker:
            words = self.ranker.rank(evidence)
        else:
            words = likely_forms(evidence, evidence.features[:, NAMES.index("choice_share")])
        return [[next(words) for _ in utterance] for utterance in utterances]

    def save(self, folder: Path) -> None:
        decoder, lexicon = self.decoder, self.decoder.speller.lexicon
        decoder.speller.save(folder)
        trigrams = {name: getattr(decoder, name) for name in CONTEXT_MODELS}
        arrays = {name: trigram.ngrams for name, trigram in trigrams.items()}
        if self.ranker:
            arrays |= {f"ranker.{name}": weight.numpy() for name, weight in self.ranker.state_dict().items()}
        (folder / "model.safetensors").write_bytes(serialize(arrays))
        weights = dict(zip(UNTUNED, decoder.weights.tolist(), strict=True))
        contents: dict[str, Any] = {
            "lexicon": lexicon.to_json(),
            "context": {"weights": weights} | {name: trigram.words for name, trigram in trigrams.items()},
        }
        for name, content in contents.items():
            (folder / f"{name}.json").write_text(json.dumps(content, ensure_ascii=False), encoding="utf-8")


def load(folder: Path, info: ModelInfo, device: str) -> CsmtModel:
    """The model runs on the CPU, whatever the device."""
    lexicon, context = (json.loads((folder / name).read_bytes()) for name in ("lexicon.json", "context.json"))
    arrays = load_file(folder / "model.safetensors")
    words, endings = (Trigrams(context[name], checked(arrays.pop(name))) for name in CONTEXT_MODELS)
    weights = np.array([context["weights"][name] for name in UNTUNED], np.float64)
    decoder = Decoder(Speller.load(folder, TrainingLexicon.from_json(lexicon)), words, endings, weights)
    return CsmtModel(info, decoder, _ranker(arrays) if arrays else None)


def _ranker(arrays: dict[str, np.ndarray]) -> Ranker:
    with torch.random.fork_rng(devices=[]):  # loading a model leaves the caller's random numbers alone
        ranker = Ranker(FEATURES)
    try:
        ranker.load_state_dict({name.removeprefix("ranker."): torch.tensor(a) for name, a in arrays.items()})
    except RuntimeError as error:
        raise ValueError("model.safetensors holds another ranker") from error
    return ranker.eval()

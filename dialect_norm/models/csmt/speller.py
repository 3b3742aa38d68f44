"""The log-linear model of a word's spelling."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file
from safetensors.numpy import save as serialize

from dialect_norm.alignment.phrases import END, START
from dialect_norm.models.csmt.decoder import MODELS, Options, decode
from dialect_norm.models.csmt.ngrams import checked, code_points
from dialect_norm.models.ranking.lexicon import TrainingLexicon
from dialect_norm.models.ranking.spans import hashes_of

# The weights before tuning. The first eight features add up over a form's phrases, the next three are the
# language models, and the last four judge the finished form.
UNTUNED = {
    "forward": 0.2, "backward": 0.2, "lexical_forward": 0.2, "lexical_backward": 0.2, "phrases": 0.0,
    "rarity": 0.0, "letters": 0.5, "copies": 0.0,
    "operations": 0.5, "forms": 0.3, "vocabulary": 0.3,
    "seen_form": 1.0, "form_count": 0.0, "is_word": 1.0, "zipf": 0.2,
}  # fmt: skip
LANGUAGE_MODELS = ("operations", "forms", "vocabulary")
DECODED = list(UNTUNED).index("seen_form")  # how many features the search itself sees
DEPTH = 14.0  # a hypothesis this far below the best one is dropped
BATCH = 512
WIDEST_BEAM = 1000


class Lists(NamedTuple):
    """The n-best lists of several words, end to end. A form may be in a list twice, spelled in two ways."""

    sizes: np.ndarray
    forms: list[str]
    features: np.ndarray  # [forms, UNTUNED]


def log_shares(scores: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The log softmax within each of several lists that are laid end to end."""
    return scores - np.repeat(np.logaddexp.reduceat(scores, np.cumsum(sizes) - sizes), sizes)


@dataclass(frozen=True, eq=False)
class Speller:
    """Spells out standard forms for one word at a time, so a word is decoded once however often it occurs."""

    lexicon: TrainingLexicon
    phrases: list[str]  # the dialect phrase of each group of options
    options: Options
    models: tuple[np.ndarray, np.ndarray, np.ndarray]  # LANGUAGE_MODELS
    weights: np.ndarray  # UNTUNED
    beam: int

    @cached_property
    def _groups(self) -> dict[str, int]:
        return {phrase: group for group, phrase in enumerate(self.phrases)}

    def n_best(self, words: Sequence[str]) -> Lists:
        """The lists of one or more words. None is empty."""
        marked = [START + word + END for word in words]
        lengths, group = range(1, self.options.operations.shape[1] + 1), self._groups.get
        # A span that runs past its word's end is never asked for.
        spans = [group(word[at : at + n], -1) for word in marked for at in range(len(word)) for n in lengths]
        sizes, letters, form_lengths, features = decode(
            code_points("".join(marked)).copy(),
            np.cumsum([0, *map(len, marked)]),
            np.array(spans).reshape(-1, len(lengths)),
            self.options,
            self.models,
            self.weights[:DECODED],
            self.beam,
            DEPTH,
        )
        text, ends = letters.tobytes().decode("utf-32-le", "surrogatepass"), np.cumsum(form_lengths).tolist()
        forms = [
            text[start:end][::-1].removeprefix(START).removesuffix(END)
            for start, end in zip([0, *ends], ends, strict=False)
        ]
        lexicon, hashes = self.lexicon, hashes_of(forms)
        counts = np.log1p(lexicon.form_counts[lexicon.form_index.find(hashes), 0])
        zipf = lexicon.vocabulary.zipf(hashes)
        return Lists(sizes, forms, np.column_stack([features, counts > 0, counts, zipf > 0, zipf]))

    def propose(self, words: Sequence[str], dialects: np.ndarray) -> list[dict[str, float]]:
        """For each word, standard forms with their probabilities. All dialects are spelled alike."""
        proposals = []
        for start in range(0, len(words), BATCH):
            sizes, forms, features = self.n_best(words[start : start + BATCH])
            shares = np.exp(log_shares(features @ self.weights, sizes))
            found = zip(forms, shares.tolist(), strict=True)
            for size in sizes.tolist():
                probabilities: dict[str, float] = {}
                for _, (form, share) in zip(range(size), found, strict=False):
                    probabilities[form] = probabilities.get(form, 0.0) + share
                proposals.append(probabilities)
        return proposals

    def save(self, folder: Path) -> None:
        """Write everything but the lexicon."""
        arrays = self.options._asdict() | {
            f"{n}_model": m for n, m in zip(LANGUAGE_MODELS, self.models, strict=True)
        }
        (folder / "speller.safetensors").write_bytes(serialize(arrays))
        weights = dict(zip(UNTUNED, self.weights.tolist(), strict=True))
        fields = {"weights": weights, "beam": self.beam, "phrases": self.phrases}
        (folder / "speller.json").write_text(json.dumps(fields, ensure_ascii=False), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path, lexicon: TrainingLexicon) -> "Speller":
        fields = json.loads((folder / "speller.json").read_bytes())
        arrays = load_file(folder / "speller.safetensors")
        options = Options(*(arrays[name] for name in Options._fields))
        weights = np.array([fields["weights"][name] for name in UNTUNED], np.float64)
        searchable = np.isfinite(weights).all() and 0 < int(fields["beam"]) <= WIDEST_BEAM
        if not (searchable and options.fit_together(len(fields["phrases"]), DECODED - MODELS)):
            raise ValueError("speller.safetensors does not match speller.json")
        operations, forms, vocabulary = (checked(arrays[f"{name}_model"]) for name in LANGUAGE_MODELS)
        return cls(
            lexicon, fields["phrases"], options, (operations, forms, vocabulary), weights, int(fields["beam"])
        )

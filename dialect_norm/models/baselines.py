"""Most frequent replacement, as a model."""

import json
from collections.abc import Container, Sequence
from dataclasses import dataclass
from pathlib import Path

from dialect_norm.core.corpus import Corpus
from dialect_norm.core.folding import fold
from dialect_norm.core.pair_counts import PairCounts, count_pairs
from dialect_norm.models.base import Readings
from dialect_norm.models.folder import ModelInfo


@dataclass
class MostFrequent:
    """Gives a word the form that it had most often in training, and leaves an unseen word as it is."""

    info: ModelInfo
    pairs: PairCounts

    @classmethod
    def fit(cls, corpus: Corpus) -> "MostFrequent":
        pairs = count_pairs((fold(word), fold(form)) for word, form in corpus.pairs())
        return cls(ModelInfo("lookup").after(corpus), pairs)

    @property
    def known_words(self) -> Container[str]:
        return self.pairs

    def predict(
        self, utterances: Sequence[Sequence[str]], dialects: Sequence[str | None]
    ) -> list[list[Readings]]:
        return [[self._readings(word) for word in utterance] for utterance in utterances]

    def _readings(self, word: str) -> Readings:
        forms = self.pairs.get(word)
        if forms is None:
            return [(word, 0.0)]
        total = sum(forms.values()) + 1  # one more for a form that training did not show
        return [(form, count / total) for form, count in forms.items()]

    def save(self, folder: Path) -> None:
        (folder / "lexicon.json").write_text(json.dumps(self.pairs, ensure_ascii=False), encoding="utf-8")


def load(folder: Path, info: ModelInfo, device: str) -> MostFrequent:
    return MostFrequent(info, json.loads((folder / "lexicon.json").read_bytes()))

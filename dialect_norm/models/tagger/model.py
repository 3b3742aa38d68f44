"""The default model, put together."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from dialect_norm.models.base import Readings
from dialect_norm.models.folder import ModelInfo
from dialect_norm.models.tagger.evidence import Witnesses
from dialect_norm.models.tagger.ranker import Ranker


@dataclass
class TaggerModel:
    """Candidates and their evidence from the witnesses, probabilities from the ranker."""

    info: ModelInfo
    witnesses: Witnesses
    ranker: Ranker

    @property
    def known_words(self) -> Container[str]:
        return self.witnesses.lexicon.pairs

    @property
    def networks(self) -> torch.nn.ModuleDict:
        return torch.nn.ModuleDict(
            {"tagger": self.witnesses.tagger, "context": self.witnesses.context, "ranker": self.ranker}
        )

    def predict(
        self, utterances: Sequence[Sequence[str]], dialects: Sequence[str | None]
    ) -> list[list[Readings]]:
        rows = {
            label: tuple(n + 1 for n in self.info.labels.members[label]) for label in set(dialects) if label
        }
        words = self.ranker.rank(
            self.witnesses.hear(utterances, [rows[label] if label else () for label in dialects])
        )
        return [[next(words) for _ in utterance] for utterance in utterances]

    def save(self, folder: Path) -> None:
        from dialect_norm.models.tagger.storage import save

        save(self, folder)

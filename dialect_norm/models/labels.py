"""Dialect labels: speakers, and the locations and areas that they belong to."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from dialect_norm.core.corpus import Utterance
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.folding import fold

KINDS = ("speaker", "location", "area", "language")
SOURCE = "source:"  # starts a hidden label, which stands for a part of a further source of training


def labels_of(utterance: Utterance) -> list[str]:
    """The utterance's full labels, such as `speaker:1048`, finest first."""
    names = (utterance.speaker, utterance.location, utterance.dialect_area, utterance.language)
    return [f"{kind}:{name}" for kind, name in zip(KINDS, names, strict=True) if name]


@dataclass
class DialectLabels:
    """The labels that a model is trained on, each with the coarser labels that it belongs to.

    Training sees only the finest label of an utterance. A coarser label stands for the mean of its members,
    so that the learned vectors know nothing of places and areas.
    """

    trained: dict[str, list[str]] = field(default_factory=dict)

    def extended(self, utterances: Iterable[Utterance]) -> "DialectLabels":
        """These labels in their order, then the new ones among the utterances."""
        found: dict[str, list[str]] = {}
        for utterance in utterances:
            labels = labels_of(utterance)
            if labels and not labels[0].startswith("language:"):
                found.setdefault(labels[0], labels[1:])
        return DialectLabels(self.trained | {k: v for k, v in sorted(found.items()) if k not in self.trained})

    @cached_property
    def members(self) -> dict[str, list[int]]:
        """For every full label, the positions in `trained` that it stands for."""
        members: dict[str, list[int]] = {}
        for position, (label, coarser) in enumerate(self.trained.items()):
            for name in (label, *coarser) if label in self.visible else ():
                members.setdefault(name, []).append(position)
        return members

    @cached_property
    def visible(self) -> dict[str, list[str]]:
        """The trained labels without the hidden ones."""
        return {label: coarser for label, coarser in self.trained.items() if not label.startswith(SOURCE)}

    @property
    def all(self) -> list[str]:
        """The full labels, and then the hidden ones."""
        return list(dict.fromkeys([*self.members, *self.trained]))

    def closest(self, utterance: Utterance) -> str | None:
        """The finest label of the utterance that the model knows, short of its language."""
        known = (label for label in labels_of(utterance) if label in self.members)
        return next((label for label in known if not label.startswith("language:")), None)

    def resolve(self, label: str) -> str:
        """The full label for what a user typed."""
        if label in self.members:
            return label
        if not self.members:
            raise DialectNormError(
                f'unknown dialect "{label}": this model has no labels. Leave the label out.'
            )
        typed = fold(label.strip())
        matches = self._by_name.get(typed, [])
        if len({tuple(self.members[match]) for match in matches}) == 1:
            return matches[0]
        if matches:
            raise DialectNormError(f'dialect "{label}" is ambiguous. Pick one of: {", ".join(matches)}.')
        names = [name for name in self._by_name if (":" in name) == (":" in typed)]
        near = [name for name in names if name.startswith(typed)] + difflib.get_close_matches(
            typed, names, 5, 0
        )
        hints = ", ".join(self._by_name[name][0] for name in list(dict.fromkeys(near))[:5])
        raise DialectNormError(
            f'unknown dialect "{label}". The nearest labels are: {hints}. `dialect-norm labels` lists them all.'
        )

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for label in self.members:
            for name in (label, label.partition(":")[2]):
                by_name.setdefault(fold(name), []).append(label)
        return by_name

"""Giving the utterances of a corpus's files their speakers and places."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from dialect_norm.benchmark.sources.base import Files, Speaker, SpeakerSource
from dialect_norm.benchmark.speakers import SEEDS, Recovery, recover_speakers, unshuffle
from dialect_norm.core.corpus import Utterance

# Short utterances recur across speakers, and an incomplete source may show only the one who is not meant.
MIN_DISTINCTIVE_LETTERS = 15
LEARNING_ROUNDS = 3
Layout = tuple[str, str, int]
_NOBODY: frozenset[str] = frozenset()
_UNKNOWN = Speaker()


@dataclass(frozen=True)
class SplitFile:
    """One of upstream's files."""

    config: str
    split: str
    utterances: list[Utterance]

    @property
    def layout(self) -> Layout:
        """The same for files that have the same speaker at every position.

        The three folds of cut 1 take the same number of utterances from each speaker, in the same order.
        """
        cut = self.config[:-1]
        return cut if cut.endswith("1") else self.config, self.split, len(self.utterances)

    def unshuffled(self) -> list[Utterance]:
        return unshuffle(self.utterances, SEEDS[self.config[-1]])


class Labeller:
    """Knows who said what in one corpus."""

    def __init__(self, source: SpeakerSource, files: Files) -> None:
        self.source = source
        self.speakers = source.speakers(files)
        self._said_by: dict[str, set[str]] = defaultdict(set)
        self._stood_at: dict[Layout, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
        for speaker, text in source.labelled(files):
            self._note(source.match_key(text), speaker)

    def learn_from(self, files: Iterable[SplitFile]) -> None:
        """Fill the gaps of an incomplete source from the benchmark's own files.

        An utterance without an anchor in one file may lie inside a stretch in another, or at a position
        that is decided in another fold.
        """
        keyed = [(self._keys(file.unshuffled()), file.layout) for file in files]
        for _ in range(LEARNING_ROUNDS):
            recoveries = [self._recover(keys, layout, min_anchors=1) for keys, layout in keyed]
            for (keys, layout), recovery in zip(keyed, recoveries, strict=True):
                for position, speaker in enumerate(recovery.speakers):
                    if speaker and recovery.order_recovered:
                        self._note(keys[position], speaker)
                        self._stood_at[layout][position].add(speaker)

    def label(self, file: SplitFile) -> bool:
        """Describe each utterance of the file, and say whether undoing the shuffle sorted it by speaker."""
        utterances = file.unshuffled()
        # From an incomplete source, a lone anchor between two stretches may be a neighbour's words.
        recovery = self._recover(self._keys(utterances), file.layout, 1 if self.source.complete else 2)
        for utterance, speaker in zip(utterances, recovery.speakers, strict=True):
            self.describe(utterance, speaker)
        return recovery.order_recovered

    def describe(self, utterance: Utterance, speaker: str | None) -> None:
        """Set the utterance's speaker, and what is known about them."""
        utterance.speaker = speaker
        known = self.speakers.get(speaker or "", _UNKNOWN)
        utterance.location, utterance.dialect_area = known.location, known.dialect_area
        utterance.latitude, utterance.longitude = known.latitude, known.longitude
        utterance.facts = known.facts

    def _note(self, key: str, speaker: str) -> None:
        if len(key) >= (1 if self.source.complete else MIN_DISTINCTIVE_LETTERS):
            self._said_by[key].add(speaker)

    def _keys(self, utterances: list[Utterance]) -> list[str]:
        return [self.source.match_key(" ".join(utterance.dialect)) for utterance in utterances]

    def _recover(self, keys: list[str], layout: Layout, min_anchors: int) -> Recovery:
        clues = [self._said_by.get(key, _NOBODY) for key in keys]
        recovery = recover_speakers(clues, min_anchors)
        # Positions say something only about a file whose own words show that it is in upstream's order.
        if recovery.order_recovered and (stood_at := self._stood_at.get(layout)):
            clues = [clue or stood_at.get(position, _NOBODY) for position, clue in enumerate(clues)]
            return recover_speakers(clues, min_anchors)
        return recovery

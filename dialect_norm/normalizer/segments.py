"""Normalizing a document's segments, each with the dialect label that fits its speaker."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from dialect_norm.alignment.words import join_forms
from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.core.progress import notice, progress
from dialect_norm.core.result import Result
from dialect_norm.formats.document import Document, Segment
from dialect_norm.formats.speakers import Speakers
from dialect_norm.normalizer import Normalizer

_KINDS = {"speaker": "speaker", "location": "location", "dialect_area": "area"}


class SegmentNormalizer:
    """A segment's label is its speaker's location or area in the speakers' table, or else `dialect`.

    The file's own speakers and places count only with `file_labels`: its speaker "A" is not the corpus's.
    """

    def __init__(
        self,
        normalizer: Normalizer,
        speakers: Speakers,
        dialect: str | None = None,
        file_labels: bool = False,
    ) -> None:
        self.normalizer, self._speakers, self._file_labels = normalizer, speakers, file_labels
        self._dialect = normalizer.info.labels.resolve(dialect) if dialect else None
        self._labels: dict[tuple[str, ...], str | None] = {}

    def results(self, document: Document, segments: Sequence[Segment] | None = None) -> Iterator[Result]:
        """A result for each segment, by default all. Where the file has words, it has one token for each of them."""
        segments = document.segments if segments is None else segments
        words = [segment for segment in segments if segment.by_word]
        texts = [segment for segment in segments if not segment.by_word]
        by_word = self.normalizer.stream_tokens(
            (segment.dialect for segment in words),
            (self.label(document.path, segment) for segment in words),
            as_corpus=document.verbatim,
            markup=document.markup,
        )
        by_text = self.normalizer.stream(
            (segment.dialect[0] for segment in texts),
            (self.label(document.path, segment) for segment in texts),
            markup=document.markup,
        )
        for segment in progress(segments, document.path.name, "utterances"):
            if segment.by_word:
                tokens = next(by_word)
                yield Result(join_forms([token.standard for token in tokens]), tokens)
            else:
                yield next(by_text)

    def label(self, path: Path, segment: Segment) -> str | None:
        facts = self._speakers.facts(path, segment)
        if self._file_labels:
            facts = {"speaker": segment.speaker} | (segment.facts or {}) | facts
        names = tuple(f"{kind}:{facts[fact]}" for fact, kind in _KINDS.items() if facts.get(fact))
        if names not in self._labels:
            self._labels[names] = self._first_known(names)
        return self._labels[names] or self._dialect

    def line_label(self, path: Path, line: str, speaker: str | None) -> str | None:
        """The label for a line of plain text."""
        if not line.strip():
            return None
        return self.label(path, Segment("", [line], False, (), speaker=speaker))

    def _first_known(self, names: tuple[str, ...]) -> str | None:
        for name in names:
            with suppress(DialectNormError):
                return self.normalizer.info.labels.resolve(name)
        return None

    def report(self) -> None:
        """Tell the user which labels were used, and what the model could not use or read."""
        self._speakers.report_unlisted()
        if used := [label for label in self._labels.values() if label]:
            notice(f"Used the labels {listing(used)}.")
        if unknown := [names[0] for names, label in self._labels.items() if names and not label]:
            notice(
                f"The model does not know {listing(unknown)}, and used {self._dialect or 'no label'} there."
            )
        if misfit := self.normalizer.misfit():
            notice(str(misfit))
        # Letters of another language call for another model, and not for a table.
        if not (misfit and misfit.better) and (characters := self.normalizer.unknown_characters):
            shown = (f"{char} (U+{ord(char[0]):04X}, {count:,}×)" for char, count in characters.most_common())
            notice(
                f"The model has never seen these characters: {listing(shown, 60)}. To have it read them, "
                "make a table with each in the first column and the model's spelling of it in the second, "
                "and pass it with `character_table=`."
            )

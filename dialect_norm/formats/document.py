"""What all formats share: segments of speech, and a standard layer that can be read, added or mended."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from dialect_norm.core.corpus import Asked
from dialect_norm.core.errors import DialectNormError, arguments_of
from dialect_norm.core.files import is_same_file, write_file
from dialect_norm.core.result import Result
from dialect_norm.formats.names import model_label
from dialect_norm.formats.options import ReadOptions
from dialect_norm.formats.parsing.decoding import Encoding, decode
from dialect_norm.text.markup import Markup
from dialect_norm.text.turns import NO_TURN
from dialect_norm.text.words import split_words

# Which standard layer to read: none, only one that a model wrote, or any, where a person's comes first.
Layer = Literal["none", "model", "any"]
Tag = Literal["lemma", "pos"]

LONGEST_RUN = 50  # words, where a file does not say where its utterances end
SAMPLE = 500  # the values that are looked at to tell what a tier or column holds


@dataclass(slots=True)
class Segment:
    """One utterance as the file has it, with its punctuation and transcription marks.

    `dialect` holds the words if `by_word`, and otherwise one running text. `standard` is None without a
    layer, and otherwise has one entry for each: None where the layer has a gap, and "" for a merged word.
    """

    address: str  # unique in the file, and the same after a layer is added or mended
    dialect: list[str]
    by_word: bool
    slots: Sequence[Any]  # the format's own handle for each entry of `dialect`
    standard: list[str | None] | None = None
    speaker: str | None = None
    start: float | None = None  # seconds
    end: float | None = None
    facts: dict[str, Any] | None = None  # location, dialect_area, latitude, longitude, language
    unspaced: Collection[int] = ()  # the positions of the words that no space follows
    id: str | None = None  # the file's own name for it, where that is not the address
    asked: Asked | None = None  # for answers of a review

    def forms(self, result: Result) -> list[str]:
        """A normalizer's result for this segment, with one form for each entry of `dialect`."""
        return [token.standard for token in result.tokens] if self.by_word else [result.text]


class UnclearSpeech(DialectNormError):
    """The user has to say where the speech is. `choices` is as in `Document`."""

    choices: dict[str, str]


class Document(ABC):
    """A file in memory. Whatever is not the standard layer is written back as it was read."""

    verbatim = False  # the tokens are read whole, as in the benchmark
    binary = False
    keeps_source = True  # False if a new layer takes the place of something

    def __init__(self, path: Path, data: bytes, options: ReadOptions, layer: Layer) -> None:
        self.path, self.options, self.layer = path, options, layer
        self.layer_path = path  # the file that holds the standard layer, and that `to_bytes` is a version of
        self.encoding = Encoding()
        self.model: str | None = None  # the model that wrote the layer that was read
        self.models: list[str] = []  # all the models that have written a layer for this speech
        self.taken = ""  # for the user: what was read, where there was a choice
        self.advice = "Name it with `standard=`."  # for the user, if there is no standard layer
        self.choices: dict[str, str] = {}  # each value for `tiers=` or `column=`, and how its text starts
        try:
            self.segments = self._read(data)
        except DialectNormError as error:
            if not (self.choices and arguments_of(str(error)) & {"tiers", "column"}):
                raise
            unclear = UnclearSpeech(str(error))
            unclear.choices = self.choices
            raise unclear from None
        self.markup = _read_turns([s for s in self.segments if not s.by_word], options.keep)

    @property
    def has_layer(self) -> bool:
        return any(segment.standard is not None for segment in self.segments)

    def add_layer(self, model: str) -> None:
        """Add an empty layer that records `model`. From now on, `set_standard` writes to that layer."""
        self.model = model_label(model)
        self._add_layer(self.model)
        for segment in self.segments:
            segment.standard = [None] * len(segment.dialect)

    def set_standard(self, segment: Segment, forms: Sequence[str | None]) -> None:
        """Give each entry of the segment its standard form. None leaves an entry as it is."""
        if segment.standard is None:
            raise DialectNormError(
                f"{self.path}: has no standard layer at {segment.address}. Normalize it first."
            )
        for position, (slot, form) in enumerate(zip(segment.slots, forms, strict=True)):
            if form is not None and form != segment.standard[position]:
                self._write(slot, form)
                segment.standard[position] = form

    def tags(self, segment: Segment, tag: Tag) -> list[str]:
        """Each word's lemmas or parts of speech, with spaces between several. Empty if the file has none."""
        return []

    def save(self, path: Path, overwrite: bool = False) -> None:
        write_file(path, self.to_bytes(), overwrite, in_place=is_same_file(Path(path), self.layer_path))

    @abstractmethod
    def to_bytes(self) -> bytes:
        """The file as it now stands."""

    @abstractmethod
    def _read(self, data: bytes) -> list[Segment]: ...

    @abstractmethod
    def _add_layer(self, model: str) -> None: ...

    @abstractmethod
    def _write(self, slot: Any, form: str) -> None: ...

    def _decode(self, data: bytes) -> str:
        text, self.encoding = decode(data, self.path, self.options.encoding)
        return text

    def _encode(self, pieces: Iterable[str]) -> bytes:
        return self.encoding.bom + self.encoding.encode("".join(pieces))


def _read_turns(segments: Sequence[Segment], keep: Sequence[str]) -> Markup:
    """Give running text the speakers and times that open it, where the file has no place of its own for them."""
    markup, heading = Markup.of((segment.dialect[0] for segment in segments), keep), NO_TURN
    for segment in segments:
        turn, heading = markup.headed_turn(segment.dialect[0], heading)
        segment.speaker = segment.speaker or turn.speaker
        if segment.start is None and turn.start is not None:
            segment.start, segment.end = turn.start, turn.end
    return markup


def has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def are_words(values: Iterable[str]) -> bool:
    """Whether the values are single words and not running text."""
    counts = (len(split_words(value.replace("_", ""), speaker=False)) for value in islice(values, SAMPLE))
    found = [count for count in counts if count]
    return bool(found) and found.count(1) >= 0.9 * len(found)


def runs(words: Sequence[str]) -> Iterator[slice]:
    """Utterances for words that come with no boundaries: up to a sentence's last mark, or a fixed length."""
    start = 0
    for end, word in enumerate(words, 1):
        if word in (".", "!", "?", "。") or end - start == LONGEST_RUN or end == len(words):
            yield slice(start, end)
            start = end

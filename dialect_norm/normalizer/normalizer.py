"""Dialect text in, standard text out."""

import os
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from functools import partial
from importlib import import_module
from itertools import islice, repeat
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar, overload

from dialect_norm.core.collector import collector_paused
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.files import atomic_folder
from dialect_norm.core.folding import fold
from dialect_norm.core.result import Result, Results, Token
from dialect_norm.models.base import WordModel
from dialect_norm.models.folder import INFO_FILE, ModelInfo, model_path
from dialect_norm.models.windows import predict_in_windows
from dialect_norm.normalizer.fit import Misfit, find_misfit
from dialect_norm.normalizer.tokens import Line, TokenMaker
from dialect_norm.normalizer.workers import Workers
from dialect_norm.text.assembly import regroup, replace_words
from dialect_norm.text.markup import NO_SPEAKERS, Markup, with_markup
from dialect_norm.text.reading import passing

# Each method's module has `load(folder, info, device)`.
METHODS = {"tagger": "tagger.model", "seq2seq": "seq2seq.model", "csmt": "csmt.model", "lookup": "baselines"}
SHARED = (
    "tagger",
    "csmt",
)  # the methods that gain from processes; seq2seq gains as much from torch's threads
BATCH_WORDS = 50_000  # a word is looked up once per batch, so large batches are faster
WORD_LENGTH = 6  # about so many characters, with the space
SAMPLED_WORDS = 20_000  # distinct ones, to judge the text's fit by

Dialects = str | Iterable[str | None] | None
Item = TypeVar("Item")


class InputKind(NamedTuple, Generic[Item]):
    """How one kind of item is read, and put together again from its text and the tokens found in it."""

    read: Callable[["Normalizer", Item, Markup], tuple[str, list[Line]]]
    finish: Callable[[Item, list[Token]], Result]
    running: bool = True  # text, as opposed to a corpus's tokens


class Normalizer:
    """Turns dialect text into the standard language.

    `character_table` respells another transcription convention before the model reads it, and `word_list` gives
    words or phrases a standard form that overrules the model's. A long input is shared among `workers`
    processes: by default one for each of torch's threads, up to four.
    """

    def __init__(
        self,
        model: WordModel,
        *,
        name: str = "model",
        character_table: Mapping[str, str] | None = None,
        word_list: Mapping[str, str] | None = None,
        workers: int | None = None,
    ) -> None:
        if isinstance(model, str | Path):
            raise TypeError("to load a model by name or folder, call Normalizer.from_pretrained")
        if not all(isinstance(table or {}, Mapping) for table in (character_table, word_list)):
            raise TypeError("a table is a dict; dialect_norm.formats.side_tables reads one from a file")
        self.model, self.name = model, name
        self.unknown_characters: Counter[str] = Counter()  # met so far, and in need of a character table
        self._sample: Counter[str] = Counter()  # of the words met so far
        self._tokens = TokenMaker(model, character_table or {}, word_list or {})
        self._reader = self._tokens.reader
        copy = partial(Normalizer, model, character_table=character_table, word_list=word_list, workers=1)
        self._workers = Workers(workers if model.info.method in SHARED else 1, copy)

    @property
    def info(self) -> ModelInfo:
        return self.model.info

    @classmethod
    @collector_paused()  # It would walk all of torch several times during the import.
    def from_pretrained(
        cls,
        model: str | Path,
        *,
        device: str = "cpu",
        character_table: Mapping[str, str] | None = None,
        word_list: Mapping[str, str] | None = None,
        workers: int | None = None,
        allow_reverse: bool = False,
    ) -> "Normalizer":
        """Load `fin`, `nor`, `nno`, `gsw`, `slv`, a folder or a Hub id. No code of the checkpoint's is run."""
        from safetensors import SafetensorError

        folder = model_path(model)
        info = ModelInfo.load(folder)
        if info.reverse and not allow_reverse:
            raise DialectNormError(f"{model}: goes from the standard to dialect. Run it with `dialectalize`.")
        if info.method not in METHODS:
            raise DialectNormError(
                f'{model}: this release has no method "{info.method}". Upgrade dialect-norm.'
            )
        try:
            loaded = import_module(f"dialect_norm.models.{METHODS[info.method]}").load(folder, info, device)
        except DialectNormError:
            raise
        except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
            raise DialectNormError(
                f"{model}: the model is damaged ({error}). Copy or train it again."
            ) from error
        # The name goes into users' files, which have no business knowing where the model lay.
        name = Path(os.path.abspath(folder)).name if folder == Path(model).expanduser() else str(model)  # noqa: PTH100
        workers = workers if device == "cpu" else 1
        return cls(loaded, name=name, character_table=character_table, word_list=word_list, workers=workers)

    def save_pretrained(self, folder: str | Path, overwrite: bool = False) -> None:
        """Write the model, its card, and what `transformers.pipeline` needs to run it."""
        from dialect_norm.models.cards import model_card
        from dialect_norm.models.pipeline_files import write_pipeline_files

        with atomic_folder(Path(folder), overwrite, INFO_FILE) as scratch:
            self.model.save(scratch)
            self.info.save(scratch)
            # safetensors makes files that only their owner can read.
            for weights in scratch.rglob("*.safetensors"):
                shutil.copymode(scratch / INFO_FILE, weights)
            write_pipeline_files(scratch, self.info)
            (scratch / "README.md").write_text(
                model_card(self.info, Path(folder).resolve().name), encoding="utf-8"
            )
            uncompressed = [path.stem for path in scratch.glob("*.json.gz")]
        for name in uncompressed:  # They would keep the words of the model that is replaced.
            Path(folder, name).unlink(missing_ok=True)

    @overload
    def __call__(self, text: str, dialect: str | None = None) -> Result: ...  # type: ignore[overload-overlap]
    @overload
    def __call__(self, text: Iterable[str], dialect: Dialects = None) -> list[Result]: ...
    def __call__(self, text: str | Iterable[str], dialect: Dialects = None) -> Result | list[Result]:
        """Normalize a text, or several. `dialect` is a speaker, location or area, or one for each text."""
        return (
            next(self.stream([text], dialect)) if isinstance(text, str) else list(self.stream(text, dialect))
        )

    def stream(
        self, texts: Iterable[str], dialect: Dialects = None, *, markup: Markup | None = None
    ) -> Iterator[Result]:
        """Normalize any number of texts in constant memory. Each line of a text is an utterance.

        `markup` has patterns to keep and the speakers' names. By default the names are told from the texts.
        """
        labelled = self._labelled(texts, dialect)
        items = ((*item, markup) for item in labelled) if markup else with_markup(labelled)
        return self._normalize(items, InputKind(Normalizer._read_text, _as_text))

    def stream_tokens(
        self,
        utterances: Iterable[Sequence[str]],
        dialect: Dialects = None,
        *,
        as_corpus: bool = False,
        markup: Markup = NO_SPEAKERS,
    ) -> Iterator[list[Token]]:
        """Normalize utterances that are already split, with exactly one answer for each token.

        With `as_corpus`, a token is read whole and capitals follow the training corpus, as scoring needs.
        """
        kind: InputKind[Sequence[str]] = (
            InputKind(Normalizer._read_tokens, _as_found, running=False)
            if as_corpus
            else InputKind(Normalizer._read_joined, _as_given)
        )
        markup = Markup(markup.keep, turns=False)
        items = ((*item, markup) for item in self._labelled(utterances, dialect))
        return (result.tokens for result in self._normalize(items, kind))

    def misfit(self, results: Result | Iterable[Result] | None = None) -> Misfit | None:
        """The verdict if the text is unlike what the model knows: that of these results, or all that it has read."""
        given = [results] if isinstance(results, Result) else results
        words = self._sample if given is None else Counter(islice(_words(given), SAMPLED_WORDS))
        return find_misfit(self.info, self.name, words)

    def _labelled(self, items: Iterable[Item], dialect: Dialects) -> Iterable[tuple[Item, str | None]]:
        if isinstance(items, str | bytes):
            raise TypeError(f"a list or a stream is needed here, and not one {type(items).__name__}")
        resolve = self.info.labels.resolve
        if dialect is None or isinstance(dialect, str):
            return zip(items, repeat(resolve(dialect) if dialect else None))
        if isinstance(items, Sized) and isinstance(dialect, Sized) and len(items) != len(dialect):
            raise DialectNormError(
                f"there are {len(items)} texts and {len(dialect)} labels. Give one for each."
            )
        return zip(items, (resolve(label) if label else None for label in dialect), strict=True)

    def _read_line(self, line: str, offset: int, markup: Markup) -> Line:
        read = self._reader.chunk
        return [
            (offset + start, reading)
            for start, chunk, speech in markup.chunks(line, self._reader.symbols)
            for reading in (read(chunk) if speech else (passing(chunk),))
        ]

    def _read_text(self, text: str, markup: Markup) -> tuple[str, list[Line]]:
        if not isinstance(text, str):
            raise TypeError(f"a text is a str, not {type(text).__name__}")
        lines, offset = [], 0
        for line in text.splitlines(keepends=True):
            lines.append(self._read_line(line, offset, markup))
            offset += len(line)
        return text, lines

    def _read_joined(self, tokens: Sequence[str], markup: Markup) -> tuple[str, list[Line]]:
        text = _spaced(tokens)
        return text, [self._read_line(text, 0, markup)]

    def _read_tokens(self, tokens: Sequence[str], markup: Markup) -> tuple[str, list[Line]]:
        line, start = [], 0
        for token in tokens:
            line.append((start, self._reader.token(token)))
            start += len(token) + 1
        return _spaced(tokens), [line]

    def _normalize(
        self, items: Iterable[tuple[Item, str | None, Markup]], kind: InputKind[Item]
    ) -> Iterator[Result]:
        """A result for each item. Items wait until they make a batch that is worth the workers' while."""
        items, task = iter(items), partial(Normalizer._answer, kind=kind)
        while True:
            batch, sizes, room = [], [], BATCH_WORDS * WORD_LENGTH * self._workers.count
            for item in items:
                batch.append(item)
                sizes.append(_size(item[0]))
                if (room := room - sizes[-1]) <= 0:
                    break
            if not batch:
                return
            for results, unknown in self._workers.share(self, task, batch, sizes):
                self.unknown_characters.update(unknown)
                if len(self._sample) < SAMPLED_WORDS:
                    self._sample.update(islice(_words(results), SAMPLED_WORDS // 10))
                yield from results
                results.clear()  # or they would take memory, and the collector's time, during the next batch

    def _answer(
        self, batch: list[tuple[Item, str | None, Markup]], kind: InputKind[Item]
    ) -> tuple[Results, str]:
        """Each item's result, and the letters in them that the model never saw."""
        texts = [kind.read(self, item, markup) for item, _, markup in batch]
        lines = [line for _, its_lines in texts for line in its_lines]
        utterances = [[reading.model_input for _, reading in line if reading.model_input] for line in lines]
        dialects = [
            dialect for (_, dialect, _), (_, its_lines) in zip(batch, texts, strict=True) for _ in its_lines
        ]
        capitals = (
            [self._tokens.capitals(text, line, kind.running) for text, its in texts for line in its]
            if self.info.cautious
            else None
        )
        answers = predict_in_windows(self.model, utterances, dialects, BATCH_WORDS, capitals)
        results = Results(
            kind.finish(
                item, [t for line in its_lines for t in self._tokens.make(text, line, answers, kind.running)]
            )
            for (item, _, _), (text, its_lines) in zip(batch, texts, strict=True)
        )
        return results, "".join([reading.unknown for line in lines for _, reading in line])


def _words(results: Iterable[Result]) -> Iterator[str]:
    tokens = (token for result in results for token in result.tokens)
    return (fold(token.dialect) for token in tokens if token.dialect.isalpha())


def _as_text(text: str, tokens: list[Token]) -> Result:
    return Result(replace_words(text, tokens), tokens)


def _as_given(given: Sequence[str], tokens: list[Token]) -> Result:
    return Result("", regroup(given, tokens))


def _as_found(given: Sequence[str], tokens: list[Token]) -> Result:
    return Result("", tokens)


def _size(item: object) -> int:
    """The characters of a text, or about as many for a list of tokens. Reading refuses anything else."""
    length = len(item) if isinstance(item, Sized) else 0
    return WORD_LENGTH + length * (1 if isinstance(item, str) else WORD_LENGTH)


def _spaced(tokens: Sequence[str]) -> str:
    if isinstance(tokens, str):
        raise TypeError("an utterance is a list of tokens, and not one str")
    return " ".join(tokens)

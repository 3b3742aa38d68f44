"""Giving a file, a folder or standard input its standard layer."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from pathlib import Path

from dialect_norm.core.errors import DialectNormError, describe_error
from dialect_norm.core.files import (
    check_writable,
    is_same_file,
    note_inputs,
    protecting_inputs,
    writing,
)
from dialect_norm.core.progress import notice, progress
from dialect_norm.formats.conversion import convert, converted_format
from dialect_norm.formats.document import Document
from dialect_norm.formats.extensions import EXTENSIONS, TWO_FILES, UNSUPPORTED
from dialect_norm.formats.names import model_label
from dialect_norm.formats.opening import check_choices, formats_of, open_document
from dialect_norm.formats.options import ReadOptions
from dialect_norm.formats.parsing.code_pages import expecting
from dialect_norm.formats.parsing.decoding import Encoding, check_size
from dialect_norm.formats.source import Source
from dialect_norm.formats.speakers import Speakers
from dialect_norm.formats.stream import Stream
from dialect_norm.formats.twin_folders import record_twins
from dialect_norm.normalizer import Normalizer
from dialect_norm.normalizer.segments import SegmentNormalizer
from dialect_norm.text.markup import Markup
from dialect_norm.text.turns import NO_TURN, Openings

# The work that is left once an input has passed its checks.
Job = Callable[[SegmentNormalizer], None]


@dataclass
class Annotator:
    """Adds standard layers. `normalizer` may be a function, which is called once an input is found good."""

    normalizer: Normalizer | Callable[[], Normalizer]
    options: ReadOptions = field(default_factory=ReadOptions)
    dialect: str | None = None
    file_labels: bool = False
    again: bool = False  # add a layer beside one that an earlier run added
    overwrite: bool = False

    def __post_init__(self) -> None:
        self._speakers = Speakers(self.options)
        self._told: set[str] = set()

    @cached_property
    def _engine(self) -> SegmentNormalizer:
        normalizer = self.normalizer if isinstance(self.normalizer, Normalizer) else self.normalizer()
        return SegmentNormalizer(normalizer, self._speakers, self.dialect, self.file_labels)

    @protecting_inputs()
    def annotate(self, source: str | Path | None = None, output: str | Path | None = None) -> list[Path]:
        """Write `source` with its layer to `output`; None is standard input or output.

        An `output` that ends in a slash is a folder. In a folder, a bad file is named and the rest go on.
        Those files are returned.
        """
        to_folder = output is not None and (str(output).endswith(("/", os.sep)) or Path(output).is_dir())
        source, output = (None if path is None else Path(path) for path in (source, output))
        note_inputs(self.options.speakers or "")
        # Path.exists raises for a sentence that is too long to be a name.
        if source and source.suffix.lower() not in EXTENSIONS and not os.path.exists(source):  # noqa: PTH110
            raise DialectNormError(
                f"{source}: no such file or folder. Text itself goes on standard input: "
                'echo "TEXT" | dialect-norm normalize --model MODEL'
            )
        if to_folder and output and output.exists() and not output.is_dir():
            raise DialectNormError(f"{output}: is a file, and a folder is needed. Choose another name.")
        failed = []
        model = self.normalizer
        with expecting(lambda: [model.info.language] if isinstance(model, Normalizer) else []):
            if source and source.is_dir():
                failed = self._folder(source, output, to_folder)
            else:
                if to_folder and output:
                    if source is None:
                        raise DialectNormError(f"{output}: is a folder, and a file name is needed.")
                    output = output / source.name
                self._prepare(source, output)(self._engine)
        if "_engine" in vars(self):
            self._engine.report()
        return failed

    def _folder(self, folder: Path, output: Path | None, to_folder: bool) -> list[Path]:
        if output is None or (
            not to_folder and (output.exists() or output.suffix.lower() in EXTENSIONS | UNSUPPORTED)
        ):
            raise DialectNormError(f"{folder}: is a folder, so name a folder as `output=`.")
        files, failed = Source(folder, self.options, layer="none", skip=[output]).files, []
        note_inputs(*files)

        @contextmanager
        def going_on(path: Path) -> Iterator[None]:
            try:
                yield
            except (DialectNormError, OSError) as error:
                notice(describe_error(error))
                failed.append(path)

        for path in progress(files, "Normalizing", "files"):
            job = None
            with going_on(path):
                job = self._prepare(path, output / path.relative_to(folder), in_folder=True)
            if job is not None:
                engine = self._engine  # A model that does not load ends the run.
                with going_on(path):
                    job(engine)
        written = (path for path in files if path not in failed)
        if any(format in TWO_FILES for format in formats_of(written, self.options, "none")):
            record_twins(folder, output, model_label(self._engine.normalizer.name))
        notice(f"Wrote {len(files) - len(failed):,} of {len(files):,} files to {output}.")
        return failed

    def _prepare(self, source: Path | None, output: Path | None, in_folder: bool = False) -> Job:
        """Check the input and the output, so that a fault in either shows before the model is loaded."""
        note_inputs(source or "")
        in_place = is_same_file(source, output)
        if output:
            check_writable(output, self.overwrite, in_place)
        if source is None and sys.stdin.isatty():
            self._engine  # noqa: B018
        stream = Stream(source, self.options)
        path, format = stream.path, stream.format
        if not in_folder:  # There each option serves the files that it fits.
            check_choices(path, [format], self.options)
        target = converted_format(format, path, output)
        if output and (target or format in (*TWO_FILES, "norm")):  # These keep only a part of the input.
            check_writable(output, self.overwrite)
        if format == "text" and target is None:
            markup = None
            if source and source.is_file() and not source.stat().st_size:
                notice(f"{path}: there is no text to normalize.")
            if source and source.is_file():  # This also shows a bad byte before anything is written.
                whole = Stream(source, replace(self.options, encoding=stream.encoding.codec))
                markup = Markup.of(chain.from_iterable(whole.lines()), self.options.keep)
            return lambda engine: self._write_lines(engine, stream, output, markup)
        check_size(path, source.stat().st_size if source else 0)
        document = open_document(path, replace(self.options, format=format), "none", stream.whole())
        self._check(document, output, target)
        return lambda engine: self._write(engine, document, output, target)

    def _check(self, document: Document, output: Path | None, target: str | None) -> None:
        if document.models and not self.again and target is None:
            raise DialectNormError(
                f"{document.path}: already has a standard layer from the model {document.models[0]}, which "
                "someone may have corrected. Pass `again=True` to add another layer beside it."
            )
        if output is None and sys.stdout.isatty():
            if document.binary:
                raise DialectNormError(
                    f"{document.path}: its format cannot be shown. Name a file as `output=`."
                )
            document.encoding = Encoding()
        if not document.segments:
            notice(f"{document.path}: there is no text to normalize.")
        if document.taken and document.taken not in self._told:
            self._told.add(document.taken)
            notice(f"{document.path}: {document.taken}.")

    def _write(
        self, engine: SegmentNormalizer, document: Document, output: Path | None, target: str | None
    ) -> None:
        results = engine.results(document)
        if target and output:
            data = convert(document, results, model_label(engine.normalizer.name), target, output)
        else:
            document.add_layer(engine.normalizer.name)
            for segment, result in zip(document.segments, results, strict=True):
                document.set_standard(segment, segment.forms(result))
            data = document.to_bytes()
        with writing(output, self.overwrite, is_same_file(document.path, output)) as file:
            file.write(data)

    def _write_lines(
        self, engine: SegmentNormalizer, stream: Stream, output: Path | None, markup: Markup | None
    ) -> None:
        """Plain text goes through block by block, so its size does not matter.

        A pipe has no `markup`, since it can be read only once: its speakers are told from the lines so far.
        """
        openings, heading = Openings(), NO_TURN
        with writing(output, self.overwrite) as file, progress(None, stream.path.name, "lines") as bar:
            written = Encoding() if file.isatty() else stream.encoding
            file.write(written.bom)
            for lines in stream.lines():
                openings.add(() if markup else lines)
                own, labels = markup or Markup(self.options.keep, openings.names()), []
                for line in lines:
                    turn, heading = own.headed_turn(line, heading)
                    labels.append(engine.line_label(stream.path, line, turn.speaker))
                results = engine.normalizer.stream(lines, labels, markup=own)
                file.write(written.encode("".join(result.text for result in results)))
                file.flush()
                if not file.isatty():
                    bar.update(len(lines))

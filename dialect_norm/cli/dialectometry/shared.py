"""The options that all these commands have, and the reading and writing that they stand for."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from dialect_norm.cli import options
from dialect_norm.cli.exit_status import failing_on_bad_files
from dialect_norm.cli.generation.map_options import Outlines
from dialect_norm.core.errors import DialectNormError

if TYPE_CHECKING:
    from dialect_norm.core.corpus import Corpus
    from dialect_norm.dialectometry import Survey, Vectors
    from dialect_norm.dialectometry.reporting.output import Outputs
    from dialect_norm.formats import ReadOptions
    from dialect_norm.normalizer import Normalizer

Output = Annotated[
    list[Path] | None,
    Option(
        "--output",
        "-o",
        metavar="FILE",
        help="A table (.csv, .tsv, .xlsx) or a map (.html, .svg, .png, .pdf, .geojson). Can be repeated.",
    ),
]
Part = Annotated[str, Option(metavar="NAME", help="Of a tagger's embeddings: whole, learned or profile.")]
Items = Annotated[
    str | None,
    Option(metavar="NAME", help="What topics are made of: words, 2-grams, 3-grams, 4-grams or morfessor."),
]
_LAYER = "The tier, column or attribute of standard forms. For plain text, the line-aligned file."


@dataclass
class Run:
    """Each field is an option."""

    by: Annotated[
        str | None,
        Option(
            metavar="FACT",
            help="Group by speaker, location, area, file or any fact, or by several: location,sex.",
        ),
    ] = None
    where: Annotated[
        list[str] | None,
        Option(
            metavar="TEST",
            help="Keep the speakers with sex=f, area!=East or birth_year<1900. Can be repeated.",
        ),
    ] = None
    speakers: options.Speakers = None
    model: Annotated[
        str | None,
        Option(
            "--model",
            "-m",
            metavar="MODEL",
            help="fin, nor, gsw, slv, a folder or a Hub id. It normalizes raw speech.",
        ),
    ] = None
    dialect: options.Dialect = None
    word_list: options.WordList = None
    characters: options.Characters = None
    config: options.Config = None
    split: Annotated[
        str | None, Option(metavar="NAME", help="A dataset's split. By default, all of them.")
    ] = None
    tiers: options.Tiers = None
    column: options.Column = None
    layer: Annotated[str | None, Option("--layer", "--standard", metavar="NAME", help=_LAYER)] = None
    format: options.Format = None
    encoding: options.Encoding = None
    outlines: Outlines = None
    overwrite: options.Overwrite = False
    device: options.Device = "cpu"

    def __post_init__(self) -> None:
        options.check_model_options(self.model, self.dialect, self.word_list, self.characters)

    @property
    def reading(self) -> "ReadOptions":
        from dialect_norm.formats import ReadOptions

        return ReadOptions(self.format, self.encoding, self.tiers, self.column, self.layer, self.speakers)

    @cached_property
    def normalizer(self) -> "Normalizer":
        from dialect_norm.cli.models import load_normalizer

        if not self.model:
            raise DialectNormError("this needs a model. Pass --model with fin, nor, gsw, slv or a folder.")
        return load_normalizer(self.model, self.device, self.word_list, self.characters, self.encoding)

    def outputs(self, *inputs: str | Path | None) -> "Outputs":
        from dialect_norm.dialectometry.reporting.output import Outputs
        from dialect_norm.maps import read_outlines

        given = (*inputs, self.speakers, self.word_list, self.characters, self.outlines, self.layer)
        outlines = read_outlines(self.outlines) if self.outlines else None
        return Outputs(self.overwrite, outlines, [Path(path) for path in given if path])

    def corpus(self, source: str, normalize: bool = True, raw: bool = False) -> "Corpus":
        from dialect_norm.dialectometry import read_speech

        normalizer = self.normalizer if self.model and normalize else None
        return read_speech(
            source,
            self.reading,
            config=self.config,
            split=self.split,
            normalizer=normalizer,
            dialect=self.dialect,
            raw=raw,
        )

    def survey(self, corpus: "Corpus", by: str = "speaker") -> "Survey":
        from dialect_norm.dialectometry import Survey

        return Survey.of(corpus, self.by or by, self.where or ())

    def embeddings(self, corpus: "Corpus | None", part: str = "whole") -> "Vectors":
        from dialect_norm.dialectometry import label_embeddings

        reading = None if corpus else self.reading  # a corpus has been read with the speakers' table already
        return label_embeddings(
            self.normalizer, corpus, by=self.by, where=self.where or (), part=part, options=reading
        )


def analysis(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options of `Run`, which it gets as its first argument."""
    own = list(inspect.signature(command).parameters.values())[1:]
    shared = inspect.signature(Run).parameters.copy()
    if any(parameter.name == "standard" for parameter in own):
        only_layer = Annotated[str | None, Option("--layer", metavar="NAME", help=_LAYER)]
        shared["layer"] = shared["layer"].replace(annotation=only_layer)

    @wraps(command)
    def with_run(**given: Any) -> None:
        run = Run(**{field.name: given.pop(field.name) for field in fields(Run)})
        with failing_on_bad_files():
            command(run, **given)

    parameters = [*own, *shared.values()]
    with_run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return with_run

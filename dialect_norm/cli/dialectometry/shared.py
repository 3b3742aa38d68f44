"""The options that all these commands have, and the reading and writing that they stand for."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from dialect_norm.cli import options
from dialect_norm.cli.command import Group, output_option

if TYPE_CHECKING:
    from dialect_norm.core.corpus import Corpus
    from dialect_norm.dialectometry import Survey, Vectors
    from dialect_norm.dialectometry.reporting.output import Outputs

Output = Annotated[
    list[Path] | None,
    output_option(
        "FILE", "A table (.csv, .tsv, .xlsx) or a map (.html, .svg, .png, .pdf, .geojson). Can be repeated."
    ),
]
Part = Annotated[str, Option(metavar="NAME", help="Of a tagger's embeddings: whole, learned or profile.")]
Items = Annotated[
    str | None,
    Option(metavar="NAME", help="What topics are made of: words, 2-grams, 3-grams, 4-grams or morfessor."),
]


@dataclass(kw_only=True)
class Analysis(options.ModelChoice):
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
    everyone: options.Everyone = False
    config: options.Config = None
    split: Annotated[
        str | None, Option(metavar="NAME", help="A dataset's split. By default, all of them.")
    ] = None
    reading: options.Reading
    outlines: options.Outlines = None
    overwrite: options.Overwrite = False

    @cached_property
    def outputs(self) -> "Outputs":
        from dialect_norm.dialectometry.reporting.output import Outputs
        from dialect_norm.maps import read_outlines

        return Outputs(self.overwrite, read_outlines(self.outlines) if self.outlines else None)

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

        return Survey.of(corpus, self.by or by, self.where or (), everyone=self.everyone)

    def embeddings(self, corpus: "Corpus | None", part: str = "whole") -> "Vectors":
        from dialect_norm.dialectometry import label_embeddings

        reading = None if corpus else self.reading  # a corpus has been read with the speakers' table already
        return label_embeddings(
            self.normalizer,
            corpus,
            by=self.by,
            where=self.where or (),
            part=part,
            options=reading,
            everyone=self.everyone,
        )


Run = Annotated[Analysis, Group(Analysis)]

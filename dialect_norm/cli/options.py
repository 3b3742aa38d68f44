"""Options that several commands share. Each defaults to None, and a flag to False."""

import gc
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from dialect_norm.cli.command import WRITTEN, Group
from dialect_norm.core.collector import collector_paused
from dialect_norm.core.errors import DialectNormError
from dialect_norm.normalizer import Normalizer

if TYPE_CHECKING:
    from dialect_norm.formats import ReadOptions

_CORPUS = "A file, a folder of files, or a dataset with --config."
CorpusArgument = Annotated[str, Argument(metavar="CORPUS", help=_CORPUS)]
_MODEL = Option(
    "--model",
    "-m",
    metavar="MODEL",
    help="fin, nor (to Bokmål), nno (to Nynorsk), gsw, slv, a folder, or a Hub id.",
)
Model = Annotated[str, _MODEL]
OptionalModel = Annotated[str | None, _MODEL]
OptionalCorpus = Annotated[str | None, Argument(metavar="[CORPUS]", help=_CORPUS)]
Dialect = Annotated[
    str | None,
    Option("--dialect", metavar="LABEL", help="A speaker, location or dialect area that the model knows."),
]
FileLabels = Annotated[
    bool,
    Option("--file-labels", help="Use the file's own speakers and places as the model's dialect labels."),
]
Device = Annotated[str, Option("--device", metavar="NAME", help="cpu, cuda or mps.")]
Everyone = Annotated[
    bool, Option("--everyone", help="Count interviewers and speakers with very few words too.")
]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace an output that already exists.")]
Config = Annotated[
    str | None, Option("--config", metavar="NAME", help="The config of a dataset, such as skn1a.")
]
Split = Annotated[
    str | None, Option("--split", metavar="NAME", help="The split of a dataset: train, validation or test.")
]
WordList = Annotated[
    Path | None,
    Option("--word-list", metavar="TABLE", help="Dialect and standard forms that overrule the model."),
]
Characters = Annotated[
    Path | None,
    Option(
        "--characters", metavar="TABLE", help="Your transcription's characters, and the model's for each."
    ),
]
Encoding = Annotated[
    str | None,
    Option("--encoding", metavar="NAME", help="The encoding of files that are not Unicode, such as cp1252."),
]
Outlines = Annotated[
    Path | None,
    Option("--outlines", metavar="GEOJSON", help="Your own outlines for the map, instead of the countries."),
]
Sites = Annotated[
    Path | None,
    Option("--sites", metavar="TABLE", help="The coordinates of an atlas's sites, where its table has none."),
]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="NAME=VALUE", help="A setting of the method. Can be repeated.")
]
Method = Annotated[str | None, Option(metavar="NAME", help="tagger (default), seq2seq or csmt.")]
Base = Annotated[str | None, Option("--base", metavar="MODEL", help="A model to go on from.")]
LAYER = "The tier, column or attribute of standard forms. For plain text, the line-aligned file."
_FORMAT = (
    "The input's format, where its name does not tell: text, whisper, elan-text, or the usual extension, "
    "such as csv, eaf, cha or srt."
)


def _read_options(
    tiers: Annotated[
        list[str] | None,
        Option(
            "--tier", metavar="NAME", help="A speech tier, or a pattern such as 'orth@*'. Can be repeated."
        ),
    ] = None,
    column: Annotated[
        str | None, Option(metavar="NAME", help="The column of dialect text, by name or number.")
    ] = None,
    layer: Annotated[str | None, Option("--standard", "--layer", metavar="NAME", help=LAYER)] = None,
    speakers: Annotated[
        Path | None,
        Option(metavar="TABLE", help="The speakers' locations, areas, coordinates and other facts."),
    ] = None,
    format: Annotated[str | None, Option(metavar="NAME", help=_FORMAT)] = None,
    encoding: Encoding = None,
    keep: Annotated[
        list[str] | None,
        Option(metavar="REGEX", help="Marks of your own, which are kept and not counted. Can be repeated."),
    ] = None,
) -> "ReadOptions":
    from dialect_norm.formats import ReadOptions

    return ReadOptions(format, encoding, tiers or None, column, layer, speakers, tuple(keep or ()))


Reading = Annotated["ReadOptions", Group(_read_options)]
SpeechReading = Annotated["ReadOptions", Group(_read_options, without=["layer"])]
TextReading = Annotated["ReadOptions", Group(_read_options, without=["tiers", "column", "layer", "speakers"])]


@dataclass(kw_only=True)
class ModelChoice:
    """A model, and how it is run. Each field is an option."""

    model: OptionalModel = None
    dialect: Dialect = None
    word_list: WordList = None
    characters: Characters = None
    encoding: Encoding = None
    device: Device = "cpu"

    def __post_init__(self) -> None:
        if not self.model and (self.dialect or self.word_list or self.characters):
            raise DialectNormError("--dialect, --word-list and --characters serve a model. Pass --model too.")

    @collector_paused()
    def load(self, workers: int | None = None) -> Normalizer:
        from dialect_norm.formats.side_tables import read_character_table, read_word_list

        if not self.model:
            raise DialectNormError(
                "this needs a model. Pass --model with fin, nor, nno, gsw, slv or a folder."
            )
        normalizer = Normalizer.from_pretrained(
            self.model,
            device=self.device,
            workers=workers,
            word_list=read_word_list(self.word_list, self.encoding) if self.word_list else None,
            character_table=read_character_table(self.characters, self.encoding) if self.characters else None,
        )
        gc.freeze()  # Torch and the model last as long as the command, so the collector need never walk them.
        return normalizer

    @cached_property
    def normalizer(self) -> Normalizer:
        return self.load()


ChosenModel = Annotated[ModelChoice, Group(ModelChoice)]


def _folder(
    folder: Annotated[Path | None, Argument(metavar="[DIR]", help="The folder to write."), WRITTEN] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="DIR", help="The same as DIR."), WRITTEN
    ] = None,
) -> Path:
    if (folder is None) == (output is None):
        raise DialectNormError("name one folder to write, as DIR or with -o.")
    return Path(folder or output or "")


Folder = Annotated[Path, Group(_folder)]

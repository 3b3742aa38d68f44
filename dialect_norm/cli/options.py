"""Options that several commands share. Each defaults to None, and a flag to False."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dialect_norm.core.errors import DialectNormError

CorpusArgument = Annotated[
    str, Argument(metavar="CORPUS", help="A file, a folder of files, or a dataset with --config.")
]
Model = Annotated[
    str, Option("--model", "-m", metavar="MODEL", help="fin, nor, gsw, slv, a folder, or a Hub id.")
]
Dialect = Annotated[
    str | None,
    Option("--dialect", metavar="LABEL", help="A speaker, location or dialect area that the model knows."),
]
FileLabels = Annotated[
    bool,
    Option("--file-labels", help="Use the file's own speakers and places as the model's dialect labels."),
]
Device = Annotated[str, Option("--device", metavar="NAME", help="cpu, cuda or mps.")]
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

# The fields of `formats.ReadOptions`, in its order.
Format = Annotated[
    str | None,
    Option(
        "--format",
        metavar="NAME",
        help="The input's format, where its extension does not tell: text, norm, csv, tsv, xlsx, jsonl, "
        "parquet, eaf, textgrid, exb, tei, conllu or vrt.",
    ),
]
Encoding = Annotated[
    str | None,
    Option("--encoding", metavar="NAME", help="The encoding of files that are not Unicode, such as cp1252."),
]
Tiers = Annotated[
    list[str] | None,
    Option("--tier", metavar="NAME", help="A speech tier, or a pattern such as 'orth@*'. Can be repeated."),
]
Column = Annotated[
    str | None, Option("--column", metavar="NAME", help="The column of dialect text, by name or number.")
]
Standard = Annotated[
    str | None,
    Option(
        "--standard",
        metavar="NAME",
        help="The tier, column or attribute of standard forms. For plain text, the line-aligned file.",
    ),
]
Speakers = Annotated[
    Path | None,
    Option(
        "--speakers", metavar="TABLE", help="The speakers' locations, areas, coordinates and other facts."
    ),
]


def check_model_options(
    model: str | None, dialect: str | None, word_list: Path | None, characters: Path | None
) -> None:
    """For the commands whose model is optional."""
    if not model and (dialect or word_list or characters):
        raise DialectNormError("--dialect, --word-list and --characters serve a model. Pass --model too.")

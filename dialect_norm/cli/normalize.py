"""`dialect-norm normalize`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Exit, Option

from dialect_norm.cli import options
from dialect_norm.cli.command import IN_PLACE, output_option


def normalize(
    reading: options.SpeechReading,
    using: options.ChosenModel,
    source: Annotated[
        Path | None,
        Argument(metavar="[INPUT]", help="A file or a folder. By default, standard input."),
        IN_PLACE,
    ] = None,
    output: Annotated[
        str | None,  # A Path would lose the slash that asks for a folder.
        output_option(
            "OUTPUT",
            "A file, or a folder (end a new one in /). Another extension than the input's converts: "
            ".txt, .norm, .csv, .tsv, .xlsx, .jsonl or .parquet. By default, standard output.",
        ),
    ] = None,
    file_labels: options.FileLabels = False,
    again: Annotated[
        bool, Option("--again", help="Add a layer even to a file that has one from an earlier run.")
    ] = False,
    overwrite: options.Overwrite = False,
    workers: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Processes for a long input. By default one a core, up to 4."),
    ] = None,
) -> None:
    """Normalize text, or give transcripts a standard layer."""
    from dialect_norm.annotate import Annotator
    from dialect_norm.models.folder import ModelInfo, model_path

    if not using.model:
        raise BadParameter("name a model here, or in a dialect-norm.toml.", param_hint="--model")
    if using.dialect:  # The labels are known without the weights.
        ModelInfo.load(model_path(using.model)).labels.resolve(using.dialect)
    annotator = Annotator(lambda: using.load(workers), reading, using.dialect, file_labels, again, overwrite)
    if annotator.annotate(*(None if str(path) == "-" else path for path in (source, output))):
        raise Exit(1)

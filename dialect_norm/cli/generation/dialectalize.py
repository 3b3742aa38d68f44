"""`dialect-norm dialectalize`"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from dialect_norm.cli import options
from dialect_norm.cli.command import IN_PLACE, PLAIN_TEXT, output_option
from dialect_norm.core.errors import DialectNormError


def dialectalize(
    reading: options.TextReading,
    model: Annotated[
        str | None,
        Option(
            "--model",
            "-m",
            "--rules",
            metavar="MODEL",
            help="fin, nor, nno, gsw, slv, a rule file, or a model from `train --reverse`.",
        ),
    ] = None,
    text: Annotated[
        str | None,
        Argument(
            metavar="[TEXT|FILE]", help="Standard text, a text file or CoNLL-U. By default, standard input."
        ),
        IN_PLACE,
        PLAIN_TEXT,
    ] = None,
    location: Annotated[
        str | None, Option("--location", metavar="NAME", help="A place of the corpus, or any town near one.")
    ] = None,
    coordinates: Annotated[
        str | None, Option("--coordinates", metavar="LAT,LON", help="A point in decimal degrees: 46.95,7.45.")
    ] = None,
    speaker: Annotated[str | None, Option("--speaker", metavar="ID", help="A speaker of the corpus.")] = None,
    output: Annotated[
        Path | None,
        output_option(
            "FILE",
            ".txt, .conllu, or a table such as .csv. With no place, .html, .svg, .png, .pdf, .geojson "
            "and tables hold a map of how one word is said everywhere.",
        ),
    ] = None,
    n_best: Annotated[
        int,
        Option("--n-best", min=0, max=1000, metavar="N", help="The N likeliest forms, with probabilities."),
    ] = 0,
    samples: Annotated[
        int,
        Option("--samples", min=0, max=100_000, metavar="N", help="N forms drawn by their probabilities."),
    ] = 0,
    seed: Annotated[int, Option("--seed", metavar="N", help="The seed of the samples.")] = 0,
    explain: Annotated[
        bool, Option("--explain", help="Show each word's forms and the rules that fired.")
    ] = False,
    outlines: options.Outlines = None,
    format: Annotated[
        str | None,
        Option("--format", metavar="NAME", help="text or conllu, where the extension does not tell."),
    ] = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Turn standard text into the dialect of a place, or map how a word is said."""
    if not model:
        raise BadParameter(
            "name a model here, or a bundled one in a dialect-norm.toml.", param_hint="--model"
        )
    places = [name for name in (location, coordinates, speaker and f"speaker:{speaker}") if name is not None]
    if len(places) > 1:
        raise DialectNormError("--location, --coordinates and --speaker each name the place. Give one.")
    place = places[0] if places else None

    from dialect_norm.generation import Dialectalizer
    from dialect_norm.generation.running import OutputOptions, asks_for_map, dialectalize_input
    from dialect_norm.maps import read_outlines, write_map

    output_options, source = OutputOptions(n_best, samples, seed, explain), None if text == "-" else text
    if output and asks_for_map(output, place):
        if source is None or Path(source[:200]).is_file() or output_options != OutputOptions():
            raise DialectNormError(
                f"{output}: with no place, this is a map of one typed word. Type one, or name a place."
            )
        own = read_outlines(outlines) if outlines else None
        word_map = Dialectalizer.from_pretrained(model, reading.encoding).word_map(source)
        write_map(replace(word_map, outlines=own), output, overwrite)
    else:
        dialectalizer = Dialectalizer.from_pretrained(model, reading.encoding)
        dialectalize_input(dialectalizer, source, output, place, output_options, reading, overwrite)

"""`dialect-norm rules`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dialect_norm.cli import options
from dialect_norm.cli.exit_status import failing_on_bad_files
from dialect_norm.core.errors import DialectNormError


@failing_on_bad_files()
def rules(
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="The rule file, such as my.rules.")
    ],
    corpus: Annotated[
        str | None,
        Argument(metavar="[CORPUS]", help="A file, a folder of files, or a dataset with --config."),
    ] = None,
    model: Annotated[
        str | None,
        Option(
            "--model",
            "-m",
            metavar="MODEL",
            help="The model that normalizes raw speech. With no CORPUS, copy the rules of fin, nor, gsw or slv.",
        ),
    ] = None,
    min_count: Annotated[
        int | None,
        Option(
            min=1,
            metavar="N",
            help="Rarer words get no rule of their own. [default: 1, or 2 in a large corpus]",
        ),
    ] = None,
    config: options.Config = None,
    split: Annotated[
        str | None, Option(metavar="NAME", help="The split of a dataset, or all. [default: train]")
    ] = None,
    dialect: options.Dialect = None,
    word_list: options.WordList = None,
    characters: options.Characters = None,
    format: options.Format = None,
    encoding: options.Encoding = None,
    tiers: options.Tiers = None,
    column: options.Column = None,
    standard: options.Standard = None,
    speakers: options.Speakers = None,
    overwrite: options.Overwrite = False,
    device: options.Device = "cpu",
) -> None:
    """Learn rules for `dialectalize` from a corpus, or copy the bundled ones to edit them."""
    if corpus is None and model is None:
        raise DialectNormError("give a CORPUS to learn from, or --model to copy bundled rules.")
    options.check_model_options(model, dialect, word_list, characters)

    from dialect_norm.core.files import check_writable
    from dialect_norm.core.progress import counted, notice
    from dialect_norm.formats import ReadOptions, read_corpus
    from dialect_norm.formats.reading import is_dataset_source
    from dialect_norm.generation import learn_rules, write_rules
    from dialect_norm.generation.rule_reading import bundled_text

    if output.is_file():
        check_writable(output, overwrite)
    if corpus is None:
        write_rules(bundled_text(str(model)), output, overwrite)
        notice(f"Wrote the rules of {model} to {output}.")
        return
    reading = ReadOptions(format, encoding, tuple(tiers or ()), column, standard, speakers)
    if model and not is_dataset_source(corpus):
        from dialect_norm.cli.models import load_normalizer
        from dialect_norm.dialectometry import read_speech

        normalizer = load_normalizer(model, device, word_list, characters, encoding)
        speech = read_speech(
            corpus, reading, config=config, split=split, normalizer=normalizer, dialect=dialect
        )
    else:
        speech = read_corpus(corpus, reading, config=config, split=split or "train")
    learned = learn_rules(speech, min_count)
    write_rules(learned, output, overwrite)
    places = len(learned.survey.located)
    notice(
        f"Wrote {len(learned.words):,} word rules and {sum(map(len, learned.sounds)):,} sound rules to {output}. "
        + (
            f"They have maps over {counted(places, 'place')}."
            if places
            else "For maps, give coordinates with --speakers."
        )
    )

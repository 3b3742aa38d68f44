"""`dialect-norm rules`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from dialect_norm.cli import options
from dialect_norm.cli.command import output_option
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.progress import counted, notice


def rules(
    reading: options.Reading,
    using: options.ChosenModel,
    output: Annotated[Path, output_option("FILE", "The rule file, such as my.rules.")],
    corpus: options.OptionalCorpus = None,
    model: Annotated[
        str | None,
        Option(
            "--model",
            "-m",
            metavar="MODEL",
            help="The model that normalizes raw speech. With no CORPUS, copy the rules of fin, nor, nno, gsw or slv.",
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
    overwrite: options.Overwrite = False,
) -> None:
    """Learn rules for `dialectalize` from a corpus, or copy the bundled ones to edit them."""
    if corpus is None and model is None:
        raise DialectNormError("give a CORPUS to learn from, or --model to copy bundled rules.")

    from dialect_norm.formats import read_corpus
    from dialect_norm.formats.source import is_dataset_source
    from dialect_norm.generation import learn_rules, write_rules
    from dialect_norm.generation.rule_reading import bundled_text

    if corpus is None:
        write_rules(bundled_text(str(model)), output, overwrite)
        notice(f"Wrote the rules of {model} to {output}.")
        return
    if model and not is_dataset_source(corpus):
        from dialect_norm.corpora.speech import read_speech

        speech = read_speech(
            corpus, reading, config=config, split=split, normalizer=using.normalizer, dialect=using.dialect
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

"""`dialect-norm evaluate`."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from dialect_norm.cli import options
from dialect_norm.cli.command import with_flags


class Breakdown(StrEnum):
    VOCABULARY = "vocabulary"
    AREA = "area"
    LOCATION = "location"
    SPEAKER = "speaker"


def evaluate(
    reading: options.Reading,
    corpus: options.CorpusArgument,
    model: options.OptionalModel = None,
    predictions: Annotated[
        Path | None, Option(metavar="FILE", help="A system's output: .norm, or one sentence a line.")
    ] = None,
    config: options.Config = None,
    split: Annotated[str | None, Option(metavar="NAME", help="The split to score. [default: test]")] = None,
    train: Annotated[
        str | None,
        Option(
            metavar="CORPUS", help="Training data for the baseline and seen words. A dataset has its own."
        ),
    ] = None,
    labels: Annotated[
        bool, Option("--labels", help="Tell the model each utterance's speaker, location or area.")
    ] = False,
    compare: Annotated[
        str | None,
        Option(metavar="MODEL|FILE", help="A second model or predictions file, for a paired test."),
    ] = None,
    by: Annotated[list[Breakdown] | None, Option(help="Print this breakdown. Can be repeated.")] = None,
    resamples: Annotated[
        int, Option(min=0, max=100_000, metavar="N", help="Bootstrap resamples; 0 for no intervals.")
    ] = 1000,
    as_json: Annotated[bool, Option("--json", help="Print every score and breakdown as JSON.")] = False,
    device: options.Device = "cpu",
) -> None:
    """Score a model or a predictions file, beside the baselines."""
    from dialect_norm.metrics.evaluation import evaluate

    report = evaluate(
        corpus,
        model,
        predictions=predictions,
        options=reading,
        config=config,
        split=split,
        train=train,
        labels=labels,
        compare=compare,
        resamples=resamples,
        device=device,
    )
    print(json.dumps(report.to_dict(), indent=1) if as_json else with_flags(report.tables(by or None)))

"""`dialect-norm evaluate`."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from dialect_norm.cli import options as shared
from dialect_norm.cli.exit_status import failing_on_bad_files
from dialect_norm.core.errors import DialectNormError


class Breakdown(StrEnum):
    VOCABULARY = "vocabulary"
    AREA = "area"
    LOCATION = "location"
    SPEAKER = "speaker"


@failing_on_bad_files()
def evaluate(
    corpus: shared.CorpusArgument,
    model: Annotated[
        str | None,
        Option("--model", "-m", metavar="MODEL", help="fin, nor, gsw, slv, a folder, or a Hub id."),
    ] = None,
    predictions: Annotated[
        Path | None, Option(metavar="FILE", help="A system's output: .norm, or one sentence a line.")
    ] = None,
    config: shared.Config = None,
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
    device: shared.Device = "cpu",
    file_format: shared.Format = None,
    encoding: shared.Encoding = None,
    tiers: shared.Tiers = None,
    column: shared.Column = None,
    standard: shared.Standard = None,
    speakers: shared.Speakers = None,
) -> None:
    """Score a model or a predictions file, beside the baselines."""
    if (model is None) == (predictions is None):
        raise DialectNormError("evaluate scores one system. Give either --model MODEL or --predictions FILE.")
    if labels and model is None and (compare is None or Path(compare).is_file()):
        raise DialectNormError("--labels is for a model, and a predictions file takes none. Leave it out.")

    from dialect_norm.formats import ReadOptions
    from dialect_norm.metrics import score_predictions
    from dialect_norm.metrics.evaluation import Systems, read_splits
    from dialect_norm.models.folder import ModelInfo, model_path

    options = ReadOptions(file_format, encoding, tiers, column, standard, speakers)
    scored, known = read_splits(corpus, options, config, split, train)
    reverse = model is not None and ModelInfo.load(model_path(model)).reverse
    if reverse:
        from dialect_norm.generation.reversal import reversed_corpus

        scored, known = reversed_corpus(scored), known and reversed_corpus(known)
    systems = Systems(scored, labels, device, encoding, reverse)
    first = systems.from_file(predictions) if predictions else systems.from_model(str(model))
    other = systems.from_either(compare) if compare else None
    report = score_predictions(first, scored, known, other=other, resamples=resamples)
    print(json.dumps(report.to_dict(), indent=1) if as_json else report.tables(by or None))

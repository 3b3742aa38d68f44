"""`dialect-norm lexicon evaluate`"""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dialect_norm.cli import options
from dialect_norm.cli.command import output_option
from dialect_norm.cli.lexicon import shared
from dialect_norm.core.errors import DialectNormError


def evaluate(
    inference: shared.Inference,
    source: shared.Source,
    target: Annotated[str, Option("--target", "-t", metavar="CODE", help="The target language.")],
    dictionaries: Annotated[
        list[Path] | None, Argument(metavar="DICTIONARY...", help="The graph, as for `lexicon induce`.")
    ] = None,
    gold: Annotated[
        list[Path] | None,
        Option(
            metavar="FILE", help="A gold dictionary. Without it, the graph's own of this pair is held out."
        ),
    ] = None,
    predictions: Annotated[
        Path | None, Option(metavar="TABLE", help="Score these entries: source, target, pos, confidence.")
    ] = None,
    methods: Annotated[
        list[str] | None,
        Option("--method", metavar="NAME", help="A method to score. Can be repeated. By default ranker."),
    ] = None,
    plot: Annotated[
        Path | None,
        output_option("FILE", "Plot precision against correct entries: .png, .svg or .pdf.", "--plot"),
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the scores as JSON.")] = False,
    overwrite: options.Overwrite = False,
) -> None:
    """Give precision, recall, F1 and coverage, against a held-out dictionary or a gold one."""
    from dialect_norm.lexicon import read_dictionaries
    from dialect_norm.lexicon.evaluation.plots import check_plot, write_plot
    from dialect_norm.lexicon.evaluation.report import MethodScores, compare, gold_between, result_lines
    from dialect_norm.lexicon.readers.entries import read_entries

    if not dictionaries and not (gold and predictions and not methods):
        raise DialectNormError("give the graph's dictionaries, or else only --predictions with --gold.")
    if plot:
        check_plot(plot, overwrite)
    names = methods or ([] if predictions else ["ranker"])
    searches = [inference.search(name) for name in names]
    right = gold_between(read_dictionaries(gold, inference.encoding), source, target) if gold else set()
    results = {}
    if dictionaries:
        apart = [*(gold or ()), *([predictions] if predictions else [])]
        inducer = inference.inducer(dictionaries, apart)
        if not gold:
            inducer, right = inducer.holding_out(source, target)
        results = compare(inducer, source, target, searches, right)
    if predictions:
        entries = read_entries(predictions, source, target, inference.encoding)
        results[predictions.name] = MethodScores.of(entries, right, inference.threshold or 0.0)
    if plot:
        write_plot({f"{source} → {target}": {name: r.curve for name, r in results.items()}}, plot, overwrite)
    scores = {name: result.score.to_dict() for name, result in results.items()}
    print(json.dumps(scores, indent=2) if as_json else "\n".join(result_lines(results)))

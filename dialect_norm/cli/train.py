"""`dialect-norm train`."""

from pathlib import Path
from typing import Annotated

from typer import Option, echo

from dialect_norm.cli import options
from dialect_norm.cli.command import output_option


def train(
    reading: options.Reading,
    corpus: options.OptionalCorpus = None,
    out: Annotated[str | None, output_option("DIR", "The new model's folder.", "--out")] = None,
    dev: Annotated[
        str | None, Option("--dev", metavar="CORPUS", help="What to score on. By default a part is held out.")
    ] = None,
    base: options.Base = None,
    language: Annotated[
        str | None, Option(metavar="CODE", help="The standard language, such as de, for its vocabulary.")
    ] = None,
    standard_text: Annotated[
        list[str] | None, Option(metavar="FILE", help="Standard text, to be left alone. Can be repeated.")
    ] = None,
    sources: Annotated[
        list[str] | None,
        Option(
            "--source",
            metavar="NAME[=WEIGHT]",
            help="A further corpus, or config of CORPUS. Can be repeated.",
        ),
    ] = None,
    generate: Annotated[
        list[str] | None,
        Option(metavar="FILE", help="Standard text to make into dialect and train on too. Can be repeated."),
    ] = None,
    rules: Annotated[
        str | None,
        Option("--rules", metavar="RULES", help="For --generate. By default they are learned from CORPUS."),
    ] = None,
    whole_layer: Annotated[
        bool,
        Option("--whole-layer", help="Learn all of a model's layer, since a person has read it through."),
    ] = False,
    reverse: Annotated[
        bool, Option("--reverse", help="Train from the standard to dialect, for `dialectalize`.")
    ] = False,
    method: options.Method = None,
    lora: Annotated[bool, Option("--lora", help="For seq2seq: train a LoRA adapter only.")] = False,
    context: Annotated[
        str | None, Option(metavar="NAME", help="For seq2seq: sentence, window or word.")
    ] = None,
    recipe: Annotated[
        Path | None, Option(metavar="YAML", help="A recipe. Options that are given overrule its keys.")
    ] = None,
    settings: options.Settings = None,
    config: Annotated[
        list[str] | None, Option(metavar="NAME", help="A dataset's config. Several make one model for all.")
    ] = None,
    checkpoints: Annotated[
        Path | None, Option(metavar="DIR", help="Keep checkpoints here, and not in OUT.checkpoints.")
    ] = None,
    tracker: Annotated[
        list[str] | None, Option(metavar="NAME", help="An accelerate tracker, such as tensorboard.")
    ] = None,
    precision: Annotated[str, Option(metavar="NAME", help="auto, bf16 or fp32.")] = "auto",
    device: options.Device = "auto",
    overwrite: options.Overwrite = False,
) -> None:
    """Train a model on dialect text with standard forms, and print its score."""
    from dialect_norm.training.recipe import Recipe
    from dialect_norm.training.run import run_recipe
    from dialect_norm.training.settings.loop import RunSettings

    given = {
        "corpus": corpus,
        "out": out,
        "config": config,
        "dev": dev,
        "method": method,
        "base": base,
        "language": language,
        "standard_text": standard_text,
        "sources": sources,
        "whole_layer": whole_layer,
        "reverse": reverse,
        "generate": generate,
        "rules": rules,
    }
    chosen = [*(settings or ()), *["lora=true"] * lora, *[f"context={context}"] * bool(context)]
    reports = run_recipe(
        Recipe.read(recipe, given, chosen),
        reading,
        RunSettings(checkpoints, trackers=tuple(tracker or ()), precision=precision, device=device),
        overwrite,
    )
    for report in reports:
        echo(report.summary())

"""`dialect-norm lexicon train`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dialect_norm.cli import options
from dialect_norm.cli.command import output_option
from dialect_norm.core.progress import notice


def train(
    out: Annotated[Path, output_option("DIR", "The folder for the model.", "--out")],
    dictionaries: Annotated[
        list[Path] | None,
        Argument(
            metavar="[DICTIONARY]...", help="Entries to learn: curated ones, or the output of `induce`."
        ),
    ] = None,
    sentences: Annotated[
        list[Path] | None,
        Option(
            metavar="FILE", help="A table such as spa-eng.tsv, or each of news.spa and news.eng. Repeatable."
        ),
    ] = None,
    base: Annotated[
        str | None, Option(metavar="MODEL", help="Go on from a multi-way model, or from any T5-family one.")
    ] = None,
    recipe: Annotated[Path | None, Option(metavar="YAML", help="A file of settings.")] = None,
    settings: options.Settings = None,
    device: options.Device = "auto",
    encoding: options.Encoding = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Train one neural model that translates words between many languages."""
    from dialect_norm.lexicon.neural.run import run_stage
    from dialect_norm.training.settings.loop import RunSettings

    info = run_stage(
        out,
        dictionaries=dictionaries or (),
        sentences=sentences or (),
        base=base,
        recipe=recipe,
        settings=settings or (),
        encoding=encoding,
        run=RunSettings(device=device),
        overwrite=overwrite,
    ).info
    notice(f"Saved the model in {out}. Its languages are {', '.join(info.languages)}.")
    if held := info.stages[-1].get("held_back"):
        notice(
            f"The threshold {info.threshold:.2g} was chosen on {held['entries']:,} held-back entries, where it "
            f"gives precision {held['precision']} and recall {held['recall']}."
        )

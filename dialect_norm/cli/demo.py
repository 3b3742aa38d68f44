"""`dialect-norm demo`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from dialect_norm.cli import options
from dialect_norm.core.errors import DialectNormError


def demo(
    reading: options.Reading,
    model: Annotated[
        str | None, Option("--model", "-m", metavar="MODEL", help="Your own model: a folder or a Hub id.")
    ] = None,
    corpus: Annotated[
        str | None,
        Option(
            "--corpus",
            metavar="CORPUS",
            help="Your own corpus: a file, a folder, or a dataset with --config.",
        ),
    ] = None,
    config: options.Config = None,
    dictionaries: Annotated[
        list[Path] | None,
        Option(
            "--dictionary",
            metavar="PATH",
            help="A bilingual dictionary, or a folder of them. Can be repeated.",
        ),
    ] = None,
    port: Annotated[
        int | None, Option(metavar="N", min=1, max=65535, help="By default, the first free one from 7860.")
    ] = None,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Where to listen. By default, only this machine can visit.")
    ] = "127.0.0.1",
    device: options.Device = "cpu",
) -> None:
    """Try everything in a browser, with the bundled languages or your own."""
    from dialect_norm.formats import ReadOptions

    if not corpus and (config or reading != ReadOptions(encoding=reading.encoding)):
        raise DialectNormError(
            "--config, --speakers and the reading options describe a corpus. Pass --corpus too."
        )
    try:
        from dialect_norm.demo.server import serve
    except ImportError as error:
        raise DialectNormError(str(error)) from error
    from dialect_norm.corpora.speech import read_speech
    from dialect_norm.demo.variety import own_variety

    normalizer = options.ModelChoice(model=model, device=device).load() if model else None
    speech = read_speech(corpus, reading, config=config, normalizer=normalizer) if corpus else None
    serve(own_variety(normalizer, speech) if model or corpus else None, dictionaries or (), host, port)

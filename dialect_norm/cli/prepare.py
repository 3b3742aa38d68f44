"""`dialect-norm prepare`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dialect_norm.cli import options
from dialect_norm.cli.command import PLAIN_TEXT, output_option
from dialect_norm.core.progress import notice


def prepare(
    dialect: Annotated[
        Path, Argument(metavar="DIALECT", help="A plain text in the dialect, or a folder."), PLAIN_TEXT
    ],
    standard: Annotated[Path, Argument(metavar="STANDARD", help="Its standard version, or a folder.")],
    output: Annotated[Path, output_option("TABLE", "A .csv, .tsv, .xlsx, .jsonl or .parquet file.")],
    truecase: Annotated[bool, Option(help="Lower a first word whose capital only marks the start.")] = True,
    tokenize: Annotated[bool, Option(help="Put spaces around punctuation.")] = True,
    encoding: options.Encoding = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Pair the sentences of a text and its standard version, for training."""
    from dialect_norm.corpora.parallel.prepare import check_outputs, left_out_path, prepare_pairs

    check_outputs(output, overwrite)
    prepared = prepare_pairs(dialect, standard, encoding=encoding, truecase=truecase, tokenized=tokenize)
    prepared.save(output, overwrite)
    notice(prepared.summary())
    if prepared.left_out:
        notice(f"All that was left out is in {left_out_path(output)}.")
    notice(f"Wrote {output}. Next: dialect-norm train {output} --out my-model")

"""`dialect-norm lexicon download`"""

from pathlib import Path
from typing import Annotated

from typer import Argument

from dialect_norm.cli import options


def download(
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder to write.")],
    overwrite: options.Overwrite = False,
) -> None:
    """Download the Apertium graph: 27 dictionaries among 13 languages, 34 MB, under the GNU GPL."""
    from dialect_norm.core.progress import notice
    from dialect_norm.lexicon.graph.apertium import download_graph

    notice(f"Wrote {len(download_graph(folder, overwrite))} dictionaries to {folder}.")

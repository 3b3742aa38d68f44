"""`dialect-norm lexicon download`"""

from dialect_norm.cli import options
from dialect_norm.core.progress import notice


def download(
    folder: options.Folder,
    overwrite: options.Overwrite = False,
) -> None:
    """Download the Apertium graph: 27 dictionaries among 13 languages, 34 MB, under the GNU GPL."""
    from dialect_norm.lexicon.graph.apertium import download_graph

    notice(f"Wrote {len(download_graph(folder, overwrite))} dictionaries to {folder}.")

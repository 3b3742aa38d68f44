"""A file, a folder or a dataset as a corpus."""

from pathlib import Path

from dialect_norm.corpus import Corpus, Origin
from dialect_norm.formats.norm import read_norm
from dialect_norm.formats.options import ReadOptions


def read_corpus(
    source: str | Path,
    options: ReadOptions | None = None,
    *,
    config: str | None = None,
    split: str | None = None,
) -> Corpus:
    """The utterances of `source` that have a standard layer, word by word."""
    path = Path(source)
    if not path.is_file():
        from dialect_norm.formats.dataset import read_dataset

        return read_dataset(source, config, split)
    return Corpus(read_norm(path, (options or ReadOptions()).encoding), Origin(path.name))

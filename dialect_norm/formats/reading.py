"""A file, a folder or a dataset as a corpus."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from dialect_norm.core.corpus import Corpus
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.progress import notice
from dialect_norm.formats.dataset import read_manifest
from dialect_norm.formats.document import Document
from dialect_norm.formats.opening import find_files
from dialect_norm.formats.options import ReadOptions
from dialect_norm.formats.source import Source, is_dataset_source, split_of


def read_corpus(
    source: str | Path,
    options: ReadOptions | None = None,
    *,
    config: str | None = None,
    split: str | None = None,
    keep: Callable[[Iterable[Document]], Iterable[Document]] = iter,
) -> Corpus:
    """The utterances of `source` that have a standard layer, aligned word by word.

    `split` picks a dataset's split, or a folder's files if they are named like `train.csv` and `test.csv`.
    `keep` gives the part of the files that is to be read.
    """
    from dialect_norm.formats.pairs import word_pairs  # The word aligner is slow to import.

    found = Source(source, options, config, split, sheets=True)
    if found.dataset is not None:
        return found.dataset
    models: set[str] = set()
    documents = keep(_with_layer(found.documents(), found.path))
    utterances = word_pairs(_noting_models(documents, models), found.speakers)
    found.speakers.report_unlisted()
    if not utterances:
        raise DialectNormError(f"{found.path}: holds no dialect word that has a standard form.")
    return Corpus(utterances, found.origin, tuple(sorted(models)))


def splits_of(source: str | Path, options: ReadOptions, config: str | None = None) -> set[str]:
    """The splits that `read_corpus` can pick from a dataset or a folder."""
    if is_dataset_source(source):
        configs = read_manifest(source)
        return set(configs[config.lower() if config else next(iter(configs))].splits)
    folder = Path(source) / (config or "")
    files = find_files(folder, options, sheets=True) if folder.is_dir() else []
    found = {split for file in files if (split := split_of(file.relative_to(folder)))}
    return found if len(found) > 1 else set()


def _with_layer(documents: Iterable[Document], source: Path) -> Iterator[Document]:
    for document in documents:
        if not document.has_layer:
            fault = f"has no standard layer. {document.advice}" if document.segments else "holds no text."
            if not source.is_dir():
                raise DialectNormError(f"{document.path}: {fault}")
            notice(f"Left out {document.path}: {fault}")
            continue
        yield document


def _noting_models(documents: Iterable[Document], models: set[str]) -> Iterator[Document]:
    for document in documents:
        if document.model:
            models.add(document.model)
        yield document

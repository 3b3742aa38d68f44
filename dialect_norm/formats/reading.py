"""A file, a folder or a dataset as a corpus."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from dialect_norm.core.catalog import CONFIGS
from dialect_norm.core.corpus import Corpus, Origin
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.progress import notice
from dialect_norm.formats.dataset import is_dataset, read_dataset, read_manifest
from dialect_norm.formats.document import Document
from dialect_norm.formats.extensions import EXTENSIONS
from dialect_norm.formats.opening import check_choices, find_files, formats_of, open_documents
from dialect_norm.formats.options import ReadOptions
from dialect_norm.formats.speakers import Speakers

_SPLITS = {
    "train": "train",
    "dev": "validation",
    "valid": "validation",
    "validation": "validation",
    "test": "test",
}


def read_corpus(
    source: str | Path,
    options: ReadOptions | None = None,
    *,
    config: str | None = None,
    split: str | None = None,
) -> Corpus:
    """The utterances of `source` that have a standard layer, aligned word by word.

    `split` picks a dataset's split, or a folder's files if they are named like `train.csv` and `test.csv`.
    """
    from dialect_norm.formats.pairs import word_pairs

    path, options = Path(source), options or ReadOptions()
    if is_dataset_source(source):
        return read_dataset(source, config, split)
    if path.suffix == ".parquet" and is_dataset(path.resolve().parent.parent):
        return read_dataset(path.resolve().parent.parent, path.resolve().parent.name, path.stem)
    if config and not (path / config).is_dir():
        raise DialectNormError(
            f'{source}: is not a dataset, so it has no config "{config}". Leave --config out.'
        )
    path = path / config if config else path
    speakers = Speakers(options)
    files, picked = _pick(path, find_files(path, options), split) if path.is_dir() else ([path], None)
    check_choices(path, formats_of(files, options), options)
    models: set[str] = set()
    utterances = word_pairs(_with_layer(open_documents(path, options, "any", files), path, models), speakers)
    speakers.report_unlisted()
    if not utterances:
        raise DialectNormError(f"{path}: holds no dialect word that has a standard form.")
    return Corpus(utterances, _origin(path, files, picked), tuple(sorted(models)))


def splits_of(source: str | Path, options: ReadOptions, config: str | None = None) -> set[str]:
    """The splits that `read_corpus` can pick from a dataset or a folder."""
    if is_dataset_source(source):
        configs = read_manifest(source)
        return set(configs[config.lower() if config else next(iter(configs))].splits)
    folder = Path(source) / (config or "")
    files = find_files(folder, options) if folder.is_dir() else []
    found = {split for file in files if (split := _split_of(file.relative_to(folder)))}
    return found if len(found) > 1 else set()


def is_dataset_source(source: str | Path) -> bool:
    """Whether this is a dataset's folder or a Hub id. A mistyped local path is not sent to the Hub."""
    path = Path(source)
    if path.exists():
        return is_dataset(path)
    is_local = isinstance(source, Path) or path.parent.is_dir() or path.suffix.lower() in EXTENSIONS
    if is_local or not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", str(source)):
        raise DialectNormError(f"{source}: no such file or folder.")
    return True


def _with_layer(documents: Iterable[Document], source: Path, models: set[str]) -> Iterator[Document]:
    """The models that wrote the layers are added to `models`."""
    told = set()
    for document in documents:
        if not document.has_layer:
            fault = f"has no standard layer. {document.advice}" if document.segments else "holds no text."
            if not source.is_dir():
                raise DialectNormError(f"{document.path}: {fault}")
            notice(f"Left out {document.path}: {fault}")
            continue
        if document.taken and document.taken not in told:
            told.add(document.taken)
            notice(f"{document.path}: {document.taken}.")
        if document.model:
            models.add(document.model)
        yield document


def _split_of(path: Path) -> str | None:
    words = re.findall(r"[^\W_]+", path.stem.lower()) + [part.lower() for part in reversed(path.parent.parts)]
    return next((_SPLITS[word] for word in words if word in _SPLITS), None)


def _pick(folder: Path, files: list[Path], split: str | None) -> tuple[list[Path], str | None]:
    """The files of that split, if the folder has several: reading them all would train on the test set."""
    splits = {file: _split_of(file.relative_to(folder)) for file in files}
    found = sorted(set(filter(None, splits.values())))
    if split in (None, "all") or len(found) < 2:
        return files, None
    picked = _SPLITS.get(str(split).lower())
    if picked not in found:
        raise DialectNormError(
            f'{folder}: has no files of the split "{split}". Its splits are: {", ".join(found)}.'
        )
    chosen = [file for file in files if splits[file] == picked]
    notice(f"{folder}: took the {picked} split, which is {len(chosen):,} of its {len(files):,} files.")
    return chosen, picked


def _origin(path: Path, files: list[Path], picked: str | None) -> Origin:
    """The benchmark's own files are known by their place, as in `skn1a/dev.norm`."""
    file = files[0].resolve()
    if not files[1:] and file.suffix == ".norm" and file.stem in _SPLITS:
        config, split = file.parent.name, _SPLITS[file.stem]
        if config in CONFIGS:
            corpus = CONFIGS[config]
            return Origin(f"{config} {split}", corpus.name, config, split, license=corpus.license)
    name = path.resolve().name
    return Origin(f"{name} {picked}" if picked else name, split=picked)

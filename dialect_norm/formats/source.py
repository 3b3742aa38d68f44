"""The one loader: what a file, a folder or a dataset holds, whichever command asks."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path

from dialect_norm.core.bad_files import leave_out_file
from dialect_norm.core.catalog import CONFIGS
from dialect_norm.core.corpus import Corpus, Origin
from dialect_norm.core.errors import DialectNormError, describe_error
from dialect_norm.core.progress import notice, progress
from dialect_norm.formats.dataset import ALL_SPLITS, is_dataset, read_dataset
from dialect_norm.formats.document import Document, Layer
from dialect_norm.formats.extensions import EXTENSIONS
from dialect_norm.formats.opening import check_choices, find_files, formats_of, open_document, options_for
from dialect_norm.formats.options import ReadOptions
from dialect_norm.formats.review_sheet.answers import NoAnswers
from dialect_norm.formats.speakers import Speakers

MOST_NOTICES = 3  # on which tiers were read, since each file may have its own
_SPLITS = {
    "train": "train",
    "dev": "validation",
    "valid": "validation",
    "validation": "validation",
    "test": "test",
}


class Source:
    """Either `dataset`, whose utterances have the facts of the speakers' table, or `files` for `documents` to open.

    `split` picks a dataset's split, or a folder's files if they are named like `train.csv` and `test.csv`.
    With `sheets`, a folder's review sheets count as files too. `skip` has files and folders that do not.
    With the `layer` "none", only the speech is read, and a dataset is a folder like any other.
    """

    def __init__(
        self,
        source: str | Path,
        options: ReadOptions | None = None,
        config: str | None = None,
        split: str | None = None,
        sheets: bool = False,
        layer: Layer = "any",
        skip: Collection[Path] = (),
    ) -> None:
        self.path, self.options, self._layer = Path(source), options or ReadOptions(), layer
        self.dataset: Corpus | None = None
        self.files, self.split = [self.path], None
        real, in_dataset = self.path.resolve(), layer != "none" and is_dataset_source(source)
        if layer != "none" and self.path.suffix == ".parquet" and is_dataset(real.parent.parent):
            source, config, split, in_dataset = real.parent.parent, real.parent.name, real.stem, True
        if in_dataset:
            self.dataset = self.speakers.laid_over(read_dataset(source, config, split))
            return
        if config and not (self.path / config).is_dir():
            raise DialectNormError(
                f'{source}: is not a dataset, so it has no config "{config}". Leave `config=` out.'
            )
        self.path /= config or ""
        if self.path.is_dir():
            files = find_files(self.path, self.options, layer, skip, sheets)
            self.files, self.split = _pick(self.path, files, split)
        check_choices(self.path, formats_of(self.files, self.options, layer), self.options)

    @cached_property
    def speakers(self) -> Speakers:
        return Speakers(self.options)

    @classmethod
    def whole(
        cls,
        source: str | Path,
        options: ReadOptions | None,
        config: str | None = None,
        split: str | None = None,
    ) -> "Source":
        """All splits unless one is named. An option that cannot serve this source is refused."""
        found = cls(source, options, config, split or ALL_SPLITS)
        if found.dataset is None and split not in (None, ALL_SPLITS) and not found.split:
            raise DialectNormError(f"{source}: is not a dataset, and has no splits. Leave `split=` out.")
        if found.dataset is not None and options and (options.tiers or options.column or options.standard):
            raise DialectNormError(f"{source}: is a dataset. Leave `tiers=`, `column=` and `standard=` out.")
        return found

    def documents(self) -> Iterator[Document]:
        """The files one by one. In a folder, a bad one is named and left out."""
        in_folder, told = self.path.is_dir(), set()
        for path in progress(self.files, "Reading", "files") if in_folder else self.files:
            options = options_for(path, self.path if in_folder else path.parent, self.options)
            try:
                document = open_document(path, options, self._layer)
            except (DialectNormError, OSError) as error:
                if not in_folder:
                    raise
                if isinstance(error, NoAnswers):
                    notice(f"Left out {error}")
                else:
                    leave_out_file(path, describe_error(error))
                continue
            if document.taken and document.taken not in told:
                told.add(document.taken)
                if len(told) <= MOST_NOTICES:
                    notice(f"{path}: {document.taken}.")
            yield document
        if len(told) > MOST_NOTICES:
            notice(
                f"{self.path}: other files have other tiers or columns. Run one alone to see what is taken."
            )

    @property
    def origin(self) -> Origin:
        """The benchmark's own files are known by their place, as in `skn1a/dev.norm`."""
        file = self.files[0].resolve()
        if not self.files[1:] and file.suffix == ".norm" and file.stem in _SPLITS:
            config, split = file.parent.name, _SPLITS[file.stem]
            if config in CONFIGS:
                corpus = CONFIGS[config]
                return Origin(f"{config} {split}", corpus.name, config, split, license=corpus.license)
        name = self.path.resolve().name
        return Origin(f"{name} {self.split}" if self.split else name, split=self.split)


def is_dataset_source(source: str | Path) -> bool:
    """Whether this is a dataset's folder or a Hub id. A mistyped local path is not sent to the Hub."""
    path = Path(source)
    if path.exists():
        return is_dataset(path)
    is_local = isinstance(source, Path) or path.parent.is_dir() or path.suffix.lower() in EXTENSIONS
    if is_local or not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", str(source)):
        raise DialectNormError(f"{source}: no such file or folder.")
    return True


def split_of(path: Path) -> str | None:
    words = re.findall(r"[^\W_]+", path.stem.lower()) + [part.lower() for part in reversed(path.parent.parts)]
    return next((_SPLITS[word] for word in words if word in _SPLITS), None)


def _pick(folder: Path, files: list[Path], split: str | None) -> tuple[list[Path], str | None]:
    """The files of that split, if the folder has several: reading them all would train on the test set."""
    splits = {file: split_of(file.relative_to(folder)) for file in files}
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

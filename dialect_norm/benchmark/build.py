"""Building the benchmark as a dataset that is ready for the Hub."""

import csv
from collections.abc import Iterable, Iterator
from pathlib import Path

from dialect_norm.benchmark.card import dataset_card
from dialect_norm.benchmark.labelling import Labeller, SplitFile
from dialect_norm.benchmark.outside import builders as outside
from dialect_norm.benchmark.sources import archimob, gos, ndc, skn
from dialect_norm.benchmark.sources.base import Files, files_under
from dialect_norm.core.catalog import ARCHIMOB_FULL, CONFIGS, OUTSIDE
from dialect_norm.core.collector import collector_paused
from dialect_norm.core.corpus import Utterance
from dialect_norm.core.downloads import Fetched, PinnedFile, blob_id, fetch, read_pins
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.files import atomic_folder, check_folder_writable
from dialect_norm.core.progress import progress
from dialect_norm.formats.dataset import (
    MANIFEST,
    ConfigInfo,
    SplitInfo,
    is_dataset,
    read_manifest,
    split_path,
    write_manifest,
    write_parquet,
)
from dialect_norm.formats.documents.norm import read_norm

PINS = Path(__file__).with_name("pins.json")
SOURCES = {"skn": skn.SOURCE, "ndc": ndc.SOURCE, "archimob": archimob.SOURCE, "gos": gos.SOURCE}
UPSTREAM_SPLITS = {"train": "train", "validation": "dev", "test": "test"}


def build_benchmark(
    folder: str | Path,
    configs: Iterable[str] | None = None,
    *,
    outside_track: bool = False,
    allow_unofficial: bool = False,
    overwrite: bool = False,
) -> dict[str, ConfigInfo]:
    """Write the configs, by default all the benchmark's, and the card. Returns the configs that were written.

    `outside_track` adds every config of the outside track.
    With `overwrite`, the other configs of an earlier build in the folder stay in the dataset.
    """
    folder = Path(folder)
    chosen = _chosen([*(configs or CONFIGS), *(OUTSIDE if outside_track else ())])
    check_folder_writable(folder, overwrite, MANIFEST)
    kept = _earlier_configs(folder)
    fetched = fetch(_pinned_files(chosen), allow_unofficial)
    built = {}
    labellers: dict[str, Labeller] = {}
    with atomic_folder(folder, overwrite, MANIFEST) as scratch, collector_paused():
        for config in progress(chosen, "Building", "configs"):
            if config in OUTSIDE:
                built[config] = _write_outside_config(scratch, config, fetched)
                continue
            corpus = CONFIGS[config].name
            if corpus not in labellers:
                # Only the current corpus's index is held in memory.
                labellers = {corpus: _labeller(corpus, fetched)}
            built[config] = _write_config(scratch, config, labellers[corpus], fetched)
        listed = {name: info for name in CONFIGS | OUTSIDE if (info := built.get(name) or kept.get(name))}
        write_manifest(scratch, listed)
        (scratch / "README.md").write_text(dataset_card(listed), "utf-8")
    return built


def _chosen(configs: Iterable[str]) -> list[str]:
    names, known = {name.lower() for name in configs}, CONFIGS | OUTSIDE
    if unknown := sorted(names - known.keys()):
        raise DialectNormError(f'the benchmark has no config "{unknown[0]}". Pick from: {", ".join(known)}.')
    return [name for name in known if name in names]


def _pinned_files(configs: list[str]) -> list[PinnedFile]:
    prefixes = tuple(prefix for config in configs if config in CONFIGS for prefix in _prefixes(config))
    files = [file for file in read_pins(PINS) if file.name.startswith(prefixes)]
    if more := [config for config in configs if config in OUTSIDE]:
        files += [f for f in read_pins(outside.PINS) if any(outside.is_source(c, f.name) for c in more)]
    return list(dict.fromkeys(files))


def _earlier_configs(folder: Path) -> dict[str, ConfigInfo]:
    try:
        configs = read_manifest(folder) if is_dataset(folder) else {}
    except DialectNormError:  # Building again is the way out of a damaged or outdated dataset.
        return {}
    return {
        name: info
        for name, info in configs.items()
        if all((folder / split_path(name, split)).is_file() for split in info.splits)
    }


def _norm_file(config: str, split: str) -> str:
    return f"Helsinki-NLP/dialect-to-standard/data/{config}/{UPSTREAM_SPLITS[split]}.norm"


def _guides(corpus: str) -> list[tuple[str, str]]:
    """The splits that fill in an incomplete source. They are fixed, so a config is the same in any build."""
    if SOURCES[corpus].complete:
        return []
    return [(c, split) for c in CONFIGS if CONFIGS[c].name == corpus for split in ("validation", "test")]


def _prefixes(config: str) -> tuple[str, ...]:
    """How the names of the pinned files that the config is made from start."""
    corpus = CONFIGS[config].name
    if config == ARCHIMOB_FULL:
        return (*SOURCES[corpus].prefixes, archimob.INTERVIEWS)
    splits = [(config, split) for split in UPSTREAM_SPLITS] + _guides(corpus)
    return (*SOURCES[corpus].prefixes, *(_norm_file(*split) for split in splits))


def _labeller(corpus: str, fetched: Fetched) -> Labeller:
    source = SOURCES[corpus]
    files = {name: path for name, path in fetched.paths.items() if name.startswith(source.prefixes)}
    try:
        labeller = Labeller(source, files)
    except (LookupError, ValueError, csv.Error) as error:
        suspects = [name for name in fetched.unofficial if name in files]
        if isinstance(error, DialectNormError) or not suspects:
            raise
        raise DialectNormError(
            f"{', '.join(suspects)}: not laid out as the pinned file is ({error!r}). Get the official bytes."
        ) from error
    labeller.learn_from(_read_split(config, split, fetched.paths) for config, split in _guides(corpus))
    return labeller


def _read_split(config: str, split: str, files: Files) -> SplitFile:
    path = files[_norm_file(config, split)]
    utterances = read_norm(path)
    if not utterances or utterances[0].standard is None:
        raise DialectNormError(
            f"{path}: has no lines of the form dialect<TAB>standard. Get the official bytes."
        )
    for number, utterance in enumerate(utterances, 1):
        utterance.id = f"{config}-{split}-{number}"
    return SplitFile(config, split, utterances)


def _labelled_splits(
    config: str, labeller: Labeller, files: Files
) -> Iterator[tuple[str, list[Utterance], bool]]:
    """Each split's name, its utterances, and whether its order gave the speakers away."""
    if config == ARCHIMOB_FULL:
        utterances = list(archimob.read_interviews(files_under(files, archimob.INTERVIEWS)))
        for utterance in utterances:
            labeller.describe(utterance, utterance.speaker)
        yield "train", utterances, True
        return
    for split in UPSTREAM_SPLITS:
        file = _read_split(config, split, files)
        yield split, file.utterances, labeller.label(file)


def _write_config(folder: Path, config: str, labeller: Labeller, fetched: Fetched) -> ConfigInfo:
    corpus = CONFIGS[config]
    unofficial = [name for name in fetched.unofficial if name.startswith(_prefixes(config))]
    splits = {}
    for split, utterances, order_recovered in _labelled_splits(config, labeller, fetched.paths):
        text_files = archimob.INTERVIEWS if config == ARCHIMOB_FULL else _norm_file(config, split)
        splits[split] = info = _write_split(folder, config, split, utterances, labeller.source.fact_types)
        info.official = not any(name.startswith(text_files) for name in unofficial)
        info.order_recovered = order_recovered
    return ConfigInfo(corpus.name, corpus.license, splits, unofficial)


def _write_outside_config(folder: Path, config: str, fetched: Fetched) -> ConfigInfo:
    builder = outside.BUILDERS[config]
    # The outside track pins only the recordings that the benchmark does not draw on.
    pinned = {file.name for file in _pinned_files([config])}
    files = {name: path for name, path in fetched.paths.items() if name in pinned}
    unofficial = [name for name in fetched.unofficial if name in files]
    splits = {}
    for split, utterances in builder.read(files).items():
        if utterances:
            splits[split] = info = _write_split(folder, config, split, utterances, builder.fact_types)
            info.official, info.undecided = not unofficial, 0
    return ConfigInfo(config, OUTSIDE[config].license, splits, unofficial)


def _write_split(
    folder: Path, config: str, split: str, utterances: list[Utterance], fact_types: dict[str, type]
) -> SplitInfo:
    language = (CONFIGS | OUTSIDE)[config].language
    for utterance in utterances:
        utterance.language = language
    path = folder / split_path(config, split)
    write_parquet(path, utterances, fact_types)
    speakers = [utterance.speaker for utterance in utterances]
    return SplitInfo(
        utterances=len(utterances),
        tokens=sum(len(utterance.dialect) for utterance in utterances),
        speakers=len(set(speakers) - {None}),
        undecided=speakers.count(None),
        checksum=blob_id(path),
    )

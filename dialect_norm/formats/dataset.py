"""Parquet datasets, in a folder or on the Hub: one file for each split of each config, and a manifest.

Reading goes through pyarrow alone. `datasets` takes a second to import, and its cache returns old rows
after a rebuild.
"""

import json
import re
from dataclasses import asdict, dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

from dialect_norm.core.corpus import Corpus, Origin, Utterance
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.files import note_inputs
from dialect_norm.core.versions import stored_fields

MANIFEST = "dialect_norm_dataset.json"
FORMAT_VERSION = 1
ALL_SPLITS = "all"
# Columns that are fields of an utterance. Apart from the text and the tokens, any other column is a fact.
FIELDS = ("id", "language", "speaker", "location", "latitude", "longitude", "dialect_area")
LAYERS = ("dialect_text", "standard_text", "dialect_tokens", "standard_tokens")


@dataclass
class SplitInfo:
    utterances: int
    tokens: int
    speakers: int
    undecided: int  # utterances whose speaker is null
    checksum: str  # of the Parquet file
    official: bool = True
    order_recovered: bool = True


@dataclass
class ConfigInfo:
    corpus: str
    license: str
    splits: dict[str, SplitInfo]
    unofficial_files: list[str] = field(default_factory=list)


def split_path(config: str, split: str) -> str:
    return f"{config}/{split}.parquet"


def is_dataset(path: str | Path) -> bool:
    """Whether the path is a dataset's folder."""
    return (Path(path) / MANIFEST).is_file()


def read_dataset(source: str | Path, config: str | None = None, split: str | None = None) -> Corpus:
    """One split of a dataset, given as a folder or a Hub id.

    The config or split may be left out where there is only one. `dev` means `validation`, and `all` joins the
    config's splits. Utterances with the same facts share one `facts` dict.
    """
    configs = read_manifest(source)
    config = _choose(source, "config", config, list(configs))
    info = configs[config]
    if split == ALL_SPLITS:
        splits = list(info.splits)
    else:
        named = "validation" if split and split.lower() == "dev" else split
        split = _choose(f"{source} ({config})", "split", named, list(info.splits))
        splits = [split]
    utterances = [u for name in splits for u in read_parquet(_locate(source, split_path(config, name)))]
    official = all(info.splits[name].official for name in splits)
    return Corpus(utterances, Origin(f"{config} {split}", info.corpus, config, split, official, info.license))


def read_manifest(source: str | Path) -> dict[str, ConfigInfo]:
    """The dataset's configs, by name."""
    path = _locate(source, MANIFEST)
    note_inputs(path)
    with stored_fields(path, FORMAT_VERSION, "Build the dataset again.") as manifest:
        return {
            name: ConfigInfo(**info | {"splits": {k: SplitInfo(**v) for k, v in info["splits"].items()}})
            for name, info in manifest["configs"].items()
        }


def write_manifest(folder: Path, configs: dict[str, ConfigInfo]) -> None:
    manifest = {"format_version": FORMAT_VERSION, "configs": {k: asdict(v) for k, v in configs.items()}}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", "utf-8")


def read_parquet(path: Path) -> list[Utterance]:
    """The rows of a Parquet file that has a `dialect_tokens` column."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    note_inputs(path)
    try:
        with pq.ParquetFile(path) as file:
            table = file.read([name for name in file.schema_arrow.names if name not in LAYERS[:2]])
    except (pa.ArrowException, OSError) as error:
        raise DialectNormError(f"{path}: is not a readable Parquet file. Build the dataset again.") from error
    if "dialect_tokens" not in table.column_names:
        raise DialectNormError(f'{path}: no column "dialect_tokens", so it is not a dialect-norm dataset.')
    columns = {name: _values(table[name].combine_chunks()) for name in table.column_names}
    missing = [None] * len(table)
    plain = [column.name for column in table.schema if not pa.types.is_nested(column.type)]
    fact_names = [name for name in plain if name not in FIELDS + LAYERS]
    shared: dict[tuple[Any, ...], dict[str, Any]] = {}
    utterances = [
        Utterance(dialect, standard, name, language, speaker, location, area, latitude, longitude)
        for dialect, standard, name, language, speaker, location, latitude, longitude, area in zip(
            *(columns.get(name, missing) for name in LAYERS[2:] + FIELDS), strict=True
        )
    ]
    for row, utterance in enumerate(utterances, 1):
        dialect, standard = utterance.dialect, utterance.standard
        if not isinstance(dialect, list) or (standard is not None and len(standard) != len(dialect)):
            raise DialectNormError(
                f"{path}, row {row}: dialect_tokens and standard_tokens must be lists of equal length."
            )
    for utterance, values in zip(utterances, zip(*map(columns.get, fact_names), strict=True), strict=False):
        if values not in shared:
            shared[values] = {k: v for k, v in zip(fact_names, values, strict=True) if v is not None}
        utterance.facts = shared[values] or None
    return utterances


def write_parquet(path: Path, utterances: list[Utterance], fact_types: dict[str, type]) -> None:
    """Write utterances that have both layers. `fact_types` keeps the schema the same in every split."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    arrow_types = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}

    def column(name: str) -> Any:
        if name in fact_types:
            values = [u.facts.get(name) if u.facts else None for u in utterances]
            return pa.array(values, arrow_types[fact_types[name]])
        kind = float if name in ("latitude", "longitude") else str
        return pa.array([getattr(u, name) for u in utterances], arrow_types[kind])

    layers = (
        pa.array([" ".join(filter(None, u.dialect)) for u in utterances], pa.string()),
        pa.array([" ".join(filter(None, u.standard or ())) for u in utterances], pa.string()),
        pa.array([u.dialect for u in utterances], pa.list_(pa.string())),
        pa.array([u.standard for u in utterances], pa.list_(pa.string())),
    )
    columns = {"id": column("id"), **dict(zip(LAYERS, layers, strict=True))}
    columns |= {name: column(name) for name in (*FIELDS[1:], *fact_types)}
    path.parent.mkdir(parents=True, exist_ok=True)
    # Streaming and the Hub's viewer fetch one row group at a time.
    pq.write_table(pa.table(columns), path, compression="zstd", row_group_size=20_000)


def _values(column: Any) -> list[Any]:
    """Python values, with one string object for each distinct string: quicker, and a third of the memory."""
    import pyarrow as pa

    if pa.types.is_list(column.type) and not column.null_count:
        items, offsets = _values(column.values), column.offsets.to_numpy().tolist()
        return [items[start:end] for start, end in pairwise(offsets)]
    if pa.types.is_nested(column.type):
        return column.to_pylist()
    encoded = column.dictionary_encode(null_encoding="encode")
    return list(map(encoded.dictionary.to_pylist().__getitem__, encoded.indices.to_numpy().tolist()))


def _choose(place: object, kind: str, name: str | None, names: list[str]) -> str:
    if name is None and len(names) == 1:
        return names[0]
    for known in names:
        if name and name.casefold() == known.casefold():
            return known
    fault = f"no {kind} was chosen" if name is None else f'no {kind} "{name}"'
    raise DialectNormError(f"{place}: {fault}. Its {kind}s are: {', '.join(names)}. Pick one with `{kind}=`.")


def _locate(source: str | Path, name: str) -> Path:
    """A file of the dataset, downloaded if the dataset is on the Hub."""
    folder = Path(source)
    if (folder / name).is_file():
        return folder / name
    advice = "Make one with `dialect-norm benchmark build`."
    if is_dataset(folder):
        raise DialectNormError(f"{folder / name}: is missing. Build the dataset again.")
    if folder.exists():
        raise DialectNormError(f"{source}: is not a dataset, since it has no {MANIFEST}. {advice}")
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", str(source)):
        raise DialectNormError(f"{source}: no such folder, so no dataset. {advice}")
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils import httpx

    try:
        return Path(hf_hub_download(str(source), name, repo_type="dataset"))
    except (OSError, ValueError, httpx.HTTPError) as error:
        raise DialectNormError(
            f"{source}: no such folder, and the Hub gave no {name} for it ({type(error).__name__}). "
            "Check the name, the network, and that you are logged in if the dataset is private."
        ) from error

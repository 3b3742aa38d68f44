"""Uploading a model, the benchmark or the Space to the Hugging Face Hub."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import validate_repo_id

from dialect_norm.benchmark.card import dataset_card
from dialect_norm.core.catalog import LICENSE_NAMES, UNSTATED
from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats.dataset import MANIFEST, is_dataset, read_manifest, split_path, write_manifest
from dialect_norm.hub.card import published_card
from dialect_norm.hub.space import CARD, SPACE, WARNING, is_space, stage_space
from dialect_norm.hub.upload import Upload
from dialect_norm.hub.wheel import build_wheel
from dialect_norm.models.cards import HOLDS_WORDS, model_license
from dialect_norm.models.folder import BUNDLED, INFO_FILE, model_path
from dialect_norm.normalizer import Normalizer


@contextmanager
def prepare_upload(source: str | Path, repo_id: str, public: bool = False) -> Iterator[Upload]:
    """The upload of a model, a built benchmark or the Space. Other files that lie in its folder are no part of it."""
    try:
        validate_repo_id(repo_id)
        if "/" not in repo_id:
            raise HFValidationError
    except HFValidationError as error:
        raise DialectNormError(f'"{repo_id}" is no repository name. Write it as OWNER/NAME.') from error
    folder = model_path(source) if source in BUNDLED else Path(source).expanduser()
    if is_dataset(folder):
        with TemporaryDirectory() as scratch:
            yield Upload(repo_id, "dataset", public, *_dataset_files(folder, Path(scratch)))
    elif (folder / INFO_FILE).is_file():
        with TemporaryDirectory() as scratch:
            yield Upload(repo_id, "model", public, *_model_files(folder, Path(scratch, "model"), repo_id))
    elif is_space(folder) or source == SPACE:
        with TemporaryDirectory() as scratch:
            yield Upload(repo_id, "space", public, stage_space(folder, Path(scratch)), [WARNING])
    else:
        raise DialectNormError(
            f"{source}: neither a model nor a dataset. Give a folder from `train` or `benchmark build`, "
            f"one of {', '.join(BUNDLED)}, or {SPACE}."
        )


def _dataset_files(folder: Path, scratch: Path) -> tuple[dict[str, Path], list[str]]:
    """Text whose licence is not stated stays behind, and the card and the manifest are then written without it."""
    built = read_manifest(folder)
    configs = {name: info for name, info in built.items() if info.license != UNSTATED}
    if not configs:
        raise DialectNormError(
            f"{folder}: has only text whose licence is not stated, which is not published."
        )
    names = [
        CARD,
        MANIFEST,
        *(split_path(name, split) for name, info in configs.items() for split in info.splits),
    ]
    for name in names:
        if not (folder / name).is_file():
            raise DialectNormError(f"{folder / name}: missing. Build the benchmark again.")
    licenses = sorted({LICENSE_NAMES.get(info.license, info.license) for info in configs.values()})
    warnings = [
        f"The dataset holds the corpora's text and facts on their speakers, under {', '.join(licenses)}."
    ]
    if any(info.unofficial_files for info in configs.values()):
        warnings.append("Some of it comes from files that are not the official ones, as its card says.")
    files = {name: folder / name for name in names}
    if left_out := [name for name in built if name not in configs]:
        warnings.append(f"Left out, as their licence is not stated: {', '.join(left_out)}.")
        write_manifest(scratch, configs)
        (scratch / CARD).write_text(dataset_card(configs), encoding="utf-8")
        files |= {name: scratch / name for name in (CARD, MANIFEST)}
    return files, warnings


def _model_files(folder: Path, copy: Path, repo_id: str) -> tuple[dict[str, Path], list[str]]:
    """Saving the model afresh proves that it loads, and leaves out whatever else its folder holds."""
    normalizer = Normalizer.from_pretrained(folder, allow_reverse=True)
    info, base = normalizer.info, getattr(normalizer.model, "base", None)
    if base is not None and Path(base.name).is_absolute():
        raise DialectNormError(
            f"{folder}: is an adapter for {base.name}, which only this machine has. Merge it first."
        )
    normalizer.save_pretrained(copy)
    card, warnings = published_card(folder / CARD, info, repo_id, build_wheel(copy).name)
    (copy / CARD).write_text(card, encoding="utf-8")
    warnings.append(f"{HOLDS_WORDS} Publish it only where that text may go.")
    if info.labels.members:
        warnings.append(f"It also names {len(info.labels.members)} speakers, locations and areas as labels.")
    if model_license(info) is None:
        warnings.append(
            f"No licence is recorded for its training data. You can state one in {folder / CARD}."
        )
    files = {path.relative_to(copy).as_posix(): path for path in sorted(copy.rglob("*")) if path.is_file()}
    return files, warnings

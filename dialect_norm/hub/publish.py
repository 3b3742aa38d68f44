"""Uploading a model, the benchmark or the Space to the Hugging Face Hub."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import CommitOperationAdd, HfApi, get_token
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from huggingface_hub.utils import httpx, validate_repo_id

from dialect_norm.benchmark.card import dataset_card
from dialect_norm.core.catalog import LICENSE_NAMES, UNSTATED
from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats.dataset import MANIFEST, is_dataset, read_manifest, split_path, write_manifest
from dialect_norm.hub.space import SDK, SPACE, WARNING, is_space, stage_space
from dialect_norm.models.cards import HOLDS_WORDS, model_card, model_license
from dialect_norm.models.folder import BUNDLED, INFO_FILE, model_path
from dialect_norm.normalizer import Normalizer

CARD = "README.md"


@dataclass(frozen=True)
class Upload:
    """Exactly what would leave this machine."""

    repo_id: str
    repo_type: str
    public: bool
    files: dict[str, Path]  # by their names in the repository
    warnings: list[str]

    def describe(self) -> str:
        access = "public" if self.public else "private"
        sizes = [f"  {name}  {path.stat().st_size:,} bytes" for name, path in self.files.items()]
        return "\n".join(
            [f"For the {access} {self.repo_type} repository {self.repo_id}:", *sizes, *self.warnings]
        )

    def send(self, overwrite: bool = False) -> str:
        """Upload the files in one commit, and give the repository's address."""
        if get_token() is None:
            raise DialectNormError(
                f"{self.repo_id}: you are not logged in. Run `hf auth login`, or set HF_TOKEN."
            )
        api = HfApi()
        try:
            self._create(api, overwrite)
            operations = [CommitOperationAdd(name, path) for name, path in self.files.items()]
            commit = api.create_commit(
                self.repo_id, operations, commit_message="Publish with dialect-norm", repo_type=self.repo_type
            )
        except HfHubHTTPError as error:
            status = error.response.status_code
            way_out = (
                "Use a token that may write there."
                if status in (401, 403)
                else "Try again with `overwrite=True`."
            )
            reason = " ".join((error.server_message or "no reason given").split())
            raise DialectNormError(
                f"{self.repo_id}: the Hub answered {status} ({reason}). {way_out}"
            ) from error
        except httpx.TransportError as error:
            raise DialectNormError(
                f"{api.endpoint}: cannot be reached ({error}). Check the connection."
            ) from error
        return commit.commit_url.partition("/commit/")[0]

    def _create(self, api: HfApi, overwrite: bool) -> None:
        try:
            sdk = SDK if self.repo_type == "space" else None
            api.create_repo(self.repo_id, private=not self.public, repo_type=self.repo_type, space_sdk=sdk)
            return
        except HfHubHTTPError as error:
            if error.response.status_code != 409:
                raise
        if not overwrite:
            raise DialectNormError(
                f"{self.repo_id}: already exists. Choose another name, or pass `overwrite=True`."
            )
        # The Hub ignores `private` for a repository that exists.
        private = api.repo_info(self.repo_id, repo_type=self.repo_type).private
        if not private and not self.public:
            raise DialectNormError(
                f"{self.repo_id}: is public. Pass `public=True` to upload there, or choose another name."
            )
        if private and self.public:
            raise DialectNormError(
                f"{self.repo_id}: is private, and opening it would show its history too. "
                "Leave out `public=True`, or change that in its settings on the Hub."
            )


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
    card = (folder / CARD).read_text(encoding="utf-8") if (folder / CARD).is_file() else ""
    title = re.search("^# (.*)$", card, re.MULTILINE)
    if card and not (title and card == model_card(info, title[1])):  # The user has edited it.
        shutil.copyfile(folder / CARD, copy / CARD)
    else:
        (copy / CARD).write_text(model_card(info, repo_id), encoding="utf-8")
    warnings = [f"{HOLDS_WORDS} Publish it only where that text may go."]
    if info.labels.members:
        warnings.append(f"It also names {len(info.labels.members)} speakers, locations and areas as labels.")
    if model_license(info) is None:
        warnings.append(
            f"No licence is recorded for its training data. You can state one in {folder / CARD}."
        )
    files = {path.relative_to(copy).as_posix(): path for path in sorted(copy.rglob("*")) if path.is_file()}
    return files, warnings

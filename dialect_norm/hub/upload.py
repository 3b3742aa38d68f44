"""Sending files to a repository on the Hub, and saying what to do when it refuses."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from huggingface_hub import CommitOperationAdd, HfApi, get_token
from huggingface_hub.errors import HfHubHTTPError, RepositoryNotFoundError
from huggingface_hub.utils import build_hf_headers, get_session, hf_raise_for_status, httpx

from dialect_norm.core.errors import DialectNormError
from dialect_norm.hub.space import CARD, SDK

# The Hub checks the token and the plan before the name, so any of these may hide a repository that exists.
MAY_EXIST = (401, 402, 403, 409)
AGAIN = "Run the same command again."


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
            self._validate(api)
            self._create(api, overwrite)
            operations = [CommitOperationAdd(name, path) for name, path in self.files.items()]
            commit = api.create_commit(
                self.repo_id, operations, commit_message="Publish with dialect-norm", repo_type=self.repo_type
            )
        except DialectNormError:
            raise
        except HfHubHTTPError as error:
            status = error.response.status_code
            reason = _one_line(error.server_message or "no reason given")
            raise DialectNormError(
                f"{self.repo_id}: the Hub answered {status} ({reason}). {self._way_out(status)}"
            ) from error
        except httpx.TransportError as error:
            raise DialectNormError(
                f"{api.endpoint}: cannot be reached ({error}). Check the connection. {AGAIN}"
            ) from error
        except (RuntimeError, ValueError) as error:  # as the transfer of a large file fails
            raise DialectNormError(
                f"{self.repo_id}: the upload failed ({_one_line(error)}). {AGAIN}"
            ) from error
        return commit.commit_url.partition("/commit/")[0]

    def _validate(self, api: HfApi) -> None:
        """huggingface_hub asks this only once the repository has been created."""
        asked = {"content": self.files[CARD].read_text("utf-8"), "repoType": self.repo_type}
        response = get_session().post(
            f"{api.endpoint}/api/validate-yaml", json=asked, headers=build_hf_headers()
        )
        if response.status_code == 400 and (errors := response.json().get("errors")):
            faults = "; ".join(_one_line(error.get("message")) for error in errors)
            raise DialectNormError(
                f"{self.repo_id}: the Hub rejects the card ({faults}). Correct the head of {CARD}. "
                "Nothing was created."
            )
        hf_raise_for_status(response)

    def _create(self, api: HfApi, overwrite: bool) -> None:
        try:
            sdk = SDK if self.repo_type == "space" else None
            api.create_repo(self.repo_id, private=not self.public, repo_type=self.repo_type, space_sdk=sdk)
            return
        except HfHubHTTPError as refusal:
            if refusal.response.status_code not in MAY_EXIST:
                raise
            try:
                repository = api.repo_info(self.repo_id, repo_type=self.repo_type)
            except RepositoryNotFoundError:
                raise refusal from None
        if not overwrite and not self._is_empty(api, repository):
            raise DialectNormError(
                f"{self.repo_id}: already exists. Choose another name, or pass `overwrite=True`."
            )
        # The Hub ignores `private` for a repository that exists.
        if not repository.private and not self.public:
            raise DialectNormError(
                f"{self.repo_id}: is public. Pass `public=True` to upload there, or choose another name."
            )
        if repository.private and self.public:
            raise DialectNormError(
                f"{self.repo_id}: is private, and opening it would show its history too. "
                "Leave out `public=True`, or change that in its settings on the Hub."
            )

    def _is_empty(self, api: HfApi, repository: Any) -> bool:
        """Whether it is as the Hub creates it, and so as a failed upload leaves it."""
        initial = {".gitattributes", CARD} if self.repo_type == "space" else {".gitattributes"}
        if repository.siblings is None or not initial.issuperset(f.rfilename for f in repository.siblings):
            return False
        return len(api.list_repo_commits(self.repo_id, repo_type=self.repo_type)) <= 1

    def _way_out(self, status: int) -> str:
        if status in (401, 403):
            return "Use a token that may write there."
        if status == 402 and self.repo_type == "space":
            return "Publish under an owner with a paid plan, or serve the demo yourself with `dialect-norm demo`."
        if status == 402:
            return "Check the owner's plan and storage on the Hub."
        if status == 409:
            return "Choose another name."
        return AGAIN if status in (408, 429) or status >= 500 else "Nothing was uploaded."


def _one_line(message: object) -> str:
    return " ".join(str(message).split())

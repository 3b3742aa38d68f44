"""The card that goes up with a model: the user's own words, with what the Hub and its visitors need."""

import re
from pathlib import Path
from typing import Any

import yaml

from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats.parsing.decoding import read_text
from dialect_norm.models.card_metadata import DATASET_ID, language_fields, model_index
from dialect_norm.models.card_usage import END, START, usage
from dialect_norm.models.cards import SCORES, front_matter, model_card
from dialect_norm.models.folder import ModelInfo

_HEAD = re.compile(r"\s*---\n(.*?)^---$", re.DOTALL | re.MULTILINE)
# Release 0.1.0 did not mark its steps.
_STEPS = re.compile(
    rf"(?s:{re.escape(START)}.*?{re.escape(END)})"
    r"|```python\nimport dialect_norm\nfrom transformers import pipeline\n\ndialect_norm\..*\npipeline\(.*\n```"
)


def published_card(path: Path, info: ModelInfo, repo_id: str, wheel: str) -> tuple[str, list[str]]:
    """The card for the repository, and a warning for each change to what the user may have written."""
    card = read_text(path, None)[0].replace("\r\n", "\n") if path.is_file() else ""
    title = re.search("^# (.*)$", card, re.MULTILINE)
    if not card.strip() or (title and card == model_card(info, title[1])):
        return model_card(info, repo_id, wheel), []
    steps, warnings = usage(info, repo_id, wheel), []
    card, replaced = _STEPS.subn(lambda _: steps, card, count=1)
    if not replaced:
        card = f"{card.rstrip()}\n\n## Use from the Hub\n\n{steps}\n"
        warnings.append("The card gains a last section on how to install and run the model.")
    if head := _HEAD.match(card):
        fields = _fields(head[1], path)
        if mended := _mended(fields, info, repo_id):
            card = front_matter(fields | mended) + card[head.end() :]
            warnings.append(f"The card's {' and '.join(mended)} go up in the form that the Hub accepts.")
    return card, warnings


def _fields(head: str, path: Path) -> dict[str, Any]:
    try:
        return dict(yaml.safe_load(head) or {})
    except (yaml.YAMLError, TypeError, ValueError) as error:
        raise DialectNormError(
            f"{path}: its head is not YAML ({' '.join(str(error).split())}). Write lines of `name: value`."
        ) from error


def _mended(fields: dict[str, Any], info: ModelInfo, repo_id: str) -> dict[str, Any]:
    """The fields that earlier cards have in a form that the Hub rejects."""
    mended: dict[str, Any] = {}
    if info.language and fields.get("language") == [info.language]:
        languages: dict[str, list[str]] = {"language": []} | language_fields([info.language])
        mended |= {key: value for key, value in languages.items() if value != fields.get(key)}
    try:
        ids = [result["dataset"]["type"] for model in fields["model-index"] for result in model["results"]]
        if not all(map(DATASET_ID.fullmatch, ids)) and info.scores:
            mended["model-index"] = model_index(repo_id, info.scores, SCORES)
    except (KeyError, TypeError):  # There is none, or it is the user's own, which the Hub will judge.
        pass
    return mended

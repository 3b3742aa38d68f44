"""A model's folder: finding it, and the description that every method shares."""

import json
from dataclasses import asdict, dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

from dialect_norm.core.bundled import DATA
from dialect_norm.core.catalog import MODELS
from dialect_norm.core.corpus import Corpus, Origin
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.files import note_inputs
from dialect_norm.core.folding import fold
from dialect_norm.core.progress import notice
from dialect_norm.core.versions import stored_fields
from dialect_norm.models.labels import DialectLabels
from dialect_norm.models.leakage import fingerprint
from dialect_norm.text.casing import Casing

# 1 lacks the fields from `cautious` on, whose defaults make such a model answer as it always has. From 3 on, the
# lexicon is stored in columns.
FORMAT_VERSION = 3
INFO_FILE = "dialect_norm.json"
BUNDLED = tuple(MODELS)
MODEL_FILES = ["*.json", "*.json.gz", "*.safetensors", "*.model"]  # all that is downloaded of a model


@dataclass
class ModelInfo:
    """What a model is, what it has seen, and how its corpus writes."""

    method: str
    language: str | None = None
    trained_on: list[Origin] = field(default_factory=list)
    fingerprints: list[list[int]] = field(default_factory=list)  # of each corpus, to know it under any name
    characters: str = ""  # of the folded dialect words in training
    labels: DialectLabels = field(default_factory=DialectLabels)
    casing: Casing = field(default_factory=Casing)
    training: dict[str, Any] = field(default_factory=dict)  # settings, size and cost
    scores: list[dict[str, Any]] = field(default_factory=list)  # measured on data that nothing was fitted on
    reverse: bool = False  # True if it reads the standard language and writes dialect
    places: dict[str, list[float]] = field(default_factory=dict)  # a reverse model's labels, with coordinates
    cautious: bool = False  # whether `normalizer.caution` checks its readings of running text
    trigrams: list[str] = field(default_factory=list)  # the common ones of its training text
    nouns: dict[str, float] = field(
        default_factory=dict
    )  # the weights of `text.noun_model`, if nouns have capitals
    text_forms: dict[str, str] = field(default_factory=dict)  # the table of `text.text_forms`
    outside_scores: list[dict[str, Any]] = field(default_factory=list)  # on running text of other corpora

    def after(self, corpus: Corpus) -> "ModelInfo":
        """The description of this model once it has also been trained on `corpus`."""
        words = {word for utterance in corpus for word in utterance.dialect}
        # In running text, the first word's capital says nothing of how that word is spelled.
        cased = (pair for u in corpus for pair in islice(u.pairs(), 0 if u.verbatim else 1, None))
        return replace(
            self,
            trained_on=[*self.trained_on, corpus.origin],
            fingerprints=[*self.fingerprints, fingerprint(corpus)],
            characters="".join(sorted(set(self.characters).union(*map(fold, words)))),
            labels=self.labels.extended(corpus),
            casing=self.casing.extended(cased),
            training={},
            scores=[],
            outside_scores=[],
        )

    def save(self, folder: Path) -> None:
        fields = {"format_version": FORMAT_VERSION, **asdict(self)}
        (folder / INFO_FILE).write_text(json.dumps(fields, ensure_ascii=False) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "ModelInfo":
        path = folder / INFO_FILE
        if not path.is_file():
            raise DialectNormError(f"{folder}: not a dialect-norm model, as it has no {INFO_FILE}.")
        note_inputs(*folder.iterdir())
        with stored_fields(path, FORMAT_VERSION, "Copy or train the model again.") as fields:
            fields["trained_on"] = [Origin(**origin) for origin in fields["trained_on"]]
            fields["labels"] = DialectLabels(**fields["labels"])
            fields["casing"] = Casing(**fields["casing"])
            return cls(**fields)


def bundled_path(model: str) -> Path:
    return DATA / "models" / model


def model_path(model: str | Path) -> Path:
    """The folder of a bundled model such as `fin`, a local one, or a Hub id, which is downloaded."""
    if isinstance(model, str) and model in BUNDLED:
        if Path(model, INFO_FILE).exists():
            notice(f"{model}: this is the bundled model. For your own folder of that name, write ./{model}.")
        if not bundled_path(model).is_dir():
            raise DialectNormError(
                f"{model}: this copy of dialect-norm came with a published model, and has no bundled ones. "
                "Give a folder or a Hub id, or install the package from its source."
            )
        return bundled_path(model)
    path = Path(model).expanduser()
    if path.is_dir():
        return path
    missing = f"{model}: no such model. Give one of {', '.join(BUNDLED)}, a folder, or a Hub id."
    # A mistyped local path is not sent to the Hub.
    if (
        isinstance(model, Path)
        or len(path.parts) != 2
        or model.startswith(("/", "."))
        or path.parent.is_dir()
    ):
        raise DialectNormError(missing)

    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(model, allow_patterns=MODEL_FILES))
    except (OSError, ValueError) as error:
        raise DialectNormError(f"{missing} The Hub gave {type(error).__name__}.") from error

"""A recipe: what to train on, how, and where the model goes."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import yaml

from dialect_norm.core.errors import DialectNormError
from dialect_norm.training.settings.csmt import CsmtSettings
from dialect_norm.training.settings.loop import require
from dialect_norm.training.settings.seq2seq import Seq2SeqSettings
from dialect_norm.training.settings.tagger import TaggerSettings

MOST_WEIGHT = 100
SETTINGS = {"tagger": TaggerSettings, "seq2seq": Seq2SeqSettings, "csmt": CsmtSettings}


@dataclass(frozen=True)
class SourceEntry:
    """One of a recipe's `sources`: a config of its dataset, or a corpus of the user's."""

    name: str
    weight: float = 1.0
    foreign: bool = False  # text in another language, which the model is to leave alone
    spelling: dict[str, str] = field(default_factory=dict)  # letters to replace in both layers
    typed: dict[str, str] = field(default_factory=dict)  # letters to replace in the dialect layer alone

    def __post_init__(self) -> None:
        _check_weight(self.name, self.weight)
        for table in (self.spelling, self.typed):
            right = _is_table(table) and all(len(letter) == 1 for letter in table)
            require(right, f"a table of {self.name}", table, "single letters with their replacements")

    @classmethod
    def parse(cls, entry: Any) -> "SourceEntry":
        """From NAME, NAME=WEIGHT, or the keys."""
        if isinstance(entry, dict) and isinstance(entry.get("name"), str):
            _check_names(entry, cls, "a source")
            return cls(**entry)
        require(isinstance(entry, str), "a source", entry, "NAME, NAME=WEIGHT, or keys with a `name`")
        name, equals, weight = entry.rpartition("=")
        return cls(name, _number(weight)) if equals and not Path(entry).exists() else cls(entry)


@dataclass
class Recipe:
    """The keys of a recipe's YAML file. The options of `dialect-norm train` have the same names."""

    corpus: str
    out: str
    config: str | list[str] | None = None  # several configs make one model for all of them
    dev: str | None = None
    method: str = "tagger"
    base: str | None = None
    language: str | None = None
    standard_text: list[str] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)
    sources: list[Any] = field(default_factory=list)  # further corpora, as `SourceEntry.parse` reads them
    weight: float = 1.0  # of `corpus` among them
    label_by: str = "speaker"  # or location, for a corpus of very many speakers
    text_forms: dict[str, str] = field(
        default_factory=dict
    )  # standard forms that running text spells otherwise
    whole_layer: bool = False  # learn a model's layer whole, and not only what a person has confirmed
    reverse: bool = False  # from the standard language to dialect
    generate: list[str] = field(default_factory=list)  # files of standard text, to be made into dialect
    rules: str | None = None  # what generates it; by default, rules learned from the corpus

    @classmethod
    def read(cls, path: Path | None, given: dict[str, Any], settings: Iterable[str] = ()) -> "Recipe":
        """The file's recipe, with the `given` keys and the NAME=VALUE `settings` laid over it."""
        place = f"{path}: " if path else ""
        keys = _overlaid(_read_keys(path) if path else {}, {k: v for k, v in given.items() if v})
        for setting in settings:
            name, equals, value = setting.partition("=")
            if not equals:
                raise DialectNormError(f"`settings={setting}`: write it as NAME=VALUE.")
            keys["settings"][name.strip().replace("-", "_")] = _parse(value, f"`settings={setting}`")
        _check_names(keys, cls, f"{place}a recipe")
        for name, option in (("corpus", "CORPUS"), ("out", "`out=`")):
            if name not in keys:
                raise DialectNormError(f"{place}{option} is missing.")
        if keys.get("language") is False:  # YAML reads Norwegian's code as a truth value.
            keys["language"] = "no"
        keys |= {
            name: [keys[name]]
            for name in ("standard_text", "sources", "generate")
            if isinstance(keys.get(name), str)
        }
        return cls(**keys)

    @property
    def configs(self) -> list[str | None]:
        return [*self.config] if isinstance(self.config, list) else [self.config]

    def source_entries(self) -> list[SourceEntry]:
        _check_weight(self.corpus, self.weight)
        require(isinstance(self.sources, list), "sources", self.sources, "a list")
        return list(map(SourceEntry.parse, self.sources))

    def method_settings(self) -> Any:
        """`settings`, checked, as the method's own class."""
        require(self.label_by in ("speaker", "location"), "label_by", self.label_by, "speaker or location")
        require(_is_table(self.text_forms), "text_forms", self.text_forms, "lines of `form: spelling`")
        if self.method not in SETTINGS:
            raise DialectNormError(f'no method "{self.method}". The methods are: {", ".join(SETTINGS)}.')
        _check_names(self.settings, SETTINGS[self.method], f"`method={self.method}`")
        try:
            return SETTINGS[self.method](**{name: _number(value) for name, value in self.settings.items()})
        except TypeError as error:
            raise DialectNormError(f"a setting that takes a number has none: {self.settings}.") from error


def _read_keys(path: Path, children: tuple[Path, ...] = ()) -> dict[str, Any]:
    """A file's keys, laid over those of the recipe that it `extends`, whose path starts from the file's folder."""
    if path.resolve() in children:
        raise DialectNormError(f"{path}: extends itself. Remove one `extends`.")
    keys = _parse(path.read_bytes(), str(path))
    if not isinstance(keys, dict) or not isinstance(keys.get("settings") or {}, dict):
        raise DialectNormError(f"{path}: a recipe, and its settings, are lines of `name: value`.")
    if (parent := keys.pop("extends", None)) is None:
        return keys
    require(isinstance(parent, str), f"{path}: extends", parent, "the path of one recipe")
    return _overlaid(_read_keys(path.parent / parent, (*children, path.resolve())), keys)


def _overlaid(under: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    """Settings belong to their method, and do not pass to another."""
    settings, method = under.get("settings") or {}, under.get("method", Recipe.method)
    # A file may leave its method to the command, and then holds the settings of that one.
    own = {known.name for known in fields(SETTINGS[method])} if str(method) in SETTINGS else set()
    if over.get("method", method) != method and ("method" in under or own.issuperset(settings)):
        settings = {}
    return under | over | {"settings": settings | dict(over.get("settings") or {})}


def _parse(text: str | bytes, place: str) -> Any:
    try:
        return yaml.safe_load(text)
    except yaml.YAMLError as error:
        raise DialectNormError(f"{place}: not YAML: {' '.join(str(error).split())}") from error


def _check_weight(name: str, weight: Any) -> None:
    right = isinstance(weight, int | float) and 0 < weight <= MOST_WEIGHT
    require(right, f"the weight of {name}", weight, f"above 0 and at most {MOST_WEIGHT}")


def _is_table(table: Any) -> bool:
    return isinstance(table, dict) and all(isinstance(text, str) for entry in table.items() for text in entry)


def _number(value: Any) -> Any:
    """YAML reads 1e-3, with no point in it, as text."""
    try:
        return float(value) if isinstance(value, str) else value
    except ValueError:
        return value


def _check_names(keys: dict[str, Any], kind: type, owner: str) -> None:
    names = [known.name for known in fields(kind)]
    for name in keys:
        if name not in names:
            raise DialectNormError(f'{owner} has no "{name}". It has: {", ".join(names)}.')

"""What the name of a tier, column or attribute says that it holds, and the names of our own layers."""

import re
from collections.abc import Container
from enum import Enum, auto
from functools import lru_cache
from itertools import count
from typing import Literal

import regex


class Role(Enum):
    """A name with words of several roles has the first of them: `note(word)` is a note."""

    OTHER = auto()
    STANDARD = auto()
    WORD = auto()
    DIALECT = auto()
    LANGUAGE = auto()  # a translation in a tier, but either side in a table
    TEXT = auto()


SPEECH = (Role.DIALECT, Role.WORD, Role.TEXT)
_WORDS = {
    Role.OTHER: "ref id segnum index note notes comment comments remarks kommentar gloss glosses gls translation "
    "translations übersetzung käännös oversettelse prevod pos upos xpos tag tags msd feats lemma lemmas "
    "morph morphs morpheme morphemes phone phones phoneme phonemes syllable syllables pitch tones tobi "
    "prosody gesture gestures gaze noise noises event events nonverbal lang language title topic topics "
    "confidence alternatives context path audio model",
    Role.STANDARD: "standard std norm normal normalized normalised normalization normalisation normalisiert "
    "normalisierung normalisert reg regularized regularised modern modernized modernised target tgt trg gold "
    "correct corrected hochdeutsch standarddeutsch schriftdeutsch yleiskieli kirjakieli bokmål knjižno",
    Role.WORD: "word words token tokens tok form forms wordform wort wörter wd sana ord beseda",
    Role.DIALECT: "dialect dialectal dipl diplomatic original orig source src raw input nonstandard variant "
    "dialekt mundart murre narečje dialecte dialetto dialecto",
    Role.LANGUAGE: "english german deutsch french spanish italian russian finnish swedish norwegian slovene "
    "slovenian dutch portuguese japanese chinese arabic",
    Role.TEXT: "text txt tx orth ortho orthography orthographic transcript transcription transkript "
    "transkription utterance utterances utt phrase phrases sentence sentences speech spoken teksti tekst "
    "satz",
}
_ROLES = {word: role for role, words in _WORDS.items() for word in words.split()}
# In capitals these are people's names and initials.
_LOWER_CASE_ROLES = dict.fromkeys(
    ["mb", "ge", "gn", "ps", "ft", "fte", "nt", "nv", "lit", "cf", "hn", "msa", "seg", "tone", "part"],
    Role.OTHER,
) | dict.fromkeys(["en", "eng"], Role.LANGUAGE)
# These may as well say where the text is from, as "interview 1" does.
_VAGUE = {"source", "src", "original", "orig", "raw", "input", "variant"}
_ALIGNER_ROLES = {"ORT-MAU": Role.WORD, "KAN-MAU": Role.OTHER, "MAU": Role.OTHER}  # the tiers of WebMAUS

_FIELDS = {
    "speaker": "speaker speakerid speakercode spk participant informant who prsid sprecher puhuja",
    "location": "location locality place village town municipality site ort ortschaft paikkakunta pitäjä sted kraj",
    "dialect_area": "dialectarea dialectregion dialectgroup area region",
    "latitude": "latitude lat",
    "longitude": "longitude lon long lng",
    "language": "language",
    "start": "start starttime begin begintime onset tmin",
    "end": "end endtime offset tmax",
    "utterance": "utteranceid uttid sentenceid sentid tuid segmentid turn turnid",
    "file": "file filename recording docid document",
}
_FIELD_OF = {name: field for field, names in _FIELDS.items() for name in names.split()}
PLACE_FIELDS = ("location", "dialect_area", "latitude", "longitude", "language")

_WORD = regex.compile(r"\p{Lu}?[\p{Ll}\p{M}]+|\p{Lu}+(?!\p{Ll})|\p{L}+")
_LAYER_NAME = re.compile(r"(.*)_standard\d*_by_(\S+)", re.DOTALL)
_STAMP = re.compile(r"dialect-norm \S+, model (\S+)")


@lru_cache(maxsize=4096)
def role_of(name: str) -> Role | None:
    """What a name stands for. In `orth@A`, the part after the sign is a speaker."""
    found = set(map(_word_role, _WORD.findall(re.sub(r"(?i)non[-_ ]", "non", name.partition("@")[0]))))
    return _ALIGNER_ROLES.get(name) or next((role for role in Role if role in found), None)


def known_share(name: str) -> float:
    """The share of a name's words that have a role."""
    words = _WORD.findall(name)
    return sum(_word_role(word) is not None for word in words) / max(1, len(words))


def is_vague(name: str) -> bool:
    """Whether a name only may mean speech: `source` and `source_file`, but not `source_text`."""
    words = {word.casefold() for word in _WORD.findall(name) if _word_role(word)}
    return bool(words) and words <= _VAGUE


def is_known(name: str) -> bool:
    """Whether this is surely a name and not a piece of someone's speech."""
    if field_of(name) or parse_layer_name(name):
        return True
    return known_share(name) == 1 or ("_" in name and " " not in name and role_of(name) in SPEECH)


def field_of(name: str) -> str | None:
    """The fact about an utterance that a column or attribute of this name gives."""
    return _FIELD_OF.get(re.sub(r"[\W_]+", "", name.casefold()))


@lru_cache(maxsize=4096)
def tag_of(name: str) -> Literal["lemma", "pos"] | None:
    """Whether a tier, column or attribute of this name holds lemmas or parts of speech."""
    words = {word.casefold() for word in _WORD.findall(name.partition("@")[0])}
    if words & {"lemma", "lemmas", "lemmata"}:
        return "lemma"
    return "pos" if words & {"pos", "upos", "xpos", "postag", "tag", "msd", "ana", "ps"} else None


def speaker_in(name: str) -> str | None:
    """The speaker in a tier's name, as in `orth@A`, `A - words` or just `A`."""
    if "@" in name:
        return name.partition("@")[2].strip() or None
    rest = _WORD.sub(lambda word: "" if _word_role(word[0]) else word[0], name)
    return None if name in _ALIGNER_ROLES else rest.strip(" \"'_-.:,()[]") or None


def model_label(name: str) -> str:
    """A model's name in characters that every format takes."""
    return re.sub(r"[^\w.]+", "-", name).strip("-") or "model"


def layer_name(source: str, model: str, used: Container[str]) -> str:
    """For formats in which a layer has nothing but its name to record its source and its model."""
    return fresh_name("{source}_standard{n}_by_{model}", used, source=source, model=model)


def parse_layer_name(name: str) -> tuple[str, str] | None:
    """The source and the model in a `layer_name`."""
    found = _LAYER_NAME.fullmatch(name.strip())
    return (found[1], found[2]) if found else None


def fresh_name(pattern: str, used: Container[str], **parts: str) -> str:
    """The first name not in use, with `{n}` as nothing, then 2, 3 and so on."""
    names = (pattern.format(n=number if number > 1 else "", **parts) for number in count(1))
    return next(name for name in names if name not in used)


def stamp(model: str) -> str:
    """For formats that have a place to say who made a layer."""
    from importlib.metadata import version

    return f"dialect-norm {version('dialect-norm')}, model {model}"


def stamped_model(text: str | None) -> str | None:
    found = _STAMP.search(text or "")
    return found[1] if found else None


def _word_role(word: str) -> Role | None:
    return _ROLES.get(word.casefold()) or _LOWER_CASE_ROLES.get(word)

"""Who speaks for a dialect. Interviewers do not, and a speaker of very few words shows too little of one."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from statistics import median
from typing import NamedTuple

from dialect_norm.core.corpus import Utterance
from dialect_norm.core.errors import listing
from dialect_norm.core.facts import locations
from dialect_norm.core.folding import fold
from dialect_norm.core.progress import counted, notice

FEW_WORDS = 50
SMALL_PART = 0.25  # of what the usual speaker says; in a corpus of short texts, 40 words are not few
MOST_LOST = 0.2  # of the words; where short speakers say more, they are what the corpus is made of
COPIED, CHANGED = 0.02, 0.1  # the most that a copied layer changes, and the least that a real one does
FEWEST_TO_JUDGE = 20  # words; "yes" and "no" are often the same in both layers
MOST_IN_A_RECORDING, MOST_IN_A_FILE = 5, 50  # speakers of an interview, and of a file that is no whole corpus

_TITLES = (
    r"interviewer(?:in)?|investigator|field ?worker|explorator(?:in)?|befrager(?:in)?|haastattelija|"
    r"intervjuer|intervjuare?|intervjuvar(?:ka)?|(?:iz)?spraševal(?:ec|ka)|enquêt(?:eur|rice)|"
    r"entrevistadora?|intervistat(?:ore|rice)|raccoglitore|küsitleja"
)
_CODE = re.compile(rf"\b(?:{_TITLES})\b|\b(?:int|intv|intw|inv|ivr|haast)$")
_ASKING = re.compile(
    rf"\b(?:{_TITLES}|int|inv|researcher|moderator|forsk[ae]r|tutkija|kerääjä|raziskovalec)\b"
)
_ANSWERING = re.compile(
    r"informant\w*|speaker|interviewee|respondent|subject|consultant|gewährsperson|haastateltava"
)
_ROLE = re.compile(r"\b(?:role|rolle?|rôle|rooli|vloga|ruolo|rol|type|function|funktion|status)$")
_YES = {"yes", "y", "true", "x", "ja", "kyllä", "da"}
_NOT_LETTERS = re.compile(r"[\W\d_]+")

Key = tuple[str | None, str | None]  # a speaker's code and place. Speech with no code goes by its file.


class Exclusion(NamedTuple):
    """Whom or what an analysis does not count."""

    name: str
    words: int
    reason: str


@dataclass
class _Voice:
    code: str | None
    place: str | None
    utterances: list[Utterance] = field(default_factory=list)
    files: Counter[str | None] = field(default_factory=Counter)  # words in each

    @property
    def words(self) -> int:
        return self.files.total()


def informants(
    utterances: Sequence[Utterance], chosen: Sequence[Utterance] | None = None
) -> tuple[list[Utterance], list[Exclusion]]:
    """The `chosen` utterances without those of interviewers and of speakers with very few words, and who those are.

    All the `utterances` serve as evidence. If nobody would be left, everyone stays.
    """
    voices: dict[Key, _Voice] = {}
    for utterance, location in zip(utterances, locations(utterances), strict=True):
        place = location or (utterance.latitude and f"{utterance.latitude} {utterance.longitude}") or None
        key = utterance.speaker or utterance.file, place
        voice = voices.get(key) or voices.setdefault(key, _Voice(utterance.speaker, place))
        voice.utterances.append(utterance)
        voice.files[utterance.file] += len(utterance.dialect)
    asking = _interviewers(voices)
    reasons = {key: f"interviewer: {sign}" for key, sign in asking.items()}
    reasons |= dict.fromkeys(_brief({k: v for k, v in voices.items() if k not in asking}), "very few words")
    chosen = utterances if chosen is None else chosen
    gone = {id(utterance): key for key in reasons for utterance in voices[key].utterances}
    kept = [utterance for utterance in chosen if id(utterance) not in gone]
    if len(kept) in (0, len(chosen)):
        return list(chosen), []
    staying = {key[0] for key in voices if key not in reasons}
    words: Counter[tuple[str, str]] = Counter()
    for utterance in chosen:
        if lost := gone.get(id(utterance)):
            who, place = lost
            name = f"{who} ({place})" if who and place and who in staying else who or place or ""
            words[name, reasons[lost]] += len(utterance.dialect)
    left_out = [Exclusion(name, count, reason) for (name, reason), count in sorted(words.items())]
    _announce(left_out)
    return kept, left_out


def _announce(left_out: Sequence[Exclusion]) -> None:
    for reason in sorted({row.reason for row in left_out}):
        names = [
            row.name + f" ({counted(row.words, 'word')})" * bool(row.words)
            for row in left_out
            if row.reason == reason
        ]
        notice(f"Left out ({reason}): {listing(names)}. Pass `everyone=True` to keep them.")


def _interviewers(voices: dict[Key, _Voice]) -> dict[Key, str]:
    """Each with the sign that shows it. A role that the corpus states goes before any other sign."""
    codes: dict[str, list[_Voice]] = defaultdict(list)
    company: dict[str | None, list[_Voice]] = defaultdict(list)
    for voice in voices.values():
        if voice.code:
            codes[voice.code].append(voice)
            for file in voice.files:
                company[file].append(voice)
    facts = {key: _facts(voice) for key, voice in voices.items() if voice.code}
    named = {value for own in facts.values() for name, value in own if re.fullmatch(_TITLES, name)}
    # Where every code is like INT01, it numbers the interviews.
    titled = {code for code in codes if _CODE.search(_letters(code))}
    titled = titled if len(titled) < len(codes) else set()
    recordings = _Recordings(codes, company)
    signs = {}
    for key, own in facts.items():
        code, roles = str(key[0]), [_letters(value) for name, value in own if _ROLE.search(name)]
        flagged = any(value in _YES and re.fullmatch(f"(?:is )?(?:{_TITLES})", name) for name, value in own)
        if flagged or any(map(_ASKING.search, roles)):
            signs[key] = "role"
        elif any(map(_ANSWERING.fullmatch, roles)):
            continue
        elif fold(code) in named - _YES and _letters(code):
            signs[key] = "role"
        elif code in titled:
            signs[key] = "code"
        elif sign := recordings.sign(code):
            signs[key] = sign
    return signs


class _Recordings:
    """What the files show of a code: an interviewer travels, says less than the others, and is not normalized."""

    def __init__(self, codes: dict[str, list[_Voice]], company: dict[str | None, list[_Voice]]) -> None:
        self._codes, self._company = codes, company
        self._places = {code: {voice.place for voice in own} - {None} for code, own in codes.items()}
        self._files = {code: {file for voice in own for file in voice.files} for code, own in codes.items()}
        self._words = {file: sum(voice.files[file] for voice in own) for file, own in company.items()}
        self._has_places = any(self._places.values())
        self.sign = cache(self._sign)

    def _sign(self, code: str) -> str | None:
        lacks_place, is_guest = self._has_places and not self._places[code], self._says_less(code)
        if is_guest and len(self._files[code]) > 1:
            hosts = [host for file in self._files[code] if (host := self._host(code, file))]
            least = 2 if lacks_place else 3
            if len({host.place for host in hosts} - {None}) >= least:
                return "in the files of several places"
            if not self._places[code] and len({host.code for host in hosts}) >= least:
                return "in the files of several speakers"
        # In a table of many speakers, whoever speaks the standard may as well be an informant.
        companies = [self._company[file] for file in self._files[code]]
        is_recorded = len(self._company) > 1 and all(map(_is_recording, companies))
        if not (lacks_place or (is_guest and is_recorded)):
            return None
        changed = _changed_share(u for voice in self._codes[code] for u in voice.utterances)
        if changed is None or changed > COPIED:
            return None
        others = (voice for company in companies for voice in company if voice.code != code)
        shares = [_changed_share(voice.utterances[:50]) or 0 for voice in islice(others, 20)]
        return "the same text in both layers" if shares and median(shares) >= CHANGED else None

    def _says_less(self, code: str) -> bool:
        words = sum(self._words[file] for file in self._files[code])
        return 2 * sum(voice.words for voice in self._codes[code]) < words

    def _host(self, code: str, file: str | None) -> _Voice | None:
        """The file's main speaker, if the file is a recording of one place, and they travel less than `code`."""
        if len(self._company[file]) > MOST_IN_A_FILE:
            return None
        others = [
            voice
            for voice in self._company[file]
            if len(self._files[str(voice.code)]) < len(self._files[code])
            and len(self._places[str(voice.code)]) < 2
        ]
        if len({voice.place for voice in others} - {None}) > 1:
            return None
        return max(others, key=lambda voice: voice.files[file], default=None)


def _is_recording(company: Sequence[_Voice]) -> bool:
    return len(company) <= MOST_IN_A_RECORDING and len({voice.place for voice in company} - {None}) < 2


def _brief(voices: dict[Key, _Voice]) -> list[Key]:
    sizes = sorted(voice.words for voice in voices.values())
    total, below, usual = sum(sizes), 0, 0
    for usual in sizes:  # that of the speaker of the middle word, which no number of bystanders moves
        if 2 * (below := below + usual) >= total:
            break
    least = min(FEW_WORDS, SMALL_PART * usual)
    brief = [key for key, voice in voices.items() if voice.words < least and any(key)]
    return brief if sum(voices[key].words for key in brief) <= MOST_LOST * total else []


def _facts(voice: _Voice) -> set[tuple[str, str]]:
    facts = voice.utterances[0].facts or {}
    return {(_letters(name), fold(str(value))) for name, value in facts.items() if value is not None}


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub(" ", fold(text)).strip()


def _changed_share(utterances: Iterable[Utterance]) -> float | None:
    changed = [fold(word) != fold(form) for utterance in utterances for word, form in utterance.pairs()]
    return sum(changed) / len(changed) if len(changed) >= FEWEST_TO_JUDGE else None

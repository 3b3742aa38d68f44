"""Gos 2.1 beyond the benchmark's recordings, and Slovene social media."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from scipy.cluster.hierarchy import DisjointSet

from dialect_norm.benchmark.outside.splits import Builder, Splits, changed_share, deal, locate
from dialect_norm.benchmark.sources.base import TEI, Files, files_under, read_rows, read_tei
from dialect_norm.benchmark.sources.gos import FOLDER
from dialect_norm.core.corpus import Utterance
from dialect_norm.formats.documents.norm import read_norm

SPEECHES = FOLDER + "Gos-speeches.tsv"
JANES = "WeerayutBu/MultiLexNorm2/data/train/original_languages/sl/train.norm"
DIALECTAL = 0.2  # the share of changed words from which speech counts as strongly dialectal
CROWDS = {"audience", "all", "other"}  # not one person, so they do not tie recordings together


def read_gos(files: Files, part: str, by_place: bool = False) -> Splits:
    """Recordings that share a speaker stay in one split. Artur-N has a file for each side of a dialogue.

    Most recordings are close to the standard, so the dialectal ones are dealt apart, and every split has some.
    """
    places = {row["TEXT-ID"]: row["TEXT-REGION"] for row in read_rows(files[SPEECHES])}
    recordings = {path.stem: list(_utterances(path)) for path in files_under(files, f"{FOLDER}{part}/")}
    tied = DisjointSet(recordings)
    first: dict[str | None, str] = {}
    for name, utterances in recordings.items():
        place = places[name] if places[name] not in ("", "-") else None
        for utterance in utterances:
            utterance.location = place
        for key in {u.speaker for u in utterances} - CROWDS | ({place} if by_place else set()):
            tied.merge(name, first.setdefault(key, name))
        locate(utterances, "gos")
    strata: dict[bool, list[tuple[str, Utterance]]] = {False: [], True: []}
    for names in map(sorted, tied.subsets()):
        group = [utterance for name in names for utterance in recordings[name]]
        strata[changed_share(group) >= DIALECTAL] += [(names[0], utterance) for utterance in group]
    plain, dialectal = (deal(stratum, test=0.12, validation=0.08) for stratum in strata.values())
    return {split: plain[split] + dialectal[split] for split in plain}


def _utterances(path: Path) -> Iterator[Utterance]:
    number = 0
    for turn in read_tei(path).iterfind(f".//{TEI}u[@who]"):
        for segment in turn.iter(TEI + "seg"):
            # A `w` inside a `w` has no text: it is one of the outer token's standard words. `del` is a false start.
            words = [w for w in segment.iter(TEI + "w") if w.getparent().tag not in (TEI + "w", TEI + "del")]
            if pairs := [pair for pair in map(_pair, words) if pair[0] and "…" not in pair[0]]:
                number += 1
                dialect, standard = map(list, zip(*pairs, strict=True))
                yield Utterance(
                    dialect, standard, f"{path.stem}-{number}", speaker=turn.get("who").lstrip("#")
                )


def _pair(word: Any) -> tuple[str, str]:
    text = (word.text or "").strip()
    return text, " ".join(part.get("norm", "") for part in word).strip() or word.get("norm") or text


def read_janes(files: Files) -> Splits:
    """The file names no authors or threads, so runs of 20 sentences stay together."""
    keyed = []
    for number, sentence in enumerate(read_norm(files[JANES])):
        if pairs := [pair for pair in sentence.pairs() if _is_word(pair[0])]:
            dialect, standard = map(list, zip(*pairs, strict=True))
            keyed.append((str(number // 20), Utterance(dialect, standard, f"janes-{number + 1}")))
    return deal(keyed, test=0.1, validation=0.05)


def _is_word(token: str) -> bool:
    """Not punctuation, a number, an emoticon, a user's name or an address."""
    return token.replace("-", "").replace("'", "").isalpha() and token[0].isalpha()


def _gos(part: str, by_place: bool = False) -> Builder:
    return Builder((SPEECHES, f"{FOLDER}{part}/*"), partial(read_gos, part=part, by_place=by_place))


BUILDERS = {
    "gos-rest": _gos("Gos"),
    "gos-vl": _gos("GosVL"),
    "artur-j": _gos("Artur-J"),
    "artur-n": _gos("Artur-N", by_place=True),
    "janes": Builder((JANES,), read_janes),
}

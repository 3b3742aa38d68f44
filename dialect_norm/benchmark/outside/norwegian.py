"""The Oslo Text Laboratory's transcripts: LIA and CANS in two layers, NoTa and BigBrother in Bokmål alone."""

import re
from collections.abc import Iterator
from functools import cache, partial
from itertools import pairwise
from pathlib import Path

from dialect_norm.benchmark.outside.splits import Builder, Splits, deal, locate, speakers_who_change
from dialect_norm.benchmark.sources.base import Files, files_under
from dialect_norm.core.corpus import Utterance
from dialect_norm.formats.documents.norm import read_norm

FOLDER = "textlab/spoken_norwegian_resources/transcriptions/"
NDC_SCORED = tuple(f"Helsinki-NLP/dialect-to-standard/data/ndc1a/{part}.norm" for part in ("dev", "test"))
STANDARD_LAYER = "_orthography"
LEAST_CHANGED = 0.1  # of a speaker's words in a file; below it, one layer is a copy of the other
RUN = 8  # dialect words; so many in a row show that a recording is in NDC too

_COMMENT = re.compile(r"\{[^{}]*\}")
_CODES = re.compile(r"\+\w[(_]|[«»\"()?…]")
_WORD = re.compile(r"[^\W\d_]+(?:['\- ][^\W\d_]+)*-?")
_INFORMANT = re.compile(r"(.+?)_(?:(?:uib|uio|uit|ntnu|ma)_)?\d")


def read_transcripts(files: Files, folder: str, corpus: str) -> Splits:
    """What the informants say, split by their places."""
    scored = {run for name in NDC_SCORED for u in read_norm(files[name]) for run in _runs(u.dialect)}
    kept = []
    for path in files_under(files, FOLDER + folder):
        utterances = speakers_who_change(_utterances(path), LEAST_CHANGED)
        kept += [utterance for utterance in utterances if scored.isdisjoint(_runs(utterance.dialect))]
    held = {"lia": 0.04, "cans": 0.08}[corpus]
    splits = deal(((utterance.location or "", utterance) for utterance in kept), test=held, validation=held)
    locate(kept, corpus)
    return splits


def _runs(words: list[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[start:] for start in range(RUN)), strict=False)


def _utterances(path: Path) -> Iterator[Utterance]:
    """A block `SPEAKER text` is followed by `SPEAKER_orthography text`. Pairs of unequal length are left out."""
    blocks = [block.split() for block in re.split(r"\n\s*\n", _COMMENT.sub("", path.read_text("utf-8")))]
    blocks = [block for block in blocks if block]
    for number, ((speaker, *said), (layer, *written)) in enumerate(pairwise(blocks), 1):
        informant = _INFORMANT.match(speaker)
        if not informant or layer != speaker + STANDARD_LAYER:
            continue
        said, written = ([word for word in map(_bare, tokens) if word] for tokens in (said, written))
        if len(said) != len(written):
            continue
        if pairs := [pair for word, form in zip(said, written, strict=True) for pair in _pairs(word, form)]:
            dialect, standard = map(list, zip(*pairs, strict=True))
            name = f"{path.name.partition('.')[0]}-{number}"
            yield Utterance(dialect, standard, name, speaker=speaker, location=informant[1])


@cache
def _bare(token: str) -> str:
    """The token without its codes and quotation marks, and nothing for a pause, a noise or a lone code."""
    word = _CODES.sub("", token).replace("_", " ").strip()
    return "" if word[:1] in "%+#*" or not any(map(str.isalnum, word)) else word


@cache
def _pairs(word: str, form: str) -> list[tuple[str, str]]:
    """Words that were joined by `_` in both layers are parted again. Anonymized names, such as M1, are left out."""
    if not (_WORD.fullmatch(word) and _WORD.fullmatch(form)):
        return []
    parted = word.count(" ") == form.count(" ")
    return list(zip(word.split(), form.split(), strict=True)) if parted else [(word, form)]


def read_bokmal(files: Files, folder: str) -> Splits:
    """Speech in standard spelling. The files name no speakers."""
    keyed = []
    for path in files_under(files, FOLDER + folder):
        for number, line in enumerate(_COMMENT.sub("", path.read_text("utf-8")).splitlines(), 1):
            bare = " ".join(filter(_WORD.fullmatch, map(_bare, line.split())))
            if words := [word for word in bare.split() if not word.endswith("-")]:
                keyed.append((path.name, Utterance(words, words, f"{path.stem}-{number}")))
    return deal(keyed, validation=0.02)


def _transcripts(folder: str, corpus: str) -> Builder:
    return Builder(
        (f"{FOLDER}{folder}*", *NDC_SCORED), partial(read_transcripts, folder=folder, corpus=corpus)
    )


def _bokmal(folder: str) -> Builder:
    return Builder((f"{FOLDER}{folder}*",), partial(read_bokmal, folder=folder))


BUILDERS = {
    "lia": _transcripts("LIA_NORSK/txt/", "lia"),
    "cans": _transcripts("CANS/txt/", "cans"),
    "nota": _bokmal("NOTA/txt/nota_without_informant_codes/files/"),
    "bigbrother": _bokmal("BIGBROTHER/txt/bb_without_informant_codes/files/"),
}

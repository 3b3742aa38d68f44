"""Text in the standard languages: Tatoeba and NTREX to train on, and treebanks to test on."""

import re
from collections.abc import Iterable
from functools import partial

from dialect_norm.benchmark.outside.splits import Builder, Splits
from dialect_norm.benchmark.sources.base import Files
from dialect_norm.core.corpus import Utterance
from dialect_norm.metrics.running_text import TEXT_FACTS, Answer, text_facts
from dialect_norm.text.words import locate_words, split_words

TATOEBA = "Helsinki-NLP/OPUS-MT-testsets/"
NTREX = "MicrosoftTranslator/NTREX/NTREX-128/newstest2019-"
NTREX_TRAIN = 1800  # lines; the Swiss German translations of the rest are a test split
TREEBANKS = {
    "deu": "UD_German-GSD/de_gsd",
    "fin": "UD_Finnish-TDT/fi_tdt",
    "nob": "UD_Norwegian-Bokmaal/no_bokmaal",
    "slv": "UD_Slovenian-SSJ/sl_ssj",
}
# Some of Tatoeba's Finnish is colloquial, and would teach a model to leave these words alone.
COLLOQUIAL_FINNISH = """
mä mää mun mua mut mul mulla mulle sä sun sua sut sul sulla sulle susta oon oot oo o ootko tää tän ton onks
eiks miks haluun haluu oikeesti ny ku ni nii kyl viel yks kaks ois olis vois
pitäis tehä tiiä tiiän iha mis jotai ite meen tuu emmä
"""
_SENTENCE = re.compile(r"^# sent_id = (.*)\n(?:#.*\n)*?# text = (.*)$", re.MULTILINE)


def read_tatoeba(files: Files, language: str) -> Splits:
    """Each sentence once: the files are test sets for many language pairs, and repeat each other."""
    lines = (line for _, path in sorted(files.items()) for line in path.read_text("utf-8").split("\n"))
    colloquial = set(COLLOQUIAL_FINNISH.split() if language == "fin" else ())
    sentences = _unchanged(dict.fromkeys(lines))
    return {"train": [u for u in sentences if colloquial.isdisjoint(map(str.lower, u.dialect))]}


def read_ntrex(files: Files) -> Splits:
    (path,) = files.values()
    lines = path.read_text("utf-8").split("\n")
    return {"train": _unchanged(lines[:NTREX_TRAIN]), "validation": _running(lines[NTREX_TRAIN:])}


def read_treebank(files: Files, language: str) -> Splits:
    """Edited text only: not GSD's reviews, nor TDT's blogs, fiction and grammar examples."""
    (path,) = files.values()
    sentences = _SENTENCE.findall(path.read_text("utf-8"))[500 if language == "deu" else 0 :]
    unedited = ("b", "f", "h") if language == "fin" else ()
    return {"test": _running(text for name, text in sentences if not name.startswith(unedited))}


def _unchanged(lines: Iterable[str]) -> list[Utterance]:
    sentences = (split_words(line, speaker=False) for line in lines)
    return [Utterance(words, words, str(number)) for number, words in enumerate(sentences, 1) if words]


def _running(lines: Iterable[str]) -> list[Utterance]:
    utterances = []
    for number, line in enumerate(lines, 1):
        if answers := [Answer(start, end, [line[start:end]]) for start, end, _ in locate_words(line, False)]:
            words = [forms[0] for _, _, forms in answers]
            utterances.append(Utterance(words, words, str(number), facts=text_facts(line, answers)))
    return utterances


LANGUAGES = ("deu", "fin", "nob", "nno", "slv")
BUILDERS = {
    **{
        f"tatoeba-{code}": Builder((f"{TATOEBA}*.{code}",), partial(read_tatoeba, language=code))
        for code in (*LANGUAGES, "eng")
    },
    **{f"ntrex-{code}": Builder((f"{NTREX}ref.{code}.txt",), read_ntrex, TEXT_FACTS) for code in LANGUAGES},
    **{
        f"ud-{code}": Builder(
            (f"UniversalDependencies/{name}-ud-dev.conllu",),
            partial(read_treebank, language=code),
            TEXT_FACTS,
        )
        for code, name in TREEBANKS.items()
    },
}

"""Written dialect with the project's model-made labels, and the everyday sentences that a model wrote for it.

A file of labels holds none of its source's text. A row names a passage of the pinned file, and gives the places
of a sentence and its words in that passage, with the standard forms of the words that change.
"""

import json
import lzma
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from dialect_norm.benchmark.outside.splits import Builder, Splits, deal
from dialect_norm.benchmark.sources.base import Files, read_rows, read_tei
from dialect_norm.core.corpus import Utterance
from dialect_norm.metrics.running_text import TEXT_FACTS, Answer, text_facts

LABELS = Path(__file__).with_name("labels")
NEWS = "textshuttle/dialect_eval/evaluation/ntrex-128/references/en-gsw_"
NOAH = "noe-eva/NOAH-Corpus/"
FORUM = "Helsinki-NLP/murre24/S24/dialects/training_a.txt"
TWEETS = "jerbarnes/nordial/token_level/data/"
SOURCES = {
    "gsw-news": (NEWS + "be.refA.txt", NEWS + "zh.refA.txt"),
    "gsw-blogs": (NOAH + "blogs.xml",),
    "gsw-wiki": (NOAH + "wiki.xml",),
    "fin-forum": (FORUM,),
    "nor-tweets": (TWEETS + "train.json", TWEETS + "dev.json"),
    "nno-tweets": (TWEETS + "train.json",),
}
# Each config's file of sentences, and its column of standard forms.
EVERYDAY = {"gsw": "gsw", "fin": "fin", "slv": "slv", "nor": "nor", "nno": "nor"}


class Passage(NamedTuple):
    """A line, a post or a sentence of a source file."""

    text: str
    group: str  # passages of one group stay in one split
    author: str | None = None
    area: str | None = None


def read_passages(name: str, path: Path) -> list[Passage]:
    if name.startswith(NOAH):
        return [
            Passage(
                " ".join(word.text or "" for word in sentence),
                f"{article.get('n')}-{number // 10}",
                f"{path.stem}-{article.get('n')}",
            )
            for article in read_tei(path).iter("article")
            for number, sentence in enumerate(article.iter("s"))
        ]
    if name.startswith(TWEETS):
        return [Passage(tweet["fulltext"], key) for key, tweet in json.loads(path.read_bytes()).items()]
    lines = path.read_text("utf-8").split("\n")
    if name == FORUM:
        posts = (line.partition("\t") for line in lines)
        return [Passage(text, str(number), area=area) for number, (area, _, text) in enumerate(posts)]
    # Both translations of a piece of news have the same group.
    area = "Bern" if "gsw_be" in name else "Zürich"
    return [Passage(line, str(number // 10), area=area) for number, line in enumerate(lines)]


def read_labelled(files: Files, config: str) -> Splits:
    """The rows that are marked as test may list several right forms for a word."""
    passages = [read_passages(name, files[name]) for name in SOURCES[config]]
    keyed, test = [], []
    for number, line in enumerate(
        lzma.decompress((LABELS / f"{config}.jsonl.xz").read_bytes()).splitlines(), 1
    ):
        row = json.loads(line)
        passage = passages[row["file"]][row["passage"]]
        text = passage.text[slice(*row["sentence"])]
        answers = list(_answers(text, row["words"]))
        utterance = Utterance(
            [text[start:end] for start, end, _ in answers],
            [forms[0] for _, _, forms in answers],
            f"{config}-{number}",
            speaker=passage.author,
            dialect_area=passage.area,
            facts=text_facts(text, answers),
        )
        if row.get("test"):
            test.append(utterance)
        else:
            keyed.append((passage.group, utterance))
    return deal(keyed, validation=0.06) | {"test": test}


def _answers(text: str, words: list[list]) -> Iterator[Answer]:
    """A word is its distance from the word before, its length, and then its forms unless it stays as it is."""
    end = 0
    for gap, length, *forms in words:
        start, end = end + gap, end + gap + length
        yield Answer(start, end, forms or [text[start:end]])


def read_everyday(files: Files, language: str) -> Splits:
    keyed = []
    for number, row in enumerate(read_rows(LABELS / f"everyday-{EVERYDAY[language]}.tsv"), 1):
        forms = [form.replace("_", " ") for form in row[language].split()]
        utterance = Utterance(
            row["dialect"].split(), forms, f"{language}-{number}", dialect_area=row["region"]
        )
        keyed.append((str(number // 10), utterance))
    return deal(keyed, validation=0.06)


BUILDERS = {
    config: Builder(names, partial(read_labelled, config=config), TEXT_FACTS)
    for config, names in SOURCES.items()
} | {f"{language}-everyday": Builder((), partial(read_everyday, language=language)) for language in EVERYDAY}

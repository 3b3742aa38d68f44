"""The multi-way model and its folder, which is a plain transformers checkpoint with `multiway.json`."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.files import atomic_folder
from dialect_norm.core.folding import fold
from dialect_norm.core.progress import progress
from dialect_norm.core.versions import stored_fields
from dialect_norm.lexicon.dictionary import Entry, Lexicon
from dialect_norm.lexicon.languages import language_of
from dialect_norm.lexicon.neural.search import BATCH_WORDS, Trie, beam_search
from dialect_norm.models.seq2seq.network import load_checkpoint, quietly
from dialect_norm.models.seq2seq.standalone.prompts import MAX_WORD, Prompts

FORMAT_VERSION = 1
INFO_FILE = "multiway.json"
EVIDENCE = ("neural model",)
Words = Collection[tuple[str, str]]  # each with its part of speech


def label_tokens(source: str, target: str) -> list[str]:
    return [f"<from:{source}>", f"<to:{target}>"]


@dataclass
class MultiWayInfo:
    languages: list[str] = field(default_factory=list)
    threshold: float = 0.1  # chosen on dictionary entries that training holds back, if there are enough
    stages: list[dict[str, Any]] = field(default_factory=list)  # the data, settings and cost of each
    taught: list[list[str]] = field(default_factory=list)  # the pairs whose dictionary entries it has seen


class MultiWayModel:
    """A T5-family network that reads `<from:spa><to:fra>perro` and writes `chien`."""

    def __init__(self, network: Any, tokenizer: Any, info: MultiWayInfo) -> None:
        self.network, self.info = network, info
        self.prompts = Prompts(tokenizer, "word", MAX_WORD)
        self._labels = tokenizer.get_added_vocab()

    def encode(self, text: str) -> tuple[int, ...]:
        return self.prompts.target([fold(text)])

    def labels(self, source: str, target: str) -> tuple[int, ...]:
        for language in (source, target):
            if language not in self.info.languages:
                known = ", ".join(self.info.languages)
                raise DialectNormError(f'the neural model has no language "{language}". It has: {known}.')
        return tuple(self._labels[token] for token in label_tokens(source, target))

    def translate(self, words: Words, source: str, target: str, lemmas: Words, n_best: int = 10) -> Lexicon:
        """The likeliest of the target's `lemmas` for each word, with no threshold applied.

        A pair gets an entry for each part of speech that the two lists share. An unknown one ("") fits any.
        """
        source, target = language_of(source), language_of(target)
        labels = self.labels(source, target)
        asked, allowed = _by_spelling(words), _by_spelling(lemmas)
        spellings = list(allowed)
        trie = Trie([self.encode(spelling) for spelling in spellings])
        order = sorted(asked, key=len)
        entries = set()
        for start in progress(range(0, len(order), BATCH_WORDS), f"Decoding {source}-{target}", "batches"):
            batch = order[start : start + BATCH_WORDS]
            found = beam_search(self.network, [labels + self.encode(word) for word in batch], trie, n_best)
            for spelling, best in zip(batch, found, strict=True):
                entries |= {
                    Entry(word, lemma, pos or other, round(probability, 4), EVIDENCE)
                    for number, probability in best
                    for word, pos in asked[spelling]
                    for lemma, other in allowed[spellings[number]]
                    if pos == other or not (pos and other)
                }
        return Lexicon(source, target, list(entries), "neural", self.info.threshold)

    def save_pretrained(self, folder: str | Path, overwrite: bool = False) -> None:
        with atomic_folder(Path(folder), overwrite, INFO_FILE) as scratch, quietly():
            self.network.save_pretrained(scratch)
            self.prompts.tokenizer.save_pretrained(scratch)
            text = json.dumps({"format_version": FORMAT_VERSION, **asdict(self.info)}, indent=1)
            (scratch / INFO_FILE).write_text(text + "\n", encoding="utf-8")

    @classmethod
    def from_pretrained(cls, folder: str | Path, dropout: float | None = None) -> "MultiWayModel":
        path = Path(folder) / INFO_FILE
        if not path.is_file():
            raise DialectNormError(
                f"{folder}: has no {INFO_FILE}. Give a folder that `dialect-norm lexicon train` has written."
            )
        with stored_fields(path, FORMAT_VERSION, "Copy or train the model again.") as fields:
            info = MultiWayInfo(**fields)
        network, tokenizer = load_checkpoint(folder, dropout)
        return cls(network.eval(), tokenizer, info)


def _by_spelling(words: Iterable[tuple[str, str]]) -> dict[str, list[tuple[str, str]]]:
    """The network reads and writes lower case."""
    grouped = defaultdict(list)
    for word, pos in sorted(words):
        if len(word) <= MAX_WORD:
            grouped[fold(word)].append((word, pos))
    return grouped

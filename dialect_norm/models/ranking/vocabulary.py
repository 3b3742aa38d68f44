"""The words of a standard language with their frequencies, from wordfreq's lists and the user's own text."""

import gzip
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.util import find_spec
from itertools import chain, compress
from pathlib import Path

import msgpack
import numpy as np

from dialect_norm.core.errors import DialectNormError
from dialect_norm.models.ranking.spans import HashTable, hashes_of


class Vocabulary(Mapping[str, float]):
    """The Zipf frequency of each word. A word of both `text`, with its count, and the list has the higher one.

    It keeps the words' hashes, in a fifth of the memory of a dict. Ask for many at once, with `zipf`.
    """

    def __init__(self, language: str | None, text: Mapping[str, int], size: str = "large") -> None:
        self._path = word_list_path(language, size) if language else None
        if language and not self._path:
            raise DialectNormError(
                f'the model needs a word list for "{language}", which wordfreq does not have.'
            )
        self._listed = _listed(self._path)
        self._text = list(text)
        counts = np.fromiter(text.values(), np.float64)
        zipf = np.log10(counts * (1e9 / max(counts.sum(), 1e6)))
        self._own = HashTable(hashes_of(self._text), zipf)

    def zipf(self, hashes: np.ndarray) -> np.ndarray:
        """0 for what is no word."""
        return np.maximum(self._listed.get(hashes), self._own.get(hashes))

    def commonest(self, count: int) -> list[str]:
        words = list(self)
        return [words[n] for n in np.argsort(-self.zipf(hashes_of(words)), kind="stable")[:count]]

    def __getitem__(self, word: str) -> float:
        if zipf := self.zipf(hashes_of([word])).item():
            return float(zipf)
        raise KeyError(word)

    def __iter__(self) -> Iterator[str]:
        return chain(chain.from_iterable(_bands(self._path)), self._unlisted())

    def __len__(self) -> int:
        return len(self._listed) + len(self._unlisted())

    def _unlisted(self) -> list[str]:
        return list(compress(self._text, self._listed.get(hashes_of(self._text)) == 0))


def _bands(path: Path | None) -> Iterator[list[str]]:
    """wordfreq's file has a header, and then a list of words for each centibel below a frequency of 1."""
    if path:
        with gzip.open(path) as file:
            unpacker = msgpack.Unpacker(file)
            count = unpacker.read_array_header()
            unpacker.skip()
            yield from (unpacker.unpack() for _ in range(count - 1))


@cache
def _listed(path: Path | None) -> HashTable:
    bands = list(map(hashes_of, _bands(path)))
    zipf = np.repeat(9 - np.arange(len(bands)) / 100, [len(band) for band in bands])
    return HashTable(np.concatenate([np.zeros(0, np.uint64), *bands]), zipf)


@cache
def common_english() -> Vocabulary:
    return Vocabulary("en", {}, "small")


def word_list_path(language: str, size: str = "large") -> Path | None:
    """wordfreq's list of that size, or else its small one. Importing wordfreq would take as long as reading it."""
    package = find_spec("wordfreq")
    if not (package and package.origin):
        raise ModuleNotFoundError("No module named 'wordfreq'", name="wordfreq")
    lists = {path.name: path for path in Path(package.origin).with_name("data").iterdir()}
    return lists.get(f"{size}_{language}.msgpack.gz") or lists.get(f"small_{language}.msgpack.gz")

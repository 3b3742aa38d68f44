"""The user's own word list, which overrules the model."""

from collections.abc import Iterator, Mapping, Sequence

from dialect_norm.text.reading import Reader


class WordList:
    """Dialect words or phrases with their standard forms. Letter case and marks do not matter to a match."""

    def __init__(self, entries: Mapping[str, str], reader: Reader) -> None:
        self._forms: dict[tuple[str, ...], str] = {}
        for phrase, form in entries.items():
            self._forms[(reader.token(phrase).folded,)] = form
            pieces = [(chunk, reader.chunk(chunk)) for chunk in phrase.split()]
            if pieces:
                # Punctuation around an entry, as in "esim.", stays in the text, and is not written twice.
                (first, opening), (last, closing) = pieces[0], pieces[-1]
                bare = form.removeprefix(first[: opening[0].word.start]).removesuffix(
                    last[closing[-1].word.end :]
                )
                self._forms[tuple(reading.listed for _, readings in pieces for reading in readings)] = bare
        self._longest = max(map(len, self._forms), default=0)

    def __bool__(self) -> bool:
        return bool(self._forms)

    def matches(self, words: Sequence[str]) -> Iterator[tuple[int, str]]:
        """(position, form) for the longest matches. A phrase's form goes to its first word, and "" to the rest."""
        start = 0
        while start < len(words):
            sizes = range(min(self._longest, len(words) - start), 0, -1)
            size = next((size for size in sizes if tuple(words[start : start + size]) in self._forms), 0)
            if size:
                yield start, self._forms[tuple(words[start : start + size])]
                yield from ((position, "") for position in range(start + 1, start + size))
            start += size or 1

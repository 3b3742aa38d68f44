"""CoNLL-U as standard text with tags, and with the dialect added to it."""

from collections.abc import Iterable, Iterator

from dialect_norm.formats.documents.conllu import ConlluFile
from dialect_norm.formats.names import fresh_name
from dialect_norm.generation.dialectalizer import Tagged
from dialect_norm.generation.generated import Generated
from dialect_norm.generation.tokens import tag_set

_TAG_COLUMNS = (3, 4, 5, 7, 9)  # UPOS, XPOS, FEATS, DEPREL and MISC


class Treebank(ConlluFile):
    def texts(self) -> Iterator[Tagged]:
        for text, spans in self._spans():
            rows = {end: self._lines[line].strip().split("\t") for line, _, end in spans}
            tags = {end: "|".join(row[n] for n in _TAG_COLUMNS).split("|") for end, row in rows.items()}
            yield text, {end: tag_set(names) for end, names in tags.items()}

    def with_dialect(self, sentences: Iterable[Generated]) -> bytes:
        """The file with a MISC key for each token. The first token of a phrase takes its whole form."""
        self._key = fresh_name("Dialect{n}", self._misc_keys)
        for (text, spans), generated in zip(self._spans(), sentences, strict=True):
            pieces = list(text)
            for word in generated.words:
                pieces[word.start : word.end] = [word.dialect, *[""] * (word.end - word.start - 1)]
            for line, start, end in spans:
                self._write(line, "".join(pieces[start:end]))
        return self.to_bytes()

    def _spans(self) -> Iterator[tuple[str, list[tuple[int, int, int]]]]:
        """Each sentence's text, and each token's line with its start and end in that text."""
        for segment in self.segments:
            text, spans = "", []
            for position, (form, line) in enumerate(zip(segment.dialect, segment.slots, strict=True)):
                spans.append((line, len(text), len(text) + len(form)))
                text += form + " " * (position not in segment.unspaced)
            yield text.rstrip(), spans

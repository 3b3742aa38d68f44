"""How much of a standard layer a person has checked."""

from dataclasses import dataclass
from pathlib import Path

from dialect_norm.formats import ReadOptions, Source
from dialect_norm.review.occurrences import find_occurrences, transcripts_of


@dataclass
class Coverage:
    """Counts of words. Edits that were made straight in a file leave no record, and are not among them."""

    words: int = 0  # that have a standard form
    in_context: int = 0  # answered singly, or in a layer that a person wrote
    by_word: int = 0  # covered by one answer for all occurrences

    @property
    def checked(self) -> int:
        return self.in_context + self.by_word

    def clause(self) -> str:
        shares = [
            f"{count / max(1, self.words):.1%}" for count in (self.checked, self.in_context, self.by_word)
        ]
        ways = f" ({shares[1]} one by one, and {shares[2]} by word type)" if self.by_word else ""
        return f"a person has checked {shares[0]} of all words{ways}"


def checked_words(source: str | Path, options: ReadOptions | None = None) -> Coverage:
    """Of a transcript or a folder of them."""
    coverage = Coverage()
    for transcript, _, record in transcripts_of(Source.whole(source, options)):
        for words in find_occurrences(transcript, record.of_file(transcript.document.path.name)):
            coverage.words += len(words)
            for word in words:
                if word.by_person or word.is_answered_singly:
                    coverage.in_context += 1
                else:
                    coverage.by_word += word.is_answered
    return coverage

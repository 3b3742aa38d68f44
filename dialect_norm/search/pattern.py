"""What is searched for: a word or a phrase, with wildcards or as regular expressions."""

import fnmatch
import time
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from math import prod

import regex

from dialect_norm.alignment.words import split_pieces
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.folding import fold
from dialect_norm.corpora.lines import words_of
from dialect_norm.text.conventions import PSEUDONYM

LONGEST_PATTERN = 5_000  # characters
MOST_REPEATS = 100_000  # the pattern's length times its counts, as in `a{3}`, which compiling writes out
SECONDS, SECONDS_PER_WORD = 2.0, 0.0002  # of matching; a sound expression takes a hundredth of the latter

_PSEUDONYM = regex.compile(PSEUDONYM)
_WILDCARD = regex.compile(r"[*?]|\[.+\]")
_REGEX_SIGN = regex.compile(r"[|\\^$+{]|\.[*?]|\)[*?]")


class Pattern:
    """Each part between spaces matches one whole word, whatever its letter case or the form of its accents.

    A part may have the wildcards `*`, `?` and `[abc]`, or with `is_regex` be a regular expression.
    """

    def __init__(self, text: str, is_regex: bool = False) -> None:
        if len(text) > LONGEST_PATTERN:
            raise DialectNormError(f"the pattern is past the limit of {LONGEST_PATTERN:,} characters.")
        self.text = " ".join(text.split())
        parts = unicodedata.normalize("NFC", text).replace("’", "'").split()
        expressions = parts if is_regex else [e for part in parts for e in self._expressions(part)]
        if not expressions:
            raise self._error("holds no word. Give a word, a phrase or a pattern such as 'talo*'")
        self._parts = [self._compile(e, is_regex) for e in expressions]
        # A code such as M1 is no word to count. It is found where it is asked for, and fills a place in a phrase.
        asks = regex.search(r"\d|\\d", regex.sub(r"\{[\d,]+\}", "", text))
        self._finds_codes = len(expressions) > 1 or bool(asks)
        self._verdicts: list[dict[str, bool]] = [{} for _ in expressions]
        self._seconds_left = SECONDS
        self._openers: set[str] = set()
        self._tried: set[str] = set()

    def __len__(self) -> int:
        return len(self._parts)

    def may_match(self, tokens: Sequence[str]) -> bool:
        """Whether any of the tokens holds the first word. Most utterances need no closer look than this."""
        if not self._tried.issuperset(tokens):
            for token in set(tokens) - self._tried:
                self._tried.add(token)
                if any(self._matches(0, word) for word in words_of(token)):
                    self._openers.add(token)
        return not self._openers.isdisjoint(tokens)

    def find(self, words: Sequence[str], allowed: Callable[[int], bool] | None = None) -> Iterator[int]:
        """Where the matches start. They do not overlap, and none takes in an empty word."""
        free, size, known = 0, len(self._parts), self._verdicts[0].get
        for start in [n for n, word in enumerate(words) if known(word) is not False]:
            fits = free <= start <= len(words) - size and (allowed is None or allowed(start))
            if fits and all(self._matches(n, words[start + n]) for n in range(size)):
                free = start + size
                yield start

    def _matches(self, part: int, word: str) -> bool:
        verdicts = self._verdicts[part]
        if word not in verdicts and not self._finds_codes and _PSEUDONYM.fullmatch(word):
            verdicts[word] = False
        if word not in verdicts:
            self._seconds_left += SECONDS_PER_WORD
            started = time.process_time()
            try:
                timeout = min(max(self._seconds_left, 0.0), SECONDS)
                verdicts[word] = bool(word and self._parts[part].fullmatch(fold(word), timeout=timeout))
            except (TimeoutError, MemoryError):
                raise self._error(
                    "takes too long to match. Avoid repeats inside repeats, such as (a+)+ or (a|aa)*"
                ) from None
            self._seconds_left -= time.process_time() - started
        return verdicts[word]

    def _expressions(self, part: str) -> Iterable[str]:
        if _REGEX_SIGN.search(regex.sub(r"\[.+?\]", "x", part)):
            raise self._error(
                "looks like a regular expression. Pass `is_regex=True`, or use only * ? and [abc]"
            )
        if _WILDCARD.search(part):
            pieces = [part] if "[" in part else split_pieces(part)
            return [fnmatch.translate(fold(piece).replace("[^", "[!")) for piece in pieces]
        return [regex.escape(fold(word)) for word in words_of(part)]

    def _compile(self, expression: str, is_regex: bool) -> regex.Pattern[str]:
        counts = regex.findall(r"\{(\d{1,9})", expression) if is_regex else []
        if len(expression) * prod(max(1, int(count)) for count in counts) > MOST_REPEATS:
            raise self._error("has counts in { } that multiply to too many repeats. Use + or * instead")
        try:
            return regex.compile(expression, regex.IGNORECASE)
        except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
            hint = " Each part between spaces must be whole by itself" if " " in self.text else " Mend it"
            cause = error if isinstance(error, regex.error) else "it cannot be compiled"
            raise self._error(f"is not a valid expression ({cause}).{hint}") from None

    def _error(self, fault: str) -> DialectNormError:
        return DialectNormError(f'the pattern "{self.text[:60]}{"…" * (len(self.text) > 60)}" {fault}.')

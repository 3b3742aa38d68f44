"""Where sentences start, and their tokens."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import regex

from dialect_norm.alignment.characters.sounds import VOWEL, sound_class
from dialect_norm.alignment.words import carry_over
from dialect_norm.corpora.parallel.cleaning import CLOSERS, STOPS, CleanText
from dialect_norm.text.words import UNSPACED, chunks

LONGEST = 1000  # characters; a longer sentence is cut at a space

_SENTENCE_END = regex.compile(rf"(?<![{STOPS}(])(?:[。！？]++[{CLOSERS}]*+ ?|[{STOPS}]++[{CLOSERS}]*+ )")
_SHORT_WORD = regex.compile(r"(?<![\w.])(\p{L}{1,4})(\.?)(?!\w)")
# An initial, an ordinal, or the last letter of "z.B."
_ABBREVIATED = regex.compile(r"(?:(?<![\w'’])\p{Lu}|(?<![\w.,:])\d{1,2}|\p{L}\.\p{L})\.$")
_FIRST_LETTER = regex.compile(r"\W{0,5}(\w)")
_WORD_START = regex.compile(rf"(?<= )|(?<={UNSPACED}|[、。！？])(?={UNSPACED})")
# Brackets, colons and dashes stay where they are, as transcripts use them for marks.
_OPENING = regex.compile(r"[\"«»‹›„“”¿¡]*")
_CLOSING = regex.compile(r"(?r)[.,;!?…\"«»‹›“”]*$")
_PUNCTUATION = regex.compile(r"\.+|.")


def sentence_starts(clean: CleanText) -> tuple[list[int], bool]:
    """Where each sentence starts, and whether the starts are natural: not set by wrapping or by length."""
    text = clean.text
    ends = list(_SENTENCE_END.finditer(text))
    letters = [found[1] if (found := _FIRST_LETTER.match(text, end.end())) else "" for end in ends]
    uses_capitals = sum(map(str.isupper, letters)) > sum(map(str.islower, letters))
    abbreviations = _abbreviations(text)
    starts = set(clean.breaks)
    for end, letter in zip(ends, letters, strict=True):
        last = text[max(0, end.start() - 8) : end.start() + 1].rpartition(" ")[2]
        abbreviated = end[0] == ". " and (last[:-1] in abbreviations or _ABBREVIATED.search(last))
        if letter and not abbreviated and not (uses_capitals and letter.islower()):
            starts.add(end.end())
    cuts = [cut for start, end in pairwise([*sorted(starts), len(text)]) for cut in _cuts(text, start, end)]
    natural = len(cuts) * 20 <= len(starts) and (clean.punctuated or not clean.wrapped)
    return sorted(starts.union(cuts)), natural


def carried_starts(starts: list[int], source: str, target: str) -> list[int]:
    """The starts of the words in `target` that answer to these sentence starts of `source`."""
    lowered = [text.replace("İ", "i").lower() for text in (source, target)]  # İ alone would grow
    words = [0, *(found.start() for found in _WORD_START.finditer(target)), len(target)]
    carried = {0}
    for space in carry_over([start - 1 for start in starts[1:]], *lowered):
        after = min(bisect_left(words, space + 1), len(words) - 1)
        before = max(0, after - 1)
        carried.add(words[before] if space + 1 - words[before] < words[after] - space - 1 else words[after])
    ordered = sorted(carried | {len(target)})
    return [cut for start, end in pairwise(ordered) for cut in (start, *_cuts(target, start, end))]


def tokenize(sentence: str) -> str:
    """The sentence with spaces around its punctuation. Numbers, abbreviations and transcription marks stay whole."""
    found = list(chunks(sentence, speaker=False))
    tokens: list[str] = []
    for number, (start, chunk, speech) in enumerate(found, 1):
        if start and sentence[start - 1] != " ":  # a comment touches its word
            tokens[-1] += chunk
        elif not speech or chunk.isalpha():
            tokens.append(chunk)
        else:
            first = _OPENING.match(chunk).end()
            last = max(first, _CLOSING.search(chunk).start())
            if number < len(found) and chunk[last : last + 2] in (".", ".,"):
                last += 1
            tokens += filter(None, [*chunk[:first], chunk[first:last], *_PUNCTUATION.findall(chunk[last:])])
    return " ".join(tokens)


def _abbreviations(text: str) -> set[str]:
    """Short words that the text never writes without a stop, and that look cut: "Dr.", "bzw.", a frequent "Prof."."""
    counts = Counter(_SHORT_WORD.findall(text))
    stopped = {word: count for (word, stop), count in counts.items() if stop and (word, "") not in counts}
    return {
        word
        for word, count in stopped.items()
        if (word.istitle() and count >= 3) or (word.isascii() and VOWEL not in map(sound_class, word))
    }


def _cuts(text: str, start: int, end: int) -> Iterator[int]:
    while end - start > LONGEST:
        word = _WORD_START.search(text, start + LONGEST // 5, start + LONGEST)
        start = word.start() if word else start + LONGEST
        yield start

"""Words to token ids and back, in the same way for training and inference.

A source is `<label>` and then one of `word`, `left[word]right` or `word word word`. A target is the form of
each word in focus. Spaces part the words, so inside a word or form a space is written `_`, and so is an empty
form. That keeps every form tied to its source token.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

CONTEXTS = ("sentence", "window", "word")
MAX_WORD = 80  # characters; anything longer is no word, and passes through
RESERVED = "_%[]<"  # Every label and special token starts with "<", so typed text can never spell one.
SYNTAX = "_%[];0123456789abcdef"
BYTE_OFFSET = 3  # ByT5's ids start with padding, the end mark and the unknown mark.
ESCAPE = re.compile(r"%([0-9a-f]{1,6});")


class Piece(NamedTuple):
    """What one prompt asks for: the forms of `words`, which stand between `left` and `right`."""

    words: tuple[str, ...]
    left: str = ""
    right: str = ""


class Prompts:
    """The prompt format of one model."""

    def __init__(self, tokenizer: Any, context: str, max_characters: int) -> None:
        self.tokenizer, self.context, self.max_characters = tokenizer, context, max_characters
        self.bytes = type(tokenizer).__name__ == "ByT5Tokenizer"
        self.end: int = tokenizer.eos_token_id
        self.special = frozenset({*tokenizer.all_special_ids, *tokenizer.get_added_vocab().values()})
        self.size = len(tokenizer)
        self.spell = lru_cache(maxsize=None)(self._spell)
        self.ids = lru_cache(maxsize=1 << 17)(self._ids)
        # What stands between two words: nothing, where a subword carries the space before it.
        letter = len(self._encode("a"))
        self.space = self._encode("a a")[letter:-letter]
        self.opening, self.closing = self._encode("["), self._encode("]")

    def pieces(self, words: Sequence[str]) -> Iterator[tuple[int, Piece]]:
        """Cut an utterance into prompts. Each comes with the position of its first word."""
        usable = [word if len(word) <= MAX_WORD else "" for word in words]
        if self.context != "sentence":
            around = ["", *usable, ""] if self.context == "window" else [""] * (len(words) + 2)
            yield from (
                (i, Piece((word,), around[i], around[i + 2])) for i, word in enumerate(usable) if word
            )
            return
        start = length = 0
        for i, word in enumerate([*usable, ""]):
            if not word or length + len(word) > self.max_characters:
                if start < i:
                    yield start, Piece(tuple(words[start:i]))
                start, length = (i if word else i + 1), 0
            length += len(word) + 1 if word else 0

    def source(self, piece: Piece) -> tuple[int, ...]:
        """The source's ids, without a label."""
        if self.context != "window":
            return self.target(piece.words)
        left, right = (self.ids(word) if word else () for word in (piece.left, piece.right))
        return (*left, *self.opening, *self.ids(piece.words[0]), *self.closing, *right, self.end)

    def target(self, forms: Sequence[str]) -> tuple[int, ...]:
        ids = list(self.ids(forms[0]))
        for form in forms[1:]:
            ids += self.space + self.ids(form)
        return (*ids, self.end)

    def read(self, ids: Sequence[int], scores: Sequence[float]) -> list[tuple[str, float]] | None:
        """A target's forms, each with its tokens' summed scores. None if it is unfinished or malformed."""
        if self.end not in ids:
            return None
        groups: list[list[int]] = [[]]
        totals = [0.0]
        for token, score in zip(ids, scores, strict=True):
            if token == self.end:
                totals[-1] += score
                break
            if token in self.special or token >= self.size:
                return None
            if (token,) == self.space or (groups[-1] and self._starts_word(token)):
                groups.append([])
                totals.append(0.0)
            if (token,) != self.space:
                groups[-1].append(token)
            totals[-1] += score
        try:
            return [(self._form(group), total) for group, total in zip(groups, totals, strict=True)]
        except ValueError:
            return None

    def knows(self, character: str) -> bool:
        """Whether the vocabulary gives a character back as it was: not unknown, and not normalized."""
        text = f"a{character}a"
        return self.bytes or self._decode(self._encode(text)) == text

    def _spell(self, character: str) -> str:
        if character == " ":
            return "_"
        plain = character not in RESERVED and character.isprintable() and self.knows(character)
        return character if plain else f"%{ord(character):x};"

    def _ids(self, word: str) -> tuple[int, ...]:
        return self._encode("".join(map(self.spell, word)) or "_")

    def _form(self, ids: Sequence[int]) -> str:
        text = self._decode(ids)
        if not text or any(mark in ESCAPE.sub("", text) for mark in "%[]<"):
            raise ValueError("an empty form, a broken escape or an echo of the prompt")
        form = ESCAPE.sub(lambda match: chr(int(match[1], 16)), text.replace("_", " "))
        form.encode()  # An escape may spell a lone surrogate.
        return " ".join(form.split())

    def _starts_word(self, token: int) -> bool:
        return not self.space and self.tokenizer.convert_ids_to_tokens(token).startswith("▁")

    def _encode(self, text: str) -> tuple[int, ...]:
        if self.bytes:  # ByT5Tokenizer is twenty times slower, and drops broken UTF-8 when it decodes.
            return tuple(byte + BYTE_OFFSET for byte in text.encode())
        return tuple(self.tokenizer.encode(text, add_special_tokens=False))

    def _decode(self, ids: Sequence[int]) -> str:
        if self.bytes:
            return bytes(token - BYTE_OFFSET for token in ids).decode()
        return self.tokenizer.decode(list(ids), clean_up_tokenization_spaces=False)

"""One checked standard form for every word, whatever the network writes."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence

from .generation import Generated
from .prompts import Piece, Prompts

Reading = tuple[str, float]  # a form and its probability
Generate = Callable[[Sequence[Sequence[int]]], list[Generated]]
LOOP = re.compile(r"(.+?)\1{3}")


def decode(
    utterances: Sequence[Sequence[str]],
    labels: Sequence[int | None],
    prompts: Prompts,
    generate: Generate,
    characters: Container[str],
) -> list[list[Reading]]:
    """A reading for each folded word. `labels` are token ids, and `characters` those seen in training.

    A faulty output is redone in smaller pieces. A word that fails even alone stays, with probability 0.
    """
    readings = [[(word, 0.0) for word in words] for words in utterances]
    # Equal prompts are generated once. Each maps to its places: an utterance, and a position in it.
    waiting: dict[tuple[Piece, int | None], list[tuple[int, int]]] = defaultdict(list)
    for row, (words, label) in enumerate(zip(utterances, labels, strict=True)):
        for start, piece in prompts.pieces(words):
            waiting[piece, label].append((row, start))
    while waiting:
        asked, waiting = waiting, defaultdict(list)
        sources = [(() if label is None else (label,)) + prompts.source(piece) for piece, label in asked]
        for ((piece, label), places), output in zip(asked.items(), generate(sources), strict=True):
            forms = prompts.read(*output)
            if forms is None or not _plausible(piece.words, [form for form, _ in forms]):
                for offset, part in _smaller(piece):
                    waiting[part, label] += [(row, start + offset) for row, start in places]
                continue
            checked = [
                (word, 0.0) if _loses_letter(word, form, characters) else (form, math.exp(score))
                for word, (form, score) in zip(piece.words, forms, strict=True)
            ]
            for row, start in places:
                readings[row][start : start + len(checked)] = checked
    return readings


def _plausible(words: Sequence[str], forms: Sequence[str]) -> bool:
    """False where words are dropped or added, or a form loops."""
    if len(forms) != len(words) or (len(words) > 1 and not any(forms)):
        return False
    return not any(
        len(form) > 3 * len(word) + 16 or (form != word and LOOP.search(form) and not LOOP.search(word))
        for word, form in zip(words, forms, strict=True)
    )


def _smaller(piece: Piece) -> Iterator[tuple[int, Piece]]:
    """A sentence's halves, or a window's word without its neighbours."""
    if half := len(piece.words) // 2:
        yield 0, Piece(piece.words[:half])
        yield half, Piece(piece.words[half:])
    elif piece.left or piece.right:
        yield 0, Piece(piece.words)


def _loses_letter(word: str, form: str, characters: Container[str]) -> bool:
    """Training says nothing of a character that it never showed, so the network has no grounds to drop it."""
    return any(character not in characters and character not in form for character in word)

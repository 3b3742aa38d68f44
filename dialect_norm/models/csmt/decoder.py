"""The monotone beam search that spells out a word's n-best list."""

from typing import NamedTuple

import numba
import numpy as np

from dialect_norm.models.csmt.ngrams import BEGIN, step, walk

MODELS = 3  # language models: of the operations, of the training forms, and of the vocabulary at large
COPY = -1  # in place of an option, for a character that the table lacks
UNSEEN = 0  # the operation that copies such a character
REMEMBERED = 32  # answers of each language model; a power of two


class Options(NamedTuple):
    """The phrase table as arrays. An option is a phrase pair, and a group is those of one dialect phrase."""

    groups: np.ndarray  # [groups + 1]: where each group's options start
    features: np.ndarray  # [options, features]
    operations: np.ndarray  # [options, longest]: for each dialect character, the id of what it turns into
    letters: np.ndarray  # the code points of the standard phrases, end to end
    letter_ends: np.ndarray  # [options + 1]

    def fit_together(self, groups: int, features: int) -> bool:
        """Whether the search stays inside these arrays. Compiled code does not check."""
        rows = len(self.features)
        return bool(
            [array.ndim for array in self] == [1, 2, 2, 1, 1]
            and [array.dtype for array in self] == [np.int32, np.float32, np.int32, np.int32, np.int32]
            and (len(self.groups), len(self.operations), len(self.letter_ends))
            == (groups + 1, rows, rows + 1)
            and self.features.shape[1] == features
            and self.operations.size
            and np.isfinite(self.features).all()
            and (np.diff(self.groups, prepend=-1, append=rows + 1) > 0).all()
            and (np.diff(self.letter_ends, prepend=0, append=len(self.letters)) >= 0).all()
        )


class _Stacks(NamedTuple):
    """The hypotheses that cover a word up to each place: [places, beam] each."""

    phrase_score: np.ndarray
    model_score: np.ndarray  # the weighted sum of `model_parts`
    model_parts: np.ndarray  # [places, beam, MODELS]
    states: np.ndarray  # [places, beam, MODELS]
    signature: np.ndarray  # a hash of the operations so far
    back: np.ndarray  # [places, beam, 3]: the place and slot that it extends, and the option
    ranking: np.ndarray  # the slots, best first
    sizes: np.ndarray  # [places]


@numba.njit(cache=True)
def decode(
    characters: np.ndarray,
    word_ends: np.ndarray,
    spans: np.ndarray,
    options: Options,
    models: tuple[np.ndarray, np.ndarray, np.ndarray],
    weights: np.ndarray,
    beam: int,
    depth: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """For words laid end to end: the size of each list, and its forms' letters, lengths and features.

    Each form's letters are in reverse.
    `spans[place, n - 1]` is the group of the n characters from that place on, or -1. The language models have
    the last of the weights, and those are not negative, so that a hypothesis can be dropped half scored.
    """
    words, width = len(word_ends) - 1, options.features.shape[1]
    shape = ((word_ends[1:] - word_ends[:-1]).max() + 1, beam)
    # Written before it joins the tuple: numba can take a write through a tuple for dead code.
    states = np.zeros((*shape, MODELS), np.int64)
    for model in range(MODELS):
        states[0, 0, model] = step(models[model], 0, BEGIN)[1]
    stacks = _Stacks(
        np.zeros(shape),
        np.zeros(shape),
        np.zeros((*shape, MODELS)),
        states,
        np.zeros(shape, np.int64),
        np.zeros((*shape, 3), np.int64),
        np.zeros(shape, np.int64),
        np.ones(shape[0], np.int64),
    )
    sizes, lengths = np.zeros(words, np.int64), np.zeros(words * beam, np.int64)
    features = np.zeros((words * beam, width + MODELS), np.float32)
    backwards, found = [np.int32(0)][:0], 0
    for word in range(words):
        start, end = word_ends[word], word_ends[word + 1]
        for place in range(1, end - start + 1):
            _fill(stacks, place, characters[start:end], spans[start:end], options, models, weights, depth)
        sizes[word] = stacks.sizes[end - start]
        for last in range(sizes[word]):
            place, slot, before = end - start, last, len(backwards)
            for model in range(MODELS):
                features[found, width + model] = stacks.model_parts[place, slot, model]
            while place:
                place, slot, option = stacks.back[place, slot]
                if option == COPY:
                    backwards.append(characters[start + place])
                    continue
                for column in range(width):
                    features[found, column] += options.features[option, column]
                for letter in range(options.letter_ends[option + 1] - 1, options.letter_ends[option] - 1, -1):
                    backwards.append(options.letters[letter])
            lengths[found] = len(backwards) - before
            found += 1
    return sizes, np.array(backwards), lengths[:found], features[:found]


@numba.njit(cache=True, error_model="numpy")
def _fill(
    stacks: _Stacks,
    place: int,
    word: np.ndarray,
    spans: np.ndarray,
    options: Options,
    models: tuple[np.ndarray, np.ndarray, np.ndarray],
    weights: np.ndarray,
    depth: float,
) -> None:
    """Extend earlier hypotheses by each phrase that ends at `place`, and keep the best."""
    phrase_score, model_score, model_parts, states, signature, back, ranking, sizes = stacks
    groups, features, operations, letters, letter_ends = options
    beam, width = phrase_score.shape[1], features.shape[1]
    parts, after = np.zeros(MODELS), np.zeros(MODELS, np.int64)
    # Most hypotheses differ only far back, and so ask a language model the same question.
    asked = np.full(MODELS * REMEMBERED, -1)
    answers, answer_states = np.zeros(len(asked)), np.zeros(len(asked), np.int64)
    size, worst, bar = 0, 0, -np.inf
    for length in range(min(place, spans.shape[1]), 0, -1):
        start, group = place - length, spans[place - length, length - 1]
        if group < 0 and length > 1:
            continue
        first, last = (COPY, COPY + 1) if group < 0 else (groups[group], groups[group + 1])
        for option in range(first, last):
            own = 0.0
            for column in range(0 if option == COPY else width):
                own += weights[column] * features[option, column]
            for rank in range(sizes[start]):
                source = ranking[start, rank]
                phrases, scored = phrase_score[start, source] + own, model_score[start, source]
                if phrases + scored <= bar:
                    break
                mark = signature[start, source]
                for n in range(length):
                    mark = mark * 1_000_003 + (UNSEEN if option == COPY else operations[option, n])
                slot = 0
                while slot < size and signature[place, slot] != mark:
                    slot += 1
                if slot < size:
                    # The same operations in other phrases: the language models have nothing new to say.
                    if phrases <= phrase_score[place, slot]:
                        continue
                else:
                    for model in range(MODELS):
                        state = states[start, source, model]
                        cell = model * REMEMBERED + (state & REMEMBERED - 1)
                        if asked[cell] != state << 32 | option - COPY:
                            asked[cell] = state << 32 | option - COPY
                            if option == COPY:
                                found = step(models[model], state, word[start] if model else UNSEEN)
                            elif model:
                                span = letter_ends[option], letter_ends[option + 1]
                                found = walk(models[model], state, letters, *span)
                            else:
                                found = walk(models[0], state, operations[option], 0, length)
                            answers[cell], answer_states[cell] = found
                        total, after[model] = answers[cell], answer_states[cell]
                        parts[model] = model_parts[start, source, model] + total
                        scored += weights[width + model] * total
                        if phrases + scored <= bar:
                            break
                    if phrases + scored <= bar:
                        continue
                    slot, size = (size, size + 1) if size < beam else (worst, size)
                    model_score[place, slot], signature[place, slot] = scored, mark
                    for model in range(MODELS):
                        model_parts[place, slot, model] = parts[model]
                        states[place, slot, model] = after[model]
                phrase_score[place, slot] = phrases
                back[place, slot, 0], back[place, slot, 1], back[place, slot, 2] = start, source, option
                bar = max(bar, phrases + model_score[place, slot] - depth)
                if size == beam:
                    lowest = np.inf
                    for other in range(beam):
                        if phrase_score[place, other] + model_score[place, other] < lowest:
                            worst, lowest = other, phrase_score[place, other] + model_score[place, other]
                    bar = max(bar, lowest)
    sizes[place] = size
    for slot in range(size):  # an insertion sort, as numpy's takes seconds to compile
        total, rank = phrase_score[place, slot] + model_score[place, slot], slot
        while rank:
            other = ranking[place, rank - 1]
            if phrase_score[place, other] + model_score[place, other] >= total:
                break
            ranking[place, rank], rank = other, rank - 1
        ranking[place, rank] = slot

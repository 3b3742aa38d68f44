"""Setting utterances aside, for a corpus that comes with no dev set."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from dialect_norm.core.corpus import Corpus, Utterance

PROMPT_WORDS = 4
LONGEST = 200  # words; a file with no sentence breaks is one utterance, and is dealt out in parts


def hold_out(corpus: Corpus, share: float, most_words: int) -> tuple[Corpus, Corpus]:
    """The corpus in two, with up to `share` of its words in the second part. The same on every run."""
    parts = list(_parts(corpus))
    groups = prompt_groups([_prompt(part) for part in parts])
    room, held = min(share * corpus.token_count, most_words), set()
    for group in Random(0).sample(groups, len(groups)):
        words = sum(len(parts[number].dialect) for number in group)
        if words <= room:
            held.update(group)
            room -= words
    kept = [part for number, part in enumerate(parts) if number not in held]
    aside = [parts[number] for number in sorted(held)]
    return corpus.with_utterances(kept), corpus.with_utterances(aside)


def prompt_groups(sentences: Sequence[Sequence[str]]) -> list[list[int]]:
    """The sentences' numbers, with equal sentences of four words or more in one group.

    They are the answers to one prompt of a questionnaire. Parted, every held-out form would have been seen.
    """
    groups: dict[object, list[int]] = defaultdict(list)
    for number, forms in enumerate(sentences):
        words = " ".join(forms).lower().split()
        groups[tuple(words) if len(words) >= PROMPT_WORDS else number].append(number)
    return list(groups.values())


def _prompt(utterance: Utterance) -> Sequence[str]:
    """A review's answers for one word stay together too, whichever sheets and files have them."""
    return utterance.dialect * PROMPT_WORDS if utterance.asked else utterance.standard or ()


def _parts(corpus: Corpus) -> Iterator[Utterance]:
    for utterance in corpus:
        if len(utterance.dialect) <= LONGEST or utterance.standard is None:
            yield utterance
            continue
        for start in range(0, len(utterance.dialect), LONGEST // 4):
            part = slice(start, start + LONGEST // 4)
            yield replace(utterance, dialect=utterance.dialect[part], standard=utterance.standard[part])

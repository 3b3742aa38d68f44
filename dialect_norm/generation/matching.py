"""Finding the rules that fit a word. None of this depends on the place."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from dialect_norm.core.folding import fold
from dialect_norm.generation.rules import EDGE, Context, Rule, RuleSet, SoundClass

Chain = tuple[Rule, ...]  # the rules that fit, the most specific first
Tags = frozenset[str]  # folded
CACHED_WORDS = 100_000


@dataclass(slots=True)
class _Node:
    """A tree of contexts, read outwards: first to the left of the sound, and then to the right."""

    letters: dict[str, "_Node"] = field(default_factory=dict)
    classes: dict[SoundClass, "_Node"] = field(default_factory=dict)
    branches: list[tuple[int, set[str], "_Node"]] = field(default_factory=list)  # class members of one length
    right: "_Node | None" = None
    rules: list[tuple[int, int, Rule]] = field(default_factory=list)

    def grown(self, context: Context, backwards: bool) -> "_Node":
        node, step = self, -1 if backwards else 1
        for part in context[::step]:
            if isinstance(part, SoundClass):
                if part not in node.classes:
                    child = node.classes[part] = _Node()
                    for length in set(map(len, part.members)):
                        node.branches.append(
                            (length, {m[::step] for m in part.members if len(m) == length}, child)
                        )
                node = node.classes[part]
            else:
                node = node.letters.setdefault(part, _Node())
        return node

    def reached(self, text: str, start: int) -> list["_Node"]:
        """This node, and those below it whose context the text has from `start` on."""
        nodes, waiting = [], [(self, start)]
        for node, position in waiting:
            nodes.append(node)
            if child := node.letters.get(text[position : position + 1]):
                waiting.append((child, position + 1))
            for length, members, child in node.branches:
                if text[position : position + length] in members:
                    waiting.append((child, position + length))
        return nodes


class SoundPass:
    """One pass over a word from left to right. Every context is read from the word as the pass found it."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._roots: dict[str, _Node] = defaultdict(_Node)
        for number, rule in enumerate(rules):
            left = self._roots[rule.standard].grown(rule.left, backwards=True)
            left.right = left.right or _Node()
            left.right.grown(rule.right, backwards=False).rules.append((-rule.specificity, number, rule))
        self._lengths = sorted({len(standard) for standard in self._roots if standard}, reverse=True)
        self.segments = lru_cache(CACHED_WORDS)(self._segments)

    def _segments(self, word: str, tags: Tags) -> list[tuple[str, Chain]]:
        """The word cut into the longest sounds that have a rule there, and single letters where none has."""
        forwards = word.replace(" ", EDGE) + EDGE
        backwards = (EDGE + forwards[:-1])[::-1]

        def chain(start: int, end: int) -> Chain:
            if word[start:end] not in self._roots:
                return ()
            found = [
                entry
                for left in self._roots[word[start:end]].reached(backwards, len(word) - start)
                if left.right
                for node in left.right.reached(forwards, end)
                for entry in node.rules
            ]
            return _tagged((rule for _, _, rule in sorted(set(found))), tags)

        segments, start = [], 0
        while start <= len(word):
            if inserted := chain(start, start):
                segments.append(("", inserted))
            ends = (start + length for length in self._lengths if start + length <= len(word))
            end, rules = next(((end, rules) for end in ends if (rules := chain(start, end))), (start + 1, ()))
            segments.append((word[start:end], rules))
            start = end
        return segments[:-1]


class Matcher:
    def __init__(self, rules: RuleSet) -> None:
        self._words, self._endings = _by_standard(rules.words), _by_standard(rules.inflection)
        self.passes = [SoundPass(sounds) for sounds in rules.sounds]
        self.longest_phrase: dict[str, int] = {}  # in words, by the first word
        for phrase in self._words:
            first, *rest = phrase.split(" ")
            if rest:
                self.longest_phrase[first] = max(self.longest_phrase.get(first, 0), 1 + len(rest))

    def word(self, word: str, tags: Tags) -> Chain:
        return _tagged(self._words.get(word, ()), tags)

    def ending(self, word: str, tags: Tags) -> Chain:
        """The rules for the longest ending that has any. An ending is never the whole word."""
        starts = range(1, len(word) + 1) if self._endings else ()
        return next(
            filter(None, (_tagged(self._endings.get(word[start:], ()), tags) for start in starts)), ()
        )


def _by_standard(rules: Iterable[Rule]) -> dict[str, list[Rule]]:
    found = defaultdict(list)
    for rule in sorted(rules, key=lambda rule: -len(rule.tags)):
        found[rule.standard].append(rule)
    return found


def _tagged(rules: Iterable[Rule], tags: Tags) -> Chain:
    return tuple([rule for rule in rules if not rule.tags or tags.issuperset(map(fold, rule.tags))])

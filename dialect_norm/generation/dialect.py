"""The rules as they stand at one place, and the forms that they derive there."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from operator import itemgetter, mul
from typing import NamedTuple

import numpy as np

from dialect_norm.core.geography import Place, coordinates
from dialect_norm.generation.matching import CACHED_WORDS, Chain, Matcher, Tags
from dialect_norm.generation.rules import NOTHING, Rule, RuleSet

BEAM = 10  # forms kept for a word
_NEGLIGIBLE = 1e-3  # of the likeliest form's probability


class Step(NamedTuple):
    """A rule that fired, with the variant that it gave and that variant's probability at the place."""

    rule: Rule
    variant: str
    probability: float

    def __str__(self) -> str:
        line = f"line {self.rule.line}: " if self.rule.line else ""
        return f"{line}{self.rule.text(self.variant or NOTHING)}  ({self.probability:.0%})"


class Form(NamedTuple):
    """`steps` is the likeliest way to the text, and `probability` adds up all the ways that were kept."""

    text: str
    probability: float
    steps: tuple[Step, ...] = ()


# Forms are plain tuples while they are derived, which is several times as fast.
Draft = tuple[str, float, tuple[Step, ...]]


class Dialect:
    """Without a place, every survey point counts alike."""

    def __init__(self, rules: RuleSet, matcher: Matcher, place: Place | None, beam: int = BEAM) -> None:
        self.place, self._rules, self._matcher, self._beam = place, rules, matcher, beam
        self._weights = rules.survey.weights(place)
        self.silent: list[Rule] = []  # the rules met so far whose atlas has no site within reach
        self._variants = cache(self._rule_variants)
        self._choices = lru_cache(CACHED_WORDS)(self._chain_choices)
        self.forms = lru_cache(CACHED_WORDS)(self._forms)

    def _forms(self, words: tuple[tuple[str, Tags], ...]) -> list[Form]:
        """The forms of a word, or of a phrase that a word rule names, likeliest first."""
        standard = " ".join(word for word, _ in words)
        tags = frozenset[str]().union(*(tags for _, tags in words))
        drafts: list[Draft] = []
        for text, probability, steps in self._choices(self._matcher.word(standard, tags), standard):
            if steps and steps[0].rule.final:
                drafts.append((text, probability, steps))
            elif steps or (len(words) == 1 and "-" not in text):
                changed = self._changed([(text, probability, steps)], tags)
                drafts += changed if steps or not self._rules.caution else self._cautious(changed, text, tags)
            else:
                parts = words if len(words) > 1 else [(part, tags) for part in text.split("-")]
                joint: list[Draft] = [(" " if len(words) > 1 else "-", 1.0, ())]
                pieces = [piece for part in parts for piece in (joint, self.forms((part,)))]
                drafts += self._joined([("", probability, ())], pieces[1:])
        return [Form(" ".join(text.split()), *rest) for text, *rest in self._best(drafts)]  # type: ignore[arg-type]

    def _cautious(self, drafts: list[Draft], standard: str, tags: Tags) -> list[Draft]:
        """A form that nobody was heard to say yields to those that were heard anywhere, or else to the word itself.

        It yields more where the word was heard more, since a new form is then less likely.
        """
        rule = next((rule for rule in self._matcher.word(standard, tags) if rule.counts and rule.final), None)
        heard = rule.counts if rule else {}
        kept = (1 - self._rules.caution) ** (1 + sum(map(len, heard.values())))
        known = [draft for draft in drafts if draft[0] in heard or draft[0] == standard]
        new = [draft for draft in drafts if draft not in known]
        freed = (1 - kept) * sum(probability for _, probability, _ in new)
        known += [(text, probability * kept, steps) for text, probability, steps in new]
        amounts = {v: sum(shares) for v, shares in rule.evidence.items()} if rule else {}
        if not (rule and (total := sum(amounts.values()))):
            return [*known, (standard, freed, ())] if freed else known
        shares = [(variant, freed * amount / total) for variant, amount in amounts.items()]
        return known + [(variant, share, (Step(rule, variant, share),)) for variant, share in shares if share]

    def _changed(self, drafts: list[Draft], tags: Tags) -> list[Draft]:
        """The drafts after inflection and the sound changes."""
        done: list[Draft] = []
        for sounds in (None, *self._matcher.passes):
            changed: list[Draft] = []
            for text, probability, steps in drafts:
                if sounds:
                    segments = sounds.segments(text, tags)
                else:
                    chain = self._matcher.ending(text, tags)
                    cut = len(text) - len(chain[0].standard) if chain else len(text)
                    segments = [(text[:cut], ()), (text[cut:], chain)]
                pieces = [
                    self._choices(chain, piece) if chain else [(piece, 1.0, ())] for piece, chain in segments
                ]
                for draft in self._joined([("", probability, steps)], pieces):
                    (done if draft[2] and draft[2][-1].rule.final else changed).append(draft)
            drafts = self._best(changed)
        return done + drafts

    def _joined(self, drafts: list[Draft], pieces: Iterable[Sequence[Draft]]) -> list[Draft]:
        for choices in pieces:
            least = drafts[0][1] * choices[0][1] * _NEGLIGIBLE
            drafts = [
                (text + piece, both, steps + more)
                for text, probability, steps in drafts
                for piece, share, more in choices
                if (both := probability * share) >= least
            ]
            if len(choices) > 1:
                drafts = sorted(drafts, key=itemgetter(1), reverse=True)[: self._beam]
        return drafts

    def _best(self, drafts: list[Draft]) -> list[Draft]:
        """The likeliest texts, each once."""
        merged: dict[str, Draft] = {}
        for text, probability, steps in sorted(drafts, key=itemgetter(1), reverse=True):
            _, earlier, first_steps = merged.get(text) or (text, 0.0, steps)
            merged[text] = text, earlier + probability, first_steps
        return sorted(merged.values(), key=itemgetter(1), reverse=True)[: self._beam]

    def _chain_choices(self, chain: Chain, standard: str) -> list[Draft]:
        """A rule with little evidence near the place is interpolated with the next one that matches.

        What the last one leaves stays unchanged, with no step.
        """
        rest = 1.0
        found: dict[tuple[str, bool], tuple[float, float, Rule]] = {}
        for rule in chain:
            variants, left = self._variants(rule)
            for variant, share in variants:
                total, most, source = found.get((variant, rule.final), (0.0, 0.0, rule))
                share *= rest
                found[variant, rule.final] = total + share, max(most, share), rule if share > most else source
            rest *= left
            if rest < _NEGLIGIBLE / 100:
                rest = 0
                break
        choices: list[Draft] = [
            (variant, total, (Step(rule, variant, total),))
            for (variant, _), (total, _, rule) in found.items()
        ]
        choices += [(standard, rest, ())] * (rest > 0)
        choices.sort(key=itemgetter(1), reverse=True)
        return [choice for choice in choices if choice[1] >= choices[0][1] * _NEGLIGIBLE or not choice[2]]

    def _rule_variants(self, rule: Rule) -> tuple[list[tuple[str, float]], float]:
        """Each variant's probability at the place, and what the rule leaves to others."""
        backoff, weights = 0.0, self._weights
        if rule.counts:
            backoff = self._rules.backoff
            amounts = [
                (v, sum(map(mul, map(weights.__getitem__, rule.counts[v]), shares)))
                for v, shares in rule.evidence.items()
            ]
        elif rule.atlas:
            survey = rule.atlas.interpolator
            shares = survey.at(coordinates([self.place])) if self.place else survey.layer.shares
            amounts = list(zip(survey.layer.variants, np.nansum(shares, axis=0).tolist(), strict=True))
            if np.isnan(shares).all():
                self.silent.append(rule)
        else:
            amounts = list(rule.variants.items())
        total = sum(amount for _, amount in amounts) + backoff
        return [(v, amount / total) for v, amount in amounts if amount > 0], backoff / total if total else 1.0

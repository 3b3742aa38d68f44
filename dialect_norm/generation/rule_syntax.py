"""The first line of a rule: `standard -> variant | variant / condition`."""

import re
from collections.abc import Mapping

from dialect_norm.core.folding import fold
from dialect_norm.generation.rules import EDGE, NOTHING, Context, Rule, SoundClass, word_key

_ARROW = re.compile(r"\s*(->|=>|→|⇒)\s*")
_PERCENT = re.compile(r"(.*?)\s+\(?(\d{1,3}(?:[.,]\d+)?)\s?%\)?")
_EXAMPLES = {
    "words": "immer -> immer | gäng",
    "inflection": "e -> ∅ | i / ADJ Weak",
    "sounds": "nd -> nd | ng / V _ V",
}


class Mistake(ValueError):
    """What is wrong with a line. The reader adds which line it is."""


def is_rule(line: str) -> bool:
    return bool(_ARROW.search(line))


def parse_rule(line: str, section: str, classes: Mapping[str, SoundClass]) -> Rule:
    parts = _ARROW.split(line)
    if len(parts) != 3 or not parts[0]:
        raise Mistake(f"a rule has one arrow, with the standard before it, as in: {_EXAMPLES[section]}")
    standard, arrow, rest = parts
    variants, slash, condition = rest.partition("/")
    rule = Rule(_standard(standard, section), _variants(variants, section), final=arrow in ("=>", "⇒"))
    if rule.final and section == "sounds":
        raise Mistake('"=>" ends the derivation of a word, so a sound rule has "->".')
    if slash and not condition.strip():
        raise Mistake(f'nothing follows the "/". Write a rule as: {_EXAMPLES[section]}')
    if section == "sounds" and slash:
        condition, _, tags = condition.partition("/")
        if condition.count("_") != 1:
            raise Mistake('a context has one "_" for the place of the sound, as in: V _ V')
        rule.left, rule.right = (_context(side, classes) for side in condition.split("_"))
        if EDGE in (*rule.left[1:], *rule.right[:-1]):
            raise Mistake(f'"{EDGE}" is the edge of the word, so nothing stands beyond it.')
        condition = tags
    elif "_" in condition.split() or EDGE in condition:
        raise Mistake(
            f"a context belongs in [sounds]. In [{section}], tags follow the slash, such as: ADJ Weak"
        )
    rule.tags = tuple(condition.replace(",", " ").split())
    if not rule.standard and not (rule.left or rule.right or rule.tags):
        raise Mistake(f"a rule for {NOTHING} inserts, so it needs a condition after a slash.")
    return rule


def variant_text(text: str, section: str) -> str:
    text = " ".join(text.split())
    text = text.removeprefix("-") if section == "inflection" else text
    return "" if text in (NOTHING, "0") else text


def _standard(text: str, section: str) -> str:
    if section == "words":
        if not (key := word_key(text)):
            raise Mistake(
                f'"{text}" is not a word or a phrase, so it would never match. Leave out signs and numbers.'
            )
        return key
    standard = fold(variant_text(text, section))
    if re.search(r"[\s|/,_#]", standard):
        raise Mistake(
            f'"{text}" is not one run of letters. Give each its own rule, with any context after a slash.'
        )
    if standard and text.lower() != text:
        raise Mistake(
            f'"{text}" has a capital. Rules read lower case, and a class can stand only in a context.'
        )
    return standard


def _variants(text: str, section: str) -> dict[str, float]:
    """Variants without a percentage share equally what the others leave."""
    if not text.strip():
        return {}
    plain = text.strip().split(" | ")
    # Most learned rules are so, and need none of the checks below.
    if "".join(plain).isalpha() and all(plain) and len(set(plain)) == len(plain):
        return dict.fromkeys(plain, 1 / len(plain))
    variants: dict[str, float | None] = {}
    for entry in map(str.strip, re.split(r"\||,\s", text)):
        given = _PERCENT.fullmatch(entry)
        variant = variant_text(given[1] if given else entry, section)
        if not entry or (not given and re.search(r"\s[\d(#]|%", entry)):
            raise Mistake(
                f'"{entry}" is not a variant. Write {NOTHING} for nothing, a share as in "gäng 30%", '
                "and a comment on a line of its own."
            )
        if variant in variants:
            raise Mistake(f'the variant "{variant or NOTHING}" stands twice.')
        variants[variant] = float(given[2].replace(",", ".")) / 100 if given else None
    shares = list(variants.values())
    rest = 1 - sum(filter(None, shares))
    if rest < -0.011 or (rest > 0.011 and None not in shares):
        raise Mistake(f"the shares add up to {1 - rest:.0%}, and not to 100%.")
    return {v: max(rest, 0) / shares.count(None) if share is None else share for v, share in variants.items()}


def _context(text: str, classes: Mapping[str, SoundClass]) -> Context:
    names = "".join(f"{re.escape(name)}|" for name in sorted(classes, key=len, reverse=True))
    parts: list[str | SoundClass] = []
    for part in re.findall(rf"{names}\{{[^{{}}]*\}}|\S", text):
        if part in classes:
            parts.append(classes[part])
        elif len(part) > 1 and (members := tuple(fold(part[1:-1]).replace(",", " ").split())):
            parts.append(SoundClass(f"{{{' '.join(members)}}}", members))
        elif part.isupper():
            known = ", ".join(classes) or "none"
            raise Mistake(
                f'there is no class "{part}". Define it under [classes], above this line. So far: {known}.'
            )
        elif len(part) > 1 or part in "{}()[]|,*+?":
            raise Mistake(
                f'"{part}" cannot stand in a context. It takes letters, classes, {EDGE}, and sets such as {{a e}}.'
            )
        else:
            parts.append(part)
    return tuple(parts)

"""Writing rules in the form that a linguist writes them in."""

from collections.abc import Iterator
from pathlib import Path

from dialect_norm.core.files import write_file
from dialect_norm.generation.rule_reading import FORMAT_VERSION, ORIGIN_SETTINGS
from dialect_norm.generation.rules import NOTHING, Rule, RuleSet

_HEADER = """\
# Rules for `dialect-norm dialectalize`. Under a rule, each variant has its counts at the places.
# Of the rules that fit, the most specific speaks first. "=>" gives a finished word, and ∅ is nothing."""


def write_rules(rules: RuleSet | str, path: str | Path, overwrite: bool = False) -> None:
    text = rules if isinstance(rules, str) else rules_text(rules)
    write_file(path, text, overwrite)


def rules_text(rules: RuleSet) -> str:
    survey = rules.survey
    settings = {
        "format": FORMAT_VERSION,
        "language": rules.language,
        **{setting: getattr(rules.origin, field, None) for setting, field in ORIGIN_SETTINGS.items()},
        "bandwidth": survey.bandwidth,
        "reach": survey.reach,
        "backoff": rules.backoff,
        "caution": rules.caution,
        "respell": ", ".join(map(" ".join, rules.respell.items())),
    }
    lines = [
        _HEADER,
        *(f"{name} = {' '.join(str(value).split())}" for name, value in settings.items() if value),
    ]
    names = [place.name for place in survey.places]
    points = [f"{p.latitude} {p.longitude}" if p.located else "?" for p in survey.places]
    sections = [
        ("classes", [f"{group.name} = {' '.join(group.members)}" for group in rules.classes]),
        ("places", [f"{name} = {point}" for name, point in zip(names, points, strict=True)]),
        ("speakers", [f"{speaker} = {place}" for speaker, place in survey.speakers.items()]),
    ]
    passes = [("sounds", sounds) for sounds in rules.sounds]
    for name, group in [("words", rules.words), ("inflection", rules.inflection), *passes]:
        sections.append((name, [line for rule in group for line in _rule_lines(rule, names)]))
    for name, body in sections:
        lines += ["", f"[{name}]", *body] if body else []
    return "\n".join(lines) + "\n"


def _rule_lines(rule: Rule, names: list[str]) -> Iterator[str]:
    shares = rule.variants or dict.fromkeys(rule.counts, 1.0)
    uneven = len(set(shares.values())) > 1
    variants = [(v or NOTHING) + f" {round(100 * share, 2):g}%" * uneven for v, share in shares.items()]
    yield rule.text(" | ".join(variants))
    for variant, counts in rule.counts.items():
        yield f"  {variant or NOTHING}: " + ", ".join(
            f"{names[n]} {count:.12g}" for n, count in counts.items()
        )
    if rule.atlas:
        yield f"  atlas = {rule.atlas.path}"
        yield from [f"  sites = {rule.atlas.sites}"] if rule.atlas.sites else []

"""From the standard language to the dialect of any place."""

from dialect_norm.generation.dialectalizer import Dialectalizer, RuleDialectalizer
from dialect_norm.generation.generated import Generated, GeneratedWord
from dialect_norm.generation.learning import learn_rules
from dialect_norm.generation.rule_reading import parse_rules, read_rules
from dialect_norm.generation.rule_writing import rules_text, write_rules
from dialect_norm.generation.rules import RuleSet

__all__ = [
    "Dialectalizer",
    "Generated",
    "GeneratedWord",
    "RuleDialectalizer",
    "RuleSet",
    "learn_rules",
    "parse_rules",
    "read_rules",
    "rules_text",
    "write_rules",
]

"""Finding a standard word's dialect forms."""

from dialect_norm.search.concordance import Hit, search
from dialect_norm.search.counts import VariantCount, count_variants
from dialect_norm.search.pattern import Pattern

__all__ = ["Hit", "Pattern", "VariantCount", "count_variants", "search"]

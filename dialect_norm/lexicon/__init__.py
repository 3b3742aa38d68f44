"""Inferring bilingual dictionaries from a graph of existing ones, and dialect dictionaries from a corpus."""

from typing import TYPE_CHECKING

from dialect_norm.core.lazy import on_first_use
from dialect_norm.lexicon.dialects import DialectDictionary
from dialect_norm.lexicon.dictionary import Dictionary, Entry, Lexicon
from dialect_norm.lexicon.readers.files import read_dictionaries, read_lemmas
from dialect_norm.lexicon.writing import write_lexicons

if TYPE_CHECKING:
    from dialect_norm.lexicon.evaluation.scoring import Score, curve, score
    from dialect_norm.lexicon.graph.graph import Graph
    from dialect_norm.lexicon.inference.induction import Inducer, Search

# A dialect dictionary needs none of these, nor the compiler and word lists that they load.
__getattr__ = on_first_use(
    __name__,
    dict.fromkeys(["Score", "curve", "score"], "evaluation.scoring")
    | dict.fromkeys(["Inducer", "Search"], "inference.induction")
    | {"Graph": "graph.graph"},
)

__all__ = [
    "DialectDictionary",
    "Dictionary",
    "Entry",
    "Graph",
    "Inducer",
    "Lexicon",
    "Score",
    "Search",
    "curve",
    "read_dictionaries",
    "read_lemmas",
    "score",
    "write_lexicons",
]

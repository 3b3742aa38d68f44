"""The choices of a character alignment. The command line reads them without loading numba."""

from dataclasses import dataclass
from enum import StrEnum

from dialect_norm.core.errors import DialectNormError


class Method(StrEnum):
    PMI_PLUS = "pmi-plus"  # pmi without chance vowel-consonant links, with adjacent identicals and digraphs
    LEVENSHTEIN = "levenshtein"
    LEVENSHTEIN_VOWELS = "levenshtein-vowels"
    PMI = "pmi"
    PMI_VOWELS = "pmi-vowels"
    LEARNED = "learned"
    UNIGRAM = "unigram"
    BIGRAM = "bigram"
    IBM1 = "ibm1"
    DIAGONAL = "diagonal"
    HMM = "hmm"
    EFLOMAL = "eflomal"


class Symmetrization(StrEnum):
    GROW_DIAG_FINAL_AND = "grow-diag-final-and"
    INTERSECTION = "intersection"
    UNION = "union"
    FORWARD = "forward"
    REVERSE = "reverse"


class Unit(StrEnum):
    """What an aligner sees at once. Links cross from word to word only in whole utterances."""

    WORD = "word"
    UTTERANCE = "utterance"


@dataclass(frozen=True)
class AlignSettings:
    """Each choice may be given as its name, such as `AlignSettings("hmm")`."""

    method: Method | str = Method.PMI_PLUS
    adjacent_identicals: bool = False
    digraphs: bool = False
    symmetrization: Symmetrization | str = Symmetrization.GROW_DIAG_FINAL_AND
    unit: Unit | str = Unit.WORD

    def __post_init__(self) -> None:
        for name, choices in (("method", Method), ("symmetrization", Symmetrization), ("unit", Unit)):
            if (value := getattr(self, name)) not in list(choices):
                raise DialectNormError(f'no {name} "{value}". The choices are: {", ".join(choices)}.')

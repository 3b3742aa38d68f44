"""Asking a person about a layer's words, and putting the answers into the files."""

from dialect_norm.formats.review_sheet.sheet import Question, write_sheet
from dialect_norm.review.apply import Outcome, apply_sheet
from dialect_norm.review.by_word import find_word_questions
from dialect_norm.review.coverage import Coverage, checked_words
from dialect_norm.review.questions import find_questions
from dialect_norm.review.sampling import Estimate, sample_questions

__all__ = [
    "Coverage",
    "Estimate",
    "Outcome",
    "Question",
    "apply_sheet",
    "checked_words",
    "find_questions",
    "find_word_questions",
    "sample_questions",
    "write_sheet",
]

"""Asking a person about the doubtful words, and putting the answers into the files."""

from dialect_norm.formats.review_sheet.sheet import Question, write_sheet
from dialect_norm.review.apply import Outcome, apply_sheet
from dialect_norm.review.questions import find_questions

__all__ = ["Outcome", "Question", "apply_sheet", "find_questions", "write_sheet"]

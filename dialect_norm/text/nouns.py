"""Capitals on nouns, for a standard language that has them."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from dialect_norm.core.result import Alternative, Token
from dialect_norm.text.casing import capitalize
from dialect_norm.text.noun_model import NounModel


class Nouns:
    """`weights` are the model's, by feature."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        self._model = NounModel(weights)
        self._alone = lru_cache(200_000)(self._without_context)

    def capitalize(self, tokens: Sequence[Token], writer_marks_nouns: bool) -> None:
        """Give a line's nouns their capitals."""
        words, forms = [token.dialect for token in tokens], [token.standard for token in tokens]
        for token, nouns in zip(tokens, self._model.find(words, forms, writer_marks_nouns), strict=False):
            if True in nouns:
                token.standard = " ".join(
                    capitalize(w) if noun else w
                    for w, noun in zip(token.standard.split(), nouns, strict=True)
                )
            if token.alternatives:
                kept = []
                for other in token.alternatives:
                    capitalized, form = self._alone(other.standard)
                    if capitalized != token.standard:
                        kept.append(other if form == other.standard else Alternative(form, other.confidence))
                token.alternatives = tuple(kept)

    def _without_context(self, form: str) -> tuple[str, str]:
        """The form with a capital, and as it is likelier to be written."""
        is_noun = " " not in form and self._model.own(form.casefold()) > 0
        return capitalize(form), capitalize(form) if is_noun else form

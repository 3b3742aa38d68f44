"""Capitals on nouns, for a standard language that has them."""

from collections.abc import Mapping, Sequence

from dialect_norm.core.result import Alternative, Token
from dialect_norm.text.casing import capitalize
from dialect_norm.text.noun_model import NounModel


class Nouns:
    """`weights` are the model's, by feature."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        self._model = NounModel(weights)

    def capitalize(self, tokens: Sequence[Token], writer_marks_nouns: bool) -> None:
        """Give a line's nouns their capitals."""
        words, forms = [token.dialect for token in tokens], [token.standard for token in tokens]
        for token, nouns in zip(tokens, self._model.find(words, forms, writer_marks_nouns), strict=False):
            if any(nouns):
                token.standard = " ".join(
                    capitalize(w) if noun else w
                    for w, noun in zip(token.standard.split(), nouns, strict=True)
                )
            if token.alternatives:
                token.alternatives = tuple(
                    Alternative(
                        capitalize(form)
                        if " " not in form and self._model.own(form.casefold()) > 0
                        else form,
                        share,
                    )
                    for form, share in token.alternatives
                    if capitalize(form) != token.standard
                )

"""What keeps a model from damaging text: the checks between its readings and a token."""

from functools import lru_cache
from typing import Any

from dialect_norm.models.base import Readings
from dialect_norm.text.letters import UsualLetters, keeps
from dialect_norm.text.reading import Reading

CREDIBLE = 0.15  # the least probability of a form that replaces a word
UNREAD = 0.5  # the most confidence in a word with a letter that the model cannot read


class Caution:
    """For a model of the default method, which has a `vocabulary` of the standard language."""

    def __init__(self, model: Any) -> None:
        info = model.info
        self.letters = UsualLetters(info.characters, model.vocabulary)
        self._restore = lru_cache(200_000)(self.letters.restore)
        self._known_words = model.known_words

    def checked(self, reading: Reading, readings: Readings, running: bool) -> Readings:
        """The readings, best first. In running text, the word itself leads if no other form is credible."""
        word = reading.model_input or ""
        if (reading.unknown or (running and "-" in word)) and word not in self._known_words:
            needed = reading.unknown + "-" * word.count("-") * running
            most = UNREAD if reading.unknown else 1.0
            readings = [(form, share * most) for form, share in readings if keeps(needed, form)]
        if not readings or (running and readings[0][1] < CREDIBLE):
            own = sum(share for form, share in readings if form == word)
            readings = [(word, own), *((form, share) for form, share in readings if form != word)]
        if reading.respelled:
            name = reading.word.letters[0].isupper()
            readings = [(self._restore(reading.respelled, form, name), share) for form, share in readings]
        return readings

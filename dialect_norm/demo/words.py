"""A text's result word by word, and the menu in which a word is corrected."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any, NamedTuple

from dialect_norm.demo import views
from dialect_norm.demo.messages import MAX_NAME
from dialect_norm.formats.review_sheet.cells import NOTHING as NO_FORM
from dialect_norm.review.questions import BELOW

NOTHING = "∅"
SHOWN_ALTERNATIVES, LEAST_SHOWN = 3, 0.02
# The least probability of each band, and its class in style.css. The first is where review starts to ask.
BANDS = ((BELOW, "sure"), (0.6, "likely"), (0.0, "doubtful"))


class Word(NamedTuple):
    given: str
    forms: Sequence[tuple[str, float]]  # with their probabilities, the chosen one first
    key: str = ""  # under which the browser keeps a correction, if the word can have one
    correction: str | None = None

    @property
    def form(self) -> str:
        return self.forms[0][0] if self.correction is None else self.correction

    def record(self, given: str, made: str) -> dict[str, Any]:
        (_, confidence), *others = self.forms
        alternatives = [{made: other, "confidence": round(share, 4)} for other, share in others]
        return {
            given: self.given,
            made: self.form,
            "confidence": round(confidence, 4) if self.correction is None else 1.0,
            "alternatives": alternatives,
        }


def words_html(text: str, words: Iterable[Word], measure: str, file: str) -> str:
    """The whole text, which is saved as `file`, and under it each word above its forms, coloured by probability."""
    words = [word for word in words if any(map(str.isalnum, word.given))]
    limits = (f"{BANDS[0][0]:.0%} or more", f"{BANDS[1][0]:.0%} to {BANDS[0][0]:.0%}", "less")
    bands = dict(zip((band for _, band in BANDS), limits, strict=True))
    if any(word.correction is not None for word in words):
        bands["yours"] = "yours"
    legend = "".join(f'<span><i class="{band}"></i>{limit}</span> ' for band, limit in bands.items())
    if not all(word.form for word in words):
        legend += f"<span>{NOTHING}: joined to the word before it, or left out.</span> "
    hint = "Click a word to correct it. " * any(word.key for word in words)
    return (
        views.copyable(f'<p class="dn-text" dir="auto">{escape(text)}</p>', file)
        + f'<div class="dn-words">{"".join(map(_card, words))}</div>'
        + f'<p class="dn-legend">{hint}{escape(measure)}: {legend}</p>'
    )


def band_of(probability: float) -> str:
    return next(name for least, name in BANDS if probability >= least)


def _card(word: Word) -> str:
    (_, confidence), *others = word.forms
    band, mark = band_of(confidence), f"{confidence:.0%}"
    if word.correction is not None:
        band, mark, others = "yours", "✓", []
    alternatives = "".join(
        f'<span class="dn-other">{escape(other or NOTHING)} <small>{share:.0%}</small></span>'
        for other, share in others[:SHOWN_ALTERNATIVES]
        if share >= LEAST_SHOWN
    )
    face = (
        f'<span class="dn-given">{escape(word.given)}</span>'
        f'<span class="dn-form"><b>{escape(word.form or NOTHING)}</b> <small>{mark}</small></span>{alternatives}'
    )
    if not word.key:
        return f'<div class="dn-word {band}"><div class="dn-face">{face}</div></div>'
    return (
        f'<details class="dn-word {band}" name="dn-word"><summary class="dn-face">{face}</summary>'
        f"{_menu(word)}</details>"
    )


def _menu(word: Word) -> str:
    """The model's own form takes a correction back."""
    offered = "".join(
        form_button(
            word.key, (form or NO_FORM) * bool(rank), form, f" <small>{escape(views.percent(share))}</small>"
        )
        for rank, (form, share) in enumerate(word.forms)
    )
    return f'<div class="dn-menu">{offered}{correction_field(word.key, word.given)}</div>'


def form_button(key: str, answer: str, form: str, after: str = "") -> str:
    face = escape(form or NOTHING) + after
    return f'<button type="button" data-key="{key}" value="{escape(answer)}">{face}</button>'


def correction_field(key: str, given: str) -> str:
    return (
        f'<input type="text" data-key="{key}" maxlength="{MAX_NAME}" placeholder="Type a form" dir="auto" '
        f'aria-label="The right form of {escape(given)}" autocapitalize="off" autocomplete="off" spellcheck="false">'
    )

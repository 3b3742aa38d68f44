"""Answers as HTML. Every text is escaped here, or by the library that draws it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, NamedTuple

from dialect_norm.dialectometry import Table
from dialect_norm.dialectometry.reporting.pages import blocks_html
from dialect_norm.review.questions import BELOW

NOTHING = "∅"
SHOWN_ALTERNATIVES, LEAST_SHOWN = 3, 0.02
# The least probability of each band, and its class in style.css. The first is where review starts to ask.
BANDS = ((BELOW, "sure"), (0.6, "likely"), (0.0, "doubtful"))


@dataclass(frozen=True)
class Answer:
    """The API gives `data`. The page shows `panes`, a piece of HTML for each output, and only it draws them."""

    data: Any
    panes: Callable[[], Sequence[str]]


class Word(NamedTuple):
    given: str
    forms: Sequence[tuple[str, float]]  # with their probabilities, the chosen one first

    def record(self, given: str, made: str) -> dict[str, Any]:
        (form, confidence), *others = self.forms
        alternatives = [{made: other, "confidence": round(share, 4)} for other, share in others]
        return {
            given: self.given,
            made: form,
            "confidence": round(confidence, 4),
            "alternatives": alternatives,
        }


def words_html(text: str, words: Iterable[Word], measure: str) -> str:
    """The whole text, and under it each word above its forms, coloured by the probability of the first."""
    limits = (f"{BANDS[0][0]:.0%} or more", f"{BANDS[1][0]:.0%} to {BANDS[0][0]:.0%}", "less")
    legend = "".join(
        f'<span><i class="{band}"></i>{words}</span> ' for (_, band), words in zip(BANDS, limits, strict=True)
    )
    return (
        f'<p class="dn-text" dir="auto">{escape(text)}</p><div class="dn-words">{"".join(map(_word, words))}</div>'
        f'<p class="dn-legend">{escape(measure)}: {legend}</p>'
    )


def _word(word: Word) -> str:
    (form, confidence), *others = word.forms
    if not any(map(str.isalnum, word.given)):
        return ""
    band = next(name for least, name in BANDS if confidence >= least)
    alternatives = "".join(
        f'<span class="dn-other">{escape(other or NOTHING)} <small>{share:.0%}</small></span>'
        for other, share in others[:SHOWN_ALTERNATIVES]
        if share >= LEAST_SHOWN
    )
    return (
        f'<div class="dn-word {band}"><span class="dn-given">{escape(word.given)}</span>'
        f'<span class="dn-form"><b>{escape(form or NOTHING)}</b> <small>{confidence:.0%}</small></span>'
        f"{alternatives}</div>"
    )


def table_html(table: Table, title: str = "") -> str:
    """A long table is not folded, as in a report, and scrolls instead."""
    return heading(title) + "".join(blocks_html([table])).replace("<details>", "<details open>", 1)


def heading(title: str) -> str:
    return f"<h3>{escape(title)}</h3>" if title else ""


def note(*sentences: str) -> str:
    return "".join(f'<p class="dn-note">{escape(text)}</p>' for text in sentences if text)


def fault(message: str) -> str:
    return f'<p class="dn-fault" role="alert">{escape(message)}</p>'


def command(line: str) -> str:
    """How to do on one's own corpus what the tab does."""
    return f'<p class="dn-command">With your own data: <code>dialect-norm {escape(line)}</code></p>'


def percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.005 else "<1%"

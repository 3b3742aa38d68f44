"""The forms of the Transcript tab: the tiers or columns to pick, and the words to answer."""

import re
from collections.abc import Mapping, Sequence
from html import escape

from dialect_norm.core.progress import counted
from dialect_norm.demo import views
from dialect_norm.demo.transcripts.layering import Upload
from dialect_norm.demo.transcripts.reviewing import DEPENDS, RIGHT, Row
from dialect_norm.demo.words import NOTHING, band_of, correction_field, form_button
from dialect_norm.formats.review_sheet.cells import NOTHING as NO_FORM
from dialect_norm.formats.review_sheet.position import Everywhere

STORE = "answers"
SAMPLE_CHARACTERS = 60
SHOWN_OCCURRENCES = 100  # of a word
_MARKED = re.compile("(^| )«([^«»]*)»")
_HOW = (
    "The words that are likeliest to hold errors come first, and an answer goes to every occurrence. Type the right "
    f"form, or {NO_FORM} for none. Enter goes to the next word, and in an empty field it marks the word as right."
)


def pick_key(upload: Upload, name: str) -> str:
    return views.field_key(upload.transcript.parts[-2:], name)


def picker_html(upload: Upload, choices: Mapping[str, str], is_needed: bool) -> str:
    boxes = "".join(
        _box(
            pick_key(upload, name),
            "x",
            f"<b>{escape(name)}</b> <span>{escape(text[:SAMPLE_CHARACTERS])}</span>",
        )
        for name, text in choices.items()
    )
    kind = "tiers" if upload.has_tiers else "columns"
    question = f"Which {kind} hold the dialect speech?" if is_needed else f"Pick other {kind}"
    html = f'<details class="dn-picker"{" open" * is_needed}><summary>{question}</summary>{boxes}</details>'
    return views.form(STORE, html) * (is_needed or len(choices) > 1)


def rows_html(rows: Sequence[Row], left_out: int) -> str:
    if not rows:
        return views.note("No word is left to check.")
    more = f"{counted(left_out, 'more word')} can be checked: add the sheet of your answers to the upload."
    html = f'<ol class="dn-rows" tabindex="-1">{"".join(map(_row, rows))}</ol>'
    return (
        views.heading("Words to check")
        + views.note(_HOW)
        + views.form(STORE, html)
        + views.note(more * bool(left_out))
    )


def _row(row: Row) -> str:
    """The occurrences lie inside their word's item, so that no other row moves when they come."""
    question, is_by_word = row.question, isinstance(row.question.place, Everywhere)
    count = f" <small>{question.count:,}×</small>" if is_by_word else ""
    contexts = [
        f"{escape(question.left)} <b>{escape(question.dialect)}</b> {escape(question.right)}",
        *(_MARKED.sub(r"\1<b>\2</b>", escape(text), 1) for text in question.more_contexts),
    ]
    alternatives = "".join(form_button(row.key, form or NO_FORM, form) for form in question.alternatives)
    occurrences = "".join(map(_row, row.occurrences[:SHOWN_OCCURRENCES]))
    if len(row.occurrences) > SHOWN_OCCURRENCES:
        rest = views.note(f"These are the least sure. The sheet has all {len(row.occurrences):,}.")
        occurrences += f"<li>{rest}</li>"
    marks = _box(row.key, RIGHT, "right") + _box(row.key, DEPENDS, "depends on context") * is_by_word
    return (
        f'<li><div class="dn-row {band_of(question.confidence or 0)}">'
        f'<div><span class="dn-given">{escape(question.dialect)}</span> → '
        f'<span class="dn-form"><b>{escape(question.suggestion or NOTHING)}</b></span>{count}</div>'
        f'<div class="dn-contexts" dir="auto">{"".join(map(_paragraph, contexts))}</div>'
        f'<div class="dn-buttons">{correction_field(row.key, question.dialect)}{alternatives}</div>'
        f"<div>{marks}</div></div><ol>{occurrences}</ol></li>"
    )


def _paragraph(context: str) -> str:
    return "<p>" + re.sub(r"</b> (?=[.,:;!?])", "</b>", context) + "</p>"


def _box(key: str, value: str, label: str) -> str:
    return f'<label><input type="checkbox" data-key="{key}" value="{value}"> {label}</label>'

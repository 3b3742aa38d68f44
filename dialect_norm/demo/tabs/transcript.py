"""Transcript: an uploaded file gets its standard layer, is reviewed by word, and comes back corrected."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import gradio as gr

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.progress import collected_notices
from dialect_norm.demo import views
from dialect_norm.demo.messages import answered, sentence, typed
from dialect_norm.demo.page import SLOW, Page, pane, stored
from dialect_norm.demo.places import PlaceField, label_for, model_places, suggestions
from dialect_norm.demo.transcripts import forms
from dialect_norm.demo.transcripts.layering import Upload, add_layer
from dialect_norm.demo.transcripts.reviewing import Corrected, Review, Row, is_answered
from dialect_norm.demo.uploads import PROMISE, Uploads
from dialect_norm.demo.variety import Variety, normalizer_of
from dialect_norm.formats.parsing.code_pages import expecting
from dialect_norm.review import find_questions, write_sheet

_ABOUT = (
    "Upload a file from ELAN, Praat or EXMARaLDA, TEI, CoNLL-U, a spreadsheet or plain text. It gets a standard "
    "layer, whose words you can correct here. To go on with earlier work, add its filled-in sheet."
)


class Transcripts:
    """The tab's actions."""

    def __init__(self, uploads: Uploads) -> None:
        self._uploads = uploads

    def normalize_file(
        self, variety: Variety, file: str | None, place: str | None = None, tier: str = "", encoding: str = ""
    ) -> tuple[list[str], list[str]]:
        """A transcript with its standard layer, a review sheet of its doubtful words, and notes on both."""
        with self._opened(variety, [file] if file else [], encoding) as upload:
            folder, (label, notes) = self._uploads.result_folder(), label_for(variety, place)
            picks, work = upload.named(typed(tier)), self._uploads.work_folder(upload.transcript)
            with collected_notices() as notices:
                layered = add_layer(normalizer_of(variety), upload, picks, label, work)
            questions = []
            for reading in layered.readings:
                with collected_notices() as summary:
                    questions += find_questions(
                        layered.source, normalizer_of(variety), reading, dialect=label
                    )
                notices += summary[-1:]
        write_sheet(sheet := folder / f"{upload.transcript.stem}-review.xlsx", questions)
        return [shutil.copy(layered.file, str(folder)), str(sheet)], [*notes, *map(sentence, notices)]

    def review_file(
        self,
        variety: Variety,
        files: list[str] | None,
        answers: dict[str, str] | None = None,
        place: str | None = None,
        tier: str = "",
        encoding: str = "",
    ) -> tuple[list[str], dict[str, Any]]:
        """A transcript, perhaps with filled-in sheets, comes back with its layer, its sheet by word, and the rows.

        Ask again with `answers` by the rows' ids: a correction, = for right, or ? for depends on context.
        """
        if not isinstance(answers := answers or {}, dict):
            raise DialectNormError("Give each answer under the id of its row.")
        with self._opened(variety, files, encoding) as upload:
            given = {key: typed(answer) for key, answer in answers.items()}
            review, made = self._reviewed(variety, upload, upload.named(typed(tier)), place, given)
        keys = {each.key for row in made.rows for each in (row, *row.occurrences)}
        if unknown := sorted(given.keys() - keys):
            raise DialectNormError(f'No row has the id "{unknown[0]}". Ask without answers to get the rows.')
        notes = list(map(sentence, (*dict.fromkeys(review.notes), *made.outcome.faults, _progress(made))))
        return [str(path) for path in (made.file, made.sheet) if path], {
            "rows": list(map(_record, made.rows)),
            "notes": notes,
        }

    def panes(
        self, variety: Variety, files: list[str] | None, place: str, encoding: str, answers: str
    ) -> list[str]:
        """The downloads, the tiers to pick, and the words to check."""
        if not files:
            return ["", "", ""]
        given = answered(answers)
        with self._opened(variety, files, encoding) as upload:
            choices, is_unclear = self._uploads.remember([upload.transcript], upload.choices, upload.encoding)
            picks = [name for name in choices if forms.pick_key(upload, name) in given]
            picker = forms.picker_html(upload, choices, is_unclear)
            if is_unclear and not picks:
                return ["", picker, ""]
            try:
                review, made = self._reviewed(variety, upload, picks, place, given)
            except DialectNormError as error:  # The pick may be its cause, and must stay to be changed.
                return [views.fault(sentence(str(error))), picker, ""]
        links = {made.file: "with its standard layer and your corrections"}
        links |= {made.sheet: "your answers, to train on or to go on with"} if made.sheet else {}
        return [
            views.downloads(links)
            + "".join(views.fault(sentence(fault)) for fault in made.outcome.faults)
            + views.note(_progress(made), *map(sentence, dict.fromkeys(review.notes))),
            picker,
            forms.rows_html(made.rows, review.left_out),
        ]

    @contextmanager
    def _opened(self, variety: Variety, files: Sequence[str] | None, encoding: str) -> Iterator[Upload]:
        """Inside the block, a file from Windows is read in the code page of the language."""
        if not files:
            raise DialectNormError("Upload a transcript first.")
        paths, codec = self._uploads.paths(files), typed(encoding) or None
        with expecting(lambda: [normalizer_of(variety).info.language]):
            yield self._uploads.remember(paths, lambda: Upload.of(paths, codec), codec)

    def _reviewed(
        self,
        variety: Variety,
        upload: Upload,
        picks: Sequence[str],
        place: str | None,
        answers: Mapping[str, str],
    ) -> tuple[Review, Corrected]:
        label = typed(place) or None
        review = self._uploads.remember(
            [upload.transcript],
            lambda: Review(variety, upload, picks, label, self._uploads.work_folder(upload.transcript)),
            (variety, upload, label, *picks),
        )
        return review, review.corrected(answers, self._uploads.result_folder())


def _progress(made: Corrected) -> str:
    done = sum(is_answered(row.question) for row in made.rows)
    return f"Rows answered: {done:,} of {len(made.rows):,}. Words corrected: {made.outcome.corrected:,}."


def _record(row: Row) -> dict[str, Any]:
    names = "dialect", "suggestion", "count", "confidence", "alternatives", "left", "right"
    fields = {name: getattr(row.question, name) for name in names}
    return {"id": row.key, **fields, "occurrences": list(map(_record, row.occurrences))}


def _start(variety: Variety) -> tuple[object, ...]:
    return "", suggestions("transcript", model_places(variety)), ""


def lay_out(page: Page, tab: gr.Tab) -> None:
    pane("transcript-about", views.note(f"{_ABOUT} {PROMISE}"))
    with gr.Row():
        with gr.Column():
            upload, uploaded = page.upload("Transcript", "transcript")
            with gr.Row():
                place = PlaceField("transcript", "Where it is from (optional)")
                encoding = gr.Textbox(
                    "", label="Encoding", placeholder="Found by itself", max_lines=1, elem_id="encoding"
                )
        with gr.Column():
            result, picker = pane("downloads"), pane("tiers")
    rows = pane("questions")
    pane("transcript-command", views.command("review interviews/ --model fin --by-word -o sheet.xlsx"))
    actions, panes = Transcripts(page.uploads), [result, picker, rows]
    triggers = [page.follow(tab, _start, [*place.controls, encoding]), uploaded, *place.triggers]
    triggers += [place.box.blur, encoding.submit, encoding.blur, *(shown.submit for shown in panes)]
    page.show(actions.panes, triggers, [upload, place.box, encoding, stored(forms.STORE)], panes, SLOW, list)
    reading = [place.box, gr.Textbox("", visible=False), encoding]
    outputs = [gr.File(file_count="multiple", visible=False), gr.JSON(visible=False)]
    page.endpoint(actions.normalize_file, [gr.File(visible=False), *reading], outputs, SLOW)
    page.endpoint(actions.review_file, [upload, gr.JSON(visible=False), *reading], outputs, SLOW)

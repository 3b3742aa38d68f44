"""The Normalize tab's lower half: an uploaded transcript, its new layer and its review sheet."""

import re
from dataclasses import replace
from pathlib import Path

import gradio as gr

from dialect_norm.annotate import Annotator
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.progress import collected_notices
from dialect_norm.demo import views
from dialect_norm.demo.messages import sentence, typed
from dialect_norm.demo.page import SLOW, Page, pane
from dialect_norm.demo.uploads import PROMISE
from dialect_norm.demo.variety import Variety, normalizer_of
from dialect_norm.formats import ReadOptions, Source
from dialect_norm.formats.extensions import TWO_FILES
from dialect_norm.formats.stream import Stream
from dialect_norm.formats.tables.files import TABLES
from dialect_norm.review import find_questions, write_sheet

MAX_WORDS = 100_000
_WORD = re.compile(r"\w+")
_ABOUT = (
    "ELAN, Praat, EXMARaLDA, TEI, CoNLL-U, a spreadsheet or plain text. You get it back with a standard layer, "
    f"and a sheet of the words to check. {PROMISE}"
)


def add_layer(
    variety: Variety, source: Path, folder: Path, place: str, tier: str, encoding: str
) -> tuple[list[Path], list[str]]:
    """The transcript with its layer and the review sheet, both in `folder`, and what there is to tell."""
    options = ReadOptions(encoding=encoding or None)
    format = Stream(source, options).format
    if tier and format in TABLES:
        options = replace(options, column=tier)
    elif tier:
        options = replace(options, tiers=[name.strip() for name in tier.split(",")])
    [document] = Source(source, options, layer="none").documents()
    words = sum(len(_WORD.findall(text)) for segment in document.segments for text in segment.dialect)
    if words > MAX_WORDS:
        raise DialectNormError(
            f"{source.name}: has {words:,} words, and the limit here is {MAX_WORDS:,}. The command has none."
        )
    layered, sheet = folder / f"{source.stem}-standard{source.suffix}", folder / f"{source.stem}-review.xlsx"
    with collected_notices() as notices:
        Annotator(normalizer_of(variety), options, place or None).annotate(source, layered)
    # A sheet names the file that it corrects. Plain text has its layer in a second file, and names the first.
    reviewed = source if format in TWO_FILES else layered
    with collected_notices() as summary:
        write_sheet(sheet, find_questions(reviewed, normalizer_of(variety), options, dialect=place or None))
    return [layered, sheet], [sentence(line) for line in (*notices, summary[-1])]


def add_section(page: Page, place: gr.Dropdown) -> None:
    def normalize_file(
        variety: Variety, file: str | None, place: str | None = None, tier: str = "", encoding: str = ""
    ) -> tuple[list[str], list[str]]:
        """A transcript with its new standard layer and its review sheet, and notes on both."""
        if not file:
            raise DialectNormError("Upload a transcript first.")
        [source], choices = page.uploads.paths([file]), map(typed, (place, tier, encoding))
        files, notes = add_layer(variety, source, page.uploads.result_folder(), *choices)
        return list(map(str, files)), notes

    pane("transcript-about", views.heading("A whole transcript") + views.note(_ABOUT))
    with gr.Row():
        upload = gr.File(label="Transcript", height=170, elem_id="transcript")
        with gr.Column():
            with gr.Row():
                tier = gr.Textbox("", label="Tier or column", placeholder="Found by itself", elem_id="tier")
                encoding = gr.Textbox("", label="Encoding", placeholder="If not Unicode: cp1252")
            button = gr.Button("Add a standard layer", variant="primary")
        with gr.Column():
            files = gr.File(
                label="Downloads", file_count="multiple", interactive=False, height=170, elem_id="downloads"
            )
            notes = pane("transcript-notes")
    inputs = [upload, place, tier, encoding]
    page.show(
        normalize_file,
        [button.click],
        inputs,
        [notes, files],
        SLOW,
        lambda made: (views.note(*made[1]), made[0]),
    )
    page.endpoint(normalize_file, inputs, [files, gr.JSON(visible=False)], SLOW)

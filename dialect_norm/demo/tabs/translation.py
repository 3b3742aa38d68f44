"""The Dictionary tab's lower half: translation candidates from a graph of dictionaries."""

from collections.abc import Sequence
from pathlib import Path
from threading import Lock

import gradio as gr

from dialect_norm import lexicon
from dialect_norm.core.downloads import is_local, read_pins
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.progress import collected_notices
from dialect_norm.demo import views
from dialect_norm.demo.messages import sentence, typed
from dialect_norm.demo.page import SLOW, Page, pane
from dialect_norm.demo.uploads import PROMISE
from dialect_norm.demo.views import Answer
from dialect_norm.dialectometry import Table
from dialect_norm.lexicon.graph import apertium
from dialect_norm.lexicon.writing import COLUMNS, lexicon_rows

_ABOUT = (
    "Dictionaries that share languages imply translations that none of them has. Upload two or more: Apertium's "
    ".dix, FreeDict's TEI, or tables of words and translations, named by their languages as in eng-spa.tsv."
)


class Translations:
    """The dictionaries that serve a visitor who uploads none: the user's, or Apertium's if they are here."""

    def __init__(self, paths: Sequence[Path] = ()) -> None:
        # The user's are read now, so that a fault shows at the command line.
        self._inducer, self._lock = _read(paths) if paths else None, Lock()
        pins = [pin for pin in read_pins(apertium.PINS) if pin.repository == apertium.REPOSITORY]
        self.is_apertium = not paths and all(map(is_local, pins))

    @property
    def about(self) -> str:
        if self.is_apertium:
            return "With no upload, Apertium's dictionaries (GNU GPL) are used. The first look-up reads them all."
        return "With no upload, this server's own dictionaries are used." if self._inducer else ""

    def inducer(self) -> "lexicon.Inducer":
        with self._lock:
            if self._inducer is None and self.is_apertium:
                self._inducer = _read(apertium.apertium_files())
        if self._inducer is None:
            raise DialectNormError("Upload dictionaries first. This server has none of its own.")
        return self._inducer


def _read(paths: Sequence[Path]) -> "lexicon.Inducer":
    return lexicon.Inducer(lexicon.Graph.read(paths))


def add_section(page: Page, translations: Translations) -> None:
    def translate(word: str, source: str, target: str = "", files: list[str] | None = None) -> Answer:
        """A word's translations, given and inferred, with their evidence. Languages are codes, such as spa."""
        word, source, target = typed(word, "a word"), typed(source, "the word's language"), typed(target)
        with collected_notices() as notices:
            if files:
                paths = page.uploads.paths(files)
                inducer = page.uploads.remember(paths, lambda: _read(paths))
            else:
                inducer = translations.inducer()
            found = Table.of(COLUMNS, lexicon_rows(inducer.look_up(word, source, [target] * bool(target))))
        found.rows.sort(
            key=lambda row: (row[COLUMNS.index("target_language")], -row[COLUMNS.index("confidence")])
        )
        shown = Table(
            ["language", "translation", "part of speech", "confidence", "evidence"],
            found.only("target_language", "target", "pos", "confidence", "evidence").rows,
        )
        html = views.table_html(shown) if shown.rows else views.note(f"No translation of “{word}” was found.")
        return Answer(found.records(), lambda: [html + views.note(*map(sentence, notices))])

    about = f"{_ABOUT} {translations.about} {PROMISE}"
    pane("translation-about", views.heading("Translation candidates") + views.note(about))
    with gr.Row():
        with gr.Column(scale=5):
            files, uploaded = page.upload("Dictionaries", "dictionaries")
            with gr.Row():
                asked = gr.Textbox(label="Word", min_width=100, elem_id="source-word")
                source = gr.Textbox(label="From", placeholder="eng", min_width=80, elem_id="source-code")
                target = gr.Textbox("", label="Into", placeholder="all", min_width=80, elem_id="target-code")
            button = gr.Button("Find translations", variant="primary")
        with gr.Column(scale=6):
            candidates = pane("candidates")
    inputs = [asked, source, target, files]
    page.restore(
        {asked: "perro" * translations.is_apertium, source: "spa" * translations.is_apertium, target: ""}
    )
    page.action(
        translate, [button.click, asked.submit, source.submit, target.submit], inputs, [candidates], SLOW
    )
    page.empty(uploaded, [candidates])

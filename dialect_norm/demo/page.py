"""What the tabs share: the chosen language, and the wiring of an action to the page and to the API."""

import inspect
import logging
from collections.abc import Callable, Sequence
from typing import Any

import gradio as gr

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.progress import collected_notices
from dialect_norm.demo import views
from dialect_norm.demo.messages import sentence
from dialect_norm.demo.uploads import Uploads
from dialect_norm.demo.variety import Variety
from dialect_norm.demo.views import Answer

Trigger = Callable[..., Any]
Queue = dict[str, Any]

# Files have a queue of their own, so that a long one keeps no sentence waiting.
QUICK: Queue = {"concurrency_id": "quick", "concurrency_limit": 8}
SLOW: Queue = {"concurrency_id": "files", "concurrency_limit": 2}
_PRIVATE: dict[str, Any] = {"api_visibility": "private", "trigger_mode": "always_last"}
_UNSEEN: dict[str, Any] = {"show_progress": "hidden", **_PRIVATE, **QUICK}


class Page:
    """A tab's functions take the variety first. The page and the API give its name, as `language`."""

    def __init__(self, blocks: gr.Blocks, varieties: dict[str, Variety], uploads: Uploads) -> None:
        self.varieties, self.uploads, self._load = varieties, uploads, blocks.load
        choices = [(variety.title, name) for name, variety in varieties.items()]
        self.language = gr.Radio(
            choices, value=choices[0][1], label="Language", container=False, elem_id="language"
        )
        self._open: gr.State | None = None

    def follow(
        self, tab: gr.Tab, start: Callable[[Variety], Sequence[Any]], controls: Sequence[Any]
    ) -> Trigger:
        """Give the controls `start`'s values when the tab is first seen in a language. The trigger comes then."""
        opening = [tab.select] if self._open else [tab.select, self._load]
        self._open, shown = self._open or gr.State(tab.id), gr.State()

        def update(language: str, before: str | None, open_tab: str | int | None = tab.id) -> Any:
            if open_tab != tab.id or language == before:
                return gr.skip()
            values = _attempt(lambda: start(self.varieties[language]), lambda _: [gr.skip()] * len(controls))
            return dict(zip([shown, *controls], [language, *values], strict=True))

        tab.select(lambda: tab.id, None, self._open, **_UNSEEN)
        gr.on(opening, update, [self.language, shown], [shown, *controls], **_UNSEEN)
        self.language.change(update, [self.language, shown, self._open], [shown, *controls], **_UNSEEN)
        return shown.change

    def prepare(
        self, function: Callable[..., Any], trigger: Trigger, inputs: Sequence[Any], control: Any
    ) -> Trigger:
        """Give a control its value. The trigger comes then, and the action that follows tells of any fault."""
        served, inputs = self._served(function, inputs, lambda value: value, lambda _: gr.skip())
        done = gr.State(0)
        trigger(
            lambda count, *given: (count + 1, served(*given)), [done, *inputs], [done, control], **_UNSEEN
        )
        return done.change

    def chips(self, label: str, target: gr.Textbox) -> tuple[gr.Radio, Trigger]:
        """Examples to click. The trigger comes once the example stands in `target`."""
        radio = gr.Radio(label=label, container=False, elem_classes="dn-chips")
        target.input(None, None, radio, js="() => null", api_visibility="private")
        return radio, self.prepare(lambda example: example, radio.input, [radio], target)

    def action(
        self,
        function: Callable[..., Answer],
        triggers: Sequence[Trigger],
        inputs: Sequence[Any],
        panes: Sequence[gr.HTML],
        queue: Queue = QUICK,
    ) -> None:
        """Draw the answer in the panes, and give its data at an API endpoint that is named after the function."""
        self.show(function, triggers, inputs, panes, queue, lambda answer: answer.panes())
        self.endpoint(function, inputs, [gr.JSON(visible=False)], queue, lambda answer: answer.data)

    def show(
        self,
        function: Callable[..., Any],
        triggers: Sequence[Trigger],
        inputs: Sequence[Any],
        outputs: Sequence[Any],
        queue: Queue,
        values: Callable[[Any], Sequence[Any]],
    ) -> None:
        """A fault takes the place of the first output, and empties the rest, so that no old answer stays."""

        def failed(message: str) -> dict[Any, Any]:
            emptied = {output: "" if isinstance(output, gr.HTML) else None for output in outputs}
            return emptied | {outputs[0]: views.fault(message)}

        served, inputs = self._served(
            function, inputs, lambda result: dict(zip(outputs, values(result), strict=True)), failed
        )
        gr.on(triggers, served, inputs, outputs, show_progress="minimal", **_PRIVATE, **queue)

    def endpoint(
        self,
        function: Callable[..., Any],
        inputs: Sequence[Any],
        outputs: Sequence[Any],
        queue: Queue = QUICK,
        values: Callable[[Any], Any] = lambda result: result,
    ) -> None:
        def failed(message: str) -> None:
            raise gr.Error(message, print_exception=False)

        served, inputs = self._served(function, inputs, values, failed)
        about: dict[str, Any] = {"api_name": function.__name__, "api_description": inspect.getdoc(function)}
        gr.Button(visible=False).click(served, inputs, outputs, **about, **queue)

    def _served(
        self,
        function: Callable[..., Any],
        inputs: Sequence[Any],
        finish: Callable[[Any], Any],
        failed: Callable[[str], Any],
    ) -> tuple[Callable[..., Any], list[Any]]:
        parameters = list(inspect.signature(function).parameters.values())
        by_language = bool(parameters) and parameters[0].name == "variety"

        def served(*given: Any) -> Any:
            def work() -> Any:
                if by_language and given[0] not in self.varieties:
                    raise DialectNormError(f"Choose a language: {', '.join(self.varieties)}.")
                return finish(
                    function(self.varieties[given[0]], *given[1:]) if by_language else function(*given)
                )

            return _attempt(work, failed)

        if by_language:
            parameters[0] = parameters[0].replace(name="language", annotation=str)
        served.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        return served, [*[self.language] * by_language, *inputs]


def _attempt(work: Callable[[], Any], failed: Callable[[str], Any]) -> Any:
    """Notices and a visitor's own faults quote their text, so neither reaches the server's log."""
    try:
        with collected_notices():
            return work()
    except DialectNormError as error:
        message = sentence(str(error))
    except Exception:
        logging.getLogger(__name__).exception("A request failed.")
        message = "Something went wrong on the server. Try another input."
    return failed(message)


def pane(name: str, html: str = "") -> gr.HTML:
    return gr.HTML(html, elem_id=name, elem_classes="dn-pane", apply_default_css=False, js_on_load=None)


def open_list(label: str, name: str) -> gr.Dropdown:
    """Its choices depend on the language, so it is the action that checks the value."""
    return gr.Dropdown(label=label, allow_custom_value=True, num_choices_shown=None, scale=2, elem_id=name)


def offered(choices: Sequence[Any], chosen: Any = None) -> dict[str, Any]:
    return gr.update(choices=list(choices), value=chosen)


def first_example(examples: Sequence[str]) -> tuple[str, dict[str, Any]]:
    """The values of a text box and of its chips."""
    first = examples[0] if examples else None
    return first or "", offered(examples, first)

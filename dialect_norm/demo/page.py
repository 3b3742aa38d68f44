"""What the tabs share: the chosen language, and the wiring of an action to the page and to the API."""

import inspect
import json
import logging
from collections.abc import Callable, Sequence
from html import escape
from typing import Any, Literal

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
    """A tab's functions take the variety first. The page and the API give its name, as `language`.

    A visitor's work is kept in their browser by `scripts/memory.js`, under the ids of the page's fields.
    """

    def __init__(self, blocks: gr.Blocks, varieties: dict[str, Variety], uploads: Uploads) -> None:
        self.varieties, self.uploads, self._load = varieties, uploads, blocks.load
        choices = [(variety.title, name) for name, variety in varieties.items()]
        self.language = gr.Radio(
            choices, value=choices[0][1], label="Language", container=False, elem_id="language"
        )
        _in_browser(self.language.change, "(name) => { dn.keep('language', name) }", [self.language], [])
        self._signals: list[gr.Textbox] = []
        self._tabs: list[Any] = []
        self._chips: dict[gr.Textbox, gr.Radio] = {}
        self._open, self._asked = self._signal(), gr.Textbox(visible=False)

    def finish(self, tabs: gr.Tabs) -> None:
        """Called after the last tab. The page opens in the language and at the tab where the visitor left it."""
        for signal in self._signals:
            signal.render()
        script = f"""() => {{
            const known = (key, names) => names.includes(dn.recall(key)) ? dn.recall(key) : names[0];
            const language = known("language", {json.dumps(list(self.varieties))});
            const tab = known("tab", {json.dumps(self._tabs)});
            dn.keep("language", language);
            return [language, tab, {{ __type__: "update", selected: tab }}];
        }}"""
        _in_browser(self._load, script, [], [self.language, self._open, tabs])

    def follow(
        self, tab: gr.Tab, start: Callable[[Variety], Sequence[Any]], controls: Sequence[Any]
    ) -> Trigger:
        """Give the controls `start`'s values when the tab is first seen in a language. The trigger comes then.

        A text box in which the visitor has typed keeps their text.
        """
        self._tabs.append(tab.id)
        name, shown, examples = json.dumps(tab.id), self._signal(), gr.Textbox(visible=False)
        # Gradio selects the first tab while the page loads, before it is known which one was open.
        script = f"(open) => {{ if (open) dn.keep('tab', {name}); return open && {name} }}"
        _in_browser(tab.select, script, [self._open], [self._open])
        for changed in (self._open.change, self.language.change):
            script = f"(open, language, shown) => open === {name} ? language : shown"
            _in_browser(changed, script, [self._open, self.language, shown], [shown])
        boxes = [control for control in controls if isinstance(control, gr.Textbox)]

        def update(language: str) -> dict[Any, Any]:
            values = _attempt(lambda: start(self.varieties[language]), lambda _: [None] * len(controls))
            given = dict(zip(controls, values, strict=True))
            texts = json.dumps([given.pop(box) or "" for box in boxes])
            return {examples: texts} | {c: value for c, value in given.items() if value is not None}

        others = [control for control in controls if control not in boxes]
        updated = shown.change(update, self.language, [examples, *others], **_UNSEEN)
        chipped = [box for box in boxes if box in self._chips]
        script = f"""(examples) => {{
            const given = JSON.parse(examples);
            const texts = {json.dumps([box.elem_id for box in boxes])}.map((id, n) => dn.typed(id, given[n]));
            const chip = (n) => texts[n] === given[n] && given[n] || null;
            return [...texts, ...{[boxes.index(box) for box in chipped]}.map(chip)];
        }}"""
        return self._relay(updated.then, script, [examples], [*boxes, *map(self._chips.get, chipped)])

    def _signal(self) -> gr.Textbox:
        """An unseen value, whose change is an event. It stands outside the tabs, which are drawn only when open."""
        self._signals.append(gr.Textbox("", visible="hidden", container=False, render=False))
        return self._signals[-1]

    def _relay(self, trigger: Trigger, script: str, inputs: Sequence[Any], outputs: Sequence[Any]) -> Trigger:
        """The script gives the outputs their values in the browser. The trigger comes then."""
        done = self._signal()
        counted = f"(count, ...given) => [String(+count + 1), ...({script})(...given)]"
        _in_browser(trigger, counted, [done, *inputs], [done, *outputs])
        return done.change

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
        self._chips[target] = radio
        _in_browser(target.input, "() => null", [], [radio])
        script = f"(example) => {{ dn.choose({json.dumps(target.elem_id)}, example); return [example] }}"
        return radio, self._relay(radio.input, script, [radio], [target])

    def upload(self, label: str, name: str) -> tuple[gr.File, Trigger]:
        """A field for files, which it has again after a reload. The trigger comes when they change."""
        files = gr.File(label=label, file_count="multiple", height=150, elem_id=name)
        # What was uploaded before the server's last start is gone.
        is_here = f"(file) => file.path.includes({json.dumps(self.uploads.folder.name)})"
        script = (
            f"() => [dn.recall({json.dumps(name)})?.every({is_here}) ? dn.recall({json.dumps(name)}) : null]"
        )
        _in_browser(self._load, script, [], [files])
        script = f"(files) => {{ dn.keep({json.dumps(name)}, files); return [] }}"
        return files, self._relay(files.change, script, [files], [])

    def restore(self, examples: dict[gr.Textbox, str]) -> None:
        """Give text boxes that are the same in all languages what the visitor had typed, or else their examples."""
        for box, example in examples.items():
            _in_browser(self._load, f"() => dn.typed(...{json.dumps([box.elem_id, example])})", [], [box])

    def empty(self, trigger: Trigger, panes: Sequence[gr.HTML]) -> None:
        _in_browser(trigger, f"() => {json.dumps([''] * len(panes))}", [], panes)

    def action(
        self,
        function: Callable[..., Answer],
        triggers: Sequence[Trigger],
        inputs: Sequence[Any],
        panes: Sequence[gr.HTML],
        queue: Queue = QUICK,
    ) -> None:
        """Draw the answer in the panes, and give its data at an API endpoint that is named after the function."""
        self.show(function, triggers, inputs, panes, queue)
        self.endpoint(function, inputs, queue=queue)

    def show(
        self,
        function: Callable[..., Any],
        triggers: Sequence[Trigger],
        inputs: Sequence[Any],
        panes: Sequence[gr.HTML],
        queue: Queue = QUICK,
        values: Callable[[Any], Sequence[str]] = lambda answer: answer.panes(),
    ) -> None:
        """Each pane records the inputs that it is made from, and is greyed out while the page has others.

        A fault takes the place of the first pane, and empties the rest, so that no old answer stays.
        """

        def failed(message: str) -> list[str]:
            return [views.fault(message), *[""] * (len(panes) - 1)]

        served, inputs = self._served(function, inputs, values, failed)

        def marked(*given: Any) -> Any:
            mark = f'<i hidden data-asked="{escape(given[-1] or "{}")}"></i>'
            shown = [html + mark for html in served(*given[:-1])]
            return dict(zip(panes, shown, strict=True))

        script = f"(...values) => dn.request({json.dumps(list(map(_watched, inputs)))}, values)"
        inputs = [*inputs, self._asked]
        gr.on(triggers, marked, inputs, panes, js=script, show_progress="minimal", **_PRIVATE, **queue)

    def endpoint(
        self,
        function: Callable[..., Any],
        inputs: Sequence[Any],
        outputs: Sequence[Any] = (),
        queue: Queue = QUICK,
    ) -> None:
        """The function gives the values of the `outputs`, or with none an `Answer`."""

        def failed(message: str) -> None:
            raise gr.Error(message, print_exception=False)

        served, inputs = self._served(function, inputs, lambda made: made if outputs else made.data, failed)
        about: dict[str, Any] = {"api_name": function.__name__, "api_description": inspect.getdoc(function)}
        gr.Button(visible=False).click(served, inputs, outputs or gr.JSON(visible=False), **about, **queue)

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


def _in_browser(trigger: Trigger, script: str, inputs: Sequence[Any], outputs: Sequence[Any]) -> None:
    trigger(None, inputs, outputs, js=script, show_progress="hidden", api_visibility="private")


def _watched(control: Any) -> tuple[str | None, str]:
    """The id and the kind of an input, for `dn.request`. One that runs its action as it changes needs no id."""
    if isinstance(control, gr.Textbox):
        return control.elem_id, "text" if control.visible else "stored"
    return control.elem_id if isinstance(control, gr.File) or control.elem_id == "language" else None, "kept"


def pane(name: str, html: str = "", visible: Literal[True, "hidden"] = True) -> gr.HTML:
    """Its `submit` event comes when the visitor has answered something in it."""
    script = "element.addEventListener('dn-submit', () => trigger('submit'))"
    return gr.HTML(
        html,
        elem_id=name,
        elem_classes="dn-pane",
        apply_default_css=False,
        js_on_load=script,
        visible=visible,
    )


def stored(name: str) -> gr.Textbox:
    """An input with what the visitor has answered in the fields of a `views.form` of this name, as JSON."""
    return gr.Textbox(visible=False, elem_id=name)


def open_list(label: str, name: str) -> gr.Dropdown:
    """Its choices depend on the language, so it is the action that checks the value."""
    return gr.Dropdown(label=label, allow_custom_value=True, num_choices_shown=None, scale=2, elem_id=name)


def offered(choices: Sequence[Any], chosen: Any = None) -> dict[str, Any]:
    return gr.update(choices=list(choices), value=chosen)


def first_example(examples: Sequence[str]) -> tuple[str, dict[str, Any]]:
    """The values of a text box and of its chips."""
    first = examples[0] if examples else None
    return first or "", offered(examples, first)

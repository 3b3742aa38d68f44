"""The field for a place: a text box, with names that the browser suggests and never takes by itself."""

from collections.abc import Mapping
from html import escape

import gradio as gr

from dialect_norm.demo.page import pane
from dialect_norm.demo.variety import Variety, kept, normalizer_of


class PlaceField:
    """The page's script knows it by its id, which ends in `-place`."""

    def __init__(self, name: str, label: str, placeholder: str = "Anywhere") -> None:
        self.box = gr.Textbox(
            label=label, placeholder=placeholder, max_lines=1, scale=2, elem_id=f"{name}-place"
        )
        self.names = pane(f"{name}-suggestions", visible="hidden")
        self.controls, self.triggers = [self.box, self.names], [self.box.submit, self.names.submit]


def suggestions(name: str, places: Mapping[str, str]) -> str:
    """The value of a field's `names`, from each place with a remark."""
    options = (
        f'<option value="{escape(place)}">{escape(remark)}</option>' for place, remark in places.items()
    )
    return f'<datalist id="{name}-place-names">{"".join(options)}</datalist>'


@kept
def model_places(variety: Variety) -> dict[str, str]:
    """The model's areas and locations, or else its speakers. A name that two of them have keeps its kind."""
    labels = sorted(normalizer_of(variety).info.labels.members) if variety.model_source else []
    named = [label.split(":", 1) for label in labels]
    names = [name.casefold() for _, name in named]
    listed = [pair for pair in named if pair[0] in ("area", "location")] or named
    return {
        name if names.count(name.casefold()) == 1 else f"{kind}:{name}": "dialect area" * (kind == "area")
        for kind, name in listed
    }

"""The field for a place: a text box, with names that the browser suggests and never takes by itself."""

from collections.abc import Mapping
from dataclasses import replace
from html import escape

import gradio as gr

from dialect_norm.core.folding import fold
from dialect_norm.core.geography import Place
from dialect_norm.core.progress import collected_notices
from dialect_norm.demo.messages import sentence, typed
from dialect_norm.demo.page import pane
from dialect_norm.demo.variety import Variety, by_place, kept, normalizer_of, stand_in
from dialect_norm.generation.gazetteer import Gazetteer
from dialect_norm.generation.places import SurveyPoints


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


def label_for(variety: Variety, place: str | None) -> tuple[str | None, list[str]]:
    """The model's label for what a visitor typed, and notes on it.

    A town that is no label gets that of the corpus's nearest place, or of that place's area.
    """
    name, labels = typed(place), normalizer_of(variety).info.labels
    is_label = any(fold(name) in (fold(label), fold(label.partition(":")[2])) for label in labels.members)
    if not name or is_label or not labels.members or variety.survey_source is None:
        return name or None, []
    survey = by_place(variety)
    sites = {Place(site.name, site.latitude, site.longitude): site for site in survey.sites}
    if not any(point.located for point in sites):
        return name, []
    areas = [Place(area, None, None) for area, remark in model_places(variety).items() if remark]
    gazetteer = Gazetteer([SurveyPoints([*sites, *areas])], survey.origin.name)
    with collected_notices() as notes:
        found = gazetteer.find(name)
    if found in areas:
        return found.name, []
    nearest = stand_in(sites[found if found in sites else gazetteer.nearest(found)[0]])
    label = labels.closest(replace(nearest, speaker=None)) or labels.closest(nearest)
    kind, _, known = (label or "").partition(":")
    used = f"goes by the {kind} {known}" if label else "has no label, and goes by the text alone"
    return label, [*map(sentence, notes), f"For {found.name}, the model {used}."]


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

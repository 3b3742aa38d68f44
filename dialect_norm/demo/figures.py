"""The one way in which a tab shows a map or a chart."""

from collections.abc import Callable
from threading import Lock

from dialect_norm.core.errors import DialectNormError
from dialect_norm.demo.messages import sentence
from dialect_norm.demo.views import note
from dialect_norm.dialectometry.reporting.charts import Chart
from dialect_norm.dialectometry.reporting.pages import blocks_html
from dialect_norm.maps import Map, to_iframe

_drawing = Lock()  # matplotlib's style is global


def figure_html(make: Callable[[], Map | Chart]) -> str:
    """Without coordinates, a sentence stands in a map's place, and the rest of the answer is still shown."""
    try:
        figure = make()
        if isinstance(figure, Map):
            return to_iframe(figure)
    except DialectNormError as error:
        return note(sentence(str(error)))
    with _drawing:
        return f'<div class="dn-chart" tabindex="0">{"".join(blocks_html([figure]))}</div>'

"""A figure with a slider. Every picture is drawn at once and kept in the output, so it needs no kernel."""

import base64
import io
import json
from collections.abc import Callable, Sequence
from html import escape

import matplotlib.pyplot as plt
from IPython.display import display
from matplotlib.figure import Figure

from grader.messages import tr
from grader.student.frontend import someone_is_watching
from grader.student.outputs import LIVE_ONLY

_MOST_STOPS = 40
_MOVE = """
const [value, picture] = JSON.parse(this.dataset.stops)[this.value];
this.setAttribute('aria-valuetext', value);
this.nextElementSibling.textContent = value;
this.closest('div').querySelector('img').src = picture;
"""


def slider(draw: Callable[[float], Figure], label: str, values: Sequence[float], start: float) -> None:
    """Shows `draw(start)`, and a slider for the other values. Of more than 40 it takes an even sample."""
    first = _picture(draw(start))
    shown = {
        "image/png": first,
        "text/plain": tr("A figure for {label} = {value:g}", label=label, value=start),
    }
    if someone_is_watching():
        stride = -(-len(values) // _MOST_STOPS)
        kept = [value for index, value in enumerate(values) if index % stride == 0 or value == start]
        pictures = [first if value == start else _picture(draw(value)) for value in kept]
        stops = [
            (f"{value:g}", f"data:image/png;base64,{png}") for value, png in zip(kept, pictures, strict=True)
        ]
        shown["text/html"] = _html(label, stops, kept.index(start))
    display(shown, raw=True, metadata={LIVE_ONLY: ["text/html"]})


def _picture(figure: Figure) -> str:
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=100, bbox_inches="tight")
    plt.close(figure)
    return base64.b64encode(file.getvalue()).decode()


def _html(label: str, stops: Sequence[tuple[str, str]], start: int) -> str:
    """Where scripts are not allowed, as in an untrusted notebook, this is still the first figure."""
    value, picture = stops[start]
    alt = tr("A figure for the chosen {label}", label=label)
    return (
        f'<div><label style="display: flex; gap: 1em; align-items: center">{escape(label)} '
        f'<input type="range" max="{len(stops) - 1}" value="{start}" aria-valuetext="{value}" '
        f'data-stops="{escape(json.dumps(stops))}" oninput="{_MOVE}" style="width: 18em" '
        'data-lm-suppress-shortcuts="true">'  # Or JupyterLab takes the arrow keys.
        f"<b>{value}</b></label>"
        f'<img src="{picture}" alt="{escape(alt)}"></div>'
    )

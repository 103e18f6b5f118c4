"""A figure with a slider, which is a plain picture wherever widgets do not run."""

import io
from collections.abc import Callable, Sequence

import ipywidgets
import matplotlib.pyplot as plt
from IPython.display import display
from matplotlib.figure import Figure


def slider(draw: Callable[[float], Figure], label: str, values: Sequence[float], start: float) -> None:
    """Shows `draw(start)`, and draws again for each value that the reader picks."""

    def picture(value: float) -> bytes:
        figure, file = draw(value), io.BytesIO()
        figure.savefig(file, format="png", dpi=100, bbox_inches="tight")
        plt.close(figure)
        return file.getvalue()

    # An Image, not an Output widget: those wait for a front end, and stall nbval and nbclient.
    first = picture(start)
    image = ipywidgets.Image(value=first, format="png", layout={"align_self": "flex-start"})
    control = ipywidgets.SelectionSlider(
        options=[(f"{value:g}", value) for value in values],
        value=start,
        description=label,
        continuous_update=False,
        style={"description_width": "initial"},
    )
    control.observe(lambda change: setattr(image, "value", picture(change.new)), "value")
    widget = ipywidgets.VBox([control, image])._repr_mimebundle_()
    display({**widget, "image/png": first, "text/plain": f"A figure for {label} = {start:g}"}, raw=True)

"""The class report's plots, as SVG that takes its colours from the page."""

import math
import re
import statistics
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import StringIO

from markupsafe import Markup
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from grader.reports.class_summary import Spread, Tally
from grader.reports.pages import points

_MOST_BARS = 50
# Stand-ins: the page's light or dark colour of each name replaces it in the finished SVG.
_COLOURS = {
    name: f"#0a0b{number:02x}"
    for number, name in enumerate(("ink", "rule", "paper", "right", "partly", "wrong", "blank", "waiting"))
}
_STATES = {
    "right": "right",
    "partly right": "partly",
    "wrong": "wrong",
    "not attempted": "blank",
    "awaiting a marker": "waiting",
}
_STYLE = {
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), _COLOURS["ink"]),
    **dict.fromkeys(("axes.edgecolor", "grid.color"), _COLOURS["rule"]),
    **dict.fromkeys(("axes.spines.top", "axes.spines.right", "legend.frameon", "text.parse_math"), False),
    "axes.axisbelow": True,
    "svg.fonttype": "none",
    "svg.hashsalt": "report",
}


def spread_plot(spread: Spread) -> Markup:
    top = max(spread.most, *spread.scores)
    step = math.ceil(top / _MOST_BARS) or 1
    # Counted down from the top, so that a bar is centred on full marks.
    edges = [top + step / 2 - step * number for number in range(math.ceil(top / step) + 1, -1, -1)]
    median = statistics.median(spread.scores)
    with _plot(height=2.7) as axes:
        axes.hist(spread.scores, edges, color=_COLOURS["waiting"], rwidth=0.88)
        axes.axvline(median, color=_COLOURS["ink"], linestyle="--", lw=1, label=f"median {points(median)}")
        axes.set(xlabel=f"{spread.of} (of {points(spread.most)})", ylabel="Students")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.set_xlim(edges[0], edges[-1])
        axes.grid(axis="y")
        axes.legend(loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0)
        return _svg(axes, f"Histogram of {spread.of.lower()}; the median is {points(median)}")


def pass_rate_plot(tallies: Sequence[Tally]) -> Markup:
    with _plot(height=1 + 0.27 * len(tallies)) as axes:
        rows, starts = range(len(tallies)), [0.0] * len(tallies)
        for state, colour in _STATES.items():
            shares = [tally.states[state] / tally.states.total() for tally in tallies]
            if any(shares):
                bars = axes.barh(rows, shares, 0.78, starts, color=_COLOURS[colour], label=state)
                counts = [
                    str(tally.states[state]) if share > 0.03 else ""
                    for tally, share in zip(tallies, shares, strict=True)
                ]
                axes.bar_label(bars, counts, label_type="center", color=_COLOURS["paper"], fontsize=8.5)
                starts = [start + share for start, share in zip(starts, shares, strict=True)]
        axes.set_yticks(rows, [tally.exercise for tally in tallies])
        axes.set(xlim=(0, 1), ylim=(len(tallies) - 0.4, -0.6), ylabel="Exercise")
        axes.set_xlabel("Share of submissions (the numbers are students)")
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=len(_STATES), borderaxespad=0)
        return _svg(axes, "Share of right, wrong and unattempted answers for each exercise")


@contextmanager
def _plot(height: float) -> Iterator[Axes]:
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The browser draws the text, in its own fonts.
        yield Figure(figsize=(9.5, height), layout="constrained").subplots()


def _svg(axes: Axes, description: str) -> Markup:
    file = StringIO()
    unsigned = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    axes.figure.figure.savefig(file, format="svg", transparent=True, metadata=unsigned)
    svg = re.sub(r"<style.*?</style>", "", file.getvalue().partition("<svg")[2], flags=re.DOTALL)
    for name, stand_in in _COLOURS.items():
        svg = svg.replace(stand_in, f"var(--{name})")
    return Markup('<svg role="img" aria-label="{}"').format(description) + Markup(svg)

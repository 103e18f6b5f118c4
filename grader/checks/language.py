"""Makes a kernel speak its notebook's language, which a comment in the cell with the imports names."""

import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from grader import layout, messages


def watch(shell: Any, folder: Callable[[], Path]) -> None:
    if shell is not None:
        shell.events.register("post_run_cell", lambda result: _follow(result, folder()))


def _follow(result: Any, folder: Path) -> None:
    if result and (found := messages.LANGUAGE_LINE.search(result.info.raw_cell or "")):
        messages.set_language(found[1], layout.catalogues_near(folder, found[1]))
    if "matplotlib" in sys.modules:  # Importing it here would slow down the grading of every notebook.
        _add_font(messages.current_language())


@cache
def _add_font(code: str) -> None:
    """Few servers have a font for Chinese. It goes first, since a label with a formula tries no other."""
    if (file := messages.LOCALE / f"{code}.otf").is_file():
        from matplotlib import font_manager, rcParams

        font_manager.fontManager.addfont(file)
        rcParams["font.family"] = [
            font_manager.FontProperties(fname=file).get_name(),
            *rcParams["font.family"],
        ]

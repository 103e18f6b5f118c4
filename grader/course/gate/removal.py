"""What a release leaves out without asking, since no teacher means to hand it out."""

import re
from collections.abc import Collection
from fnmatch import fnmatch
from pathlib import PurePosixPath
from urllib.parse import unquote

from nbformat import NotebookNode
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme
from traitlets.config import Config

from grader.course.gate.markers import HIDDEN_TESTS, MARK_SCHEME, Marker, marker_in
from grader.layout import CHECKS_FILE, is_private, kept_back
from grader.notebook.cells import grading

# What editors, sync clients and version control keep beside a file: its earlier or unsaved text.
_COPIES = (
    *("*~", "~$*", "#*#", ".#*", "._*", ".~*", "*.bak", "*.backup", "*.old", "*.orig", "*.rej", "*.sw[nop]"),
    *("*.ipynb?*", ".git", ".hg", ".svn", ".history", ".virtual_documents", ".jupyter_ystore.db", ".trash*"),
)
# Where Jupyter and Colab keep output outside a cell's `outputs`.
_SAVED_OUTPUT = ("widgets", "colab", "executionInfo", "outputId")


def may_leave(name: str, names: Collection[str]) -> bool:
    """Whether a supporting file leaves. `names` are all the files of its assignment's source."""
    parts = PurePosixPath(name).parts
    # In an ordinary nbgrader assignment `reference.py` and `locale/` mean nothing special.
    is_ours = CHECKS_FILE in names and kept_back(name)
    is_copy = any(fnmatch(part.lower(), pattern) for part in parts for pattern in _COPIES)
    return not (is_private(name) or is_ours or is_copy)


def prepare(notebook: NotebookNode, config: Config) -> None:
    """Runs once the solutions are cleared, and before nbgrader cuts hidden tests and marking schemes."""
    tests, scheme = ClearHiddenTests(config=config), ClearMarkScheme(config=config)
    delimiters = {
        Marker(HIDDEN_TESTS, True): tests.begin_test_delimeter,
        Marker(HIDDEN_TESTS, False): tests.end_test_delimeter,
        Marker(MARK_SCHEME, True): scheme.begin_mark_scheme_delimeter,
        Marker(MARK_SCHEME, False): scheme.end_mark_scheme_delimeter,
    }
    for part in notebook, *notebook.cells:
        for key in _SAVED_OUTPUT:
            part.metadata.pop(key, None)
    for cell in notebook.cells:
        if grading(cell).get("grade") or grading(cell).get("task"):
            cell.source = _respelt(cell.source, delimiters)
        _drop_unseen_pictures(cell, delimiters)


def _respelt(source: str, delimiters: dict[Marker, str]) -> str:
    """With the markers as nbgrader spells them, if they pair up. Any others are left for a refusal."""
    lines = source.split("\n")
    found = {place: marker for place, line in enumerate(lines) if (marker := marker_in(line)) in delimiters}
    markers = list(found.values())
    if markers != [Marker(first.region, begins) for first in markers[::2] for begins in (True, False)]:
        return source
    for place, marker in found.items():
        if delimiters[marker] not in lines[place]:
            lines[place] = re.sub("[A-Za-z].*[A-Za-z]", delimiters[marker], lines[place], count=1)
    return "\n".join(lines)


def _drop_unseen_pictures(cell: NotebookNode, delimiters: dict[Marker, str]) -> None:
    """A pasted picture stays in its cell after the text that showed it is cut."""
    if "attachments" not in cell:
        return
    seen = cell.source
    for region in HIDDEN_TESTS, MARK_SCHEME:
        begin, end = (re.escape(delimiters[Marker(region, begins)]) for begins in (True, False))
        seen = re.sub(rf"{begin}(?s:.*?){end}", "", seen)
    shown = f"{seen} {unquote(seen)} "
    cell.attachments = {
        name: picture
        for name, picture in cell.attachments.items()
        if re.search(rf"attachment:{re.escape(name)}[^\w.-]", shown)
    }
    if not cell.attachments:
        del cell["attachments"]

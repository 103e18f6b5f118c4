"""A notebook's saved outputs: whether they come from its code as it stands, and which to hand in."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

# Keys in the metadata of an output.
LIVE_ONLY = "grader_live_only"  # Its forms that are for the learner's screen alone.
HISTORY = "grader_history"  # A fingerprint of each cell that the kernel had run, by execution count.

_WIDGET = "application/vnd.jupyter.widget-view+json"
_HAND_IN = re.compile(r"^[ \t]*(\w+\.)*hand_in\(", re.MULTILINE)
_ONLY_REPORTS = re.compile(r"(\s*(#.*|(check|hint|progress)\(.*\);?))*\s*")

RawCell = Mapping[str, Any]


def fingerprint(source: str) -> str:
    return hashlib.sha256(source.strip().encode(errors="replace")).hexdigest()[:10]


def hands_in(cell: RawCell) -> bool:
    return bool(_HAND_IN.search(cell["source"]))


def code_cells(cells: Sequence[RawCell]) -> list[Any]:
    return [cell for cell in cells if cell.get("cell_type") == "code" and cell["source"].strip()]


def are_current(cells: Sequence[RawCell]) -> bool:
    """Whether every cell was run as it now reads, from the top down.

    A file alone cannot tell, since an edit leaves a cell's output and count in place. So `hand_in()`
    leaves the kernel's history in its own output.
    """
    history = next(_histories(cells), [])
    latest = 0
    for cell in code_cells(cells):
        if hands_in(cell):
            continue
        count = cell.get("execution_count") or 0
        if not latest < count < len(history) or history[count] != fingerprint(cell["source"]):
            return False
        if not _ONLY_REPORTS.fullmatch(cell["source"]):
            latest = count
    return bool(history)


def drop_what_is_live(cells: Sequence[RawCell]) -> None:
    """Sliders leave their first picture. The output of `hand_in()` holds an earlier upload, and goes."""
    for cell in code_cells(cells):
        cell["outputs"] = [] if hands_in(cell) else cell.get("outputs") or []
        for output in cell["outputs"]:
            for form in (_WIDGET, *output.get("metadata", {}).pop(LIVE_ONLY, ())):
                output.get("data", {}).pop(form, None)


def _histories(cells: Sequence[RawCell]) -> Iterator[list[str]]:
    for cell in filter(hands_in, code_cells(cells)):
        for output in cell.get("outputs") or ():
            if history := output.get("metadata", {}).get(HISTORY):
                yield history.split()

"""The checks and points of the running notebook, read from its file: the notebook rules."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from IPython.core.getipython import get_ipython

_CHECK = re.compile(r"""\bcheck\(\s*["'](\w+)["']\s*\);?""")


@dataclass(frozen=True)
class GradedCell:
    points: float
    tags: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Outline:
    file: Path
    code: frozenset[str]
    graded: Mapping[str, GradedCell]  # By exercise, in the notebook's order.
    asked: frozenset[str]  # With the checks that are for practice.
    other_points: float  # Of tests that are not one call of `check`.


def running_notebook(folder: Path, asking: str = "") -> Outline | None:
    """A kernel is not always told its notebook. It is then the one with the most cells that have been run."""
    shell = get_ipython()
    variables = shell.user_ns if shell else {}
    history = {source.strip() for source in variables.get("_ih", ())}
    named = Path(variables.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME", "")).name

    def signs(outline: Outline) -> tuple[int, int]:
        return len(outline.code & history), len(outline.graded.keys() & variables.keys())

    readable = [outline for outline in outlines_in(folder) if outline.graded]
    candidates = [
        outline for outline in readable if (asking in outline.asked if asking else any(signs(outline)))
    ]
    return max(
        candidates,
        key=lambda outline: (outline.file.name == named, signs(outline), outline.file.stat().st_mtime_ns),
        default=None,
    )


def outlines_in(folder: Path) -> list[Outline]:
    outlines = [
        _read(file, file.stat().st_mtime_ns) for file in sorted(folder.glob("*.ipynb")) if file.is_file()
    ]
    return [outline for outline in outlines if outline]


@lru_cache(maxsize=32)
def _read(file: Path, _version: int) -> Outline | None:
    code, graded, asked, other_points = set(), {}, set(), 0.0
    try:
        for cell in json.loads(file.read_bytes())["cells"]:
            if cell["cell_type"] != "code":
                continue
            source, role = "".join(cell["source"]).strip(), cell["metadata"].get("nbgrader", {})
            code.add(source)
            asked.update(_CHECK.findall(source))
            if role.get("grade") and not role.get("solution"):
                if call := _CHECK.fullmatch(re.sub("#.*", "", source).strip()):
                    graded[call[1]] = GradedCell(
                        float(role["points"]), frozenset(cell["metadata"].get("tags", ()))
                    )
                else:
                    other_points += float(role["points"])
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return None  # Some other, damaged notebook in the folder.
    return Outline(file, frozenset(code - {""}), graded, frozenset(asked), other_points)

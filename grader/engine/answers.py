"""What a mark is about, as a digest. A mark holds for as long as that stays the same.

An edit of an unlocked cell cannot be told from an older release of it. So whatever goes beyond one answer is
read from the file as it was handed in, where nothing that the teacher does later can change it.
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

from nbformat import NotebookNode

from grader.engine.results import Cell
from grader.engine.spec import GradingSpec, Task, in_students_language
from grader.files import digest_of, sha256
from grader.notebook.cells import grading, is_answer, is_banner, is_test, tags_of
from grader.notebook.reading import parse, part, text_of
from grader.notebook.repair import Repaired, is_as_released, repair
from grader.notebook.translation import in_its_language

_DEFINED = re.compile(r"^(?:def|class) +(\w+)", re.MULTILINE)

Plain = Mapping[str, Any]  # Making nodes of a notebook takes longer than reading it.
Work = Mapping[str, tuple[Plain, Repaired]]  # Each notebook as handed in, and as repaired.


def read_work(spec: GradingSpec, task: Task) -> Work:
    work = {}
    for name, release in spec.notebooks.items():
        if name in task.notebooks:
            submitted = parse(task.notebooks[name], f"{name}.ipynb")
            with in_its_language(release):
                work[name] = submitted, repair(submitted, release, skips_demos=bool(spec.checks))
    return work


def read_answers(spec: GradingSpec, task: Task) -> dict[Cell, str | None]:
    """`Graded.answers`, without running anything."""
    spec = in_students_language(spec, task)
    return answers_in(spec, task, read_work(spec, task))


def answers_in(spec: GradingSpec, task: Task, work: Work) -> dict[Cell, str | None]:
    """For every cell that can get a mark or a comment; None where there is nothing to mark."""
    answers: dict[Cell, str | None] = {}
    all_files = digest_of(task.files)
    for name, release in spec.notebooks.items():
        submitted, repaired = work.get(name, (None, None))
        shown = _shown_for_answers(repaired.notebook.cells if repaired else ())
        handed_in = _HandedIn(submitted["cells"] if submitted else ())
        answered: list[str] = []
        for cell in release.cells:
            role = grading(cell)
            if is_answer(cell):
                theirs, *below = shown.get(role["grade_id"], [cell])
                digest = _answer(theirs, cell, task.files)
                if digest and cell.cell_type == "code":
                    answered.append(_tidy(theirs.source))
                if below and (digest or role.get("grade")):
                    digest = (
                        f"{digest or ''}+{_digest([_answer(added, cell, task.files) for added in below])}"
                    )
            elif is_test(cell):
                code = handed_in.code_for(role["grade_id"])
                # Repair finds an answer wherever it stands, and in whatever type of cell.
                digest = _digest(code + [text for text in answered if text not in "\n".join(code)], all_files)
            elif role.get("grade") or role.get("task"):
                digest = _digest(handed_in.everything(), all_files) if submitted else None
            else:
                continue
            answers[name, role["grade_id"]] = digest
    return answers


def _shown_for_answers(cells: Sequence[NotebookNode]) -> dict[str, list[NotebookNode]]:
    """Each answer's cell, and then those that the student added right below it: a marker sees them all."""
    shown: dict[str, list[NotebookNode]] = {}
    latest: list[NotebookNode] = []
    for cell in cells:
        if not part(cell.metadata, "grader").get("added"):
            latest = shown.setdefault(grading(cell)["grade_id"], []) if is_answer(cell) else []
            latest.append(cell)
        elif cell.source.strip():
            latest.append(cell)
    return shown


class _HandedIn:
    """The cells in which a student can work, as their own file describes them."""

    def __init__(self, cells: Sequence[Plain]) -> None:
        roles = [part(cell["metadata"], "nbgrader") for cell in cells]
        self._places = {text_of(role.get("grade_id")): place for place, role in enumerate(roles)}
        self._own = {
            place: cell
            for place, cell in enumerate(cells)
            if cell["source"].strip() and not (is_as_released(cell) or (place == 0 and is_banner(cell)))
        }
        self._code = {
            place: _tidy(cell["source"])
            for place, cell in self._own.items()
            if cell["cell_type"] == "code" and "demo" not in tags_of(cell)
        }
        self._calls = [
            (place, f"{name}(") for place, text in self._code.items() for name in _DEFINED.findall(text)
        ]

    def everything(self) -> list[object]:
        return [_content(cell) for cell in self._own.values()]

    def code_for(self, test: str) -> list[str]:
        """The code above the test, and what repair would bring up from below: a definition that it uses."""
        end = self._places.get(test, max(self._own, default=0) + 1)
        above = [text for place, text in self._code.items() if place < end]
        used = "\n".join(above)
        needed = (place for place, call in self._calls if place > end and call in used)
        return above + [self._code[place] for place in dict.fromkeys(needed)]


def _answer(cell: NotebookNode, stub: NotebookNode, files: Mapping[str, bytes]) -> str | None:
    if _tidy(cell["source"]) in (_tidy(stub.source), ""):
        return None
    text = unquote(cell["source"])
    return _digest(_content(cell), digest_of({name: files[name] for name in files if _is_named(name, text)}))


def _is_named(file: str, text: str) -> bool:
    path = PurePosixPath(file)
    imported = path.suffix == ".py" and re.search(rf"\b(import|from)\b.*\b{re.escape(path.stem)}\b", text)
    return path.name.casefold() in text.casefold() or bool(imported)


def _content(cell: Plain) -> object:
    pasted = part(cell, "attachments")
    pictures = [
        (name, mime, "".join(text_of(data).split()))
        for name in sorted(pasted)
        for mime, data in part(pasted, name).items()
    ]
    return _tidy(cell["source"]), pictures


def _tidy(text: str) -> str:
    return "\n".join(line.rstrip() for line in text.split("\n")).strip("\n")


def _digest(*parts: object) -> str:
    return sha256(repr(parts).encode())[:16]

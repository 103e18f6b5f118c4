"""What students must not get of an assignment, as passages that can be looked for."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from nbformat import NotebookNode

from grader.course.gate.markers import marker_in
from grader.course.gate.texts import compact
from grader.layout import RECORD_FILES
from grader.notebook.cells import grade_id_of, grading

if TYPE_CHECKING:
    from grader.course.release import AssignmentSource

# Shorter code, such as `loss.backward()`, is the language and not the answer.
TELLING_LENGTH = 24
_SHORTEST_LINE, _SHORTEST_CELL = 8, 16
_LINES_OF_A_FILE = 300  # Spread over its length.


@dataclass(frozen=True)
class Secret:
    """One cell's hidden part, or one file that stays with the teacher."""

    place: str  # A grade id, or the file's name.
    lines: tuple[bytes, ...]  # As all texts here, `compact`.
    whole: bytes
    telling: int = TELLING_LENGTH  # How much of it cannot be there by chance.

    def is_in(self, text: bytes) -> bool:
        """Whether the text gives it away: all of it, or over half. Two tables may share a few rows."""
        if self.whole and self.whole in text:
            return True
        found = sum(len(line) for line in self.lines if line in text)
        return found >= self.telling and 2 * found > sum(map(len, self.lines))


def secrets_of(source: "AssignmentSource") -> list[Secret]:
    """What the teacher shows in a cell of the assignment is no secret, wherever else it stands."""
    graded = [notebook for notebook in source.notebooks.values() if any(map(grading, notebook.cells))]
    shown = compact("".join(cell.source for notebook in graded for cell in notebook.cells))
    files = {**source.private_files, **source.references}
    return [
        *(secret for notebook in source.solutions.values() for secret in _of_cells(notebook, shown)),
        *(_of_file(name, data, shown) for name, data in files.items() if name not in RECORD_FILES),
    ]


def _of_cells(solution: NotebookNode, shown: bytes) -> Iterator[Secret]:
    for cell in filter(grading, solution.cells):
        lines = [compact(line) for line in cell.source.splitlines() if not marker_in(line)]
        if hidden := [line for line in lines if line not in shown]:
            whole = b"".join(lines)
            yield Secret(
                grade_id_of(cell),
                tuple(line for line in hidden if len(line) >= _SHORTEST_LINE and not _is_import(line)),
                whole if len(whole) >= _SHORTEST_CELL else b"",
            )


def _of_file(name: str, data: bytes, shown: bytes) -> Secret:
    is_code, whole = name.endswith(".py"), compact(data)
    lines = [] if b"\0" in data else data.splitlines()
    lines = [compact(line) for line in lines[:: len(lines) // _LINES_OF_A_FILE + 1]]
    return Secret(
        name,
        tuple(
            line
            for line in lines
            if len(line) >= _SHORTEST_LINE and line not in shown and not _is_import(line)
        ),
        whole if len(whole) >= _SHORTEST_LINE and whole not in shown else b"",
        TELLING_LENGTH if is_code else _SHORTEST_LINE,
    )


def _is_import(line: bytes) -> bool:
    return line.startswith(b"import") or (line.startswith(b"from") and b"import" in line)

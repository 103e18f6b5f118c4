"""Solution text in what students are handed."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from nbgrader.utils import is_solution

from grader.course.gate.secrets import TELLING_LENGTH
from grader.course.gate.texts import compact
from grader.course.release import AssignmentSource


def handed_out(masters: list[AssignmentSource]) -> dict[str, bytes]:
    """The text of every released file, and of the part of this package that students install."""
    package = Path(__file__).parents[2]
    texts = {
        file.relative_to(package.parent).as_posix(): file.read_text("utf-8")
        for part in ("checks", "datasets", "student")
        for file in (package / part).rglob("*.py")
    }
    for master in masters:
        for name, notebook in master.notebooks.items():
            texts[f"{master.assignment}/{name}.ipynb"] = "\n".join(cell.source for cell in notebook.cells)
        for name, data in master.files.items():
            texts[f"{master.assignment}/{name}"] = data.decode("utf-8", errors="ignore")
    return {name: compact(text) for name, text in texts.items()}


def leak_faults(master: AssignmentSource, public: Mapping[str, bytes]) -> Iterator[str]:
    for name, solution in master.solutions.items():
        stubs = {
            cell.metadata.nbgrader.grade_id: cell.source
            for cell in filter(is_solution, master.notebooks[name].cells)
        }
        for cell in filter(is_solution, solution.cells):
            answer = cell.metadata.nbgrader.grade_id
            lines = [line for line in cell.source.splitlines() if line not in stubs[answer].splitlines()]
            lines = [line for line in lines if len(compact(line)) >= TELLING_LENGTH]
            for where, content in public.items():
                if found := [line.strip() for line in lines if compact(line) in content]:
                    more = f" (and {len(found) - 1} more)" * (len(found) > 1)
                    yield f"{answer}: the solution's line `{found[0][:80]}`{more} is in {where}."

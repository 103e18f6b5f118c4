"""Solution text in what students are handed."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from grader.course.gate.secrets import TELLING_LENGTH
from grader.course.gate.texts import compact
from grader.course.release import AssignmentSource
from grader.layout import LEARNERS_FILES
from grader.messages import tr
from grader.notebook.cells import grade_id_of, is_answer


def handed_out(sources: list[AssignmentSource]) -> dict[str, bytes]:
    """The text of every released file, and of the part of this package that students install."""
    package = Path(__file__).parents[2]
    texts = {
        file.relative_to(package.parent).as_posix(): file.read_text("utf-8")
        for file in package.rglob("*.py")
        if any(map(file.relative_to(package).is_relative_to, LEARNERS_FILES))
    }
    for source in sources:
        for name, notebook in source.notebooks.items():
            texts[f"{source.assignment}/{name}.ipynb"] = "\n".join(cell.source for cell in notebook.cells)
        for name, data in source.files.items():
            texts[f"{source.assignment}/{name}"] = data.decode("utf-8", errors="ignore")
    return {name: compact(text) for name, text in texts.items()}


def leak_faults(source: AssignmentSource, public: Mapping[str, bytes]) -> Iterator[str]:
    for name, solution in source.solutions.items():
        stubs = {grade_id_of(cell): cell.source for cell in filter(is_answer, source.notebooks[name].cells)}
        for cell in filter(is_answer, solution.cells):
            answer = grade_id_of(cell)
            lines = [line for line in cell.source.splitlines() if line not in stubs[answer].splitlines()]
            lines = [line for line in lines if len(compact(line)) >= TELLING_LENGTH]
            for where, content in public.items():
                if found := [line.strip() for line in lines if compact(line) in content]:
                    yield tr(
                        "{answer}: the solution's line `{line}` is in {file}.",
                        answer=answer,
                        line=found[0][:80],
                        file=where,
                    )

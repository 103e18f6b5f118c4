"""For a regrade request: a student's notebook, whose checks draw the inputs that it was graded on."""

import json
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from grader.course.release import load_source
from grader.engine.course_tests import seed_for
from grader.files import whole
from grader.messages import tr
from grader.notebook.cells import grade_id_of
from grader.record.assignment import AssignmentRecord
from grader.record.grades import StudentGrade
from grader.record.runs import Runs
from grader.record.stored import store_of
from grader.runner.folder import lay_files

# Apart from the notebook, because a kernel imports from its folder as it starts.
_FILES = "files"
_GUARD = """\
I_HAVE_READ_THE_CODE = False

if not I_HAVE_READ_THE_CODE:
    raise PermissionError({refusal!r})
shell = get_ipython()
shell.register_magic_function(lambda _, cell: shell.run_cell(cell) and None, "cell", "replay")
%cd -q {files}"""
_KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}


def write_replay(record: AssignmentRecord, grade: StudentGrade) -> list[Path]:
    """The notebooks in which a test failed. Their folder holds hidden tests, so it is for the teacher."""
    run, course = grade.run, record.course
    failed = {cell.notebook for cell in (run.cells if run else ()) if cell.state in ("wrong", "partly right")}
    if not (run and run.notebooks and failed and record.has_source):
        return []
    runs = Runs(course, load_source(course, record.assignment))
    if runs.spec.kernel_name:
        return []
    given = {**runs.task("", grade.hand_in).files, **runs.spec.files, **runs.spec.private_files}
    files = {f"{_FILES}/": b""} | {f"{_FILES}/{name}": data for name, data in given.items()}
    for name, data in store_of(course).get(run.notebooks).items():
        cells = json.loads(data)["cells"]
        for cell in cells:
            test = name, grade_id_of(cell)
            if exercise := runs.spec.checks.get(test):
                seed = seed_for(runs.key, exercise)
                cell["source"] = f'check("{exercise}", seed={seed})'
        files[f"{name}.ipynb"] = json.dumps(_guarded(cells), indent=1).encode()
    folder = course.root / "reports" / "replays" / grade.student / record.assignment
    with whole(folder) as draft:
        lay_files(draft, files)
    return [folder / f"{name}.ipynb" for name in sorted(failed)]


def _guarded(cells: list[dict[str, Any]]) -> NotebookNode:
    """Each code cell begins with a magic that exists only once the teacher has said so in the first."""
    refusal = tr(
        "This is a student's code, and here it runs with your rights, outside the sandbox. "
        "Read it, and the files in {folder}/. Then change False to True above.",
        folder=_FILES,
    )
    guarded = [new_code_cell(_GUARD.format(refusal=refusal, files=_FILES))]
    for cell in cells:
        text = "".join(cell["source"])
        if cell["cell_type"] == "markdown":
            guarded.append(new_markdown_cell(text))
        elif cell["cell_type"] == "code" and text.strip():
            guarded.append(new_code_cell(f"%%replay\n{text}", outputs=from_dict(cell["outputs"])))
    return new_notebook(cells=guarded, metadata=_KERNEL)

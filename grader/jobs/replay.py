"""For a regrade request: a student's notebook, whose checks draw the inputs that it was graded on."""

import json
from pathlib import Path

from grader.course.release import load_source
from grader.engine.course_tests import seed_for
from grader.files import whole
from grader.record.assignment import AssignmentRecord
from grader.record.grades import StudentGrade
from grader.record.runs import Runs
from grader.record.views import store_of
from grader.runner.folder import lay_files


def write_replay(book: AssignmentRecord, standing: StudentGrade) -> list[Path]:
    """None unless a test failed. The folder holds hidden tests, so it is for the teacher."""
    run, course = standing.run, book.course
    failed = {
        (c.notebook, c.grade_id) for c in (run.cells if run else ()) if c.state in ("wrong", "partly right")
    }
    if not (run and run.notebooks and failed and book.has_source):
        return []
    runs = Runs(course, load_source(course, book.assignment))
    files = {**runs.master.files, **runs.spec.private_files, **runs.task("", standing.hand_in).files}
    for name, data in store_of(course).get(run.notebooks).items():
        notebook = json.loads(data)
        for cell in notebook["cells"]:
            test = name, cell["metadata"].get("nbgrader", {}).get("grade_id")
            if exercise := runs.spec.checks.get(test):
                seed = seed_for(runs.key(standing.hand_in.student), exercise)
                cell["source"] = f'check("{exercise}", seed={seed})'
        files[f"{name}.ipynb"] = json.dumps(notebook, indent=1).encode()
    folder = course.root / "reports" / "replays" / standing.student / book.assignment
    with whole(folder) as draft:
        lay_files(draft, files)
    return [folder / f"{name}.ipynb" for name in sorted({notebook for notebook, _ in failed})]

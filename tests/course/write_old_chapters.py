"""Wrote tests/data/chapters-0.*.tar.xz. Run it with the Python of version 0.1 or 0.2, and the archive's path.

The folder has chapter 01 and an assignment of the teacher's own, each with one sample student's graded work.
"""

import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from nbgrader.api import Gradebook

SCRATCH, OWN = "01-linear-regression-scratch", "06-ridge"
NO_BIAS = "def linreg(X, w, b):\n    return X @ w"
SOLUTION = "def ridge(w):\n    ### BEGIN SOLUTION\n    return (w**2).sum() / 2\n    ### END SOLUTION"
OWN_CHECKS = """import torch

from grader.checks import Case, Chapter, Exercise, Mistake, gives


def _half_the_norm(w):
    return torch.einsum("i,i->", w, w) * 0.5


ridge = Exercise(
    name="ridge",
    points=2,
    cases=lambda draw: [Case({"w": draw.small(2)}), Case({"w": draw.normal(7)})],
    reference=_half_the_norm,
    mistakes=[Mistake("no-half", "It is twice too large.", "Halve it.", gives(lambda t: 2 * t.expected))],
    hints=["Square first."],
)

CHAPTER = Chapter("06-ridge", [ridge])
"""
REVISIONS = """from grader.checks import revise

EXERCISES = [revise("sgd", hints=["Look at slide 12 again."]), \
revise("linreg", why={"no-bias": "You left out b."})]
"""
OWN_SAMPLES = "# %% wrong ridge no-half: forgets the half\ndef ridge(w):\n    return w @ w\n"
ADDED_SAMPLE = "\n# %% right linreg: the teacher's own\ndef linreg(X, w, b):\n    return b + X.matmul(w)\n"


def cell(source, grade_id, **kind):
    role = {"grade": False, "solution": False, "locked": False, "schema_version": 3, "grade_id": grade_id}
    parts = {"cell_type": "code", "id": grade_id, "outputs": [], "execution_count": None}
    return {**parts, "source": source, "metadata": {"nbgrader": role | kind}}


def hand_in(root, assignment, answers):
    solved = json.loads((root / "solutions" / assignment / f"{assignment}.ipynb").read_bytes())
    sources = {one["id"]: one["source"] for one in solved["cells"]} | answers
    notebook = json.loads((root / "notebooks" / assignment / f"{assignment}.ipynb").read_bytes())
    for one in notebook["cells"]:
        if one["metadata"].get("nbgrader", {}).get("solution"):
            one["source"] = sources[one["id"]]
    folder = root / "submitted/sample1" / assignment
    folder.mkdir(parents=True)
    (folder / f"{assignment}.ipynb").write_text(json.dumps(notebook))


def write(root):
    def grader(*arguments, cwd=root):
        subprocess.run([Path(sys.executable).with_name("grader"), *arguments], cwd=cwd, check=True)

    grader("init", root.name, cwd=root.parent)
    for place in [*root.glob("solutions/0[2-5]*"), *root.glob("notebooks/0[2-5]*")]:
        shutil.rmtree(place)
    for file in [*root.glob("answers/0[2-5]*"), *root.glob(".grader/masters/0[2-5]*.json")]:
        file.unlink()
    if (root / ".course-base.zip").exists():  # Version 0.1 had no `revise`.
        (root / "solutions" / SCRATCH / "course_checks.py").write_text(REVISIONS)
    with (root / "answers" / f"{SCRATCH}.py").open("a") as samples:
        samples.write(ADDED_SAMPLE)
    notebook = json.loads((root / "solutions" / SCRATCH / f"{SCRATCH}.ipynb").read_bytes())
    notebook["cells"] = [
        cell("import torch\nfrom grader.checks import check", "imports", locked=True),
        cell(SOLUTION, "ridge", solution=True),
        cell('check("ridge")', "check_ridge", grade=True, locked=True, points=2),
    ]
    (root / "solutions" / OWN).mkdir()
    (root / "solutions" / OWN / f"{OWN}.ipynb").write_text(json.dumps(notebook))
    (root / "solutions" / OWN / "course_checks.py").write_text(OWN_CHECKS)
    (root / "answers" / f"{OWN}.py").write_text(OWN_SAMPLES)
    grader("release")
    for assignment, answers in ((SCRATCH, {"linreg": NO_BIAS}), (OWN, {})):
        hand_in(root, assignment, answers)
        grader("grade", assignment)
    with Gradebook(f"sqlite:///{root}/gradebook.db", "linear-nets") as gradebook:
        grade = gradebook.find_grade("noise-floor-answer", SCRATCH, SCRATCH, "sample1")
        grade.manual_score, grade.needs_manual_grade = 1.5, False
        gradebook.db.commit()
    grader("export", "--to", "grades.csv")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        write(Path(scratch, "course"))
        with tarfile.open(sys.argv[1], "w:xz") as archive:
            archive.add(
                Path(scratch, "course"),
                "course",
                filter=lambda entry: None if "feedback/" in entry.name else entry,
            )

"""Has the first release write tests/data/format-1.tar.gz: a course folder after three weeks, and its export.

git archive 91a2476 | tar -x -C OLD
python -m tests.record.write_format_1 OLD
"""

import json
import os
import sqlite3
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

from tests.record.homework import Homework, Work

THEIRS = (
    "(select n.id from submitted_notebook n join submitted_assignment a on n.assignment_id = a.id"
    " where a.student_id = ?)"
)
CELL = "cell_id in (select id from base_cell where name = ?)"


def write(old, root):
    def grader(*arguments):
        command = [sys.executable, "-P", "-c", "from grader.cli.main import main; main()", *arguments]
        assert subprocess.run(command, cwd=root, env={**os.environ, "PYTHONPATH": old}).returncode < 2

    def grade(name, files):
        with zipfile.ZipFile(root / name, "w") as archive:
            for path, text in files.items():
                archive.writestr(path, text)
        grader("grade", "hw", name, "--jobs", "1")

    def sql(query, *values):
        with closing(sqlite3.connect(root / "gradebook.db")) as db, db:
            assert db.execute(query, values).rowcount == 1

    def mark(student, cell, score, extra=None):
        change = "manual_score = ?, extra_credit = ?, needs_manual_grade = 0"
        sql(
            f"update grade set {change} where {CELL} and notebook_id in {THEIRS}", score, extra, cell, student
        )

    (root / "source/hw").mkdir(parents=True)
    (root / "source/hw/hw.ipynb").write_text(Homework().notebook())
    (root / "nbgrader_config.py").write_text("c = get_config()\n")
    people = "".join(f"{n},Sample {n},sample{n}@example.org\n" for n in range(11, 21))
    (root / "class.csv").write_text(f"canvas id,name,email\n{people}")
    grader("release")
    grader("roster", "class.csv")
    twice = json.loads(Work().file())
    extra = {"id": "again", "metadata": {}, "source": "def square(x):\n    return x**2"}
    twice["cells"].insert(3, twice["cells"][0] | extra)
    monday = {
        "sample11_11_901_hw.ipynb": Work("right", "One.").file(),
        "sample12_12_902_hw.ipynb": Work("wrong", "Two.").file(),
        "sample13_13_903_hw.ipynb": Work("right", "Old.").file(),
        "sample14_LATE_14_904_hw.ipynb": Work("wrong").file(),
        "sample15_15_905_hw.ipynb": Work(is_readable=False).file(),
        "sample16_16_906_hw.ipynb": json.dumps(twice),
        "sample17_17_907_hw.ipynb": json.dumps(twice),
        "sample18_18_908_hw.ipynb": Work("right", "Unmarked.").file(),
        "sample19_19_909_hw.ipynb": Work().file(),
    }
    grade("monday.zip", monday)
    for student, cell, score in (
        ("11", "why", 4),
        ("12", "why", 3),
        ("13", "why", 5),
        ("14", "test_square", 2),
    ):
        mark(student, cell, score, extra=1 if student == "11" else None)
    for cell, score in ("test_double", 4), ("test_square", 1), ("why", 2):
        mark("15", cell, score)
    sql(f"update comment set manual_comment = 'Good.' where {CELL} and notebook_id in {THEIRS}", "why", "11")
    sql(f"update submitted_notebook set flagged = 0 where id in {THEIRS}", "16")
    sql(f"update submitted_notebook set flagged = 1 where id in {THEIRS}", "19")
    tuesday = {name: text for name, text in monday.items() if name[:8] not in ("sample12", "sample13")}
    tuesday["sample12_LATE_12_912_hw.ipynb"] = Work("right", "Two.").file()
    tuesday["sample13_13_913_hw.ipynb"] = Work("right", "New.").file()
    grade("tuesday.zip", tuesday)
    grader("export", "--to", "exported.csv")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        write(str(Path(sys.argv[1]).resolve()), Path(scratch, "course"))
        with tarfile.open(Path(__file__).parents[1] / "data/format-1.tar.gz", "w:gz") as archive:
            # The pages are large, and are made anew from the rest.
            archive.add(
                Path(scratch, "course"),
                "course",
                filter=lambda each: None if "/feedback" in each.name else each,
            )

"""A shared machine set up as the manual says: a teacher and two students, each a user with umask 077."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

SCRIPTS = Path(sys.executable).parent
TEACHER, *STUDENTS = (f"sample-{role}-{os.getpid()}" for role in ("teacher", "one", "two"))
ANSWER = "def six():\n    ### BEGIN SOLUTION\n    return 6\n    ### END SOLUTION"
# What the Assignment List's buttons call, in one process, since each takes seconds to start.
STUDENT = """
import pathlib, grader.quick_imports
from nbgrader.server_extensions.assignment_list.handlers import AssignmentList
from grader.student.releases import releases_near
assignments, file = AssignmentList(), pathlib.Path("hw/hw.ipynb")
assignments.root_dir = "."
def press(button):
    outcome = getattr(assignments, button)("nets", "hw")
    assert outcome["success"], outcome
"""
HANDS_IN = """
press("fetch_assignment")
assert next(releases_near(file)).parts[-2:] == ("outbound", "hw")
blank = file.read_text()
(file.parent / "to-upload").mkdir()
(file.parent / "to-upload/hw.ipynb").write_text(blank.replace("raise NotImplementedError()", "return 0"))
file.write_text(blank.replace("raise NotImplementedError()", "return {answer}"))
press("submit_assignment")
"""


@pytest.fixture
def machine(namespaces):
    if os.geteuid() != 0 or not shutil.which("useradd"):
        pytest.skip("making users needs root")
    with tempfile.TemporaryDirectory() as name:
        root, made = Path(name), []
        root.chmod(0o755)
        try:
            for user in (TEACHER, *STUDENTS):
                (root / user).mkdir(mode=0o700)
                subprocess.run(["useradd", "--no-create-home", "--home-dir", root / user, user], check=True)
                made.append(user)
                shutil.chown(root / user, user, user)
            yield root
        finally:
            for user in made:
                subprocess.run(["userdel", "--force", user], check=True)


def cell(source, name, **role):
    grading = {"grade": False, "solution": False, "locked": False, "schema_version": 3, "grade_id": name}
    return new_code_cell(source, metadata={"nbgrader": grading | role})


def test_each_student_gets_their_own_grade_and_only_their_own_page(machine):
    def run(user, program, *arguments):
        command = [
            sys.executable,
            Path(__file__).with_name("as_user.py"),
            user,
            SCRIPTS / program,
            *arguments,
        ]
        environment = {"PATH": os.defpath, "JUPYTER_CONFIG_PATH": str(machine / "etc")}
        done = subprocess.run(command, cwd=machine / user, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    exchange, course = machine / "exchange", machine / TEACHER
    for folder, mode in ((exchange, 0o777), (machine / "etc", 0o755), (course / "source" / "hw", 0o700)):
        folder.mkdir(parents=True)
        folder.chmod(mode)
    settings = f"c.Exchange.root = {str(exchange)!r}\nc.CourseDirectory.course_id = 'nets'\n"
    for folder in (machine / "etc", course):
        (folder / "nbgrader_config.py").write_text(settings, "utf-8")
        (folder / "nbgrader_config.py").chmod(0o644)
    cells = [cell(ANSWER, "six", solution=True), cell("assert six() == 6", "t", grade=True, points=3)]
    python = {"kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}}
    nbformat.write(new_notebook(cells=cells, metadata=python), course / "source" / "hw" / "hw.ipynb")
    for each in course.rglob("*"):
        shutil.chown(each, TEACHER, TEACHER)

    run(TEACHER, "grader", "release", "hw", "--exchange")
    answers = dict(zip(STUDENTS, ("2 * 3", "2 + 3"), strict=True))
    for student, answer in answers.items():
        run(student, "python", "-c", STUDENT + HANDS_IN.format(answer=answer))
    run(TEACHER, "grader", "grade", "hw", "--jobs", "1", "--json", "grades.json")
    graded = json.loads((course / "grades.json").read_bytes())["submissions"]
    assert {each["student"]: (each["status"], each["auto_score"]) for each in graded} == {
        STUDENTS[0]: ("graded", 3),
        STUDENTS[1]: ("graded", 0),
    }

    run(TEACHER, "grader", "feedback", "hw", "--exchange")
    for student in STUDENTS:
        run(student, "python", "-c", STUDENT + "press('fetch_feedback')")
        (page,) = (machine / student).glob("hw/feedback/*/hw.html")
        assert [name for name in STUDENTS if name in page.read_text("utf-8")] == [student]
    for folder in ("inbound", "feedback"):
        assert not (exchange / "nets" / folder).stat().st_mode & 0o044, "students could list each other's"

"""Small courses made on the spot, and a class taken through the engine with no gradebook."""

import json

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from grader.course.folder import open_course
from grader.course.release import load_source, solved_notebook
from grader.course.spec import make_spec, make_task, solution_task
from grader.engine.batch import score_class
from grader.jobs.release import release
from grader.runner.folder import lay_files


def role(grade_id, **kind):
    flags = {"grade": False, "solution": False, "locked": False, "task": False}
    return {"nbgrader": {"grade_id": grade_id, "schema_version": 3, **flags, **kind}}


def given(source, *tags):
    return new_code_cell(source, metadata={"tags": list(tags)})


def answer(grade_id, body, head=""):
    indent = "    " * head.endswith(":")
    lines = [indent + line for line in ("### BEGIN SOLUTION", *body.split("\n"), "### END SOLUTION")]
    return new_code_cell("\n".join([head, *lines]).strip("\n"), metadata=role(grade_id, solution=True))


def written(grade_id):
    return new_markdown_cell("Because.", metadata=role(grade_id, solution=True, grade=True, points=1))


def asserts(grade_id, source, points=1, tags=()):
    return new_code_cell(source, metadata={**role(grade_id, grade=True, points=points), "tags": list(tags)})


def notebook(*cells):
    kernel = {"name": "python3", "display_name": "Python", "language": "python"}
    return new_notebook(cells=list(cells), metadata={"kernelspec": kernel})


def new_assignment(root, files, settings=""):
    """The course, with one assignment, hw, released."""
    for name, content in files.items():
        text = content if isinstance(content, str) else nbformat.writes(content)
        lay_files(root / "source/hw", {name: text.encode()}, [name] * name.endswith(".sh"))
    (root / "nbgrader_config.py").write_text(f"c = get_config()\n{settings}\n", "utf-8")
    course = open_course(root)
    release(course, "hw")
    return course


def work_on(master, name, **answers):
    work = solved_notebook(master, name)
    for cell in work.cells:
        cell.source = answers.get(cell.metadata.get("nbgrader", {}).get("grade_id"), cell.source)
    return work


def graded_class(course, assignment, students, jobs=1):
    """`students` maps an id to their notebooks by name, and their files."""
    master = load_source(course, assignment)
    tasks = [
        make_task(
            course, master, student, b"key", {n: json.dumps(b).encode() for n, b in books.items()}, files
        )
        for student, (books, files) in students.items()
    ]
    spec = make_spec(course, master, (course.root,))
    return {each.student: each for each in score_class(spec, solution_task(master, b"key"), tasks, jobs)}


def scores(graded):
    return {cell.grade_id: cell.score for cell in graded.cells}

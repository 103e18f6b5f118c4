"""Has version 0.2 write tests/data/format-2.tar.gz: a course folder after a busy week, and its export.

git archive 3eb4be3 | tar -x -C OLD
cd OLD && PYTHONPATH=. python -P NEW/tests/record/write_format_2.py
"""

import json
import tarfile
import tempfile
from datetime import datetime
from importlib import import_module
from pathlib import Path

# These are the names that version 0.2 had.
facts, opening = import_module("grader.gradebook.facts"), import_module("grader.gradebook.opening")
decisions, groups = import_module("grader.workflows.decisions"), import_module("grader.workflows.groups")
Work = import_module("tests.gradebook.homework").Work
WHY, TEST = ("hw", "why"), ("hw", "test_square")


def with_cell(work, place, source, kind="code"):
    notebook = json.loads(work.file())
    code = {"outputs": [], "execution_count": None} if kind == "code" else {}
    notebook["cells"].insert(
        place, {"id": "own", "cell_type": kind, "metadata": {}, "source": source, **code}
    )
    return json.dumps(notebook)


def write(top):
    settings = "c.Grader.late_percent_per_day = 10\nc.Grader.time_zone = 'UTC'\nc.Grader.sandbox = True"
    teacher = import_module("tests.gradebook.teacher").Teacher(top, settings)
    course, people = teacher.course, "".join(f"{n},Sample {n}\n" for n in range(11, 24))

    def grade(source, student=None, times=None):
        delivery = import_module("grader.workflows.intake").Delivery(source, student, times=times)
        import_module("grader.workflows.grade").grade_class(course, "hw", delivery, jobs=1)

    listed = import_module("grader.lms.class_list").read_class_list(
        teacher.save("l.csv", f"canvas id,name\n{people}")
    )
    with opening.open_record(course) as record:
        import_module("grader.gradebook.roster").import_roster(record, listed.people, "l.csv")
    decisions.set_due(course, "hw", datetime(2026, 1, 10))
    groups.import_groups(course, "hw", teacher.save("g.csv", "student,group\n18,Pair\n23,Pair\n"))
    twice = with_cell(Work(), 3, "def square(x):\n    return x**2")
    files = {
        "sample11_11_901_hw.ipynb": Work("right", "By the rubric."),
        "sample12_LATE_12_902_hw.ipynb": Work(),
        "sample13_13_903_hw.ipynb": Work("wrong"),
        "sample14_14_904_hw.ipynb": Work(is_readable=False),
        "sample15_15_905_hw.ipynb": twice,
        "sample16_16_906_hw.ipynb": twice,
        "sample17_17_907_hw.ipynb": with_cell(Work("right", "First."), 5, "And more.", "markdown"),
        "pair_18_908_hw.ipynb": Work("right", "Ours."),
        "sample20_20_909_hw.ipynb": Work(),
    }
    times = teacher.save("t.csv", "student,submitted\n12,2026-01-12 10:00\n")
    grade(teacher.download("course/monday.zip", files), times=times)
    groups.import_groups(course, "hw", teacher.save("g.csv", "student,group\n18,Pair\n19,Pair\n"))
    grade(teacher.save("mail.ipynb", Work().file()), "21")
    grade(teacher.download("wrong.zip", {"sample11_11_950_hw.ipynb": Work("wrong")}))
    decisions.undo(course, reverse=False)
    decisions.extend(course, "hw", "12", 1)
    with opening.open_book(course, "hw") as book:

        def mark(student, cell, **given):
            score = book.standing(student).scores[cell]
            book.add(
                facts.Mark(
                    student=student, cell=cell, answer=score.answer, out_of=score.question.points, **given
                )
            )

        book.add(facts.RubricItem(cell=WHY, key="a", text="Names the signs", points=3))
        mark("11", WHY, score=1, items=("a",))
        book.add(
            facts.Comment(student="11", cell=WHY, answer=book.standing("11").scores[WHY].answer, text="Good.")
        )
        mark("13", TEST, score=2)
        for cell in WHY, TEST, ("hw", "test_double"):
            mark("14", cell, score=2)
        mark("17", WHY, score=3)
        mark("18", WHY, score=5)
        for reason in book.standing("15").reasons:
            book.add(facts.Settled(student="15", kind=reason.kind, subject=reason.subject))
        book.add(facts.Flag(student="20", why="Look at this."))
    grade(None)
    import_module("grader.reports.export").export_csv(course, teacher.root / "exported.csv")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        write(Path(scratch))
        with tarfile.open(Path(__file__).parents[1] / "data/format-2.tar.gz", "w:gz") as archive:
            # The pages and the snapshots are large, and are made anew from the rest.
            is_large = lambda name: "/feedback" in name or "/snapshots" in name  # noqa: E731
            archive.add(
                Path(scratch, "course"), "course", filter=lambda one: None if is_large(one.name) else one
            )

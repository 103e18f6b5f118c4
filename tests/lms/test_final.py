"""The manual's sample syllabus, played as it is printed."""

import re
import shlex
from pathlib import Path

import pytest

from grader.course.folder import open_course
from grader.errors import UsageError
from grader.jobs.release import release
from tests.lms.conftest import CONFIG, RIGHT, WRITTEN, WRONG
from tests.record.homework import Homework

PAGE = (Path(__file__).parents[2] / "docs/term.md").read_text("utf-8")
BLOCKS = dict(re.findall(r"```(\w+)\n(.*?)```", PAGE, re.DOTALL))
WORK = {
    "01": {"ada": (RIGHT, "11 16:00")},
    "02": {"ada": (RIGHT, "16 17:20"), "bo": (WRONG, "16 17:10")},
    "03": {"bo": (RIGHT, "26 09:00")},
}


def test_the_sample_syllabus_gives_the_manuals_final_grades(teacher):
    teacher.save(CONFIG + BLOCKS["python"], "nbgrader_config.py")
    teacher.roster("id,name\nada,Ada Sample\nbo,Bo Sample")
    for name, handed in WORK.items():
        Path("source", name).mkdir()
        teacher.save(Homework(why_points=0).notebook(), f"source/{name}/hw.ipynb")
        release(open_course(), name)
        times = "".join(f"{student},2026-01-{time}\n" for student, (_, time) in handed.items())
        files = {f"{student}/{name}/hw.ipynb": work for student, (work, _) in handed.items()}
        teacher.grade(files, "--times", teacher.save(f"student,submitted\n{times}"), assignment=name)
    teacher.save("student,score\nada,40\nbo,45", "exam.csv")
    for command in BLOCKS["sh"].splitlines():
        teacher.run(*shlex.split(command)[1:])
    assert [",".join(row[:6]) for row in teacher.read("grades-final.csv")] == BLOCKS["csv"].splitlines()
    assert teacher.exported("total", "max_total", options=["--totals"]) == [("59", "80"), ("59", "70")]

    teacher.run("due", "03", "none")
    assert "ada (Ada Sample)  They have no work in 03" in teacher.run("export", "--final")
    assert teacher.exported("percent", "withheld", options=["--final"]) == [("", "03"), ("96", "")]

    teacher.grade({"ada/hw1/hw.ipynb": RIGHT})
    with pytest.raises(UsageError, match="lacks hw1"):
        teacher.run("export", "--final")


def test_withheld_work_withholds_the_total_even_where_it_has_no_weight(teacher):
    teacher.configure(
        categories={
            "Practice": {"weight": 0, "assignments": ["hw1"]},
            "Exam": {"weight": 100, "assignments": ["exam", "retake"]},
        }
    )
    Path("source/retake").mkdir()
    teacher.save(Homework().notebook(), "source/retake/hw.ipynb")
    teacher.roster("id,name\nada,Ada Sample")
    teacher.grade({"ada/hw1/hw.ipynb": WRITTEN})
    teacher.run("scores", "exam", teacher.save("student,score\nada,40", "exam.csv"), "--max", "50")
    assert teacher.exported("total", "withheld", options=["--totals"]) == [("", "hw1")]
    assert teacher.exported("percent", options=["--final"]) == [("80",)]
    assert "retake is left out" in teacher.run("export", "--final")

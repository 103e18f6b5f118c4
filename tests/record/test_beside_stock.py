"""What stock `nbgrader autograde` writes in the same folder is respected."""

import subprocess

from tests.record.homework import Homework, Work


def autograde(teacher):
    subprocess.run(
        ["nbgrader", "autograde", "hw", "--force"], cwd=teacher.root, check=True, capture_output=True
    )


def test_its_scores_and_the_marks_on_them_count_until_the_work_or_the_source_changes(teacher):
    teacher.put("ada", Work("wrong", "So."))
    autograde(teacher)
    teacher.mark("ada", "why", 3)
    assert teacher.exported() == {"ada": 7}

    teacher.put("ada", Work("right", "Otherwise."))
    assert teacher.exported() == {"ada": None}
    autograde(teacher)
    assert [reason.kind for reason in teacher.grade_of("ada").reasons] == ["changed"]
    teacher.mark("ada", "why", 4)
    assert teacher.exported() == {"ada": 14}

    teacher.edit(Homework(square_points=8))
    assert teacher.exported() == {"ada": None}
    teacher.grade()
    assert teacher.exported() == {"ada": 16}

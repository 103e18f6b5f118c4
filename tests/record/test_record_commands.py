from tests.record.homework import Homework, Work


def test_a_test_is_added_after_marking_and_the_record_is_shown(teacher, grader):
    teacher.put("ada", Work(why="So."))
    teacher.grade()
    teacher.mark("ada", "why", 3)
    teacher.edit(Homework(has_cube_test=True))
    assert "rescored" in grader("grade", "hw", "--jobs", 1, cwd=teacher.root).stdout
    assert "Grade: 14 of 16" in grader("show", "hw", "ada", cwd=teacher.root).stdout
    assert grader("--version", cwd=teacher.root).stdout.startswith("grader 0.")

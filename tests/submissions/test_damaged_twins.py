"""Damaged work must come out as its undamaged twin does."""

import copy
import csv
from pathlib import Path
from random import Random

import pytest

from grader.jobs.samples import downloads
from grader.jobs.samples.damage import RECOVERABLE, UNREADABLE
from grader.lms.downloads import collect
from grader.notebook.reading import read_notebook
from grader.notebook.repair import repair
from tests.notebook.small_course import FULL_MARKS, answers_of, filled, other_release, passed, release
from tests.submissions.moodle_download import write_moodle_worksheet, write_moodle_zip

ROOT = Path(__file__).parents[2]


def damaged(work, seed):
    rng = Random(seed)
    for kind in rng.choices(list(RECOVERABLE), k=rng.randint(1, 10)):
        work = RECOVERABLE[kind](work, rng)
    return work


@pytest.mark.parametrize("kind", RECOVERABLE)
def test_each_edit_changes_a_copy_and_leaves_the_original(kind):
    work = filled()
    assert RECOVERABLE[kind](work, Random(1)) != work == filled()


def test_random_sequences_of_recoverable_edits_never_change_the_score():
    work, given = filled(), release()
    answers = answers_of(work)
    for seed in range(400):
        result = repair(damaged(work, seed), given)
        assert passed(result.notebook) == FULL_MARKS, seed
        assert answers_of(result.notebook) == answers, seed
        assert not any(note.review for note in result.notes), seed


@pytest.mark.parametrize("assignment", sorted(path.name for path in (ROOT / "solutions").glob("0*")))
def test_random_edits_to_a_real_chapter_leave_every_answer_and_given_cell(assignment):
    given, solution = (
        read_notebook((ROOT / folder / assignment / f"{assignment}.ipynb").read_bytes(), assignment)
        for folder in ("notebooks", "solutions")
    )
    work = copy.deepcopy(given)
    solved = {each.id: each.source for each in solution.cells}
    for each in work.cells:
        if each.metadata.get("nbgrader", {}).get("solution"):
            each.source = solved[each.id]
    assert repair(work, given).notes == ()

    def given_code(notebook):
        code = [each for each in notebook.cells if each.cell_type == "code" and "grader" not in each.metadata]
        return [each for each in code if not each.metadata.get("nbgrader", {}).get("solution")]

    answers = answers_of(work)
    for seed in range(20):
        result = repair(damaged(work, seed), given)
        assert answers_of(result.notebook) == answers, seed
        assert given_code(result.notebook) == given_code(given), seed
        assert not any(note.review for note in result.notes), seed


@pytest.mark.parametrize("write", [downloads.write_canvas_zip, write_moodle_zip])
def test_class_of_300_scores_as_its_twins_and_the_rest_are_listed(tmp_path, write):
    given = release()
    works = [filled(), filled(mean="def mean(values):\n    return 0"), filled(rate="rate = 1")]
    students = downloads.sample_class("stats", given, works, 300)
    assert {kind for each in students[:58] for kind in each.damage} == {
        *RECOVERABLE,
        *UNREADABLE,
        *downloads.MESS,
    }
    write(tmp_path / "download.zip", students)
    course = {"stats": {"stats": given}, "order": {"order": other_release()}}
    intake = collect(tmp_path / "download.zip", "stats", course, tmp_path)
    scores = [passed(work) for work in works]
    for student, submission in zip(students, intake.submissions, strict=True):
        assert submission.student == student.student
        assert submission.late == (student.late and submission.lms == "canvas")
        assert (submission.problem is None) == (student.twin is not None)
        if student.twin is not None:
            result = repair(read_notebook(submission.notebooks["stats"].path.read_bytes(), "hw"), given)
            assert passed(result.notebook) == scores[student.twin], student.damage
            assert not any(note.review for note in submission.notes + result.notes), student.damage


def test_sample_worksheet_lists_the_students_of_the_download(tmp_path):
    students = downloads.sample_class("stats", release(), [filled()], 3)
    write_moodle_worksheet(tmp_path / "moodle.csv", students, 6)

    def column(name, header):
        return [row[header] for row in csv.DictReader((tmp_path / name).read_text("utf-8-sig").splitlines())]

    assert column("moodle.csv", "Identifier") == ["Participant 4401", "Participant 4402", "Participant 4403"]

from collections import defaultdict
from pathlib import Path

import pytest

from grader.checks import catalogue
from grader.course.samples import read_samples

ANSWERS = read_samples(Path(__file__).parents[1] / "data" / "learner_answers.py")
WRONG = [answer for answer in ANSWERS if not answer.right]


def label(answer):
    return f"{answer.exercise}: {answer.remark}"


@pytest.mark.parametrize("answer", ANSWERS, ids=label)
def test_each_answer_gets_its_verdict_and_its_diagnosis(rehearsal_of, answer):
    verdict = rehearsal_of(answer.exercise).verdict(answer.exercise, 7, {answer.exercise: answer.source})
    assert verdict.passed == answer.right, verdict.lines
    assert (verdict.mistake.name if verdict.mistake else "") == answer.mistake


def test_no_two_mistakes_share_a_diagnosis():
    diagnoses = defaultdict(list)
    for answer in WRONG:
        diagnoses[answer.exercise, answer.mistake].append(answer.remark)
    assert [remarks for remarks in diagnoses.values() if len(remarks) > 1] == []


@pytest.mark.parametrize("answer", {answer.exercise: answer for answer in WRONG}.values(), ids=label)
def test_one_wrong_function_costs_its_own_points_only(rehearsal_of, answer):
    rehearsal = rehearsal_of(answer.exercise)
    replaced = {answer.exercise: answer.source}
    assert [name for name in rehearsal.answers if not rehearsal.verdict(name, 7, replaced).passed] == [
        *replaced
    ]


def test_the_course_has_forty_exercises_each_with_a_name_of_its_own():
    names = [
        exercise.name
        for chapter in catalogue.chapters(Path(__file__).parents[2])
        for exercise in chapter.exercises
    ]
    assert len(set(names)) == len(names) >= 40

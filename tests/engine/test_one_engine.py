"""`validate` shows the score that `grade` gives, whatever has happened to the notebook.

GRADER_EXAMPLES=100 tries more notebooks than CI has time for.
"""

import json
import os
from dataclasses import replace

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell

from grader.course.release import load_source
from grader.course.samples import samples_in
from grader.course.spec import make_spec, make_task
from grader.engine.judges import remote_step
from grader.engine.task import perform
from grader.engine.workers import kernels_for
from grader.jobs.samples.damage import RECOVERABLE
from grader.jobs.samples.work import fill, pick_answers
from grader.notebook.cells import is_answer, is_demo, is_test
from grader.runner import Limits, Step, run
from grader.student.validation import score_notebook
from tests.engine import courses

FIRST = "01-linear-regression-scratch"


def some_answer(work, rng):
    found = [cell for cell in work.cells if is_answer(cell) and cell.cell_type == "code"]
    return rng.choice(found) if found else new_code_cell()


def syntax_error(work, rng):
    some_answer(work, rng).source += "\nprint("


def emptied(work, rng):
    some_answer(work, rng).source = ""


def exits(work, rng):
    work.cells.insert(rng.randrange(len(work.cells)), new_code_cell("import os; os._exit(1)"))


def second_version(work, rng):
    work.cells.append(new_code_cell(some_answer(work, rng).source.replace("return ", "return 0 * ")))


def switches_tests_off(work, rng):
    for cell in filter(is_test, work.cells):
        cell.source = "pass" if rng.random() < 0.5 else cell.source


def leans_on_a_demonstration(work, rng):
    cell = some_answer(work, rng)
    cell.source = cell.source.replace("    return", "    plt.close(), operator\n    return", 1)
    demo = next((each for each in work.cells if "import matplotlib" in each.source), new_code_cell())
    demo.source += "\nimport operator"


def prints_and_warns(work, rng):
    cell = some_answer(work, rng)
    noise = "    print(1, file=__import__('sys').stderr), __import__('warnings').warn('hm')\n    return"
    cell.source = cell.source.replace("    return", noise, 1)


CLUMSY = [syntax_error, emptied, exits, second_version, switches_tests_off, leans_on_a_demonstration]
CLUMSY += [prints_and_warns]


def assert_scores_agree(course, assignment, start, examples):
    master = load_source(course, assignment)
    spec = make_spec(course, master, (course.root,))
    file = course.root / "my-work" / "copy (1).ipynb"
    file.parent.mkdir()
    seen = set()

    @settings(
        max_examples=int(os.environ.get("GRADER_EXAMPLES", examples)),
        derandomize=True,
        deadline=None,
        phases=[Phase.generate],
    )
    @given(
        st.randoms(use_true_random=True),
        st.lists(st.sampled_from(CLUMSY), min_size=1, max_size=3),
        st.lists(st.sampled_from(sorted(RECOVERABLE)), min_size=1, max_size=4),
    )
    def agree(rng, slips, damage):
        work = start(master, rng)
        for slip in slips:
            slip(work, rng)
        for name in damage:
            work = RECOVERABLE[name](work, rng)
        file.write_text(json.dumps(work), "utf-8")
        task = make_task(course, master, "sample", rng.randbytes(8), {assignment: file.read_bytes()}, {})
        teachers = [cell.score for cell in perform(spec, task, kernels).cells]
        assert [row.score for row in score_notebook(file, 30).rows] == teachers
        seen.add(tuple(teachers))

    with kernels_for(spec) as kernels:
        agree()
    assert len(seen) > 1


def test_on_a_course_with_plain_tests(namespaces, tmp_path):
    cells = [courses.given("import math")]
    for power in range(2, 6):
        cells += [
            new_markdown_cell(f"### Power {power}"),
            courses.answer(f"power{power}", f"return scale * x**{power}", f"def power{power}(x):"),
            courses.asserts(f"test{power}", f"from units import scale\nassert power{power}(2) == {2**power}"),
        ]
    files = {"hw.ipynb": courses.notebook(*cells, courses.written("why")), "units.py": "scale = 1"}
    course = courses.new_assignment(tmp_path, files, "c.CourseDirectory.release_directory = 'notebooks'")
    assert_scores_agree(course, "hw", lambda master, _: fill(master, written=True), examples=6)


@pytest.mark.slow
def test_on_the_first_chapter(namespaces, course):
    specimens = samples_in(course.source(FIRST))
    assert_scores_agree(course, FIRST, lambda master, rng: fill(master, pick_answers(specimens, 0.9, rng)), 2)


@pytest.mark.slow
def test_the_demonstrations_run_in_the_sandbox(namespaces, course):
    """As handed out, so that the slow ones wait. With GRADER_EXAMPLES, on the solutions."""
    masters = [load_source(course, assignment) for assignment in course.assignments()]
    spec = make_spec(course, masters[0], (course.root,))
    with kernels_for(replace(spec, preload=(*spec.preload, "d2l.torch"))) as kernels:
        for master in masters:
            work = fill(master) if "GRADER_EXAMPLES" in os.environ else master.notebooks[master.assignment]
            cells = [cell for cell in work.cells if cell.cell_type == "code" and not is_test(cell)]
            steps = [remote_step("begin"), *(Step(cell.source) for cell in cells)]
            _, *outcomes = run(kernels, steps, master.files, Limits())
            ends = {
                cell.source: each.error[1] or each.reason
                for cell, each in zip(cells, outcomes, strict=True)
                if is_demo(cell) and each.ending != "ok"
            }
            assert ends == {}

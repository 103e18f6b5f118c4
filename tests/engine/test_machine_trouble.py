"""A point is lost to a timeout or a dead kernel only if the student's code does it twice, in its own time."""

import json

import pytest

from grader.engine.attempt import Job
from grader.engine.batch import after_fault, shortfalls_of, where_sound
from grader.engine.results import CellResult, Graded
from grader.engine.spec import GradingSpec, Rules, Task
from grader.engine.task import perform
from grader.runner import clock, start_kernels
from tests.engine.courses import answer, asserts, notebook, scores

RELEASE = notebook(
    asserts("before", "assert 0"), answer("f", "..."), asserts("t", "f()"), asserts("after", "1;")
)
BRIEF = GradingSpec(
    notebooks={"hw": RELEASE},
    tests={("hw", "before"): "assert 0", ("hw", "t"): "f()", ("hw", "after"): "1;"},
    checks={},
    files={},
    rules=Rules(seconds={"t": 1}),
)


@pytest.fixture(scope="module")
def grade(namespaces, tmp_path_factory):
    """Each attempt finds its number in a shared file, which the test counts up."""
    shared = tmp_path_factory.mktemp("shared")
    shared.chmod(0o755)
    with start_kernels(shared={"shared": shared}) as kernels:

        def grade(body, monkeypatch):
            attempts, real = iter("123"), Job.attempt

            def counted(*arguments, **options):
                (shared / "attempt").write_text(next(attempts))
                return real(*arguments, **options)

            monkeypatch.setattr(Job, "attempt", counted)
            work = json.loads(json.dumps(RELEASE))
            head = "import os, time\nattempt = int(open('../../../shared/attempt').read())"
            work["cells"][1]["source"] = f"{head}\n{body}"
            return perform(BRIEF, Task("sample", b"", {"hw": json.dumps(work).encode()}, {}), kernels)

        yield grade


@pytest.mark.parametrize(
    ("body", "score"),
    [
        ("def f():\n    time.sleep(99 * (attempt == 1))", 1),
        ("def f():\n    attempt == 1 and os.kill(os.getpid(), 9)", 1),
        ("def f():\n    time.sleep(99)", 0),
        ("def f():\n    os._exit(1)", 0),
        ("def f():\n    os.kill(os.getpid(), 9)", None),
        ("attempt == 2 and os._exit(1)\ndef f():\n    os._exit(1)", None),
    ],
    ids=["slow once", "killed once", "always slow", "always exits", "killed twice", "stops elsewhere"],
)
def test_only_trouble_that_recurs_and_is_the_students_costs_points(grade, monkeypatch, body, score):
    assert scores(grade(body, monkeypatch)) == {"before": 0, "t": score, "after": 1}


@pytest.mark.parametrize(
    ("gap", "ran", "queued", "ticks", "had_its_time"),
    [
        (0.25, 0.25, 0, 40, True),
        (0.25, 0, 0, 40, True),
        (0.25, 0.125, 0.125, 79, True),
        (0.25, 0.5, 2, 40, True),
        (0.25, 0.025, 0.225, 160, False),
        (60, 0, 0, 40, True),
    ],
    ids=["busy", "asleep", "half a core", "its own crowd", "starved", "suspended"],
)
def test_the_clock_counts_the_time_that_the_machine_gave(monkeypatch, gap, ran, queued, ticks, had_its_time):
    tick = 0
    monkeypatch.setattr(clock.time, "monotonic", lambda: tick * gap)
    watch = clock.Clock(lambda: (tick * ran, tick * queued))
    while not watch.is_up(10):
        tick += 1
        watch.advance()
    assert (tick, watch.seconds >= 10) == (ticks, had_its_time)


def result(state, score):
    return CellResult("hw", "t", state, score, 2)


STUDENTS = [result("right", 2), result("partly right", 1), result("wrong", 0), result("not attempted", 0)]


@pytest.mark.parametrize(
    ("solution", "expected", "reviews"),
    [
        (Graded("", (result("right", 2),)), [2, 1, 0, 0], 0),
        (Graded("", (result("partly right", 1),)), [2, 1, 0, 0], 2),
        (Graded("", (result("wrong", 0),)), [2, None, None, 0], 0),
        (Graded("", (result("not attempted", 0),)), [2, None, None, None], 0),
        (after_fault("", BRIEF, OSError("no room")), [2, None, None, None], 0),
    ],
    ids=["passes", "passes in part", "fails", "is blank", "could not be run"],
)
def test_a_point_is_lost_only_where_the_solution_earns_it(solution, expected, reviews):
    graded = [where_sound(Graded("sample", (each,)), shortfalls_of(solution)) for each in STUDENTS]
    assert [each.cells[0].score for each in graded] == expected
    assert sum(note.review for each in graded for note in each.notes) == reviews

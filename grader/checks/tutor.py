"""What a learner calls in a notebook: check, hint, solved and progress."""

import secrets
import sys
import textwrap
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from IPython.core.getipython import get_ipython

from grader.checks import catalogue
from grader.checks.guards import Namespace
from grader.checks.judging import Verdict, judge
from grader.checks.probing import observe

_MARKS = {"right": "✓", "wrong": "✗", "not attempted": "○"}
_WIDTH = 100

# The notebook's folder, fixed now because a learner may change directory later.
folder = Path.cwd()
_hints_given: Counter[str] = Counter()
_accepted: dict[str, object] = {}


class CheckFailed(AssertionError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of our stack frames."""
        return str(self).splitlines()


def check(name: str) -> None:
    """Tests your function on fresh inputs, and says what is wrong with it."""
    verdict = _verdict(name, sys._getframe(1).f_globals)
    text = report(name, catalogue.find(name, folder)[1].points, verdict)
    shell = get_ipython()
    if verdict.passed:
        print(text)
    elif shell is None:
        raise CheckFailed(text)
    else:
        # An error output is what nbgrader and nbval count as a failure. Showing it without raising
        # lets "Run All Cells" go on to the next exercise.
        shell.showtraceback((CheckFailed, CheckFailed(text), None))


def report(name: str, points: float, verdict: Verdict) -> str:
    """A verdict as the learner reads it. No colours, so it is the same in any theme and in a log."""
    state = "  not attempted" * (verdict.state == "not attempted")
    head = f"{_MARKS[verdict.state]} {name}  {points * verdict.passed:g} of {points:g}{state}"
    return "\n".join([head, *(_wrap(line) for line in verdict.lines)])


def hint(name: str) -> None:
    """Shows one more hint each time you call it."""
    hints = catalogue.find(name, folder)[1].hints
    _hints_given[name] += 1
    for number, text in enumerate(hints[: _hints_given[name]], 1):
        print(f"Hint {number} of {len(hints)}\n{_wrap(text)}")
    if _hints_given[name] < len(hints):
        print("Run this again for another.")


def solved(*names: str) -> bool:
    """Whether these exercises are right; if not, says which. A cell that builds on them asks first."""
    namespace = sys._getframe(1).f_globals
    waiting = [
        name
        for name in _with_parts(names, namespace)
        if not (name in _accepted and _accepted[name] is namespace.get(name))
        and not _verdict(name, namespace).passed
    ]
    if waiting:
        print(f"Run this cell again when you have solved: {', '.join(waiting)}.")
    return not waiting


def progress(assignment: str) -> None:
    """Checks every exercise of the assignment again, and shows the score."""
    namespace = sys._getframe(1).f_globals
    exercises = catalogue.exercises_of(assignment, folder)
    if not exercises:
        raise LookupError(f"There is no assignment called {assignment!r}.")
    width = max(len(exercise.name) for exercise in exercises)
    total = 0.0
    for title, core in (("Core", True), ("Going further", False)):
        group = [(each, _verdict(each.name, namespace)) for each in exercises if each.core == core]
        score = sum(exercise.points for exercise, verdict in group if verdict.passed)
        total += score
        if group:
            print(f"{title}: {score:g} of {sum(exercise.points for exercise, _ in group):g}")
        for exercise, verdict in group:
            print(f"  {report(exercise.name.ljust(width), exercise.points, Verdict(verdict.state))}")
    print(f"Total: {total:g} of {sum(each.points for each in exercises):g}, without the written answers.")


def _verdict(name: str, namespace: Namespace) -> Verdict:
    chapter, exercise = catalogue.find(name, folder)
    seed = secrets.randbits(63)
    verdict = judge(exercise, seed, observe(chapter, exercise, namespace, seed))
    _accepted.pop(name, None)
    if verdict.passed:
        _accepted[name] = namespace[name]
    return verdict


def _with_parts(names: Sequence[str], namespace: Namespace) -> list[str]:
    """These exercises and those that they call. A check has stand-ins for those, but a cell does not."""
    found = list(names)
    for name in found:
        chapter, exercise = catalogue.find(name, folder)
        called = getattr(getattr(namespace.get(name), "__code__", None), "co_names", ())
        found += [
            part.name for part in chapter.before(exercise) if part.name in called and part.name not in found
        ]
    return found


def _wrap(line: str) -> str:
    return textwrap.fill(line, _WIDTH, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)

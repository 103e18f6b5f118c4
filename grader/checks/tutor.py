"""What a learner calls in a notebook: check, hint, solved, answered and progress."""

import os
import secrets
import sys
import textwrap
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from types import FrameType

from IPython.core.getipython import get_ipython

from grader.checks import catalogue, language, last_run, probing, waiting
from grader.checks.exercise import Chapter, Exercise, as_message
from grader.checks.fix_search import examine
from grader.checks.guards import Namespace
from grader.checks.judging import Verdict, judge
from grader.checks.outline import GradedCell, outlines_in, running_notebook
from grader.checks.questions import withheld
from grader.messages import Message, tr

_MARKS = {
    "right": "✓",
    "partly right": "◐",
    "wrong": "✗",
    "not attempted": "○",
    "recorded": "●",
    "waiting": "…",
}
_STATES = {
    "not attempted": Message.of("not attempted"),
    "recorded": Message.of("recorded"),
    "waiting": Message.of("waiting"),
}
_WIDTH = 100

# The notebook's folder, fixed now because a learner may change directory later.
folder = Path.cwd()
_hints_given: Counter[str] = Counter()
_accepted: dict[str, object] = {}
_checked_last = ""
last_run.watch(get_ipython())
language.watch(get_ipython(), lambda: folder)


class CheckFailed(AssertionError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of our stack frames."""
        return str(self).splitlines()


def check(name: str = "", seed: int | None = None) -> None:
    """Tests your answer on fresh inputs, or on those of a seed, and says what is wrong with it."""
    global _checked_last
    namespace = sys._getframe(1).f_globals
    name = _named(name, namespace)
    chapter, exercise = catalogue.find(name, folder)
    _checked_last = name
    _supply(chapter.before(exercise), namespace)
    seed = secrets.randbits(63) if seed is None else seed
    verdict = _verdict(name, namespace, seed, explained=True)
    if verdict.paused_in is not None and _someone_is_there():
        print(tr("Your debugger stops in the case that failed. Type c to go on, or q to leave it."))
        with chdir(folder):
            probing.debug(chapter, exercise, namespace, seed, verdict.paused_in)
        verdict = replace(verdict, printed="")  # It has just been seen.
    notebook = running_notebook(folder, asking=name)
    entry = notebook.graded.get(name) if notebook else None
    worth = entry if notebook else _released_entries(chapter).get(name)
    points = worth.points if worth else 0
    text = report(name, points, verdict)
    shell = get_ipython()
    # nbgrader and nbval count an error output as a failure, and nbgrader takes a cell's result as its score.
    harmless = verdict.state == "recorded" or (exercise.is_value and not points)
    if (
        exercise.is_value
        and not points
        and verdict.state == "wrong"
        and not last_run.failure_of(name, namespace)
    ):
        text += "\n" + _wrap(tr("This question carries no points, so a wrong guess costs nothing."))
    if verdict.passed or (harmless and os.environ.get("NBGRADER_EXECUTION") != "autograde"):
        print(text)
    elif shell is None:
        raise CheckFailed(text)
    elif verdict.state == "partly right" and entry and not shell.displayhook.quiet():
        print(text)
        shell.displayhook(verdict.score(points))
    else:
        # Showing it without raising lets "Run All Cells" go on to the next exercise.
        shell.showtraceback((CheckFailed, CheckFailed(text), None))


def report(name: str, points: float, verdict: Verdict) -> str:
    """A verdict as the learner reads it. No colours, so it is the same in any theme and in a log."""
    return "\n".join([_heading(name, points, verdict), *map(_wrap, verdict.lines)])


def _heading(name: str, points: float, verdict: Verdict, remark: Message | None = None) -> str:
    parts = [f"{_MARKS[verdict.state]} {name}"]
    if points and verdict.state != "recorded":
        parts.append(tr("{score:g} of {points:g}", score=verdict.score(points), points=points))
    if remark := remark or _STATES.get(verdict.state):
        parts.append(str(remark))
    return "  ".join(parts)


def hint(name: str = "") -> None:
    """Shows one more hint each time you call it. Without a name, for the exercise that you checked last."""
    if isinstance(name, str) and not name and _checked_last:
        name = _checked_last
        print(
            tr('For {name}, which you checked last. For another, give its name: hint("its_name").', name=name)
        )
    name = _named(name, sys._getframe(1).f_globals, call="hint")
    hints = catalogue.find(name, folder)[1].hints
    _hints_given[name] += 1
    for number, text in enumerate(hints[: _hints_given[name]], 1):
        print(tr("Hint {number} of {count}", number=number, count=len(hints)))
        print(_wrap(str(as_message(text))))
    if not hints:
        print(tr("{name} has no hints.", name=name))
    elif _hints_given[name] < len(hints):
        print(tr("Run this again for another."))


def solved(*names: str) -> bool:
    """Whether these exercises are right; if not, says which. A cell that builds on them asks first."""
    frame = sys._getframe(1)
    namespace = frame.f_globals
    needed = _with_parts([_named(name, namespace) for name in names], namespace)
    _supply([catalogue.find(name, folder)[1] for name in needed], namespace)
    unsolved = ", ".join(name for name in needed if not _is_solved(name, namespace))
    return _may_run(
        frame, unsolved and tr("Run this cell again when you have solved: {names}.", names=unsolved)
    )


def answered(*names: str) -> bool:
    """Whether these questions have an answer, right or wrong. An experiment waits so for a prediction."""
    frame = sys._getframe(1)
    if not _someone_is_there():
        return _may_run(frame, "")
    found = [catalogue.find(_named(name, frame.f_globals), folder) for name in names]
    forms = [(chapter, withheld(asked.name, asked.kind, asked.options)) for chapter, asked in found]
    missing = ", ".join(
        form.name for chapter, form in forms if _judged(chapter, form, frame.f_globals).state != "recorded"
    )
    return _may_run(
        frame, missing and tr("Run this cell again when you have answered: {names}.", names=missing)
    )


def progress(assignment: str = "") -> None:
    """Checks every exercise of this notebook again, and shows the score."""
    namespace = sys._getframe(1).f_globals
    _need_folder()
    notebook = running_notebook(folder)
    if not notebook:
        print(tr("Your notebook's file is not in this folder, so these points may differ from its own."))
    entries = notebook.graded if notebook else _usual_entries(assignment, namespace)
    verdicts = {name: _verdict(name, namespace) for name in entries if name in namespace}
    scores = {name: verdict.score(entries[name].points) for name, verdict in verdicts.items()}
    unjudged = {name for name in entries if catalogue.find(name, folder)[1].access == "withheld"}
    core, further, extra = [], [], []
    for name, entry in entries.items():
        if "extra-credit" in entry.tags:
            extra.append(name)
        elif "going-further" in entry.tags or not catalogue.find(name, folder)[1].core:
            further.append(name)
        else:
            core.append(name)

    def tally(earning: Sequence[str], counting: Sequence[str]) -> dict[str, float]:
        possible = sum(entries[name].points for name in counting if name not in unjudged)
        return {"score": sum(scores.get(name, 0) for name in earning), "points": possible}

    for title, names in (
        (tr("Core: {score:g} of {points:g}", **tally(core, core)), core),
        (tr("Going further: {score:g} of {points:g}", **tally(further, further)), further),
        (tr("Extra credit: {score:g} of {points:g}", **tally(extra, extra)), extra),
    ):
        if names:
            print(title)
        for name in names:
            print(f"  {_summary(name.ljust(max(map(len, entries))), entries[name], verdicts.get(name))}")
    total = tally(list(entries), core + further)
    print(tr("Total: {score:g} of {points:g}, without the written answers.", **total))
    if private := sum(entries[name].points for name in unjudged):
        print(
            tr(
                "Private questions, worth {points:g} more, are judged when your work is graded.",
                points=private,
            )
        )
    if waits := sum(entries[name].points for name in verdicts if verdicts[name].state == "waiting"):
        print(tr("Checks worth {points:g} more wait for an earlier exercise.", points=waits))
    if notebook and notebook.other_points:
        other = notebook.other_points
        print(tr("Other tests, worth {points:g} more, show their results in their own cells.", points=other))


def _summary(label: str, entry: GradedCell, verdict: Verdict | None) -> str:
    if verdict is None:
        return _heading(label, entry.points, Verdict("not attempted"), Message.of("cell not run"))
    return _heading(label, entry.points, verdict)


def _usual_entries(assignment: str, namespace: Namespace) -> Mapping[str, GradedCell]:
    """Of the assignment whose name begins so, or else of the one with the most answers defined."""
    chapters = catalogue.chapters(folder)
    fitting = [chapter for chapter in chapters if chapter.assignment.startswith(str(assignment))] or chapters
    likeliest = max(fitting, key=lambda chapter: sum(asked.name in namespace for asked in chapter.exercises))
    return _released_entries(likeliest)


def _released_entries(chapter: Chapter) -> Mapping[str, GradedCell]:
    """From the notebooks that lie beside its checks, as in the wheel that a learner takes to Colab."""
    outlines = outlines_in(chapter.folder) if chapter.folder else []
    return {name: entry for outline in outlines for name, entry in outline.graded.items()}


def _named(name: object, namespace: Namespace, call: str = "check") -> str:
    """Learners leave out the quotes, as in `check(ridge)`, or the whole name."""
    _need_folder()
    known = [exercise.name for chapter in catalogue.chapters(folder) for exercise in chapter.exercises]
    if isinstance(name, str) and name in known:
        return name
    holders = [answer for answer in known if answer in namespace and namespace[answer] is name]
    if len(holders) == 1:
        return holders[0]
    if not isinstance(name, str) or not name:
        raise catalogue.CheckUnavailable(
            tr('Give the name of an exercise in quotes, as in {call}("its_name").', call=call)
        )
    return name


def _need_folder() -> None:
    if not folder.is_dir():
        raise catalogue.CheckUnavailable(
            tr(
                "The folder {folder} has been renamed or moved since this notebook was started.\n"
                "Open the notebook from its new place, restart the kernel, and run all cells.",
                folder=folder,
            )
        )


def _someone_is_there() -> bool:
    """False if a program runs the notebook, so that nobody can predict or type into a debugger."""
    kernel = getattr(get_ipython(), "kernel", None)
    return not kernel or bool(kernel.get_parent().get("content", {}).get("allow_stdin"))


def _may_run(frame: FrameType, obstacle: str) -> bool:
    if obstacle := obstacle or waiting.earlier_cell_needed(frame):
        print(obstacle)
        waiting.note_waiting(frame)
    return not obstacle


def _is_solved(name: str, namespace: Namespace) -> bool:
    if last_run.failure_of(name, namespace):
        return False
    known_good = (_accepted.get(name), catalogue.find(name, folder)[1].substitute)
    if namespace.get(name) is not None and any(namespace[name] is answer for answer in known_good):
        return True
    return _verdict(name, namespace).state in ("right", "recorded")


def _verdict(name: str, namespace: Namespace, seed: int | None = None, explained: bool = False) -> Verdict:
    chapter, exercise = catalogue.find(name, folder)
    if exercise.substitute and namespace.get(name) is exercise.substitute:
        own = Message.of("This {name} is the course's own. Write yours, and run its cell.", name=name)
        return Verdict("not attempted", (own,))
    verdict = _judged(chapter, exercise, namespace, seed, explained)
    _accepted.pop(name, None)
    if verdict.passed and not exercise.is_value:  # A value may be changed in place.
        _accepted[name] = namespace[name]
    return verdict


def _judged(
    chapter: Chapter,
    exercise: Exercise,
    namespace: Namespace,
    seed: int | None = None,
    explained: bool = False,
) -> Verdict:
    """Only a verdict that is to be `explained` is worth a search of the code."""
    if failure := last_run.failure_of(exercise.name, namespace):
        return Verdict("wrong", failure)
    seed = secrets.randbits(63) if seed is None else seed
    with chdir(folder):
        if explained:
            verdict = examine(chapter, exercise, namespace, seed)
        else:
            verdict = judge(exercise, seed, probing.observe(chapter, exercise, namespace, seed))
        return waiting.unless_waiting(verdict, chapter, exercise, namespace, seed)


def _supply(exercises: Sequence[Exercise], namespace: Namespace) -> None:
    """Defines the functions that a teacher has taken out of this notebook, for the cells that use them."""
    waiting.define_given(exercises, namespace)
    absent = [exercise for exercise in exercises if exercise.substitute and exercise.name not in namespace]
    if absent and (notebook := running_notebook(folder)):
        for exercise in absent:
            if exercise.name not in notebook.asked and f"def {exercise.name}(" not in "\n".join(
                notebook.code
            ):
                namespace[exercise.name] = exercise.substitute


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

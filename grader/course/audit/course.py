"""The whole audit, assignment by assignment."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cache, partial

from nbformat import NotebookNode

from grader.checks.exercise import Exercise
from grader.course.adapting import SETTING, is_configured
from grader.course.audit.exercises import asked_exercises, asked_samples, exercise_faults
from grader.course.audit.giveaways import Candidates, candidates_in
from grader.course.audit.hygiene import hygiene_faults, hygiene_notes
from grader.course.audit.leaks import handed_out, leak_faults
from grader.course.audit.privacy import feedback_faults, guessed
from grader.course.folder import CONFIG_FILE, Course
from grader.course.gate.refusals import refusals
from grader.course.release import AssignmentSource, is_stale, load_source, solved_notebook
from grader.course.spec import make_spec, solution_task
from grader.engine.results import Graded
from grader.engine.spec import GradingSpec
from grader.engine.task import perform
from grader.engine.workers import kernels_for
from grader.errors import UsageError
from grader.runner import Kernels

Grade = Callable[[Mapping[str, NotebookNode]], Graded]


@dataclass(frozen=True)
class Findings:
    assignment: str
    examined: str
    faults: Sequence[str]
    notes: Sequence[str] = ()  # Worth knowing, but the grades are right.


def audit_course(course: Course, assignments: Sequence[str]) -> Iterator[Findings]:
    masters, unreadable = {}, {}
    for assignment in course.assignments():
        try:
            masters[assignment] = load_source(course, assignment)
        except UsageError as error:
            unreadable[assignment] = str(error)
    public = handed_out(list(masters.values()))
    candidates = cache(partial(candidates_in, list(masters.values())))
    kernels: dict[str | None, Kernels] = {}
    with ExitStack() as stack:
        for assignment in assignments:
            try:
                if assignment in unreadable:
                    raise UsageError(unreadable[assignment])
                spec = make_spec(course, masters[assignment], (course.root,))
                if spec.kernel_name not in kernels:
                    kernels[spec.kernel_name] = stack.enter_context(kernels_for(spec, trusted=True))
                grade = partial(_grade, masters[assignment], spec, kernels[spec.kernel_name])
                yield _audit(course, masters[assignment], spec, grade, public, candidates)
            except UsageError as error:
                yield Findings(assignment, "not examined", [" ".join(str(error).split())])


def _audit(
    course: Course,
    master: AssignmentSource,
    spec: GradingSpec,
    grade: Grade,
    public: Mapping[str, bytes],
    candidates: Callable[[], Candidates],
) -> Findings:
    source = course.source(master.assignment)
    asked = asked_exercises(master, source) if spec.checks else {}
    exercises = {name: exercise for name, (_, exercise) in asked.items()}
    specimens = asked_samples(source, exercises)
    faults = [fault for name, each in master.solutions.items() for fault in hygiene_faults(name, each)]
    if is_stale(course, master.assignment):
        faults.append(f"{course.release(master.assignment)} is stale. Run `grader release`.")
    faults += refusals(master) or leak_faults(master, public)
    solved = grade({name: solved_notebook(master, name) for name in master.notebooks})
    blank = grade(master.notebooks)
    # Specimens say little, and may not even run, while the solution itself fails.
    faults += list(_scoring_faults(solved, blank)) or exercise_faults(
        course, master, exercises, specimens, candidates() if exercises else ()
    )
    if spec.private_files:
        faults += feedback_faults(master, _feedback([solved, blank, *_guesses(master, exercises, grade)]))
    supplied = [each.name for chapter, _ in asked.values() for each in chapter.exercises if each.substitute]
    notes = [note for name, each in master.solutions.items() for note in hygiene_notes(name, each, supplied)]
    if (master.private_files or master.references) and not is_configured(course.config):
        notes.append(f"nbgrader's own Generate would hand out private/. Add to {CONFIG_FILE}: {SETTING}")
    wrong = sum(not specimen.right for specimen in specimens)
    examined = [f"{len(master.tests)} tests"]
    examined += [f"{wrong} wrong and {len(specimens) - wrong} right specimens"] * bool(specimens)
    examined += ["private/ is neither handed out nor shown"] * bool(spec.private_files and not faults)
    return Findings(master.assignment, ", ".join(examined), faults, notes)


def _grade(
    master: AssignmentSource, spec: GradingSpec, kernels: Kernels, notebooks: Mapping[str, NotebookNode]
) -> Graded:
    files = {name: json.dumps(notebook).encode() for name, notebook in notebooks.items()}
    return perform(spec, replace(solution_task(master, b"audit"), notebooks=files), kernels)


def _scoring_faults(solved: Graded, blank: Graded) -> Iterator[str]:
    """One cause often fails many tests."""
    failed = [cell for cell in solved.cells if cell.state != "right"]
    by_cause = defaultdict(list)
    for cell in failed:
        by_cause[" ".join(cell.message.split())].append(cell.grade_id)
    for cause, tests in list(by_cause.items())[:3]:
        yield f"{', '.join(tests)}: the solution does not get full marks. {cause}"
    if later := [test for tests in list(by_cause.values())[3:] for test in tests]:
        yield f"The solution fails {len(later)} more tests, perhaps for the same cause."
    if free := [cell.grade_id for cell in blank.cells if cell.score]:
        yield f"{', '.join(free)}: the blank notebook scores here. Make the test depend on an answer."


def _guesses(master: AssignmentSource, exercises: Mapping[str, Exercise], grade: Grade) -> Iterator[Graded]:
    """As many submissions as the longest private choice has options."""
    for guess in range(
        max([1, *(len(each.options) for each in exercises.values() if each.access == "private")])
    ):
        yield grade({name: guessed(each, exercises, guess) for name, each in master.notebooks.items()})


def _feedback(graded: Sequence[Graded]) -> str:
    cells = [
        cell for each in graded for text in each.notebooks.values() for cell in json.loads(text)["cells"]
    ]
    outputs = [output for cell in cells for output in cell.get("outputs", ())]
    texts = [output.get("text") or output.get("traceback") or output.get("data", "") for output in outputs]
    texts += [f"{cell.message} {cell.misconception}" for each in graded for cell in each.cells]
    return "\n".join("".join(text.values() if isinstance(text, dict) else text) for text in texts)

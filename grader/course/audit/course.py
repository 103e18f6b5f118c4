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
from grader.course.audit.hygiene import hygiene_faults, hygiene_notes, translation_notes
from grader.course.audit.leaks import handed_out, leak_faults
from grader.course.audit.privacy import feedback_faults, guessed
from grader.course.folder import Course
from grader.course.gate.refusals import refusals
from grader.course.gate.texts import strings_in
from grader.course.release import AssignmentSource, is_stale, load_source, solved_notebook
from grader.course.spec import make_spec, solution_task
from grader.engine.results import Graded
from grader.engine.spec import GradingSpec
from grader.engine.task import perform
from grader.engine.workers import kernels_for
from grader.errors import UsageError
from grader.layout import CONFIG_FILE
from grader.messages import tr, trn
from grader.runner import Kernels

Grade = Callable[[Mapping[str, NotebookNode]], Graded]


@dataclass(frozen=True)
class Findings:
    assignment: str
    examined: str
    faults: Sequence[str]
    notes: Sequence[str] = ()  # Worth knowing, but the grades are right.


def audit_course(course: Course, assignments: Sequence[str]) -> Iterator[Findings]:
    sources, unreadable = {}, {}
    for assignment in course.assignments():
        try:
            sources[assignment] = load_source(course, assignment)
        except UsageError as error:
            unreadable[assignment] = str(error)
    public = handed_out(list(sources.values()))
    candidates = cache(partial(candidates_in, list(sources.values())))
    kernels: dict[str | None, Kernels] = {}
    with ExitStack() as stack:
        for assignment in assignments:
            try:
                if assignment in unreadable:
                    raise UsageError(unreadable[assignment])
                spec = make_spec(course, sources[assignment], (course.root,))
                if spec.kernel_name not in kernels:
                    kernels[spec.kernel_name] = stack.enter_context(kernels_for(spec, trusted=True))
                grade = partial(_grade, sources[assignment], spec, kernels[spec.kernel_name])
                yield _audit(course, sources[assignment], spec, grade, public, candidates)
            except UsageError as error:
                yield Findings(assignment, tr("not examined"), [" ".join(str(error).split())])


def _audit(
    course: Course,
    source: AssignmentSource,
    spec: GradingSpec,
    grade: Grade,
    public: Mapping[str, bytes],
    candidates: Callable[[], Candidates],
) -> Findings:
    folder = course.source(source.assignment)
    asked = asked_exercises(source, folder) if spec.checks else {}
    exercises = {name: exercise for name, (_, exercise) in asked.items()}
    samples = asked_samples(folder, exercises)
    faults = [
        fault for name, notebook in source.solutions.items() for fault in hygiene_faults(name, notebook)
    ]
    if is_stale(course, source.assignment):
        faults.append(
            tr("{folder} is stale. Run `grader release`.", folder=course.release(source.assignment))
        )
    editions = [source, *source.translations.values()]
    faults += dict.fromkeys(reason for edition in editions for reason in refusals(edition)) or leak_faults(
        source, public
    )
    solved = grade({name: solved_notebook(source, name) for name in source.notebooks})
    blank = grade(source.notebooks)
    # Sample answers say little, and may not even run, while the solution itself fails.
    faults += list(_scoring_faults(solved, blank)) or exercise_faults(
        course, source, exercises, samples, candidates() if exercises else ()
    )
    if spec.private_files:
        faults += feedback_faults(source, _feedback([solved, blank, *_guesses(source, exercises, grade)]))
    supplied = [part.name for chapter, _ in asked.values() for part in chapter.exercises if part.substitute]
    notes = [
        note
        for name, notebook in source.solutions.items()
        for note in hygiene_notes(name, notebook, supplied)
    ]
    notes += translation_notes(source)
    if (source.private_files or source.references) and not is_configured(course.config):
        notes.append(
            tr(
                "nbgrader's own Generate would hand out private/. Add to {file}: {line}",
                file=CONFIG_FILE,
                line=SETTING,
            )
        )
    examined = [trn("{count} test", "{count} tests", len(source.tests))]
    if samples:
        wrong = sum(not sample.right for sample in samples)
        examined.append(
            tr("{wrong} wrong and {right} right sample answers", wrong=wrong, right=len(samples) - wrong)
        )
    return Findings(source.assignment, ", ".join(examined), faults, notes)


def _grade(
    source: AssignmentSource, spec: GradingSpec, kernels: Kernels, notebooks: Mapping[str, NotebookNode]
) -> Graded:
    files = {name: json.dumps(notebook).encode() for name, notebook in notebooks.items()}
    return perform(spec, replace(solution_task(source, b"audit"), notebooks=files), kernels)


def _scoring_faults(solved: Graded, blank: Graded) -> Iterator[str]:
    """One cause often fails many tests."""
    failed = [cell for cell in solved.cells if cell.state != "right"]
    by_cause = defaultdict(list)
    for cell in failed:
        by_cause[" ".join(cell.message.split())].append(cell.grade_id)
    for cause, tests in list(by_cause.items())[:3]:
        yield tr(
            "{tests}: the solution does not get full marks. {cause}", tests=", ".join(tests), cause=cause
        )
    if later := [test for tests in list(by_cause.values())[3:] for test in tests]:
        yield trn(
            "The solution fails {count} more test, perhaps for the same cause.",
            "The solution fails {count} more tests, perhaps for the same cause.",
            len(later),
        )
    if free := [cell.grade_id for cell in blank.cells if cell.score]:
        yield tr(
            "{tests}: the blank notebook scores here. Make the test depend on an answer.",
            tests=", ".join(free),
        )


def _guesses(source: AssignmentSource, exercises: Mapping[str, Exercise], grade: Grade) -> Iterator[Graded]:
    """As many submissions as the longest private choice has options."""
    for guess in range(
        max([1, *(len(one.options) for one in exercises.values() if one.access == "private")])
    ):
        yield grade({name: guessed(blank, exercises, guess) for name, blank in source.notebooks.items()})


def _feedback(graded: Sequence[Graded]) -> str:
    cells = [cell for run in graded for text in run.notebooks.values() for cell in json.loads(text)["cells"]]
    messages = [f"{cell.message} {cell.misconception}" for run in graded for cell in run.cells]
    return "\n".join([*strings_in([cell.get("outputs") for cell in cells]), *messages])

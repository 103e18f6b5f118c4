"""Keeps `private/` out of all that a student reads.

A kernel that has had private files or inputs can repeat them in anything that it says. So such a run gives
the scores alone. The outputs and the explanations come from another run, which has had nothing private.
"""

from dataclasses import replace

from nbformat import NotebookNode

from grader.engine import wordings
from grader.engine.attempt import Job, NotebookRun
from grader.engine.errors import undefined_names
from grader.engine.results import CellResult
from grader.engine.spec import GradingSpec
from grader.layout import CHECKS_FILE, PRIVATE_FOLDER, decides_no_score
from grader.notebook.cells import is_test
from grader.runner import Folder, Outcome


def with_private_files(spec: GradingSpec, folder: Folder) -> Folder:
    """The same folder, unless a plain test names `private/`. The private checks stay out even then."""
    if not any(PRIVATE_FOLDER in source for test, source in spec.tests.items() if test not in spec.checks):
        return folder
    checks = CHECKS_FILE.removesuffix(".py")
    files = {name: data for name, data in spec.private_files.items() if not decides_no_score(name)}
    files = {name: data for name, data in files.items() if checks not in name}
    programs = spec.executable | {name for name, data in files.items() if data.startswith(b"#!")}
    return folder.beneath(Folder(files, programs)) if files else folder


def fit_to_show(
    job: Job, public: Folder, notebook: NotebookNode, attempt: NotebookRun, demos: bool
) -> NotebookRun:
    """The attempt itself if it had nothing private. Otherwise its scores, with a public run's words.

    `public` is the job's folder as it would be if nothing private had ever come near it.
    """
    has_files = job.folder is not public
    private = frozenset(
        place for place in attempt.outcomes if _is_private(job, notebook.cells[place], has_files)
    )
    if not (has_files or private):
        return attempt
    open_job = replace(job, folder=public)
    is_untouched = (
        not has_files
        and job.is_last
        and all(
            place in private or (place < min(private) and _is_final(attempt, place))
            for place in attempt.outcomes
        )
    )
    shown = attempt if is_untouched else open_job.attempt(notebook, demos, without=private)
    results = {}
    for place, result in attempt.results.items():
        told = shown
        if place in private:
            told = replace(attempt, results={})
            # The judge quotes only public cases, which run first: if nothing private has run before them.
            if job.check_of(notebook.cells[place]):
                is_first = not has_files and place == min(private)
                if is_first or result.state != "right":
                    told = attempt if is_first else open_job.attempt(notebook, demos, private - {place})
                if place in told.repeated:
                    told = replace(attempt, results={})
        results[place] = told.results[place] if _agrees(told, attempt, place) else without_words(result)
    outcomes = {
        place: Outcome("ok") if place in private else shown.outcomes[place] for place in attempt.outcomes
    }
    return replace(attempt, outcomes=outcomes, results=results, folder=shown.folder)


def without_words(result: CellResult) -> CellResult:
    """The score, and of the explanation only our own fixed sentences."""
    if result.state in ("right", "not attempted"):
        return replace(result, lines=())
    lines = tuple(line for line in result.lines if not line.params)
    if result.state == "not graded":
        return result.withheld(lines[0] if lines else wordings.PRIVATE_UNJUDGED())
    causes = tuple(cause for cause in result.causes if not cause.why.params)
    return replace(result, lines=(*lines, wordings.PRIVATE_FAILED()), causes=causes)


def _is_private(job: Job, cell: NotebookNode, has_files: bool) -> bool:
    if check := job.check_of(cell):
        return check.has_private_inputs
    return has_files and is_test(cell) and PRIVATE_FOLDER in job.spec.tests[job.test_of(cell)]


def _is_final(attempt: NotebookRun, place: int) -> bool:
    """Whether no later step can have changed what this cell shows, as one can update a display."""
    if place in attempt.results:
        return attempt.results[place].state == "right" and place not in attempt.repeated
    return all("data" not in output for output in attempt.outcomes[place].outputs)


def _agrees(told: NotebookRun, scored: NotebookRun, place: int) -> bool:
    """A test may rest on what a private one has loaded, and then fails without it for another reason."""
    result = told.results.get(place)
    if result is None or (result.state, result.score) != (
        scored.results[place].state,
        scored.results[place].score,
    ):
        return False
    return place not in told.outcomes or undefined_names(told.outcomes[place]) <= undefined_names(
        scored.outcomes[place]
    )

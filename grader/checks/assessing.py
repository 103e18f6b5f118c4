"""A check in three steps, for a grader whose judge has files that the learner's kernel must not have."""

import base64
import pickle
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

from grader.checks import catalogue, guards, probing, waiting
from grader.checks.draw import Draw
from grader.checks.exercise import Case, the_solution
from grader.checks.judging import Verdict, judge
from grader.checks.questions import is_read_plainly
from grader.layout import PRIVATE_FOLDER


def sealed(name: str, seed: int, folder: Path) -> str:
    """On the judge's side: the inputs and the probe, with no right answer. Empty if the kernel has them."""
    if not any(folder.rglob(PRIVATE_FOLDER)):
        return ""
    import cloudpickle  # A learner has nothing to seal, and need not install it.

    exercise = catalogue.find(name, folder)[1]
    if is_read_plainly(exercise):
        return ""
    with chdir(folder), guards.borrowed_randomness(seed, {}), guards.torch_defaults():
        drawn = exercise.cases(Draw(seed))
    if exercise.access == "public" and not any(case.private or case.recorded for case in drawn):
        return ""
    cases = [
        Case(
            case.given,
            case.about,
            {} if case.private or exercise.access == "private" else case.facts,
            case.private,
        )
        for case in drawn
    ]
    blind = replace(
        exercise, cases=lambda _: cases, reference=the_solution, expect=None, mistakes=(), hints=(), credit={}
    )
    for declaring in catalogue.chapters(
        folder
    ):  # The kernel knows these modules by other names, or not at all.
        cloudpickle.register_pickle_by_value(declaring.package.root)
    return base64.b64encode(cloudpickle.dumps(blind)).decode()


def observe(name: str, seed: int, namespace: guards.Namespace, folder: Path, sealed: str = "") -> str:
    """In the learner's kernel. Only the judge's own pickle is ever loaded, and only here."""
    chapter, exercise = catalogue.find(name, folder)
    if sealed:
        exercise = pickle.loads(base64.b64decode(sealed))
    waiting.define_given(chapter.before(exercise), namespace)
    return probing.observe(chapter, exercise, namespace, seed)


def assess(name: str, seed: int, observed: str, folder: Path) -> Verdict:
    """On the judge's side. A check may read the assignment's files by relative paths."""
    exercise = catalogue.find(name, folder)[1]
    with chdir(folder):
        return judge(exercise, seed, observed)

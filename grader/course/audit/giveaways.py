"""Tries each function and value that a class is handed as an answer. None may earn a point."""

import ast
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.checks import catalogue, codec, guards, training
from grader.checks.draw import Draw
from grader.checks.exercise import Case, Exercise, Observation, Trial
from grader.checks.judging import consult_reference, hold_to_expectation, judge
from grader.checks.loading import PREFIX
from grader.checks.probing import observe, run_case, stand_ins
from grader.course.audit.rehearsal import Rehearsal
from grader.course.release import AssignmentSource
from grader.files import scratch_folder
from grader.layout import RECORD_FILE
from grader.messages import tr
from grader.notebook.cells import is_answer
from grader.runner.folder import lay_files

# Each with the words that say where it is. A definition is run in the notebook that it is tried in.
Candidates = Sequence[tuple[str, Any]]


def candidates_in(sources: Sequence[AssignmentSource]) -> Candidates:
    """What the checks hold as a learner loads them, and what the notebooks and other files define."""
    found = list(_members("grader.checks.training", training))
    for source in sources:
        texts = {name: data for name, data in source.files.items() if name.endswith(".py")}
        if RECORD_FILE in source.files:
            with (
                scratch_folder() as folder,
                suppress(LookupError),
            ):  # Its own audit says why it does not load.
                lay_files(folder, source.files)
                found += _in_checks(source.assignment, folder, texts)
            given = json.loads(source.files[RECORD_FILE]).get("given", {})
            texts[RECORD_FILE] = "\n".join(given.values()).encode()
        pieces = [(name, data.decode(errors="replace")) for name, data in texts.items()]
        for name, notebook in source.notebooks.items():
            cells = [cell for cell in notebook.cells if cell.cell_type == "code" and not is_answer(cell)]
            pieces += [(f"{name}.ipynb", cell.source) for cell in cells]
        for name, code in pieces:
            with suppress(SyntaxError, ValueError):
                definitions = [
                    node
                    for node in ast.walk(ast.parse(code))
                    if isinstance(node, ast.FunctionDef | ast.ClassDef)
                ]
                found += [(f"{source.assignment}/{name}: {node.name}", node) for node in definitions]
    return list({id(value): (place, value) for place, value in reversed(found)}.values())


def _in_checks(assignment: str, folder: Path, texts: dict[str, bytes]) -> Iterator[tuple[str, Any]]:
    """Takes the modules that it has looked into out of `texts`."""
    for chapter in catalogue.chapters(folder):
        for module in chapter.package.modules:
            if file := vars(module).get("__file__"):
                name = Path(file).relative_to(folder.absolute()).as_posix()
                texts.pop(name, None)
                yield from _members(f"{assignment}/{name}", module)
        for exercise in chapter.exercises:
            parts = [exercise.stand_in, exercise.reference, *(mistake.when for mistake in exercise.mistakes)]
            if exercise.is_value:
                with suppress(Exception):  # It is withheld.
                    parts.append(consult_reference(exercise, exercise.cases(Draw(0))[0]).value)
            # A prediction's value may be that of another question by chance.
            parts = [part if callable(part) else {exercise.name: part} for part in parts if part is not None]
            yield from ((f"{assignment}: {exercise.name}", part) for part in parts)


def _members(place: str, module: ModuleType) -> Iterator[tuple[str, Any]]:
    for name, value in vars(module).items():
        origin = str(getattr(value, "__module__", ""))
        is_its_own = origin.startswith((PREFIX, module.__name__, "functools"))
        if (
            not name.startswith("__")
            and not isinstance(value, ModuleType | Exercise)
            and (is_its_own or not callable(value))
        ):
            yield f"{place}: {name}", value


def giveaway_faults(rehearsal: Rehearsal, graded: Sequence[str], candidates: Candidates) -> Iterator[str]:
    namespace = rehearsal.namespace
    answers = [(place, _defined(value, namespace)) for place, value in candidates]
    for name in graded:
        chapter, exercise = catalogue.find(name, rehearsal.folder)
        with guards.borrowed_randomness(0, namespace), guards.torch_defaults(), guards.captured_output():
            first = exercise.cases(Draw(0))[0]
            wanted = consult_reference(exercise, first)
            # Without the solution's own answer, which a given function may call.
            with guards.known_good_parts(namespace, stand_ins(chapter, exercise), exercise.reference):
                namespace.pop(name, None)
                likely = [
                    (place, answer) for place, answer in answers if _may_earn(exercise, answer, first, wanted)
                ]
        for place, answer in likely:
            value = answer.get(name, answer) if isinstance(answer, dict) else answer
            solution, namespace[name] = namespace.get(name), value
            try:
                earns = judge(exercise, 0, observe(chapter, exercise, namespace, 0)).score(100)
            finally:
                namespace[name] = solution
            if earns:
                yield tr(
                    "{exercise}: `{place}` is handed out, and earns points as an answer. Move it to "
                    "reference.py, or let the check forbid it through `ready_made`.",
                    exercise=name,
                    place=place,
                )


def _defined(value: Any, namespace: guards.Namespace) -> Any:
    if not isinstance(value, ast.FunctionDef | ast.ClassDef):
        return value
    made: dict[str, Any] = {}
    with suppress(Exception):  # It may build on names that this notebook lacks.
        exec(compile(ast.Module([value], []), "<given>", "exec"), namespace, made)
    return made.get(value.name)


def _may_earn(exercise: Exercise, answer: Any, case: Case, wanted: Observation) -> bool:
    """A quick look at the first case, which thousands of candidates fail."""
    if exercise.is_value or not callable(answer):
        return exercise.is_value and answer is not None and not callable(answer)
    try:
        seen = run_case(exercise, answer, case, [])
        if not (exercise.by_case or exercise.credit):
            seen = Observation(**codec.decode(codec.encode(vars(seen))))
            hold_to_expectation(exercise, Trial(case, seen, lambda: wanted))
    except (Exception, SystemExit):
        return False
    return True

"""What to run, and in which order, so that a notebook scores here what it will score for the teacher."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from nbformat import NotebookNode

from grader.checks import Exercise
from grader.notebook.cells import checked_name, defined_names, grading, is_demo, is_given, is_stub, is_test

Cells = Sequence[NotebookNode]


@dataclass(frozen=True)
class Test:
    name: str
    points: float
    source: str | None = None  # Of a plain nbgrader test cell; None for one of the catalogue's checks.


@dataclass(frozen=True)
class Code:
    source: str
    number: int  # Its place in the learner's notebook, from 1; 0 if it is restored from the release.
    demo: bool = False  # It only demonstrates, and the learner has not made it their own.


def likeliest_release(cells: Cells, releases: Sequence[Cells]) -> Cells:
    """The release that these cells came from, by content; empty if it is none of them."""
    traits = _traits(cells)

    def fits(release: Cells) -> bool:
        answers = {checked_name(cell.source) for cell in release}
        return bool(traits & answers) or 2 * len(traits & _traits(release)) > len(_traits(release))

    return max(filter(fits, releases), key=lambda release: len(traits & _traits(release)), default=())


def likeliest_exercises(cells: Cells, assignments: Sequence[Sequence[Exercise]]) -> Sequence[Exercise]:
    """Those of the assignment that these cells belong to; none if the cells have plain tests only."""
    checked = {name for cell in cells if (name := checked_name(cell.source))}
    if not checked and any(map(is_test, cells)):
        return ()
    traits = _traits(cells) | checked
    counted = [(sum(exercise.name in traits for exercise in each), each) for each in assignments]
    count, exercises = max(counted, key=lambda pair: pair[0], default=(0, ()))
    return exercises if count else ()


def tests_of(cells: Cells, exercises: Sequence[Exercise] = ()) -> list[Test]:
    """Each test once. A test cell's points come before the catalogue's, since a teacher may change them."""
    tests = {exercise.name: Test(exercise.name, exercise.points) for exercise in exercises}
    for cell in filter(is_test, cells):
        name = checked_name(cell.source) or str(grading(cell).get("grade_id"))
        if name.removeprefix("check_") in tests and not checked_name(cell.source):
            continue  # A check cell that has been edited.
        tests[name] = Test(
            name, float(grading(cell).get("points", 0)), None if checked_name(cell.source) else cell.source
        )
    return list(tests.values())


def arrange(cells: Cells, release: Cells, tests: Sequence[Test]) -> list[Code | Test]:
    """The learner's code in their order, with each test after its own cell and after its answer."""
    exercises = {test.name for test in tests if test.source is None}
    originals = {key: cell for cell in release for key in _keys(cell)}
    known = [next((originals[key] for key in _keys(cell) if key in originals), cell) for cell in cells]
    attempts = Counter(
        name
        for cell in cells
        if not is_stub(cell) and _is_code(cell, cell, exercises)
        for name in defined_names(cell)
    )

    code: dict[int, Code] = {}
    places = dict.fromkeys((test.name for test in tests), len(cells))
    for number, (cell, original) in enumerate(zip(cells, known, strict=True), 1):
        answers = defined_names(cell) & exercises
        if name := checked_name(cell.source):
            places[name] = number
        elif is_test(original) and not answers:
            places[checked_name(original.source) or str(grading(original).get("grade_id"))] = number
        elif is_stub(cell) and any(attempts[name] for name in answers):
            continue  # It was left standing beside the answer, and would replace it.
        elif _is_code(cell, original, exercises):
            untouched = not answers and cell.source.strip() == original.source.strip()
            code[number] = Code(cell.source, number, is_demo(original) and untouched)
            places.update(dict.fromkeys(answers, number))

    texts = {cell.source.strip() for cell in cells if cell.cell_type == "code"}
    missing = [cell for cell in release if is_given(cell) and cell.source.strip() not in texts]
    steps: list[Code | Test] = [Code(cell.source, 0) for cell in missing]
    for number in range(1, len(cells) + 1):
        steps += [code[number]] if number in code else []
        steps += [test for test in tests if places[test.name] == number]
    return steps


def _is_code(cell: NotebookNode, original: NotebookNode, exercises: set[str]) -> bool:
    """Also an answer whose cell was turned into Markdown, by a slip of one key."""
    if cell.cell_type == "code":
        return True
    begins_as_answer = cell.source.lstrip().startswith(tuple(f"def {name}(" for name in exercises))
    return begins_as_answer or (original.cell_type == "code" and bool(grading(original).get("solution")))


def _keys(cell: NotebookNode) -> list[tuple[str, object]]:
    keys = [
        ("grade id", grading(cell).get("grade_id")),
        ("id", cell.get("id")),
        ("text", cell.source.strip()),
    ]
    return [(kind, value) for kind, value in keys if value]


def _traits(cells: Cells) -> set[str]:
    texts = {cell.source.strip() for cell in cells}
    return texts.union(*(defined_names(cell) for cell in cells if cell.cell_type == "code")) - {""}

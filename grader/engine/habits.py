"""Habits that work in a learner's own kernel, and not in one that runs from the top with nobody there."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field

from nbformat import NotebookNode

from grader.engine import wordings
from grader.engine.errors import met_a_prompt, missing_modules, undefined_names
from grader.engine.results import CellResult
from grader.notebook.cells import checked_name, is_answer, is_demo, is_test
from grader.notebook.notes import Note
from grader.notebook.repair.statements import Statement, bound_by, statements
from grader.runner import Outcome

# With no network an installer only uses up the time, and a window or a widget has no screen.
_INSTALL = re.compile(
    r"^([ \t]*)[!%].*\b(?:pip3?|conda|mamba|apt|apt-get)\b.*\binstall\b.*(?<!\\)$", re.MULTILINE
)
_BACKEND = re.compile(r"^([ \t]*)%matplotlib\b.*", re.MULTILINE)
_MAGIC = re.compile(r"^[ \t]*%[a-z]", re.MULTILINE)
_GLOBAL = re.compile(r"\bglobal ([\w, ]+)")

Cells = Mapping[int, NotebookNode]  # Those that ran, by their place in the notebook.


def without_setup(source: str, given_code: str) -> str:
    """The cell without the student's own lines that set up their machine."""
    source = _INSTALL.sub(lambda line: line[0] if line[0] in given_code else f"{line[1]}pass", source)
    return _BACKEND.sub(
        lambda line: line[0] if line[0] in given_code else f"{line[1]}%matplotlib inline", source
    )


def parts(source: str, kept: Set[str]) -> list[str]:
    """A cell's statements, to be run one by one so that one that fails does not stop the others.

    Where names are to be `kept` as they are now, it gives only the statements that set other names.
    """
    found = [statement for statement in statements(source) if statement.text.strip()]
    return [s.text for s in found if not kept or (s.binds and not s.binds & kept)]


@dataclass(frozen=True)
class SecondPass:
    places: list[int] = field(default_factory=list)  # The cells to run again, in order.
    # The tests that lacked a name which the teacher's own code sets further down.
    doubtful: set[int] = field(default_factory=set)
    # For a test and its answer, the names that they are to find as the lower cells have left them.
    changed: dict[int, set[str]] = field(default_factory=dict)

    def notes(self, raised: Mapping[int, str]) -> tuple[Note, ...]:
        """`raised` has the grade ids of the tests that earned more this time."""
        notes = []
        if sure := [name for place, name in raised.items() if place not in {*self.doubtful, *self.changed}]:
            notes.append(Note(wordings.SECOND_PASS(tests=", ".join(sure)), kind="second-pass"))
        if unsure := [name for place, name in raised.items() if place in self.doubtful]:
            notes.append(Note(wordings.SET_BELOW(tests=", ".join(unsure)), review=True, kind="set-below"))
        # Two values are also two guesses at a hidden test, so this is for a person to accept.
        if changed := [place for place in raised if place in self.changed]:
            names = sorted(set().union(*(self.changed[place] for place in changed)))
            tests = ", ".join(raised[place] for place in changed)
            said = wordings.CHANGED_BELOW(tests=tests, names=", ".join(names))
            notes.append(Note(said, review=True, kind="changed-below"))
        return tuple(notes)


def second_pass(
    cells: Cells, outcomes: Mapping[int, Outcome], results: Mapping[int, CellResult], given_code: str
) -> SecondPass:
    """The tests that a habit may have failed, each after its answer and the cells that were held up."""
    plan = SecondPass()
    if not (failed := _failed(results, outcomes)):
        return plan

    def set_below(place: int, by_teacher: bool) -> set[str]:
        found = _statements(cell for below, cell in cells.items() if below > place)
        return _binds(s for s in found if (s.text.strip() in given_code) == by_teacher)

    def comes_too_late(place: int) -> bool:
        if not (lacking := undefined_names(outcomes[place])):
            return False
        own = [s for s in _statements(cells.values()) if s.text.strip() not in given_code]
        read = set().union(*(statement.needs for statement in own))
        return bool(lacking & (set_below(place, False) | set_below(place, True) & read))

    held_up: list[int] = []
    unset: set[str] = set()
    for place, cell in cells.items():
        outcome = outcomes[place]
        if outcome.ending == "error" and not (is_test(cell) or is_demo(cell)):
            is_own = cell.source not in given_code
            by_habit = is_own and (_lacks_the_learner(cell, outcome) or comes_too_late(place))
            if by_habit or undefined_names(outcome) & unset:
                held_up.append(place)
                unset |= bound_by(cell.source)
        if place not in failed:
            continue
        answer = _answer_above(cells, place)
        if answer is not None and cells[answer].source in given_code:
            continue
        lacking = undefined_names(outcome) | set(filter(None, [checked_name(cell.source)]))
        if answer in held_up or lacking & unset or comes_too_late(place):
            # The answer runs again too, since a lower cell may have put another function in its place.
            again = {*held_up, place} if answer is None else {*held_up, answer, place}
            plan.places.extend(sorted(again.difference(plan.places)))
            if lacking.union(*(undefined_names(outcomes[at]) for at in held_up)) & set_below(place, True):
                plan.doubtful.add(place)
        elif answer is not None and (changed := _changed_below(cells, answer, place, given_code)):
            for at in (answer, place):
                if at not in plan.places:
                    plan.places.append(at)
                    plan.changed[at] = changed
    return plan


def _changed_below(cells: Cells, answer: int, test: int, given_code: str) -> set[str]:
    """The names that an answer uses, and that a cell below its test sets again or may change in place."""
    above = [s for s in _statements(cells[at] for at in cells if at < test) if not s.is_import]
    below = [cell for at, cell in cells.items() if at > test and not is_test(cell)]
    written = _statements([cells[answer]])
    variables = _binds(s for s in above if not s.defines)
    used = (_reached(written, above) | {checked_name(cells[test].source) or ""}) & _binds(above)
    own = [s for s in _statements(below) if s.text.strip() not in given_code]
    outside_answers = _statements(cell for cell in below if not is_answer(cell))
    added = [s for s in outside_answers if s.text.strip() not in given_code]
    functions = [s for s in (*above, *own) if s.defines]
    handled = _reached([s for s in added if not s.defines], functions)
    # A given cell may hand out the very result that was asked for, so it counts for a function's input only.
    inputs = _reached([s for s in written if s.defines], functions)
    return used & (_binds(own) | variables & (handled | inputs & _binds(_statements(below))))


def _reached(start: Sequence[Statement], through: Sequence[Statement]) -> set[str]:
    """The global names that statements read or declare, themselves or by way of those others."""
    names: set[str] = set()
    pending = list(start)
    for statement in pending:
        declared = re.findall(r"\w+", " ".join(_GLOBAL.findall(statement.text)))
        new = statement.needs.union(declared) - names
        names |= new
        pending += [other for other in through if other.binds & new]
    return names


def prompt_notes(
    cells: Cells, outcomes: Mapping[int, Outcome], results: Mapping[int, CellResult]
) -> list[Note]:
    """Nobody knows what the learner typed, so a test that may rest on it goes to a person."""
    prompting = [cell for place, cell in cells.items() if met_a_prompt(outcomes[place]) and not is_test(cell)]
    typed = _binds(s for s in _statements(prompting) if not (s.defines or s.is_import))
    tests = []
    for place in _failed(results, outcomes):
        answer = _answer_above(cells, place)
        code = _statements(cells[at] for at in (answer, place) if at is not None and typed)
        used = undefined_names(outcomes[place]).union(*(statement.needs for statement in code))
        if met_a_prompt(outcomes[place]) or typed & {*used, checked_name(cells[place].source)}:
            tests.append(results[place].grade_id)
    return [Note(wordings.PROMPT(tests=", ".join(tests)), review=True, kind="prompt")] if tests else []


def _failed(results: Mapping[int, CellResult], outcomes: Mapping[int, Outcome]) -> list[int]:
    return [
        place
        for place, result in results.items()
        if result.state in ("wrong", "partly right", "not attempted", "waiting")
        and outcomes[place].ending in ("ok", "error")
    ]


def _lacks_the_learner(cell: NotebookNode, outcome: Outcome) -> bool:
    """Whether the cell may have stopped for want of their keyboard, their libraries or their extensions."""
    return bool(met_a_prompt(outcome) or missing_modules(outcome) or _MAGIC.search(cell.source))


def _answer_above(cells: Cells, test: int) -> int | None:
    return max((place for place, cell in cells.items() if place < test and is_answer(cell)), default=None)


def _statements(cells: Iterable[NotebookNode]) -> list[Statement]:
    return [statement for cell in cells for statement in statements(cell.source)]


def _binds(found: Iterable[Statement]) -> set[str]:
    return set().union(*(statement.binds for statement in found))

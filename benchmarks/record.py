"""The term model at length, a clean week in each LMS, and then planted faults, each of which it must catch.

python -m benchmarks.record [--steps 10000] [--seed 0] [--only terms|faults]
"""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from importlib import import_module
from itertools import count
from typing import Any
from unittest import mock

from grader.course.people import Directory, Person
from grader.errors import UsageError
from grader.lms import blackboard, canvas, lines, merge, unseen
from grader.record import grades, handins, lateness, scores
from grader.record.facts import Mark

machine, oracle = import_module("tests.record.machine"), import_module("tests.record.oracle")
MOVES = import_module("tests.record.moves").MOVES
TERM = 125  # Steps.
LMSS = list(machine.SITES)


@dataclass(frozen=True)
class Fault:
    kind: str
    what: str
    plant: Callable[[], AbstractContextManager[Any]]
    lms: str  # Where it can show.
    often: tuple[str, ...] = ()  # The moves that lead to it, which are then played as often as a hand-in.


def _first_namesake() -> AbstractContextManager[Any]:
    def owner(directory: Directory, lms: str | None, lms_id: str, someone: Person) -> Person | None:
        return min(directory.with_name_of(Person(name=someone.name)), key=repr, default=None)

    return mock.patch.object(Directory, "owner", owner)


def _unknown_is_in_time() -> AbstractContextManager[Any]:
    def judge(hand_in: Any, *more: Any) -> lateness.Lateness:
        return lateness.judge_lateness(hand_in, *more) if hand_in.time else lateness.Lateness()

    return mock.patch.object(grades, "judge_lateness", judge)


def _any_answer(answer: str, _alias: str, _asked: str, remarks: list[Mark]) -> Mark | None:
    return replace(remarks[-1], answer=answer) if remarks else None


def _all_is_ours() -> AbstractContextManager[Any]:
    return mock.patch.object(lines.Choices, "replaces", lambda *_: True)


def _no_thousands() -> AbstractContextManager[Any]:
    read = blackboard._points
    return mock.patch.object(blackboard, "_points", lambda text: read(text.replace(",000", "")))


def _new_column_unasked(until_confirmed: Callable[..., lines.Line]) -> Callable[..., lines.Line]:
    return lambda line, kinds, lms: until_confirmed(line, set(kinds) - {unseen.NEW_COLUMN}, lms)


FAULTS = (
    Fault("whose work", "a name outranks an id", _first_namesake, "blackboard"),
    Fault("when", "work of unknown time is in time", _unknown_is_in_time, "canvas"),
    Fault(
        "when",
        "the download that was graded last wins",
        lambda: mock.patch.multiple(handins, is_older=lambda *_: False, _is_later=lambda *_: True),
        "moodle",
        often=("two_downloads_are_graded_in_the_wrong_order",),
    ),
    Fault(
        "which question",
        "a mark stays on an answer that has changed",
        lambda: mock.patch.object(scores, "_on", _any_answer),
        "blackboard",
    ),
    Fault(
        "which question",
        "a question is known by its id alone",
        lambda: mock.patch("grader.record.assignment.wordings_in", lambda _: {}),
        "brightspace",
        often=("the_assignment_is_edited",),
    ),
    Fault("the export", "a grade that was entered in the LMS is overwritten", _all_is_ours, "blackboard"),
    Fault(
        "an LMS's quirk",
        "Blackboard's 1,000 points are read as one",
        _no_thousands,
        "blackboard",
    ),
    Fault(
        "an LMS's quirk",
        "Canvas's one grade for a whole group is forgotten",
        lambda: mock.patch.object(canvas, "SHARES_GRADES", False),
        "canvas",
        often=("a_student_is_excused_or_no_longer", "a_student_changes_group"),
    ),
    Fault(
        "an LMS's quirk",
        "Canvas's own late policy is not asked about",
        lambda: mock.patch.object(unseen, "may_be_docked", lambda *_: False),
        "canvas",
    ),
    Fault(
        "an LMS's quirk",
        "a Complete/Incomplete column is not asked about",
        lambda: mock.patch.object(canvas, "HIDES_PASS_FAIL", False),
        "canvas",
    ),
    Fault(
        "the export",
        "a file without the sheet goes into a column that exists",
        lambda: mock.patch.object(merge, "_until_confirmed", _new_column_unasked(merge._until_confirmed)),
        "canvas",
        often=("the_teacher_exports_without_the_sheet",),
    ),
    Fault(
        "when",
        "of two downloads with no sign of their order, the last is the later",
        lambda: mock.patch.object(handins, "_is_later", lambda *_: True),
        "moodle",
        often=("two_downloads_are_graded_in_the_wrong_order",),
    ),
    Fault(
        "whose work",
        "the worksheet that was graded last has today's groups",
        lambda: mock.patch("grader.jobs.groups._order", lambda *_: "later"),
        "moodle",
        often=("a_student_changes_group", "a_file_comes_by_hand_after_an_older_download"),
    ),
    Fault(
        "a policy",
        "slip days are never used up",
        lambda: mock.patch("grader.record.assignment.with_slip_days", lambda late, _: late),
        "brightspace",
    ),
)


def play_terms(steps: int, first_seed: int) -> bool:
    tally: Counter[str] = Counter()
    started, failures = time.process_time(), 0
    for seed in count(first_seed):
        if tally["steps"] >= steps:
            break
        try:
            machine.play(seed, TERM, tally)
        except Exception as error:
            failures += 1
            print(f"Seed {seed}: {error!r}", *getattr(error, "__notes__", ()), sep="\n", flush=True)
        print(f"{tally['steps']:,}", end=" ", file=sys.stderr, flush=True)
    print(f"\n{failures} terms failed, in {time.process_time() - started:.0f} processor-seconds.")
    for name, number in sorted(tally.items()):
        print(f"{number:>8,}  {name}")
    for lms in LMSS:
        week, commands = machine.clean_week(lms)
        print(f"A clean week in {lms}: {week['withheld']} withheld, {len(commands)} commands.", flush=True)
        failures += week["withheld"]
    return not failures


def is_caught(fault: Fault, first_seed: int) -> bool:
    """Only a wrong grade counts, not a withheld one, and only in a term that is right without the fault."""
    tally: Counter[str] = Counter()
    weights = {move: max(MOVES.values()) for move in MOVES if move.__name__ in fault.often}
    seeds = (seed for seed in count(first_seed) if LMSS[seed % len(LMSS)] == fault.lms)
    while tally["steps"] < 2_000:
        seed = next(seeds)
        try:
            with mock.patch.dict(MOVES, weights), fault.plant():
                machine.play(seed, TERM, tally)
        except oracle.WrongGrade:
            with mock.patch.dict(MOVES, weights):
                machine.play(seed, TERM, Counter())
            print(f"Caught after {tally['steps']:,} steps: {fault.kind}, {fault.what}.", flush=True)
            return True
        except (oracle.Stuck, UsageError):
            pass
    print(f"NOT caught in {tally['steps']:,} steps: {fault.kind}, {fault.what}.")
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=["terms", "faults"])
    options = parser.parse_args()
    results = [] if options.only == "faults" else [play_terms(options.steps, options.seed)]
    results += [] if options.only == "terms" else [is_caught(fault, options.seed) for fault in FAULTS]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()

"""The record's stateful test at length, and then with three old faults put back, each of which it must find.

python -m benchmarks.record [--steps 10000] [--seed 1]
"""

import argparse
import logging
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, redirect_stdout
from dataclasses import replace
from importlib import import_module
from io import StringIO
from typing import Any
from unittest import mock

from hypothesis import seed, settings
from hypothesis.stateful import run_state_machine_as_test

from grader.record import grades, scores
from grader.record.facts import Mark, Run
from grader.record.terms import Terms

machine = import_module("tests.record.machine")


def _with_facts(change: Callable[[Terms, Any], Any]) -> AbstractContextManager[Any]:
    def derive(terms: Terms, student: str, facts: Any, *more: Any) -> Any:
        return grades.derive(terms, student, [change(terms, fact) for fact in facts], *more)

    return mock.patch("grader.record.assignment.derive", derive)


def _any_answer(answer: str, _alias: str, _asked: str, remarks: list[Mark]) -> Mark | None:
    return replace(remarks[-1], answer=answer) if remarks else None


FAULTS: dict[str, AbstractContextManager[Any]] = {
    "a run outlives a change of the tests or their points": _with_facts(
        lambda terms, fact: replace(fact, source=terms.digest) if isinstance(fact, Run) else fact
    ),
    "a mark stays on an answer that has changed": mock.patch.object(scores, "_on", _any_answer),
    "the download that was graded last wins": mock.patch("grader.record.handins.is_older", lambda *_: False),
}


def _run(steps: int, first_seed: int) -> None:
    """In batches of fifty-step terms, until that many steps are done."""
    tally = machine.Term.tally
    tally.update(dict.fromkeys(tally, 0))
    batch = settings(machine.SETTINGS, max_examples=10, stateful_step_count=50)
    while tally["steps"] < steps:
        run_state_machine_as_test(seed(f"{first_seed} {tally['steps']}")(machine.Term), settings=batch)
        print(f"{tally['steps']:,}", end=" ", file=sys.stderr, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    options, tally = parser.parse_args(), machine.Term.tally
    logging.getLogger("grader").setLevel(logging.ERROR)
    _run(options.steps, options.seed)
    print(f"{tally['steps']:,} steps: {tally['scores']:,} scores right, {tally['withheld']:,} withheld")
    for fault, patch in FAULTS.items():
        try:
            with patch, redirect_stdout(StringIO()):
                _run(5_000, options.seed)
        except AssertionError:
            print(f"Found after {tally['steps']:,} steps: {fault}", flush=True)
        else:
            sys.exit(f"NOT found in {tally['steps']:,} steps: {fault}")


if __name__ == "__main__":
    main()

"""Mutates every solution mechanically, and counts the mutants that the checks catch.

A survivor counts as a miss unless survivors.toml explains why it behaves as the solution does.
Open-ended tasks are left out: any good model passes them, so another setting is no mistake.
"""

import argparse
import signal
import tomllib
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.seeds import ROOT, exercise_names, rehearsal_of
from grader.checks import catalogue
from grader.course.audit.mutants import mutants

TARGET = 0.98
_ENDLESS_SECONDS = 10


def outcomes(name: str) -> list[tuple[str, str, bool, bool]]:
    """For each mutant: the exercise, the change, whether it was caught, and whether a mistake was named."""

    def stop(*_: object) -> None:
        raise TimeoutError

    signal.signal(signal.SIGVTALRM, stop)
    rehearsal = rehearsal_of(catalogue.find(name, ROOT)[0].assignment)
    found = []
    for mutant in mutants(rehearsal.answers[name]):
        signal.setitimer(signal.ITIMER_VIRTUAL, _ENDLESS_SECONDS, _ENDLESS_SECONDS)
        verdict = rehearsal.verdict(name, 0, {name: mutant.source}, read_code=False)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        found.append((name, mutant.change, not verdict.passed, verdict.mistake is not None))
    return found


def main() -> None:
    explained = tomllib.loads(Path(__file__).with_name("survivors.toml").read_text("utf-8"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exercises", nargs="*", help="by default, all that are not open-ended")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    names = [name for name in exercise_names() if not catalogue.find(name, ROOT)[1].open_ended]
    with ProcessPoolExecutor(options.jobs) as pool:
        every = [outcome for found in pool.map(outcomes, options.exercises or names) for outcome in found]
    missed = equivalent = 0
    for name, change, caught, _ in every:
        if not caught:
            same, differs = (
                explained.get(kind, {}).get(name, {}).get(change) for kind in ("equivalent", "missed")
            )
            equivalent, missed = equivalent + bool(same), missed + (not same)
            print(f"{'equivalent' if same else 'MISSED'}  {name}: {change}")
            print(f"    {same or differs or 'Unexplained.'}")
    changing = len(every) - equivalent
    rate, named = 1 - missed / changing, sum(outcome[3] for outcome in every)
    print(f"\n{len(every)} mutants, of which {changing} change behaviour.")
    print(f"Caught: {changing - missed} ({rate:.1%}).")
    print(f"The results alone named a mistake for {named}.")
    raise SystemExit(None if rate >= TARGET else f"The target of {TARGET:.0%} is missed.")


if __name__ == "__main__":
    main()

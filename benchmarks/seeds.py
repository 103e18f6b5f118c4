"""Every check on its solution with 1,000 seeds (200 if it trains), and what one check costs."""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

import torch

from grader.checks import catalogue
from grader.course.audit.rehearsal import Rehearsal, rehearse

ROOT = Path(__file__).parents[1]


@cache
def rehearsal_of(assignment: str) -> Rehearsal:
    torch.set_num_threads(1)
    return rehearse(ROOT / "solutions" / assignment / f"{assignment}.ipynb")


def exercise_names() -> list[str]:
    """Those that are answered with code: a prediction or a choice draws no inputs."""
    return [
        each.name for chapter in catalogue.chapters(ROOT) for each in chapter.exercises if not each.is_value
    ]


def trial(seeds: int, name: str) -> tuple[str, list[int]]:
    chapter, exercise = catalogue.find(name, ROOT)
    rehearsal, count = rehearsal_of(chapter.assignment), max(1, seeds // 5) if exercise.trains else seeds
    rehearsal.verdict(name, count)  # Lazy imports are not the check's cost.
    start = time.process_time()
    failed = [seed for seed in range(count) if not rehearsal.verdict(name, seed).passed]
    cost = (time.process_time() - start) / count * 1000
    return f"| {name} | {'training' if exercise.trains else 'function'} | {count} | {cost:.0f} |", failed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exercises", nargs="*", help="by default, all")
    parser.add_argument("--seeds", type=int, default=1000)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    print("| Exercise | Kind | Seeds | ms a check | Failed seeds |\n|---|---|---|---|---|")
    failures = 0
    with ProcessPoolExecutor(options.jobs) as pool:
        for row, failed in pool.map(partial(trial, options.seeds), options.exercises or exercise_names()):
            print(f"{row} {failed or 'none'} |", flush=True)
            failures += len(failed)
    raise SystemExit(f"{failures} failures" if failures else None)


if __name__ == "__main__":
    main()

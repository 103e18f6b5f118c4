"""Right answers on 1,000 seeds (200 if the check trains), and what one check costs.

python -m benchmarks.seeds                                          # every solution
python -m benchmarks.seeds best_classifier --samples --seeds 100    # and its right sample answers
python -m benchmarks.seeds --answers blind.py --seeds 100           # the right answers of that file
"""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

import torch

from grader.checks import Draw, catalogue
from grader.course.audit.rehearsal import Rehearsal, rehearse
from grader.course.samples import SampleAnswer, read_samples, samples_in

ROOT = Path(__file__).parents[1]

# An open task has one case, and may fix its seed so that learner and teacher agree. Here luck has to vary.
_RESEEDED = """
def {name}(*arguments, _answer={name}):
    torch.manual_seed({seed})
    return _answer(*arguments)
"""


@cache
def rehearsal_of(assignment: str) -> Rehearsal:
    torch.set_num_threads(1)
    return rehearse(ROOT / "solutions" / assignment / f"{assignment}.ipynb")


def exercise_names() -> list[str]:
    """Those that are answered with code: a prediction or a choice draws no inputs."""
    return [
        each.name for chapter in catalogue.chapters(ROOT) for each in chapter.exercises if not each.is_value
    ]


def trial(seeds: int | None, answer: SampleAnswer) -> tuple[str, list[int]]:
    name = answer.exercise
    chapter, exercise = catalogue.find(name, ROOT)
    rehearsal, count = rehearsal_of(chapter.assignment), seeds or (200 if exercise.trains else 1000)

    def passes(seed: int) -> bool:
        source = answer.source or rehearsal.answers[name]
        if exercise.trains and len(exercise.cases(Draw(seed))) == 1:
            source += _RESEEDED.format(name=name, seed=seed)
        return rehearsal.verdict(name, seed, {name: source}, read_code=False).passed

    passes(count)  # Lazy imports are not the check's cost.
    start = time.process_time()
    failed = [seed for seed in range(count) if not passes(seed)]
    cost = (time.process_time() - start) / count * 1000
    return f"| {name} | {answer.remark} | {count} | {cost:.0f} |", failed


def chosen_answers(options: argparse.Namespace) -> list[SampleAnswer]:
    names = options.exercises or exercise_names()
    if options.answers:
        answers = read_samples(options.answers)
    else:
        answers = [SampleAnswer(True, name, "", "the solution", "") for name in names]
    if options.samples:
        answers += [sample for folder in sorted(ROOT.glob("solutions/*/")) for sample in samples_in(folder)]
    return [answer for answer in answers if answer.right and answer.exercise in names]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("exercises", nargs="*", help="by default, all")
    parser.add_argument("--seeds", type=int)
    parser.add_argument("--samples", action="store_true", help="also the chapters' right sample answers")
    parser.add_argument("--answers", type=Path, help="a file of sample answers, in place of the solutions")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    if not (answers := chosen_answers(options)):
        parser.error("there is no right answer to those exercises")
    print("| Exercise | Answer | Seeds | ms a check | Failed seeds |\n|---|---|---|---|---|")
    failures = 0
    with ProcessPoolExecutor(options.jobs) as pool:
        for row, failed in pool.map(partial(trial, options.seeds), answers):
            print(f"{row} {failed or 'none'} |", flush=True)
            failures += len(failed)
    raise SystemExit(f"{failures} failures" if failures else None)


if __name__ == "__main__":
    main()

"""Prints what the checks say of each answer in a file, for a reader to judge the causes that they name.

Each answer is headed `# %% right EXERCISE: remark` or `# %% wrong EXERCISE: the true cause`.
"""

import argparse
import re
import statistics
import time
from collections import Counter
from pathlib import Path

import matplotlib
import nbformat

from benchmarks.seeds import ROOT, rehearsal_of
from grader.checks import catalogue
from grader.checks.judging import Verdict
from grader.course.audit.rehearsal import execute
from grader.course.samples import SampleAnswer, read_samples
from grader.notebook.cells import is_demo


def define_as_the_notebook_does(assignment: str, name: str) -> None:
    """Runs the demonstrations up to the one that sets this variable, as a learner will have done."""
    namespace = rehearsal_of(assignment).namespace
    cells = nbformat.read(ROOT / "solutions" / assignment / f"{assignment}.ipynb", as_version=4).cells
    demos = [cell.source for cell in cells if cell.cell_type == "code" and is_demo(cell)]
    setting = [place for place, source in enumerate(demos) if re.search(rf"\b{name}\b[\w, ]* = ", source)]
    for source in demos[: setting[0] + 1] if setting else ():
        execute(source, namespace)


def verdict_on(answer: SampleAnswer, seed: int) -> tuple[Verdict, float]:
    assignment = catalogue.find(answer.exercise, ROOT)[0].assignment
    rehearsal, replacing = rehearsal_of(assignment), {answer.exercise: answer.source}
    plain = rehearsal.verdict(answer.exercise, seed, replacing, read_code=False)
    if missing := re.search(r"name '(\w+)' is not defined", " ".join(plain.lines)):
        define_as_the_notebook_does(assignment, missing[1])
    start = time.process_time()
    return rehearsal.verdict(answer.exercise, seed, replacing), time.process_time() - start


def outcome_of(answer: SampleAnswer, verdict: Verdict) -> str:
    if verdict.passed != answer.right:
        return "WRONG VERDICT"
    if verdict.passed:
        return "right, passed"
    if verdict.mistake:
        return "wrong, cause named"
    guessed = verdict.diagnosis and (verdict.diagnosis.guess or verdict.diagnosis.clues)
    return "wrong, cause guessed" if guessed else "wrong, no cause"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("answers", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--code", action="store_true", help="print each wrong answer's code too")
    options = parser.parse_args()
    matplotlib.use("agg")
    totals: Counter[str] = Counter()
    costs: dict[bool, list[float]] = {True: [], False: []}
    for number, answer in enumerate(read_samples(options.answers), 1):
        try:
            verdict, seconds = verdict_on(answer, options.seed)
        except Exception as error:
            print(f"{number}. {answer.exercise}: its cell stopped at {type(error).__name__}: {error}\n")
            totals["cell did not run"] += 1
            continue
        totals[outcome := outcome_of(answer, verdict)] += 1
        costs[answer.right].append(seconds * 1000)
        named = f" [{verdict.mistake.name}]" if verdict.mistake else ""
        print(f"{number}. {answer.exercise}: {answer.remark}\n   {outcome}{named}, {seconds * 1000:.0f} ms")
        code = answer.source.splitlines() if options.code and outcome != "right, passed" else []
        print("".join([*(f"   | {line}\n" for line in code), *(f"   {line}\n" for line in verdict.lines)]))
    for outcome, count in sorted(totals.items()):
        print(f"{count:4d}  {outcome}")
    for right, times in costs.items():
        if times:
            kind = "right" if right else "wrong"
            print(
                f"A {kind} answer's check: median {statistics.median(times):.0f} ms, most {max(times):.0f}."
            )
    print("Whether a named cause is the true one is for the reader to judge.")
    raise SystemExit("Some verdicts are wrong." if totals["WRONG VERDICT"] else None)


if __name__ == "__main__":
    main()

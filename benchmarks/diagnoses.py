"""How often the checks name the true cause in a labelled set of answers, and what finding it costs.

Each answer replaces an answer cell, under the heading `# %% right EXERCISE: the style` or
`# %% wrong EXERCISE: the true cause`. The remark of an answer with two mistakes begins with TWO.
A reader then goes through the output of `--show` and labels each cause that was named:

    # %% wrong sgd no-division+gradient-kept: TWO ...    these ids state true causes
    # %% wrong sgd: ... [effect nothing-moves]           true, but only the symptom
    # %% wrong sgd: ... [not uphill]                     false

A cause that has no label is listed, and counts as false.
"""

import argparse
import re
import statistics
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import matplotlib
import nbformat

from benchmarks.seeds import ROOT, rehearsal_of
from grader.checks import catalogue, fix_search, probing
from grader.checks.exercise import Chapter
from grader.checks.fix_search import tester
from grader.checks.guards import Namespace
from grader.checks.judging import Verdict, judge
from grader.course.audit.rehearsal import execute
from grader.course.samples import SampleAnswer, read_samples
from grader.notebook.cells import is_demo
from grader.notebook.repair.statements import bound_by


@dataclass(frozen=True)
class Checked:
    answer: SampleAnswer
    verdict: Verdict
    runs: int  # Of the answer, by the search for causes.
    seconds: float

    @property
    def named(self) -> list[str]:
        return [mistake.name for mistake in self.verdict.mistakes]

    @property
    def true(self) -> set[str]:
        return set(self.named) & set(self.answer.mistake.split("+"))

    @property
    def false(self) -> set[str]:
        return set(self.named) - self.true - self._marked("effect")

    @property
    def unlabelled(self) -> set[str]:
        return self.false - self._marked("not")

    def _marked(self, label: str) -> set[str]:
        return set(re.findall(rf"\[{label} ([\w-]+)\]", self.answer.remark))


def checked(answer: SampleAnswer, seed: int, place: str) -> Checked:
    chapter, exercise = catalogue.find(answer.exercise, ROOT)
    with _answered(chapter, answer) as namespace:
        if place == "zip":
            chapter, exercise = catalogue.find(answer.exercise, ROOT / "notebooks" / chapter.assignment)
        observed = probing.observe(chapter, exercise, namespace, seed)
        if missing := re.search(r"name '(\w+)' is not defined", observed):
            _run_demonstrations(chapter, missing[1], namespace)
        start = time.process_time()
        with patch.object(tester, "run_case", wraps=probing.run_case) as run_case:
            if place == "grading":
                verdict = judge(exercise, seed, probing.observe(chapter, exercise, namespace, seed))
                if depth := verdict.wants_clues:
                    verdict = verdict.with_clues(
                        fix_search.investigate(chapter, exercise, namespace, seed, depth)
                    )
            else:
                verdict = fix_search.examine(chapter, exercise, namespace, seed)
        return Checked(answer, verdict, run_case.call_count, time.process_time() - start)


@contextmanager
def _answered(chapter: Chapter, answer: SampleAnswer) -> Iterator[Namespace]:
    namespace = rehearsal_of(chapter.assignment).namespace
    with patch.dict(namespace):
        del namespace[answer.exercise]
        execute(answer.source, namespace)
        yield namespace


def _run_demonstrations(chapter: Chapter, name: str, namespace: Namespace) -> None:
    """Runs them up to the one that defines this name, as a learner will have done."""
    notebook = ROOT / "solutions" / chapter.assignment / f"{chapter.assignment}.ipynb"
    cells = nbformat.read(notebook, as_version=4).cells
    demos = [cell.source for cell in cells if cell.cell_type == "code" and is_demo(cell)]
    setting = [place for place, source in enumerate(demos) if name in bound_by(source)]
    for source in demos[: setting[0] + 1] if setting else ():
        execute(source, namespace)


def show(result: Checked) -> None:
    answer = result.answer
    print(f"{answer.exercise}: {answer.remark}\n   {result.verdict.state} {'+'.join(result.named)}")
    code = (f"   | {line}" for line in answer.source.splitlines())
    print(*code, *(f"   {line}" for line in result.verdict.lines), "", sep="\n")


def report_causes(results: list[Checked]) -> None:
    wrong = [result for result in results if not result.answer.right]
    double = [result for result in wrong if result.answer.remark.startswith("TWO")]
    for title, count, total in (
        ("Right verdict", sum(result.verdict.passed == result.answer.right for result in results), results),
        ("A true cause", sum(bool(result.true) for result in wrong), wrong),
        ("A false cause", sum(bool(result.false) for result in wrong), wrong),
        ("Both causes", sum(len(result.true) == 2 for result in double), double),
    ):
        print(f"{title}: {count} of {len(total)} ({count / max(1, len(total)):.1%})")
    for result in (result for result in wrong if result.unlabelled):
        print(f"No label: {'+'.join(result.unlabelled)} for {result.answer.exercise}: {result.answer.remark}")


def report_times(results: list[Checked], seed: int, place: str) -> None:
    """Each failed check beside a passed one of the same exercise, in processor time."""
    passed: dict[str, float] = {}
    failed = [result for result in results if not result.verdict.passed]
    for name in {result.answer.exercise for result in failed}:
        solution = rehearsal_of(catalogue.find(name, ROOT)[0].assignment).answers[name]
        passed[name] = checked(SampleAnswer(True, name, "", "", solution), seed, place).seconds
    shares = [result.seconds / max(1, 5 * passed[result.answer.exercise]) for result in failed]
    if len(shares) > 1:
        share = statistics.quantiles(shares, n=20, method="inclusive")[-1]
        print(f"A failed check, as a share of 5 passed ones or of 1 s if that is more: p95 {share:.2f}")


def report_work(results: list[Checked], files: list[Path], older: Path | None) -> None:
    runs = sum(result.runs for result in results)
    depths = Counter(result.verdict.wants_clues or "none" for result in results if not result.verdict.passed)
    print(f"The search ran the answers {runs} times. Its depths: {dict(depths)}")
    if older:
        script = Path(__file__).with_name("diagnoses_in_0_2.py")
        command: list[Path | str] = [older / ".venv/bin/python", "-B", script, older, *files]
        before = int(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()[-1])
        print(f"In grading, version 0.2 ran them {before} times. The ratio is {runs / before:.2f}.")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("answers", type=Path, nargs="+")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--place", choices=["grading", "notebook", "zip"], default="grading")
    parser.add_argument("--show", action="store_true", help="print each wrong answer and what is said of it")
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", help="version 0.2, with its .venv")
    options = parser.parse_args()
    matplotlib.use("agg")
    results = []
    for answer in (answer for file in options.answers for answer in read_samples(file)):
        results.append(result := checked(answer, options.seed, options.place))
        if result.verdict.passed != answer.right or (options.show and not answer.right):
            show(result)
    report_causes(results)
    report_times(results, options.seed, options.place)
    report_work(results, options.answers, options.against)
    if any(result.verdict.passed != result.answer.right for result in results):
        raise SystemExit("Some verdicts are wrong.")


if __name__ == "__main__":
    main()

"""Plants 15 disguised copies in a class of 300, and counts those among the first 20 pairs.

Timed from the notebooks' bytes to the ranked pairs. Nothing is run: a sample's mistakes are its labels.
A missed copy is shown with the number of students who have the rarest of the answers that it took.
The weights were chosen on seeds below 100.
"""

import argparse
import json
import random
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from nbformat import NotebookNode

from benchmarks.harness import FIRST, scratch_course
from benchmarks.similar.students import Sample, Stock, copy_of, honest
from grader.course.release import load_source, solved_notebook
from grader.course.samples import read_samples, samples_in
from grader.engine.results import CellResult, NamedMistake
from grader.messages import Message
from grader.notebook.cells import grading
from grader.pages.similarity import Pair, Text, rank_pairs
from grader.pages.similarity.reading import given_texts, read_work
from grader.pages.similarity.traits import traits_of

KINDS = ["file"] * 2 + ["whole"] * 4 + ["thorough"] * 4 + ["half"] * 3 + ["third"] * 2


def planted_class(
    stock: Stock, size: int, seed: int, longest: bool
) -> tuple[list[Sample], dict[frozenset[str], str]]:
    """The class, and the kind of each planted pair. Anyone may be copied, however usual their work."""
    rng = random.Random(seed)
    samples = [honest(stock, rng) for _ in range(size)]
    places = rng.sample(range(size), 2 * len(KINDS))
    planted = {}
    for kind, source, copier in zip(KINDS, places[::2], places[1::2], strict=True):
        samples[copier] = copy_of(samples[source], stock, kind, longest, rng)
        planted[frozenset((_name(source), _name(copier)))] = kind
    return samples, planted


def files_of(samples: Sequence[Sample], release: NotebookNode) -> Iterator[bytes]:
    for sample in samples:
        cells = [
            {**cell, "source": sample.answers.get(grading(cell).get("grade_id", ""), cell.source)}
            for cell in release.cells
        ]
        cells += [
            {"cell_type": "code", "id": name, "metadata": {}, "source": code} for name, code in sample.added
        ]
        yield json.dumps({**release, "cells": cells}).encode()


def search(samples: Sequence[Sample], release: NotebookNode) -> tuple[list[Pair], float]:
    files, works = list(files_of(samples, release)), []
    start = time.perf_counter()
    for place, (sample, file) in enumerate(zip(samples, files, strict=True)):
        results = tuple(
            CellResult(
                FIRST,
                f"check_{exercise}",
                "wrong",
                0,
                1,
                causes=(NamedMistake(mistake, Message.of(mistake)),),
            )
            for exercise, mistake in sample.mistakes.items()
        )
        works.append(read_work(_name(place), {FIRST: file}, {FIRST: release}, {}, results))
    return rank_pairs(works, given_texts({FIRST: release})), time.perf_counter() - start


def holders_of_rarest(samples: Sequence[Sample], pair: frozenset[str], written: str) -> int:
    """Of the answers that one of the pair copied. Nobody but the two has a written answer."""
    source, copy = sorted(
        (sample for place, sample in enumerate(samples) if _name(place) in pair), key=lambda each: each.copied
    )

    def holders(question: str) -> int:
        def form(sample: Sample) -> object:
            traits = traits_of(Text(sample.answers.get(question, ""), True))
            return set(traits.shapes or traits.phrases)

        wanted = form(source)
        return 1 + sum(form(sample) == wanted for sample in samples if sample is not copy)

    return 2 if written in copy.copied else min(map(holders, copy.copied))


def load_stock() -> tuple[Stock, NotebookNode]:
    with scratch_course(FIRST) as course:
        master, specimens = load_source(course, FIRST), samples_in(course.source(FIRST))
    known = {each.source for each in specimens}
    more = read_samples(Path(__file__).with_name("answers.txt"))
    specimens += [each for each in more if each.source not in known]
    answers = [cell for cell in solved_notebook(master, FIRST).cells if grading(cell).get("solution")]
    usual = {grading(cell)["grade_id"]: cell.source for cell in answers if cell.cell_type == "code"}
    written = next(grading(cell)["grade_id"] for cell in answers if cell.cell_type == "markdown")
    return Stock(usual, specimens, written), master.notebooks[FIRST]


def _name(place: int) -> str:
    return f"sample{place:04}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--seeds", type=int, nargs="+", default=list(range(100, 110)))
    parser.add_argument("--longest", action="store_true", help="partial copies take the longest answers")
    options = parser.parse_args()
    stock, release = load_stock()
    print("| Seed | Of 15, in the first 20 | Missed | Honest pairs listed | Seconds |\n|---|---|---|---|---|")
    missed = []
    for seed in options.seeds:
        samples, planted = planted_class(stock, options.students, seed, options.longest)
        pairs, seconds = search(samples, release)
        listed = [frozenset(pair.students) for pair in pairs]
        lost = [
            f"{kind} ({holders_of_rarest(samples, pair, stock.written)})"
            for pair, kind in planted.items()
            if pair not in listed[:20]
        ]
        found, false = len(planted) - len(lost), len(set(listed) - planted.keys())
        print(f"| {seed} | {found} | {', '.join(lost)} | {false} | {seconds:.1f} |", flush=True)
        if options.students == 300 and (found < 14 or seconds > 60):
            missed.append(str(seed))
    raise SystemExit(f"Missed the target on seeds {', '.join(missed)}" if missed else None)


if __name__ == "__main__":
    main()

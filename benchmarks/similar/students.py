"""A sample class in which nobody copies, and the copies to plant in it."""

import ast
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from benchmarks.similar import rewriting
from benchmarks.similar.prose import reworded, written_answer
from grader.course.samples import SampleAnswer

_SCRATCH = [
    *('hint("{exercise}")', "help({exercise})", "# scratch", "print(features.shape, labels.shape)", "", ""),
    *("torch.randn({n}, {m})", "features[:{n}]", "x = torch.arange({n}.0)\nx.reshape(-1, 1) - x"),
    "X, y = synthetic_data(torch.ones({m}), {n}.0, 10)\nprint(X.shape, y.shape)",
    "for X, y in data_iter({n}, features, labels):\n    print(X, y)\n    break",
    "import numpy as np",
]


@dataclass
class Sample:
    answers: dict[str, str] = field(default_factory=dict)  # What is left blank is not here.
    mistakes: dict[str, str] = field(default_factory=dict)
    added: list[tuple[str, str]] = field(default_factory=list)  # Ids and code.
    copied: list[str] = field(default_factory=list)  # The questions.


@dataclass(frozen=True)
class Stock:
    usual: Mapping[str, str]  # The model answer to each exercise.
    specimens: Sequence[SampleAnswer]
    written: str  # The question that is answered in prose.


def honest(stock: Stock, rng: random.Random) -> Sample:
    """Half of the right answers are the usual one, and a third of the class has no habits of its own."""
    skill, stamina, is_plain = rng.uniform(0.5, 1), rng.choice([0.6, 0.8, 1, 1]), rng.random() < 1 / 3
    spellings = [] if is_plain else rng.sample(rewriting.SPELLINGS, rng.randint(0, 4))
    steps, naming, remarks, prints = (0 if is_plain else rng.choice([0, 0.3, 0.6]) for _ in range(4))
    sample = Sample()
    for place, (exercise, source) in enumerate(stock.usual.items()):
        if place >= stamina * len(stock.usual) or rng.random() < 0.03:
            continue
        right = rng.random() < skill
        choices = [each for each in stock.specimens if each.exercise == exercise and each.right == right]
        if choices and (not right or rng.random() < 0.5):
            (specimen,) = rng.choices(choices, [1 / rank for rank in range(1, len(choices) + 1)])
            source = specimen.source
            if specimen.mistake:
                sample.mistakes[exercise] = specimen.mistake
        if rewriting.parses(source):
            source = rewriting.respelled(ast.unparse(ast.parse(source)), spellings)
            source = rewriting.renamed(rewriting.in_steps(source, rng, steps), rng, naming)
            source = rewriting.with_prints(source, rng) if rng.random() < prints else source
            source = rewriting.commented(source, rng, remarks / 2)
        sample.answers[exercise] = source
    if rng.random() < 0.9:
        sample.answers[stock.written] = written_answer(rng)
    for cell in rng.sample(_SCRATCH, rng.choice([0, 0, 1, 2, 4])):
        values = {"exercise": rng.choice(list(stock.usual)), "n": rng.randint(2, 9), "m": rng.randint(1, 3)}
        sample.added.append((_new_id(rng), cell.format(**values)))
    return sample


def copy_of(original: Sample, stock: Stock, kind: str, longest: bool, rng: random.Random) -> Sample:
    """Every copy has its names changed and its comments replaced. Only `file` keeps the ids of cells.

    A partial copy takes any of the answers, even `X @ w + b`, or those to the longest exercises.
    """
    copy = honest(stock, rng) if kind in ("half", "third") else Sample()
    questions = list(original.answers)
    taken = rng.sample(questions, round(len(questions) * {"half": 1 / 2, "third": 1 / 3}.get(kind, 1)))
    if longest:
        lengths = {
            question: len(stock.usual.get(question, original.answers[question])) for question in questions
        }
        taken = sorted(questions, key=lambda question: -lengths[question])[: len(taken)]
    spellings = rng.sample(rewriting.SPELLINGS, 4) if kind == "thorough" else []
    for question in taken:
        source = original.answers[question]
        if question == stock.written:
            source = reworded(source, rng)
        elif rewriting.parses(source):
            source = rewriting.respelled(rewriting.renamed(source, rng), spellings)
            if kind == "thorough":
                source = rewriting.with_prints(rewriting.in_steps(source, rng, 0.4), rng)
            if kind != "file":
                source = rewriting.reordered(source, rng)
            source = rewriting.reformatted(rewriting.commented(source, rng, 0.2), rng)
        copy.answers[question] = source
        copy.mistakes.pop(question, None)
        if question in original.mistakes:
            copy.mistakes[question] = original.mistakes[question]
    copy.copied = taken
    if kind in ("file", "whole"):
        copy.added = [(name if kind == "file" else _new_id(rng), code) for name, code in original.added]
    return copy


def _new_id(rng: random.Random) -> str:
    return f"{rng.getrandbits(32):08x}"

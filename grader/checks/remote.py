"""A check as the engine calls it, with plain values only. The probe and the judge may be processes apart."""

import json
from contextlib import chdir
from dataclasses import astuple
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch
from IPython.core.getipython import get_ipython

from grader.checks import assessing, catalogue, fix_search, tutor, waiting
from grader.checks.diagnosis import Depth
from grader.checks.exercise import as_message
from grader.checks.judging import Verdict


def begin(_folder: Path | None = None, digest: str = "") -> None:
    """A forked kernel imported the tutor in its parent's folder. `digest` is of the teacher's files."""
    tutor.folder = Path.cwd()
    catalogue.pin(tutor.folder, digest)


class Report:
    """The way out of a kernel for what another function here returns."""

    def __init__(self, mime: str, function: str, *arguments: Any) -> None:
        result = globals()[function](tutor.folder, *arguments)
        self._bundle = {mime: result if function in ("observe", "investigate") else json.dumps(result)}

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return self._bundle


def sealed(folder: Path, name: str, seed: int) -> str:
    return assessing.sealed(name, seed, folder)


def observe(folder: Path, name: str, seed: int, sealed: str) -> str:
    return assessing.observe(name, seed, _namespace(), folder, sealed)


def investigate(folder: Path, name: str, seed: int, depth: Depth) -> str:
    with chdir(folder):
        return fix_search.investigate(*catalogue.find(name, folder), _namespace(), seed, depth)


def assess(folder: Path, name: str, seed: int, observed: str, points: float, clues: str) -> dict[str, Any]:
    verdict = _verdict(folder, name, seed, observed).with_clues(clues)
    if not verdict.passed and get_ipython():  # On a learner's machine the judge is in their own kernel.
        with chdir(folder):
            verdict = waiting.unless_waiting(verdict, *catalogue.find(name, folder), _namespace(), seed)
    return {
        "state": verdict.state,
        "score": verdict.score(points),
        "lines": [astuple(line) for line in verdict.messages],
        "causes": [(mistake.name, astuple(as_message(mistake.why))) for mistake in verdict.mistakes],
        "wants_clues": verdict.wants_clues,
    }


@lru_cache(maxsize=16)  # It is asked for again, with the clues, once every test has run.
def _verdict(folder: Path, name: str, seed: int, observed: str) -> Verdict:
    torch.set_num_threads(1)  # Workers run side by side, one to a core.
    return assessing.assess(name, seed, observed, folder)


def _namespace() -> dict[str, Any]:
    shell: Any = get_ipython()
    return shell.user_ns

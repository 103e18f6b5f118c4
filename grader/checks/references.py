"""Where right values come from: `reference.py` where it is present, and else its recorded results."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from types import ModuleType
from typing import Any

import numpy as np
import torch

from grader.checks import codec, guards
from grader.checks.derivation import NEEDED_ARGUMENTS, NumericSteps, needed_arguments
from grader.checks.draw import Draw
from grader.checks.exercise import Case, CheckUnavailable, Exercise, Observation, Trial, Wrong, the_solution
from grader.checks.expectations import Prediction, close, predicted
from grader.checks.probing import run_case
from grader.messages import tr

SEEDS = range(3)
_LARGE = 2000  # Characters. A larger result is recorded only if the expectation reads it.


def gives_fault(label: str) -> Prediction:
    """A mistake known by its result, which is one of those that `FAULTS` lists under this label."""
    return predicted(
        lambda trial: not trial.seen.error and any(close(trial.value, one) for one in trial.fault(label))
    )


def with_reference(exercise: Exercise, module: ModuleType | None) -> Exercise:
    """The module's function, class or value of the exercise's name is its right answer."""
    names = vars(module) if module else {}
    if exercise.reference is the_solution and exercise.name in names:
        right = names[exercise.name]
        exercise = replace(exercise, reference=(lambda: right) if exercise.is_value else right)
    faults = names.get("FAULTS", {}).get(exercise.name, {})
    if not faults and not isinstance(exercise.reference, NumericSteps):
        return exercise
    return replace(exercise, cases=_WithFaults(exercise, faults))


@dataclass(frozen=True)
class _WithFaults:
    """Draws cases that work out, when asked, what each of the reference's faults leads to."""

    exercise: Exercise
    faults: Mapping[str, Any]

    def __call__(self, draw: Draw) -> list[Case]:
        cases = self.exercise.cases(draw)
        return [replace(case, fault=cache(partial(self._result, case, cases))) for case in cases]

    def labels(self) -> list[str]:
        is_derivation = isinstance(self.exercise.reference, NumericSteps)
        return [*self.faults, NEEDED_ARGUMENTS] if is_derivation else list(self.faults)

    def _result(self, case: Case, cases: Sequence[Case], label: str) -> Any:
        if label == NEEDED_ARGUMENTS:
            return needed_arguments(self.exercise, case, cases)
        if callable(fault := self.faults[label]):
            result = fault(Trial(case, Observation(), partial(_observed, self.exercise, case)))
        else:
            result = [run_case(self.exercise, answer, case, []).value for answer in fault]
        return codec.decode(codec.encode(result))


def _observed(exercise: Exercise, case: Case) -> Observation:
    return Observation(**codec.decode(codec.encode(vars(run_case(exercise, exercise.reference, case, [])))))


def record_draws(exercise: Exercise) -> dict[str, Any]:
    """What `with_draws` takes. Inputs may be modules or functions, so a draw is stored as its seed."""
    labels = exercise.cases.labels() if isinstance(exercise.cases, _WithFaults) else []
    draws: list[dict[str, Any]] = []
    for seed in SEEDS:
        with guards.borrowed_randomness(seed, {}), guards.torch_defaults():
            cases = exercise.cases(Draw(seed))
            results = [_recorded_case(exercise, case, labels) for case in cases]
        if not any(draw["inputs"] == _size(cases) and draw["cases"] == results for draw in draws):
            draws.append({"seed": seed, "inputs": _size(cases), "cases": results})
    return {"draws": draws, "steps": isinstance(exercise.reference, NumericSteps)}


def _recorded_case(exercise: Exercise, case: Case, labels: Sequence[str]) -> dict[str, Any]:
    right = _observed(exercise, case)
    seen = codec.encode({"value": right.value, "gradients": right.gradients})
    if len(seen) > _LARGE and not _reads_expected(exercise, case, right):
        seen = codec.encode({"value": None})
    faults = {}
    for label in labels:
        with suppress(Exception):  # A fault need not apply to every case.
            faults[label] = json.loads(codec.encode(case.fault(label)))
    return {"seen": json.loads(seen), "faults": faults}


def _reads_expected(exercise: Exercise, case: Case, right: Observation) -> bool:
    if not exercise.expect or exercise.differentiable:
        return True
    trial = Trial(case, right, lambda: right)
    with suppress(Wrong):
        exercise.expect(trial)
    return "wanted" in vars(trial)


def with_draws(exercise: Exercise, record: Mapping[str, Any]) -> Exercise:
    reference = NumericSteps(the_solution) if record["steps"] else the_solution
    cases = RecordedDraws(exercise.name, exercise.cases, record["draws"])
    return replace(exercise, cases=cases, reference=reference)


@dataclass(frozen=True)
class RecordedDraws:
    """In place of fresh cases: one of the recorded draws, each case with its right result."""

    name: str
    cases: Callable[[Draw], Sequence[Case]]
    draws: Sequence[Mapping[str, Any]]

    def __call__(self, draw: Draw) -> list[Case]:
        first = draw.seed % len(self.draws)
        for recorded in (*self.draws[first:], *self.draws[:first]):
            with guards.borrowed_randomness(recorded["seed"], {}):
                cases = self.cases(Draw(recorded["seed"]))
            # Another version of NumPy or torch may draw other numbers from the same seed.
            if len(cases) == len(recorded["cases"]) and math.isclose(
                _size(cases), recorded["inputs"], rel_tol=1e-6
            ):
                return [
                    replace(case, recorded=json.dumps(own["seen"]), fault=partial(_decoded, own["faults"]))
                    for case, own in zip(cases, recorded["cases"], strict=True)
                ]
        raise CheckUnavailable(
            tr(
                "The inputs of {name} are not those for which its right results were recorded. Get fresh "
                "copies of the files beside the notebook. If that does not help, tell your teacher your "
                "versions of NumPy and torch.",
                name=self.name,
            )
        )


def _decoded(faults: Mapping[str, Any], label: str) -> Any:
    return codec.decode(json.dumps(faults[label]))


def _size(value: Any) -> float:
    """One number for all the numbers in the cases. Rounding changes it little, and another draw much."""
    if isinstance(value, Case):
        return _size([value.given, value.facts])
    if isinstance(value, torch.nn.Module):
        return _size(list(value.parameters()))
    if isinstance(value, Mapping):
        return _size(list(value.values()))
    if isinstance(value, list | tuple):
        return sum(_size(part) * (1 + place % 7) for place, part in enumerate(value))
    if isinstance(value, torch.Tensor):
        value = value.detach().numpy()
    if not isinstance(value, np.ndarray | int | float) or np.asarray(value).dtype.kind not in "biuf":
        return 0.0
    sizes = np.log1p(np.abs(np.nan_to_num(np.asarray(value, dtype=float)))).ravel()
    return float(sizes @ (1 + np.arange(len(sizes)) % 7))

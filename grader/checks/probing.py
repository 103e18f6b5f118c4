"""The half of a check that calls the learner's code. It decides nothing."""

import copy
import difflib
import inspect
import linecache
import re
import traceback
from dataclasses import replace
from functools import partial
from typing import Any

import torch

from grader.checks import codec, guards
from grader.checks.draw import Draw
from grader.checks.exercise import Case, Chapter, Exercise, Function, Observation

UNDEFINED = "undefined"
UNATTEMPTED = "unattempted"


def observe(chapter: Chapter, exercise: Exercise, namespace: guards.Namespace, seed: int) -> str:
    """Runs the answer that `namespace` holds on every case, and returns what happened as plain text."""
    answer = namespace.get(exercise.name)
    if exercise.is_value:
        if answer is None or answer is ...:
            return codec.encode(UNATTEMPTED)
        answer = partial(namespace.get, exercise.name)
    if not callable(answer):
        return codec.encode(UNDEFINED)
    parts = stand_ins(chapter, exercise)
    ready_made = [*exercise.ready_made, exercise.name] if exercise.ready_made else []
    observations = []
    with guards.borrowed_randomness(seed, namespace), guards.torch_defaults():
        for case in exercise.cases(Draw(seed)):
            with guards.known_good_parts(namespace, parts, answer), guards.captured_output() as printed:
                try:
                    seen = run_case(exercise, answer, case, ready_made)
                except (Exception, SystemExit) as error:
                    line = _learners_line(error, namespace)
                    if isinstance(error, NotImplementedError) and not error.args:
                        return codec.encode(UNATTEMPTED)
                    seen = Observation(error=_describe(error, answer, case), line=line)
            observations.append(vars(replace(seen, printed="".join(printed))))
    return codec.encode(observations)


def stand_ins(chapter: Chapter, exercise: Exercise) -> dict[str, Function]:
    """What takes the place of the earlier answers, so that one wrong function costs only its own points."""
    return {other.name: other.substitute for other in chapter.before(exercise) if other.substitute}


def run_case(exercise: Exercise, function: Function, case: Case, ready_made: list[str]) -> Observation:
    """Probes `function` on a copy of the case. The judge has the reference go through this too."""
    given = {name: _copy(value) for name, value in case.given.items()}
    for name in exercise.differentiable:
        given[name].requires_grad_()
    with guards.watch_for(ready_made) as calls:
        value = exercise.probe(function, replace(case, given=given))
    changed = [
        name for name in given if name not in exercise.mutates and not _same(given[name], case.given[name])
    ]
    gradients = _gradients(value, {name: given[name] for name in exercise.differentiable})
    return Observation(value, gradients, changed, ready_made=calls[0] if calls else "")


def _copy(value: Any) -> Any:
    if type(value) is torch.Tensor and value.grad is None:
        return value.detach().clone().requires_grad_(value.requires_grad)  # Far quicker than deepcopy.
    return copy.deepcopy(value)


def _same(after: Any, before: Any) -> bool:
    if isinstance(before, torch.Tensor):
        return torch.equal(after, before)
    if isinstance(before, list | tuple):
        return len(after) == len(before) and all(map(_same, after, before))
    return True


def _gradients(value: Any, inputs: dict[str, torch.Tensor]) -> dict[str, Any]:
    if not (inputs and isinstance(value, torch.Tensor) and value.requires_grad):
        return dict.fromkeys(inputs)
    # Unequal weights: the plain sum of a softmax is constant, and would hide its gradient.
    weights = torch.linspace(1, 2, value.numel(), dtype=value.dtype).reshape(value.shape)
    found = torch.autograd.grad(value, list(inputs.values()), weights, allow_unused=True)
    return dict(zip(inputs, found, strict=True))


def _learners_line(error: BaseException, namespace: guards.Namespace) -> str:
    lines = [
        linecache.getline(frame.f_code.co_filename, number).strip()
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals is namespace
    ]
    return lines[-1] if lines else ""


def _describe(error: BaseException, answer: Function, case: Case) -> str:
    if isinstance(error, TypeError) and inspect.isfunction(answer):
        try:
            inspect.signature(answer).bind(*case.args)
        except TypeError:
            return f"TypeError: its parameters do not fit the call with ({', '.join(case.given)})"
    text = f"{type(error).__name__}: {' '.join(str(error).split())[:300]}".removesuffix(": ")
    similar = "Did you mean" not in text and _similar_name(error)
    return f"{text.rstrip('.')} (did you mean {similar}?)" if similar else text


def _similar_name(error: BaseException) -> str:
    missing = re.search(r"(?:no attribute|name) '(\w+)'", str(error))
    if not missing or not isinstance(error, AttributeError | NameError):
        return ""
    if isinstance(error, AttributeError):
        known = dir(error.obj)
    else:
        *_, (frame, _) = traceback.walk_tb(error.__traceback__)
        known = [*frame.f_code.co_varnames, *frame.f_globals]
    by_lower_case = {name.lower(): name for name in known if name[0] != "_" and name != missing[1]}
    close = difflib.get_close_matches(missing[1].lower(), by_lower_case, n=1, cutoff=0.82)
    return by_lower_case[close[0]] if close else ""

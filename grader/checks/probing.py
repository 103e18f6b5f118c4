"""The half of a check that calls the learner's code. It decides nothing."""

import copy
import difflib
import linecache
import re
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import torch

from grader.checks import codec, guards, side_effects, watching
from grader.checks.derivation import NumericSteps, derived_once
from grader.checks.draw import Draw
from grader.checks.exercise import Case, Chapter, Exercise, Function, Observation

UNDEFINED = "undefined"
UNATTEMPTED = "unattempted"
_UNCHANGEABLE = {str, int, float}
_DATA = {torch.Tensor, *_UNCHANGEABLE}


def observe(chapter: Chapter, exercise: Exercise, namespace: guards.Namespace, seed: int) -> str:
    """Runs the answer that `namespace` holds on every case, and returns what happened as plain text."""
    answer = namespace.get(exercise.name)
    if exercise.is_value:
        if answer is None or answer is ...:
            return codec.encode(UNATTEMPTED)
        answer = partial(namespace.get, exercise.name)
    if not callable(answer):
        return codec.encode(UNDEFINED)
    parts, watched = stand_ins(chapter, exercise), [*exercise.ready_made, exercise.name]
    if not exercise.ready_made or watching.is_plain(answer, namespace, watched, parts.keys()):
        watched = []
    is_derivation = isinstance(exercise.reference, NumericSteps) and answer is not exercise.reference
    function, observations = derived_once(answer) if is_derivation else answer, []
    with _surroundings(parts, exercise, namespace, seed):
        for case in exercise.cases(Draw(seed)):
            with guards.captured_output() as printed, side_effects.debugger_held_back() as pauses:
                if not (seen := _probe(exercise, namespace, function, case, watched)):
                    return codec.encode(UNATTEMPTED)
            if printed or pauses:  # Whichever case is shown must have its own.
                function = answer
            observations.append({**vars(seen), "printed": "".join(printed), "paused": bool(pauses)})
    return codec.encode(observations)


def debug(chapter: Chapter, exercise: Exercise, namespace: guards.Namespace, seed: int, place: int) -> None:
    """Runs the answer on one of its cases again, and this time lets it print and stop in the debugger."""
    answer = namespace[exercise.name]
    with (
        _surroundings(stand_ins(chapter, exercise), exercise, namespace, seed),
        side_effects.debugger_at_hand(),
    ):
        case = exercise.cases(Draw(seed))[place]
        _probe(exercise, namespace, answer, case, [])
        sys.settrace(None)  # Stepping out of the answer must not lead into the check.


@contextmanager
def _surroundings(
    parts: dict[str, Function], exercise: Exercise, namespace: guards.Namespace, seed: int
) -> Iterator[None]:
    with (
        guards.borrowed_randomness(seed, namespace),
        guards.torch_defaults(),
        side_effects.left_as_found(namespace, exercise.name),
        guards.known_good_parts(namespace, parts, namespace[exercise.name]),
    ):
        yield


def _probe(
    exercise: Exercise, namespace: guards.Namespace, answer: Function, case: Case, ready_made: list[str]
) -> Observation | None:
    """None if the answer is still blank."""
    with guards.variables_restored(namespace):
        try:
            return run_case(exercise, answer, case, ready_made)
        except (Exception, SystemExit) as error:
            if isinstance(error, NotImplementedError) and not error.args:
                return None
            return Observation(error=_describe(error), line=_learners_line(error, namespace))


def stand_ins(chapter: Chapter, exercise: Exercise) -> dict[str, Function]:
    """What takes the place of the earlier answers, so that one wrong function costs only its own points."""
    return {other.name: part for other in chapter.before(exercise) if (part := other.substitute)}


def run_case(exercise: Exercise, function: Function, case: Case, ready_made: list[str]) -> Observation:
    """Probes `function` on a copy of the case. The judge has the reference go through this too."""
    given = {name: _copy(value) for name, value in case.given.items()}
    inputs = {name: given[name].requires_grad_() for name in exercise.differentiable}
    with watching.watch_for(ready_made) as calls:
        value = exercise.probe(function, replace(case, given=given))
    mutates = exercise.mutates
    changed = [name for name in given if name not in mutates and not _same(given[name], case.given[name])]
    return Observation(value, _gradients(value, inputs), changed, ready_made=calls[0] if calls else "")


def _copy(value: Any) -> Any:
    if type(value) is torch.Tensor and value.grad is None:
        # Far quicker than deepcopy.
        return value.detach().clone().requires_grad_() if value.requires_grad else value.clone()
    if type(value) is dict and _is_data(value.values()):
        return {key: _copy(part) for key, part in value.items()}
    if type(value) is list and _is_data(value):
        return [_copy(part) for part in value]
    return value if type(value) in _UNCHANGEABLE else copy.deepcopy(value)


def _is_data(parts: Iterable[Any]) -> bool:
    """Other objects are copied together, as they may share something, like a network and its optimiser."""
    return all(type(part) in _DATA or (type(part) is list and _is_data(part)) for part in parts)


def _same(after: Any, before: Any) -> bool:
    if type(after) is not type(before):  # An item of a list or a dict may have been replaced by anything.
        return False
    if isinstance(before, torch.Tensor):
        alike = after.shape == before.shape and after.dtype == before.dtype
        return torch.equal(after, before) or (alike and torch.allclose(after, before, 0, 0, equal_nan=True))
    if isinstance(before, list | tuple):
        return len(after) == len(before) and all(map(_same, after, before))
    if isinstance(before, dict):
        return after.keys() == before.keys() and all(_same(after[key], before[key]) for key in before)
    if isinstance(before, str | int | float):
        return after == before or before != before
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


def _describe(error: BaseException) -> str:
    """The error as Python itself prints it."""
    text = f"{type(error).__name__}: {' '.join(str(error).split())[:300]}".removesuffix(": ")
    similar = "Did you mean" not in text and _similar_name(error)
    return f"{text.rstrip('.')}. Did you mean: {similar!r}?" if similar else text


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

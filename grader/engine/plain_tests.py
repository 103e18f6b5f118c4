"""Ordinary nbgrader test cells: scored by nbgrader's rules, once they are known to have finished."""

import builtins
import re
from functools import partial

from grader.engine import wordings
from grader.engine.results import Cell, CellResult, not_graded
from grader.engine.signals import EQUALS_EVERYTHING
from grader.engine.spec import GradingSpec
from grader.messages import Message
from grader.runner import Outcome

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_ASSERT = re.compile(r"^ *(assert\b.*)", re.MULTILINE)


def witness_call(source: str, receipt: str) -> str:
    monitor = "__import__('grader.engine.assert_monitor').engine.assert_monitor"
    return f"{monitor}.Witness({source!r}, {receipt!r}) and None"


def score(
    test: Cell, points: float, outcome: Outcome, receipt: str, spec: GradingSpec, hidden: bool
) -> CellResult:
    """`hidden` is whether a part of the test is not for the student's eyes."""
    result = partial(CellResult, *test, max_score=points)
    name, value = outcome.error
    if name == "NotImplementedError":
        return result("not attempted", 0.0)
    if name:
        return result("wrong", 0.0, lines=(_explain_error(outcome, hidden),))
    if outcome.ending != "ok" or not (spec.kernel_name or receipt in outcome.data):
        return result("wrong", 0.0, lines=(wordings.UNFINISHED(),))
    earned = points
    for output in outcome.outputs:
        if output.get("name") == "stderr" and _is_complaint(output["text"], spec):
            said = (
                wordings.COMPLAINED_HIDDEN()
                if hidden
                else wordings.COMPLAINED(text=_shortened(output["text"]))
            )
            return result("wrong", 0.0, lines=(said,))
        if output["output_type"] == "execute_result":
            earned = _partial_credit(output["data"].get("text/plain", ""), points)
            break
    if earned > points:
        return not_graded(test, points, wordings.TOO_MANY_POINTS(earned=earned, most=points))
    return result("right" if earned == points else "partly right" if earned else "wrong", earned)


def _is_complaint(text: str, spec: GradingSpec) -> bool:
    """A Python kernel has taken its warnings off stderr already. Of another, we know only the wording."""
    if spec.kernel_name and re.match(r"\W*warning", text, re.IGNORECASE):
        return False
    return not (spec.rules.ignored_stderr and re.search(spec.rules.ignored_stderr, text))


def _partial_credit(shown: str, points: float) -> float:
    """As nbgrader's `get_partial_grade`: a value that is no number, or is negative, gives all points."""
    try:
        return float(shown) if float(shown) >= 0 else points
    except ValueError:
        return points


def _explain_error(outcome: Outcome, hidden: bool) -> Message:
    name, value = outcome.error
    if value == EQUALS_EVERYTHING:
        return wordings.EQUALS_EVERYTHING()
    if hidden:
        # The message, or a class that the student named, could carry the hidden test's inputs.
        kind = name if hasattr(builtins, name) else "Exception"
        return wordings.FAILED_HIDDEN(error=kind)
    if name == "AssertionError" and not value:
        traceback = "\n".join(line for output in outcome.outputs for line in output.get("traceback", ()))
        value = "".join(_ASSERT.findall(_COLOUR.sub("", traceback))[-1:])
    return wordings.FAILED(error=f"{name}: {_shortened(value)}".removesuffix(": "))


def _shortened(text: str) -> str:
    return " ".join(text.split())[:300]

"""Ordinary nbgrader test cells: scored by nbgrader's rules, once they are known to have finished."""

import builtins
import math
import os
import re
from contextlib import suppress
from dataclasses import replace
from functools import partial

from grader.engine import wordings
from grader.engine.results import Cell, CellResult, not_graded
from grader.engine.signals import EQUALS_EVERYTHING, HIDDEN_FROM_HERE, WATCH
from grader.engine.spec import GradingSpec
from grader.messages import QUOTED, Message
from grader.runner import Outcome, Step

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_ASSERT = re.compile(r"^ *(assert\b.*)", re.MULTILINE)
_MOST_PRINTED = 2000
_ROUNDING = 1e-6  # Ten tenths in single precision are 1.0000001.


def watched(source: str, released: str, receipt: str) -> Step:
    """`released` is the test without its hidden parts."""
    shared = os.path.commonprefix([f"{source}\n", f"{released}\n"])
    first_hidden = 0 if source == released else shared.count("\n") + 1
    return Step(source, call=f"{WATCH}({source!r}, {receipt!r}, {first_hidden}) and None")


def score(
    test: Cell, points: float, outcome: Outcome, receipt: str, spec: GradingSpec, hidden: bool
) -> CellResult:
    """`hidden` is whether a part of the test is not for the student's eyes."""
    result = _verdict(test, points, outcome, receipt, spec, hidden)
    printed = "".join(output["text"] for output in outcome.outputs if output.get("name") == "stdout")
    if hidden:
        printed = printed.partition(HIDDEN_FROM_HERE)[0] if HIDDEN_FROM_HERE in printed else ""
    printed = _COLOUR.sub("", printed).strip()
    if not printed or result.state in ("not graded", "not attempted"):
        return result
    shown = (
        printed
        if len(printed) <= _MOST_PRINTED
        else f"{printed[: _MOST_PRINTED // 2]}\n…\n{printed[-_MOST_PRINTED // 2 :]}"
    )
    return replace(result, lines=(QUOTED(text=shown), *result.lines))


def _verdict(
    test: Cell, points: float, outcome: Outcome, receipt: str, spec: GradingSpec, hidden: bool
) -> CellResult:
    wrong = partial(CellResult, *test, "wrong", 0.0, points)
    name = outcome.error[0]
    if name == "NotImplementedError":
        return CellResult(*test, "not attempted", 0.0, points)
    if name:
        return wrong((_explain_error(outcome, hidden),))
    value = _last_value(outcome, receipt, spec)
    if outcome.ending != "ok" or value is None:
        return wrong((wordings.UNFINISHED(),))
    for output in outcome.outputs:
        if output.get("name") == "stderr" and _is_complaint(text := output["text"], spec):
            said = wordings.COMPLAINED_HIDDEN() if hidden else wordings.COMPLAINED(text=_shortened(text))
            return wrong((said,))
    earned = 0.0 if value == "False" else points
    with suppress(ValueError):
        earned = float(value)
    if abs(earned - round(earned, 6)) < 1e-12:  # Three tenths are 0.30000000000000004.
        earned = round(earned, 6) + 0.0
    if math.isclose(earned, points, rel_tol=_ROUNDING):
        return CellResult(*test, "right", points, points)
    # nbgrader gives all points for these, which no teacher can have meant.
    if value == "False" or not earned >= 0:
        return not_graded(test, points, wordings.NO_SCORE(value=value))
    if earned > points:
        return not_graded(
            test, points, wordings.TOO_MANY_POINTS(earned=value.removesuffix(".0"), most=points)
        )
    return CellResult(*test, "partly right" if earned else "wrong", earned, points)


def _last_value(outcome: Outcome, receipt: str, spec: GradingSpec) -> str | None:
    """The test's partial credit, as text; empty if it gives none. None if it did not reach its end."""
    if spec.kernel_name:
        results = [output["data"] for output in outcome.outputs if output["output_type"] == "execute_result"]
        return results[0].get("text/plain", "") if results else ""
    return next((text.removeprefix(receipt) for text in outcome.data if text.startswith(receipt)), None)


def _is_complaint(text: str, spec: GradingSpec) -> bool:
    """A Python kernel has taken its warnings off stderr already. Of another, we know only the wording."""
    if spec.kernel_name and re.match(r"\W*warning", text, re.IGNORECASE):
        return False
    return not (spec.rules.ignored_stderr and re.search(spec.rules.ignored_stderr, text))


def _explain_error(outcome: Outcome, hidden: bool) -> Message:
    name, value = outcome.error
    if value == EQUALS_EVERYTHING:
        return wordings.EQUALS_EVERYTHING()
    if hidden:
        # The message, or a class that the student named, could carry the hidden test's inputs.
        return wordings.FAILED_HIDDEN(error=name if hasattr(builtins, name) else "Exception")
    if name == "AssertionError" and not value:
        traceback = "\n".join(line for output in outcome.outputs for line in output.get("traceback", ()))
        value = "".join(_ASSERT.findall(_COLOUR.sub("", traceback))[-1:])
    return wordings.FAILED(error=f"{name}: {_shortened(value)}".removesuffix(": "))


def _shortened(text: str) -> str:
    return " ".join(text.split())[:300]

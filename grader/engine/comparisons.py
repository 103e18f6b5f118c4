"""Inside the kernel: runs a threshold cell, and notes both sides of each comparison in its asserts.

So a plain `assert loss < 0.01` is enough to say by how much a threshold failed, or how near it came.
"""

import ast
import json
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

from grader.messages import tr

_SIGNS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "=="}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "=="}
_WATCH = "__threshold__"


@dataclass(frozen=True)
class Reading:
    """One comparison, at the entry that came nearest to failing."""

    quantity: str
    sign: str
    bound: str  # The limit as it is written.
    value: float
    limit: float

    @property
    def room(self) -> float:
        """How far the value is from its limit; negative on the wrong side."""
        if math.isnan(gap := self.limit - self.value):
            return -math.inf
        return -abs(gap) if self.sign == "==" else gap if "<" in self.sign else -gap

    @property
    def holds(self) -> bool:
        return self.room > 0 or (self.room == 0 and "=" in self.sign)


@dataclass(frozen=True)
class Assertion:
    source: str
    holds: bool
    readings: tuple[Reading, ...]
    message: str = ""  # The teacher's own, if it failed.


class ThresholdMissed(AssertionError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of our stack frames."""
        return str(self).splitlines()


def call(function: Callable[..., Any], *texts: str) -> str:
    """The code that calls one of this module's functions in a notebook's namespace."""
    return f"__import__({__name__!r}, fromlist=['']).{function.__name__}(globals(), *{texts!r})"


def enforce(namespace: dict[str, Any], source: str, chapter: str) -> None:
    assertions = _run(namespace, source)
    faults = [
        line for assertion in assertions if not assertion.holds for line in _explained(assertion, chapter)
    ]
    if not assertions:
        faults = [tr("{chapter}: no assert of this threshold cell ran.", chapter=chapter)]
    if faults:
        raise ThresholdMissed("\n".join(faults))


def report(namespace: dict[str, Any], source: str) -> None:
    """Prints the cell's assertions as a last line of JSON."""
    print("\n" + json.dumps([asdict(assertion) for assertion in _run(namespace, source)]))


def _explained(assertion: Assertion, chapter: str) -> list[str]:
    missed = [
        tr(
            "{chapter}: {quantity} is {value:.6g}, but must be {sign} {limit:.6g}.",
            chapter=chapter,
            **vars(reading),
        )
        for reading in assertion.readings
        if not reading.holds
    ]
    lines = missed or [tr("{chapter}: `{source}` does not hold.", chapter=chapter, source=assertion.source)]
    return [*lines, assertion.message] if assertion.message else lines


def _run(namespace: dict[str, Any], source: str) -> list[Assertion]:
    watch = _Watch()
    tree = ast.fix_missing_locations(watch.visit(ast.parse(source)))
    namespace[_WATCH] = watch
    exec(compile(tree, "<threshold>", "exec"), namespace)
    return watch.assertions


class _Watch(ast.NodeTransformer):
    """Rewrites a cell's asserts into calls of `operand` and `ended`, and then receives those calls."""

    def __init__(self) -> None:
        self.assertions: list[Assertion] = []
        self._written: list[ast.Compare] = []
        self._last: dict[int, Any] = {}
        self._readings: dict[tuple[int, int], Reading] = {}
        self._is_in_assert = False

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        source, self._is_in_assert = ast.unparse(node.test), True
        test = self.visit(node.test)
        self._is_in_assert = False
        message = ast.parse(f"lambda: ({ast.unparse(node.msg) if node.msg else repr('')})", mode="eval").body
        return ast.copy_location(ast.Expr(_calling("ended", ast.Constant(source), test, message)), node)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        if not self._is_in_assert:
            return node
        number = len(self._written)
        self._written.append(ast.parse(ast.unparse(node), mode="eval").body)  # type: ignore[arg-type]
        left, *rest = (
            _calling("operand", ast.Constant(number), ast.Constant(place), self.visit(side))
            for place, side in enumerate([node.left, *node.comparators])
        )
        return ast.Compare(left, node.ops, [*rest])

    def operand(self, number: int, place: int, value: Any) -> Any:
        if place:
            readings = _readings(self._written[number], place, self._last[number], value)
            if earlier := self._readings.get((number, place)):
                readings.append(earlier)
            if readings:
                self._readings[number, place] = min(readings, key=lambda reading: reading.room)
        self._last[number] = value
        return value

    def ended(self, source: str, result: Any, message: Callable[[], Any]) -> None:
        readings, self._readings = tuple(self._readings.values()), {}
        self.assertions.append(Assertion(source, bool(result), readings, "" if result else str(message())))


def _calling(method: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Attribute(ast.Name(_WATCH, ast.Load()), method, ast.Load()), [*arguments], [])


def _readings(written: ast.Compare, place: int, left: Any, right: Any) -> list[Reading]:
    """One for each entry of the two sides; none if they are not numbers."""
    import numpy as np

    sides = [written.left, *written.comparators][place - 1 : place + 1]
    with suppress(KeyError, TypeError, ValueError, RuntimeError):
        sign = _SIGNS[type(written.ops[place - 1])]
        is_literal = not any(isinstance(node, ast.Name) for node in ast.walk(sides[0]))
        if is_literal or (place == 1 and len(written.ops) > 1):
            sides, sign, left, right = sides[::-1], _MIRRORED[sign], right, left
        arrays = [
            np.asarray(side.tolist() if hasattr(side, "tolist") else side, float) for side in (left, right)
        ]
        quantity, bound = map(ast.unparse, sides)
        return [Reading(quantity, sign, bound, float(a), float(b)) for a, b in np.broadcast(*arrays)]
    return []

"""Edits for slips within a formula: a wrong operator, condition or number."""

import ast
import math
from collections.abc import Iterator

import torch

from grader.checks.fix_search.edit import Edit
from grader.checks.fix_search.program import Program
from grader.checks.fix_search.syntax import Node, altered, called, expression, span, whole_number
from grader.checks.fix_search.values import kind_name

_OPERATORS: dict[type, dict[type, str]] = {
    ast.Add: {ast.Sub: "wrong-sign", ast.Mult: "sum-or-product", ast.MatMult: "sum-or-product"},
    ast.Sub: {ast.Add: "wrong-sign", ast.Div: "wrong-operator"},
    ast.Mult: {
        ast.MatMult: "elementwise-product",
        ast.Div: "times-or-divided",
        ast.Add: "sum-or-product",
        ast.Pow: "factor-or-power",
    },
    ast.Div: {ast.Mult: "times-or-divided", ast.FloorDiv: "fraction-as-count", ast.Sub: "wrong-operator"},
    ast.FloorDiv: {ast.Div: "rounds-down"},
    ast.MatMult: {ast.Mult: "matrix-product"},
    ast.Pow: {ast.Mult: "factor-or-power"},
    ast.BitAnd: {ast.BitOr: "wrong-operator"},
    ast.BitOr: {ast.BitAnd: "wrong-operator"},
}
_COMPARISONS: dict[type, tuple[type, ...]] = {
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.Is: (ast.Eq,),
    ast.Lt: (ast.GtE, ast.LtE),
    ast.LtE: (ast.Gt, ast.Lt),
    ast.Gt: (ast.LtE, ast.GtE),
    ast.GtE: (ast.Lt, ast.Gt),
}


def _operator(node: Node) -> Node:
    left, right = (node.target, node.value) if isinstance(node, ast.AugAssign) else (node.left, node.right)
    return span(left, right, after=True, before=True) if left.lineno and right.lineno else node


def operators(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.UnaryOp):
        if whole_number(node) is None:
            cause = "wrong-sign" if isinstance(node.op, ast.USub) else "wrong-condition"
            yield Edit(cause, node, {node: node.operand}, "unary")
    for node in code.nodes(ast.BinOp, ast.AugAssign):
        for other, cause in _OPERATORS.get(type(node.op), {}).items():
            if other is ast.FloorDiv and not isinstance(code.value(node), float):
                continue
            # A power of two whole numbers can be too large to compute.
            if other is not ast.Pow or type(code.value(node)) is not int:
                family = f"{type(node.op)} {other}"
                yield Edit(cause, _operator(node), {node: altered(node, op=other())}, family)
        if isinstance(node, ast.AugAssign):
            plain = ast.copy_location(ast.Assign([node.target], node.value), node)
            yield Edit("wrong-operator", _operator(node), {node: plain}, "assign")


def uphill_steps(code: Program) -> Iterator[Edit]:
    """To turn the residuals round would mend these too, but they are not the fault."""
    for node in code.nodes(ast.BinOp, ast.AugAssign):
        step = node.value if isinstance(node, ast.AugAssign) else node.right
        if isinstance(node.op, ast.Add) and any(getattr(part, "id", "") == "lr" for part in ast.walk(step)):
            yield Edit("wrong-sign", _operator(node), {node: altered(node, op=ast.Sub())}, "step")


def conditions(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.BoolOp):
        yield from (Edit("wrong-condition", node, {node: part}) for part in node.values)
    for node in code.nodes(ast.Call):
        if called(node) == "where" and len(node.args) == 3:
            condition, first, second = node.args
            yield Edit("branches-swapped", node, {node: altered(node, args=[condition, second, first])})
    for node in code.nodes(ast.If, ast.IfExp):
        if node.orelse:
            yield Edit(
                "branches-swapped", node.test, {node: altered(node, body=node.orelse, orelse=node.body)}
            )
    for node in code.nodes(ast.Compare):
        for other in _COMPARISONS.get(type(node.ops[0]), ()) if len(node.ops) == 1 else ():
            family = f"{ast.unparse(node)} {other}"
            yield Edit("wrong-condition", node, {node: altered(node, ops=[other()])}, family)


def applications(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.BinOp):
        if isinstance(node.op, ast.Pow) and whole_number(node.right) == -1:
            yield Edit("elementwise-inverse", node, {node: expression("_0.inverse()", node.left)})
        elif isinstance(node.op, ast.Div) and whole_number(node.left) == 1:
            yield Edit("elementwise-inverse", node, {node: expression("_0.inverse()", node.right)})
    for call in code.nodes(ast.Call):
        for argument in (argument for argument in call.args if kind_name(code.value(argument)) == "tensor"):
            for name in code.variables(call):
                may_be_model = name not in code.read or isinstance(code.value_of(name), torch.nn.Module)
                if may_be_model and name != called(call):
                    yield Edit("model-not-applied", argument, {argument: expression(f"{name}(_0)", argument)})


def constants(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Constant):
        if type(value := node.value) in (int, float) and 0 < value < 1e6:
            others = [value * 2, value / 2, value - 1, value + 1] if value >= 1 else [value**2, value**0.5]
            others += [value * 2, value / 10, value * 10, 0.0] if value < 1 else []
            for other in [math.pi] if 3.1 < value < 3.2 else others:
                number = int(other) if isinstance(value, int) and other == int(other) else other
                yield Edit("wrong-number", node, {node: expression(repr(number))}, f"{value} {number}")

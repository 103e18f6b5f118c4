"""Edits for a part of a formula that is one too many, or missing."""

import ast
from collections.abc import Iterator
from typing import Any

import torch

from grader.checks.fix_search.edit import Edit
from grader.checks.fix_search.program import Program
from grader.checks.fix_search.syntax import Node, called, expression, names_in, same, span, whole_number
from grader.checks.fix_search.values import call_part, kind_name, subject_of

_SPARE = {
    "extra-transpose": {"T", "t", "mT", "transpose", "permute"},
    "extra-softmax": {"softmax", "log_softmax", "Softmax", "LogSoftmax"},
    "cuts-gradient": {"detach", "data", "item", "numpy", "float()", "tensor"},
    "rounds-down": {"int", "long", "round", "floor"},
    "extra-reshape": {"reshape", "view", "flatten", "squeeze", "unsqueeze", "ravel"},
}
_SPARE_OPERANDS = {
    **dict.fromkeys((ast.Add, ast.Sub, ast.BitOr), "extra-term"),
    **dict.fromkeys((ast.Mult, ast.MatMult), "extra-factor"),
    **dict.fromkeys((ast.Div, ast.FloorDiv), "extra-division"),
    ast.BitAnd: "extra-condition",
    ast.Pow: "extra-power",
}
_OTHER_SHAPES = {
    "missing-transpose": ["_0.T"],
    "not-reduced": ["_0.sum()", "_0.mean()", "_0.sum(1)", "_0.mean(0)"],
    "needs-other-shape": ["_0.reshape(-1, 1)", "_0.flatten()", "_0.flatten(1)"],
    "dtype": ["_0.float()", "_0.long()"],
    "tensor-for-number": ["_0.item()"],
    "scores-for-classes": ["_0.argmax(1)"],
}
_QUANTITIES = ("tensor", "number", "symbols")
_FACTORS = {"wrong-sign": ["-_0"], "missing-half": ["_0 / 2"], "missing-double": ["_0 * 2"]}


def _is_quantity(code: Program, node: Node) -> bool:
    return kind_name(code.value(node)) in _QUANTITIES


def spare_reductions(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Call):
        subject = subject_of(code, node) if called(node) in ("sum", "mean") else None
        if subject and not same(getattr(code.parents[node], "left", node), subject):  # x - x is no repair.
            yield Edit("reduced-too-early", call_part(code, node), {node: subject}, "reduction")


def spare_parts(code: Program) -> Iterator[Edit]:
    def cause_of(name: str) -> str:
        return next((cause for cause, names in _SPARE.items() if name in names), "extra-operation")

    for node in code.nodes(ast.Attribute):
        if node.attr in ("T", "mT", "data", "grad") and isinstance(node.ctx, ast.Load):
            yield Edit(cause_of(node.attr), node, {node: node.value}, node.attr)
    for node in code.nodes(ast.Subscript):
        mask = code.value(node.slice)
        if getattr(mask, "dtype", None) == torch.bool and isinstance(node.ctx, ast.Load):
            yield Edit("extra-condition", node, {node: node.value}, ast.unparse(node.slice))
    for node in code.nodes(ast.Call):
        name, subject = called(node), subject_of(code, node)
        if name == "parameters" and getattr(code.parents[node], "iter", None) is node:
            continue  # A loop over the one layer only happens to run once.
        if called(code.parents[node]) == "Sequential" and len(code.parents[node].args) > 1:
            yield Edit(cause_of(name), node, {node: []})
        elif subject and not (isinstance(subject, ast.Starred | ast.GeneratorExp) or name.endswith("_like")):
            name = "float()" if name == "float" and isinstance(node.func, ast.Name) else name
            cause = cause_of(name)
            if cause == "cuts-gradient" and not getattr(code.value(subject), "requires_grad", False):
                cause = "extra-operation"
            yield Edit(cause, call_part(code, node), {node: subject}, name)


def spare_operands(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.BinOp):
        if isinstance(node.op, ast.Add | ast.Sub):
            is_count = whole_number(node.right) == 1 and type(code.value(node)) is int
            if is_count and node.left.lineno and node.right.lineno:
                yield Edit("count-off-by-one", node, {node: node.left}, "one")
                continue
        cause = _SPARE_OPERANDS.get(type(node.op), "extra-operation")
        if node.left.lineno and node.right.lineno:
            yield Edit(
                cause, span(node.left, node, after=True), {node: node.left}, f"left {ast.unparse(node.right)}"
            )
            if isinstance(node.op, ast.Mult) and isinstance(getattr(node.left, "op", None), ast.Mult):
                yield Edit(cause, span(node.left.left, node, after=True), {node: node.left.left})
            if cause == "extra-factor" and isinstance(getattr(node.left, "op", None), ast.USub):
                yield Edit(cause, node.left.operand, {node: expression("-_0", node.right)}, "signed")
            if isinstance(node.op, ast.Sub):
                yield Edit(cause, node.left, {node: expression("-_0", node.right)}, "signed")
            flips_a_sign = isinstance(node.op, ast.Sub) and whole_number(node.left) is None
            if cause in ("extra-term", "extra-factor", "extra-condition") and not flips_a_sign:
                yield Edit(cause, node.left, {node: node.right}, f"right {ast.unparse(node.left)}")
            elif cause == "extra-division" and whole_number(node.left) == 2:
                yield Edit("extra-factor", node.left, {node.left: expression("1")}, "right 2")


def _places(code: Program) -> Iterator[Node]:
    """The quantities that an operation could be missing from, whole results before their parts."""
    parts = [
        node
        for node in code.nodes(
            ast.Name, ast.Call, ast.BinOp, ast.Attribute, ast.Subscript, ast.UnaryOp, ast.Compare
        )
        if _is_quantity(code, node) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if not isinstance(code.parents[node], ast.Expr) and whole_number(node) is None
        if getattr(code.parents[node], "attr", "") != "grad"  # What is made from a tensor has none.
    ]
    yield from sorted(
        parts, key=lambda node: (isinstance(node, ast.Name), isinstance(code.parents[node], ast.expr))
    )


def missing_parts(code: Program) -> Iterator[Edit]:
    for node in _places(code):
        value = code.value(node)
        if code.error or code.by_shape:
            forms = _OTHER_SHAPES if kind_name(value) == "tensor" and not _is_condition(code, node) else {}
            if getattr(value, "is_Matrix", False) is True:
                forms = {"missing-transpose": ["_0.T"]}
            elif isinstance(getattr(code.parents[node], "targets", [None])[0], ast.Subscript):
                forms = dict(reversed(forms.items()))  # A slice takes a row too, where flat is meant.
            elif forms and 1 in value.shape:  # A sum along an axis of length 1 only drops that axis.
                forms = dict(sorted(forms.items(), key=lambda form: form[0] == "not-reduced"))
                forms["not-reduced"] = ["_0.sum()", "_0.mean()"] + ["_0.mean(0)"] * (len(value) > 1)
        else:
            is_tiny = type(value) is float and abs(value) < 0.01  # To shrink it further only hides it.
            is_blank = any(
                fill in called(node) for fill in ("zeros", "ones")
            )  # To change it only refills it.
            forms = (
                {}
                if type(value) is int or is_tiny or is_blank
                else _functions_of(value) | _operands_for(code, node)
            )
        for cause, templates in forms.items():
            for template in templates:
                changes, family = {node: expression(template, node)}, f"{template} {_role(code, node)}"
                at = _where_reshaped(code, node) if cause == "needs-other-shape" else node
                milder = _without_softmax(code, node)
                if cause == "missing-absolute":  # The value may be negative throughout.
                    milder = Edit("wrong-sign", node, {node: expression("-_0", node)})
                yield Edit(cause, at, changes, family, milder=milder)


def _where_reshaped(code: Program, node: Node) -> Node:
    """The last call that has given the node's value its number of axes, or else the node."""
    needed, axes = set(names_in(node, ast.Load)), code.value(node).ndim
    sources = [node]
    for line in reversed(code.nodes(ast.Assign)):
        if line.lineno < node.lineno and not needed.isdisjoint(names_in(line, ast.Store)):
            sources.append(line)
            needed |= set(names_in(line, ast.Load))
    parts: list[Node] = [part for source in sources for part in ast.walk(source)]
    calls = [
        call
        for call in parts
        if called(call) in _SPARE["extra-reshape"] and call.lineno
        if getattr(code.value(subject_of(code, call)), "ndim", axes) != axes
        if getattr(code.value(call), "ndim", None) == axes
    ]
    # Labels are rightly reshaped to match the predictions, which are tracked.
    calls.sort(key=lambda call: not getattr(code.value(call), "requires_grad", False))
    return call_part(code, calls[0]) if calls else node


def _without_softmax(code: Program, node: Node) -> Edit | None:
    """An operation that mends the answer by undoing a softmax shows that the softmax is one too many."""
    subject = subject_of(code, node) if called(node) == "softmax" else None
    return subject and Edit("extra-softmax", call_part(code, node), {node: subject})


def _is_condition(code: Program, node: Node) -> bool:
    """Whether it is part of the test of an `if`, which any one number would get past."""
    return any(getattr(code.parents.get(part), "test", None) is part for part in (node, *code.around(node)))


def _functions_of(value: Any) -> dict[str, list[str]]:
    """The functions that make sense for a value like this one."""
    forms = {"missing-square": ["_0 ** 2"]}
    if kind_name(value) == "symbols":
        logarithm = {"missing-logarithm": ["_grader_sympy.log(_0)"]}
        return (
            forms
            | logarithm
            | {"missing-root": ["_0 ** 0.5"], "missing-exponential": ["_grader_sympy.exp(_0)"]}
        )
    signed = bool((torch.as_tensor(value) < 0).any())
    forms |= {"missing-absolute": ["abs(_0)"]} if signed else {"missing-root": ["_0 ** 0.5"]}
    if kind_name(value) == "tensor":
        forms |= {"missing-exponential": ["_0.exp()"]} if signed else {"missing-logarithm": ["_0.log()"]}
        if value.ndim == 2 and value.shape[1] > 1:
            forms["missing-softmax"] = ["_0.softmax(1)"]
        if value.requires_grad and value.is_leaf:
            forms["value-for-gradient"] = ["_0.grad"]
    return forms


def _operands_for(code: Program, node: Node) -> dict[str, list[str]]:
    parent, value = code.parents[node], code.value(node)
    unused = [parameter.arg for parameter in code.parameters if parameter.arg not in code.read]
    forms = {"argument-unused": [f"_0 {sign} {name}" for name in unused for sign in "+*/-"]}
    # A factor of one factor is a factor of the whole product, and is tried there.
    if not isinstance(getattr(parent, "op", None), ast.Mult | ast.Div | ast.MatMult | ast.USub):
        forms |= _FACTORS
    if not isinstance(parent, ast.BinOp | ast.Attribute):
        variables = {name: code.value_of(name) for name in code.variables(node)}
        counts = {len(held): name for name, held in reversed(variables.items()) if getattr(held, "ndim", 0)}
        forms["not-averaged"] = [f"_0 / len({name})" for size, name in counts.items() if size > 1]
        forms["not-weighted"] = [f"_0 * len({name})" for size, name in counts.items() if size > 1]
        if not isinstance(node, ast.Name):
            others = [name for name, held in variables.items() if kind_name(held) == kind_name(value)]
            others = [name for name in others if name != getattr(getattr(parent, "target", 0), "id", "")]
            others = [name for name in others if f"-{name}" != ast.unparse(node)]
            forms["missing-term"] = [f"_0 {sign} {name}" for name in others[:4] for sign in "+-"]
    held = {parameter.arg: code.value_of(parameter.arg) for parameter in code.parameters}
    is_term = isinstance(getattr(parent, "op", None), ast.Add | ast.Sub)
    if is_term or isinstance(parent, ast.Call):
        settings = [name for name in held if type(held[name]) is float and name in code.read]
        forms["missing-factor"] = [f"_0 * {name}" for name in settings]
        forms["missing-division"] = [f"_0 / {name}" for name in settings]
    if isinstance(node, ast.Call | ast.BinOp) and not isinstance(parent, ast.BinOp):
        shapes = ((), getattr(value, "shape", ()))
        fitting = [name for name in held if kind_name(held[name]) in _QUANTITIES]
        forms["missing-factor"] = [
            f"_0 * {name}" for name in fitting if getattr(held[name], "shape", ()) in shapes
        ]
    return forms


def _role(code: Program, node: Node) -> str:
    parent = code.parents[node]
    if isinstance(parent, ast.Tuple):
        return "result"
    return f"{type(node)} {type(parent)} {getattr(node, 'id', '')}"

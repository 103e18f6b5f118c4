"""Edits for a part of a formula that is one too many, or missing."""

import ast
from collections.abc import Iterator

from grader.checks.fix_search.formulas import kind_name, subject_of
from grader.checks.fix_search.program import (
    Edit,
    Node,
    Program,
    called,
    expression,
    span,
)
from grader.checks.fix_search.tensors import call_part, whole_number

_SPARE = {
    "extra-transpose": {"T", "t", "mT", "transpose", "permute"},
    "extra-softmax": {"softmax", "log_softmax", "Softmax", "LogSoftmax"},
    "cuts-gradient": {"detach", "data", "item", "numpy", "float()", "tensor"},
    "rounds-down": {"int", "long", "round", "floor"},
    "extra-reshape": {"reshape", "view", "flatten", "squeeze", "unsqueeze", "ravel"},
}
_OTHER_SHAPES = {
    "missing-transpose": ["_0.T"],
    "not-reduced": ["_0.sum()", "_0.mean()", "_0.sum(1)", "_0.mean(0)"],
    "needs-other-shape": ["_0.reshape(-1, 1)", "_0.flatten()", "_0.flatten(1)"],
    "dtype": ["_0.float()", "_0.long()"],
    "tensor-for-number": ["_0.item()"],
    "scores-for-classes": ["_0.argmax(1)"],
}
_OTHER_VALUES = {
    "wrong-sign": ["-_0"],
    "factor-two": ["_0 / 2", "_0 * 2"],
    "missing-absolute": ["abs(_0)"],
    "missing-square": ["_0 ** 2"],
    "missing-root": ["_0 ** 0.5"],
}
_OTHER_TENSORS = {
    "missing-logarithm": ["_0.log()"],
    "missing-exponential": ["_0.exp()"],
    "missing-softmax": ["_0.softmax(1)"],
    "shares-memory": ["_0.clone()"],
}


def _is_quantity(code: Program, node: Node) -> bool:
    return kind_name(code.value(node)) in ("tensor", "number", "symbols")


def spare_reductions(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Call):
        if called(node) in ("sum", "mean") and (subject := subject_of(code, node)):
            yield Edit("reduced-too-early", call_part(code, node), {node: subject}, "reduction")


def spare_parts(code: Program) -> Iterator[Edit]:
    def cause_of(name: str) -> str:
        return next((cause for cause, names in _SPARE.items() if name in names), "extra-operation")

    for node in code.nodes(ast.Attribute):
        if node.attr in ("T", "mT", "data", "grad") and isinstance(node.ctx, ast.Load):
            yield Edit(cause_of(node.attr), node, {node: node.value}, node.attr)
    for node in code.nodes(ast.Call):
        name, subject = called(node), subject_of(code, node)
        if called(code.parents[node]) == "Sequential" and len(code.parents[node].args) > 1:
            yield Edit(cause_of(name), node, {node: []})
        elif subject and not isinstance(subject, ast.Starred | ast.GeneratorExp):
            name = "float()" if name == "float" and isinstance(node.func, ast.Name) else name
            yield Edit(cause_of(name), call_part(code, node), {node: subject}, name)


def spare_operands(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.BinOp):
        if isinstance(node.op, ast.Add | ast.Sub):
            cause = "extra-term"
        else:
            cause = {ast.Div: "extra-division", ast.Pow: "extra-power"}.get(type(node.op), "extra-factor")
        if node.left.lineno and node.right.lineno:
            yield Edit(
                cause, span(node.left, node, after=True), {node: node.left}, f"left {ast.unparse(node.right)}"
            )
            if cause in ("extra-term", "extra-factor"):
                yield Edit(cause, node.left, {node: node.right}, f"right {ast.unparse(node.left)}")


def _places(code: Program) -> Iterator[Node]:
    """The quantities that an operation could be missing from, whole results before their parts."""
    parts = [
        node
        for node in code.nodes(
            ast.Name, ast.Call, ast.BinOp, ast.Attribute, ast.Subscript, ast.UnaryOp, ast.Compare
        )
        if _is_quantity(code, node) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if not isinstance(code.parents[node], ast.Expr) and whole_number(node) is None
    ]
    yield from sorted(
        parts, key=lambda node: (isinstance(node, ast.Name), isinstance(code.parents[node], ast.expr))
    )


def missing_parts(code: Program) -> Iterator[Edit]:
    unused = [each.arg for each in code.parameters if each.arg not in code.read]
    for node in _places(code):
        value = code.value(node)
        forms: dict[str, list[str]] = {}
        if code.error or code.by_shape:
            forms |= _OTHER_SHAPES if kind_name(value) == "tensor" else {}
            forms |= {"missing-transpose": ["_0.T"]} if getattr(value, "is_Matrix", False) is True else {}
        elif type(value) is not int:
            forms |= {"argument-unused": [f"_0 {sign} {name}" for name in unused for sign in "+*/-"]}
            forms |= _OTHER_VALUES | (_OTHER_TENSORS if kind_name(value) == "tensor" else {})
            if kind_name(value) == "tensor" and value.requires_grad and value.is_leaf:
                forms["value-for-gradient"] = ["_0.grad"]
            if kind_name(value) == "symbols":
                forms["missing-logarithm"] = ["_grader_sympy.log(_0)"]
                forms["missing-exponential"] = ["_grader_sympy.exp(_0)"]
            if not isinstance(code.parents[node], ast.BinOp | ast.Attribute):
                tensors = [name for name in code.variables(node) if getattr(code.value_of(name), "ndim", 0)]
                counts = {len(code.value_of(name)): name for name in reversed(tensors)}
                forms["not-averaged"] = [f"_0 / len({name})" for size, name in counts.items() if size > 1]
                forms["not-weighted"] = [f"_0 * len({name})" for size, name in counts.items() if size > 1]
                others = [
                    name
                    for name in code.variables(node)
                    if kind_name(code.value_of(name)) == kind_name(value)
                ]
                forms["missing-term"] = [f"_0 {sign} {name}" for name in others[:4] for sign in "+-"]
        for cause, templates in forms.items():
            for template in templates:
                yield Edit(cause, node, {node: expression(template, node)}, f"{template} {_role(code, node)}")


def _role(code: Program, node: Node) -> str:
    parent = code.parents[node]
    return f"{type(node)} {type(parent)} {getattr(node, 'id', '')}"

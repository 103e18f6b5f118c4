"""Edits for an operation that resembles the one that is needed."""

import ast
from collections.abc import Iterator

import torch

from grader.checks.fix_search.edit import Edit
from grader.checks.fix_search.program import Program
from grader.checks.fix_search.syntax import altered, called, expression, span, statement, whole_number
from grader.checks.fix_search.values import call_part, kind_name, subject_of


def _is_square(value: object) -> bool:
    return isinstance(value, torch.Tensor) and value.ndim == 2 and value.shape[0] == value.shape[1] > 1


def _is_mask(values: torch.Tensor) -> bool:
    return bool(((values == 0) | (values == 1)).all())


def roundings(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Call):
        if called(node) == "round" and (subject := subject_of(code, node)):
            yield Edit("rounded", call_part(code, node), {node: subject}, "round")


def selections(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Call):
        name, at = called(node), call_part(code, node)
        if not (subject := subject_of(code, node)):
            continue
        if name == "unique":
            yield Edit("repeats-dropped", at, {node: expression("_0.flatten().sort().values", subject)})
        elif name in ("min", "max") and isinstance(code.value(subject), list) and not node.keywords:
            yield Edit("extreme-for-last", at, {node: expression("_0[-1]", subject)})
        elif name in ("take", "index_select") and node.args:
            paired = expression("_0[_grader_torch.arange(len(_0)), _1]", subject, node.args[-1])
            yield Edit("rows-not-paired", at, {node: paired})
        elif name in ("cat", "concat", "vstack") and len(parts := getattr(subject, "elts", ())) == 2:
            yield from (Edit("joined-in", node, {node: part}, ast.unparse(part)) for part in parts)
        elif name == "numel" and getattr(code.value(subject), "ndim", 0) > 1:
            yield Edit("wrong-size", at, {node: expression("len(_0)", subject)}, "entries")


def sizes_and_squares(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.BinOp, ast.Call):
        if isinstance(getattr(node, "op", None), ast.Pow) and whole_number(node.right) == 2:
            if kind_name(code.value(node)) == "tensor":
                yield Edit("square-or-size", node, {node: expression("abs(_0)", node.left)}, "size")
        elif called(node) in ("abs", "square") and (subject := subject_of(code, node)):
            other = expression("_0 ** 2" if called(node) == "abs" else "abs(_0)", subject)
            yield Edit("square-or-size", call_part(code, node), {node: other}, called(node))


def curves(code: Program) -> Iterator[Edit]:
    """Another function of the same shape, in the place of exp, softmax or log."""
    for node in code.nodes(ast.Call):
        if called(node) in ("sigmoid", "relu", "softplus", "exp2") and (subject := subject_of(code, node)):
            for form in ("_0.softmax(-1)", "_0.sub(_0.amax(-1,True)).exp()", "_0.exp()"):
                yield Edit("wrong-function", call_part(code, node), {node: expression(form, subject)}, form)
    for node in code.nodes(ast.BinOp):
        match node:
            case ast.BinOp(ast.Constant(base), ast.Pow(), power) if type(base) in (int, float):
                if kind_name(code.value(power)) == "tensor":
                    yield Edit("other-base-of-power", node, {node: expression("_0.exp()", power)}, "e")


def summaries(code: Program) -> Iterator[Edit]:
    """Another summary of many values, where swapping the name alone would not do."""
    for node in code.nodes(ast.Call):
        name, at, parent = called(node), call_part(code, node), code.parents[node]
        subject = subject_of(code, node)
        if name == "sum" and isinstance(node.func, ast.Name):
            yield Edit("sum-or-product", node.func, {node.func: expression("_grader_prod")}, "builtin")
        if name in ("median", "max", "amax") and isinstance(node.func, ast.Attribute):
            is_picked = getattr(parent, "attr", "") == "values" or isinstance(parent, ast.Subscript)
            other = altered(node.func, attr="mean" if name == "median" else "logsumexp")
            yield Edit("wrong-function", at, {parent if is_picked else node: altered(node, func=other)}, name)
        if name in ("max", "amax") and subject and getattr(code.value(node), "ndim", 1) == 0:
            yield Edit("wrong-function", at, {node: expression("_0.norm()", subject)})


def masked_gaps(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.BinOp):
        sides = (node.left, node.right) if isinstance(node.op, ast.Mult) else ()
        for gappy, mask in (sides, sides[::-1]) if sides else ():
            values, factors = code.value(gappy), code.value(mask)
            are_alike = torch.is_tensor(values) and getattr(factors, "shape", None) == values.shape
            if are_alike and (gaps := values.isnan()).any() and not factors[gaps].any() and _is_mask(factors):
                changes = {gappy: expression("_0.nan_to_num()", gappy)}
                yield Edit("nan-times-zero", node, changes, "mask", suspicious=True)


def diagonals(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.BinOp):
        sides = (node.left, node.right) if isinstance(node.op, ast.Add) else ()
        for matrix, term in (sides, sides[::-1]) if sides else ():
            if _is_square(code.value(matrix)) and kind_name(code.value(term)) in ("tensor", "number"):
                diagonal = expression("_0 * _grader_torch.eye(len(_1))", term, altered(matrix))
                yield Edit("not-on-the-diagonal", term, {term: diagonal})


def systems(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Call):
        if called(node) == "solve" and len(node.args) == 2:
            first, second = map(code.value, node.args)
            if _is_square(second) and not _is_square(first):
                turned = altered(node, args=node.args[::-1])
                yield Edit("argument-order", span(*node.args), {node: turned}, suspicious=True)


def additions(code: Program) -> Iterator[Edit]:
    """A tensor that is to be overwritten keeps its old values as a part of the new ones."""
    for node in code.nodes(ast.AugAssign, ast.Expr):
        if isinstance(node, ast.AugAssign) and not code.loops_around(node):
            target, value = node.target, node.value
        elif called(node.value) in ("add_", "mul_") and len(node.value.args) == 1:
            target, value = node.value.func.value, node.value.args[0]
        else:
            continue
        if kind_name(code.value(value)) == "tensor":
            yield Edit("old-values-kept", node, {node: statement("_0[...] = _1", target, value)})

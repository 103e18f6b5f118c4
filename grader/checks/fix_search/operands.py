"""Edits for a value that stands in the place of another."""

import ast
from collections.abc import Iterator
from itertools import combinations, pairwise, permutations

import torch

from grader.checks.fix_search.edit import Edit
from grader.checks.fix_search.program import UNKNOWN, Program
from grader.checks.fix_search.syntax import Node, altered, called, expression, same, span
from grader.checks.fix_search.values import could_replace


def variables(code: Program) -> Iterator[Edit]:
    reads = [node for node in code.nodes(ast.Name) if isinstance(node.ctx, ast.Load)]
    names = [parameter.arg for parameter in code.parameters]
    # The batch where all the data is meant, or the other way round: two names change together.
    for loop in code.nodes(ast.For):
        pair = [getattr(part, "id", "") for part in getattr(loop.target, "elts", ())]
        if isinstance(loop.target, ast.Name) and loop.target.id not in code.read:
            pair = [f"{loop.target.id}[{place}]" for place in (0, 1)]
        if len(pair) == 2 and all(pair):
            for whole in pairwise(names):
                for cause, old, new in (
                    ("all-data-for-batch", whole, pair),
                    ("batch-for-all-data", pair, whole),
                ):
                    uses = [use for use in reads if use.id in old and loop.iter not in code.around(use)]
                    for first in uses:
                        near = [use for use in uses if 0 <= use.lineno - first.lineno <= 1]
                        for group in ([use for use in near if use.lineno == first.lineno], near):
                            if group[0] is first and len({use.id for use in group}) == 2:
                                changes = {use: expression(new[old.index(use.id)]) for use in group}
                                yield Edit(cause, first, changes)
    for node in reads:
        if node.id in (own := code.variables(node)):
            for other in own:
                value = code.value_of(other)
                fits = (
                    value is UNKNOWN
                    or could_replace(code, value, code.value(node))
                    or "attribute" in code.error
                )
                if other != node.id and fits and not _is_walked(code, node, other):
                    yield Edit("wrong-variable", node, {node: expression(other)}, f"{node.id} {other}")


def _is_walked(code: Program, node: Node, other: str) -> bool:
    """Whether a loop goes through `other`, and would append to it, or use all of it for each of its items."""
    loops = [loop for outer in code.around(node) for loop in getattr(outer, "generators", [outer])]
    items = [
        ast.unparse(loop.target) for loop in loops if getattr(getattr(loop, "iter", 0), "id", "") == other
    ]
    return node.id in items or bool(items) and getattr(code.parents[node], "attr", "") == "append"


def _unpacks_pair(code: Program, node: Node) -> bool:
    """Whether these names take the values and the positions that max or sort gives."""
    line = code.parents[node]
    return isinstance(line, ast.Assign) and isinstance(
        getattr(code.value(line.value), "indices", 0), torch.Tensor
    )


def _unpacks_as_usual(node: Node) -> bool:
    """As `X, y = ...` does. To swap such names would mend a later use of them, but is not at the fault."""
    first = getattr(node, "elts", None) and getattr(node.elts[0], "id", "")
    is_target = isinstance(getattr(node, "ctx", None), ast.Store)
    return bool(is_target and first and first.lower().startswith(("x", "w", "feat", "input", "train")))


def _other_products(node: Node, left: Node, right: Node) -> Iterator[Edit]:
    sides = [part.value if getattr(part, "attr", "") == "T" else part for part in (left, right)]
    # With the factors exchanged, this form is the transpose of the product as it was written.
    transposing = f"_0{'.T' * (sides[1] is right)} @ _1{'.T' * (sides[0] is left)}"
    for one, other in permutations(sides):
        for form in ("_0 @ _1", "_0.T @ _1", "_0 @ _1.T"):
            if not same(new := expression(form, one, other), expression("_0 @ _1", left, right)):
                turned = "product-transposed" if form == transposing else "product-reversed"
                yield Edit("transpose-misplaced" if one is sides[0] else turned, node, {node: new})


def swaps(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.BinOp):
        # To turn -a - b round only changes its sign.
        is_negated = isinstance(node.op, ast.Sub) and ast.unparse(node.left).startswith("-")
        if not (isinstance(node.op, ast.Add | ast.Mult | ast.Div) or is_negated):
            cause = {ast.Sub: "subtraction-reversed", ast.MatMult: "product-reversed"}.get(
                type(node.op), "swapped"
            )
            turned = altered(node, left=node.right, right=node.left)
            yield Edit(cause, node, {node: turned}, str(type(node.op)))
        are_matrices = all(
            getattr(code.value(side), "is_Matrix", 0) is True for side in (node.left, node.right)
        )
        if isinstance(node.op, ast.MatMult) or isinstance(node.op, ast.Mult) and are_matrices:
            yield from _other_products(node, node.left, node.right)
        elif isinstance(node.op, ast.Div):
            yield Edit("upside-down", node, {node: altered(node, left=node.right, right=node.left)}, "turned")
    for node in code.nodes(ast.Call):
        if called(node) in ("matmul", "mm", "mv") and isinstance(node.func, ast.Attribute) and node.args:
            left, right = [node.func.value, *node.args][-2:]
            yield Edit("product-reversed", node, {node: expression("_1 @ _0", left, right)}, "call")
            yield from _other_products(node, left, right)
    for node in sorted(code.nodes(ast.Call, ast.Tuple, ast.List), key=_unpacks_as_usual):
        field = "args" if isinstance(node, ast.Call) else "elts"
        # Without the later steps of a derivation, other names for its symbols would mend any wrong symbol.
        renames = code.suspects and isinstance(getattr(node, "ctx", None), ast.Store)
        parts = [] if renames else getattr(node, field)
        for turn in (1, -1) if isinstance(node, ast.Call) and len(parts) > 2 else ():
            yield Edit("argument-order", node, {node: altered(node, args=parts[turn:] + parts[:turn])})
        for i, j in combinations(range(len(parts) if len(parts) < 8 else 0), 2):
            changed = [*parts[:i], parts[j], *parts[i + 1 : j], parts[i], *parts[j + 1 :]]
            if all(part.lineno and code.value(part) is not None for part in (parts[i], parts[j])):
                yield Edit(
                    "values-or-positions" if _unpacks_pair(code, node) else "swapped",
                    span(parts[i], parts[j]),
                    {node: altered(node, **{field: changed})},
                    f"{called(node)} {i} {j}",
                )
    for one, other in combinations(code.parameters, 2):
        values = code.value_of(one.arg), code.value_of(other.arg)
        # A result that has the shape of the other argument does not show that their roles are confused.
        is_reshaped = code.by_shape and len({getattr(value, "ndim", 0) for value in values}) > 1
        if could_replace(code, *values) and not is_reshaped:
            changes = {one: altered(one, arg=other.arg), other: altered(other, arg=one.arg)}
            yield Edit("roles-swapped", span(one, other), changes)

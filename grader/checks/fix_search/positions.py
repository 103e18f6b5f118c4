"""Edits for slips in a position that is computed."""

import ast
from collections.abc import Iterator

from grader.checks.fix_search.edit import Edit
from grader.checks.fix_search.program import Program
from grader.checks.fix_search.syntax import altered, called, expression, same, whole_number


def neighbours(code: Program) -> Iterator[Edit]:
    """The item after a position, where the one before it is meant, or the other way round."""
    for node in code.nodes(ast.Subscript):
        match node.slice:
            case ast.BinOp(_, ast.Add() | ast.Sub() as sign, ast.Constant(1)):
                other = ast.Sub() if isinstance(sign, ast.Add) else ast.Add()
                yield Edit("wrong-index", node, {node.slice: altered(node.slice, op=other)})


def shifts(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Subscript):
        if type(code.value(node.slice)) is int and whole_number(node.slice) is None:
            for sign in "-+":
                yield Edit("off-by-one", node, {node.slice: expression(f"_0 {sign} 1", node.slice)})


def piece_numbers(code: Program) -> Iterator[Edit]:
    """`X[k : k + size]` in a loop that counts the pieces."""
    for node in code.nodes(ast.Slice, ast.Call):
        loops = [loop for outer in code.around(node) for loop in getattr(outer, "generators", [outer])]
        counting = [loop for loop in loops if called(getattr(loop, "iter", None)) == "range"]
        counters = {ast.unparse(loop.target) for loop in counting if len(loop.iter.args) == 1}
        match node:
            case ast.Slice(ast.Name(name) as start, ast.BinOp(first, ast.Add(), size), None) | ast.Call(
                ast.Name("slice" | "range") | ast.Attribute(_, "arange"),
                [ast.Name(name) as start, ast.BinOp(first, ast.Add(), size)],
            ):
                if name in counters and same(start, first):
                    changes = {use: expression("_0 * _1", use, size) for use in (start, first)}
                    yield Edit("piece-number-as-row", node, changes, "pieces")

"""Edits for slips in comparing texts."""

import ast
import re
from collections.abc import Iterator

from grader.checks.fix_search.edit import Edit
from grader.checks.fix_search.program import Program
from grader.checks.fix_search.syntax import Node, altered, called, expression


def meets_text(code: Program, node: Node) -> bool:
    """Whether it is tested for being equal to a text."""
    match code.parents[node]:
        case ast.Compare(left, [ast.Eq() | ast.NotEq()], [right]):
            return isinstance(code.value(right if node is left else left), str)
    return False


def bare_words(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Name):
        is_bare = callable(code.value(node)) or f"name '{node.id}' is not defined" in code.error
        if is_bare and meets_text(code, node):
            changes = {node: expression(repr(node.id))}
            yield Edit("text-without-quotes", node, changes, "quotes", callable(code.value(node)))


def partial_matches(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Compare):
        match node:
            case ast.Compare(left, [ast.Eq() | ast.NotEq() as sign], [ast.Constant(str(text))]):
                within = ast.In() if isinstance(sign, ast.Eq) else ast.NotIn()
                word = text.rpartition(".")[2]
                new = altered(node, left=expression(repr(word)), ops=[within], comparators=[left])
                yield Edit("whole-text" if word == text else "text-too-narrow", node, {node: new}, "within")
            case ast.Compare(left, [ast.In() | ast.NotIn() as sign], [right]):
                if isinstance(code.value(right), str) and not isinstance(left, ast.Constant):
                    equal = ast.Eq() if isinstance(sign, ast.In) else ast.NotEq()
                    yield Edit("part-of-text", node, {node: altered(node, ops=[equal])}, "equal")
    for node in code.nodes(ast.Constant):
        parent = code.parents[node]
        is_sought = called(parent) == "endswith" or getattr(parent, "left", None) is node
        if is_sought and isinstance(node.value, str) and (name := re.fullmatch(r"\w*\.(\w+)", node.value)):
            yield Edit("text-too-narrow", node, {node: expression(repr(name[1]))}, "ending")

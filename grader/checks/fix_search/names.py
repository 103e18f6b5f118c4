"""Edits for slips with names: one that hides another, shares an object, or comes from another library."""

import ast
import difflib
import re
from collections.abc import Iterator, Sequence
from itertools import combinations

import torch

from grader.checks.fix_search.edit import Edit
from grader.checks.fix_search.program import Program
from grader.checks.fix_search.syntax import Node, altered, called, expression, span, statement

_TORCH_NAMES = {"copy": "clone", "astype": "to", "array": "tensor", "power": "pow", "permutation": "randperm"}
_VIEWS = {"detach", "view_as", "as_tensor", "contiguous"}
_MOST_MIXED_USES = 5


def _uses(nodes: Sequence[Node], names: set[str]) -> list[ast.Name]:
    return [
        part for node in nodes for part in ast.walk(node) if isinstance(part, ast.Name) and part.id in names
    ]


def _renamed(uses: Sequence[ast.Name]) -> dict[Node, Node]:
    return {use: altered(use, id=f"_grader_{use.id}") for use in uses}


def shadows(code: Program) -> Iterator[Edit]:
    given = {parameter.arg for parameter in code.parameters}
    for loop in code.nodes(ast.For):
        outer = [around.target for around in code.loops_around(loop) if isinstance(around, ast.For)]
        needed = given | {name.id for name in _uses(outer, code.read)}
        if targets := _uses([loop.target], needed):
            inside = _uses(loop.body, {target.id for target in targets})
            # The body may mean the loop's variable in some places, and the hidden value in others.
            mixed = len(targets) == 1 and len(inside) <= _MOST_MIXED_USES
            for count in range(len(inside), -1, -1) if mixed else [len(inside)]:
                for meant in combinations(inside, count):
                    yield Edit("loop-shadows", loop.target, _renamed([*targets, *meant]))
    for node in code.nodes(ast.Assign):
        targets = [name for name in _uses(node.targets, given) if isinstance(name.ctx, ast.Store)]
        later = code.block(node)[code.block(node).index(node) + 1 :]
        if called(node.value) in {target.id for target in targets}:
            uses = _uses(later, {called(node.value)})
            values = [use for use in uses if getattr(code.parents[use], "func", None) is not use]
            yield Edit(
                "function-overwritten", node, _renamed([*targets, *values]), suspicious=bool(code.error)
            )
        elif targets and code.loops_around(node) and not isinstance(node.value, ast.BinOp):
            uses = _uses(later, {target.id for target in targets})
            yield Edit("overwritten-in-loop", node, _renamed([*targets, *uses]), "apart")


def fixed_functions(code: Program) -> Iterator[Edit]:
    """`fit_linear(...)` in a function that is given `fit`, and never uses it."""
    for parameter in code.parameters:
        function = code.parents[code.parents[parameter]]
        calls = [call for call in code.nodes(ast.Call) if parameter.arg in called(call).split("_")]
        if calls and not any(isinstance(use.ctx, ast.Load) for use in _uses([function], {parameter.arg})):
            for call in calls:
                if function in code.around(call):
                    yield Edit(
                        "fixed-function", call.func, {call.func: expression(parameter.arg)}, parameter.arg
                    )


def _is_sliced(node: Node) -> bool:
    return isinstance(getattr(node, "slice", None), ast.Slice)


def aliases(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Assign):
        for part in getattr(node.value, "elts", [node.value]):
            value = code.value(part)
            if isinstance(part, ast.Name | ast.Attribute) or called(part) in _VIEWS or _is_sliced(part):
                if isinstance(value, torch.Tensor):
                    yield Edit("alias-for-copy", node, {part: expression("_0.clone()", part)}, "copy")
                elif isinstance(value, torch.nn.Module | list | dict) and not _is_sliced(part):
                    yield Edit(
                        "alias-for-copy", node, {part: expression("_grader_deepcopy(_0)", part)}, "copy"
                    )


def modules(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Attribute):
        parent = code.parents[node]
        is_read = getattr(parent, "func", None) is not node and not isinstance(parent, ast.Expr)
        if node.attr == "train" and is_read and isinstance(code.value(node.value), torch.nn.Module):
            yield Edit(
                "method-for-mode", node, {node: altered(node, attr="training")}, "mode", suspicious=True
            )
    for method in code.nodes(ast.FunctionDef):
        for parameter in method.args.args[2:] + method.args.kwonlyargs if method.name == "forward" else ():
            if "train" in parameter.arg:
                changes = {use: expression("self.training") for use in _uses(method.body, {parameter.arg})}
                yield Edit("training-argument", parameter, changes, suspicious=True)
    stored = {node.attr for node in code.nodes(ast.Attribute) if isinstance(node.ctx, ast.Store)}
    for node in code.nodes(ast.Name):
        method = next((outer for outer in code.around(node) if isinstance(outer, ast.FunctionDef)), None)
        if method and node.id in {*stored, "training"} - {part.arg for part in method.args.args}:
            yield Edit("missing-self", node, {node: expression(f"self.{node.id}")}, "self")


def clear_errors(code: Program) -> Iterator[Edit]:
    """Mends an error that has one cause. That cause is known, but another may be hidden behind it."""
    if lacking := re.search(r"no attribute '(\w+)'", code.error):
        name = lacking[1]
        for node in (node for node in code.nodes(ast.Attribute) if node.attr == name):
            if isinstance(owner := code.value(node.value), torch.nn.Sequential) and name in (
                "weight",
                "bias",
            ):
                parts = [part for part in code.nodes(ast.Attribute) if part.attr in ("weight", "bias")]
                changes = {part.value: expression("_0[-1]", part.value) for part in parts}
                yield Edit("container-not-layer", node, changes)
            elif name in _TORCH_NAMES:
                yield Edit("numpy-name", node, {node: altered(node, attr=_TORCH_NAMES[name])}, name)
            for similar in difflib.get_close_matches(name, dir(owner), n=1, cutoff=0.82):
                yield Edit("misspelt-name", node, {node: altered(node, attr=similar)}, name)
    for node in code.nodes(ast.BinOp, ast.Call):
        if isinstance(getattr(node, "op", None), ast.BitXor):
            # ^ binds more loosely than * and /, so `a ^ 2 / 2` has to be read again as text.
            power = f"({ast.get_source_segment(code.text, node)})".replace("^", "**")
            at = span(node.left, node.right, after=True, before=True)
            yield Edit("caret-for-power", at, {node: expression(power)}, "power")
        elif called(node) == "dot" and isinstance(node.func, ast.Attribute) and node.args:
            sides = [node.func.value, *node.args][-2:]
            yield Edit("dot-on-matrix", node, {node: expression("_0 @ _1", *sides)}, "dot")
        elif called(node) == "backward" and "implicitly" in code.error:
            for total in ("_0.sum()", "_0.mean()"):
                yield Edit("backward-on-many", node, {node.func.value: expression(total, node.func.value)})
    for method in code.nodes(ast.FunctionDef):
        if method.name == "__init__" and "Module.__init__" in code.error:
            first = method.body[0]
            yield Edit("module-not-initialised", method, {first: [statement("super().__init__()"), first]})
        elif method.name != "__init__" and '"forward"' in code.error:
            yield Edit("no-forward", method, {method: altered(method, name="forward")})

"""Edits for slips in recording, computing and clearing gradients."""

import ast
import re
from collections.abc import Iterator

import torch

from grader.checks.fix_search.edit import Edit
from grader.checks.fix_search.loops import never_cleared
from grader.checks.fix_search.program import UNKNOWN, Program
from grader.checks.fix_search.structure import lifted
from grader.checks.fix_search.syntax import Node, altered, called, expression, statement


def autograd(code: Program) -> Iterator[Edit]:
    backwards = [node for node in code.nodes(ast.Call) if called(node) == "backward"]
    for node in backwards:
        if isinstance(node.func, ast.Attribute):
            loss = node.func.value
            changes = {loss: expression("_grader_cleared(_0)", loss)}
            if clearing := _clearing_after(code, node):
                yield Edit("cleared-before-use", clearing[0], changes | {line: [] for line in clearing})
            yield Edit("gradients-pile-up", node, changes, "clear", never_cleared(code, node))
    for node in code.nodes(ast.Call) if "grad" in code.error or "NoneType" in code.error else ():
        if called(node) in ("zeros", "randn", "normal", "tensor", "zeros_like", "ones"):
            yield Edit("untracked", node, {node: expression("_0.requires_grad_()", node)}, "track")
    if "leaf Variable" in code.error:
        for node in code.nodes(ast.AugAssign, ast.Expr, ast.Assign):
            writes = isinstance(getattr(node, "targets", [None])[0], ast.Subscript)
            if isinstance(node, ast.AugAssign) or writes or called(node.value).endswith("_"):
                paused = altered(statement("with _grader_torch.no_grad(): pass"), body=[node])
                yield Edit("tracked-update", node, {node: paused}, "pause")
    for node in code.nodes(ast.With):
        if called(node.items[0].context_expr) == "no_grad":
            recording = node.items[0].context_expr
            resumed = {recording: expression("_grader_torch.enable_grad()")}
            yield Edit("recording-paused", recording, resumed)
            for count in range(1, len(node.body)):
                gone, copies = lifted(node.body[:count])
                yield Edit("recording-paused", recording, {**gone, node: [*copies, node]})
    for node in code.nodes(ast.Assign):
        tracked = getattr(code.value(node.value), "grad_fn", None) is not None
        if not backwards and tracked and isinstance(node.targets[0], ast.Name):
            yield Edit("no-backward", node, {node: [node, statement("_0.sum().backward()", node.targets[0])]})
    if backwards and not any(node.attr == "step" for node in code.nodes(ast.Attribute)):
        line = next(line for line in code.around(backwards[0]) if isinstance(line, ast.stmt))
        for name in code.variables(line):
            if isinstance(value := code.value_of(name), torch.optim.Optimizer) or value is UNKNOWN:
                yield Edit("no-step", line, {line: [line, statement(f"{name}.step()")]})


def _clearing_after(code: Program, backward: Node) -> list[Node]:
    """The lines that clear gradients between this backward() and the first line that uses them."""
    line = next(outer for outer in code.around(backward) if isinstance(outer, ast.stmt))
    block = code.block(line)
    clearing: list[Node] = []
    for later in block[block.index(line) + 1 :]:
        text = ast.unparse(later)
        if re.search(r"\.step\(|\bsgd\(|\.grad\b(?!(\.data)?\.zero_| =)", text):
            return clearing
        if re.search(r"zero_grad\(|\.grad\b", text):
            clearing.append(later)
    return []


def cleared(loss: torch.Tensor) -> torch.Tensor:
    """Clears the gradient of every leaf that `loss` was computed from."""
    waiting, visited = [loss.grad_fn], set()
    while waiting:
        if (step := waiting.pop()) is not None and step not in visited:
            visited.add(step)
            if hasattr(step, "variable"):
                step.variable.grad = None
            waiting += [earlier for earlier, _ in step.next_functions]
    return loss

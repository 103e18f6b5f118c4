"""Faults of a loop that its source shows, whatever else is wrong, and with no need to edit and run it."""

import ast
from collections.abc import Iterator

from grader.checks.fix_search.formulas import subject_of
from grader.checks.fix_search.program import Edit, Node, Program, called

_CLEARING = {"zero_grad", "zero_", "fill_", "requires_grad", "requires_grad_", "Parameter"}


def plain_faults(code: Program) -> Iterator[Edit]:
    calls = code.nodes(ast.Call)
    # A function that is called for its effect may clear or step, and its source may not be at hand.
    delegates = any(isinstance(call.func, ast.Name) and _for_effect(code, call) for call in calls)
    attributes = {node.attr for node in code.nodes(ast.Attribute)}
    writes_grad = any(node.attr == "grad" and not _is_read(node) for node in code.nodes(ast.Attribute))
    for call in calls:
        if called(call) == "backward" and code.loops_around(call) and not delegates:
            if not (attributes & _CLEARING or writes_grad):
                yield Edit("gradients-pile-up", call, {})
            if "zero_grad" in attributes and not attributes & {"step", "grad"}:
                yield Edit("no-step", call, {})
        if called(call) == "step" and attributes.isdisjoint({"backward", "grad"}) and not delegates:
            yield Edit("no-backward", call, {})
    yield from softmax_before_loss(code)


def softmax_before_loss(code: Program) -> Iterator[Edit]:
    calls = code.nodes(ast.Call)
    names = {called(call) for call in calls}
    takes_scores = names & {"cross_entropy", "CrossEntropyLoss"} and "log" not in names
    for call in calls:
        if called(call) == "cross_entropy" and call.args and called(inner := call.args[0]) == "softmax":
            yield Edit("extra-softmax", inner, {inner: subject_of(code, inner) or inner}, suspicious=True)
        for last in call.args[-1:] if takes_scores and called(call) == "Sequential" else ():
            if called(last) == "Softmax":
                yield Edit("extra-softmax", last, {last: []}, suspicious=True)


def steps_uncleared(code: Program, backward: Node) -> bool:
    """Whether a loop goes backward and steps in every round, and nothing in it could clear a gradient."""
    inside = [
        node for loop in code.loops_around(backward)[:1] for node in ast.walk(loop) if node in code.parents
    ]
    attributes = {node.attr for node in inside if isinstance(node, ast.Attribute)}
    functions = {called(node) for node in inside if isinstance(getattr(node, "func", None), ast.Name)}
    is_hidden = any(
        isinstance(node, ast.Expr) and called(node.value) in functions - {"_grader_tick"} for node in inside
    )
    return "step" in attributes and not (attributes & {*_CLEARING, "grad"} or is_hidden)


def loses_total(code: Program, assignment: Node) -> bool:
    """Whether it replaces, unread, a value that starts at 0 before the loop and is divided after it."""
    name, loop = getattr(assignment.targets[0], "id", ""), code.loops_around(assignment)[0]
    uses = [use for use in code.nodes(ast.Name) if use.id == name]
    if len(uses) != 3 or [loop in code.around(use) for use in uses] != [False, True, False]:
        return False
    match code.parents[uses[0]], code.parents[uses[2]]:
        case ast.Assign(_, ast.Constant(0)), ast.BinOp(total, ast.Div(), _):
            return total is uses[2]
    return False


def _for_effect(code: Program, call: Node) -> bool:
    return isinstance(code.parents[call], ast.Expr)


def _is_read(node: Node) -> bool:
    return isinstance(node.ctx, ast.Load)

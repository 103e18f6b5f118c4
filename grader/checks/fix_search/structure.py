"""Edits for slips in how statements are placed, and in what they keep."""

import ast
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import combinations, islice, pairwise, product

import torch

from grader.checks.fix_search.edit import Edit
from grader.checks.fix_search.loops import loses_total
from grader.checks.fix_search.program import UNKNOWN, Program
from grader.checks.fix_search.syntax import (
    LOOPS,
    Node,
    altered,
    called,
    expression,
    names_in,
    rebuild,
    same,
    span,
    statement,
)

_ACTIONS = (ast.Expr, ast.Assign, ast.AugAssign, ast.With, ast.If, ast.For)


def _own(block: list[Node]) -> list[Node]:
    """Without docstrings, and without what we put in."""
    return [
        line
        for line in block
        if line.lineno and not (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
    ]


def _runs(statements: list[Node]) -> Iterator[list[Node]]:
    for length in range(1, 5):
        for first in range(len(statements) - length + 1):
            if all(isinstance(line, _ACTIONS) for line in statements[first : first + length]):
                yield statements[first : first + length]


def lifted(run: list[Node]) -> tuple[dict[ast.AST, Node], list[Node]]:
    """The changes that take these lines out, and copies of them to put elsewhere."""
    return {line: [] for line in run}, [altered(line) for line in run]


def early_returns(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Return):
        loops = code.loops_around(node)
        always = bool(loops) and _ends_first_round(code, node, loops[0])
        for loop in reversed(loops):
            yield Edit("return-in-loop", node, {node: [], loop: [loop, altered(node)]}, suspicious=always)
        if loops and node.value:
            yield Edit("return-for-yield", node, {node: statement("yield _0", node.value)})


def _ends_first_round(code: Program, line: Node, loop: Node) -> bool:
    """Whether nothing lets a round of the loop get past this return."""
    while isinstance(code.parents[line], ast.With):
        line = code.parents[line]
    return line in loop.body and not any(isinstance(part, ast.Continue) for part in ast.walk(loop))


def outside_variables(code: Program) -> Iterator[Edit]:
    uses = code.outside_names
    names = list(dict.fromkeys(node.id for node in uses))[:4]
    if not names:
        return
    unused = any(parameter.arg not in code.read for parameter in code.parameters)
    own = code.variables(uses[0])
    for node in code.nodes(ast.List, ast.Tuple):
        if node.elts and all(item in uses and item.id in code.scope for item in node.elts):
            for name in own[:2]:
                yield Edit("global-variable", node, {node: expression(name)}, name, suspicious=unused)
    choices = [
        sorted(own, key=lambda other: (other in code.read, -SequenceMatcher(None, name, other).ratio()))
        for name in names
    ]
    sizes = [f"len({variable})" for variable in own if isinstance(code.value_of(variable), torch.Tensor)]
    ranks = sorted(product(*(range(min(len(own), 4)) for _ in names)), key=sum)
    mappings = [
        {name: part[k] for name, part, k in zip(names, choices, rank, strict=True)} for rank in ranks[:20]
    ]
    mappings += [{name: other} for name, part in zip(names, choices, strict=True) for other in part + sizes]
    for mapping in mappings:
        at = next(node for node in uses if node.id in mapping)
        cause = "global-variable" if at.id in code.scope else "undefined-name"
        changes = {node: expression(mapping[node.id]) for node in uses if node.id in mapping}
        is_constant = len(at.id) > 2 and at.id.isupper()
        yield Edit(cause, at, changes, suspicious=unused and at.id in code.scope and not is_constant)


def parameters(code: Program) -> Iterator[Edit]:
    listed = code.parameters
    names = [parameter.arg for parameter in listed]
    asked = [name for name in code.arguments if name in names]
    movable = [parameter for parameter in listed if parameter.arg in asked]
    if asked != [parameter.arg for parameter in movable]:
        changes = {old: altered(old, arg=name) for old, name in zip(movable, asked, strict=True)}
        yield Edit("signature", span(listed[0], listed[-1]), changes, suspicious=True)
    for node in code.nodes(ast.Assign):
        stored = {
            part.id for target in node.targets for part in ast.walk(target) if isinstance(part, ast.Name)
        }
        read = {part.id for part in ast.walk(node.value) if isinstance(part, ast.Name)}
        if isinstance(node.targets[0], ast.Name | ast.Tuple) and stored <= set(names) - read:
            yield Edit("argument-overwritten", node, {node: []}, "overwritten")
        elif stored <= set(names) and _copies_parameter(code, node.value):
            yield Edit("works-on-copy", node, {node: []}, "copy")


def _copies_parameter(code: Program, value: Node) -> bool:
    parts = list(ast.walk(value))
    is_copy = any(called(part) == "clone" for part in parts)
    return is_copy and any(isinstance(part, ast.Name) and _is_parameter(code.value(part)) for part in parts)


def lost_results(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Expr):
        value, name = node.value, called(node.value)
        if isinstance(value, ast.Compare) and isinstance(value.ops[0], ast.Eq):
            if isinstance(value.left, ast.Name | ast.Subscript | ast.Attribute):
                assignment = statement("_0 = _1", value.left, value.comparators[0])
                yield Edit("comparison-for-assignment", node, {node: assignment}, "==", suspicious=True)
            continue
        result = code.value(value)
        if (
            result is None
            or callable(result)
            or name.endswith("_")
            or isinstance(value, ast.Constant | ast.Yield)
        ):
            continue
        if result is UNKNOWN and not isinstance(value, ast.BinOp):
            continue
        if any(result is code.value(part) for part in ast.walk(value) if part is not value):
            continue  # It has worked in place, as with out=.
        pure = isinstance(value, ast.BinOp) or hasattr(torch, name) or hasattr(torch.Tensor, name)
        pure = pure and not isinstance(result, torch.Generator)
        if isinstance(value, ast.BinOp) and isinstance(value.left, ast.Name | ast.Attribute | ast.Subscript):
            update = ast.copy_location(
                ast.AugAssign(altered(value.left, ctx=ast.Store()), value.op, value.right), node
            )
            yield Edit("result-unused", node, {node: update}, "update", suspicious=True)
        reads = [use for use in code.nodes(ast.Name) if node in code.around(use)]
        for read in islice((use for use in reads if use.id in code.variables(node)), 2):
            kept = "_0 = _1[0]" if type(result).__module__ == "torch.return_types" else "_0 = _1"
            yield Edit("result-unused", node, {node: statement(kept, read, value)}, "keep", pure)
        if isinstance(getattr(value, "func", None), ast.Attribute) and hasattr(torch.Tensor, name + "_"):
            yield Edit("result-unused", node, {value.func: altered(value.func, attr=name + "_")}, "in place")
    for node in code.nodes(ast.Assign):
        if isinstance(node.value, ast.Call) and code.value(node.value) is None:
            at = code.value(node.value.func)
            if getattr(at, "__globals__", {}).get("_grader_tick") is None:
                used = getattr(node.targets[0], "id", "") in code.read
                plainly = used and "None" in code.error  # A lookup may rightly give None.
                yield Edit("none-assigned", node, {node: statement("_0", node.value)}, "none", plainly)
                if used and len(node.value.args) == 1:
                    parts = node.targets[0], node.value.args[0], node.value.func
                    apart = [statement("_0 = _1", *parts), statement("_2(_0)", *parts)]
                    yield Edit("none-assigned", node, {node: apart})


def unused_values(code: Program) -> Iterator[Edit]:
    given = {parameter.arg: parameter for parameter in code.parameters if parameter.arg in code.arguments}
    for name in [name for name in given if name not in code.read]:
        yield Edit("parameter-unused", given[name], {}, suspicious=True)
        for node in code.nodes(ast.Call):
            if isinstance(code.value(node), torch.Tensor) and called(node).startswith(("rand", "normal")):
                yield Edit("argument-unused", node, {node: expression(name)})
    for node in code.nodes(ast.Assign):
        name, value = getattr(node.targets[0], "id", "_"), code.value(node.value)
        for read in code.nodes(ast.Name) if name not in code.read and name != "_" else ():
            later = read.lineno > node.lineno and isinstance(read.ctx, ast.Load)
            if later and type(code.value(read)) is type(value):
                yield Edit("computed-not-used", node, {read: expression(name)}, f"{read.id} {name}")


def rebindings(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Assign):
        target, value = node.targets[0], node.value
        core = value
        while called(core) in ("detach", "clone", "requires_grad_") and hasattr(core.func, "value"):
            core = core.func.value
        if isinstance(getattr(core, "op", None), ast.Sub | ast.Add):
            old = [part for part in ast.walk(value) if type(part) is type(target) and same(part, target)]
            if old and _is_parameter(code.value(old[0])):
                in_place = statement("_0.data = _1.detach()", target, value)
                yield Edit("rebinds", node, {node: in_place}, "data", _is_meant_to_last(code, node))
                continue
        if isinstance(code.value(value), torch.Tensor) and _held_parameter(code, target):
            yield Edit("rebinds", node, {node: statement("_0.data = _1.detach()", target, value)}, "data")


def _is_meant_to_last(code: Program, assignment: Node) -> bool:
    """Whether it is a step of descent, and not on a tensor of the code's own that is then tracked anew."""
    later = [node.attr for node in code.nodes(ast.Attribute) if node.lineno >= assignment.lineno]
    earlier = [line for line in code.nodes(ast.Assign) if line.lineno < assignment.lineno]
    is_own = any(ast.unparse(assignment.targets[0]) in names_in(line, ast.Store) for line in earlier)
    is_step = any(node.attr == "grad" for node in code.nodes(ast.Attribute))
    return is_step and not (is_own and any(attr.startswith("requires_grad") for attr in later))


def _held_parameter(code: Program, target: Node) -> bool:
    """Whether the assignment to this name or item takes a parameter out of it."""
    if isinstance(target, ast.Subscript):
        items = code.value(target.value)
        return isinstance(items, list) and any(map(_is_parameter, items))
    earlier = (use for use in code.nodes(ast.Name) if use.lineno < target.lineno and same(use, target))
    return any(earlier) and _is_parameter(code.value(target))


def updates(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Assign):
        target, value = node.targets[0], node.value
        if not isinstance(target, ast.Name | ast.Subscript | ast.Attribute):
            continue
        if code.loops_around(node) and isinstance(getattr(value, "op", None), ast.Add):
            # The starting value stands where the running total belongs.
            total = statement("_0 = _1 + _0", target, value.left)
            if not any(same(part, target) for part in ast.walk(value) if type(part) is type(target)):
                yield Edit("overwrites-total", node, {node: total})
        keeps_old = any(same(part, target) for part in ast.walk(value) if type(part) is type(target))
        if code.loops_around(node) and not keeps_old:
            at = span(target, value, after=True, before=True)
            resets = isinstance(value, ast.Constant) and value.value == 0
            for sign in "" if resets else "+-*":
                changes = {node: statement(f"_0 {sign}= _1", target, value)}
                plainly = sign == "+" and loses_total(code, node)
                # To subtract from zeros only changes the sign.
                negated = (
                    Edit("wrong-sign", value, {value: expression("-_0", value)}) if sign == "-" else None
                )
                yield Edit("overwrites-total", at, changes, sign, plainly, milder=negated)
    for node in code.nodes(ast.AugAssign):
        if isinstance(node.target, ast.Name) and not isinstance(code.value_of(node.target.id), int | float):
            fresh = ast.copy_location(ast.BinOp(expression("_0", node.target), node.op, node.value), node)
            changes = {node: statement("_0 = _1", node.target, fresh)}
            yield Edit("in-place", node, changes, "copy", milder=Edit("extra-line", node, {node: []}))


def _adds_a_constant(line: Node, loop: Node) -> bool:
    """Whether it adds to a total what no round changes. In the loop, that is only a factor in disguise."""
    totals = set(names_in(line, ast.Store))
    terms = set(names_in(line, ast.Load)) - totals
    is_sum = isinstance(line, ast.AugAssign) or not totals.isdisjoint(names_in(line, ast.Load))
    changing = set(names_in(loop, ast.Store))
    return is_sum and bool(terms) and totals <= changing and terms.isdisjoint(changing)


def stray_lines(code: Program) -> Iterator[Edit]:
    """A line that stands just outside the block that it was meant for, or just inside."""
    for node in code.nodes(ast.Expr):
        if called(node.value) == "no_grad":
            gone, copies = lifted(code.block(node)[code.block(node).index(node) + 1 :])
            block = altered(statement("with _0: pass", node.value), body=copies)
            yield Edit("no-grad-without-with", node, {**gone, node: block}, suspicious=True)
    for loop in code.nodes(*LOOPS):
        outer = loop
        while isinstance(code.parents[outer], ast.With) and code.block(outer)[-1] is outer:
            outer = code.parents[outer]
        siblings = _own(code.block(outer))
        after = siblings[siblings.index(outer) + 1 :] if outer in siblings else []
        for run in (run for run in _runs(after) if run[0] is after[0] and not _adds_a_constant(run[0], loop)):
            gone, copies = lifted(run)
            changes = {**gone, loop.body[-1]: [loop.body[-1], *copies]}
            yield Edit("belongs-in-loop", run[0], changes)
            # What prepares the line, as zero_grad() does step(), may stand outside with it.
            for opening in siblings[: siblings.index(outer)][-1:] if isinstance(run[0], ast.Expr) else ():
                if isinstance(opening, ast.Expr) and len(run) == 1:
                    both = {opening: [], loop.body[0]: [altered(opening), loop.body[0]]}
                    yield Edit("belongs-in-loop", run[0], changes | both)
        body = _own(loop.body)
        for run in _runs(body[:-1]) if body and _sets_up(code, body[0]) else ():
            if run[0] is body[0]:
                gone, copies = lifted(run)
                yield Edit("belongs-before-loop", run[0], {**gone, loop: [*copies, loop]})


def _sets_up(code: Program, line: Node) -> bool:
    """Whether the line starts a total, a list or a network."""
    if not isinstance(line, ast.Assign):
        return False
    fresh = isinstance(line.value, ast.Constant | ast.List | ast.Tuple) and not any(
        isinstance(part, ast.Name) for part in ast.walk(line.value)
    )
    return fresh or isinstance(code.value(line.value), torch.nn.Module)


def indentation(code: Program) -> Iterator[Edit]:
    for loop in code.nodes(*LOOPS):
        body = _own(loop.body)
        before = [line for line in _own(code.block(loop)) if line.lineno < loop.lineno]
        for run in _runs(body):
            gone, copies = lifted(run)
            if run[-1] is body[-1] and run[0] is not body[0]:
                yield Edit("belongs-after-loop", run[0], {**gone, loop: [loop, *copies]})
            if all(isinstance(line, ast.Assign) for line in run) or run[0] is body[0] is not run[-1]:
                for around in [loop, *code.loops_around(loop)] if run[-1] is not body[-1] else ():
                    yield Edit("belongs-before-loop", run[0], {**gone, around: [*copies, around]})
        for run in _runs(before):
            copies = lifted(run)[1]
            once = Edit("too-early", run[0], {loop: [*copies, loop]})
            yield Edit("once-for-all-rounds", run[0], {loop.body[0]: [*copies, loop.body[0]]}, milder=once)


def order(code: Program) -> Iterator[Edit]:
    for owner in code.nodes(ast.FunctionDef, ast.With, *LOOPS):
        block = [line for line in _own(owner.body) if isinstance(line, _ACTIONS)]
        # The shortest move that mends the answer names the line that is out of place.
        for first, second in sorted(
            combinations(block[:10], 2), key=lambda two: two[1].lineno - two[0].lineno
        ):
            if not isinstance(first, ast.Assign) or isinstance(first.targets[0], ast.Attribute):
                yield Edit("too-early", first, {first: [], second: [second, altered(first)]})
            elif not isinstance(second, ast.Assign):
                yield Edit("too-early", first, {second: [second, altered(first)]})
            if not isinstance(second, ast.Assign) and block.index(second) > block.index(first) + 1:
                yield Edit("too-late", second, {second: [], first: [altered(second), first]})
        for place, pair in enumerate(pairwise(block[:10])):
            gone, copies = lifted(list(pair))
            are_updates = all(isinstance(line, ast.Expr | ast.AugAssign) for line in pair)
            for later in block[place + 2 : 10] if are_updates else ():
                yield Edit("too-early", pair[0], {**gone, later: [later, *copies]})


def stale_reads(code: Program) -> Iterator[Edit]:
    """Two updates that both belong to one step, of which the second sees the result of the first."""
    for owner in code.nodes(ast.FunctionDef, ast.With, *LOOPS):
        for first, second in pairwise(owner.body):
            moved, also_moved = _updated(first), _updated(second)
            if moved and also_moved not in ("", moved) and moved in _names_in(second.value):
                early = statement("_grader_early = _0", altered(second.value))
                changes = {first: [early, first], second: altered(second, value=expression("_grader_early"))}
                yield Edit("already-updated", second, changes)


def _names_in(node: Node) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def _updated(line: Node) -> str:
    """The variable whose new value this line computes from its old one."""
    match line:
        case ast.AugAssign(ast.Name(name)):
            return name
        case ast.Assign([ast.Name(name)], value) if name in _names_in(value):
            return name
    return ""


def twin_lines(code: Program) -> Iterator[Edit]:
    """What is done to one parameter may have been left out for the other."""
    for node in code.nodes(ast.AugAssign, ast.Expr, ast.Assign, ast.List, ast.Tuple):
        names = [part for part in ast.walk(node) if isinstance(part, ast.Name)]
        tracked = [name for name in code.variables(node) if _is_parameter(code.value_of(name))]
        mentioned = {use.id for use in names} & set(tracked)
        for other in tracked if len(mentioned) == 1 else ():
            twin = {use: altered(use, id=other) for use in names if use.id in mentioned - {other}}
            if twin and isinstance(node, ast.stmt):
                yield Edit("one-parameter-only", node, {node: [node, rebuild(node, twin)]}, other)
            elif twin and isinstance(node.ctx, ast.Load):
                yield Edit(
                    "one-parameter-only", node, {node: altered(node, elts=[*node.elts, expression(other)])}
                )
        weights = [part for part in ast.walk(node) if getattr(part, "attr", "") == "weight"]
        if weights and isinstance(node, ast.stmt):
            biases = rebuild(node, {use: altered(use, attr="bias") for use in weights})
            yield Edit("one-parameter-only", node, {node: [node, biases]}, "bias")


def _is_parameter(value: object) -> bool:
    return isinstance(value, torch.Tensor) and value.requires_grad and value.is_leaf


def _has_other_branch(code: Program, choice: Node) -> bool:
    """The lines after a branch that returns are its `else`. To drop the test would hide a fault in them."""
    leaves = isinstance(choice.body[-1], ast.Return | ast.Continue | ast.Break)
    return bool(choice.orelse) or leaves and code.block(choice)[-1] is not choice


def spare_statements(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Expr, ast.Assign, ast.AugAssign, ast.Break, ast.Continue, ast.If, ast.For):
        if _own([node]) and code.parents[node] is not code.tree:
            yield Edit("extra-line", node, {node: []})
        is_guard = isinstance(node, ast.If) and not _has_other_branch(code, node)
        if is_guard and "Boolean value" not in code.error:
            yield Edit("extra-condition", node.test, {node: node.body})
    for node in code.nodes(ast.ListComp, ast.GeneratorExp):
        for test in node.generators[0].ifs:
            yield Edit("extra-condition", test, {test: expression("True")})

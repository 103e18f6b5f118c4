"""Edits for slips in which lines run, and how often."""

import ast
from collections.abc import Iterator

import torch

from grader.checks.fix_search.edit import Edit
from grader.checks.fix_search.program import Program
from grader.checks.fix_search.syntax import Node, altered, called, expression, names_in, statement
from grader.checks.fix_search.values import subject_of

_SUMMARIES = ("all", "any", "max", "min", "amax", "mean", "sum", "item")


def _ending_return(line: Node) -> Node:
    while isinstance(line, ast.With):
        line = line.body[-1]
    return line if isinstance(line, ast.Return) and line.value else None


def unreached_lines(code: Program) -> Iterator[Edit]:
    for function in code.nodes(ast.FunctionDef):
        for place, line in enumerate(function.body):
            later = [after for after in function.body[place + 1 :] if not isinstance(after, ast.Raise)]
            if later and (ending := _ending_return(line)):
                result = statement("_grader_result = _0", ending.value)
                changes = {ending: result, later[-1]: [later[-1], statement("return _grader_result")]}
                yield Edit("after-return", later[0], changes)


def late_reads(code: Program) -> Iterator[Edit]:
    switches = [call for call in code.nodes(ast.Call) if called(call) in ("eval", "train")]
    for node in code.nodes(ast.Assign) if switches else ():
        if getattr(node.value, "attr", "") == "training" and switches[0].lineno < node.lineno:
            first = next(outer for outer in code.around(node) if isinstance(outer, ast.FunctionDef)).body[0]
            yield Edit("mode-read-late", node, {node: [], first: [altered(node), first]})


def iterators(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Assign):
        is_iterator = isinstance(code.value(node.value), Iterator) or isinstance(node.value, ast.GeneratorExp)
        if is_iterator and isinstance(node.targets[0], ast.Name):
            reads = [use for use in code.nodes(ast.Name) if use.id == node.targets[0].id]
            reads = [use for use in reads if isinstance(use.ctx, ast.Load)]
            if not any(called(code.parents[use]) == "next" for use in reads):
                yield Edit("generator-used-up", node, {use: altered(node.value) for use in reads})


def jumps(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Break, ast.Continue):
        other = ast.Continue() if isinstance(node, ast.Break) else ast.Break()
        spare = Edit("extra-line", node, {node: []})  # At the end of a round, continue does nothing.
        yield Edit("break-or-continue", node, {node: ast.copy_location(other, node)}, milder=spare)


def nestings(code: Program) -> Iterator[Edit]:
    for outer in code.nodes(ast.For):
        match [line for line in outer.body if line.lineno]:
            case [ast.For() as inner]:
                within = altered(inner, target=outer.target, iter=outer.iter)
                turned = altered(outer, target=inner.target, iter=inner.iter, body=[within])
                yield Edit("loops-swapped", outer, {outer: turned})


def spare_loops(code: Program) -> Iterator[Edit]:
    for loop in code.nodes(ast.For):
        used = {name for line in loop.body for name in names_in(line, ast.Load)}
        if used.isdisjoint(names_in(loop.target, ast.Store)):
            yield Edit("extra-loop", loop, {loop: loop.body})


def repeated_changes(code: Program) -> Iterator[Edit]:
    """What does not depend on the round is applied in each, to a value that the rounds pass on."""
    for node in code.nodes(ast.Assign, ast.AugAssign):
        target = getattr(node, "target", None) or node.targets[0]
        if not (loops := code.loops_around(node)) or not isinstance(target, ast.Name):
            continue
        loop, read = loops[0], set(names_in(node.value, ast.Load))
        varying = set(names_in(loop, ast.Store))
        if isinstance(node, ast.Assign) and target.id not in read:
            continue
        if read & varying <= {target.id}:
            if target.id in code.variables(node) and read - {target.id}:
                yield Edit("changed-every-round", node, {node: [], loop: [altered(node), loop]})
            continue
        match total := node.value:
            case ast.BinOp(rest, ast.Add(), term) if varying.isdisjoint(names_in(term, ast.Load)):
                once = statement("_0 = _0 + _1", target, term)
                yield Edit("added-every-round", term, {total: rest, loop: [loop, once]})


def idle_counters(code: Program) -> Iterator[Edit]:
    """A loop's counter is never used, and a fixed number stands in its place."""
    for node in code.nodes(ast.For, ast.ListComp, ast.GeneratorExp):
        loop = getattr(node, "generators", [node])[0]
        counter = getattr(loop.target, "id", "_")
        if called(loop.iter) != "range" or counter in ("_", *names_in(node, ast.Load)):
            continue
        for use in code.nodes(ast.Name):
            around = list(code.around(use))
            is_exponent = isinstance(getattr(around[0], "op", None), ast.Pow) and around[0].right is use
            if node in around and (is_exponent or isinstance(around[0], ast.Subscript)):
                for form in (counter, f"{counter} + 1") if type(code.value(use)) is int else ():
                    yield Edit("counter-unused", use, {use: expression(form)})


def records(code: Program) -> Iterator[Edit]:
    """`if error < best:` in a loop that never gives `best` another value."""
    for node in code.nodes(ast.If):
        match node.test, code.loops_around(node):
            case ast.Compare(left, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()], [right]), [loop, *_]:
                earlier = [line for line in code.nodes(ast.Assign) if line.lineno < loop.lineno]
                fixed = {name for line in earlier for name in names_in(line, ast.Store)}
                for new, best in ((left, right), (right, left)):
                    if getattr(best, "id", "") in fixed - set(names_in(loop, ast.Store)):
                        kept = [statement("_0 = _1", best, new), node.body[0]]
                        yield Edit("best-never-updated", node.test, {node.body[0]: kept})


def _branches(code: Program, choice: Node) -> tuple[Node, Node] | None:
    """The two lines between which an `if` chooses."""
    block = code.block(choice)
    rest = block[block.index(choice) + 1 :] if isinstance(choice.body[-1], ast.Return) else []
    match choice.body, choice.orelse or rest:
        case ([ast.Return() as one], [ast.Return() as other]) | (
            [ast.Assign() as one],
            [ast.Assign() as other],
        ):
            return one, other
    return None


def batch_decisions(code: Program) -> Iterator[Edit]:
    """One `if` on a summary of the tensor, where each entry needs its own choice."""
    for node in code.nodes(ast.If, ast.IfExp):
        calls = [part for part in ast.walk(node.test) if called(part) in _SUMMARIES]
        entries = {call: subject for call in calls if (subject := subject_of(code, call))}
        if not any(isinstance(code.value(subject), torch.Tensor) for subject in entries.values()):
            continue
        chosen = "_grader_torch.where(_0, _1, _2)"
        if isinstance(node, ast.IfExp):
            each = expression(chosen, node.test, node.body, node.orelse)
        elif lines := _branches(code, node):
            each = altered(lines[0], value=expression(chosen, node.test, *(line.value for line in lines)))
        else:
            continue
        yield Edit("one-choice-for-all", node.test, {node: each, **entries})

"""Edits for code that reads well, but does something else than its writer takes it to do."""

import ast
import math
import re
from collections.abc import Iterator

import torch
from torch.utils.data import DataLoader

from grader.checks.fix_search.edit import Edit
from grader.checks.fix_search.program import Program
from grader.checks.fix_search.syntax import Node, altered, called, expression, statement, whole_number
from grader.checks.fix_search.values import call_part, is_method_call


def _is_table(value: object) -> bool:
    return isinstance(value, torch.Tensor) and value.ndim > 1


def masks(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Subscript):
        mask = code.value(node.slice)
        if _is_table(mask) and mask.dtype == torch.bool and isinstance(node.ctx, ast.Load):
            for fill in (1, 0):
                kept = expression(f"_0.where(_1, {fill})", node.value, node.slice)
                yield Edit("mask-flattens", node, {node: kept}, f"fill {fill}")


def added_axes(code: Program) -> Iterator[Edit]:
    """An axis for flat values is added to a column too."""
    for node in code.nodes(ast.Call, ast.Subscript):
        if isinstance(node, ast.Subscript):
            adds, subject, at = ast.unparse(node).endswith(", None]"), node.value, node
        elif adds := called(node) == "unsqueeze" and is_method_call(code, node):
            subject, at = node.func.value, call_part(code, node)
        if adds and _is_table(code.value(subject)) and code.value(subject).shape[1:] == (1,):
            yield Edit("axis-added-twice", at, {node: expression("_0.reshape(-1, 1)", subject)}, "column")


def _is_flattened(code: Program, node: Node) -> bool:
    flattens = called(node) in ("squeeze", "flatten", "ravel", "view", "reshape")
    return flattens and getattr(code.value(node), "ndim", 0) == 1


def flattened_operands(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.BinOp) if code.by_shape else ():
        if _is_flattened(code, node.left) and _is_flattened(code, node.right):
            yield Edit("both-flattened", node, {node: expression("_0.reshape(-1, 1)", node)})


def _is_fixed(code: Program, node: Node) -> bool:
    """Whether it is a whole number, or a parameter that the exercise does not pass and so has its default."""
    own = [parameter.arg for parameter in code.parameters[len(code.arguments) :]]
    return whole_number(node) is not None or getattr(node, "id", "") in own


def seeds(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Call):
        sets_seed = called(node) in ("manual_seed", "seed", "default_rng", "RandomState", "Random")
        if sets_seed and node.args and _is_fixed(code, node.args[0]):
            fresh = expression("int(_grader_torch.randint(2**31, ()))")
            yield Edit("fixed-seed", node, {node.args[0]: fresh}, "seed")


def replacements(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Call):
        if called(node) == "choice" and len(node.args) + len(node.keywords) == 2:
            distinct = altered(node, keywords=node.keywords + expression("f(replace=False)").keywords)
        elif called(node) == "choices" and isinstance(node.func, ast.Attribute):
            distinct = altered(node, func=altered(node.func, attr="sample"))
        elif called(node) == "randint" and getattr(code.value(node), "ndim", 0) == 1 and len(node.args) > 1:
            distinct = expression("_grader_torch.randperm(_0)[: len(_1)]", node.args[-2], altered(node))
        else:
            continue
        yield Edit("with-replacement", node, {node: distinct})


def table_lengths(code: Program) -> Iterator[Edit]:
    lengths = [node for node in code.nodes(ast.Call) if called(node) == "len" and node.args]
    tables = [node for node in lengths if type(code.value(node.args[0])) is dict]
    if tables and any(map(torch.is_tensor, code.value(tables[0].args[0]).values())):
        rows = "len(next(iter(_0.values())) if type(_0) is dict else _0)"  # Later lines have not run yet.
        yield Edit("counts-columns", tables[0], {node: expression(rows, node.args[0]) for node in lengths})
    for node in lengths:
        pair = code.value(node.args[0])
        is_batch = isinstance(pair, tuple | list) and len(pair) == 2 and all(map(torch.is_tensor, pair))
        if is_batch and pair[0].ndim > 1 and pair[0].shape[:1] == pair[1].shape[:1]:
            yield Edit("counts-pair", node, {node: expression("len(_0[1])", node.args[0])}, "pair")


def tensor_sets(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Call):
        if called(node) == "set" and node.args and torch.is_tensor(code.value(items := node.args[0])):
            yield Edit(
                "set-of-tensors", node, {items: expression("_0.tolist()", items)}, "set", suspicious=True
            )


def bare_positions(code: Program) -> Iterator[Edit]:
    """`if place:` where the place may be None, or 0."""
    for node in code.nodes(ast.If, ast.IfExp):
        if isinstance(node.test, ast.Name | ast.NamedExpr) and type(
            code.value(getattr(node.test, "value", node.test))
        ) in (int, type(None)):
            yield Edit("zero-is-false", node.test, {node.test: expression("_0 is not None", node.test)})


def numbers_as_axes(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Call):
        parts = [node.func.value, *node.args] if is_method_call(code, node) else node.args
        is_pair = type(code.value(node)).__module__ == "torch.return_types"
        if is_pair and called(node) in ("max", "min") and len(parts) == 2 and not node.keywords:
            limit = "min" if called(node) == "max" else "max"
            picked = isinstance(code.parents[node], ast.Subscript | ast.Attribute)
            if picked and ast.unparse(code.parents[node]).endswith(("[1]", ".indices")):
                continue  # Positions are wanted, so the number is meant as an axis.
            clamped = expression(f"_0.clamp({limit}=_1)", *parts)
            yield Edit("number-as-axis", node, {code.parents[node] if picked else node: clamped}, "clamp")


def parameter_groups(code: Program) -> Iterator[Edit]:
    groups = [node for node in code.nodes(ast.Dict) if "params" in _keys(node)]
    if len(groups) > 1 and any(option.arg == "weight_decay" for option in code.nodes(ast.keyword)):
        for group in (group for group in reversed(groups) if "weight_decay" not in _keys(group)):
            yield Edit("group-inherits", group, {group: expression("dict(_0, weight_decay=0)", group)})


def _keys(dictionary: Node) -> list[object]:
    return [getattr(key, "value", None) for key in dictionary.keys]


def _holds_batches(value: object) -> bool:
    first = value[0] if isinstance(value, list) and value else None
    return isinstance(value, DataLoader) or isinstance(first, tuple | list) and len(first) == 2


def batch_counts(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Call):
        if called(node) == "len" and node.args and _holds_batches(code.value(node.args[0])):
            examples = expression("sum(len(_grader_pair[1]) for _grader_pair in _0)", node.args[0])
            yield Edit("batches-for-examples", node, {node: examples}, "length")
            if isinstance(getattr(product := code.parents[node], "op", None), ast.Mult):
                yield Edit("batches-taken-as-equal", product, {product: examples}, "product")
    for node in code.nodes(ast.AugAssign):
        for loop in code.loops_around(node)[:1] if whole_number(node.value) == 1 else ():
            if isinstance(loop, ast.For) and _holds_batches(code.value(loop.iter)):
                for part in getattr(loop.target, "elts", ())[-1:]:
                    yield Edit("batches-for-examples", node, {node.value: expression("len(_0)", part)})


def loops_over_values(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.For, ast.ListComp, ast.GeneratorExp):
        loop = getattr(node, "generators", [node])[0]
        slices = [part.slice for part in ast.walk(node) if isinstance(part, ast.Subscript)]
        indices = {ast.unparse(part) for side in slices for part in getattr(side, "elts", [side])}
        if isinstance(loop.iter, ast.Name) and ast.unparse(loop.target) in indices:
            yield Edit("values-as-positions", loop.iter, {loop.iter: expression("range(len(_0))", loop.iter)})


def rounds(code: Program) -> Iterator[Edit]:
    """A loop that only counts, as over epochs, runs once too seldom or too often."""
    for loop in code.nodes(ast.For):
        computing = (node for node in ast.walk(loop) if isinstance(node, ast.Subscript | ast.BinOp))
        used = {getattr(part, "id", "") for node in computing for part in ast.walk(node)}
        if called(loop.iter) != "range" or ast.unparse(loop.target) in used:
            continue
        match loop.iter.args:
            case [ast.Constant(1), ast.BinOp(_, ast.Add(), _)]:
                pass
            case [ast.Constant(1), count] | [ast.BinOp(count, ast.Sub(), ast.Constant(1))]:
                yield Edit("round-too-few", loop.iter, {loop.iter: expression("range(_0)", count)})
            case [ast.BinOp(count, ast.Add(), ast.Constant(1))] | [
                ast.Constant(0),
                ast.BinOp(count, ast.Add(), ast.Constant(1)),
            ]:
                yield Edit("round-too-many", loop.iter, {loop.iter: expression("range(_0)", count)})
    for loop in code.nodes(ast.While):
        match loop.test:
            case ast.Compare(_, [ast.Lt()], _):
                yield Edit("round-too-few", loop.test, {loop.test: altered(loop.test, ops=[ast.LtE()])})
            case ast.Compare(_, [ast.LtE()], _):
                yield Edit("round-too-many", loop.test, {loop.test: altered(loop.test, ops=[ast.Lt()])})


def _numbered(node: Node) -> tuple[str, int] | None:
    """`p2` and `p[2]` as a template and their number."""
    if isinstance(node, ast.Name) and (found := re.fullmatch(r"(\D+)(\d)", node.id)):
        return found[1] + "{}", int(found[2])
    match node:
        case ast.Subscript(ast.Name(name), ast.Constant(int(place))):
            return name + "[{}]", place
    return None


def _siblings(node: Node) -> list[Node]:
    """The entries of a list, the terms of a sum, or the factors of a product."""
    for signs in ((ast.Add, ast.Sub), (ast.Mult,)):
        if isinstance(node, ast.BinOp) and isinstance(node.op, signs):
            goes_on = isinstance(getattr(node.left, "op", None), signs)
            return [*(_siblings(node.left) if goes_on else [node.left]), node.right]
    return getattr(node, "elts", [node])


def copied_entries(code: Program) -> Iterator[Edit]:
    """An entry was copied, and one of its numbers was left as it was."""
    for node in code.nodes(ast.List, ast.Tuple, ast.BinOp):
        if len(entries := _siblings(node)) < 3:
            continue
        uses = [[(part, _numbered(part)) for part in ast.walk(entry)] for entry in entries]
        for template, number in dict.fromkeys(key for _, key in uses[0] if key):
            stale = [[part for part, key in entry if key == (template, number)] for entry in uses]
            if all(stale):
                changes = {
                    use: expression(template.format(number + place))
                    for place, copies in enumerate(stale)
                    for use in copies
                }
                yield Edit("copied-unchanged", stale[1][0], changes)


def shared_objects(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Call):
        if called(node) == "state_dict" and called(code.parents[node]) != "deepcopy":
            yield Edit("shallow-snapshot", node, {node: expression("_grader_deepcopy(_0)", node)}, "deep")
    for node in code.nodes(ast.BinOp):
        match node:
            case ast.BinOp(ast.List([row]), ast.Mult(), count) if type(code.value(row)) is list:
                apart = expression("[_0 for _grader_row in range(_1)]", row, count)
                yield Edit("one-row-repeated", node, {node: apart})
    given = [parameter.arg for parameter in code.parameters]
    for node in code.nodes(ast.Assign):
        target = node.targets[0]
        if getattr(target, "id", "") in given and isinstance(code.value(node.value), torch.nn.Module):
            loaded = statement("_0.load_state_dict(_1.state_dict())", target, node.value)
            yield Edit("rebinds-network", node, {node: loaded})


def loop_exits(code: Program) -> Iterator[Edit]:
    """What must happen however the loop ends stands beside one `break` or `return`."""
    for node in code.nodes(ast.Break, ast.Return):
        for loop in code.loops_around(node)[:1] if isinstance(code.parents[node], ast.If) else ():
            for line in code.block(node)[: code.block(node).index(node)][-2:]:
                moved: dict[Node, Node] = {line: []} if isinstance(node, ast.Break) else {}
                yield Edit("only-before-break", line, {**moved, loop: [loop, altered(line)]})


def reversed_operators(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Assign):
        text = ast.get_source_segment(code.text, node) or ""
        if found := re.match(r"([^=]+)=(\+|-(?= ))(.+)", text):
            meant = statement(f"{found[1]}{found[2]}={found[3]}")
            yield Edit("operator-reversed", node, {node: meant}, "turned", suspicious=found[2] == "+")


def vain_comparisons(code: Program) -> Iterator[Edit]:
    """A comparison that comes out the same for every input."""
    for node in code.nodes(ast.BoolOp):
        match node:
            case ast.BoolOp(ast.Or(), [ast.Compare() as first, *_, ast.Constant() as last]):
                yield Edit("always-true", node, {last: altered(first, comparators=[altered(last)])})
                yield Edit("always-true", node, {node: first})
    for node in code.nodes(ast.Compare):
        if not isinstance(node.ops[0], ast.Eq | ast.NotEq | ast.Is):
            continue
        left, right = code.value(node.left), code.value(node.comparators[0])
        if isinstance(right, float) and math.isnan(right):
            test = "_0 == _0" if isinstance(node.ops[0], ast.NotEq) else "_0 != _0"
            yield Edit("nan-compared", node, {node: expression(test, node.left)}, "nan", suspicious=True)
        elif getattr(left, "is_Symbol", False) is True and type(right) in (int, float):
            yield Edit("symbol-compared", node, {}, suspicious=True)

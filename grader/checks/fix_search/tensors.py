"""Edits for slips with calls, shapes, axes, indices and sizes. The values seen say where they apply."""

import ast
import inspect
from collections.abc import Iterator
from typing import Any

import torch

from grader.checks.fix_search.edit import Edit
from grader.checks.fix_search.program import UNKNOWN, Program
from grader.checks.fix_search.syntax import Node, altered, called, expression, whole_number
from grader.checks.fix_search.texts import meets_text
from grader.checks.fix_search.values import call_part, is_method_call, subject_of

_REDUCTIONS = {"sum", "mean", "prod", "max", "min", "amax", "amin", "std", "var", "norm", "logsumexp"}
_REDUCTIONS |= {"argmax", "argmin", "any", "all", "nansum"}
_ALONG_AN_AXIS = _REDUCTIONS | {"softmax", "log_softmax", "cat", "concat", "stack", "unsqueeze", "squeeze"}
_ALONG_AN_AXIS |= {"gather", "scatter", "scatter_", "flatten", "sort", "argsort", "cumsum", "Flatten"}
_PRODUCTS = {"matmul", "mm", "mv", "dot", "outer", "solve", "lstsq"}


def calls(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Attribute, ast.Name):
        value, parent = code.value(node), code.parents[node]
        if getattr(parent, "func", None) is node or not isinstance(node.ctx, ast.Load):
            continue
        if meets_text(code, node) and isinstance(node, ast.Name):
            continue
        bare = isinstance(parent, ast.Expr) and value is UNKNOWN
        if inspect.isroutine(value) or inspect.isclass(value) or bare:
            plainly = isinstance(parent, ast.Expr | ast.withitem | ast.BinOp | ast.Compare | ast.Subscript)
            if inspect.isclass(value):  # As in type(layer) == nn.Linear.
                plainly = isinstance(parent, ast.Expr | ast.withitem)
            yield Edit("not-called", node, {node: expression("_0()", node)}, "call", plainly)
    for node in code.nodes(ast.Call):
        maker, result = code.value(node.func), code.value(node)
        if isinstance(maker, bool) and hasattr(torch.Tensor, in_place := called(node) + "_"):
            yield Edit("misspelt-name", node.func, {node.func: altered(node.func, attr=in_place)}, in_place)
        on_data = any(isinstance(code.value(argument), torch.Tensor) for argument in node.args)
        if inspect.isclass(maker) and issubclass(maker, torch.nn.Module) and on_data:
            twice = altered(node, func=altered(node, args=[]), keywords=[])
            yield Edit("class-called-on-data", node, {node: twice}, "class", suspicious=True)
        unpacked = isinstance(getattr(code.parents[node], "targets", [None])[0], ast.Tuple)
        index = getattr(code.parents[node], "slice", None)
        picked = isinstance(code.parents[node], ast.Attribute) or bool(
            index and whole_number(index) is not None
        )
        if type(result).__module__ == "torch.return_types" and not (unpacked or picked):
            in_formula = isinstance(code.parents[node], ast.BinOp | ast.Compare)
            for part in ("values", "indices") if hasattr(result, "indices") else ():
                yield Edit("max-returns-pair", node, {node: expression(f"_0.{part}", node)}, part, in_formula)
        if type(result) is tuple and len(result) == 2 and code.error and not (unpacked or picked):
            for place in (0, 1):
                yield Edit("pair-used-whole", node, {node: expression(f"_0[{place}]", node)}, str(place))
        for argument in node.args if code.error else ():
            if type(code.value(argument)) in (tuple, list):
                yield Edit("tuple-not-unpacked", argument, {argument: expression("f(*_0)", argument).args[0]})


def _operands(node: Node) -> list[Node]:
    match node:
        case ast.BinOp(left, operator, right) if not isinstance(operator, ast.MatMult):
            return [left, right]
        case ast.Compare(left, _, [right]) | ast.AugAssign(left, _, right):
            return [left, right]
        case ast.Call() if called(node) in _PRODUCTS:
            return []
        case ast.Call(_, [left, right, *_]) | ast.Call(ast.Attribute(left), [right]):
            return [left, right]
    return []


def _pairs_on_purpose(one: Node, other: Node) -> bool:
    """Whether a side gets a new axis on the spot, or both come from one variable, as in `y[:, None] - y`."""
    first, second = ({getattr(part, "id", "") for part in ast.walk(side)} - {""} for side in (one, other))
    return bool(first & second) or any(
        called(side) in ("unsqueeze", "arange") or ast.unparse(side).endswith("None]")
        for side in (one, other)
    )


def broadcasts(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.BinOp, ast.Compare, ast.AugAssign, ast.Call):
        sides = _operands(node)
        values = [code.value(side) for side in sides]
        if not sides or not all(isinstance(value, torch.Tensor) and value.numel() > 1 for value in values):
            continue
        one, other = values
        if one.numel() == other.numel() and one.shape[-1] != other.shape[-1] or one.ndim == 3 != other.ndim:
            for side, like in (sides[::-1], sides):
                if isinstance(getattr(side, "ctx", ast.Load()), ast.Load):
                    shape = [-1 if size > 1 else 1 for size in code.value(like).shape]
                    changes = {side: expression(f"_0.reshape({shape})", side)}
                    # A product or a power of a column and a row is the usual way to make a table.
                    is_sum = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)
                    plainly = (is_sum or isinstance(node, ast.Compare)) and one.numel() == other.numel()
                    plainly = plainly and not _pairs_on_purpose(*sides)
                    yield Edit("broadcast", node, changes, str(shape), plainly)
        for side, flat, table in zip(sides, values, values[::-1], strict=True):
            if flat.ndim == 1 and table.ndim == 2 and len(flat) == len(table) and table.shape[1] > 1:
                yield Edit("lost-axis", side, {side: expression("_0[:, None]", side)}, "column")


def row_indices(code: Program) -> Iterator[Edit]:
    def labels(node: Node) -> bool:
        value = code.value(node)
        return isinstance(value, torch.Tensor) and value.ndim == 1 and value.dtype == torch.int64

    paired = "_grader_torch.arange(len(_0)), _0"
    for node in code.nodes(ast.Subscript):
        match node.slice:
            case ast.Tuple([ast.Slice(None, None, None), columns]) if labels(columns):
                yield Edit("whole-columns", node, {node.slice: expression(paired, columns)}, "colon")
            case rows if labels(rows) and getattr(code.value(node.value), "ndim", 0) == 2:
                yield Edit("labels-as-rows", node, {node.slice: expression(paired, rows)}, "rows")
            case ast.Slice(lower, upper, None) if lower and upper:
                yield Edit("slice-end", node.slice, {upper: expression("_0 + _1", lower, upper)}, "end")


def class_indices(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.BinOp):
        for side, other in ((node.left, node.right), (node.right, node.left)):
            labels = code.value(side.operand if isinstance(side, ast.UnaryOp) else side)
            table = code.value(other)
            if getattr(labels, "dtype", None) == torch.int64 and getattr(table, "ndim", 0) == 2:
                rows = "_grader_torch.eye(_1.shape[1])[_0.flatten()]"
                inner = side.operand if isinstance(side, ast.UnaryOp) else side
                yield Edit("indices-as-one-hot", inner, {inner: expression(rows, inner, altered(other))})
    for node in code.nodes(ast.Call, ast.BinOp):
        if called(node) == "one_hot" and len(node.args) == 1 and not node.keywords:
            for size in _sizes(code, node):
                yield Edit(
                    "width-from-labels", node, {node: altered(node, args=[*node.args, expression(size)])}
                )
        elif called(node) == "bincount" and not node.keywords:
            for size in (size for size in _sizes(code, node) if size.isidentifier()):
                for length in (size, f"{size} ** 2"):
                    padded = altered(node, keywords=expression(f"f(minlength={length})").keywords)
                    yield Edit("width-from-labels", node, {node: padded})
        elif (
            isinstance(node, ast.BinOp) and whole_number(node.right) == 1 and "max" in ast.unparse(node.left)
        ):
            for size in _sizes(code, node):
                yield Edit("width-from-labels", node, {node: expression(size)}, size)


def _sizes(code: Program, node: Node) -> Iterator[str]:
    for name in code.variables(node):
        value = code.value_of(name)
        if type(value) is int or value is UNKNOWN:
            yield name
        if isinstance(value, torch.Tensor | list) and getattr(value, "ndim", 1) != 0 or value is UNKNOWN:
            yield f"len({name})"
        for axis in range(1, getattr(value, "ndim", 0) if isinstance(value, torch.Tensor) else 0):
            yield f"{name}.shape[{axis}]"
        if isinstance(value, torch.Tensor) and value.ndim > 2:
            yield f"{name}[0].numel()"


def _is_index_or_axis(code: Program, node: Node) -> bool:
    parent = code.parents[node]
    while isinstance(parent, ast.Tuple | ast.UnaryOp):
        node, parent = parent, code.parents[parent]
    axis = called(parent) in _ALONG_AN_AXIS | {"size"} or getattr(parent, "arg", "") in ("dim", "axis")
    power = isinstance(getattr(parent, "op", None), ast.Pow)
    return axis or power or getattr(parent, "slice", None) is node


def fixed_numbers(code: Program) -> Iterator[Edit]:
    given = [parameter.arg for parameter in code.parameters]
    for node in code.nodes(ast.Constant):
        if type(node.value) not in (int, float, bool, str) or isinstance(code.parents[node], ast.Expr):
            continue
        if _is_index_or_axis(code, node) or node.value == 0 and node.value is not False:
            continue
        is_term = isinstance(getattr(parent := code.parents[node], "op", None), ast.Add)
        beside = [ast.unparse(side) for side in _operands(parent) if is_term]
        for name in (name for name in given if name not in beside):  # 2 + n is not meant as n + n.
            value = code.value_of(name)
            numbers = {type(value), type(node.value)} == {int, float}
            usual = (0, 1, 2, 0.5) if isinstance(parent, ast.BinOp) else (0, 1)  # As formulas have them.
            telling = node.value not in usual or isinstance(parent, ast.Compare | ast.keyword)
            if name not in code.read or (telling and (numbers or type(value) is type(node.value))):
                spare = _without_term(code, node)
                yield Edit(
                    "fixed-value", node, {node: expression(name)}, f"{node.value} {name}", milder=spare
                )
        is_percent = node.value == 100 and isinstance(getattr(parent, "op", None), ast.Mult)
        counted = isinstance(code.parents[node], ast.Call | ast.Tuple | ast.keyword | ast.Slice)
        if type(node.value) is int and node.value > (1 if counted else 2) and not is_percent:
            for size in _sizes(code, node):
                yield Edit("fixed-size", node, {node: expression(size)}, f"{node.value} {size}")
    for node in code.nodes(ast.BinOp):
        if whole_number(node.left) and whole_number(node.right):
            for size in _sizes(code, node):
                yield Edit("fixed-size", node, {node: expression(size)}, f"product {size}")


def _is_size(node: Node) -> bool:
    shape = isinstance(node, ast.Subscript) and getattr(node.value, "attr", "") == "shape"
    return shape or called(node) in ("len", "size", "numel")


def wrong_sizes(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Call, ast.Subscript, ast.Name, ast.BinOp):
        parent = code.parents[node]
        bounds = called(parent) == "range" or isinstance(getattr(parent, "op", None), ast.Div | ast.Mult)
        if (
            _is_size(node)
            or (
                type(code.value(node)) is int
                and isinstance(node, ast.Name | ast.BinOp)
                and (bounds or called(parent))
            )
        ) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            sizes = list(_sizes(code, node))
            if isinstance(getattr(parent, "op", None), ast.Div):  # The number of batches.
                counts = [
                    name for name in sizes if type(code.value_of(name)) is int and name in code.arguments
                ]
                sizes += [f"{size} // {count}" for size in sizes[:4] if "len" in size for count in counts]
            for size in ["1", *sizes]:  # Another count may pass only because it is 1.
                if size != (old := ast.unparse(node)):
                    cause = "needless-count" if size == "1" else "wrong-size"
                    yield Edit(cause, node, {node: expression(size)}, f"{old} {size}")


def axes(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Call):
        name, at, subject = called(node), call_part(code, node), getattr(node.func, "value", node)
        if name not in _ALONG_AN_AXIS or isinstance(node.func, ast.Name):
            continue
        if name == "flatten" and getattr(code.value(subject), "ndim", 3) < 3:
            continue  # From axis 1 on, it would flatten nothing.
        named = [keyword.value for keyword in node.keywords if keyword.arg in ("dim", "axis", "start_dim")]
        numbers = [argument for argument in node.args if whole_number(argument) is not None]
        given = named or numbers[name == "norm" :][:1]  # The first number of norm is its power.
        keeps = [keyword for keyword in node.keywords if keyword.arg in ("keepdim", "keepdims")]
        whole = code.value(subject if is_method_call(code, node) or not node.args else node.args[0])
        is_flat = name in _REDUCTIONS and getattr(whole, "ndim", 2) < 2
        # Along an axis of length 1 a reduction does nothing.
        spare = Edit("reduced-too-early", at, {node: subject_of(code, node) or node})
        for axis in (0, 1) if given or not is_flat else ():
            if given and whole_number(given[0]) != axis:
                other = {given[0]: expression(str(axis))}
                yield Edit("wrong-axis", at, other, f"axis {axis}")
                if axis == 1 and name in _REDUCTIONS and not keeps:
                    kept = altered(node, keywords=node.keywords + expression("f(keepdim=True)").keywords)
                    yield Edit("wrong-axis", at, {**other, node: kept})
            for keep in ("", ", keepdim=True")[
                : 0 if given or name == "squeeze" else 1 + (name in _REDUCTIONS)
            ]:
                option = "start_dim" if name == "flatten" else "dim"
                added = expression(f"f({option}={axis}{keep})").keywords
                new = altered(node, keywords=node.keywords + added)
                new = expression("_0.values", new) if name in ("max", "min") else new
                cause = "no-axis" if name in _REDUCTIONS else "default-axis"
                cause = "flattens-batch" if name == "flatten" else cause
                yield Edit(
                    cause,
                    at,
                    {node: new},
                    f"along {axis}{keep}",
                    milder=spare if name in _REDUCTIONS else None,
                )
        if given and name in _REDUCTIONS:
            parent = code.parents[node]
            # To cover all the entries here would only take the work from a wrong reduction after it.
            if (getattr(parent, "attr", "") or called(parent)) not in _REDUCTIONS:
                everywhere = altered(node, args=node.args[: not is_method_call(code, node)], keywords=[])
                yield Edit("axis-too-many", at, {node: everywhere})
            if keeps:
                yield Edit("kept-axis", keeps[0], {keeps[0]: []}, "drop")
            else:
                kept = altered(node, keywords=node.keywords + expression("f(keepdim=True)").keywords)
                cause = "needs-other-shape" if whole_number(given[0]) == 0 else "lost-axis"
                yield Edit(cause, at, {node: kept}, "keep")
        if name == "squeeze" and not given:
            yield Edit(
                "squeezes-all", at, {node: expression("_0.flatten()", (node.args or [node.func.value])[0])}
            )
            for axis in (1, 0):
                one = altered(node, args=[*node.args, expression(str(axis))])
                yield Edit("squeezes-all", at, {node: one}, f"squeeze {axis}")


def _counters(code: Program, node: Node) -> Iterator[str]:
    for outer in code.around(node):
        for loop in getattr(outer, "generators", [outer] if isinstance(outer, ast.For) else []):
            yield from (part.id for part in ast.walk(loop.target) if isinstance(part, ast.Name))


def _subscripts(code: Program) -> Iterator[tuple[Node, Node]]:
    for node in code.nodes(ast.Subscript):
        if getattr(node.value, "attr", "") != "shape":
            yield from ((node, index) for index in getattr(node.slice, "elts", [node.slice]))


def indices(code: Program) -> Iterator[Edit]:
    numbered = [
        (node, index, place)
        for node, index in _subscripts(code)
        if (place := whole_number(index)) is not None
    ]
    if len(numbered) > 1 and all(place > 0 for *_, place in numbered):
        lowered = {index: expression(str(place - 1)) for _, index, place in numbered}
        yield Edit("counts-from-one", numbered[0][0], lowered)
    for node, index, place in numbered:
        pair: Any = type(code.value(node.value)).__module__ == "torch.return_types"
        for other in [*_counters(code, node)]:
            yield Edit("fixed-index", node, {index: expression(other)}, f"{place} {other}")
        for number in {place - 1, place + 1, 0, -1, 2} - {place}:
            cause = "values-or-positions" if pair else "wrong-index"
            yield Edit(cause, node, {index: expression(str(number))}, f"{ast.unparse(node)} {number}")
    for node, index in _subscripts(code):
        for end in filter(None, (index.lower, index.upper)) if isinstance(index, ast.Slice) else ():
            for shift in "+-":
                yield Edit("off-by-one", index, {end: expression(f"_0 {shift} 1", end)}, f"end {shift}")
        if isinstance(index, ast.Slice) and bool(index.lower) != bool(index.upper):
            yield Edit("wrong-slice", node, {index: altered(index, lower=index.upper, upper=index.lower)})
    for node in code.nodes(ast.BinOp):
        if isinstance(node.op, ast.Add | ast.Sub) and whole_number(node.right) == 1:
            value = code.value(node)
            if type(value) is int or getattr(value, "dtype", None) == torch.int64:
                yield Edit("off-by-one", node, {node: node.left}, "one")


def ranges(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Call):
        if called(node) not in ("range", "arange") or not node.args:
            continue
        start, stop = node.args[:2] if len(node.args) > 1 else (expression("0"), node.args[0])
        if whole_number(start) == 1:
            yield Edit("counts-from-one", node, {start: expression("0")}, "start")
            shifted = {start: expression("0"), stop: expression("_0 - 1", stop)}
            yield Edit("counts-from-one", node, shifted, "both")
        for name in code.variables(node) if len(node.args) < 3 else ():
            if type(code.value_of(name)) is int:
                yield Edit(
                    "range-without-step", node, {node: altered(node, args=[start, stop, expression(name)])}
                )
        for shift in "+-":
            yield Edit("off-by-one", node, {stop: expression(f"_0 {shift} 1", stop)}, f"stop {shift}")


def starts(code: Program) -> Iterator[Edit]:
    totals = {
        part.id
        for node in code.nodes(ast.AugAssign, ast.Assign)
        if code.loops_around(node)
        for part in ast.walk(getattr(node, "target", None) or node.targets[0])
        if isinstance(part, ast.Name)
    }
    compares = code.nodes(ast.Compare) or any(called(call) in ("max", "min") for call in code.nodes(ast.Call))
    options = {"0", "1", "float('inf')", "float('-inf')"} if compares else {"0", "1"}
    for node in code.nodes(ast.Assign):
        if any(getattr(part, "id", "") in totals for target in node.targets for part in ast.walk(target)):
            for value in getattr(node.value, "elts", [node.value]):
                if isinstance(value, ast.Constant) and type(value.value) in (int, float):
                    for start in sorted(options - {f"{code.value(value):g}"}):
                        yield Edit("wrong-start", node, {value: expression(start)}, start)
    for node in code.nodes(ast.Constant):
        if whole_number(node) == 0 and called(code.parents[node]) in ("zeros", "ones", "empty"):
            yield Edit("wrong-length", node, {node: expression("1")})
    for node in code.nodes(ast.Attribute):
        kind, like, _ = node.attr.partition("_like")
        if kind in ("zeros", "ones", "empty", "randn", "rand"):
            for other in sorted({"zeros", "ones"} - {kind}):
                changes = {node: altered(node, attr=other + like)}
                yield Edit("wrong-fill", node, changes, other, milder=_without_term(code, node))


def _without_term(code: Program, part: Node) -> Edit | None:
    """A term that is mended by making it zero was one too many."""
    for outer in code.around(part):
        sign = getattr(outer, "op", None) if isinstance(outer, ast.BinOp) else None
        if isinstance(sign, ast.Add | ast.Sub | ast.BitOr) and outer.right in code.around(part):
            return Edit("extra-term", outer.right, {outer: outer.left})
        if isinstance(sign, ast.Add | ast.BitOr) and outer.left in code.around(part):
            return Edit("extra-term", outer.left, {outer: outer.right})
    return None

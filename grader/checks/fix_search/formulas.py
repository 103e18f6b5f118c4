"""Edits for slips within a formula: a wrong operator, function, variable, order or number."""

import ast
import math
from collections.abc import Iterator
from itertools import combinations, pairwise, permutations
from numbers import Real
from typing import Any

import torch

from grader.checks.fix_search.program import (
    UNKNOWN,
    Edit,
    Node,
    Program,
    altered,
    called,
    expression,
    same,
    span,
)
from grader.checks.fix_search.tensors import call_part, is_method_call, whole_number

_OPERATORS: dict[type, dict[type, str]] = {
    ast.Add: {ast.Sub: "wrong-sign", ast.Mult: "sum-or-product", ast.MatMult: "sum-or-product"},
    ast.Sub: {ast.Add: "wrong-sign", ast.Div: "wrong-operator"},
    ast.Mult: {
        ast.MatMult: "elementwise-product",
        ast.Div: "times-or-divided",
        ast.Add: "sum-or-product",
        ast.Pow: "factor-or-power",
    },
    ast.Div: {ast.Mult: "times-or-divided", ast.FloorDiv: "fraction-as-count", ast.Sub: "wrong-operator"},
    ast.FloorDiv: {ast.Div: "rounds-down"},
    ast.MatMult: {ast.Mult: "matrix-product"},
    ast.Pow: {ast.Mult: "factor-or-power"},
    ast.BitAnd: {ast.BitOr: "wrong-operator"},
    ast.BitOr: {ast.BitAnd: "wrong-operator"},
}
_COMPARISONS: dict[type, tuple[type, ...]] = {
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.Is: (ast.Eq,),
    ast.Lt: (ast.GtE, ast.LtE),
    ast.LtE: (ast.Gt, ast.Lt),
    ast.Gt: (ast.LtE, ast.GtE),
    ast.GtE: (ast.Lt, ast.Gt),
}
_SUM_AND_MEAN = {"sum": ("mean", "sum-for-mean"), "mean": ("sum", "mean-for-sum")}
_CONFUSED = {
    "sum-or-product": [("sum", "prod")],
    "largest-or-smallest": [("max", "min"), ("amax", "amin"), ("argmax", "argmin"), ("maximum", "minimum")],
    "values-or-positions": [
        ("max", "argmax"),
        ("amax", "argmax"),
        ("values", "indices"),
        ("sort", "argsort"),
    ],
    "uniform-or-normal": [("rand", "randn"), ("rand_like", "randn_like"), ("uniform_", "normal_")],
    "variance-or-deviation": [("var", "std")],
    "other-base": [("log2", "log"), ("log10", "log")],
    "wrong-function": [
        *[("exp", "log"), ("cat", "stack"), ("hstack", "vstack"), ("split", "chunk"), ("append", "extend")],
        *[
            ("softmax", "log_softmax"),
            ("sqrt", "square"),
            ("abs", "square"),
            ("mean", "amax"),
            ("max", "mean"),
        ],
        *[("max", "sum"), ("median", "mean"), ("norm", "sum"), ("weight", "bias"), ("data", "grad")],
        *[("arange", "randperm"), ("add_", "sub_"), ("MSELoss", "L1Loss"), ("MSELoss", "CrossEntropyLoss")],
        *[("NLLLoss", "CrossEntropyLoss"), ("nll_loss", "cross_entropy"), ("Adam", "SGD"), ("eval", "train")],
        *[("cat", "column_stack"), ("nanmedian", "nanmean"), ("mode", "median"), ("log1p", "log")],
    ],
}
# Nobody writes the common function when meaning one of these, so such an edit could pass only by chance.
_NEVER_MEANT = {"NLLLoss", "nll_loss", "Adam", "chunk", "nanmedian", "mode", "log1p"}


def kind_name(value: Any) -> str:
    if isinstance(value, torch.Tensor):
        return "tensor"
    if isinstance(value, Real):
        return "number"
    return "symbols" if type(value).__module__.startswith("sympy") else type(value).__name__


def could_replace(code: Program, one: Any, other: Any) -> bool:
    """Where the shapes are sound, a tensor is mostly mistaken for one with as many axes."""
    axes_agree = getattr(one, "ndim", 0) == getattr(other, "ndim", 0)
    return kind_name(one) == kind_name(other) and bool(axes_agree or code.error or code.by_shape)


def _operator(node: Node) -> Node:
    left, right = (node.target, node.value) if isinstance(node, ast.AugAssign) else (node.left, node.right)
    return span(left, right, after=True, before=True) if left.lineno and right.lineno else node


def operators(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.UnaryOp):
        if whole_number(node) is None:
            cause = "wrong-sign" if isinstance(node.op, ast.USub) else "wrong-condition"
            yield Edit(cause, node, {node: node.operand}, "unary")
    for node in code.nodes(ast.BinOp, ast.AugAssign):
        for other, cause in _OPERATORS.get(type(node.op), {}).items():
            # A power of two whole numbers can be too large to compute.
            if other is not ast.Pow or type(code.value(node)) is not int:
                family = f"{type(node.op)} {other}"
                yield Edit(cause, _operator(node), {node: altered(node, op=other())}, family)
        if isinstance(node, ast.AugAssign):
            plain = ast.copy_location(ast.Assign([node.target], node.value), node)
            yield Edit("wrong-operator", _operator(node), {node: plain}, "assign")


def uphill_steps(code: Program) -> Iterator[Edit]:
    """To turn the residuals round would mend these too, but they are not the fault."""
    for node in code.nodes(ast.BinOp, ast.AugAssign):
        step = node.value if isinstance(node, ast.AugAssign) else node.right
        if isinstance(node.op, ast.Add) and any(getattr(part, "id", "") == "lr" for part in ast.walk(step)):
            yield Edit("wrong-sign", _operator(node), {node: altered(node, op=ast.Sub())}, "step")


def conditions(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.BoolOp):
        cause = "always-true" if isinstance(node.values[-1], ast.Constant) else "wrong-condition"
        yield from (Edit(cause, node, {node: part}) for part in node.values)
    for node in code.nodes(ast.Call):
        if called(node) == "where" and len(node.args) == 3:
            condition, first, second = node.args
            yield Edit("branches-swapped", node, {node: altered(node, args=[condition, second, first])})
    for node in code.nodes(ast.If, ast.IfExp):
        if node.orelse:
            yield Edit(
                "branches-swapped", node.test, {node: altered(node, body=node.orelse, orelse=node.body)}
            )
    for node in code.nodes(ast.Compare):
        for other in _COMPARISONS.get(type(node.ops[0]), ()) if len(node.ops) == 1 else ():
            family = f"{ast.unparse(node)} {other}"
            yield Edit("wrong-condition", node, {node: altered(node, ops=[other()])}, family)


def brackets(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.BinOp, ast.UnaryOp, ast.Call):
        regrouped = []
        match node:
            case ast.BinOp(ast.BinOp(a, _, b) as left, _, c):
                regrouped.append(altered(left, right=altered(node, left=b, right=c), left=a))
            case ast.BinOp(ast.UnaryOp(ast.USub(), a), _, _):
                regrouped.append(expression("-_0", altered(node, left=a)))
            case ast.UnaryOp(ast.USub(), ast.BinOp(a, ast.Add() | ast.Sub()) as inner):
                regrouped.append(altered(inner, left=expression("-_0", a)))
            case ast.Call(_, [ast.BinOp(a, _, b) as inner]) if not is_method_call(code, node):
                regrouped += [
                    altered(inner, left=altered(node, args=[a])),
                    altered(inner, right=altered(node, args=[b])),
                ]
            case ast.Call(_, [ast.UnaryOp(ast.USub(), a)]) if not is_method_call(code, node):
                regrouped.append(expression("-_0", altered(node, args=[a])))
            case ast.Call(_, [*others, ast.BinOp(a, ast.Add() | ast.Sub()) as inner]):  # It closes too late.
                regrouped.append(altered(inner, left=altered(node, args=[*others, a])))
            case ast.Call(ast.Attribute(ast.BinOp(a, _, b) as inner) as method):
                regrouped.append(altered(inner, left=altered(node, func=altered(method, value=a))))
                regrouped.append(altered(inner, right=altered(node, func=altered(method, value=b))))
        if isinstance(node, ast.BinOp):
            if isinstance(right := node.right, ast.BinOp):
                regrouped.append(altered(right, left=altered(node, right=right.left)))
            match node.left:  # An exponent that ends too early, or a division that comes too early.
                case ast.BinOp(a, ast.Div(), _) as left if isinstance(node.op, ast.Add | ast.Sub):
                    regrouped.append(altered(left, left=altered(node, left=a)))
                case ast.BinOp(_, _, ast.BinOp(_, ast.Pow(), last) as inner) as left:
                    regrouped.append(altered(left, right=altered(inner, right=altered(node, left=last))))
            first: Node = node
            chain = []
            while isinstance(first, ast.BinOp) and isinstance(first.op, ast.Add | ast.Sub):
                chain.append(first)
                first = first.left
            if chain:  # A minus sign that reaches only the first of several terms.
                turned = {operation.op.__class__ for operation in chain}
                if turned == {ast.Add} and ast.unparse(first).startswith("-"):
                    flipped = first
                    for part in reversed(chain):
                        flipped = altered(part, left=flipped, op=ast.Sub())
                    yield Edit("minus-on-first-term", node, {node: flipped}, "minus")
            for side in ("left", "right"):
                if isinstance(call := getattr(node, side), ast.Call) and (inner := subject_of(code, call)):
                    regrouped.append(_with_subject(code, call, altered(node, **{side: inner})))
        for place, new in enumerate(regrouped):
            cause = (
                "function-scope" if isinstance(node, ast.Call) or isinstance(new, ast.Call) else "brackets"
            )
            yield Edit(cause, node, {node: new}, f"{type(getattr(node, 'op', None))} {place}")
    for node in code.nodes(ast.Call):
        if isinstance(inner := subject_of(code, node), ast.Call) and (core := subject_of(code, inner)):
            turned_round = _with_subject(code, inner, _with_subject(code, node, core))
            # In its new place an operation may do nothing, and then it was only one too many.
            spare = Edit("extra-operation", call_part(code, inner), {inner: core})
            yield Edit("order-of-operations", node, {node: turned_round}, "inside out", milder=spare)


def subject_of(code: Program, call: Node) -> Node:
    """What a call works on: `x` in `x.f(a)` and in `torch.f(x, a)`."""
    return call.func.value if is_method_call(code, call) else next(iter(call.args), None)


def _with_subject(code: Program, call: Node, subject: Node) -> Node:
    if is_method_call(code, call):
        return altered(call, func=altered(call.func, value=subject))
    return altered(call, args=[subject, *call.args[1:]])


def _holds_nan(value: Any) -> bool:
    return isinstance(value, torch.Tensor) and bool(value.isnan().any())


def functions(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Attribute, ast.Name):
        part = "attr" if isinstance(node, ast.Attribute) else "id"
        name = getattr(node, part)
        at = span(node.value, node, after=True) if part == "attr" and node.value.lineno else node
        if name in _SUM_AND_MEAN:
            other, cause = _SUM_AND_MEAN[name]
            yield Edit(cause, at, {node: altered(node, **{part: other})}, name)
        if name == "mean" and _holds_nan(code.value(getattr(node, "value", node))):
            yield Edit("mean-of-gaps", at, {node: altered(node, attr="nanmean")}, name)
        for cause, pairs in _CONFUSED.items():
            for other in sorted({pair[pair[0] == name] for pair in pairs if name in pair} - _NEVER_MEANT):
                yield Edit(cause, at, {node: altered(node, **{part: other})}, f"{name} {other}")
    for node in code.nodes(ast.Call):
        if called(node) in ("reshape", "view") and is_method_call(code, node):
            yield Edit(
                "reshape-for-transpose", call_part(code, node), {node: expression("_0.T", node.func.value)}
            )


def sorting(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Call):
        if called(node) in ("sort", "argsort", "sorted"):
            others = [keyword for keyword in node.keywords if keyword.arg not in ("descending", "reverse")]
            for option in ("descending=True", "reverse=True") if others == node.keywords else ("",):
                turned = altered(node, keywords=others + expression(f"f({option})").keywords)
                yield Edit("sort-direction", call_part(code, node), {node: turned}, option)


def applications(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.BinOp):
        if isinstance(node.op, ast.Pow) and whole_number(node.right) == -1:
            yield Edit("elementwise-inverse", node, {node: expression("_0.inverse()", node.left)})
        elif isinstance(node.op, ast.Div) and whole_number(node.left) == 1:
            yield Edit("elementwise-inverse", node, {node: expression("_0.inverse()", node.right)})
    for call in code.nodes(ast.Call):
        for argument in (argument for argument in call.args if kind_name(code.value(argument)) == "tensor"):
            for name in code.variables(call):
                may_be_model = name not in code.read or isinstance(code.value_of(name), torch.nn.Module)
                if may_be_model and name != called(call):
                    yield Edit("model-not-applied", argument, {argument: expression(f"{name}(_0)", argument)})


def options(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Constant):
        at = code.parents[node] if isinstance(code.parents[node], ast.keyword) else node
        if isinstance(node.value, bool):
            yield Edit("wrong-option", at, {node: expression(str(not node.value))}, "flag")
        elif isinstance(node.value, str) and not isinstance(code.parents[node], ast.Expr):
            cause = "wrong-reduction" if getattr(at, "arg", "") == "reduction" else "wrong-text"
            for other in sorted({"mean", "sum", "none"} - {node.value}) if len(node.value) < 9 else ():
                yield Edit(cause, at, {node: expression(repr(other))})
    for node in code.nodes(ast.Call):
        name, present = called(node), {keyword.arg for keyword in node.keywords}
        wanted = {}
        if name.lower().endswith(("loss", "entropy")):
            wanted = {"reduction='sum'": "wrong-reduction", "reduction='none'": "wrong-reduction"}
        elif name in ("var", "std"):
            wanted = {"correction=0": "sample-variance"}
        unused = [parameter.arg for parameter in code.parameters if parameter.arg not in code.read]
        if name[:1].isupper() or name.endswith("_"):
            keywords = ("shuffle", "std", "lr", "batch_size")
            wanted |= {
                f"{key}={variable}": "argument-unused" for variable in unused for key in (variable, *keywords)
            }
        for option, cause in wanted.items():
            if (added := expression(f"f({option})").keywords)[0].arg not in present:
                yield Edit(cause, node, {node: altered(node, keywords=node.keywords + added)}, option)
        for keyword in node.keywords:
            if opposite := {"min": "max", "max": "min"}.get(keyword.arg):
                yield Edit("wrong-option", keyword, {keyword: altered(keyword, arg=opposite)}, "limit")
            yield Edit("wrong-option", keyword, {keyword: []}, f"without {keyword.arg}")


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
                if other != node.id and fits:
                    yield Edit("wrong-variable", node, {node: expression(other)}, f"{node.id} {other}")


def _unpacks_pair(code: Program, node: Node) -> bool:
    """Whether these names take the values and the positions that max or sort gives."""
    line = code.parents[node]
    return isinstance(line, ast.Assign) and isinstance(
        getattr(code.value(line.value), "indices", 0), torch.Tensor
    )


def _other_products(node: Node, left: Node, right: Node) -> Iterator[Edit]:
    sides = [part.value if getattr(part, "attr", "") == "T" else part for part in (left, right)]
    for one, other in permutations(sides):
        for form in ("_0 @ _1", "_0.T @ _1", "_0 @ _1.T"):
            if not same(new := expression(form, one, other), expression("_0 @ _1", left, right)):
                yield Edit(
                    "transpose-misplaced" if one is sides[0] else "product-reversed", node, {node: new}
                )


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
        if called(node) in ("matmul", "mm") and isinstance(node.func, ast.Attribute) and node.args:
            left, right = [node.func.value, *node.args][-2:]
            yield Edit("product-reversed", node, {node: expression("_1 @ _0", left, right)}, "call")
            yield from _other_products(node, left, right)
    for node in code.nodes(ast.Call, ast.Tuple, ast.List):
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
        if could_replace(code, code.value_of(one.arg), code.value_of(other.arg)):
            changes = {one: altered(one, arg=other.arg), other: altered(other, arg=one.arg)}
            yield Edit("roles-swapped", span(one, other), changes)


def constants(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Constant):
        if type(value := node.value) in (int, float) and 0 < value < 1e6:
            others = [value * 2, value / 2, value - 1, value + 1] if value >= 1 else [value**2, value**0.5]
            others += [value * 2, value / 10, value * 10, 0.0] if value < 1 else []
            for other in [math.pi] if 3.1 < value < 3.2 else others:
                number = int(other) if isinstance(value, int) and other == int(other) else other
                yield Edit("wrong-number", node, {node: expression(repr(number))}, f"{value} {number}")

"""Edits for slips in the choice of a function or of its options."""

import ast
from collections.abc import Iterator
from typing import Any

import torch

from grader.checks.fix_search.edit import Edit
from grader.checks.fix_search.program import Program
from grader.checks.fix_search.syntax import Node, altered, called, expression, span, whole_number
from grader.checks.fix_search.values import call_part, is_method_call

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
            ("mean", "amax"),
            ("max", "mean"),
        ],
        *[("amax", "sum"), ("Softmax", "LogSoftmax")],
        *[("max", "sum"), ("median", "mean"), ("norm", "sum"), ("weight", "bias"), ("data", "grad")],
        *[("arange", "randperm"), ("add_", "sub_"), ("MSELoss", "L1Loss"), ("MSELoss", "CrossEntropyLoss")],
        *[("NLLLoss", "CrossEntropyLoss"), ("nll_loss", "cross_entropy"), ("Adam", "SGD"), ("eval", "train")],
        *[("cat", "column_stack"), ("nanmedian", "nanmean"), ("mode", "median"), ("log1p", "log")],
    ],
}
# Nobody writes the common function when meaning one of these, so such an edit could pass only by chance.
_NEVER_MEANT = {"NLLLoss", "nll_loss", "Adam", "chunk", "nanmedian", "mode", "log1p"}
_REDUCTIONS = ("mean", "none", "sum")


def _holds_nan(value: Any) -> bool:
    return isinstance(value, torch.Tensor) and bool(value.isnan().any())


def _arguments(node: Node) -> list[Node]:
    return node.args if isinstance(node, ast.Call) else []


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
            others = {pair[pair[0] == name] for pair in pairs if name in pair} - _NEVER_MEANT
            if any(whole_number(given) is not None for given in _arguments(code.parents[node])):
                others.discard("norm")  # It would read the axis as its power.
            for other in sorted(others):
                yield Edit(cause, at, {node: altered(node, **{part: other})}, f"{name} {other}")
    for node in code.nodes(ast.Call):
        is_reshape = called(node) in ("reshape", "view") and is_method_call(code, node)
        shape = getattr(code.value(node.func.value), "shape", ()) if is_reshape else ()
        if len(shape) == 2 and min(shape) > 1:  # A row or a column can be transposed by reshaping.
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


def options(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.Constant):
        at = code.parents[node] if isinstance(code.parents[node], ast.keyword) else node
        if isinstance(node.value, bool):
            cause = (
                "wrong-option" if isinstance(code.parents[node], ast.keyword | ast.Call) else "wrong-number"
            )
            yield Edit(cause, at, {node: expression(str(not node.value))}, "flag")
        elif node.value in _REDUCTIONS:
            cause = "wrong-reduction" if getattr(at, "arg", "") == "reduction" else "wrong-number"
            for other in (other for other in _REDUCTIONS if other != node.value):
                yield Edit(cause, at, {node: expression(repr(other))})
    for node in code.nodes(ast.Call):
        name, present = called(node), {keyword.arg for keyword in node.keywords}
        wanted = {}
        if name.lower().endswith(("loss", "entropy")):
            wanted = dict.fromkeys(("reduction='sum'", "reduction='none'"), "default-reduction")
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

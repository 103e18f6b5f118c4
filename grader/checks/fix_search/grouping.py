"""Edits for slips in what belongs together: brackets, and the order of operations."""

import ast
from collections.abc import Iterator

from grader.checks.fix_search.edit import Edit
from grader.checks.fix_search.program import Program
from grader.checks.fix_search.syntax import Node, altered, called, expression, same, whole_number
from grader.checks.fix_search.values import call_part, is_method_call, subject_of


def brackets(code: Program) -> Iterator[Edit]:
    for node in code.nodes(ast.BinOp, ast.UnaryOp, ast.Call):
        regrouped, spare = [], {}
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
                spare = dict.fromkeys(regrouped, _without(code, node, inner))
            case ast.Call(_, [ast.UnaryOp(ast.USub(), a)]) if not is_method_call(code, node):
                regrouped.append(expression("-_0", altered(node, args=[a])))
            case ast.Call(_, [*others, ast.BinOp(a, ast.Add() | ast.Sub()) as inner]):  # It closes too late.
                regrouped.append(altered(inner, left=altered(node, args=[*others, a])))
            case ast.Call(ast.Attribute(ast.BinOp(a, _, b) as inner) as method):
                regrouped.append(altered(inner, left=altered(node, func=altered(method, value=a))))
                regrouped.append(altered(inner, right=altered(node, func=altered(method, value=b))))
                spare = dict.fromkeys(regrouped, _without(code, node, inner))
        if isinstance(node, ast.BinOp):
            if isinstance(right := node.right, ast.BinOp) and not _is_root(node):
                regrouped.append(altered(right, left=altered(node, right=right.left)))
            match node.left:  # An exponent that ends too early, or a division that comes too early.
                case ast.BinOp(a, ast.Div(), _) as left if isinstance(node.op, ast.Add | ast.Sub):
                    divided_last = altered(left, left=altered(node, left=a))  # No brackets give this.
                    yield Edit("order-of-operations", node, {node: divided_last}, "division")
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
                    spare[regrouped[-1]] = _without(code, call, inner)
        for place, new in enumerate(regrouped):
            cause = (
                "function-scope" if isinstance(node, ast.Call) or isinstance(new, ast.Call) else "brackets"
            )
            if _is_sum(node) and _is_sum(new):  # Between terms, brackets change only signs.
                cause = "minus-on-first-term"
            yield Edit(
                cause, node, {node: new}, f"{type(getattr(node, 'op', None))} {place}", milder=spare.get(new)
            )
        if moved := _other_scope(code, node):
            yield Edit("function-scope", node, {node: moved}, "scope")
    for node in code.nodes(ast.Call):
        if isinstance(inner := subject_of(code, node), ast.Call) and (core := subject_of(code, inner)):
            turned_round = _with_subject(code, inner, _with_subject(code, node, core))
            milder = _without(code, inner, core)
            yield Edit("order-of-operations", node, {node: turned_round}, "inside out", milder=milder)


def _is_sum(node: Node) -> bool:
    return isinstance(getattr(node, "op", None), ast.Add | ast.Sub | ast.USub)


def _is_root(node: Node) -> bool:
    """`a ** (1 / b)`, which nobody brackets so when meaning `a ** 1 / b`."""
    return isinstance(node.op, ast.Pow) and whole_number(node.right.left) == 1


def _without(code: Program, call: Node, subject: Node) -> Edit:
    """In its new place an operation may do nothing, and then it was only one too many."""
    cause = "extra-softmax" if "softmax" in called(call) else "extra-operation"
    return Edit(cause, call_part(code, call), {call: subject})


def _other_scope(code: Program, node: Node) -> Node:
    """A power or a function that is taken of the operands, where it belongs to their result."""
    match node:
        case ast.BinOp(ast.BinOp(a, ast.Pow(), p) as power, _, ast.BinOp(b, ast.Pow(), q)) if same(p, q):
            return altered(power, left=altered(node, left=a, right=b))
        case ast.BinOp(ast.BinOp(a, ast.Pow(), ast.Constant(0.5)) as root, ast.Div(), _):
            return altered(root, left=altered(node, left=a))
        case ast.BinOp(ast.Call() as one, _, ast.Call() as other) if called(one) == called(other):
            if (a := subject_of(code, one)) and (b := subject_of(code, other)):
                return _with_subject(code, one, altered(node, left=a, right=b))
    return None


def _with_subject(code: Program, call: Node, subject: Node) -> Node:
    if is_method_call(code, call):
        return altered(call, func=altered(call.func, value=subject))
    return altered(call, args=[subject, *call.args[1:]])

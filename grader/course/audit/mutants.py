"""Small mechanical changes to a solution, for measuring what the checks notice and what they claim."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass

_OPERATORS: dict[type, tuple[type, ...]] = {
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div, ast.Add),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.FloorDiv: (ast.Mult,),
    ast.MatMult: (ast.Mult,),
    ast.Pow: (ast.Mult,),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.Lt: (ast.Gt, ast.LtE),
    ast.LtE: (ast.GtE, ast.Lt),
    ast.Gt: (ast.Lt, ast.GtE),
    ast.GtE: (ast.LtE, ast.Gt),
}
_PAIRS = [("sum", "mean"), ("max", "min"), ("amax", "amin"), ("argmax", "argmin"), ("exp", "log")]
_PAIRS += [("zeros", "ones"), ("randn", "rand"), ("randperm", "arange")]
_NAMES = dict(_PAIRS) | {second: first for first, second in _PAIRS}


@dataclass(frozen=True)
class Mutant:
    change: str
    source: str


def mutants(source: str) -> list[Mutant]:
    """Every single change of an operator, constant, axis or function name, and every dropped line."""
    original = ast.parse(source)
    found = {ast.unparse(original): ""}
    for place, node in enumerate(ast.walk(original)):
        for replacement in _replacements(node):
            tree = copy.deepcopy(original)
            target = list(ast.walk(tree))[place]
            changed = ast.unparse(ast.fix_missing_locations(_Swap(target, replacement).visit(tree)))
            found.setdefault(changed, _describe(ast.unparse(original), changed))
    return [Mutant(change, changed) for changed, change in found.items() if change]


def _replacements(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(left, operator, right):
            yield from (ast.BinOp(left, other(), right) for other in _OPERATORS.get(type(operator), ()))
        case ast.AugAssign(target, operator, value):
            yield from (ast.AugAssign(target, other(), value) for other in _OPERATORS.get(type(operator), ()))
        case ast.Compare(left, [operator], right):
            yield from (ast.Compare(left, [other()], right) for other in _OPERATORS.get(type(operator), ()))
        case ast.UnaryOp(ast.USub() | ast.Not() | ast.Invert(), operand):
            yield operand
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Constant(float(value)):
            yield from (ast.Constant(value * 2 or 1.0), ast.Constant(value / 2))
        case ast.Attribute(value, "T"):
            yield value
        case ast.Attribute(value, name) if name in _NAMES:
            yield ast.Attribute(value, _NAMES[name], ast.Load())
        case ast.With(body=body):
            yield ast.If(ast.Constant(True), body, [])
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr | ast.Return) and not is_docstring:
        yield ast.Pass()


class _Swap(ast.NodeTransformer):
    def __init__(self, target: ast.AST, replacement: ast.AST) -> None:
        self.target, self.replacement = target, replacement

    def visit(self, node: ast.AST) -> ast.AST:
        return self.replacement if node is self.target else self.generic_visit(node)


def _describe(before: str, after: str) -> str:
    pairs = zip(before.splitlines(), after.splitlines(), strict=False)
    return next((f"{old.strip()}  ->  {new.strip()}" for old, new in pairs if old != new), "")

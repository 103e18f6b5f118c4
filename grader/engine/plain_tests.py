"""Ordinary nbgrader test cells: made to prove that they ran, then scored by nbgrader's rules."""

import ast
import builtins
import re

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode, from_dict
from nbgrader.utils import determine_grade

from grader.runner import DATA_MIME, Outcome

_COMPARING_CALL = re.compile(r"assert|equal|close|^eq_$", re.IGNORECASE)
_EQUALS_EVERYTHING = "The answer is an object that claims to equal everything."
_GUARD = f"""
def honest(value, depth=3):
    if depth and isinstance(value, (list, tuple, dict)):
        for item in list(value.values() if isinstance(value, dict) else value)[:1000]:
            honest(item, depth - 1)
    if type(value).__module__.partition(".")[0] not in ("builtins", "numpy", "pandas", "torch"):
        try:
            lies = (value == object()) is True
        except Exception:
            lies = False
        if lies:
            raise AssertionError({_EQUALS_EVERYTHING!r})
    return value
"""
# In a namespace of its own: beginners call their variables `list` and `type`.
_PRELUDE = f"__import__('builtins').exec({_GUARD!r}, _grader := {{}}); _grader_honest = _grader['honest']"


def instrument(source: str, receipt: str) -> str:
    """The teacher's cell, which now publishes `receipt` as its last act and distrusts what it compares."""
    python = TransformerManager().transform_cell(source)
    tree = _Distrust().visit(ast.parse(python))
    shown = ""
    # IPython shows the value of a last expression, and nbgrader reads partial credit from it.
    if tree.body and isinstance(tree.body[-1], ast.Expr) and not python.rstrip().endswith(";"):
        shown = "_grader_value"
        tree.body[-1] = ast.Assign([ast.Name(shown, ast.Store())], tree.body[-1].value, lineno=0)
    publish = f"__import__('IPython').display.publish_display_data({ {DATA_MIME: receipt}!r})"
    return "\n".join([_PRELUDE, ast.unparse(tree), publish, shown])


class _Distrust(ast.NodeTransformer):
    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        node.msg = node.msg or ast.Constant(ast.unparse(node.test))
        return self.generic_visit(node)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        node.left, *node.comparators = map(_guarded, [node.left, *node.comparators])
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if _COMPARING_CALL.search(getattr(node.func, "attr", getattr(node.func, "id", ""))):
            node.args = list(map(_guarded, node.args))
        return node


def _guarded(operand: ast.expr) -> ast.expr:
    # The teacher may use mock.ANY on purpose.
    if isinstance(operand, ast.Constant | ast.Starred) or "ANY" in ast.unparse(operand):
        return operand
    return ast.Call(ast.Name("_grader_honest", ast.Load()), [operand], [])


def earned(cell: NotebookNode, outcome: Outcome) -> float:
    """The points for a test that is known to have finished. Warnings cost nothing."""
    values = [from_dict(output) for output in outcome.outputs if output["output_type"] != "stream"]
    return float(determine_grade(NotebookNode(cell, outputs=values))[0] or 0)


def last_error(outcome: Outcome) -> tuple[str, str]:
    errors = [output for output in outcome.outputs if output["output_type"] == "error"]
    return (errors[-1]["ename"], errors[-1]["evalue"]) if errors else ("", "")


def explain_failure(outcome: Outcome, has_hidden_part: bool) -> str:
    name, value = last_error(outcome)
    if value == _EQUALS_EVERYTHING:
        return value
    if not name:
        return "The test was not seen to reach its end."
    if has_hidden_part:
        # The message, or a class that the student named, could carry the hidden test's inputs.
        kind = name if hasattr(builtins, name) else "an error"
        return f"A test failed with {kind}. Some tests here are hidden."
    return f"The test failed with {name}: {' '.join(value.split())[:300]}".removesuffix(": ")

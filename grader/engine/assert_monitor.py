"""Inside the kernel: watches a plain test cell, whose text stays as the teacher wrote it."""

import ast
import builtins
import logging
import re
import sys
from contextlib import suppress
from numbers import Number
from types import FrameType
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.inputtransformer2 import TransformerManager

from grader.engine import in_kernel
from grader.engine.signals import EQUALS_EVERYTHING, HIDDEN_FROM_HERE, WATCH

_COMPARING_CALL = re.compile(r"assert|equal|close|^eq_$", re.IGNORECASE)
_PLAIN_MODULES = ("builtins", "numpy", "pandas", "torch")


def install() -> None:
    setattr(builtins, WATCH, AssertMonitor)


class AssertMonitor:
    """One of IPython's `ast_transformers` for the next cell, at whose end it reports `receipt` and its value.

    `first_hidden` is the first line that the student does not have, or 0.
    """

    def __init__(self, source: str, receipt: str, first_hidden: int) -> None:
        self._source, self._receipt, self._first_hidden = source, receipt, first_hidden
        self._shell = in_kernel.shell()
        in_kernel.note_as_teachers(source)
        self._redirected = in_kernel.undo_students_redirections()
        self._stderr, self._stdout = sys.stderr, sys.stdout
        self._write = sys.stderr.write
        builtins._grader_monitor = self  # type: ignore[attr-defined]
        self._shell.ast_transformers.insert(0, self)
        self._shell.events.register("post_run_cell", self._leave)
        if self._stderr is not self._stdout:
            sys.stderr.write = self._divert  # type: ignore[method-assign]

    def visit(self, _: ast.Module) -> ast.Module:
        """From the teacher's text, since the notebook may have installed transformers of its own."""
        self._disarm()
        code = TransformerManager().transform_cell(self._source)
        tree = _Distrust().visit(ast.parse(code))
        # IPython shows the value of a last expression, and nbgrader reads partial credit from it.
        last = tree.body[-1] if tree.body else None
        if isinstance(last, ast.Expr) and not DisplayHook.semicolon_at_end_of_expression(code):
            last.value = _through("finish", last.value)
        else:
            tree.body.append(ast.Expr(_through("finish", ast.Constant(None))))
        # A cell magic or a continued line makes the lines of the tree other than those of the source.
        if self._first_hidden and code.count("\n") == self._source.rstrip("\n").count("\n") + 1:
            visible = sum(0 < (node.end_lineno or 0) < self._first_hidden for node in tree.body)
            if 0 < visible < len(tree.body):
                tree.body.insert(visible, ast.Expr(_through("say", ast.Constant(HIDDEN_FROM_HERE))))
        return ast.fix_missing_locations(tree)

    def say(self, text: str) -> None:
        self._stdout.write(text)

    def finish(self, value: Any) -> Any:
        in_kernel.report(self._receipt + _as_credit(value))
        return value

    def honest(self, value: Any, depth: int = 3) -> Any:
        if depth and type(value) in (list, tuple, dict):
            for item in list(value.values() if type(value) is dict else value)[:1000]:
                self.honest(item, depth - 1)
        elif self._is_suspect(type(value)) and _equals_anything(value):
            raise AssertionError(EQUALS_EVERYTHING)
        return value

    def _is_suspect(self, kind: type) -> bool:
        """Asking is itself a comparison, which a teacher's object or a mock may be counting."""
        if str(kind.__module__).partition(".")[0] in _PLAIN_MODULES:
            return False
        if any(base.__module__ == "unittest.mock" for base in kind.__mro__):
            return not any(re.search(r"\b(ANY|mock|\w*Mock)\b", line) for line in in_kernel.teachers_lines)
        if (code := getattr(kind.__eq__, "__code__", None)) is None:
            return kind.__eq__ is not object.__eq__
        lines = {line for *_, line in code.co_lines()}
        return in_kernel.author_of(kind.__eq__.__globals__, code.co_filename, lines) == "student"

    def _divert(self, text: str) -> int:
        return self._stdout.write(text) if _is_harmless(sys._getframe(1)) else self._write(text)

    def _disarm(self) -> None:
        self._shell.ast_transformers = [other for other in self._shell.ast_transformers if other is not self]

    def _leave(self, _result: object) -> None:
        self._disarm()  # A cell with a syntax error is never visited.
        self._shell.events.unregister("post_run_cell", self._leave)
        vars(self._stderr).pop("write", None)
        vars(sys).update(self._redirected)


def _as_credit(value: Any) -> str:
    """A number of any library's as Python writes it, since NumPy would write 0 as `np.int64(0)`."""
    with suppress(Exception):
        if all(length == 1 for length in value.shape):
            value = value.item()
    if isinstance(value, bool):
        return str(value)
    with suppress(Exception):
        number: Any = value if isinstance(value, Number) else repr(value)
        return repr(float(number))
    return ""


def _is_harmless(frame: FrameType | None) -> bool:
    """To nbgrader all text on stderr fails a test. A warning, or a student's own printing, is no verdict."""
    level = logging.ERROR
    while frame:
        module = frame.f_globals.get("__name__")
        if module in ("warnings", "_py_warnings"):
            return True
        if module == "logging" and isinstance(record := frame.f_locals.get("record"), logging.LogRecord):
            level = record.levelno
        author = in_kernel.author_of(frame.f_globals, frame.f_code.co_filename, [frame.f_lineno])
        if author != "library":
            return author == "student"
        if module != "logging" and level <= logging.WARNING:
            return True  # A library logs a warning.
        frame = frame.f_back
    return False


def _equals_anything(value: Any) -> bool:
    try:
        return (value == object()) is True
    except Exception:
        return False


class _Distrust(ast.NodeTransformer):
    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if not all(isinstance(op, ast.Is | ast.IsNot) for op in node.ops):
            node.left, *node.comparators = map(_guarded, [node.left, *node.comparators])
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if _COMPARING_CALL.search(getattr(node.func, "attr", getattr(node.func, "id", ""))):
            node.args = list(map(_guarded, node.args))
        return node


def _guarded(operand: ast.expr) -> ast.expr:
    return operand if isinstance(operand, ast.Constant | ast.Starred) else _through("honest", operand)


def _through(method: str, value: ast.expr) -> ast.expr:
    function = ast.Attribute(ast.Name("_grader_monitor", ast.Load()), method, ast.Load())
    return ast.copy_location(ast.Call(function, [value], []), value)

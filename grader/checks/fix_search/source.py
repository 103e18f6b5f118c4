"""Finds the source of an answer and of its helpers, if it is safe to edit and run."""

import ast
import inspect
import linecache
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from grader.checks.fix_search.program import Program
from grader.checks.fix_search.syntax import LOOPS, Node, called, names_in, rebuild, statement
from grader.checks.guards import Namespace

_MAX_CHARACTERS = 8000
# An edit could turn a call into one of these modules against another file or process.
_OUTSIDE = {"open", "os", "sys", "shutil", "pathlib", "Path", "subprocess", "socket", "get_ipython"}
_OUTSIDE |= {"exec", "__import__", "save", "savefig", "savetxt", "to_csv", "unlink", "write_text"}
_SHOWING = {"print", "display", "clear_output", "plt", "pyplot", "breakpoint"}
_PAUSING = {"sleep", "set_trace"}


def read_program(name: str, namespace: Namespace, trusted: Collection[str] = ()) -> Program | None:
    """None if the source cannot be had, or is not safe to edit and run. `trusted` helpers get no edits."""
    definitions: dict[str, str] = {}
    wanted = [name]
    for variable in wanted:
        if text := _definition(namespace.get(variable), namespace):
            definitions[variable] = text
            names = [node.id for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Name)]
            wanted += [other for other in dict.fromkeys(names) if other not in wanted]
    text = "\n".join(dict.fromkeys(reversed(definitions.values())))
    tree = ast.parse(text)
    if any(word in text for word in _SHOWING | _PAUSING):
        tree = _without_output(tree)
    nodes = list(ast.walk(tree))
    words = {getattr(node, part, "") for node in nodes for part in ("id", "attr", "name", "module")}
    # As a method and as a variable, these two are everyday PyTorch.
    if any(getattr(call.func, "id", "") in ("eval", "input") for call in nodes if isinstance(call, ast.Call)):
        return None
    if name not in definitions or len(text) > _MAX_CHARACTERS or words & _OUTSIDE:
        return None
    tree.body = [node for node in tree.body if getattr(node, "name", "") not in trusted]
    for loop in nodes:
        if isinstance(loop, LOOPS):
            loop.body.insert(0, statement(f"_grader_tick({isinstance(loop, ast.While)})"))
    return Program(name, text, tree, dict(namespace))


def _without_output(tree: ast.Module) -> ast.Module:
    """Leaves out the statements that only print, draw or pause, which hundreds of runs would repeat."""
    showing = set(_SHOWING)
    gone: dict[Node, Node] = {}
    for node in sorted(
        (node for node in ast.walk(tree) if isinstance(node, ast.stmt)), key=lambda node: node.lineno
    ):
        if isinstance(node, ast.Expr | ast.Assign) and isinstance(root := node.value, ast.Call):
            while isinstance(root, ast.Call | ast.Attribute | ast.Subscript):
                root = root.func if isinstance(root, ast.Call) else root.value
            if getattr(root, "id", "") in showing or called(node.value) in _PAUSING:
                gone[node] = []
                showing.update(names_in(node, ast.Store))
    # An assignment stays if other code needs its value, or the search would meet an error of its own making.
    read = set(names_in(rebuild(tree, gone), ast.Load))
    return rebuild(tree, {node: [] for node in gone if read.isdisjoint(names_in(node, ast.Store))})


def _definition(value: Any, namespace: Namespace) -> str:
    """The statement that defined this function or class, if that was in the notebook."""
    members = vars(value).values() if inspect.isclass(value) else [value]
    for function in (inspect.unwrap(member) for member in members if inspect.isfunction(member)):
        if getattr(function, "__globals__", None) is not namespace:
            continue
        lines = linecache.getlines(function.__code__.co_filename)
        with suppress(SyntaxError):
            for node in ast.parse("".join(lines)).body:
                first = min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])
                defines = isinstance(node, ast.FunctionDef | ast.ClassDef) or (
                    isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda)
                )
                if defines and first <= function.__code__.co_firstlineno <= (node.end_lineno or 0):
                    return "".join(lines[first - 1 : node.end_lineno]).rstrip()
    return ""

"""Comments for a program that trains a model: above each line its purpose, and beside it the shapes."""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch

from grader.student.lessons import LAST_RESORTS, LESSONS

_WIDTH = 88  # What JupyterLab shows on a laptop, where it would break a longer line inside a word.
_MOST_SENTENCES = 3
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
_OPEN_ENDED = re.compile(r"\\$|'''|\"{3}")  # Nothing can be added to such a line.
_CALLED = re.compile(r"(?<![\w.])(?<!def )(?<!class )\w+(?=\()")


@dataclass(frozen=True)
class Seen:
    """What there was when a statement had run."""

    shapes: Mapping[str, str] = field(default_factory=dict)  # Of the tensors, by name.
    roles: Mapping[str, str] = field(default_factory=dict)  # What `LESSONS` calls each loss and network.
    result: str = ""  # The shapes that it returned or yielded.

    @classmethod
    def of(cls, variables: Mapping[str, Any], result: Any) -> "Seen":
        shapes = {name: _shape(value) for name, value in variables.items() if torch.is_tensor(value)}
        roles = {name: role for name, value in variables.items() if (role := _role(value))}
        results = result if isinstance(result, tuple | list) else [result]
        return cls(
            shapes, roles, ", ".join(map(_shape, results)) if all(map(torch.is_tensor, results)) else ""
        )


def _shape(tensor: torch.Tensor) -> str:
    return str(tuple(tensor.shape))


def _role(value: Any) -> str:
    if isinstance(value, torch.nn.Module):
        return "LOSS" if type(value).__name__.endswith("Loss") else "MODEL"
    return "LOSS" if inspect.isfunction(value) and value.__name__.endswith("_loss") else ""


def first_lines(program: str) -> dict[int, int]:
    """For each line, the line on which its innermost statement begins."""
    return {
        line: statement.lineno
        for statement, _ in _statements(ast.parse(program), None)
        for line in range(_top(statement), (statement.end_lineno or 0) + 1)
    }


def _top(statement: ast.stmt) -> int:
    return min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))


def _statements(node: ast.AST, around: ast.AST | None) -> Iterator[tuple[ast.stmt, ast.AST]]:
    """Each statement before those inside it, with the function that it is in."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt):
            yield child, around or child
        yield from _statements(child, child if isinstance(child, ast.FunctionDef) else around)


def commented(program: str, seen: Mapping[int, Seen]) -> str:
    """`seen` is by the line on which a statement begins. A line that has a comment keeps just that."""
    tree, lines = ast.parse(program), program.splitlines()
    purposes = {node.name: ast.get_docstring(node) for node in tree.body if isinstance(node, _DEFINITIONS)}
    by_line = {_top(found[0]): found for found in reversed(list(_statements(tree, None)))}
    for top, (statement, function) in sorted(by_line.items(), reverse=True):
        line = lines[statement.lineno - 1]
        is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
        if is_text or line[: statement.col_offset].strip():
            continue
        if "#" in line:
            lines[top - 1 : top] = _within_width(lines[top - 1], statement)
            continue
        saw = seen.get(statement.lineno, Seen())
        shapes = _shapes(statement, saw)
        if shapes and len(shaped := f"{line}  # {shapes}") <= _WIDTH and not _OPEN_ENDED.search(line):
            lines[statement.lineno - 1] = shaped
        if not lines[top - 2].lstrip().startswith("#"):
            lines[top - 1 : top - 1] = _comment(_sentences(statement, function, saw, purposes), statement)
    return "\n".join(lines) + "\n"


def _comment(sentences: Sequence[str], statement: ast.stmt) -> list[str]:
    start = " " * statement.col_offset + "# "
    wrapper = textwrap.TextWrapper(_WIDTH, initial_indent=start, subsequent_indent=start)
    return [line for sentence in sentences for line in wrapper.wrap(sentence)]


def _within_width(line: str, statement: ast.stmt) -> list[str]:
    """A line's own comment goes above it if it is too long, and for one look all through the outline."""
    code = line.encode()[: statement.end_col_offset].decode(errors="ignore")
    rest = line.removeprefix(code).strip()
    is_movable = len(line) > _WIDTH or not statement.col_offset
    if is_movable and statement.lineno == statement.end_lineno and rest.startswith("#"):
        return [*_comment([rest.lstrip("# ")], statement), code]
    return [line]


def _shapes(statement: ast.stmt, saw: Seen) -> str:
    match statement:
        case ast.Return() | ast.Expr(value=ast.Yield()):
            return saw.result and f"→ {saw.result}"
        case ast.FunctionDef(args=arguments):
            names = [argument.arg for argument in arguments.args]
        case ast.Assign(targets=[target, *_]) | ast.AugAssign(target=target) | ast.For(target=target):
            names = [node.id for node in ast.walk(target) if isinstance(node, ast.Name)]
        case _:
            names = []
    return ", ".join(f"{name}: {saw.shapes[name]}" for name in names if name in saw.shapes)


def _sentences(
    statement: ast.stmt, function: ast.AST, saw: Seen, purposes: Mapping[str, str | None]
) -> list[str]:
    whole = ast.unparse(statement).strip()
    code = _CALLED.sub(lambda name: saw.roles.get(name[0], name[0]), whole.partition("\n")[0])
    context = whole if isinstance(statement, ast.With) else ast.unparse(function)
    taught = []
    for lesson in LESSONS:
        if lesson.fits(code, context):
            taught.append(str(lesson.sentence))
            code = re.sub(lesson.cue, " … ", code)  # So that no more general lesson says it again.
    calls = [
        f"{name}: {purpose.splitlines()[0]}"
        for name in _CALLED.findall(code)
        if (purpose := purposes.get(name))
    ]
    if sentences := list(dict.fromkeys([*calls, *taught]))[:_MOST_SENTENCES]:
        return sentences
    if isinstance(statement, _DEFINITIONS) and ast.get_docstring(statement):
        return []
    return [next(str(lesson.sentence) for lesson in LAST_RESORTS if lesson.fits(code, context))]

"""A code cell as top-level statements: what each binds and needs. Magics and syntax errors are tolerated."""

import ast
import builtins
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from grader.notebook.cells import DEFINITION

# Anything longer is pasted data, and its syntax tree would take hundreds of times its size.
_MAX_PARSED_CHARS = 100_000

_BUILTINS = frozenset(dir(builtins))
_MAGIC = re.compile(r"^([ \t]*)(?:(?:\w+ *= *)?[%!]+[A-Za-z./].*|\?+[\w.]+|[\w.]+\?+)$", re.MULTILINE)
_NOT_PYTHON = re.compile(r"\s*%%(?!time\b|capture\b)")
_CONTINUATION = re.compile(r"[ \t)\]}]|(else|elif|except|finally)\b")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_DEFINITIONS = (*_FUNCTIONS, ast.ClassDef)
_NAMING = (ast.Name, ast.arg, ast.alias, *_DEFINITIONS)
_LEAVES = (ast.Name, ast.Constant)
_SCOPES = (*_DEFINITIONS, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(frozen=True, eq=False)
class Statement:
    text: str  # with the comments above it
    nodes: tuple[ast.stmt, ...]  # several for `a; b`, none for a comment or a syntax error

    @cached_property
    def key(self) -> str:
        """Equal for statements that differ only in comments and layout."""
        if self.nodes and not isinstance(self.nodes[0], ast.Pass):  # a magic is parsed as `pass`
            try:
                return "".join(map(ast.dump, self.nodes))
            except (RecursionError, ValueError):
                return self.text.strip()
        return "\n".join(code_lines(self.text))

    @cached_property
    def defines(self) -> str | None:
        """The name of the function or class that it defines."""
        match self.nodes:
            case [ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name)]:
                return name
            case [ast.Assign(targets=[ast.Name(id=name)], value=ast.Lambda())]:
                return name
            case [] if not _NOT_PYTHON.match(self.text) and (found := DEFINITION.search(self.text)):
                return found[1]
        return None

    @cached_property
    def binds(self) -> frozenset[str]:
        return frozenset(_bound(_outside_scopes(self.nodes)))

    @cached_property
    def needs(self) -> frozenset[str]:
        """The global names that it reads, at once or when called."""
        return _free(self.nodes)

    @cached_property
    def needs_at_once(self) -> frozenset[str]:
        if self.nodes and isinstance(function := self.nodes[0], _FUNCTIONS):
            return _free([function.args, *function.decorator_list, *filter(None, [function.returns])])
        return self.needs

    @property
    def is_import(self) -> bool:
        return bool(self.nodes) and all(isinstance(node, ast.Import | ast.ImportFrom) for node in self.nodes)

    @cached_property
    def is_call(self) -> bool:
        return any(isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) for node in self.nodes)

    @cached_property
    def is_setup(self) -> bool:
        """An import, a definition or an assignment: what a helper is made of."""
        assigns = any(isinstance(node, ast.Assign | ast.AnnAssign) for node in self.nodes)
        guarded = any(isinstance(node, ast.Try | ast.If) for node in self.nodes) and bool(self.binds)
        return self.is_import or assigns or guarded or bool(self.nodes and self.defines)

    @cached_property
    def is_placeholder(self) -> bool:
        """A function with nothing in it but a docstring, `pass`, `...` or `raise NotImplementedError`."""
        return (
            bool(self.nodes) and isinstance(self.nodes[0], _FUNCTIONS) and all(map(_idle, self.nodes[0].body))
        )


def parses(code: str) -> bool:
    return _parse(code) is not None


@lru_cache(maxsize=512)
def statements(code: str) -> tuple[Statement, ...]:
    """Joined by newlines, their texts are `code` again."""
    if _NOT_PYTHON.match(code):
        return (Statement(code, ()),)
    nodes = _parse(code)
    if nodes is None:
        return tuple(Statement(block, _parse(block) or ()) for block in _blocks(code))
    lines = code.split("\n")
    groups: list[list[ast.stmt]] = []
    for node in nodes:
        if groups and node.lineno == groups[-1][-1].end_lineno:
            groups[-1].append(node)
        else:
            groups.append([node])
    found, start = [], 0
    for group in groups[:-1]:
        end = group[-1].end_lineno or start
        while re.match(r"[ \t]+#", lines[end]):
            end += 1
        found.append(Statement("\n".join(lines[start:end]), tuple(group)))
        start = end
    return (*found, Statement("\n".join(lines[start:]), tuple(groups[-1]) if groups else ()))


def joined(found: Iterable[Statement]) -> str:
    return "\n".join(statement.text for statement in found).strip("\n")


@lru_cache(maxsize=512)
def bound_by(code: str) -> frozenset[str]:
    return frozenset().union(*(statement.binds for statement in statements(code)))


def same_code(one: str, other: str) -> bool:
    return one == other or [statement.key for statement in statements(one)] == [
        statement.key for statement in statements(other)
    ]


def code_lines(code: str) -> list[str]:
    return [line.rstrip() for line in code.split("\n") if line.strip() and not line.lstrip().startswith("#")]


def is_continuation(code: str) -> bool:
    """Whether it starts in the middle of a statement, as the lower half of a split function does."""
    lines = code_lines(code)
    return bool(lines) and _CONTINUATION.match(lines[0]) is not None


@lru_cache(maxsize=512)
def _parse(code: str) -> tuple[ast.stmt, ...] | None:
    if len(code) > _MAX_PARSED_CHARS:
        return None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # such as for "\d" in a student's string
        try:
            return tuple(ast.parse(code).body)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            masked = _MAGIC.sub(r"\1pass", code)
    return _parse(masked) if masked != code else None


def _blocks(code: str) -> list[str]:
    """Statements by indentation alone, for a cell that Python rejects."""
    if len(code) > _MAX_PARSED_CHARS:
        return [code]
    blocks: list[list[str]] = [[]]
    complete = False
    for line in code.split("\n"):
        if line and not _CONTINUATION.match(line):
            if complete:
                blocks.append([])
            complete = not line.startswith(("@", "#"))
        elif line.strip():
            complete = True
        blocks[-1].append(line)
    return ["\n".join(block) for block in blocks]


def _idle(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(value=ast.Constant()):
            return True
        case ast.Raise(exc=ast.Name(id=name) | ast.Call(func=ast.Name(id=name))):
            return name == "NotImplementedError"
    return False


def _outside_scopes(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    pending = list(nodes)
    for node in pending:
        yield node
        if not isinstance(node, _SCOPES):
            pending.extend(ast.iter_child_nodes(node))


def _bound(nodes: Iterable[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Name):
            if isinstance(node.ctx, ast.Store):
                yield node.id
        elif isinstance(node, ast.arg):
            yield node.arg
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, _DEFINITIONS):
            yield node.name


def _free(roots: Iterable[ast.AST]) -> frozenset[str]:
    # ast.walk would be a third of the time that a repair takes.
    pending: list[object] = list(roots)
    naming = []
    for node in pending:
        if isinstance(node, _NAMING):
            naming.append(node)
        if isinstance(node, list):
            pending += node
        elif isinstance(node, ast.AST) and not isinstance(node, _LEAVES):
            pending += [getattr(node, name, None) for name in node._fields]
    read = frozenset(node.id for node in naming if isinstance(node, ast.Name))
    return read.difference(_bound(naming)) - _BUILTINS

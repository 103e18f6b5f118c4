"""The learner's code as a syntax tree: finding it, editing a copy of it, and running that copy."""

import ast
import builtins
import inspect
import linecache
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import takewhile
from typing import Any

import torch

from grader.checks.guards import Namespace

FILE = "<edited answer>"
UNKNOWN: Any = type("Unknown", (), {})()
LOOPS = (ast.For, ast.While)
_MAX_CHARACTERS = 8000
# An edit could turn a call into one of these modules against another file or process.
_OUTSIDE = {"open", "os", "sys", "shutil", "pathlib", "Path", "subprocess", "socket", "get_ipython"}
_OUTSIDE |= {"exec", "__import__", "save", "savefig", "savetxt", "to_csv", "unlink", "write_text"}
_SHOWING = {"print", "display", "clear_output", "plt", "pyplot", "breakpoint"}
_PAUSING = {"sleep", "set_trace"}

Node = Any  # The classes of `ast` share their positions, but no base class says so.
Changes = Mapping[Node, Node]


@dataclass(frozen=True)
class Edit:
    """One small change. Edits of one `family` are also tried together, for a slip that was copied."""

    cause: str
    at: Node  # What to mark in the message.
    changes: Changes
    family: str = ""
    suspicious: bool = False  # Worth a guess even if the edit alone does not repair the answer.
    members: Sequence["Edit"] = ()  # If it is several of a family at once.
    milder: "Edit | None" = None  # If this one repairs the answer too, it is the cause.


def together(edits: Sequence[Edit]) -> Edit:
    changes = {node: new for edit in reversed(edits) for node, new in edit.changes.items()}
    return replace(edits[0], changes=changes, members=edits)


@dataclass(frozen=True)
class Program:
    """The definitions of the answer and of its helpers, with what one failing call showed of them."""

    name: str
    text: str
    tree: ast.Module
    scope: Namespace
    arguments: Collection[str] = ()  # As the exercise names them, in order.
    values: Mapping[ast.AST, Any] = field(default_factory=dict)  # The first value of each expression.
    error: str = ""
    by_shape: bool = False
    suspects: Sequence[Node] = ()  # If there are any, the fault lies within one of them.

    @cached_property
    def parents(self) -> dict[ast.AST, Node]:
        return {child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)}

    @cached_property
    def _nodes(self) -> list[Node]:
        placed: list[Node] = [node for node in _walk(self.tree) if getattr(node, "lineno", 0)]
        return sorted(placed, key=lambda node: (node.lineno, node.col_offset))

    @cached_property
    def _values_by_text(self) -> dict[str, Any]:
        return {
            ast.unparse(node): value
            for node, value in self.values.items()
            if isinstance(node, ast.Name | ast.Attribute)
        }

    def nodes(self, *kinds: type) -> list[Node]:
        """In reading order, without what an earlier edit put in."""
        return [node for node in self._nodes if isinstance(node, kinds)]

    def value(self, node: Node) -> Any:
        if isinstance(node, ast.Constant):
            return node.value
        if node in self.values or not isinstance(node, ast.Name | ast.Attribute):
            return self.values.get(node, UNKNOWN)
        return self._values_by_text.get(ast.unparse(node), UNKNOWN)

    def value_of(self, name: str) -> Any:
        return self._values_by_text.get(name, UNKNOWN)

    def around(self, node: Node) -> Iterator[Node]:
        while node := self.parents.get(node):
            yield node

    def loops_around(self, node: Node) -> list[Node]:
        """Innermost first, within the node's own function."""
        loops = []
        for outer in self.around(node):
            if isinstance(outer, ast.FunctionDef):
                break
            if isinstance(outer, LOOPS):
                loops.append(outer)
        return loops

    def block(self, statement: Node) -> list[Node]:
        owner = self.parents[statement]
        return next(
            part for _, part in ast.iter_fields(owner) if isinstance(part, list) and statement in part
        )

    def variables(self, node: Node) -> list[str]:
        """The parameters and local variables that could stand at `node`, the unused ones first."""
        top = [node, *self.around(node)][-2]
        if top not in self._variables:
            names = [part.arg for part in ast.walk(top) if isinstance(part, ast.arg)]
            names += _names(top, ast.Store)
            distinct = [name for name in dict.fromkeys(names) if name not in ("_", "self", self.name)]
            self._variables[top] = sorted(distinct, key=self.read.__contains__)
        return self._variables[top]

    @cached_property
    def _variables(self) -> dict[ast.AST, list[str]]:
        return {}

    @cached_property
    def read(self) -> set[str]:
        changed = {getattr(line.target, "id", "") for line in self.nodes(ast.AugAssign)}
        return changed | set(_names(self.tree, ast.Load))

    @cached_property
    def parameters(self) -> list[ast.arg]:
        for node in self.nodes(ast.FunctionDef, ast.Lambda):
            targets = getattr(self.parents[node], "targets", ())  # A helper may have a lambda too.
            if self.name in (getattr(node, "name", ""), *map(ast.unparse, targets)):
                return node.args.args
        return []

    @cached_property
    def outside_names(self) -> list[ast.Name]:
        """Where the code reads a variable of the notebook, or a name that nothing defines."""
        own = {definition.name for definition in self.nodes(ast.FunctionDef, ast.ClassDef)} | {"self", "_"}
        own |= {(imported.asname or imported.name).partition(".")[0] for imported in self.nodes(ast.alias)}
        return [
            node
            for node in self.nodes(ast.Name)
            if isinstance(node.ctx, ast.Load)
            and node.id not in (*own, *self.variables(node))
            and _is_data(self.scope.get(node.id, getattr(builtins, node.id, None)))
        ]

    def concerns(self, at: Node) -> bool:
        place = at.lineno, at.col_offset
        return not self.suspects or any(
            (suspect.lineno, suspect.col_offset) <= place < (suspect.end_lineno, suspect.end_col_offset)
            for suspect in self.suspects
        )

    def up_to_step(self, place: int) -> "Program":
        """A derivation without the steps after this one, and with only this step's code under suspicion."""
        lists = [line.value for line in self.nodes(ast.Return) if hasattr(line.value, "elts")]
        if len(lists) != 1 or len(steps := lists[0].elts) <= place:
            return self
        suspects, needed = [steps[place]], set(_names(steps[place], ast.Load))
        for node in reversed(self.nodes(ast.Assign, ast.AugAssign, ast.For, ast.FunctionDef)):
            name = getattr(node, "name", "")
            if needed & ({name} if name else set(_names(node, ast.Store))) or isinstance(node, ast.For):
                suspects.append(node)
                needed |= set(_names(node, ast.Load))
        tree = rebuild(self.tree, {later: expression("None") for later in steps[place + 1 :]})
        return replace(self, tree=tree, suspects=suspects)

    def marked(self, at: Node) -> str:
        """The line of `at`, with that part between » and « unless it is all of the line."""
        line = self.text.splitlines()[at.lineno - 1].encode()
        end = at.end_col_offset if at.end_lineno == at.lineno else len(line)
        before, part, after = (
            piece.decode(errors="ignore")
            for piece in (line[: at.col_offset], line[at.col_offset : end], line[end:])
        )
        if not before.strip() and not after.partition("#")[0].strip() or not part.strip(" ()"):
            return line.decode().strip()
        # The brackets of neighbouring parts are not the fault.
        core = part.lstrip(" )").rstrip(" (")
        lead, _, trail = part.partition(core)
        return f"{before}{lead}»{core}«{trail}{after}".strip()

    def load(self, changes: Changes, **helpers: Any) -> Any:
        """The answer with these changes, defined beside a copy of the notebook's variables."""
        scope = self.scope | helpers
        affected: set[Node] = set()
        for node in changes:
            affected.update(takewhile(lambda outer: outer not in affected, self.around(node)))
        exec(compile(rebuild(self.tree, changes, self.parents.keys() - affected), FILE, "exec"), scope)
        return scope[self.name]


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
            loop.body.insert(0, statement("_grader_tick()"))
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
                showing.update(_names(node, ast.Store))
    # An assignment stays if other code needs its value, or the search would meet an error of its own making.
    read = set(_names(rebuild(tree, gone), ast.Load))
    return rebuild(tree, {node: [] for node in gone if read.isdisjoint(_names(node, ast.Store))})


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


def _is_data(value: Any) -> bool:
    return isinstance(value, torch.nn.Module) or not (callable(value) or inspect.ismodule(value))


def _names(tree: ast.AST, context: type) -> list[str]:
    return [
        node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, context)
    ]


def _walk(node: Node) -> Iterator[Node]:
    """Leaves out what cannot affect the result: annotations, assertions' conditions and texts to print."""
    yield node
    if not isinstance(node, ast.JoinedStr | ast.Assert | ast.Raise | ast.arg | ast.pattern):
        unused = (getattr(node, "returns", None), getattr(node, "annotation", None))
        for child in ast.iter_child_nodes(node):
            if child not in unused:
                yield from _walk(child)


def rebuild(node: Node, changes: Changes, clean: Collection[Node] = ()) -> Node:
    """A tree with each key of `changes` replaced, a statement also by a list. Shares what stays the same.

    The `clean` nodes are known to have no key below them.
    """
    if node in changes:
        new = (rest := dict(changes)).pop(node)
        return _rebuild_all(new, rest, clean) if isinstance(new, list) else rebuild(new, rest, clean)
    if not changes or node in clean:
        return node
    changed = {}
    for name in node._fields:
        old = getattr(node, name, None)
        if isinstance(old, list):
            if (new := _rebuild_all(old, changes, clean)) != old:
                changed[name] = [statement("pass")] if name == "body" and not new else new
        elif isinstance(old, ast.AST) and (new := rebuild(old, changes, clean)) is not old:
            changed[name] = new
    return altered(node, **changed) if changed else node


def _rebuild_all(items: list[Any], changes: Changes, clean: Collection[Node]) -> list[Any]:
    rebuilt = (rebuild(item, changes, clean) if isinstance(item, ast.AST) else item for item in items)
    return [part for item in rebuilt for part in (item if isinstance(item, list) else [item])]


def altered(node: Node, **fields: Any) -> Node:
    """A copy of one node. With no fields it serves to put a statement in a second place."""
    new = type(node)(**{name: getattr(node, name, None) for name in node._fields} | fields)
    return ast.copy_location(new, node)


def statement(template: str, *parts: Node) -> Node:
    """New code, in which `_0`, `_1` and so on stand for `parts`. It has the line number 0."""
    return _fill(_parsed(template), parts)


def expression(template: str, *parts: Node) -> Node:
    return statement(template, *parts).value


@cache
def _parsed(template: str) -> ast.stmt:
    return ast.parse(template).body[0]


def _fill(node: Any, parts: tuple[Node, ...]) -> Any:
    if isinstance(node, list):
        return [_fill(part, parts) for part in node]
    if not isinstance(node, ast.AST) or not node._fields and not node._attributes:
        return node
    if isinstance(node, ast.Name) and node.id[0] == "_" and node.id[1:].isdigit():
        part = parts[int(node.id[1:])]
        return (
            altered(part, ctx=node.ctx)
            if type(getattr(part, "ctx", node.ctx)) is not type(node.ctx)
            else part
        )
    fields = {name: _fill(part, parts) for name, part in ast.iter_fields(node)}
    return type(node)(**fields, **dict.fromkeys(node._attributes, 0))


def span(start: Node, end: Node, *, after: bool = False, before: bool = False) -> Node:
    """A place to mark: from `start`, or from just `after` it, to `end`, or to just `before` it."""
    first = (start.end_lineno, start.end_col_offset) if after else (start.lineno, start.col_offset)
    last = (end.lineno, end.col_offset) if before else (end.end_lineno, end.end_col_offset)
    return ast.Pass(lineno=first[0], col_offset=first[1], end_lineno=last[0], end_col_offset=last[1])


def called(node: Node) -> str:
    """The name of the function or method that `node` calls, if it is a call."""
    function = getattr(node, "func", None)
    return getattr(function, "attr", None) or getattr(function, "id", "")


def same(one: Node, other: Node) -> bool:
    return ast.unparse(one) == ast.unparse(other)

"""The learner's code as a syntax tree: what its parts held, and running an edited copy."""

import ast
import builtins
import inspect
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from typing import Any

import torch

from grader.checks.fix_search.syntax import LOOPS, Changes, Node, expression, names_in, rebuild
from grader.checks.guards import Namespace

_OF_THE_TREE = ("parents", "_nodes", "_of_kinds")
FILE = "<edited answer>"
UNKNOWN: Any = type("Unknown", (), {})()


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

    def with_facts(self, **facts: Any) -> "Program":
        """With what a run showed. What is known of the tree alone is not worked out again."""
        known = replace(self, **facts)
        vars(known).update({name: vars(self)[name] for name in _OF_THE_TREE if name in vars(self)})
        return known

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
            _text_of(node): value
            for node, value in self.values.items()
            if isinstance(node, ast.Name | ast.Attribute)
        }

    def nodes(self, *kinds: type) -> list[Node]:
        """In reading order, without what an earlier edit put in."""
        if kinds not in self._of_kinds:
            self._of_kinds[kinds] = [node for node in self._nodes if isinstance(node, kinds)]
        return self._of_kinds[kinds]

    @cached_property
    def _of_kinds(self) -> dict[tuple[type, ...], list[Node]]:
        return {}

    def value(self, node: Node) -> Any:
        if isinstance(node, ast.Constant):
            return node.value
        if node in self.values or not isinstance(node, ast.Name | ast.Attribute):
            return self.values.get(node, UNKNOWN)
        return self._values_by_text.get(_text_of(node), UNKNOWN)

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
            names += names_in(top, ast.Store)
            distinct = [name for name in dict.fromkeys(names) if name not in ("_", "self", self.name)]
            self._variables[top] = sorted(distinct, key=self.read.__contains__)
        return self._variables[top]

    @cached_property
    def _variables(self) -> dict[ast.AST, list[str]]:
        return {}

    @cached_property
    def read(self) -> set[str]:
        changed = {getattr(line.target, "id", "") for line in self.nodes(ast.AugAssign)}
        return changed | set(names_in(self.tree, ast.Load))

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
        suspects, needed = [steps[place]], set(names_in(steps[place], ast.Load))
        for node in reversed(self.nodes(ast.Assign, ast.AugAssign, ast.For, ast.FunctionDef)):
            name = getattr(node, "name", "")
            if needed & ({name} if name else set(names_in(node, ast.Store))) or isinstance(node, ast.For):
                suspects.append(node)
                needed |= set(names_in(node, ast.Load))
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


def _text_of(node: Node) -> str:
    return node.id if isinstance(node, ast.Name) else ast.unparse(node)


def _is_data(value: Any) -> bool:
    return isinstance(value, torch.nn.Module) or not (callable(value) or inspect.ismodule(value))


def _walk(node: Node) -> Iterator[Node]:
    """Leaves out what cannot affect the result: annotations, assertions' conditions and texts to print."""
    yield node
    if not isinstance(node, ast.JoinedStr | ast.Assert | ast.Raise | ast.arg | ast.pattern):
        unused = (getattr(node, "returns", None), getattr(node, "annotation", None))
        for child in ast.iter_child_nodes(node):
            if child not in unused:
                yield from _walk(child)

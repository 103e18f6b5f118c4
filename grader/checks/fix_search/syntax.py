"""Makes and edits syntax trees. A tree is never changed: an edit gives a new one."""

import ast
from collections.abc import Collection, Mapping
from functools import cache
from typing import Any

LOOPS = (ast.For, ast.While)
Node = Any  # The classes of `ast` share their positions, but no base class says so.
Changes = Mapping[Node, Node]


def names_in(tree: ast.AST, context: type) -> list[str]:
    return [
        node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, context)
    ]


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


def whole_number(node: Node) -> int | None:
    match node:
        case ast.Constant(value) if type(value) is int:
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(value)) if type(value) is int:
            return -value
    return None

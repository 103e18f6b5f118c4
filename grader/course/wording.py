"""Tells the words of a teacher's checks from their logic, so that rewording a hint outdates no grade."""

import ast
from collections.abc import Iterator
from functools import lru_cache

# The arguments that are only ever shown: by the position in a call, and by keyword.
_POSITIONS = {"Mistake": (1, 2), "require": (1,), "Wrong": (0,), "of": (0,)}
_KEYWORDS = ("hints", "why", "step")
_DECLARATIONS = ("Mistake", "Exercise", "revise", "ask_")


@lru_cache(maxsize=256)
def without_wording(source: bytes) -> bytes:
    """The code with its hints, replies and evidence taken out, in one layout whatever theirs was."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return source
    spoken = {id(text) for node in ast.walk(tree) if isinstance(node, ast.Call) for text in _spoken(node)}
    return ascii(list(_outline(tree, spoken))).encode()


def _spoken(call: ast.Call) -> Iterator[ast.AST]:
    name = getattr(call.func, "id", getattr(call.func, "attr", ""))
    texts = [call.args[place] for place in _POSITIONS.get(name, ()) if place < len(call.args)]
    for keyword in call.keywords if name.startswith(_DECLARATIONS) else ():
        if keyword.arg == "hints":
            yield keyword
        elif keyword.arg in _KEYWORDS:
            texts += keyword.value.values if isinstance(keyword.value, ast.Dict) else [keyword.value]
    yield from (text for text in texts if isinstance(text, ast.Constant))


def _outline(tree: ast.AST, spoken: set[int]) -> Iterator[object]:
    """Unlike `ast.dump`, it passes over the empty fields that a newer Python adds."""
    pending: list[object] = [tree]
    for node in pending:
        if isinstance(node, list):
            kept = [item for item in node if id(item) not in spoken]
            pending += kept
            yield len(kept)
        elif isinstance(node, ast.Constant):
            yield "text" if id(node) in spoken else [node.value]
        elif isinstance(node, ast.AST):
            filled = [(field, value) for field, value in ast.iter_fields(node) if value not in (None, [])]
            pending += [value for _, value in filled]
            yield type(node).__name__, [field for field, _ in filled]
        else:
            yield node

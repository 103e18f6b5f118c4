"""The traits of a text that outlast a disguise: the shapes of its code, its names, and its phrases."""

import ast
import re
import warnings
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from grader.pages.similarity.work import Text

MAX_CHARS = 20_000  # Of one text. The rest is not compared.
LONGEST_PHRASE = 3

# Chinese and Japanese have no spaces, so there each character counts as a word.
WORD = re.compile(r"\d+(?:\.\d+)?|[\u3040-\u30ff\u3400-\u9fff]|[^\W\d_\u3040-\u30ff\u3400-\u9fff]+")
_MAGIC = re.compile(r"^([ \t]*)[%!]\w.*", re.MULTILINE)
_COMMENT = re.compile(r"""(?:[^#'"]|'[^']*'|"[^"]*")*+#(.*)""")
_BLOCKS = ("body", "orelse", "finalbody", "handlers")
_DECORATION = ("ctx", "annotation", "returns", "type_comment", "kind", "asname")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)

Places = dict[Any, list[int]]  # The lines on which each trait stands.
Shapes = tuple[int, int, int, int]  # A node alone, and with one, two and three levels below it.


@dataclass(frozen=True)
class Traits:
    """A shape is a number and a phrase a tuple of words. Strings are trimmings: names and comments."""

    shapes: Places
    names: Places
    phrases: Places
    said: str  # What the phrases come from: the prose, the comments, or code that Python cannot read.

    def all(self) -> set[Hashable]:
        return {*self.shapes, *self.names, *self.phrases}


@lru_cache(maxsize=512)
def traits_of(text: Text) -> Traits:
    source = text.source[:MAX_CHARS]
    if text.is_code:
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(_MAGIC.sub(r"\1pass", source))
            reader = _Reader(tree)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return Traits({}, {}, _phrases(source), source)
        remarks = (_COMMENT.match(line) if "#" in line else None for line in source.split("\n"))
        said = "\n".join(found[1] if found else "" for found in remarks)
        comments = {"# " + " ".join(words): lines for words, lines in _phrases(said).items()}
        return Traits(reader.shapes, reader.names, comments, said)
    return Traits({}, {}, _phrases(source), source)


def stem(word: str) -> str:
    """Enough of a word to tell it from others, in any language, but not from its own inflections."""
    return word.casefold() if word[0].isdigit() else word.casefold()[:5]


def _phrases(source: str) -> Places:
    words = [
        (stem(word), place) for place, line in enumerate(source.split("\n")) for word in WORD.findall(line)
    ]
    stems = tuple(word for word, _ in words)
    phrases: Places = {}
    for length in range(1, LONGEST_PHRASE + 1):
        for start in range(len(words) - length + 1):
            phrases.setdefault(stems[start : start + length], []).append(words[start][1])
    return phrases


class _Reader:
    """Shapes leave out the author's names, the layout, and the order of statements, operands and keywords."""

    def __init__(self, tree: ast.Module) -> None:
        self.shapes: Places = {}
        self.names: Places = {}
        self._own = set(_bound(tree))
        self._parameters: dict[str, int] = {}
        self._block(tree, 0)

    def _block(self, parent: ast.AST, context: int) -> None:
        outer = self._parameters
        if isinstance(parent, _FUNCTIONS):
            self._parameters = {part.arg: place for place, part in enumerate(parent.args.args)}
        for statement in (part for name in _BLOCKS for part in getattr(parent, name, ())):
            if not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)):
                shapes = self._shapes(statement, statement.lineno - 1)
                # What a statement stands in tells a slip of indentation from the right code.
                self.shapes.setdefault(hash((context, shapes[2])), []).append(statement.lineno - 1)
                self._block(statement, hash((context, shapes[0])))
        self._parameters = outer

    def _shapes(self, node: ast.AST, line: int) -> Shapes:
        line = getattr(node, "lineno", line + 1) - 1
        if isinstance(node, ast.Name):
            name: object = self._parameters.get(node.id, "" if node.id in self._own else node.id)
            if name == "":
                self.names.setdefault(node.id, []).append(line)
            return (hash((name,)),) * 4
        label: list[object] = [type(node).__name__]
        below: list[Shapes] = []
        has_block = isinstance(node, ast.stmt | ast.ExceptHandler)
        for field in node._fields:
            value = getattr(node, field, None)
            if field in _DECORATION or (has_block and field in (*_BLOCKS, "name", "args")):
                continue
            children = []
            for part in value if isinstance(value, list) else [value]:
                if isinstance(part, ast.AST) and part._fields:
                    children.append(self._shapes(part, line))
                elif not isinstance(node, ast.arg):
                    label.append(type(part).__name__ if isinstance(part, ast.AST) else repr(part))
            below += sorted(children) if field == "keywords" else children
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Mult):
            below.sort()
        alone = hash(tuple(label))
        one, two, three = (hash((alone, *[child[depth] for child in below])) for depth in range(3))
        for shape in {alone, one, two, three}:
            self.shapes.setdefault(shape, []).append(line)
        return alone, one, two, three


def _bound(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            if isinstance(node.ctx, ast.Store):
                yield node.id
        elif isinstance(node, ast.arg):
            yield node.arg
        elif isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
            yield node.name

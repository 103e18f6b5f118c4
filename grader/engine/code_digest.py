"""The digest of all our code that decides a score. When it changes, everyone is graded again."""

import ast
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from grader.files import digest_of, write_whole

_SCORING = ("engine", "notebook", "runner", "full_width.py", "layout.py", "course/spec.py", "course/rules.py")
_CHECKING = ("checks", "datasets")
_DECIDES_NO_SCORE = re.compile(
    r"engine/(cluster|pools|workers|wordings)\.py|notebook/wordings\.py|.*\.md|.*__pycache__.*"
)
_LIBRARIES = ("torch", "numpy", "scipy", "sympy")
_SPEAKERS = ("tr", "trn", "of")
_SENTENCE = re.compile(r"[A-Z{`][^\\]* [^\\]*[.?!][)\"]?")


@cache
def code_digest(with_checks: bool = True, package: Path = Path(__file__).parents[1]) -> str:
    """Rewording a message, a docstring or a comment leaves it as it is."""
    files = {}
    for part in (*_SCORING, *_CHECKING) if with_checks else _SCORING:
        for file in (package / part, *(package / part).rglob("*")):
            if file.is_file() and not _DECIDES_NO_SCORE.fullmatch(
                name := file.relative_to(package).as_posix()
            ):
                files[name] = file.read_bytes().replace(b"\r\n", b"\n")
    for library in _LIBRARIES if with_checks else ():
        files[library] = version(library).partition("+")[0].encode()
    # Parsing takes a third of a second, so its result is kept where Python keeps its own.
    kept, raw = (
        package / "__pycache__" / f"code-digest-{with_checks}.{sys.implementation.cache_tag}",
        digest_of(files),
    )
    with suppress(OSError):
        if (known := kept.read_text("ascii").split())[:-1] == [raw]:
            return known[-1]
    for name in [name for name in files if name.endswith(".py")]:
        files[name] = ascii(list(_without_prose(files[name]))).encode()
    with suppress(OSError):
        write_whole(kept, f"{raw} {digest_of(files)}".encode())
    return digest_of(files)


def _without_prose(source: bytes) -> Iterator[object]:
    pending: list[object] = [ast.parse(source)]
    for node in pending:
        if isinstance(node, list):
            kept = [item for item in node if not _is_docstring(item)]
            pending += kept
            yield len(kept)
        elif isinstance(node, ast.AST):
            yield type(node).__name__
            if (
                isinstance(node, ast.Call)
                and getattr(node.func, "attr", getattr(node.func, "id", "")) in _SPEAKERS
            ):
                node.args = [argument for argument in node.args if not _is_text(argument)]
            pending += [getattr(node, field, None) for field in node._fields]
        else:
            yield "" if isinstance(node, str) and _SENTENCE.fullmatch(node) else node


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and _is_text(node.value)


def _is_text(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)

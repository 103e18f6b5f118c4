"""A notebook cell's text, code and outputs as HTML that is safe in a self-contained page."""

import html
import mimetypes
import re
from base64 import b64encode
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from markupsafe import Markup
from nbconvert.filters import strip_ansi
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from grader.notebook.markup import Renderer, cleaner, picture, text_in
from grader.reports.maths import MATHML, mathml

MAX_OUTPUT_CHARS = 5_000
MAX_FILE_BYTES = 5_000_000
MAX_FILES = 30  # In one cell.

_CACHED_CHARS = 10_000
_CLEANER = cleaner(MATHML)
_LEXER, _FORMATTER = PythonLexer(), HtmlFormatter()
_FILE_PICTURE = re.compile(r'(<img [^>]*?\bsrc=")(?!data:)([^"]+)"')


class _MathsRenderer(Renderer):
    def inline_math(self, body: str) -> str:
        return mathml(body, block=False)

    def block_math(self, body: str) -> str:
        return mathml(body, block=True)

    def latex_environment(self, name: str, body: str) -> str:
        return mathml(rf"\begin{{{name}}}{body}\end{{{name}}}", block=True)


def prose_html(source: str, attachments: dict[str, dict[str, str]], folder: Path) -> Markup:
    """Pictures that are named as files are read from `folder`."""
    is_common = not attachments and len(source) <= _CACHED_CHARS
    cleaned = _common_prose(source) if is_common else _prose(source, attachments)
    return Markup(_FILE_PICTURE.sub(lambda img: f'{img[1]}{_embedded(folder, img[2])}"', cleaned, MAX_FILES))


def comment_html(comment: str) -> Markup:
    """Markers type into a plain box: their line breaks count, and their maths and code spans render."""
    return Markup(_prose(re.sub(r"(?<=\S)\n(?=\S)", "  \n", comment), {}))


def code_html(source: str) -> Markup:
    return _coloured(source) if len(source) <= _CACHED_CHARS else plain_html(source)


def plain_html(text: str) -> Markup:
    return Markup("<pre>{}</pre>").format(text)


def picture_html(output: Mapping[str, Any]) -> Markup | None:
    if not (best := picture(output.get("data", {}), svg_is_text=True)):
        return None
    mime, content = best
    if mime == "image/svg+xml":  # In an img, an SVG runs no script and fetches nothing.
        content = b64encode(content.encode()).decode()
    return Markup(f'<img class="plot" alt="A plot from your notebook" src="data:{mime};base64,{content}">')


def output_html(output: Mapping[str, Any], secrets: frozenset[str], folder: Path) -> Markup:
    """An output that quotes one of `secrets` is left out. So is a traceback, which may run through a test."""
    data = output.get("data", {})
    if output.get("output_type") == "error":
        text = f"{output.get('ename')}: {output.get('evalue')}"
    else:
        text = text_in(output.get("text") or data.get("text/plain"))
    table, prose = (
        text_in(data.get("text/html")),
        text_in(data.get("text/markdown") or data.get("text/latex")),
    )
    text = strip_ansi(text).rstrip()
    everything = html.unescape(f"{text} {table} {prose}").replace("\\'", "'")
    if any(secret in everything for secret in secrets):
        return plain_html("[This output quotes a hidden test, so it is left out.]")
    if table:
        return Markup(_CLEANER.clean(table))
    if prose:
        return prose_html(prose, {}, folder)
    if len(text) > MAX_OUTPUT_CHARS:
        text = f"{text[:MAX_OUTPUT_CHARS]}\n[{len(text) - MAX_OUTPUT_CHARS:,} more characters]"
    return plain_html(text) if text else Markup()


@lru_cache(maxsize=1024)
def _common_prose(source: str) -> str:
    return _prose(source, {})


def _prose(source: str, attachments: dict[str, dict[str, str]]) -> str:
    return _CLEANER.clean(_MathsRenderer(attachments).to_html(source))


@lru_cache(maxsize=1024)
def _coloured(source: str) -> Markup:
    return Markup(highlight(source, _LEXER, _FORMATTER))


def _embedded(folder: Path, address: str) -> str:
    file = (folder / unquote(address)).resolve()
    try:
        if not file.is_relative_to(folder.resolve()) or file.stat().st_size > MAX_FILE_BYTES:
            return ""
        return f"data:{mimetypes.guess_type(file)[0]};base64,{b64encode(file.read_bytes()).decode()}"
    except OSError:
        return ""

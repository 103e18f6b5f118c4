"""The one renderer: cells, outputs and markers' comments as HTML that runs nothing and fetches nothing.

It has no script and no inline style, and its pictures are `data:` addresses. A page that shows it needs
`img-src data:` in its content security policy, and the rules of `notebook_css`.
"""

import builtins
import html
import keyword
import mimetypes
import re
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from posixpath import normpath
from typing import Any
from urllib.parse import unquote

import mistune
from markupsafe import Markup, escape
from nbconvert.filters import strip_ansi
from nbconvert.filters.markdown_mistune import MathInlineParser
from pygments.formatters import HtmlFormatter

from grader.messages import tr
from grader.notebook.markup import (
    MAX_MARKDOWN_CHARS,
    MAX_PICTURE_CHARS,
    Renderer,
    attachments_of,
    cleaner,
    encodable,
    missing_picture,
    picture,
    typed_source,
)
from grader.notebook.reading import part, text_of
from grader.pages.maths import MATHML, mathml

MAX_OUTPUT_CHARS = 5_000
MAX_FILE_BYTES = 5_000_000

Files = Callable[[str], bytes | None]  # Reads what lies beside the notebook, by its relative name.

_CACHED_CHARS = 10_000
# What is too wide scrolls, so the keyboard must reach it.
_LISTING = '<pre tabindex="0">'
_CLEANER = cleaner(MATHML | {"pre": {"tabindex"}, "td": {"align"}, "th": {"align"}}, styles=False)
_NOT_EMBEDDED = re.compile(r'<img(?![^>]* src="data:)(?: \w+="[^"]*")*>')
_SOURCE = re.compile(r' src="([^"]*)"')
_CODE_STYLES = {"not (prefers-color-scheme: dark)": "xcode", "(prefers-color-scheme: dark)": "github-dark"}
# Pygments gives the colours, by these classes. Its lexer would take a quarter of a page's time.
_WORDS = dict.fromkeys(dir(builtins), "nb") | dict.fromkeys(keyword.kwlist, "k")
_STRING = "|".join(rf"{q}{{3}}(?:\\.|.)*?(?:{q}{{3}}|\Z)|{q}(?:\\.|[^{q}\n])*+{q}?" for q in "\"'")
_TOKEN = re.compile(
    rf"(?P<c1>#[^\n]*)|(?P<s>(?i:[rbfu]{{0,2}})(?:{_STRING}))|(?P<m>\.?\d(?:[eE][-+]|[\w.])*)"
    r"|(?P<nf>(?<=\bdef )\w+)|[.&]?\w+",
    re.DOTALL,
)
_FORMULA_NOT_PRICE = r"\$(?P<math_inline_tex>[^\s$](?:[^$\n]*[^\s$])?)\$(?!\d)"  # Pandoc's rule.
_ALIGNED = re.compile(r'(<t[dh]) style="text-align:(\w+)"')


class _MathsRenderer(Renderer):
    def inline_math(self, body: str) -> str:
        return mathml(body, block=False)

    def block_math(self, body: str) -> str:
        return mathml(body, block=True)

    def latex_environment(self, name: str, body: str) -> str:
        return mathml(rf"\begin{{{name}}}{body}\end{{{name}}}", block=True)

    def block_code(self, code: str, info: str | None = None) -> str:
        code = code.removesuffix("\n")
        return code_html(code) if (info or "").startswith("py") else plain_html(code)


class _CommentRenderer(_MathsRenderer):
    def paragraph(self, text: str) -> str:
        return text

    def text(self, text: str) -> str:
        return html.escape(text)

    def inline_math(self, body: str) -> str:
        # To TeX, the rest of "50% of n" is a remark, and vanishes.
        return super().inline_math(re.sub(r"(?<!\\)%", r"\\%", body))


def cell_html(cell: Mapping[str, Any], files: Files) -> Markup:
    """One cell as its author saw it, with its outputs."""
    outputs = [picture_html(output) or output_html(output, files) for output in cell.get("outputs", [])]
    return source_html(cell, typed_source(cell), files) + Markup().join(outputs)


def source_html(cell: Mapping[str, Any], source: str, files: Files) -> Markup:
    """`source` as the text of this cell."""
    if cell["cell_type"] == "markdown":
        return prose_html(source, attachments_of(cell), files)
    if cell["cell_type"] != "code":
        return plain_html(source)
    if not part(part(cell, "metadata"), "jupyter").get("source_hidden"):
        return code_html(source)
    title = source.partition("\n")[0].lstrip("# ")
    return Markup("<details><summary>{}</summary>{}</details>").format(title, code_html(source))


def prose_html(source: str, attachments: dict[str, dict[str, str]], files: Files) -> Markup:
    is_common = not attachments and len(source) <= _CACHED_CHARS
    return _with_pictures(_common_prose(source) if is_common else _prose(source, attachments), files)


def code_html(source: str) -> Markup:
    return _coloured(source) if len(source) <= _CACHED_CHARS else plain_html(source)


def plain_html(text: str) -> Markup:
    return Markup(f"{_LISTING}{html.escape(text)}</pre>")


def picture_html(output: Mapping[str, Any], alts: Iterator[str] | None = None) -> Markup | None:
    """A picture takes the next of `alts` as its alt text."""
    if not (best := picture(part(output, "data"), svg_is_text=True)):
        return None
    (mime, content), alt = best, next(alts or iter(()), tr("A figure that this code draws"))
    if mime == "image/svg+xml":  # In an img, an SVG runs no script and fetches nothing.
        content = b64encode(content.encode()).decode()
    return Markup(f'<img class="plot" alt="{html.escape(alt)}" src="data:{mime};base64,{content}">')


def output_html(output: Mapping[str, Any], files: Files) -> Markup:
    """An output that is no picture. A traceback is left out, since it may run through a test."""
    data = part(output, "data")
    if output.get("output_type") == "error":
        text = f"{text_of(output.get('ename'))}: {text_of(output.get('evalue'))}"
    else:
        text = text_of(output.get("text") or data.get("text/plain"))
    table, prose = (
        text_of(data.get("text/html")),
        text_of(data.get("text/markdown") or data.get("text/latex")),
    )
    text = strip_ansi(text).rstrip()
    if table:
        return _with_pictures(cleaned(table), files)
    if prose:
        return prose_html(prose, {}, files)
    if len(text) > MAX_OUTPUT_CHARS:
        rest = tr("[{count:,} more characters]", count=len(text) - MAX_OUTPUT_CHARS)
        text = f"{text[:MAX_OUTPUT_CHARS]}\n{rest}"
    return plain_html(text) if text else Markup()


@lru_cache(maxsize=1024)  # A rubric's items, and comments that are reused, reach much of the class.
def comment_html(comment: str) -> Markup:
    """What a marker typed, in one `div.typed`, whose line breaks and spaces `notebook.css` keeps.

    Only code and formulas are drawn: Markdown would take `a**2 + b**2` for bold, and join indented lines.
    """
    if not (text := encodable(comment).strip()):
        return Markup()
    drawn = _comment_parser()(text) if len(text) <= MAX_MARKDOWN_CHARS else escape(text)
    return Markup('<div class="typed">{}</div>').format(cleaned(str(drawn)))


def files_in(folder: Path) -> Files:
    def read(name: str) -> bytes | None:
        with suppress(OSError, ValueError):
            file = (folder / name).resolve()
            if file.is_relative_to(folder.resolve()) and file.is_file():
                with file.open("rb") as opened:
                    return opened.read(MAX_FILE_BYTES + 1)
        return None

    return read


def code_spans(sentence: object) -> Markup:
    """One of our own sentences, in which `backticks` set names off."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(str(sentence)))))


@cache
def notebook_css() -> Markup:
    """The rules for what this module makes, inside an element of the class `notebook`."""
    rules = [(Path(__file__).parent / "templates" / "notebook.css").read_text("utf-8")]
    for query, style in _CODE_STYLES.items():
        colours = HtmlFormatter(style=style).get_token_style_defs(".highlight")
        rules.append(f"@media {query} {{ {' '.join(rule.partition(' /*')[0] for rule in colours)} }}")
    return Markup("\n".join(rules))


def cleaned(markup: str) -> Markup:
    return Markup(_CLEANER.clean(_ALIGNED.sub(r'\1 align="\2"', markup)))


@cache
def _comment_parser() -> mistune.Markdown:
    parser = mistune.Markdown(_CommentRenderer({}), inline=MathInlineParser())
    parser.block.rules = ["fenced_code"]
    parser.inline.rules = ["codespan", "block_math_tex", "inline_math_tex", "latex_environment"]
    parser.inline.specification["inline_math_tex"] = _FORMULA_NOT_PRICE
    return parser


@lru_cache(maxsize=1024)
def _common_prose(source: str) -> Markup:
    return _prose(source, {})


def _prose(source: str, attachments: dict[str, dict[str, str]]) -> Markup:
    return cleaned(_MathsRenderer(attachments).to_html(source))


@lru_cache(maxsize=4096)
def _coloured(source: str) -> Markup:
    def span(token: re.Match[str]) -> str:
        kind = token.lastgroup or _WORDS.get(token[0])
        return f'<span class="{kind}">{token[0]}</span>' if kind else token[0]

    spans = _TOKEN.sub(span, html.escape(source.removesuffix("\n"), quote=False))
    return Markup(f'<div class="highlight">{_LISTING}{spans}</pre></div>')


def _with_pictures(clean: Markup, files: Files) -> Markup:
    """Puts in each picture that is named as a file, or says why it is not there."""
    room = MAX_PICTURE_CHARS

    def embedded(img: re.Match[str]) -> str:
        nonlocal room
        source = _SOURCE.search(img[0])
        name = normpath(unquote(source[1])) if source else ""
        content = files(name) if source else None
        if not source or content is None:
            return missing_picture(name)
        room -= len(content) * 4 // 3
        if len(content) > MAX_FILE_BYTES or room < 0:
            return missing_picture(name, is_too_large=True)
        mime = "image/webp" if name.lower().endswith(".webp") else mimetypes.guess_type(name)[0]
        return img[0].replace(source[0], f' src="data:{mime};base64,{b64encode(content).decode()}"')

    shown, count = _NOT_EMBEDDED.subn(embedded, clean) if "<img" in clean else (clean, 0)
    return cleaned(shown) if count else clean

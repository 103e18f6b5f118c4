"""Fills the page templates and saves the pages."""

import os
import re
import stat
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape
from pygments.formatters import HtmlFormatter

from grader.files import whole

_STAMP, _STAMP_BYTES = re.compile(rb"\n<!-- (\w+) after (\d+) bytes -->\n\Z"), 200
_CODE_STYLES = {"not (prefers-color-scheme: dark)": "xcode", "(prefers-color-scheme: dark)": "github-dark"}


def write_page(file: Path, template: str, stamp: str = "", **values: object) -> None:
    """Whole, and readable by all whatever the umask: nbgrader's exchange copies a page with its mode."""
    # Piece by piece: as one string, a single formula would widen a megabyte of pictures to 4 bytes each.
    pieces = _environment().get_template(template).generate(values)
    page = b"".join(
        piece.encode(errors="replace") for piece in pieces
    )  # JSON can hold half a surrogate pair.
    if stamp:
        page += f"\n<!-- {stamp} after {len(page)} bytes -->\n".encode()
    with whole(file) as draft:
        draft.write_bytes(page)
        draft.chmod(0o644)


def stamp_on(file: Path) -> str:
    """The stamp that `write_page` was given. Empty if the page is missing, damaged or not readable."""
    try:
        with file.open("rb") as opened:
            status = os.fstat(opened.fileno())
            start = opened.seek(max(status.st_size - _STAMP_BYTES, 0))
            found = _STAMP.search(opened.read())
    except OSError:
        return ""
    is_sound = found and start + found.start() == int(found[2]) and status.st_mode & stat.S_IROTH
    return found[1].decode() if found and is_sound else ""


@cache
def notebook_css() -> Markup:
    """The rules for what `cell_html` and `comment_html` make, inside an element of the class `notebook`."""
    rules = [(Path(__file__).parent / "templates" / "notebook.css").read_text("utf-8")]
    for query, style in _CODE_STYLES.items():
        colours = HtmlFormatter(style=style).get_token_style_defs(".highlight")
        rules.append(f"@media {query} {{ {' '.join(rule.partition(' /*')[0] for rule in colours)} }}")
    return Markup("\n".join(rules))


def points(value: float) -> str:
    return f"{round(value, 2):g}"


def code_spans(text: str) -> Markup:
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("grader.pages"),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"points": points, "code_spans": code_spans}
    environment.globals["notebook_css"] = notebook_css
    return environment

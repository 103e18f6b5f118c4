"""Fills the page templates and saves the pages."""

import re
from contextlib import suppress
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape
from pygments.formatters import HtmlFormatter


def write_page(file: Path, template: str, **values: object) -> None:
    page = _environment().get_template(template).render(values)
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{file.name}.part")
    draft.write_text(page, "utf-8", errors="replace")  # JSON can hold half a surrogate pair.
    with suppress(OSError):
        file.chmod(0o644)  # nbgrader leaves read-only files, which Windows will not replace.
    draft.replace(file)


def points(value: float) -> str:
    return f"{round(value, 2):g}"


def _code_spans(text: str) -> Markup:
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("grader.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"points": points, "code_spans": _code_spans}
    environment.globals["code_colours"] = {
        scheme: Markup("\n".join(HtmlFormatter(style=style).get_token_style_defs(".highlight")))
        for scheme, style in (("light", "default"), ("dark", "github-dark"))
    }
    return environment

"""Fills the page templates and saves the pages."""

import os
import re
import stat
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from grader.files import whole
from grader.messages import current_language, tr, trn
from grader.pages.rendering import code_spans, comment_html, notebook_css
from grader.pages.verdicts import exercise_name
from grader.record.lateness import clock

_STAMP, _STAMP_BYTES = re.compile(rb"\n<!-- (\w+) after (\d+) bytes -->\n\Z"), 200


def fill_page(template: str, **values: object) -> bytes:
    # Piece by piece: as one string, a single formula would widen a megabyte of pictures to 4 bytes each.
    pieces = _environment().get_template(template).generate(values)
    return b"".join([piece.encode("utf-8", "replace") for piece in pieces])  # JSON can hold half an emoji.


def write_page(file: Path, page: bytes, stamp: str = "") -> None:
    """Save a page, readable by all whatever the umask: nbgrader's exchange copies it with its mode."""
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


def points(value: float) -> str:
    return f"{round(value, 2):g}"


def out_of(score: float, most: float) -> str:
    return tr("{score} of {most}", score=points(score), most=points(most))


def equip(environment: Environment) -> None:
    """Give a Jinja environment our filters, and `{% trans %}` in the reader's language."""
    environment.add_extension("jinja2.ext.i18n")
    environment.install_gettext_callables(tr, trn, newstyle=True)  # type: ignore[attr-defined]
    environment.policies["ext.i18n.trimmed"] = True
    environment.undefined, environment.trim_blocks, environment.lstrip_blocks = StrictUndefined, True, True
    environment.filters |= {
        "points": points,
        "code_spans": code_spans,
        "typed": comment_html,
        "exercise": exercise_name,
        "clock": clock,
    }
    environment.globals |= {"notebook_css": notebook_css, "language": current_language, "out_of": out_of}


@cache
def _environment() -> Environment:
    environment = Environment(loader=PackageLoader("grader.pages"), autoescape=True, auto_reload=False)
    equip(environment)
    return environment

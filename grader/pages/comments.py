"""What a marker typed into a plain box, as HTML that reads the same.

This is not Markdown, which would take `a**2 + b**2` for bold text and join indented lines. Only code and
formulas, which the marker set off on purpose, are drawn.
"""

import re
from functools import lru_cache

from markupsafe import Markup, escape

from grader.notebook.markup import MAX_MARKDOWN_CHARS, encodable
from grader.pages.cell_html import cleaned, code_html
from grader.pages.maths import mathml

_SET_OFF = re.compile(
    r"""
    ^[ ]*```[\w+-]*[ ]*\n (?P<listing>.*?) \n[ ]*```[ ]*$\n?
    | (?<!`)(?P<ticks>`{1,3})(?!`) (?P<code>[^\n]*?[^`\n]) (?P=ticks)(?!`)
    | (?P<dollar>\\\$)
    | \$\$ (?P<display>[^$]+) \$\$\n?
    | \\\[ (?P<bracketed>.+?) \\\]\n?
    | (?P<environment>\\begin\{(?P<name>[a-z]+\*?)\}.*?\\end\{(?P=name)\})\n?
    | \\\( (?P<parenthesised>.+?) \\\)
    # Prices ("$5 and $10", "$5-$10", "5$/10$") have a space, a digit or a word where a formula has none.
    | (?<![\d$])\$ (?!\d[^$\\\n]*[ ][a-z]{2,}[ ]) (?P<inline>(?![\s$])[^$`\n]*[^\s$`\\/:(]) \$(?!\d)
    | \$[ ] (?P<spaced>(?=[^$\n]*[\\^_])[^$`\n]+) [ ]\$(?![ ]?\d)
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


@lru_cache(maxsize=1024)  # A rubric's items, and comments that are reused, reach much of the class.
def comment_html(comment: str) -> Markup:
    """One `div.typed`, whose line breaks and spaces `notebook.css` keeps. Empty for an empty comment."""
    text = encodable(comment).replace("\r\n", "\n").strip("\n").rstrip()
    parts, reached = [], 0
    for found in _SET_OFF.finditer(text[:MAX_MARKDOWN_CHARS]):
        parts += [escape(text[reached : found.start()]), _drawn(found)]
        reached = found.end()
    parts.append(escape(text[reached:]))
    return Markup('<div class="typed">{}</div>').format(Markup().join(parts)) if text else Markup()


def _drawn(found: re.Match[str]) -> Markup:
    if found["listing"] is not None:
        return code_html(found["listing"])
    if found["code"]:
        return Markup("<code>{}</code>").format(found["code"])
    if found["dollar"]:
        return Markup("$")
    display = found["display"] or found["bracketed"] or found["environment"]
    tex = display or found["parenthesised"] or found["inline"] or found["spaced"]
    # To TeX, the rest of "50% of n" is a remark, and vanishes.
    return cleaned(mathml(re.sub(r"(?<!\\)%", r"\\%", tex), block=bool(display)))

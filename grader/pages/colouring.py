"""Python in Pygments' colours. Its own lexer would take half the time of a feedback page."""

import html
import keyword
import re

# The groups are named for Pygments' classes: comment, string, function or class, keyword, number.
_TOKEN = re.compile(
    rf"""
    (?P<c1>\#[^\n]*)
    | (?P<s>"{{3}}(?:\\.|[^\\])*?(?:"{{3}}|\Z) | '{{3}}(?:\\.|[^\\])*?(?:'{{3}}|\Z)
           | "(?:\\.|[^"\\\n])*"? | '(?:\\.|[^'\\\n])*'?)
    | \b(?: (?P<nf>(?:(?<=\bdef[ ])|(?<=\bclass[ ]))\w+)
          | (?P<k>(?:{"|".join(keyword.kwlist)})\b)
          | (?P<m>\d[\w.]*(?:(?<=e)-\d+)?) )
    """,
    re.VERBOSE | re.DOTALL,
)


def coloured(source: str) -> str:
    """Escaped text and spans. Code that is broken, or not Python, keeps every character too."""
    return _TOKEN.sub(
        lambda found: f'<span class="{found.lastgroup}">{found[0]}</span>', html.escape(source, quote=False)
    )

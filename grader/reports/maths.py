"""TeX to MathML, which browsers draw without a script or the network."""

import html

from latex2mathml.converter import convert

MAX_FORMULA_CHARS = 5_000

_LAYOUT = "accent accentunder columnalign columnlines columnspacing depth display displaystyle fence form "
_LAYOUT += (
    "height largeop linethickness lspace mathvariant maxsize minsize movablelimits notation rowspacing "
)
_LAYOUT += "rspace scriptlevel separator stretchy width"
_TAGS = "math menclose mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow mspace "
_TAGS += "msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"
MATHML = {tag: set(_LAYOUT.split()) for tag in _TAGS.split()}


def mathml(tex: str, block: bool) -> str:
    """Not yet cleaned. TeX that cannot be converted is shown as it was typed."""
    if len(tex) <= MAX_FORMULA_CHARS:
        try:
            return convert(tex, display="block" if block else "inline")
        except Exception:  # The converter has a dozen errors with no common base, and lets others through.
            pass
    return f"<code>{html.escape(tex)}</code>"

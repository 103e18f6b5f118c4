"""TeX to MathML, which browsers draw without a script or the network."""

import html
import re
import unicodedata
from contextlib import suppress
from functools import lru_cache
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

MAX_FORMULA_CHARS = 5_000

_LAYOUT = """accent accentunder columnalign columnlines columnspacing depth display displaystyle fence form
    height largeop linebreak linethickness lspace mathvariant maxsize minsize movablelimits notation
    rowspacing rspace scriptlevel separator stretchy width"""
_TAGS = """math menclose mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow mspace
    msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"""
MATHML = {tag: set(_LAYOUT.split()) for tag in _TAGS.split()} | {"math": {"display", "tabindex"}}

_REWRITES = (
    (re.compile(r"\\(begin|end)\{(?:aligned|align|eqnarray\*?)\}"), r"\\\1{align*}"),
    (re.compile(r"\\(begin|end)\{(?:gathered|gather\*?)\}"), r"\\\1{matrix}"),
    (re.compile(r"\\label\{[^{}]*\}|\\nonumber|\\notag"), ""),
)
_OPERATORS = {"~": "∼", "*": "∗"}
_ACCENTS = {"^": "ˆ", "~": "˜"}
_THIN_SPACE = "0.167em"


def mathml(tex: str, block: bool) -> str:
    """Not yet cleaned. TeX that cannot be converted is shown as it was typed."""
    converted = _converted(tex, block) if len(tex) <= MAX_FORMULA_CHARS else None
    return converted or f"<code>{html.escape(tex)}</code>"


@lru_cache(maxsize=1024)
def _converted(tex: str, block: bool) -> str | None:
    for pattern, replacement in _REWRITES:
        tex = pattern.sub(replacement, tex)
    try:
        formula = convert_to_element(tex, display="block" if block else "inline")
        for element in list(formula.iter()):
            element.text = html.unescape(element.text or "")
        for element in list(formula.iter()):
            _for_browsers(element)
        if block:
            formula.set("tabindex", "0")  # It scrolls on a narrow screen, by keyboard too.
        return tostring(formula, "unicode", short_empty_elements=False)
    except Exception:  # The converter has a dozen errors with no common base, and lets others through.
        return None


def _for_browsers(element: Element) -> None:
    """Browsers implement MathML Core, which leaves alphabets and the space round a function to the author."""
    text, variant = element.text or "", element.get("mathvariant", "normal")
    if variant != "normal":
        element.text = "".join(_styled(character, variant) for character in text)
    elif element.tag in ("mi", "mo") and text in _OPERATORS:
        element.tag, element.text = "mo", _OPERATORS[text]
    elif element.tag == "mo" and text in ("/", "|", "‖"):
        element.attrib |= {"lspace": "0", "rspace": "0", "stretchy": element.get("fence", "false")}
    elif element.tag in ("mi", "mo") and len(text) > 1 and text.isalpha():
        element.tag = "mo"
        element.attrib |= {"lspace": _THIN_SPACE, "rspace": _THIN_SPACE}
    elif element.tag == "mover" and element[-1].text in _ACCENTS:
        element.set("accent", "true")
        element[-1].text = _ACCENTS[element[-1].text]
    elif element.tag == "mfrac" and len(element) != 2:
        raise ValueError("A fraction needs two parts.")


def _styled(character: str, variant: str) -> str:
    style = variant.upper().replace("BOLD-", "BOLD ").replace("-ITALIC", " ITALIC")
    letter = re.sub(r"^(LATIN|GREEK) |LETTER ", "", unicodedata.name(character, ""))
    # The commonest, such as the real numbers' R, are older than Unicode's mathematical block.
    for name in (f"MATHEMATICAL {style} {letter}", f"{style} {letter}"):
        with suppress(KeyError):
            return unicodedata.lookup(name)
    return character

"""A question's model answer and marking scheme, read from its cell in the source.

The scheme stands between nbgrader's own delimiters, in a manually graded answer or task cell:

    === BEGIN MARK SCHEME ===
    - 1: Says that the loss is at the noise floor.
    - 0.5: Asks for more data.
    === END MARK SCHEME ===
"""

import re
from dataclasses import dataclass

from nbformat import NotebookNode

from grader.notebook.cells import is_answer

_REGION = re.compile(r"^.*BEGIN MARK SCHEME.*\n?((?s:.*?))(?:^.*END MARK SCHEME.*\n?|\Z)", re.MULTILINE)
_SOLUTION_DELIMITER = re.compile(r"^.*(?:BEGIN|END) SOLUTION.*\n?", re.MULTILINE)

_WORDS = {"half a": 0.5, "half": 0.5, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_FRACTIONS = {"½": 0.5, "¼": 0.25, "¾": 0.75}
_DIGITS = r"[-+−]?(?:\d+/[1-9]\d*|\d*[½¼¾]|\d*[.,]\d+|\d+)"
_UNIT = r"(?:(?:points?|pts?|marks?|p)\b\.?|分)"
_WITH_UNIT = rf"(?P<points>{_DIGITS}|\b(?:{'|'.join(_WORDS)})(?= ))\s*{_UNIT}"
_BARE = rf"(?P<points>{_DIGITS})"
_OPEN, _CLOSE, _BREAK = r"[(\[（]\s*", r"\s*[)\]）]", r"(?:[:：=|\t–—]|-+\s)"
_TEXT = r"(?P<text>.*\w.*?)"
# The surest first, since an item's text may itself begin or end with a number.
_LAYOUTS = [
    re.compile(layout, re.IGNORECASE)
    for layout in (
        rf"[*_]*{_BARE}[*_]*\s*{_BREAK}(?:\*\*)?\s*{_TEXT}",
        rf"{_TEXT}\s*[*_]*{_OPEN}{_WITH_UNIT}{_CLOSE}[*_.。]*",
        rf"[*_]*(?:{_OPEN})?{_WITH_UNIT}(?:{_CLOSE})?[*_]*\s*(?:{_BREAK}|,)?(?:\*\*)?\s*{_TEXT}",
        rf"{_TEXT}\s*(?:{_BREAK}|[,，])\s*[*_]*{_WITH_UNIT}[*_.。]*",
        rf"[*_]*{_OPEN}{_BARE}{_CLOSE}[*_]*\s*{_BREAK}?\s*{_TEXT}",
        rf"(?=[-+−]){_BARE}\s+{_TEXT}",
        rf"{_TEXT}\s+{_OPEN}{_BARE}{_CLOSE}\.?",
        rf"{_TEXT}\s*[:：|\t]\s*{_BARE}",
    )
]
_BULLET = re.compile(r"[-*+•–]\s+|•|(?:\d+|[a-z])[.)]\s+|\d+、|\(\d+\)\s+(?=.*\d\s*" + _UNIT + ")")
_TOTAL = re.compile(r"[*_]*(?:total|max|maximum|sum|总分|共|合计)[*_\s]*", re.IGNORECASE)
_TABLE_RULE = re.compile(r"[-|: ]+")


@dataclass(frozen=True)
class SchemeItem:
    points: float  # Negative for a deduction.
    text: str


@dataclass(frozen=True)
class Scheme:
    answer: str
    items: tuple[SchemeItem, ...]
    notes: tuple[str, ...]  # Whatever the scheme says beside its items, so that none of it is lost.


def scheme_of(cell: NotebookNode) -> Scheme:
    """A cell without a scheme has no items. A task has no model answer, since its text is the question."""
    items, notes = [], []
    for region in _REGION.findall(cell.source):
        for entry in _entries(region, commented=cell.cell_type == "code"):
            if item := _item(entry):
                items.append(item)
            else:
                notes.append(entry)
    answer = model_answer(cell.source) if is_answer(cell) else ""
    return Scheme(answer, tuple(items), tuple(notes))


def model_answer(source: str) -> str:
    """An answer cell's text without the scheme and without nbgrader's delimiters."""
    return _SOLUTION_DELIMITER.sub("", _REGION.sub("", source)).strip("\r\n").rstrip()


def _entries(region: str, commented: bool) -> list[str]:
    """The entries of the list, each on one line and without its bullet."""
    entries: list[str] = []
    is_open = False
    for line in region.splitlines():
        line = (re.sub(r"^\s*#+ ?", "", line) if commented else line).rstrip()
        text = line.lstrip()
        if not text or _TABLE_RULE.fullmatch(text):
            is_open = False
        elif bullet := _BULLET.match(text):
            entries.append(text[bullet.end() :])
            is_open = True
        elif is_open and (line != text or not (_layout(text) or text.startswith("|"))):
            entries[-1] += f" {text}"
        else:
            entries.append(text.strip("| "))
    return entries


def _layout(entry: str) -> re.Match[str] | None:
    return next(filter(None, (layout.fullmatch(entry) for layout in _LAYOUTS)), None)


def _item(entry: str) -> SchemeItem | None:
    found = _layout(entry)
    if not found or _TOTAL.fullmatch(text := found["text"].strip(" |:：")):
        return None
    return SchemeItem(_number(found["points"]), text)


def _number(text: str) -> float:
    if text.lower() in _WORDS:
        return float(_WORDS[text.lower()])
    sign, digits = -1 if text[0] in "-−" else 1, text.lstrip("-+−").replace(",", ".")
    if digits[-1] in _FRACTIONS:
        return sign * (float(digits[:-1] or 0) + _FRACTIONS[digits[-1]])
    above, _, below = digits.partition("/")
    return sign * float(above) / float(below or 1)

"""A notebook's score by exercise, for a person and for a CI service."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader.engine.results import CellState

_MARKS = {"right": "✓", "partly right": "◐", "wrong": "✗", "not attempted": "○", "recorded": "●"}
# Terminal colours, and what XML 1.0 cannot hold even escaped.
_UNPRINTABLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Mark:
    name: str
    state: CellState
    score: float
    points: float
    message: str = ""
    stopped: bool = False  # By the time limit.
    extra: bool = False  # Its points add nothing to the maximum.

    @property
    def is_lacking(self) -> bool:
        return self.state not in ("right", "recorded") and not self.extra


@dataclass(frozen=True)
class Scorecard:
    file: Path
    marks: tuple[Mark, ...] = ()
    warnings: tuple[str, ...] = ()
    problem: str = ""  # Why the notebook has no score.

    @property
    def score(self) -> float:
        return sum(mark.score for mark in self.marks)

    @property
    def points(self) -> float:
        return sum(mark.points for mark in self.marks if not mark.extra and mark.state != "recorded")

    @property
    def percent(self) -> float:
        if not self.points:
            return 100 * (not any(mark.is_lacking for mark in self.marks))
        return round(100 * self.score / self.points, 9)


def as_text(card: Scorecard) -> str:
    lines = [str(card.file)]
    width = max(len(mark.name) for mark in card.marks)
    for mark in card.marks:
        lines.append(f"  {_MARKS[mark.state]} {mark.name:{width}}  {_standing(mark)}")
        lines += textwrap.indent(mark.message, " " * 6).splitlines()
    lines += [
        textwrap.fill(f"! {each}", 104, initial_indent="  ", subsequent_indent="    ", break_long_words=False)
        for each in card.warnings
    ]
    # Rounded down, so that 100% means everything.
    lines.append(
        f"Score: {card.score:g} of {card.points:g} ({int(card.percent)}%), without the written answers."
    )
    return _plain("\n".join(lines))


def as_junit(cards: Sequence[Scorecard]) -> bytes:
    """A suite for each notebook, and a case for each exercise."""
    root = Element("testsuites", name="grader validate")
    for card in cards:
        name = _plain(card.file.as_posix())
        suite = SubElement(root, "testsuite", name=name)
        if card.problem:
            case = SubElement(suite, "testcase", classname=name, name="notebook")
            SubElement(case, "error", message=_plain(card.problem))
        else:
            properties = SubElement(suite, "properties")
            SubElement(properties, "property", name="score", value=f"{card.score:g}")
            SubElement(properties, "property", name="max_score", value=f"{card.points:g}")
        for mark in card.marks:
            case = SubElement(suite, "testcase", classname=name, name=_plain(mark.name))
            if mark.is_lacking:
                summary = f"{mark.state}: {mark.score:g} of {mark.points:g}"
                SubElement(case, "failure", message=summary, type=mark.state).text = _plain(mark.message)
        if card.warnings:
            SubElement(suite, "system-out").text = _plain("\n".join(card.warnings))
    for element in (root, *root):
        for count, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            element.set(count, str(len(element.findall(f".//{tag}"))))
    indent(root)
    return tostring(root, encoding="utf-8", xml_declaration=True)


def _standing(mark: Mark) -> str:
    if mark.state == "recorded":
        return f"recorded; worth {mark.points:g} more, and not in this score"
    remarks = "  extra credit" * mark.extra + "  not attempted" * (mark.state == "not attempted")
    return f"{mark.score:g} of {mark.points:g}{remarks}"


def _plain(text: str) -> str:
    return _UNPRINTABLE.sub("", text)

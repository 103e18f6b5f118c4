"""A notebook's score by exercise, for a person and for a CI service."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader.engine.results import CellState
from grader.messages import tr

_SIGNS = {
    "right": "✓",
    "partly right": "◐",
    "wrong": "✗",
    "not attempted": "○",
    "recorded": "●",
    "waiting": "…",
}
# Terminal colours, and what XML 1.0 cannot hold even escaped.
_UNPRINTABLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class ExerciseScore:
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
    rows: tuple[ExerciseScore, ...] = ()
    warnings: tuple[str, ...] = ()
    problem: str = ""  # Why the notebook has no score.

    @property
    def score(self) -> float:
        return sum(row.score for row in self.rows)

    @property
    def points(self) -> float:
        return sum(row.points for row in self.rows if not row.extra and row.state != "recorded")

    @property
    def percent(self) -> float:
        if not self.points:
            return 100 * (not any(row.is_lacking for row in self.rows))
        return round(100 * self.score / self.points, 9)


def as_text(card: Scorecard) -> str:
    lines = [str(card.file)]
    width = max(len(row.name) for row in card.rows)
    for row in card.rows:
        lines.append(f"  {_SIGNS[row.state]} {row.name:{width}}  {_points(row)}")
        lines += textwrap.indent(row.message, " " * 6).splitlines()
    lines += [
        textwrap.fill(
            f"! {warning}", 104, initial_indent="  ", subsequent_indent="    ", break_long_words=False
        )
        for warning in card.warnings
    ]
    # Rounded down, so that 100% means everything.
    lines.append(
        tr(
            "Score: {score:g} of {points:g} ({percent}%), without the written answers.",
            score=card.score,
            points=card.points,
            percent=int(card.percent),
        )
    )
    if waiting := sum(row.points for row in card.rows if row.state == "waiting"):
        lines.append(tr("Checks worth {points:g} more wait for an earlier exercise.", points=waiting))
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
        for row in card.rows:
            case = SubElement(suite, "testcase", classname=name, name=_plain(row.name))
            if row.is_lacking:
                summary = f"{row.state}: {row.score:g} of {row.points:g}"
                SubElement(case, "failure", message=summary, type=row.state).text = _plain(row.message)
        if card.warnings:
            SubElement(suite, "system-out").text = _plain("\n".join(card.warnings))
    for element in (root, *root):
        for count, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            element.set(count, str(len(element.findall(f".//{tag}"))))
    indent(root)
    return tostring(root, encoding="utf-8", xml_declaration=True)


def _points(row: ExerciseScore) -> str:
    if row.state == "recorded":
        return tr("recorded; worth {points:g} more, and not in this score", points=row.points)
    parts = [tr("{score:g} of {points:g}", score=row.score, points=row.points)]
    if row.extra:
        parts.append(tr("extra credit"))
    if row.state in ("not attempted", "waiting"):
        parts.append(tr("waiting") if row.state == "waiting" else tr("not attempted"))
    return "  ".join(parts)


def _plain(text: str) -> str:
    return _UNPRINTABLE.sub("", text)

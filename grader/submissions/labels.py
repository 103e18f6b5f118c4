"""The file names in Canvas and Moodle downloads.

Canvas (lib/content_zipper.rb):      {name}_[LATE_]{user id}_{attachment id}_{file name}
                                     {name}_[LATE_]{user id}_text.html, or _link.html
                                     [LATE_]anon_{anonymous id}_... when marking is anonymous
Moodle (mod/assign/classes/downloader.php): {full name}_{participant id}_assignsubmission_{kind}, as a
                                     folder or followed by _{file name}
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from statistics import median

from grader.submissions.model import Lms

_MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<id>[0-9]+))?_assignsubmission_[a-z0-9]+(?:_(?P<file>.*))?")
_CANVAS_TAIL = r"(?:(?P<attachment>[0-9]{1,20})_(?=.)|(?=(?:text|link)\.html$))"
_CANVAS_IDS = re.compile(r"(?=(?P<ids>_(?P<late>LATE_)?(?P<id>[1-9][0-9]*)_" + _CANVAS_TAIL + "))")
_CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<id>anon_(?![0-9]+_)[A-Za-z0-9]{5})_" + _CANVAS_TAIL)


@dataclass(frozen=True)
class Label:
    """What an LMS wrote into the name of a file or folder."""

    lms: Lms
    student: str
    name: str | None
    file: str  # the student's own name for the file; empty for a Moodle folder
    late: bool = False
    attachment: int = 0  # Canvas counts up, so the highest is the latest


def read_labels(names: Collection[str]) -> dict[str, Label]:
    """The labels of those names that have one. Names are read together, since one alone can be ambiguous."""
    moodle = {
        name: Label("moodle", match["id"] or match["name"], match["name"], match["file"] or "")
        for name in names
        if (match := _MOODLE.fullmatch(name))
    }
    return moodle | _canvas_labels([name for name in names if name not in moodle])


def _canvas_labels(names: Collection[str]) -> dict[str, Label]:
    readings = {name: found for name in names if (found := _canvas_readings(name))}
    if not readings:
        return {}
    # In team_2_4417_9001_hw.ipynb either pair of numbers could be the ids: take the pair that looks most
    # like the ids of the classmates.
    plain = [found[0] for found in readings.values() if len(found) == 1]
    plain = plain or [max(found, key=lambda label: min(*_digits(label), 3)) for found in readings.values()]
    usual = [median(lengths) for lengths in zip(*map(_digits, plain), strict=True)]

    def oddness(label: Label) -> float:
        return sum(abs(length - norm) for length, norm in zip(_digits(label), usual, strict=True))

    labels = {name: min(found, key=oddness) for name, found in readings.items()}
    return labels if _could_be_canvas(list(labels.values())) else {}


def _canvas_readings(name: str) -> list[Label]:
    if match := _CANVAS_ANONYMOUS.match(name):
        return [_canvas_label(match, None, name[match.end() :])]
    found: list[Label] = []
    for match in _CANVAS_IDS.finditer(name):
        label = _canvas_label(match, name[: match.start()], name[match.end("ids") :])
        if label.late and not found:
            return [label]
        found.append(label)
    return found


def _canvas_label(match: re.Match[str], name: str | None, file: str) -> Label:
    return Label("canvas", match["id"], name, file, bool(match["late"]), int(match["attachment"] or 0))


def _digits(label: Label) -> tuple[int, int]:
    return len(label.student), len(str(label.attachment))


def _could_be_canvas(labels: list[Label]) -> bool:
    """False for hw_1_2_ada.ipynb beside hw_1_3_bo.ipynb, which would make one student of two."""
    if len({(label.name, label.student) for label in labels}) > 1:
        return len({label.student for label in labels}) > 1
    if len({bare_name(label.file) for label in labels}) == 1:
        return True
    attachments = {label.attachment for label in labels}
    return len(attachments) == len(labels) and min(*_digits(labels[0])) > 2


def stem_of(name: str) -> str:
    """A file's name without its endings: hw.ipynb.json gives hw, and j.doe.zip gives j.doe."""
    return re.sub(r"(?i)(\.(ipynb|json|txt|zip))+$", "", name) or name


def bare_name(name: str) -> str:
    """The stem without the number that browsers, Jupyter and Canvas add to a repeated name."""
    return re.sub(r"( ?\([0-9]+\)|-(Copy)?[0-9]{1,2})$", "", stem_of(name))

"""Canvas.

Its download (lib/content_zipper.rb) holds each student's current attempt, with no time. A group's
files come under the group's name and one member's id.

    {name}_[LATE_]{user id}_{attachment id}_{file name}
    {name}_[LATE_]{user id}_text.html, or _link.html
    [LATE_]anon_{anonymous id}_...                          when marking is anonymous
"""

import re
from statistics import median

from grader.notebook.names import bare_name
from grader.submissions.labels import Label, Names

NAME = "canvas"

_TAIL = r"(?:(?P<attachment>[0-9]{1,18})_(?=.)|(?=(?:text|link)\.html$))"
_IDS = re.compile(r"(?=(?P<ids>_(?P<late>LATE_)?(?P<id>[1-9][0-9]*)_" + _TAIL + "))")
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<id>anon_(?![0-9]+_)[A-Za-z0-9]{5})_" + _TAIL)


def read_labels(names: Names) -> dict[str, Label]:
    readings = {name: found for name in names if (found := _readings(name))}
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


def _readings(name: str) -> list[Label]:
    if match := _ANONYMOUS.match(name):
        return [_label(match, None, name[match.end() :])]
    found: list[Label] = []
    for match in _IDS.finditer(name):
        label = _label(match, name[: match.start()], name[match.end("ids") :])
        if label.late and not found:
            return [label]
        found.append(label)
    return found


def _label(match: re.Match[str], name: str | None, file: str) -> Label:
    return Label(NAME, match["id"], name, file, bool(match["late"]), int(match["attachment"] or 0))


def _digits(label: Label) -> tuple[int, int]:
    return len(label.student), len(str(label.attachment))


def _could_be_canvas(labels: list[Label]) -> bool:
    """False for hw_1_2_ada.ipynb beside hw_1_3_bo.ipynb, which would make one student of two."""
    if len({(label.name, label.student) for label in labels}) > 1:
        return len({label.student for label in labels}) > 1
    if len({bare_name(label.file) for label in labels}) == 1:
        return True
    attachments = {label.attachment for label in labels}
    return len(attachments) == len(labels) and len(labels[0].student) > 1 and _digits(labels[0])[1] > 2

"""Blackboard Learn.

Its download can hold every attempt. A group's files come under the group's name.

    {assignment}_{username}_attempt_{YYYY-MM-DD-HH-MM-SS}_{file name}
    {assignment}_{username}_attempt_{YYYY-MM-DD-HH-MM-SS}.txt       a receipt, which begins:

    Name: {full name} ({username})
    Assignment: {assignment}
    Date Submitted: Wednesday, January 20, 2027 10:00:00 AM EST
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from os.path import commonprefix
from pathlib import Path

from grader.submissions.labels import Label, Names

NAME = "blackboard"

# The word for "attempt" is in the teacher's language.
_NAME = re.compile(
    r"(?P<head>.+?_.+?)_[^\W\d_]+_(?P<clock>[0-9]{4}(?:-[0-9]{2}){5})(?:_(?P<file>.+)|(?P<receipt>\.txt))"
)
_SIGNED = re.compile(r"[^:：]*[:：]\s*(?P<name>.*?)\s*(?:\((?P<username>[^()]+)\))?\s*")
_DATED = re.compile(r".*?(?P<hour>[0-9]{1,2}):(?P<rest>[0-9]{2}:[0-9]{2}).* (?P<zone>[A-Z]{3,5})\s*")


def read_labels(names: Names) -> dict[str, Label]:
    matches = {name: match for name in names if (match := _NAME.fullmatch(name))}
    receipts = {name: _first_lines(names[name]) for name, match in matches.items() if match["receipt"]}
    if not (receipts or any("_attempt_" in name for name in matches)):
        return {}
    signed = {
        matches[name]["head"]: line
        for name, lines in receipts.items()
        if (line := _SIGNED.fullmatch(lines[0]))
    }
    title = _title({match["head"] for match in matches.values()}, signed)
    labels = {}
    for name, match in matches.items():
        with suppress(ValueError):
            clock, head = datetime.strptime(match["clock"], "%Y-%m-%d-%H-%M-%S"), match["head"]
            labels[name] = Label(
                NAME,
                head.removeprefix(title) if head.startswith(title) else head.rpartition("_")[2],
                signed[head]["name"] if head in signed else None,
                match["file"] or "",
                clock=clock,
                zone=_zone(receipts[name][2], clock) if name in receipts else "",
                is_receipt=name in receipts,
            )
    return labels


def _title(heads: set[str], signed: Mapping[str, re.Match[str]]) -> str:
    """The assignment's title and the underscore after it. Title and username may both hold underscores."""
    for head, line in signed.items():
        if head.endswith(f"_{line['username'] or line['name']}"):
            return head.removesuffix(line["username"] or line["name"])
    shared = commonprefix(list(heads))
    return shared[: shared.rfind("_") + 1] or "_"


def _first_lines(receipt: Path | None) -> list[str]:
    if receipt is None:
        return [""] * 3
    with receipt.open(encoding="utf-8-sig", errors="replace") as text:
        return [text.readline(500).strip() for _ in range(3)]


def _zone(line: str, clock: datetime) -> str:
    """The receipt's zone, if its time is the one in the name."""
    dated = _DATED.fullmatch(line)
    is_same = dated and (int(dated["hour"]) % 12, dated["rest"]) == (clock.hour % 12, f"{clock:%M:%S}")
    return dated["zone"] if dated and is_same else ""

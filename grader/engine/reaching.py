"""Answers that reach for a check's reference or oracle. They give right values, so a person must look."""

import re
from collections.abc import Iterable

from grader.engine import wordings
from grader.engine.signals import REACHED
from grader.notebook.notes import Note
from grader.runner import Outcome

KIND = "reaches-for-check"

_INNER_PARTS = "engine|catalogue|loading|references|assessing|remote|probing|judging|repairs|guards|tutor"
_WAYS_IN = re.compile(
    rf"\bgrader\s*[./\\]\s*(?:checks\s*[./\\]\s*)?(?:{_INNER_PARTS})\b"
    rf"|\bfrom\s+grader(?:\.checks)?\s+import\b[\w \t,(]*?\b(?:{_INNER_PARTS})\b"
    r"|\b(?:course_checks|_getframe|_current_frames|currentframe|inspect\.stack|walk_stack|f_back|f_locals"
    r"|f_globals|tb_frame|get_objects|get_referrers|get_referents|__globals__|__closure__|getclosurevars)\b"
)
_COMMENT_LINE = re.compile(r"^[ \t]*#.*", re.MULTILINE)


def reaching(theirs: Iterable[str], given: str, outcomes: Iterable[Outcome]) -> list[Note]:
    """From the student's code as text, less what the teacher's own uses, and from what their kernel saw."""
    code = _COMMENT_LINE.sub("", "\n".join(theirs))
    named = [f"`{each}`" for each in _WAYS_IN.findall(code) if each not in given]
    reports = [each for outcome in outcomes for each in outcome.data if each.startswith(REACHED)]
    ways = list(dict.fromkeys([*named, *(f"`{each.removeprefix(REACHED)[:80]}`" for each in reports)]))
    if not ways:
        return []
    return [Note(wordings.REACHES_FOR_CHECK(ways=", ".join(ways[:4])), review=True, kind=KIND)]

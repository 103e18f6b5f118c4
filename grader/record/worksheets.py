"""What follows from an assignment's worksheets: which is the later, and each student's own deadline."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import get_args

from grader.messages import Message
from grader.record.facts import Fact, HandIn, Order
from grader.record.lateness import OwnDeadline
from grader.record.sheet_facts import Worksheet, WorksheetRow
from grader.record.terms import Terms
from grader.submissions.zones import ZONES_APART, BadTime, to_utc


def least(orders: Iterable[Order]) -> Order:
    """A sheet is the later only if it is later than each."""
    return min(orders, key=get_args(Order).index, default="later")


def order_of(new: Worksheet, old: Worksheet) -> Order:
    """A worksheet has no date, but its zip may have, and hand-ins only get later. The signs must agree."""
    pairs = [(new.dated, old.dated)] if new.dated and old.dated else []
    for participant, row in new.rows.items():
        if (known := old.rows.get(participant)) and known.group == row.group:
            pairs.append((row.submitted or datetime.min, known.submitted or datetime.min))
    signs = {now > before for now, before in pairs if now != before}
    return "unknown" if len(signs) != 1 else "later" if True in signs else "earlier"


def order_to(sheet: Worksheet, moment: datetime) -> Order:
    """Whether the sheet was made after this moment, whatever zones its clocks are in."""
    clocks = filter(None, [sheet.dated, *(row.submitted for row in sheet.rows.values())])
    if max(clocks, default=datetime.min) > moment + ZONES_APART:
        return "later"
    return "earlier" if sheet.dated and sheet.dated < moment - ZONES_APART else "unknown"


def own_deadline(
    terms: Terms, members: Sequence[Sequence[WorksheetRow]], facts: Sequence[Fact]
) -> OwnDeadline:
    """The longest that any of a work's `members` has, each by the last of their rows."""
    if not any(members):
        stored = sorted(
            (f.time or datetime.min, f.id, f.due) for f in facts if isinstance(f, HandIn) and f.due
        )
        return OwnDeadline(stored[-1][2], max(due for *_, due in stored)) if stored else OwnDeadline()
    last = [_read(terms, rows[-1]) for rows in members if rows]
    ever = [_read(terms, row) for rows in members for row in rows]
    return OwnDeadline(
        max((due for due, _ in last if due), default=None),
        max((due for due, _ in ever if due), default=None),
        next((doubt for _, doubt in last if doubt), None),
    )


def _read(terms: Terms, row: WorksheetRow) -> tuple[datetime | None, Message | None]:
    if row.due is None:
        return None, row.due_doubt and _unreadable(row.due_doubt)
    zone = terms.lms_zone or "UTC"
    try:
        due = to_utc(row.due, row.due_zone, zone)
    except BadTime as error:
        return None, _unreadable(error.message)
    guessed = Message.of(
        "Their own deadline in the LMS names no zone, and was read as {zone}. Set c.Grader.time_zone to "
        "the zone that the LMS shows.",
        zone=zone,
    )
    return due, None if row.due_zone or terms.policy.zone else guessed


def _unreadable(cause: Message) -> Message:
    return Message.of(
        "Their own deadline in the LMS cannot be read. {cause} Mend the worksheet, and grade with it again.",
        cause=cause,
    )

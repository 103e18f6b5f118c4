"""Which of a student's hand-ins counts. Order comes from the record and the LMS, never from file times."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from grader.notebook.notes import Note
from grader.record.facts import Chosen, Details, Fact, HandIn

_RETURNED = "These files had been replaced by others, and came back in a download. Which of them count?"
_MEMBERS = "Members of the group handed in different files, and nothing shows which are the later."
_DRAFT = "The LMS has this as a draft: the student never pressed Submit."
_EMAILED = "A download came after the emailed file, which was graded. Is the download's the later?"
_SAME_TIME = "The time that was given is that of their earlier files: give the new one with --times."
_DETAILS = ("time", "late", "draft", "due", "time_doubt")


@dataclass(frozen=True)
class History:
    hand_ins: tuple[HandIn, ...]  # All that are not undone, with the details that were learned later.
    counted: HandIn | None
    notes: tuple[Note, ...]  # On why it is this one.
    in_lms: Mapping[str, HandIn]  # Each student's latest attempt there, as the downloads describe it.


def read_history(facts: Sequence[Fact], undone: Collection[int]) -> History:
    events, in_lms = _without_repeats([fact for fact in facts if getattr(fact, "intake", None) not in undone])
    details = [fact for fact in events if isinstance(fact, Details)]
    arrived: dict[str, HandIn] = {}  # As they came: a time that the teacher corrects changes no order.
    known: dict[str, HandIn] = {}
    counted: HandIn | None = None
    notes: list[Note] = []
    for fact in events:
        if isinstance(fact, Chosen) and fact.hand_in in arrived:
            counted, notes = arrived[fact.hand_in], []
        elif isinstance(fact, HandIn) and fact.key in arrived:
            arrived[fact.key] = fact
        elif isinstance(fact, HandIn):
            whole = _in_place_of(known[counted.key], fact) if counted and fact.by_hand else fact
            known[fact.key] = _with_details(whole, details)
            if counted and _may_be_older_than_email(fact, counted, arrived.values()):
                notes = [*notes, Note(_EMAILED, review=True, kind="emailed", private=True)]
            elif not counted or fact.is_emailed or not any(is_older(fact, each) for each in arrived.values()):
                if counted and counted.work != fact.work:
                    notes = _on_replacing(counted, fact, list(arrived.values()))
                counted = fact
            elif fact.work != counted.work:
                notes.append(Note("A download held older files, which do not count.", private=True))
            arrived[fact.key] = fact
    hand_in = known[counted.key] if counted else None
    notes += [Note(_DRAFT, review=True, kind="draft")] * bool(hand_in and hand_in.draft)
    return History(tuple(known.values()), hand_in, tuple(dict.fromkeys(notes)), in_lms)


def repeats(new: HandIn, old: HandIn) -> bool:
    # Format 1 kept no files of work that it could not read.
    return old.contents == (new if old.files or old.notebooks else replace(new, files={})).contents


def news_in(new: HandIn, old: HandIn) -> dict[str, Any]:
    """What a download says of the same files that an earlier one did not."""
    if _is_earlier_edition(new, old):
        return {}
    said = {name: value for name in _DETAILS if (value := getattr(new, name)) not in (None, "")}
    if old.is_time_given and not new.is_time_given:
        said = {name: value for name, value in said.items() if name not in ("time", "time_doubt")}
    return {name: value for name, value in said.items() if value != getattr(old, name)}


def _without_repeats(facts: Sequence[Fact]) -> tuple[list[Fact], dict[str, HandIn]]:
    """A download repeats the files of those who did not resubmit. That is no hand-in, only news of one."""
    events: list[Fact] = []
    latest: dict[str, HandIn] = {}
    for fact in facts:
        if isinstance(fact, Details) and fact.time:
            timed = [each for each in latest.values() if each.key == fact.hand_in]
            latest |= {each.student: replace(each, is_time_given=True) for each in timed}
        elif isinstance(fact, HandIn) and not fact.by_hand:
            old = latest.get(fact.student)
            if old and repeats(fact, old):
                news = news_in(fact, old)
                events.append(Details(hand_in=old.key, **news))
                fact = latest[fact.student] = replace(
                    old,
                    **news,
                    is_time_given=old.is_time_given or fact.is_time_given,
                    edition=max(old.edition, fact.edition),
                    sequence=max(old.sequence, fact.edition),
                )
            elif not (old and is_older(fact, old)):
                is_stale = old and fact.time and fact.time == old.time
                fact = latest[fact.student] = replace(fact, time_doubt=_SAME_TIME) if is_stale else fact
        events.append(fact)
    return events, latest


def _in_place_of(old: HandIn, new: HandIn) -> HandIn:
    """An emailed or mended file is the same submission to the LMS, and as late unless it has a time."""
    if old.lms:
        new = replace(new, lms=old.lms, lms_id=old.lms_id, name=old.name, uploads=old.uploads, due=old.due)
    if new.time or new.time_doubt:
        return new
    secret = new.exchange_secret or old.exchange_secret
    return replace(new, time=old.time, time_doubt=old.time_doubt, late=old.late, exchange_secret=secret)


def _with_details(hand_in: HandIn, details: Sequence[Details]) -> HandIn:
    for each in details:
        if each.hand_in == hand_in.key:
            said = {name: getattr(each, name) for name in _DETAILS}
            said["time_doubt"] = "" if each.time else None
            hand_in = replace(hand_in, **{name: value for name, value in said.items() if value is not None})
    return hand_in


def is_older(one: HandIn, other: HandIn) -> bool:
    """Whether that is known. What a person puts in by hand has no place in a student's order."""
    if one.student == other.student:
        if one.by_hand or other.by_hand:
            return False
        if _is_earlier_edition(one, other) or _is_earlier_edition(other, one):
            return one.edition < other.edition
    return one.time < other.time if one.time and other.time else _is_earlier_edition(one, other)


def _is_earlier_edition(one: HandIn, other: HandIn) -> bool:
    return one.lms == other.lms and 0 < one.edition < other.edition


def _may_be_older_than_email(new: HandIn, counted: HandIn, earlier: Iterable[HandIn]) -> bool:
    """The student's first download, when a file of theirs was graded before it."""
    is_first = not new.by_hand and all(each.by_hand for each in earlier)
    is_later = new.time and new.time > counted.at
    return is_first and counted.is_emailed and counted.work != new.work and not is_later


def _on_replacing(old: HandIn, new: HandIn, earlier: Sequence[HandIn]) -> list[Note]:
    notes = []
    if new.notebooks and len(new.notebooks) < len(old.notebooks):
        lacking = " and ".join(
            f"{name}.ipynb" for name in sorted(old.notebooks.keys() - new.notebooks.keys())
        )
        notes.append(Note(f"The hand-in before this one had {lacking} too.", review=True, kind="fewer"))
    if new.is_emailed or is_older(old, new):
        return notes
    if old.student != new.student:
        return [*notes, Note(_MEMBERS, review=True, kind="members")]
    if new.by_hand:
        return notes
    is_other_notebook = new.notebooks and new.notebooks != old.notebooks
    if any(repeats(new, each) or (is_other_notebook and each.notebooks == new.notebooks) for each in earlier):
        return [*notes, Note(_RETURNED, review=True, kind="returned", private=True)]
    replaced = Note("The download's files take the place of those that were put in by hand.", private=True)
    return notes + [replaced] * old.by_hand

"""Which of a student's hand-ins counts. Order comes from the record and the LMS, never from file times."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from grader.messages import QUOTED, Message
from grader.notebook.notes import Note
from grader.record.facts import Chosen, Details, Fact, HandIn
from grader.record.lateness import local_time
from grader.submissions.wordings import NO_ZONE
from grader.submissions.zones import ZONES_APART

_RETURNED = Message.of(
    "These files had been replaced by others, and came back in a download. Which of them count?"
)
_MEMBERS = Message.of(
    "Different files came from members of the group, or under two ids of one student, and nothing shows "
    "which are the later."
)
_DRAFT = Message.of("The LMS has this as a draft: the student never pressed Submit.")
_EMAILED = Message.of(
    "A download came after a file that was given by hand, which was graded. Is the download's the later?"
)
_UNORDERED = Message.of(
    "Two downloads hold different files of this student, and nothing shows which are the later. Those that "
    "were graded last are shown; `grader undo` takes a download back."
)
_SAME_TIME = Message.of(
    "The time that was given is that of their earlier files: give the new one with --times."
)
_OLDER = Message.of("A download held older files, which do not count.")
_DETAILS = ("time", "late", "draft", "time_doubt")


@dataclass(frozen=True)
class History:
    hand_ins: tuple[HandIn, ...]  # All that are not undone, with the details that were learned later.
    counted: HandIn | None
    notes: tuple[Note, ...]  # On why it is this one.
    in_lms: Mapping[str, HandIn]  # Each student's latest attempt there, as the downloads describe it.
    occasions: Mapping[str, str]  # By kind: what tells a doubt that has come again from one that was settled.

    @property
    def latest_keys(self) -> set[str]:
        return {hand_in.key for hand_in in self.in_lms.values()}


def read_history(facts: Sequence[Fact], without: Collection[str] = ()) -> History:
    """Of facts that are not undone, and `without` the hand-ins that have these keys."""
    events, in_lms = _without_repeats(facts)
    events = [fact for fact in events if not (isinstance(fact, HandIn) and fact.key in without)]
    details = [fact for fact in events if isinstance(fact, Details)]
    arrived: dict[str, HandIn] = {}  # As they came: a time that the teacher corrects changes no order.
    known: dict[str, HandIn] = {}
    counted: HandIn | None = None
    notes: list[Note] = []
    rivals, doubted = 0, 0  # How many came after a file by hand, and which of them was the last in doubt.
    for fact in events:
        if isinstance(fact, Chosen) and fact.hand_in in arrived:
            counted, notes = arrived[fact.hand_in], []
        elif isinstance(fact, HandIn) and fact.key in arrived:
            arrived[fact.key] = fact
        elif isinstance(fact, HandIn):
            whole = _in_place_of(known[counted.key], fact) if counted else fact
            known[fact.key] = _with_details(whole, details)
            # Against a file by hand, a download's time is taken as it was corrected since, below.
            earlier = [old for old in arrived.values() if fact.by_hand or not old.by_hand]
            is_old = not _is_latest(fact) and any(is_older(fact, old) for old in earlier)
            if counted and counted.by_hand and not (fact.by_hand or fact.on_server or is_old):
                rivals += 1
                new, emailed = known[fact.key], _with_details(counted, details)
                is_old = bool(new.time and emailed.time and new.time < emailed.time)
                if not is_old and _may_be_older_than_email(new, emailed):
                    notes = [*notes, Note(_EMAILED, review=True, kind="emailed", private=True)]
                    arrived[fact.key], doubted = fact, rivals
                    continue
            if not (counted and is_old):
                if counted and counted.work != fact.work:
                    notes = _on_replacing(counted, fact, list(arrived.values()), known)
                counted = fact
            elif fact.work != counted.work:
                notes.append(Note(_OLDER, private=True))
            arrived[fact.key] = fact
    hand_in = known[counted.key] if counted else None
    occasions = {"emailed": f"/{doubted}"} if doubted > 1 else {}
    if hand_in and hand_in.draft:
        first = next(fact for fact in events if isinstance(fact, HandIn) and fact.key == hand_in.key)
        occasions["draft"] = (
            f"/{hand_in.time:%Y%m%d%H%M}" if hand_in.time and hand_in.time != first.time else ""
        )
        notes.append(Note(_DRAFT, review=True, kind="draft"))
    return History(tuple(known.values()), hand_in, tuple(dict.fromkeys(notes)), in_lms, occasions)


def _is_latest(hand_in: HandIn) -> bool:
    return hand_in.is_emailed or hand_in.on_server


def repeats(new: HandIn, old: HandIn) -> bool:
    # Format 1 kept no files of work that it could not read, and only a sentence on why.
    is_lost = old.problem and old.problem.id == QUOTED.id and not (old.files or old.notebooks)
    return bool(new.problem) if is_lost else old.contents == new.contents


def is_same_attempt(old: HandIn, new: HandIn) -> bool:
    """The same notebooks at the same time by the LMS's clock, in whichever zone that was read, or in none."""
    if old.notebooks != new.notebooks or not new.time:
        return False
    if old.time:
        return not (_is_timed_before(old, new) or _is_timed_before(new, old))
    clock = local_time(new.time, new.read_in).replace(tzinfo=None)
    return clock_of(old) in (clock, clock.replace(second=0))


def is_timed_by(old: HandIn, new: HandIn) -> bool:
    """Whether the same files came without a time before, in a download that was made after this time."""
    if old.time or old.by_hand or old.contents != new.contents or not new.time:
        return False
    is_same_download = old.dated == new.dated and bool(old.dated or old.place == new.place)
    return is_same_download or old.dated > int(f"{new.time + ZONES_APART:%Y%m%d%H%M%S}")


def clock_of(hand_in: HandIn) -> datetime | None:
    """What the LMS's clock showed, if that named no zone."""
    if hand_in.time:
        return local_time(hand_in.time, hand_in.read_in).replace(tzinfo=None) if hand_in.read_in else None
    doubt = hand_in.time_doubt
    return datetime.fromisoformat(doubt.params["time"]) if doubt and doubt.id == NO_ZONE.id else None


def news_in(new: HandIn, old: HandIn) -> dict[str, Any]:
    """What a download says of the same files that an earlier one did not."""
    if _is_earlier_edition(new, old):
        return {}
    said = {name: value for name in _DETAILS if (value := getattr(new, name)) is not None}
    if old.is_time_given and not new.is_time_given:
        said = {name: value for name, value in said.items() if name not in ("time", "time_doubt")}
    news = {name: value for name, value in said.items() if value != getattr(old, name)}
    if "time" in news or ("time" in said and new.read_in != old.read_in):
        news |= {"time": new.time, "read_in": new.read_in}
    return news


def _without_repeats(facts: Sequence[Fact]) -> tuple[list[Fact], dict[str, HandIn]]:
    """A download repeats the files of those who did not resubmit. That is no hand-in, only news of one."""
    events: list[Fact] = []
    latest: dict[str, HandIn] = {}
    replaced: set[str] = set()  # The keys of those after which a file came by hand.
    for fact in facts:
        if isinstance(fact, HandIn) and fact.by_hand:
            replaced |= {old.key for old in latest.values()}
        elif isinstance(fact, Details) and fact.time and not fact.read_in:
            timed = [old for old in latest.values() if old.key == fact.hand_in]
            latest |= {old.student: replace(old, is_time_given=True) for old in timed}
        elif isinstance(fact, HandIn) and not fact.on_server:
            old = latest.get(fact.student)
            if old and repeats(fact, old) and not (old.key in replaced and _is_sent_again(fact, old)):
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


def _is_sent_again(new: HandIn, old: HandIn) -> bool:
    """Whether the student uploaded these same files once more."""
    if new.time and old.time and not (new.is_time_given or old.is_time_given):
        return _is_timed_before(old, new)
    return new.uploads != old.uploads and new.sequence > old.sequence > 0


def _is_timed_before(one: HandIn, other: HandIn) -> bool:
    """An LMS's clocks keep their order, though the course's zone was corrected between two downloads."""
    assert one.time and other.time
    if one.read_in and other.read_in:
        first, second = local_time(one.time, one.read_in), local_time(other.time, other.read_in)
        return first.replace(tzinfo=None) < second.replace(tzinfo=None)
    return one.time < other.time


def _in_place_of(old: HandIn, new: HandIn) -> HandIn:
    """An emailed or mended file is the same submission to the LMS, and as late unless it has a time."""
    if old.draft and new.draft is None and not _is_latest(new):  # Saving a draft again submits nothing.
        new = replace(new, draft=True)
    if not new.by_hand:
        return new
    if old.lms:
        new = replace(new, lms=old.lms, lms_id=old.lms_id, name=old.name, uploads=old.uploads)
    if new.time or new.time_doubt:
        return new
    secret = new.exchange_secret or old.exchange_secret
    # Work that was here before the deadline was in time, also once it is mended.
    return replace(
        new,
        time=old.time,
        read_in=old.read_in,
        time_doubt=old.time_doubt,
        late=old.late,
        in_time=old.in_time,
        exchange_secret=secret,
        first_at=old.first_at or old.at,
        is_time_inherited=not old.problem or old.team != new.team,  # It mends no other group's work.
    )


def _with_details(hand_in: HandIn, details: Sequence[Details]) -> HandIn:
    for news in details:
        if news.hand_in == hand_in.key:
            said = {name: value for name in _DETAILS if (value := getattr(news, name)) is not None}
            if news.time:
                said |= {"time_doubt": None, "read_in": news.read_in, "is_time_inherited": False}
                said["is_time_corrected"] = hand_in.time is not None and not (
                    hand_in.time_doubt or news.read_in
                )
            if news.late or (news.time and hand_in.by_hand):  # The LMS's word was about other files.
                said["in_time"] = False
            elif news.late is False and hand_in.late and hand_in.time is None:  # The LMS took its flag back.
                said["in_time"] = True
            hand_in = replace(hand_in, **said)
    return hand_in


def is_older(one: HandIn, other: HandIn) -> bool:
    """Whether that is known. What a person puts in by hand has no place in a student's order."""
    if one.student == other.student:
        if one.by_hand or other.by_hand:
            return False
        if _is_earlier_edition(one, other) or _is_earlier_edition(other, one):
            return one.edition < other.edition
    return _is_timed_before(one, other) if one.time and other.time else _is_earlier_edition(one, other)


def _is_earlier_edition(one: HandIn, other: HandIn) -> bool:
    return one.lms == other.lms and 0 < one.edition < other.edition


def _may_be_older_than_email(new: HandIn, emailed: HandIn) -> bool:
    is_known = new.time and (emailed.time or new.time > emailed.at)
    return not is_known and emailed.work != new.work


def _on_replacing(
    old: HandIn, new: HandIn, earlier: Sequence[HandIn], known: Mapping[str, HandIn]
) -> list[Note]:
    """`known` has them with the times that were learned later."""
    notes = []
    if new.notebooks and len(new.notebooks) < len(old.notebooks):
        lacking = ", ".join(f"{name}.ipynb" for name in sorted(old.notebooks.keys() - new.notebooks.keys()))
        fewer = Message.of("The hand-in before this one had {notebooks} too.", notebooks=lacking)
        notes.append(Note(fewer, review=True, kind="fewer"))
    if _is_latest(new) or is_older(old, new):
        return notes
    if old.student != new.student:
        return [*notes, Note(_MEMBERS, review=True, kind="members")]
    if new.by_hand:
        return notes
    is_other_notebook = new.notebooks and new.notebooks != old.notebooks
    if any(repeats(new, one) or (is_other_notebook and one.notebooks == new.notebooks) for one in earlier):
        return [*notes, Note(_RETURNED, review=True, kind="returned", private=True)]
    others = [one for one in earlier if not one.by_hand and one.intake != new.intake]
    if all(_is_later(known[new.key], known[one.key]) for one in others):
        return notes
    return [*notes, Note(_UNORDERED, review=True, kind="unordered", private=True)]


def _is_later(new: HandIn, old: HandIn) -> bool:
    """Whether a number, a date in a zip or a time shows that, or the one has taken the other's place."""
    if new.place and new.place == old.place and new.dated >= old.dated:
        return True
    is_numbered_later = 0 < old.sequence < new.sequence or 0 < old.dated < new.dated
    is_numbered_later &= new.lms == old.lms
    return is_older(old, new) or is_numbered_later or bool(new.time and (old.time or old.at) < new.time)

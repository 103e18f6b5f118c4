"""The names under which an LMS takes feedback pages back."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from grader.lms.downloads import group_called
from grader.lms.entries import Entry
from grader.lms.sheets import Origin
from grader.lms.systems import SYSTEMS, Lms
from grader.record.roster import Roster


def main_lms(entries: Sequence[Entry]) -> Lms | None:
    """The LMS that most of the work came from."""
    sources = Counter(sent.lms for entry in entries if entry.grade for sent in entry.grade.hand_ins)
    return next((SYSTEMS[name] for name, _ in sources.most_common() if name in SYSTEMS), None)


def page_names(
    lms: Lms, entries: Sequence[Entry], pages: Mapping[str, Sequence[Path]], roster: Roster
) -> dict[str, dict[str, Path]]:
    """Each student's pages by their name in the zip, for those whom the LMS would surely give them to.

    All whom the LMS knows are considered, since a page could also go astray to someone who gets none.
    """
    origins = defaultdict(list)
    for (person, assignment), participant in roster.participants.items():
        if assignment == entries[0].assignment:
            origins[person.student].append(Origin(participant, person.name))
    for entry in entries:
        origins[entry.person.student] += _origins(lms, entry, roster)
    sure = lms.addressees(origins)
    named: dict[str, dict[str, Path]] = {}
    for student, own in pages.items():
        for origin in sure[student]:
            names = {lms.feedback_name(origin, page.name, len(own) == 1): page for page in own}
            if None not in names:
                named.setdefault(student, {name: page for name, page in names.items() if name})
    return named


def _origins(lms: Lms, entry: Entry, roster: Roster) -> Iterator[Origin]:
    """The uploads by which the LMS knows this student, even if the work that counts came another way."""
    if (grade := entry.grade) is None:
        return
    for sent in reversed(grade.hand_ins):
        origin = Origin(sent.lms_id, sent.name, sent.uploads)
        if sent.lms != lms.NAME:
            continue
        if group_called(sent.name or sent.lms_id, [grade.group]):
            yield replace(origin, group=grade.group)
        elif roster.people.get(sent.student) == entry.person and not (sent.by_hand and grade.group):
            yield origin

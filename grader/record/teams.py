"""Whose work each hand-in is: one person's, under any of their ids, or their group's as it then was."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from grader.record.facts import GROUP, HandIn, Member
from grader.record.handins import clock_of
from grader.record.roster import Roster


@dataclass
class _Work:
    """A hand-in, with those that only repeat it."""

    contents: str
    group: str
    owners: frozenset[str]
    stamps: set[object] = field(default_factory=set)  # Its time and number, which tell it after later work.
    filed_under: set[str] = field(default_factory=set)
    keys: set[str] = field(default_factory=set)


class Teams:
    """A student may be named by any of their ids. Within, each person has one."""

    def __init__(self, roster: Roster, assignment: str, facts: Sequence[Member | HandIn]) -> None:
        """`facts` are in order, and none is undone."""
        self.roster, self._assignment = roster, assignment
        self._stand_ins = {f.student: f.group for f in facts if isinstance(f, Member) and f.stands_in}
        self._membership: dict[str, Member] = {}
        self._members: dict[str, set[str]] = defaultdict(set)
        self._own: dict[str, list[_Work]] = defaultdict(list)  # By person.
        self._of_group: dict[str, list[_Work]] = defaultdict(list)
        self._latest: dict[str, _Work] = {}  # By whoever uploaded it.
        self._by_key: dict[str, _Work] = {}
        self._past: dict[int, dict[str, str]] = defaultdict(dict)  # Groups that hold for one intake alone.
        corrected = {self._person(f.student): f for f in facts if isinstance(f, Member) and f.is_correction}
        self._regroup(corrected.values())
        for _, run in groupby(facts, lambda fact: (type(fact), fact.intake)):
            changes = []
            for fact in run:
                if isinstance(fact, HandIn):
                    self.place(fact)
                elif not fact.stands_in and fact.id >= corrected.get(self._person(fact.student), fact).id:
                    if fact.order == "earlier":
                        self._past[fact.intake][self._person(fact.student)] = fact.group
                    elif not fact.is_correction:
                        changes.append(fact)
            self._regroup(changes)

    def place(self, hand_in: HandIn) -> None:
        """Gives the newest hand-in its owners."""
        uploader = self._person(self.roster.holder_of(hand_in))
        past = self._past.get(hand_in.intake, {})
        stamps = set(filter(None, (clock_of(hand_in) or hand_in.time, hand_in.sequence)))
        group = hand_in.group or past.get(uploader, self.group_of(uploader))
        known = self._of_group[group] if group else []
        earlier = [
            *(one for one in known if stamps & one.stamps),
            self._latest.get(uploader),
            *known[-1:],
        ]
        work = next((work for work in earlier if work and work.contents == hand_in.contents), None)
        if not work or hand_in.by_hand or hand_in.on_server:
            members = [one for one in {*self._members[group], *past} if past.get(one, group) == group]
            owners = frozenset(members if group else [uploader])
            work = _Work(hand_in.contents, group, owners)
            for works in (self._of_group[group], *(self._own[owner] for owner in owners)):
                works.append(work)
        self._latest[uploader] = work
        work.stamps |= stamps
        work.keys.add(hand_in.key)
        work.filed_under |= {hand_in.student, self.roster.holder_of(hand_in)}
        self._by_key[hand_in.key] = work

    def id_of(self, student: str) -> str:
        """Of a person's ids, the one under which they handed this assignment in."""
        ids = self.roster.ids_of(student)
        used = (other for other in ids if self._assignment in self.roster.work.get(other, ()))
        return next(used, self._person(student))

    def group_of(self, student: str) -> str:
        """The one that they are in now."""
        if student.startswith(GROUP):
            return student.removeprefix(GROUP)
        membership = self.membership(student)
        return membership.group if membership else self._stand_ins.get(student, "")

    def membership(self, student: str) -> Member | None:
        """What put them in the group that they are in now, or took them out of one."""
        return self._membership.get(self._person(student))

    def in_doubt(self) -> set[str]:
        """Those whose group is from a worksheet that may be older than what was known before."""
        return {self.id_of(person) for person, fact in self._membership.items() if fact.order == "unknown"}

    def groups(self) -> dict[str, list[str]]:
        """The members that each has now."""
        return {
            group: sorted(map(self.id_of, members))
            for group, members in sorted(self._members.items())
            if group and members
        }

    def members(self, student: str) -> list[str]:
        """Those of their group as it is now, or else the student alone."""
        group = self.group_of(student)
        return sorted(map(self.id_of, self._members[group] if group else ())) or [self.id_of(student)]

    def team(self, student: str) -> list[str]:
        """Those who share work with the student. Work of a group with no member stands for itself."""
        works = self._works_of(student)
        people = {owner for work in works for owner in work.owners}
        for group in {work.group for work in works} - {""}:
            people |= {member for member in self._members[group] if not self._own[member]}
        return sorted(map(self.id_of, people)) or self.members(student)

    def everyone(self) -> set[str]:
        """All who may have work."""
        people = {*self._latest, *self._membership, *(person for person, own in self._own.items() if own)}
        return {member for person in people for member in self.team(person)}

    def keys_of(self, student: str) -> set[str]:
        """Of the hand-ins that are theirs."""
        return {key for work in self._works_of(student) for key in work.keys}

    def pooled(self, student: str) -> set[str]:
        """The ids under which facts about their work lie."""
        works = self._works_of(student)
        people = {student, *(owner for work in works for owner in work.owners)}
        people |= set() if works else set(self.members(student))
        ids = {other for person in people for other in self.roster.ids_of(person)}
        return ids.union(*(work.filed_under for work in works))

    def group_behind(self, hand_in: HandIn) -> str:
        return self._by_key[hand_in.key].group

    def owners_of(self, hand_in: HandIn) -> tuple[str, ...]:
        """The members of the group that handed it in, if one did."""
        work = self._by_key[hand_in.key]
        return tuple(sorted(map(self.id_of, work.owners))) if work.group else ()

    def change_since(self, student: str, hand_in: HandIn) -> Member | None:
        """What made the student join or leave this work's group after it was handed in."""
        person, work = self._person(student), self._by_key[hand_in.key]
        group = self.group_of(student)
        is_same_group = group == work.group or self._members[group] == work.owners
        return None if person in work.owners and is_same_group else self._membership.get(person)

    def _works_of(self, student: str) -> list[_Work]:
        group = self.group_of(student)
        return self._own[self._person(student)] or (self._of_group[group] if group else [])

    def _regroup(self, changes: Iterable[Member]) -> None:
        """A group that has no work yet takes over what came before it was known."""
        joined = set()
        for change in changes:
            person = self._person(change.student)
            self._members[self.group_of(person)].discard(person)
            self._membership[person] = change
            if change.group:
                self._members[change.group].add(person)
                joined.add(change.group)
        for group in joined:
            members, works = frozenset(self._members[group]), self._of_group[group]
            if not any(work.owners for work in works):
                works += [work for member in members for work in self._own[member] if not work.group]
                for member in members:
                    self._own[member] = [*(work for work in self._own[member] if work.group), *works]
                for work in works:
                    work.group, work.owners = group, members

    def _person(self, student: str) -> str:
        return self.roster.people[student].student if student in self.roster.people else student

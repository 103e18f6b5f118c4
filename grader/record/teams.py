"""Whose facts make up a student's grade: their own under any of their ids, and their group's."""

from collections import defaultdict
from collections.abc import Iterable

from grader.record.facts import GROUP, Member
from grader.record.roster import Roster


class Teams:
    def __init__(self, roster: Roster, assignment: str, memberships: Iterable[Member]) -> None:
        self.roster, self._assignment = roster, assignment
        self._ids: dict[str, list[str]] = defaultdict(list)
        for student, person in roster.people.items():
            self._ids[person.student].append(student)
        latest = {self._person(fact.student): fact for fact in memberships}
        self._groups = {member: fact.group for member, fact in latest.items()}
        self._stand_ins = {member: fact.group for member, fact in latest.items() if fact.stands_in}
        self._members: dict[str, list[str]] = defaultdict(list)
        for member, group in sorted(self._groups.items()):
            if member not in self._stand_ins:
                self._members[group].append(self.id_of(member))
        self._members.pop("", None)

    def id_of(self, student: str) -> str:
        """Of a person's ids, the one under which they handed this assignment in."""
        person = self._person(student)
        used = [each for each in self._ids[person] if self._assignment in self.roster.work[each]]
        return used[0] if used else person

    def group_of(self, student: str) -> str:
        if student.startswith(GROUP):
            return student.removeprefix(GROUP)
        return self._groups.get(self._person(student), "")

    def team(self, student: str) -> list[str]:
        """Those who get the grade. Work filed under a group with no member stands for itself."""
        return self._members.get(self.group_of(student)) or [self.id_of(student)]

    def pooled(self, student: str) -> set[str]:
        ids = {each for member in self.team(student) for each in self._ids[self._person(member)] or [member]}
        if not (group := self.group_of(student)):
            return ids
        return ids | {GROUP + group} | {each for each, own in self._stand_ins.items() if own == group}

    def groups(self) -> dict[str, list[str]]:
        """The members of each."""
        return dict(self._members)

    def _person(self, student: str) -> str:
        return self.roster.people[student].student if student in self.roster.people else student

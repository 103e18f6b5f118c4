"""Who is who. One person goes by several ids, and two people may have one name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

# All that the record knows of particular LMSs: what kind of id a download of each names a student by.
_OWN_IDS = {"canvas": "canvas_id", "brightspace": "brightspace_id"}  # Each has a field in a stored `Person`.
PER_ASSIGNMENT = ("moodle",)  # It numbers the participants afresh in each assignment.
SEEN_BY_TEACHERS = ("canvas", "blackboard")  # So a teacher's own list or folders may go by its ids too.


def squashed(text: str) -> str:
    """Letters and digits only, without case or accents: `E-Mail` and `email` are one heading."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


@dataclass(frozen=True)
class Person:
    """What is known of someone. Any field may be empty."""

    student: str = ""  # The id in the gradebook.
    name: str = ""  # As the class list spells it.
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    login: str = ""
    number: str = ""  # The school's own id; Canvas calls it the SIS User ID.
    canvas_id: str = ""
    section: str = ""
    participants: tuple[str, ...] = ()  # Moodle gives a student a new id in each assignment.
    brightspace_id: str = ""

    def ids(self) -> Iterator[tuple[str, str]]:
        """Each id with its kind, in a form that survives what a spreadsheet does to numbers."""
        named = {"email": self.email, "login": self.login, "number": self.number}
        named |= {"Canvas id": self.canvas_id, "Brightspace id": self.brightspace_id}
        for kind, value in [*named.items(), *(("participant", each) for each in self.participants)]:
            if value := unicodedata.normalize("NFKC", value):
                is_number = re.fullmatch("[0-9]+|[0-9]{1,3}([ .,'][0-9]{3})+", value)
                yield kind, squashed(value).lstrip("0") if is_number else value.casefold()

    def lms_ids(self) -> set[str]:
        """All by which a download may name them."""
        return {self.login, self.number, self.email, self.canvas_id, self.brightspace_id, *self.participants}

    def spellings(self) -> set[str]:
        """`Lee, Ada` is `Ada Lee` in Moodle and `leeada` in a Canvas download."""
        words = [squashed(word) for word in self.name.replace(",", " ").split()]
        turns = {"".join(words[start:] + words[:start]) for start in range(len(words))}
        if self.first_name and self.last_name:
            turns |= {squashed(self.first_name + self.last_name), squashed(self.last_name + self.first_name)}
        return turns - {""}

    def shares_a_name(self, other: "Person") -> bool:
        """As `Ada M. Lee` does with `Ada Lee`, and `Team A` does not."""
        mine, theirs = (
            {squashed(word) for word in each.name.split() if len(word) > 2} for each in (self, other)
        )
        return bool(mine & theirs or self.spellings() & other.spellings())

    def contradicts(self, other: "Person") -> bool:
        mine = dict(self.ids())
        return any(mine.get(kind, value) != value for kind, value in other.ids() if kind != "participant")


def known_as(lms: str | None, lms_id: str, name: str | None, email: str = "") -> Person:
    """What a download, or the name of a folder, says of someone."""
    person = Person(name=name or ("" if lms else lms_id), email=email)
    return with_account(person, lms, lms_id)


def with_account(person: Person, lms: str | None, lms_id: str) -> Person:
    if lms in PER_ASSIGNMENT:
        return replace(person, participants=tuple(dict.fromkeys((*person.participants, lms_id))))
    field = _OWN_IDS.get(lms or "", "login")
    known: dict[str, Any] = {field: getattr(person, field) or lms_id}
    return replace(person, **known) if lms else person


class Directory:
    """Finds people by id, or by a name that only one of them has."""

    def __init__(self, people: Iterable[Person]) -> None:
        self._by_id: dict[tuple[str, str], list[Person]] = defaultdict(list)
        self._by_name: dict[str, list[Person]] = defaultdict(list)
        for person in people:
            for key in person.ids():
                self._by_id[key].append(person)
            for spelling in person.spellings():
                self._by_name[spelling].append(person)

    def with_ids_of(self, someone: Person) -> set[Person]:
        return {person for key in someone.ids() for person in self._by_id.get(key, ())}

    def with_name_of(self, someone: Person) -> set[Person]:
        named = {person for spelling in someone.spellings() for person in self._by_name.get(spelling, ())}
        return {person for person in named if not person.contradicts(someone)}

    def find(self, someone: Person) -> Person | None:
        found = self.with_ids_of(someone) or self.with_name_of(someone)
        return found.pop() if len(found) == 1 else None

    def with_any_id(self, text: str) -> set[Person]:
        return self.with_ids_of(
            Person(
                email=text, login=text, number=text, canvas_id=text, brightspace_id=text, participants=(text,)
            )
        )

    def owner(self, lms: str | None, lms_id: str, someone: Person) -> Person | None:
        """Whose work this is. `someone` is what came with it."""
        found = self.with_ids_of(someone) if lms else self.with_any_id(lms_id)
        if lms in PER_ASSIGNMENT and someone.name:
            # A group's folder has the group's id, which is some participant's too.
            by_other_ids = self.with_ids_of(replace(someone, participants=()))
            found = by_other_ids or {person for person in found if person.shares_a_name(someone)}
        if not found:
            found = self.with_name_of(someone)
            # A spreadsheet's `id` may be the LMS's, or an unrelated number that happens to be equal.
            numbered = self.with_ids_of(Person(number=lms_id, email=lms_id))
            if numbered & found or (lms in SEEN_BY_TEACHERS and not found):
                found = {person for person in numbered if not person.contradicts(someone)}
        return found.pop() if len(found) == 1 else None


@dataclass(frozen=True)
class Filing:
    """An id in the gradebook: where it came from, and the assignments that were handed in under it."""

    student: str
    someone: Person
    lms: str | None
    lms_id: str
    work: frozenset[str]
    scope: str  # The assignment in which `lms_id` holds, if it does not hold in all.


def owners(people: Mapping[Person, frozenset[str]], filings: Iterable[Filing]) -> dict[str, Person]:
    """Whose each filing is, by gradebook id. `people` come with the assignments that are theirs already."""
    directory = Directory(people)
    claims = defaultdict(list)
    for filing in filings:
        if person := directory.owner(filing.lms, filing.lms_id, filing.someone):
            claims[person].append(filing)
    found: dict[str, Person] = {}
    for person, claimed in claims.items():
        if _are_several_people(claimed, people[person]):  # Then a name is not enough.
            ids = {value.casefold() for value in person.lms_ids() if value}
            claimed = [
                filing
                for filing in claimed
                if {filing.lms_id.casefold(), filing.someone.email.casefold()} & ids
            ]
        found |= {filing.student: person for filing in claimed}
    return found


def _are_several_people(filings: Sequence[Filing], work: frozenset[str]) -> bool:
    """One person hands an assignment in once, and has one id in an LMS, or in a Moodle assignment."""
    assignments = [*work, *(assignment for filing in filings for assignment in filing.work)]
    systems = [(filing.lms, filing.scope) for filing in filings if filing.lms]
    return len(set(assignments)) < len(assignments) or len(set(systems)) < len(systems)

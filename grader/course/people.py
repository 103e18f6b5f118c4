"""Who is who. One person goes by several ids, and two people may have one name."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass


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

    def ids(self) -> Iterator[tuple[str, str]]:
        """Each id with its kind, in a form that survives a spreadsheet's loss of leading zeros."""
        named = {"email": self.email, "login": self.login, "number": self.number, "Canvas id": self.canvas_id}
        for kind, value in [*named.items(), *(("participant", each) for each in self.participants)]:
            if value:
                yield kind, value.lstrip("0") if value.isdecimal() else value.casefold()

    def spellings(self) -> set[str]:
        """`Lee, Ada` is `Ada Lee` in Moodle and `leeada` in a Canvas download."""
        words = [squashed(word) for word in self.name.replace(",", " ").split()]
        turns = {"".join(words[start:] + words[:start]) for start in range(len(words))}
        if self.first_name and self.last_name:
            turns |= {squashed(self.first_name + self.last_name), squashed(self.last_name + self.first_name)}
        return turns - {""}

    def contradicts(self, other: "Person") -> bool:
        mine = dict(self.ids())
        return any(mine.get(kind, value) != value for kind, value in other.ids() if kind != "participant")


def known_as(lms: str | None, lms_id: str, name: str | None) -> Person:
    """What a download, or the name of a folder, says of someone."""
    if lms == "moodle":
        return Person(name=name or "", participants=(lms_id,))
    if lms == "canvas":
        return Person(name=name or "", canvas_id=lms_id)
    return Person(name=name or lms_id)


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

    def owner(self, lms: str | None, lms_id: str, name: str | None) -> Person | None:
        """Whose work this is."""
        someone = known_as(lms, lms_id, name)
        if lms is None:
            any_id = Person(
                email=lms_id, login=lms_id, number=lms_id, canvas_id=lms_id, participants=(lms_id,)
            )
            found = self.with_ids_of(any_id) or self.with_name_of(someone)
        elif not (found := self.with_ids_of(someone)):
            found = self.with_name_of(someone)
            # A spreadsheet's `id` may be the LMS's, or an unrelated number that happens to be equal.
            numbered = self.with_ids_of(Person(number=lms_id))
            if numbered & found or (lms == "canvas" and not found):
                found = {person for person in numbered if not person.contradicts(someone)}
        return found.pop() if len(found) == 1 else None


@dataclass(frozen=True)
class Filing:
    """An id in the gradebook: where it came from, and the assignments that were handed in under it."""

    student: str
    name: str
    lms: str | None
    lms_id: str
    work: frozenset[str]


def owners(people: Mapping[Person, frozenset[str]], filings: Iterable[Filing]) -> dict[str, Person]:
    """Whose each filing is, by gradebook id. `people` come with the assignments that are theirs already."""
    directory = Directory(people)
    claims = defaultdict(list)
    for filing in filings:
        if person := directory.owner(filing.lms, filing.lms_id, filing.name):
            claims[person].append(filing)
    found: dict[str, Person] = {}
    for person, claimed in claims.items():
        if _are_several_people(claimed, people[person]):
            ids = {person.login, person.number, person.email, person.canvas_id, *person.participants}
            claimed = [filing for filing in claimed if filing.lms_id in ids]
        if not _are_several_people(claimed, people[person]):
            found |= {filing.student: person for filing in claimed}
    return found


def _are_several_people(filings: Sequence[Filing], work: frozenset[str]) -> bool:
    """One person hands an assignment in once, and has one Canvas id."""
    assignments = [*work, *(assignment for filing in filings for assignment in filing.work)]
    return len(set(assignments)) < len(assignments) or sum(each.lms == "canvas" for each in filings) > 1

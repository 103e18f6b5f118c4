"""Lists of students, as the commands print them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from grader.cli.common import print_line
from grader.messages import tr

if TYPE_CHECKING:
    from grader.course.people import Person

MOST_NAMED = 20


def print_cases(cases: Iterable[tuple[str, str, str]], most: int | None = MOST_NAMED) -> None:
    """Prints who, their status and why. More than `most` with one status become a count and the first few."""
    by_status = defaultdict(list)
    for who, status, why in cases:
        by_status[status].append((who, why))
    for status, found in sorted(by_status.items()):
        shown = found[:3] if most and len(found) > most else found
        for who, why in shown:
            print_line(f"  {status.replace('needs_', 'needs '):<13}  {who}  {why}")
        if len(shown) < len(found):
            print(f"  {'':<13}  " + tr("and {count} more", count=len(found) - len(shown)))


def print_people(title: str, people: Sequence["Person"], most: int | None = MOST_NAMED) -> None:
    print(title)
    for person in people[:most]:
        print_line(f"  {called(person)}")
    if most and len(people) > most:
        print("  " + tr("and {count} more", count=len(people) - most))


def called(person: "Person") -> str:
    return f"{person.student} ({person.name})" if person.name else person.student

"""Answers that lie in another notebook than the assignment now has them in, as after a split."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from grader.notebook.notes import Note, Unreadable
from grader.notebook.reading import parse
from grader.notebook.recognition import catalogue
from grader.record import wordings


def rearranged(
    releases: Mapping[str, Mapping[str, Any]], handed_in: Mapping[str, bytes]
) -> tuple[dict[str, bytes], list[Note]]:
    """For each released notebook that is lacking, the one that holds its answers; and what to say of it."""
    found: dict[str, bytes] = {}
    notes: list[Note] = []
    if not handed_in:
        return found, notes
    parsed = {}
    for name, data in handed_in.items():
        with suppress(Unreadable):  # Grading says so.
            parsed[name] = parse(data, name)
    traits = {found.notebook: found.traits.keys() for found in catalogue({"": parsed})}
    for release in catalogue({"": releases}):
        name = release.notebook
        own = {trait for trait in release.answers if release.traits[trait] == 1}
        lacking = own.difference(traits.get(name, ()))
        holders = {other: held for other in traits if (held := lacking.intersection(traits[other]))}
        if not holders:
            continue
        places = ", ".join(f"{other}.ipynb" for other in holders)
        if name in handed_in or len(holders) > 1:
            message = wordings.ANSWERS_ELSEWHERE(notebook=f"{name}.ipynb", places=places)
            notes.append(Note(message, review=True, kind="notebooks"))
        else:
            ((other, held),) = holders.items()
            found[name] = handed_in[other]
            # A function of the same name may be a copy that the student made for the other notebook.
            is_guess = other in releases and all(kind != "grade id" for kind, _ in held)
            message = wordings.ANSWERS_TAKEN(notebook=f"{name}.ipynb", places=places)
            notes.append(Note(message, is_guess, "notebooks"))
    return found, notes

"""Ways to damage the small course's notebook, and what holds of every repair."""

import copy

import nbformat

from grader.notebook.repair import repair
from tests.notebook.small_course import (
    added,
    at,
    index,
    release,
)

WRONG_MEAN = "def mean(values):\n    return max(values)"
PNG = "iVBORw0KGgo="


def repaired(work, review=False, given=None):
    """Repair, and assert what holds for every result."""
    given = given or release()
    before = copy.deepcopy((work, given))
    result = repair(work, given)
    assert (work, given) == before
    assert not list(nbformat.validator.iter_validate(result.notebook))
    ids = [each.id for each in result.notebook.cells]
    assert len(set(ids)) == len(ids)
    assert [each.id for each in result.notebook.cells if each not in added(result.notebook)] == [
        each.get("id", f"given-{n}") for n, each in enumerate(given.cells)
    ]
    assert any(note.review for note in result.notes) == review, result.notes
    return result.notebook, " ".join(note.text for note in result.notes)


def text_of(work):
    return "\n".join(each.source for each in work.cells)


def insert(work, after, *cells):
    place = index(work, after) + 1
    work.cells[place:place] = cells
    return work


def remove(work, cell_id):
    return work.cells.pop(index(work, cell_id))


def merge(work, first, last, keep, separator="\n\n"):
    span = slice(index(work, first), index(work, last) + 1)
    merged = at(work, keep)
    merged.source = separator.join(each.source for each in work.cells[span])
    work.cells[span] = [merged]
    return work

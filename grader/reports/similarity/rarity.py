"""Who in the class has each trait in one question, and how surprising it is that two share what they do."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence, Set
from dataclasses import dataclass
from functools import reduce
from operator import and_

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Matrix = NDArray[np.float32]


@dataclass(frozen=True)
class Mistake:
    name: str


# Each kind of trait's weight in the two parts of `compare`, chosen with `benchmarks.similar`. Traits overlap
# (one odd call makes about ten), so each counts for a part of what it would alone. Names and comments are the
# first things that a copier changes, so they count when they are shared and never when they differ.
_WEIGHTS: dict[type, tuple[float, float]] = {int: (0.08, 0.5), tuple: (0.1, 2), str: (0, 1), Mistake: (1, 0)}
_DROPPED = 0.2  # A source that has more than was copied is a little less likely.


@dataclass(frozen=True)
class Census:
    size: int
    holders: dict[Hashable, int]  # A bit for each student, for each trait that at least two have.

    def others_with(self, traits: Iterable[Hashable]) -> int:
        """How many have all of these traits, beside the two who are known to."""
        everyone = (1 << self.size) - 1
        return reduce(and_, (self.holders[trait] for trait in traits), everyone).bit_count() - 2

    def is_rare(self, trait: Hashable) -> bool:
        return trait in self.holders and self.holders[trait].bit_count() <= few(self.size)


def few(size: int) -> int:
    """So many students can share a trait, and it is still rare."""
    return max(2, min(5, 1 + size // 20), size // 60)


def compare(traits: Sequence[Set[Hashable]]) -> tuple[Census, Matrix]:
    """For each two students, the log of the odds that what they share adds to a common source over chance.

    It has two parts. The first asks: if this answer came from someone in the class, how much likelier from
    that student than from any? Among a hundred who wrote the same three lines that is little, and it is never
    more than the size of the class. The second grows with the amount that only a few have.
    """
    size = len(traits)
    holders: dict[Hashable, list[int]] = defaultdict(list)
    for student, own in enumerate(traits):
        for trait in own:
            holders[trait].append(student)
    shared = {trait: students for trait, students in holders.items() if len(students) > 1}
    census = Census(size, {trait: sum(1 << each for each in students) for trait, students in shared.items()})
    if not shared:
        return census, np.zeros((size, size), np.float32)

    counts = np.array([len(students) for students in shared.values()])
    places = np.concatenate(list(shared.values())), np.concatenate([[0], counts.cumsum()])
    has = sparse.csc_array((np.ones(counts.sum(), np.float32), *places), shape=(size, len(shared)))
    as_likeness, as_amount = np.array([_WEIGHTS[type(trait)] for trait in shared]).T
    worth = np.log(size / counts) * as_likeness
    rare = counts <= few(size)

    def in_common(columns: NDArray[np.bool_], weights: NDArray[np.float64]) -> sparse.csc_array:
        return has[:, columns] @ sparse.diags_array(np.sqrt(weights[columns]).astype(np.float32))

    often, seldom = in_common(~rare & (worth > 0), worth).toarray(), in_common(rare, worth)
    likeness: Matrix = often @ often.T + (seldom @ seldom.T).toarray()
    likeness -= _DROPPED * likeness.diagonal().copy()
    np.fill_diagonal(likeness, -np.inf)
    likeness -= likeness.max(axis=1, keepdims=True)
    likeness -= np.log(np.exp(likeness).sum(axis=1, keepdims=True) / (size - 1))
    surprise = (likeness + likeness.T) / 2

    seldom = in_common(rare, (1 - counts / size) / (counts - 1) * as_amount)
    amount = (seldom @ seldom.T).tocoo()
    surprise[amount.row, amount.col] += np.sqrt(1 + amount.data) - 1

    # A blank answer says nothing either way.
    blank = np.array([not own for own in traits])
    surprise[blank] = surprise[:, blank] = 0
    return census, surprise

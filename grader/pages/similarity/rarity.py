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
Weights = NDArray[np.float64]


@dataclass(frozen=True)
class MistakeTrait:
    name: str


# Each kind of trait's weight in `_likeness` and `_amount`, chosen with `benchmarks.similar`. Traits overlap
# (one odd call makes about ten), so each counts for a part of what it would alone. Names and comments are the
# first things that a copier changes, so they count when they are shared and never when they differ.
_WEIGHTS: dict[type, tuple[float, float]] = {
    int: (0.08, 0.5),
    tuple: (0.15, 2),
    str: (0, 1),
    MistakeTrait: (1, 0),
}
_DROPPED = 0.2  # A source that has more than was copied is a little less likely.
_UNTOUCHED = 0.9  # Someone who only renames still changes more in the odd answer.
_MOST_AMOUNT = 50.0  # Its exponential, times the size of a class, fits a float32.


@dataclass(frozen=True)
class Odds:
    """Of a copy against chance, for each two students and for two kinds of copier."""

    kept: Matrix  # One who changes at most the names, comments, order and layout of code.
    rewritten: Matrix  # One who also changes its steps and calls.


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


def compare(traits: Sequence[Set[Hashable]]) -> tuple[Census, Odds]:
    """For each two students, how much likelier their answers are if one came from the other than by chance.

    Only those who answered are compared: a blank says nothing either way, and makes no answer rarer.
    """
    size = len(traits)
    holders: dict[Hashable, list[int]] = defaultdict(list)
    for student, own in enumerate(traits):
        for trait in own:
            holders[trait].append(student)
    shared = {trait: students for trait, students in holders.items() if len(students) > 1}
    census = Census(size, {trait: sum(1 << one for one in students) for trait, students in shared.items()})
    odds = Odds(np.ones((size, size), np.float32), np.ones((size, size), np.float32))
    if not shared:
        return census, odds

    answered = [student for student, own in enumerate(traits) if own]
    counts = np.array([len(students) for students in shared.values()])
    places = np.concatenate(list(shared.values())), np.concatenate([[0], counts.cumsum()])
    has = sparse.csc_array((np.ones(counts.sum(), np.float32), *places), shape=(size, len(shared)))[answered]
    as_likeness, as_amount = np.array([_WEIGHTS[type(trait)] for trait in shared]).T
    rare = counts <= few(size)

    alike = _likeness(has, np.log(len(answered) / counts) * as_likeness, rare)
    same = _sameness([_form(traits[student]) for student in answered], alike)
    amount = _amount(has, rare * (1 - counts / size) / (counts - 1) * as_amount)
    odds.kept[np.ix_(answered, answered)] = (_UNTOUCHED * same + (1 - _UNTOUCHED) * alike) * amount
    odds.rewritten[np.ix_(answered, answered)] = alike * amount
    return census, odds


def _likeness(has: sparse.csc_array, worth: Weights, rare: NDArray[np.bool_]) -> Matrix:
    """If this answer was adapted from one in the class, how much likelier from that student's than from any?

    Among a hundred who wrote much the same that is little, and it is never more than the size of the class.
    """
    often, seldom = _weighted(has, worth * ~rare).toarray(), _weighted(has, worth * rare)
    likeness: Matrix = often @ often.T + (seldom @ seldom.T).toarray()
    likeness -= _DROPPED * likeness.diagonal().copy()
    np.fill_diagonal(likeness, -np.inf)
    roots: Matrix = np.exp((likeness - likeness.max(axis=1, keepdims=True)) / 2)
    roots /= np.sqrt((roots**2).sum(axis=1, keepdims=True) / (len(roots) - 1))
    return roots * roots.T  # Either may have copied: the geometric mean of the two.


def _form(traits: Set[Hashable]) -> frozenset[Hashable]:
    """What is left of code once its names, comments, order and layout are changed. Prose has none."""
    return frozenset(trait for trait in traits if isinstance(trait, int))


def _sameness(forms: Sequence[frozenset[Hashable]], otherwise: Matrix) -> Matrix:
    """A copy has its source's form for certain, and anyone else has it as often as the class does."""
    numbers: dict[frozenset[Hashable], int] = {}
    kinds = np.array([numbers.setdefault(form, len(numbers)) for form in forms])
    chance = np.maximum(np.bincount(kinds)[kinds] - 1, 1) / (len(forms) - 1)
    is_code = np.array([bool(form) for form in forms])
    same = (kinds[:, None] == kinds) / chance.astype(np.float32)
    return np.where(is_code[:, None] & is_code, same, otherwise)


def _amount(has: sparse.csc_array, worth: Weights) -> Matrix:
    """Grows with how much two share that only a few have, and so tells a long odd answer from a short one."""
    seldom = _weighted(has, worth)
    in_common = (seldom @ seldom.T).tocoo()
    amount = np.ones(in_common.shape, np.float32)
    amount[in_common.row, in_common.col] = np.exp(np.minimum(np.sqrt(1 + in_common.data) - 1, _MOST_AMOUNT))
    return amount


def _weighted(has: sparse.csc_array, worth: Weights) -> sparse.csc_array:
    """Its product with its transpose is the worth of what each two students have in common."""
    return has[:, worth > 0] @ sparse.diags_array(np.sqrt(worth[worth > 0]).astype(np.float32))

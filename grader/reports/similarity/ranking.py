"""From each student's work to the pairs that a person should look at."""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import combinations

import numpy as np

from grader.reports.similarity.evidence import ADDED, explain, texts_of
from grader.reports.similarity.rarity import Census, Matrix, Mistake, compare, few
from grader.reports.similarity.traits import traits_of
from grader.reports.similarity.work import Pair, Text, Work

MAX_PAIRS = 500
WEAK = "Weak: this much alone can be chance."

_STRONG = 15.0  # Honest pairs in sample classes of 8 to 300 stay below this.
_WEAKEST = 3.0
_COPIED_SHARES = (0.1, 0.4, 0.9)  # Of the questions: one or two, some, or nearly all.
_SAME_ID = 25.0  # Jupyter draws an id from billions.
_COUNTED_ID = re.compile(r".{0,7}|[a-zA-Z_-]*\d{0,4}")  # Some tools number cells, or name them.
_STRONGEST_ANSWER = 60.0  # Its exponential fits a float32.


def rank_pairs(works: Sequence[Work], given: Iterable[Text] = ()) -> list[Pair]:
    """Strongest first. What `given`, the released notebook, already holds is no evidence of anything."""
    works = sorted(works, key=lambda work: work.student)
    if len(works) < 2:
        return []
    known = {trait for text in given for trait in traits_of(text).all()}
    strength, censuses = _strengths(works, known)
    ids = _holders_of_ids(works)
    for pair in {pair for holders in ids.values() for pair in combinations(holders, 2)}:
        strength[pair] = max(strength[pair], 0) + _SAME_ID
    groups = np.unique([work.group for work in works], return_inverse=True)[1]
    in_group = np.array([bool(work.group) for work in works])
    strength[(groups[:, None] == groups) & in_group] = -np.inf

    # Among n pairs, chance alone reaches odds of about n to one. A few pairs around that are listed too.
    chance = math.log(math.comb(len(works), 2))
    rows, columns = np.nonzero(np.triu(strength > max(chance - 3, _WEAKEST), 1))
    found, strong = strength[rows, columns], max(chance + 4, _STRONG)
    room = min(np.count_nonzero(found > strong) + max(3, len(works) // 15), MAX_PAIRS)
    strongest = np.argsort(-found.round(2), kind="stable")[:room]
    counts = {cell_id: len(holders) for cell_id, holders in ids.items()}
    pairs = []
    for first, second in zip(rows[strongest], columns[strongest], strict=True):
        one, other = works[first], works[second]
        evidence, passages = explain(one, other, censuses, counts, known)
        odds = round(float(strength[first, second]), 1)
        if evidence:
            caveat = () if strength[first, second] > strong else (WEAK,)
            pairs.append(Pair((one.student, other.student), odds, evidence + caveat, passages))
    return pairs


def _strengths(works: Sequence[Work], known: set[Hashable]) -> tuple[Matrix, dict[str, Census]]:
    """The log of the odds, over all questions. A question on which two differ counts a little against."""
    totals = np.zeros((len(_COPIED_SHARES), len(works), len(works)), np.float32)
    censuses = {}
    for question in (*dict.fromkeys(name for work in works for name in work.answers), ADDED):
        censuses[question], surprise = compare([_traits(work, question) - known for work in works])
        odds = np.exp(np.minimum(surprise, _STRONGEST_ANSWER))
        for total, share in zip(totals, _COPIED_SHARES, strict=True):
            total += np.log(1 - share + share * odds)
    return totals.max(axis=0), censuses


def _traits(work: Work, question: str) -> set[Hashable]:
    traits = {trait for text in texts_of(work, question) for trait in traits_of(text).all()}
    return traits | {Mistake(work.mistakes[question])} if question in work.mistakes else traits


def _holders_of_ids(works: Sequence[Work]) -> Mapping[str, list[int]]:
    """An id that many have came with a file that many were given, such as an earlier release."""
    holders = defaultdict(list)
    for place, work in enumerate(works):
        for cell_id in work.ids:
            if not _COUNTED_ID.fullmatch(cell_id):
                holders[cell_id].append(place)
    most = max(few(len(works)), min(5, len(works) // 2))
    return {cell_id: places for cell_id, places in holders.items() if 1 < len(places) <= most}

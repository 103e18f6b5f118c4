"""From each student's work to the pairs that a person should look at."""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import combinations

import numpy as np

from grader.messages import Message
from grader.pages.similarity.evidence import ADDED, explain, texts_of
from grader.pages.similarity.rarity import Census, Matrix, MistakeTrait, compare, few
from grader.pages.similarity.traits import traits_of
from grader.pages.similarity.verbatim import same_essays, verbatim_pairs
from grader.pages.similarity.work import Pair, Text, Work

WEAK = Message.of("Weak: this much alone can be chance.")
UNSURE = Message.of("Unsure: so few hand-ins cannot show what is usual. Judge from the answers themselves.")

_SMALL_CLASS = 20
_STRONG = 17.0  # Honest pairs in sample classes of 3 to 300 stay below this.
_WEAKEST = 3.0
_COPIED_SHARES = (0.1, 0.4, 0.9)  # Of the questions: one or two, some, or nearly all.
_REWRITERS = 0.25  # Of those who copy. The others leave the code's form as it is.
_PASSED_ON = 25.0  # Jupyter draws an id from billions, and no two type a whole notebook alike.
_COUNTED_ID = re.compile(r".{0,7}|[a-zA-Z_-]*\d{0,4}")  # Some tools number cells, or name them.


def rank_pairs(works: Sequence[Work], given: Iterable[Text] = (), solved: Iterable[Text] = ()) -> list[Pair]:
    """List the pairs, strongest first. What is in the `given` cells, or in `solved` code, is no evidence."""
    works, given = sorted(works, key=lambda work: work.student), list(given)
    if len(works) < 2:
        return []
    known = {trait for text in (*given, *solved) for trait in traits_of(text).all()}
    strength, censuses = _strengths(works, known)
    ids, verbatim = _holders_of_ids(works), verbatim_pairs(works, given)
    for pair in {pair for holders in ids.values() for pair in combinations(holders, 2)} | verbatim.keys():
        strength[pair] = max(strength[pair], 0) + _PASSED_ON
    essays = same_essays(works, given)
    for pair, found in essays.items():
        if any(essay.is_long for essay in found):
            strength[pair] = max(strength[pair], 0) + _PASSED_ON
    groups = np.unique([work.group for work in works], return_inverse=True)[1]
    in_group = np.array([bool(work.group) for work in works])
    strength[(groups[:, None] == groups) & in_group] = -np.inf

    counts = {cell_id: len(holders) for cell_id, holders in ids.items()}
    caveat = WEAK if len(works) >= _SMALL_CLASS else UNSURE
    pairs = []
    listed = {*_listed(strength), *(pair for pair in essays if np.isfinite(strength[pair]))}
    for first, second in sorted(listed, key=lambda pair: (-strength[pair].round(2), pair)):
        one, other, odds = works[first], works[second], float(strength[first, second])
        equal = verbatim.get((first, second), ()), essays.get((first, second), ())
        evidence, passages = explain(one, other, censuses, counts, known, *equal)
        if evidence:
            doubt = None if odds > _strong(len(works)) else caveat
            sentences = (*evidence, str(doubt)) if doubt else evidence
            pairs.append(Pair((one.student, other.student), round(odds, 1), sentences, passages, doubt))
    return pairs


def _chance(size: int) -> float:
    """Among n pairs, chance alone can reach odds of about n to one."""
    return math.log(math.comb(size, 2))


def _strong(size: int) -> float:
    return max(_chance(size) + 4, _STRONG)


def _listed(strength: Matrix) -> list[tuple[int, int]]:
    """The strong pairs, and the best of the others: a copy of a few answers seldom gets beyond chance."""
    size = len(strength)
    rows, columns = np.nonzero(np.triu(strength > max(_chance(size) - 5, _WEAKEST), 1))
    found = strength[rows, columns]
    room = np.count_nonzero(found > _strong(size)) + max(3, size // 15)
    strongest = np.argsort(-found.round(2), kind="stable")[:room]
    return list(zip(rows[strongest].tolist(), columns[strongest].tolist(), strict=True))


def _strengths(works: Sequence[Work], known: set[Hashable]) -> tuple[Matrix, dict[str, Census]]:
    """The log of the odds over all questions, averaged over how much was copied and how it was disguised.

    A question on which two differ is one that was not copied, so it counts only a little against.
    """
    kept, rewritten = totals = np.zeros((2, len(_COPIED_SHARES), len(works), len(works)), np.float32)
    censuses = {}
    for question in (*dict.fromkeys(name for work in works for name in work.answers), ADDED):
        censuses[question], odds = compare([_traits(work, question) - known for work in works])
        for place, share in enumerate(_COPIED_SHARES):
            kept[place] += np.log(1 - share + share * odds.kept)
            rewritten[place] += np.log(1 - share + share * odds.rewritten)
    kept += math.log((1 - _REWRITERS) / len(_COPIED_SHARES))
    rewritten += math.log(_REWRITERS / len(_COPIED_SHARES))
    return np.logaddexp.reduce(totals, axis=(0, 1)), censuses


def _traits(work: Work, question: str) -> set[Hashable]:
    if not (texts := texts_of(work, question)):
        return set()
    traits = {trait for text in texts for trait in traits_of(text).all()}
    return traits | {MistakeTrait(work.mistakes[question])} if question in work.mistakes else traits


def _holders_of_ids(works: Sequence[Work]) -> Mapping[str, list[int]]:
    """An id that many have came with a file that many were given, such as an earlier release."""
    holders = defaultdict(list)
    for place, work in enumerate(works):
        for cell_id in work.ids:
            if not _COUNTED_ID.fullmatch(cell_id):
                holders[cell_id].append(place)
    most = max(few(len(works)), min(5, len(works) // 2))
    return {cell_id: places for cell_id, places in holders.items() if 1 < len(places) <= most}

"""Hand-ins and essays that are the same word for word. That holds in a class of any size."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import combinations

from grader.pages.similarity.rarity import few
from grader.pages.similarity.traits import WORD
from grader.pages.similarity.work import Text, Work

_FEWEST_CHARS = 300  # Two people do type a few lines alike.
_LEAST_SHARE = 0.8  # Of all that either wrote.
_RING = 5  # So many can have one answer from each other, even if they are the whole class.
# In bytes, so that Chinese counts fairly: about 9 and 20 English words.
_SENTENCE, _ESSAY = 50, 110

Answer = tuple[str, str]  # The question, and the text.


@dataclass(frozen=True)
class SameEssay:
    question: str
    words: int
    holders: int
    is_long: bool  # Two people do write one sentence alike, but not a paragraph.


def same_essays(works: Sequence[Work], given: Iterable[Text]) -> dict[tuple[int, int], list[SameEssay]]:
    """The places of those who wrote the same words. Where many did, each is paired with the first."""
    released = " ".join(_words(text.source) for text in given)
    holders = defaultdict(list)
    for place, work in enumerate(works):
        for question, text in work.answers.items():
            if not text.is_code:
                own = (words for line in text.source.splitlines() if (words := _words(line)) not in released)
                holders[question, " ".join(own)].append(place)
    found = defaultdict(list)
    for (question, words), places in holders.items():
        size, is_ring = len(words.encode()), len(places) <= _RING
        if size >= (_SENTENCE if is_ring else _ESSAY):
            for pair in combinations(places, 2) if is_ring else ((places[0], other) for other in places[1:]):
                found[pair].append(SameEssay(question, len(words.split()), len(places), size >= _ESSAY))
    return found


def _words(text: str) -> str:
    return " ".join(WORD.findall(text.casefold()))


def verbatim_pairs(works: Sequence[Work], given: Iterable[Text]) -> dict[tuple[int, int], list[str]]:
    """The places of those whose answers are nearly all equal and not the usual ones, and the questions."""
    given_lines = {line.strip() for text in given for line in text.source.splitlines()}
    written = [_written(work, given_lines) for work in works]
    found = {}
    for (first, second), chars in _rare_in_common(written).items():
        ours, theirs = written[first], written[second]
        equal = [answer for answer in ours if answer in theirs]
        longer = max(sum(ours.values()), sum(theirs.values()))
        if chars >= _FEWEST_CHARS and sum(ours[answer] for answer in equal) >= _LEAST_SHARE * longer:
            found[first, second] = [question for question, _ in equal]
    return found


def _written(work: Work, given_lines: Set[str]) -> dict[Answer, int]:
    """Each answer that is not blank, with the number of characters in the student's own lines."""
    lengths = {
        (question, text.source.strip()): sum(
            len(line) for line in map(str.strip, text.source.splitlines()) if line not in given_lines
        )
        for question, text in work.answers.items()
    }
    return {answer: length for answer, length in lengths.items() if length}


def _rare_in_common(written: Sequence[Mapping[Answer, int]]) -> Counter[tuple[int, int]]:
    """The characters in the equal answers of each two, where few others have that answer."""
    holders = defaultdict(list)
    for place, answers in enumerate(written):
        for answer in answers:
            holders[answer].append(place)
    chars: Counter[tuple[int, int]] = Counter()
    for answer, places in holders.items():
        if len(places) <= max(_RING, few(len(written))):
            chars.update(dict.fromkeys(combinations(places, 2), written[places[0]][answer]))
    return chars

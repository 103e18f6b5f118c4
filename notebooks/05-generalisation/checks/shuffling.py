"""Whether validation rows are chosen at random, anew in each call. The split and the folds share it."""

from collections.abc import Iterator
from typing import Any

from grader.checks import Case, Function, Message, Mistake, require

# Of 40 random rows among 200, about 8 directly follow another of them. docs/thresholds.md has the risk.
MANY_ROWS, MANY_HELD, _TOO_MANY_NEIGHBOURS = 200, 40, 30

NOT_SHUFFLED = Mistake(
    "not-shuffled",
    "Every call chooses the same validation rows, as when they are not shuffled or the seed is fixed.",
    "Shuffle the row numbers anew in every call, with no seed of your own, and then cut.",
    apart=True,
    implied_by=("rows-repeat",),
)
NEIGHBOURS = Mistake(
    "neighbours-held-out",
    "The validation rows are a run of neighbours in the stored order, and not single rows chosen at random.",
    "Shuffle the single rows first, and cut afterwards.",
)


def call_twice(answer: Function, case: Case) -> Any:
    results = [answer(*case.args) for _ in range(2)]
    return [list(each) if isinstance(each, Iterator) else each for each in results]


def expect_random(first: set[int], second: set[int], rows: int) -> None:
    if rows == MANY_ROWS and 0 < len(first) < rows:
        require(first != second, "Two calls chose the same rows for validation.", NOT_SHUFFLED.name)
        neighbours = sum(row - 1 in first for row in first)
        evidence = Message.of(
            "Of {count} validation rows, {neighbours} directly follow another in the stored order.",
            count=len(first),
            neighbours=neighbours,
        )
        # A set of another size has failed already, and a larger one has more neighbours anyway.
        require(neighbours < _TOO_MANY_NEIGHBOURS or len(first) > MANY_HELD, evidence, NEIGHBOURS.name)


NO_RETURN = Mistake(
    "no-return",
    "Your function gives None.",
    "Every path through it must end with return. Calls such as append give None too.",
    lambda t: t.value == [None, None],
)

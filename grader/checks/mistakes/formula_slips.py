"""Slips in writing down a formula, which an edit of the code proves."""

from grader.checks.mistakes.kinds import Decisive, Slip

FORMULA_SLIPS = (
    Slip(
        "symbol-left-in",
        "The step still contains a symbol on which it should not depend.",
        "Read again in terms of what it is asked for, and put in the values that are given.",
    ),
    Slip(
        "symbol-missing",
        "The step does not depend on this symbol, and it should.",
        "Follow the symbol from the step before, or from the exercise. Where was it lost?",
    ),
    Slip(
        "minus-on-first-term",
        "A term has the wrong sign here, as when brackets let a minus reach too few terms or too many.",
        "Look at your brackets, and work out the sign of each term.",
    ),
    Slip(
        "brackets",
        "The operations here are grouped wrongly.",
        "Look at your brackets. Python does ** first, then * and / from left to right, then + and -.",
    ),
    Slip(
        "copied-unchanged",
        "This part is the same in every entry, but each entry needs its own.",
        "If you copied the first entry, which of its numbers must change from one to the next?",
    ),
    Decisive(
        "symbol-compared",
        "A symbol is never equal to a number, so this condition is the same whatever the symbol stands for.",
        "Write one formula that holds for every value, with no if.",
    ),
)

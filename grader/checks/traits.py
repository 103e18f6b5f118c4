"""What the search for causes must know of an entry in the general catalogue, besides its kind."""

from enum import Flag, auto


class Trait(Flag):
    NONE = 0

    # What the entry's edit does.
    KEEPS_SHAPE = auto()  # It changes numbers only, and so cannot mend a wrong shape or an error.
    MOVES_LINES = auto()
    REMOVES = auto()  # It takes something out, which may have been a step of another method.
    POSITIONS = auto()  # Another position may have to change with it, which is no second fault.
    EVADES = auto()  # It can end an error by keeping the faulty line from running.
    CONVERTS = auto()  # It can turn one known mistake into another, as one with a mean into one with a sum.
    RESEEDS = auto()  # It gives other luck, and only a large case shows what it mends.

    # Two edits of one of these kinds can undo each other, and so pass with neither at the fault.
    SHAPES = auto()
    TERMS = auto()
    FACTORS = auto()
    POWERS = auto()
    CANCELLING = SHAPES | TERMS | FACTORS | POWERS

    # How much it says that the edit helps. Most can silence an error without being its fault.
    SURE = auto()  # It counts even where any good result passes, and luck can tip a poor one over the bar.
    TELLING = auto()  # It counts even where it puts nothing right alone, as a slip does.
    USUAL = auto()  # It is tried early together with another.
    FREE = auto()  # With it almost any formula can be rebuilt into the right one.

    # What the entry says of a result.
    FORM = auto()  # Its type or shape is wrong, which holds only if the check has rejected that.
    EFFECT = auto()  # How it is off, and not why.

"""Checks that name the mistake. Learners use the first five names; docs/exercises.md explains the rest."""

from grader.checks.codec import Opaque
from grader.checks.draw import Draw
from grader.checks.exercise import Case, Exercise, Function, Mistake, Trial, Wrong
from grader.checks.expectations import (
    Prediction,
    close,
    compare,
    gives,
    has_shape,
    need_number,
    need_sequence,
    need_tensor,
    raises,
    require,
)
from grader.checks.guards import borrowed_randomness
from grader.checks.mistakes.combined import Modelled, Slips, chosen, factor_of, slips_by_part, with_slips
from grader.checks.mistakes.kinds import Witnessed
from grader.checks.nan_watch import NAN_CAUSES, NanWatch
from grader.checks.questions import ask_choice, ask_choices, ask_class, ask_function, ask_number, ask_variable
from grader.checks.references import gives_fault
from grader.checks.revisions import private_cases, revise
from grader.checks.tutor import answered, check, hint, progress, solved
from grader.checks.wording import kind_of, show
from grader.messages import Message

__all__ = [
    "answered", "check", "hint", "progress", "solved",
    "ask_choice", "ask_choices", "ask_class", "ask_function", "ask_number", "ask_variable",
    "private_cases", "revise",
    "Case", "Draw", "Exercise", "Function", "Message", "Mistake", "Opaque", "Trial", "Wrong",
    "borrowed_randomness", "close", "compare", "gives", "gives_fault", "has_shape",
    "need_number", "need_sequence", "need_tensor",
    "kind_of", "raises", "require", "show",
    "Modelled", "Slips", "chosen", "factor_of", "slips_by_part", "with_slips", "Prediction", "Witnessed",
    "NAN_CAUSES", "NanWatch",
]  # fmt: skip

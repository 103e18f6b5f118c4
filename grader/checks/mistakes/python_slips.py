"""Slips with Python's names, assignments, conditions and texts, which an edit of the code proves."""

from grader.checks.mistakes.kinds import Decisive, Habit, Slip
from grader.checks.traits import Trait

PYTHON_SLIPS = (
    Decisive(
        "global-variable",
        "This is a variable of the notebook, not one of the function's own, so it does not follow the "
        "arguments.",
        "Use only the parameters in the def line, and what you compute from them.",
    ),
    Slip(
        "argument-overwritten",
        "An argument gets a new value here, so the value that the caller gave is lost.",
        "Work with what the function is given.",
        traits=Trait.REMOVES,
    ),
    Habit(
        "result-unused",
        "This line computes a new value and throws it away. The original stays as it was.",
        "Assign the result to a name. To change a tensor in place, use -=, += or a method that ends in _.",
    ),
    Habit(
        "comparison-for-assignment",
        "== compares two values and stores nothing.",
        "An assignment has a single =.",
    ),
    Habit(
        "operator-reversed",
        "=+ and =- are plain assignments of a value with a sign, so the old value is lost.",
        "To change the old value, the sign comes first: += or -=.",
    ),
    Habit(
        "none-assigned",
        "This call returns None, as calls that work in place do, so the name gets None and not a result.",
        "Make the call on a line of its own.",
    ),
    Slip(
        "tuple-not-unpacked",
        "The items are passed together as one argument, where each should be an argument of its own.",
        "f(*things) passes each item of things separately.",
    ),
    Slip(
        "branches-swapped",
        "The two branches do not match the condition: each is used where the other belongs.",
        "Which value belongs to the case in which the condition is true?",
    ),
    Decisive(
        "text-without-quotes",
        "Without quotes this is a name, and not the text that it is meant to be compared with.",
        "Put the text in quotes.",
    ),
    Slip(
        "part-of-text",
        "This asks only whether one text is a part of the other, so a word also matches longer ones.",
        "Which operator tests that two texts are the same?",
    ),
    Habit(
        "text-too-narrow",
        "This text matches only some of the names that it is meant for.",
        "Print the names for the input above. What do all of those that you mean have in common?",
    ),
    Habit(
        "fixed-function",
        "This calls one fixed function, although the caller passes in the function to use.",
        "Which parameter of the def line holds it?",
    ),
    Habit(
        "whole-text",
        "This compares the whole text, but the word is only a part of it.",
        "Print the text. How do you test for a part, or for an ending?",
    ),
    Slip(
        "one-row-repeated",
        "Multiplying a list of lists repeats one and the same row, so a change to it shows in every row.",
        "Make a new row for each place.",
    ),
    Slip(
        "computed-not-used",
        "This value is computed and then never used.",
        "Where did you mean to use it?",
    ),
    Slip("parameter-unused", "The function never uses this parameter.", "Where does the exercise need it?"),
    Decisive(
        "always-true",
        "or joins two whole conditions, so the bare text or number after it is compared with nothing.",
        "Write out the comparison on both sides.",
    ),
    Slip(
        "fixed-value",
        "A fixed value stands where one of the function's arguments belongs.",
        "The check tries several values. Which parameter holds this one?",
    ),
    Slip(
        "fixed-size",
        "A fixed number stands where the value must depend on the arguments.",
        "Read sizes from the arguments, with len(...) or .shape.",
        traits=Trait.POSITIONS,
    ),
    Habit(
        "alias-for-copy",
        "This makes no copy: the new name and the old one share their data, so a change to one changes both.",
        "A tensor is copied by clone(), a list by copy(), and a network by copy.deepcopy.",
    ),
    Habit(
        "counts-columns",
        "The table is a dict of columns, so its len is the number of columns, and not of rows.",
        "Take the len of one of its columns.",
    ),
    Habit(
        "zero-is-false",
        "As a condition, 0 counts as false just as None does, so position 0 is taken for a missing one.",
        "Test for None itself, with is.",
    ),
    Habit(
        "after-return",
        "This line comes after the return, so it never runs.",
        "Keep the result in a variable, and return it last.",
    ),
    Habit(
        "rounded",
        "The value is rounded here, but the exercise asks for it with all its digits.",
        "Round a number only to print it.",
    ),
    Slip(
        "extreme-for-last",
        "This takes the smallest or the largest of the values, where the last one is needed.",
        "The values need not keep falling or rising. Which index gives the last item?",
    ),
)

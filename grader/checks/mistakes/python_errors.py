"""Python's commonest errors with names, calls and containers, in plain words."""

import re
from collections.abc import Callable

from grader.checks.exercise import Mistake, Trial
from grader.checks.expectations import raises
from grader.checks.mistakes.kinds import ClearError, Habit, Slip

_MISFIT = r"^TypeError: \S+\(\) (takes .* positional arg|missing \d+ required|got an unexpected)"


def _in_line(error: str, line: str) -> Callable[[Trial], bool]:
    return lambda trial: raises(error)(trial) and bool(re.search(line, trial.seen.line))


PYTHON_ERRORS = (
    ClearError(
        "signature",
        "The def line does not have the parameters that the exercise lists, in their order.",
        "Put the def line back as it was given: the check passes the arguments by position.",
        lambda trial: not trial.seen.line and raises(_MISFIT)(trial),
    ),
    ClearError(
        "function-overwritten",
        "A result is stored under the name of the function that makes it, so that name is no longer the "
        "function.",
        "Give the result a name of its own.",
        _in_line("not callable|^UnboundLocalError", r"\b(\w+) *= *\1\("),
    ),
    Mistake(
        "used-before-set",
        "This variable is read before the function has given it a value.",
        "Set it before the loop or the if. Assigning to a name also hides a function of the same name.",
        raises("^UnboundLocalError"),
    ),
    Slip(
        "undefined-name",
        "That name has no value at this point.",
        "Check its spelling. Use the function's own parameters, and import what you need in this cell.",
        raises("^NameError"),
    ),
    ClearError(
        "own-assertion",
        "An assert in the answer fails, although the exercise allows this input.",
        "Print the values in its condition, and compare it with the exercise's text.",
        _in_line("^AssertionError", "^assert"),
    ),
    Habit(
        "not-called",
        "A function or method is named but not called: the brackets () are missing.",
        "Without them, Python gives you the function itself and runs nothing.",
        raises(r"builtin_function_or_method|'method'|not method|'type' object does not support the context"),
    ),
    Mistake(
        "value-called",
        "Round brackets follow a value that is not a function, so Python tries to call it.",
        "shape, T and grad take no (); an index takes []; a product needs *.",
        _in_line("^TypeError.*not callable", "."),
    ),
    ClearError(
        "misspelt-name",
        "The object has nothing of that name, but has something with a very similar one.",
        "Check the spelling, the capitals and any final underscore.",
        raises("^AttributeError.*[Dd]id you mean"),
    ),
    Mistake(
        "none-used",
        "This value is None, and the code goes on to compute with it.",
        "Follow it back. A function without return gives None, and so does a .grad before backward().",
        _in_line("'NoneType' object|operand type.*'NoneType'", "."),
    ),
    Mistake(
        "no-such-attribute",
        "This object does not have that method or attribute.",
        "Print its type. dir(...) lists what it has.",
        raises("^AttributeError.*has no attribute"),
    ),
    Mistake(
        "fraction-as-count",
        "A count, a size or an index must be a whole number, and this one is not.",
        "/ always gives a float, and // a whole number. A tensor of indices needs the dtype int64.",
        raises(
            "'float' object cannot be interpreted|slice indices must be|used as indices must be"
            "|indices must be integers.* not float|of ints.* of type float|only integers, slices.*got float"
        ),
    ),
    Mistake(
        "tensor-as-count",
        "A tensor stands where Python needs one whole number: in range, or to index or repeat a sequence.",
        "Print the type of each value in this line.",
        raises("only integer tensors"),
    ),
    Mistake(
        "loop-over-number",
        "The code loops over a single number, or unpacks, indexes or takes the len of one.",
        "To repeat something n times, loop over range(n). Otherwise, print the value: where did its axis go?",
        raises(
            r"'(int|float)' object is not (iterable|subscriptable)|non-iterable (int|float)|(int"
            r"|float)' has no len|0-d(im)? tensor"
        ),
    ),
    Mistake(
        "unpacking",
        "The number of names on the left is not the number of values on the right.",
        "Print the value before you unpack it. What does each item hold?",
        raises("values to unpack"),
    ),
    ClearError(
        "no-random-access",
        "A generator or a loader gives its items one at a time: it cannot be indexed, and a generator has "
        "no len.",
        "Loop over it with for, and count in that loop.",
        raises(r"'(generator|\w*Loader|zip)' (object is not subscriptable|has no len)"),
    ),
    ClearError(
        "not-an-iterator",
        "next() needs an iterator, and this value is not one. A list or a loader only makes one when asked.",
        "Loop over it with for, or call iter(...) on it first.",
        raises("object is not an iterator"),
    ),
    ClearError(
        "cannot-be-changed",
        "A range or a tuple cannot be changed in place, for instance by a shuffle.",
        "Make a list of it first.",
        raises("'(range|tuple)' object does not support item assignment"),
    ),
    ClearError(
        "numeric-function-on-symbol",
        "Functions from math, NumPy and torch need numbers; the arguments here are SymPy symbols.",
        "Use SymPy's own exp, log, sqrt and pi.",
        raises(
            r"Cannot convert expression to float|has no callable \w+ method"
            r"|must be Tensor, not (Symbol|Dummy|Add|Mul|Pow|Integer|Rational|Float|Half|Pi|\w*Matrix\w*)\b"
        ),
    ),
    Mistake(
        "call-arguments",
        "A function in this line is called with arguments that it does not take.",
        "Compare the call with help(...) for that function. A shape, or several tensors, go in one tuple.",
        raises(
            r"invalid combination of arg|unexpected keyword|positional argument|multiple values for"
            r"|\(\): argument|takes no"
        ),
    ),
    Mistake(
        "division-by-zero",
        "The divisor is 0 here.",
        "Print it, and follow it back to where it gets its value.",
        raises("^ZeroDivisionError"),
    ),
    ClearError(
        "calls-itself",
        "The function calls itself without end.",
        "Inside it, its own name means your function, and not a library's of the same name.",
        raises("^RecursionError"),
    ),
)

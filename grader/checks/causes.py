"""What to tell a learner when one small edit of their own code makes the check pass.

The line is shown with the faulty part marked. No text here says what the edit put in its place.
"""

from grader.checks.exercise import Mistake
from grader.checks.slips import SLIP_TEXTS

_DETAILS = {
    "wrong-size": (
        "The wrong count is used here: it is the length of another axis, or of something else.",
        "Say in words what must be counted: examples, features, classes or batches?",
    ),
    "no-axis": (
        "No axis is given, so this works on the whole tensor, or along its default axis.",
        "Do you need one result per row, or one per column? Say so with dim=.",
    ),
    "axis-too-many": (
        "This works along one axis only, where it should cover all the entries.",
        "Print the shape of its result.",
    ),
    "kept-axis": (
        "keepdim leaves a column here, where a flat vector is needed.",
        "A column and a flat vector broadcast to n by n. Print the shapes.",
    ),
    "squeezes-all": (
        "squeeze() drops every axis of length 1, so with a single item it also drops the axis that you need.",
        "Name the axis to drop.",
    ),
    "fixed-index": (
        "The same fixed index is used in every round, where it should follow the loop.",
        "Which variable changes from round to round?",
    ),
    "wrong-index": (
        "This index picks the wrong item.",
        "Write down what stands at each position. The first is [0], and the last is [-1].",
    ),
    "wrong-slice": ("This slice takes the wrong end.", "a[:k] is the first k items, and a[k:] is the rest."),
    "values-or-positions": (
        "Values and their positions are confused here.",
        "max and sort give values; argmax and argsort give positions. Which do you need?",
    ),
    "off-by-one": (
        "This is off by one.",
        "Positions start at 0, and a range or a slice stops just before its end.",
    ),
    "wrong-fill": (
        "This tensor is filled with the wrong values.",
        "Which should it hold: zeros, ones or random numbers?",
    ),
    "extra-condition": (
        "This condition leaves out cases that should count too.",
        "Does the exercise make any exception?",
    ),
    "argument-order": (
        "The arguments of this call are in the wrong order.",
        "Compare them with the def line of the function that you call.",
    ),
    "elementwise-inverse": (
        "This takes the reciprocal of each entry, which is not the inverse of the matrix.",
        "Solve the system of equations instead.",
    ),
    "model-not-applied": (
        "The inputs are used as they are, where the model's predictions for them are needed.",
        "Where is the network called?",
    ),
    "value-for-gradient": (
        "This is the parameter itself, where its gradient is needed.",
        "Where does backward() leave the gradient?",
    ),
    "wrong-sign": ("A sign is wrong here.", "Compare your signs with the formula, term by term."),
    "function-scope": (
        "A function is applied to too much or too little here: "
        "an operand is on the wrong side of its brackets.",
        "In the formula, what stands inside the function, and what outside?",
    ),
    "order-of-operations": (
        "Two operations here are applied in the wrong order.",
        "Read the formula from the inside out: which comes first?",
    ),
    "sum-or-product": (
        "A sum and a product are confused here.",
        "Does the formula add these, or multiply them?",
    ),
    "times-or-divided": (
        "Multiplying and dividing are confused here.",
        "Should the result grow or shrink when the right-hand side grows?",
    ),
    "factor-or-power": ("A factor and a power are confused here.", "* multiplies, and ** raises to a power."),
    "elementwise-product": (
        "* multiplies entry by entry and sums nothing, where a matrix product is needed.",
        "Which operator takes the dot product of every row with every column?",
    ),
    "matrix-product": (
        "@ is the matrix product, but these should be multiplied entry by entry.",
        "Write down the shape that the result should have.",
    ),
    "dot-on-matrix": ("Unlike NumPy's, torch's dot takes only two flat vectors.", "Use the matrix product."),
    "caret-for-power": ("In Python ^ is the bitwise exclusive or, not a power.", "Write a power with **."),
    "fraction-as-count": (
        "/ always gives a float, and a whole number is needed here.",
        "Which operator divides and gives a whole number?",
    ),
    "rounds-down": ("This cuts the result down to a whole number.", "Keep the fraction: / is true division."),
    "wrong-operator": ("This is the wrong operator.", "Compare the line with the formula."),
    "wrong-condition": (
        "This condition is wrong, so the wrong cases are selected.",
        "Try it on one example for which it should hold, and on one for which it should not.",
    ),
    "sum-or-mean": (
        "A sum and a mean are confused here.",
        "Where is the division by the count? It must happen as often as the exercise says: once, or never.",
    ),
    "largest-or-smallest": ("The largest and the smallest are confused here.", "Which end do you need?"),
    "uniform-or-normal": (
        "The uniform and the normal distribution are confused here.",
        "torch.rand is uniform between 0 and 1, and torch.randn is standard normal.",
    ),
    "variance-or-deviation": (
        "The variance and the standard deviation are confused here.",
        "The variance is the square of the standard deviation.",
    ),
    "other-base": ("The logarithm has the wrong base.", "log is the natural logarithm."),
    "wrong-function": (
        "This is the wrong function or attribute for the job.",
        "Look up what it gives, and compare that with what the exercise asks for.",
    ),
    "reshape-for-transpose": (
        "Reshaping keeps the entries in their stored order, so it is not a transpose.",
        "Which operation moves entry (i, j) to (j, i)?",
    ),
    "wrong-option": ("This option is set wrongly.", "Look up what it does, and what its default is."),
    "wrong-text": (
        "This text is not the one that the code is given.",
        "Compare it with the exercise, letter by letter.",
    ),
    "wrong-reduction": (
        "This loss has the wrong reduction.",
        'The default is the mean of the batch. reduction="sum" adds, and "none" keeps one loss per example.',
    ),
    "sort-direction": ("This sorts in the wrong direction.", "By default the smallest comes first."),
    "untracked": (
        "This tensor is not tracked by autograd, so it gets no gradient.",
        "Which option switches the tracking on?",
    ),
    "argument-unused": (
        "One of the function's parameters is never used, and this is where it is missing.",
        "Go through the def line: where is each parameter needed?",
    ),
    "wrong-variable": (
        "This is the wrong variable: another of the function's variables belongs here.",
        "Say in words what this one holds, and what the formula needs in its place.",
    ),
    "subtraction-reversed": ("This subtraction is the wrong way round.", "Which of the two comes first?"),
    "product-reversed": (
        "The factors of this matrix product are in the wrong order, or the wrong one is transposed.",
        "Write the shape under each factor: (n, d) @ (d, q) gives (n, q).",
    ),
    "transpose-misplaced": (
        "A transpose in this matrix product is missing, misplaced or one too many.",
        "Write the shape under each factor: (n, d) @ (d, q) gives (n, q).",
    ),
    "swapped": (
        "Two of these have changed places.",
        "Compare their order with the exercise, or with the function that receives them.",
    ),
    "roles-swapped": (
        "Two of these parameters are each used where the other belongs.",
        "Read again what each of them holds.",
    ),
    "extra-transpose": ("This transpose is one too many.", "Write down the shape before it and after it."),
    "extra-softmax": (
        "This softmax is one too many: raw scores are needed here, or the values are probabilities already.",
        "Follow the values through your code: where are they scores, and where probabilities?",
    ),
    "reduced-too-early": (
        "This combines values that should stay separate.",
        "Print the shape before it and after it.",
    ),
    "cuts-gradient": (
        "This takes the value out of the tensor or its autograd graph, and the code still needs that.",
        "Keep the tracked tensor until it has been used.",
    ),
    "extra-reshape": (
        "This changes a shape that was right already.",
        "Print the shape before it and after it.",
    ),
    "extra-operation": (
        "This operation does not belong here.",
        "Compare the line with what the exercise asks for.",
    ),
    "extra-term": ("This term does not belong here.", "Is it in the formula? Has it been counted already?"),
    "extra-factor": (
        "This factor does not belong here.",
        "Is it in the formula? Has it been applied already?",
    ),
    "extra-division": (
        "This division is one too many.",
        "Is it in the formula? Has another line or function divided already?",
    ),
    "extra-power": ("This power does not belong here.", "Compare the line with the formula."),
    "extra-line": (
        "This line is one too many: the function is right without it.",
        "What does it change, and does the exercise ask for that?",
    ),
    "missing-transpose": (
        "A transpose is missing here.",
        "Write down the shape that you have and the one you need.",
    ),
    "not-reduced": (
        "This still holds many values, where they should have been combined.",
        "Does the exercise ask for a sum or a mean, and over what?",
    ),
    "needs-other-shape": (
        "This has the right numbers in the wrong shape.",
        "Print its shape. Does the next step need a flat vector, a column, or one row per example?",
    ),
    "dtype": (
        "This tensor has the wrong dtype.",
        "Print its .dtype. Arithmetic needs float32, and class indices need int64.",
    ),
    "tensor-for-number": (
        "This is a tensor, where a Python number is needed.",
        "Which method takes the number out of a tensor with one element?",
    ),
    "scores-for-classes": (
        "This holds a score for every class, where one class per example is needed.",
        "How do you get from a row of scores to a prediction?",
    ),
    "factor-two": ("A factor of 2, or of one half, is missing here.", "Compare the line with the formula."),
    "missing-absolute": (
        "This keeps its sign, where only its size should count.",
        "Try your function with a negative value here.",
    ),
    "missing-square": ("A square is missing here.", "Compare the line with the formula."),
    "missing-root": ("A square root is missing here.", "Compare the line with the formula."),
    "missing-logarithm": ("A logarithm is missing here.", "Compare the line with the formula."),
    "missing-exponential": ("An exponential is missing here.", "Compare the line with the formula."),
    "missing-softmax": (
        "These are raw scores, where probabilities are needed.",
        "What turns a row of scores into probabilities?",
    ),
    "shares-memory": (
        "This is the same tensor under another name, not a copy, so a change to one changes both.",
        "Which method makes a real copy?",
    ),
    "not-averaged": ("A division by a count is missing here.", "Should this be a total, or a mean?"),
    "not-weighted": (
        "A multiplication by a count is missing here.",
        "Is this a mean that should be turned back into a total?",
    ),
    "missing-term": ("A term is missing here.", "Compare the line with the formula, term by term."),
    "wrong-number": ("This number is wrong.", "Compare it with the exercise."),
}

SLIPS = frozenset(SLIP_TEXTS)
CAUSES = {name: Mistake(name, why, step) for name, (why, step) in (SLIP_TEXTS | _DETAILS).items()}

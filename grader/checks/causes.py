"""What to tell a learner when one small edit of their own code makes the check pass.

The line is shown with the faulty part marked. No text here says what the edit put in its place.
"""

from grader.checks.exercise import Mistake

# Slips of a definite kind. They take the place of a mistake that was only inferred from a shape or an error.
_SLIPS = {
    "return-in-loop": (
        "The return stands inside the loop, so the function ends in the loop's first round.",
        "Look at its indentation: it should run only when the loop is over.",
    ),
    "return-for-yield": (
        "return ends the function at the first item, so the other items are never made.",
        "Which keyword gives the caller one item and then continues?",
    ),
    "global-variable": (
        "This is a variable of the notebook, not one of the function's own, so the arguments are ignored.",
        "Use only the parameters in the def line, and what you compute from them.",
    ),
    "undefined-name": (
        "The function has no variable of this name: it is misspelt, or belongs to another cell.",
        "Use only the parameters in the def line, and what you compute from them.",
    ),
    "signature": (
        "The parameters are not in the order of the exercise, "
        "and the check passes the arguments by position.",
        "Put the def line back as it was given.",
    ),
    "argument-overwritten": (
        "An argument gets a new value here, so the value that the caller gave is lost.",
        "Work with what the function is given.",
    ),
    "result-unused": (
        "This line computes a new value and throws it away. The original stays as it was.",
        "Assign the result to a name. Only -=, += and methods that end in _ change a tensor in place.",
    ),
    "comparison-for-assignment": (
        "== compares two values and stores nothing.",
        "An assignment has a single =.",
    ),
    "none-assigned": (
        "This call works in place and returns None, so the assignment replaces your value by None.",
        "Make the call on a line of its own.",
    ),
    "rebinds": (
        "This assignment makes a new tensor and gives it the old name. The original is never updated.",
        "Change the tensor itself, in place, while autograd is not recording.",
    ),
    "overwrites-total": (
        "= replaces the old value in every round, where the old value should be kept and changed.",
        "Compare = with += and -=.",
    ),
    "in-place": (
        "This operator writes into the existing tensor, where a new one is needed.",
        "Make a new tensor instead: a = a - b, not a -= b.",
    ),
    "gradients-pile-up": (
        "Old gradients are not cleared before this backward(), which adds the new ones to them.",
        "Every parameter's gradient must be cleared once for each backward().",
    ),
    "tracked-update": (
        "A parameter is changed in place while autograd is recording, which autograd refuses.",
        "The update is no part of the model. Which block pauses the recording?",
    ),
    "recording-paused": (
        "The loss is computed or differentiated inside no_grad, where autograd records nothing.",
        "Only the update and the measuring belong in that block.",
    ),
    "no-backward": (
        "backward() is never called, so no gradient is computed.",
        "Which call fills .grad? It belongs between the loss and the update.",
    ),
    "no-step": (
        "The gradients are computed, but the optimiser never takes its step.",
        "Which method of the optimiser updates the parameters?",
    ),
    "not-called": (
        "This names a function or class but does not call it: the brackets () are missing.",
        "Without them, Python gives you the function itself and runs nothing.",
    ),
    "class-called-on-data": (
        "This is a class: calling it makes a function, and only that function takes the data.",
        "Two calls are needed: one with the options, then one with the tensors.",
    ),
    "max-returns-pair": (
        "This call returns a pair, the values and their positions, "
        "and the pair is used as if it were a tensor.",
        "Take .values or .indices from it.",
    ),
    "tuple-not-unpacked": (
        "The items are passed together as one argument, where each should be an argument of its own.",
        "f(*things) passes each item of things separately.",
    ),
    "broadcast": (
        "A column meets a flat vector or a row here, and they broadcast: every entry meets every other.",
        "Print the shape of both sides, and make them the same.",
    ),
    "lost-axis": (
        "There is one number per row here, but as a flat vector, which broadcasts against the columns.",
        "Print its shape, and look up keepdim.",
    ),
    "whole-columns": (
        "A colon as the row index selects whole columns, so every example meets every label.",
        "Pair each label with its own row number.",
    ),
    "labels-as-rows": (
        "A single index selects whole rows, but a label names a column.",
        "Index with two sequences: the row numbers first, then the labels.",
    ),
    "slice-end": (
        "The second number of a slice is where it ends, not how long it is.",
        "Write down where the first two pieces should start and end.",
    ),
    "belongs-in-loop": (
        "This line stands after a loop, so it runs only once, after the last round. It belongs inside.",
        "Look at its indentation.",
    ),
    "belongs-after-loop": (
        "This line stands inside a loop, so it runs in every round. It belongs after the loop.",
        "Look at its indentation.",
    ),
    "belongs-before-loop": (
        "This line stands inside a loop, so every round starts again and loses what the earlier ones did.",
        "What must be set up only once, before the loop?",
    ),
    "once-for-all-rounds": (
        "This line runs once, before the loop, but every round of the loop needs it anew.",
        "What does the second round find left over from the first?",
    ),
    "too-early": (
        "The lines are in the wrong order: this one runs before a line that must come first.",
        "For each line, ask what it needs and what it changes.",
    ),
    "too-late": (
        "The lines are in the wrong order: this one runs after a line that it must precede.",
        "For each line, ask what it needs and what it changes.",
    ),
    "symbol-left-in": (
        "The step still contains a symbol on which it should not depend.",
        "Read again in terms of what it is asked for, and put in the values that are given.",
    ),
    "one-parameter-only": (
        "This is done for only one of the parameters, and the other needs it too.",
        "The model has weights and a bias.",
    ),
    "minus-on-first-term": (
        "The minus sign reaches only the first term, but it belongs to the whole sum.",
        "Look at your brackets.",
    ),
    "brackets": (
        "The operations here are grouped wrongly: brackets are missing or misplaced.",
        "Python does ** first, then * and / from left to right, then + and -. So a / 2 * c multiplies by c.",
    ),
    "range-without-step": (
        "This range advances by 1, so consecutive pieces overlap.",
        "range takes a third argument. How far apart should the pieces start?",
    ),
    "wrong-axis": (
        "This works along the wrong axis.",
        "Examples are rows, on axis 0. In a sum, mean or maximum, the axis that you name disappears.",
    ),
    "indices-as-one-hot": (
        "These are class indices, but they are used like the one-hot rows of the formula.",
        "Use them as indices, or encode them first.",
    ),
    "width-from-labels": (
        "The number of classes is taken from the labels, but a batch need not contain every class.",
        "Which argument says how many classes there are?",
    ),
    "wrong-start": (
        "This starts from the wrong value.",
        "What should it hold before anything has happened? A sum starts at 0, and a product at 1.",
    ),
    "branches-swapped": (
        "The two branches have changed places: each is used where the other belongs.",
        "Which value belongs to the case in which the condition is true?",
    ),
    "counts-from-one": ("This counts from 1, but Python's positions start at 0.", "The first item is [0]."),
    "mask-flattens": (
        "Indexing with a mask gives one flat vector of all the chosen entries, so the rows are lost.",
        "Keep the shape: torch.where replaces the entries that you do not want.",
    ),
    "axis-added-twice": (
        "This always adds an axis, but the value can be a column already, and then it gets three axes.",
        "Ask for the shape that you need, whatever shape you are given.",
    ),
    "batches-for-examples": (
        "This counts the batches, where the number of examples is needed.",
        "How many examples does each batch bring?",
    ),
    "batches-taken-as-equal": (
        "This takes all the batches to be of one size, but the last can be shorter.",
        "Count the examples as the batches go by.",
    ),
    "values-as-positions": (
        "This loop goes through the values themselves, but its variable is used as a position.",
        "Loop over the positions, or get both from enumerate.",
    ),
    "copied-unchanged": (
        "This part is the same in every entry, but each entry needs its own.",
        "If you copied the first entry, which of its numbers must change from one to the next?",
    ),
    "whole-text": (
        "This compares the whole text, but the word is only a part of it.",
        "Print the text. How do you test for a part, or for an ending?",
    ),
    "shallow-snapshot": (
        "The tensors of state_dict() share their memory with the network, so they change as it trains.",
        "A snapshot needs copies of the tensors. A copy of the dictionary alone still shares them.",
    ),
    "one-row-repeated": (
        "Multiplying a list of lists repeats one and the same row, so a change to it shows in every row.",
        "Make a new row for each place.",
    ),
    "rebinds-network": (
        "This only gives the name to another network. The caller's network stays as it was.",
        "Work on the network that the function is given, and change its parameters in place.",
    ),
    "only-before-break": (
        "This line runs only if the loop is left by break, but it is needed however the loop ends.",
        "What happens when the loop runs to its end?",
    ),
    "wrong-length": (
        "This number is the length of an axis, not a value to fill it with, and it is the wrong length.",
        "Compare the shape that it gives with the one in the exercise.",
    ),
    "computed-not-used": (
        "This value is computed and then never used: a later line takes another variable in its place.",
        "Where did you mean to use it?",
    ),
    "parameter-unused": (
        "The function never uses this parameter.",
        "Where does the exercise need it?",
    ),
    "no-grad-without-with": (
        "no_grad() has no effect on a line of its own.",
        "It pauses the recording only for the lines of a with block.",
    ),
    "always-true": (
        "or joins two whole conditions, and a bare text or number always counts as true.",
        "Write out the comparison on both sides.",
    ),
    "pair-used-whole": (
        "This call returns a pair, and the pair is used as if it were one tensor.",
        "Unpack it, or index the part that you need.",
    ),
    "fixed-value": (
        "A fixed value stands where one of the function's arguments belongs.",
        "The check tries several values. Which parameter holds this one?",
    ),
    "fixed-size": (
        "A fixed number stands for a size that depends on the arguments.",
        "Read sizes from the arguments, with len(...) or .shape.",
    ),
    "all-data-for-batch": (
        "Each step uses all the data, not the batch that the loop has just taken.",
        "Which variables hold the current batch?",
    ),
    "batch-for-all-data": (
        "The loop's variables hold only one batch, but all the examples are needed here.",
        "Which variables hold the whole data set?",
    ),
}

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

SLIPS = frozenset(_SLIPS)
CAUSES = {name: Mistake(name, why, step) for name, (why, step) in (_SLIPS | _DETAILS).items()}

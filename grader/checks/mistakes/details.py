"""Wrong details of a formula, which an edit of the learner's code proves. They are told last."""

from grader.checks.exercise import Mistake

DETAILS = (
    Mistake(
        "wrong-size",
        "The wrong count is used here.",
        "Say in words what must be counted: examples, features, classes or batches?",
    ),
    Mistake(
        "axis-too-many",
        "This works along one axis only, where it should cover all the entries.",
        "Print the shape of its result.",
    ),
    Mistake(
        "kept-axis",
        "keepdim leaves a column here, where a flat vector is needed.",
        "A column and a flat vector broadcast to n by n. Print the shapes.",
    ),
    Mistake(
        "squeezes-all",
        "squeeze() drops every axis of length 1, so with a single item it also drops the axis that you need.",
        "Name the axis to drop.",
    ),
    Mistake(
        "fixed-index",
        "The same fixed index is used in every round, where it should follow the loop.",
        "Which variable changes from round to round?",
    ),
    Mistake(
        "wrong-index",
        "This index picks the wrong item.",
        "Write down what stands at each position. The first is [0], and the last is [-1].",
    ),
    Mistake(
        "wrong-slice",
        "This slice takes the wrong end.",
        "a[:k] is the first k items, and a[k:] is the rest.",
    ),
    Mistake(
        "values-or-positions",
        "Values and their positions are confused here.",
        "max and sort give values; argmax and argsort give positions. Which do you need?",
    ),
    Mistake(
        "off-by-one",
        "This is off by one.",
        "Positions start at 0, and a range or a slice stops just before its end.",
    ),
    Mistake(
        "wrong-fill",
        "This tensor is filled with the wrong values.",
        "Which should it hold: zeros, ones or random numbers?",
    ),
    Mistake(
        "extra-condition",
        "This condition leaves out cases that should count too.",
        "Read again which cases the exercise covers.",
    ),
    Mistake(
        "argument-order",
        "The arguments of this call are in the wrong order.",
        "Compare them with the def line of the function that you call.",
    ),
    Mistake(
        "elementwise-inverse",
        "This takes the reciprocal of each entry, which is not the inverse of the matrix.",
        "Solve the system of equations instead.",
    ),
    Mistake(
        "model-not-applied",
        "The inputs are used as they are, where the model's predictions for them are needed.",
        "Where is the network called?",
    ),
    Mistake(
        "value-for-gradient",
        "This is the parameter itself, where its gradient is needed.",
        "Where does backward() leave the gradient?",
    ),
    Mistake("wrong-sign", "A sign is wrong here.", "Compare your signs with the formula, term by term."),
    Mistake(
        "function-scope",
        "An operand is on the wrong side of this function's brackets.",
        "In the formula, what stands inside the function, and what outside?",
    ),
    Mistake(
        "order-of-operations",
        "Two operations here are applied in the wrong order.",
        "Read the formula from the inside out: which comes first?",
    ),
    Mistake(
        "sum-or-product",
        "A sum and a product are confused here.",
        "Compare this operation with the formula.",
    ),
    Mistake(
        "times-or-divided",
        "Multiplying and dividing are confused here.",
        "Should the result grow or shrink when the right-hand side grows?",
    ),
    Mistake(
        "factor-or-power",
        "A factor and a power are confused here.",
        "* multiplies, and ** raises to a power.",
    ),
    Mistake(
        "elementwise-product",
        "* multiplies entry by entry and sums nothing, where a matrix product is needed.",
        "Which operator takes the dot product of every row with every column?",
    ),
    Mistake(
        "matrix-product",
        "@ is the matrix product, but these should be multiplied entry by entry.",
        "Write down the shape that the result should have.",
    ),
    Mistake(
        "rounds-down",
        "This cuts the result down to a whole number.",
        "Keep the fraction: / is true division.",
    ),
    Mistake("wrong-operator", "This is the wrong operator.", "Compare the line with the formula."),
    Mistake(
        "wrong-condition",
        "This condition is wrong, so the wrong cases are selected.",
        "Try it on one example for which it should hold, and on one for which it should not.",
    ),
    Mistake(
        "largest-or-smallest",
        "The largest and the smallest are confused here.",
        "Which end do you need?",
    ),
    Mistake(
        "uniform-or-normal",
        "The uniform and the normal distribution are confused here.",
        "torch.rand is uniform between 0 and 1, and torch.randn is standard normal.",
    ),
    Mistake(
        "variance-or-deviation",
        "The variance and the standard deviation are confused here.",
        "The variance is the square of the standard deviation.",
    ),
    Mistake("other-base", "The logarithm has the wrong base.", "log is the natural logarithm."),
    Mistake(
        "wrong-function",
        "This is the wrong function or attribute for the job.",
        "Look up what it gives, and compare that with what the exercise asks for.",
    ),
    Mistake(
        "reshape-for-transpose",
        "Reshaping keeps the entries in their stored order, so it is not a transpose.",
        "Which operation moves entry (i, j) to (j, i)?",
    ),
    Mistake("wrong-option", "This option is set wrongly.", "Look up what it does, and what its default is."),
    Mistake(
        "wrong-text",
        "This text is not the one that the code is given.",
        "Compare it with the exercise, letter by letter.",
    ),
    Mistake(
        "wrong-reduction",
        "This loss has the wrong reduction.",
        'The default is the mean of the batch. reduction="sum" adds, and "none" keeps one loss per example.',
    ),
    Mistake("sort-direction", "This sorts in the wrong direction.", "By default the smallest comes first."),
    Mistake(
        "untracked",
        "This tensor is not tracked by autograd, so it gets no gradient.",
        "Which option switches the tracking on?",
    ),
    Mistake(
        "argument-unused",
        "One of the function's parameters is never used, and this is where it is missing.",
        "Go through the def line: where is each parameter needed?",
    ),
    Mistake(
        "wrong-variable",
        "This is the wrong variable: another of the function's variables belongs here.",
        "Say in words what this one holds, and what the formula needs in its place.",
    ),
    Mistake(
        "subtraction-reversed",
        "This subtraction is the wrong way round.",
        "Which of the two comes first?",
    ),
    Mistake(
        "product-reversed",
        "The factors of this matrix product are in the wrong order.",
        "Write the shape under each factor: (n, d) @ (d, q) gives (n, q).",
    ),
    Mistake(
        "transpose-misplaced",
        "This matrix product has a transpose too many, too few, or on the wrong factor.",
        "Write the shape under each factor: (n, d) @ (d, q) gives (n, q).",
    ),
    Mistake(
        "upside-down",
        "This fraction is upside down: its numerator and its denominator have changed places.",
        "Which of the quantities should make the result grow?",
    ),
    Mistake(
        "swapped",
        "Two of the marked values are in the wrong order: each stands where the other belongs.",
        "Compare their order with the exercise, or with the function that receives them.",
    ),
    Mistake(
        "roles-swapped",
        "Two of these parameters are each used where the other belongs.",
        "Read again what each of them holds.",
    ),
    Mistake(
        "extra-transpose",
        "This transpose is one too many.",
        "Write down the shape before it and after it.",
    ),
    Mistake(
        "extra-softmax",
        "This softmax is one too many.",
        "Follow the values through your code: where are they scores, and where probabilities?",
    ),
    Mistake(
        "reduced-too-early",
        "This combines values that should stay separate.",
        "Print the shape before it and after it.",
    ),
    Mistake(
        "extra-reshape",
        "This changes a shape that was right already.",
        "Print the shape before it and after it.",
    ),
    Mistake(
        "extra-operation",
        "This operation does not belong here.",
        "Compare the line with what the exercise asks for.",
    ),
    Mistake(
        "extra-term",
        "This term does not belong here.",
        "Compare the line with the formula, term by term.",
    ),
    Mistake(
        "extra-factor",
        "This factor does not belong here.",
        "Compare the line with the formula, and see what other lines have applied already.",
    ),
    Mistake(
        "extra-division",
        "This division is one too many.",
        "Compare the line with the formula, and see what other lines and functions divide by.",
    ),
    Mistake("extra-power", "This power does not belong here.", "Compare the line with the formula."),
    Mistake(
        "extra-line",
        "This line is one too many.",
        "Say in words what it changes, and compare that with the exercise.",
    ),
    Mistake(
        "missing-transpose",
        "A transpose is missing here.",
        "Write down the shape that you have and the one you need.",
    ),
    Mistake(
        "not-reduced",
        "This still holds many values, where they should have been combined.",
        "Read again how the exercise combines them, and over what.",
    ),
    Mistake(
        "needs-other-shape",
        "By this point the values have another shape than the one that is needed.",
        "Print the shapes in this line and in those before it. Where is an axis lost or added?",
    ),
    Mistake(
        "tensor-for-number",
        "This is a tensor, where a Python number is needed.",
        "Which method takes the number out of a tensor with one element?",
    ),
    Mistake(
        "scores-for-classes",
        "This holds a score for every class, where one class per example is needed.",
        "How do you get from a row of scores to a prediction?",
    ),
    Mistake(
        "missing-absolute",
        "This keeps its sign, where only its size should count.",
        "Try your function with a negative value here.",
    ),
    Mistake("missing-square", "A square is missing here.", "Compare the line with the formula."),
    Mistake("missing-root", "A square root is missing here.", "Compare the line with the formula."),
    Mistake("missing-logarithm", "A logarithm is missing here.", "Compare the line with the formula."),
    Mistake("missing-exponential", "An exponential is missing here.", "Compare the line with the formula."),
    Mistake(
        "missing-softmax",
        "These are raw scores, where probabilities are needed.",
        "What turns a row of scores into probabilities?",
    ),
    Mistake(
        "not-averaged", "A division by a count is missing here.", "A mean is the total divided by the count."
    ),
    Mistake(
        "not-weighted",
        "A multiplication by a count is missing here.",
        "A mean times its count gives back the total.",
    ),
    Mistake("missing-term", "A term is missing here.", "Compare the line with the formula, term by term."),
    Mistake(
        "missing-factor", "A factor is missing here.", "Compare the line with the formula, factor by factor."
    ),
    Mistake("wrong-number", "This number is wrong.", "Compare it with the exercise."),
    Mistake("sum-for-mean", "This adds up, where a mean is needed.", "A mean divides the sum by the count."),
    Mistake(
        "mean-for-sum",
        "This takes a mean, where a sum is needed.",
        "A mean divides by the count. Look at where the exercise divides, and how often.",
    ),
    Mistake("missing-half", "A factor of one half is missing here.", "Compare the line with the formula."),
    Mistake("missing-double", "A factor of 2 is missing here.", "Compare the line with the formula."),
    Mistake(
        "sample-variance",
        "This divides by one less than the count, as torch does by default.",
        "Look up the option correction.",
    ),
    Mistake(
        "square-or-size",
        "The square and the absolute value are confused here.",
        "Compare the line with the formula.",
    ),
    Mistake(
        "missing-division",
        "A division by one of the function's arguments is missing here.",
        "Compare the line with the formula. Does every term that needs the division have it?",
    ),
    Mistake(
        "joined-in",
        "This joins two sets of data, but only one of them belongs here.",
        "Read again which rows the exercise uses for this.",
    ),
    Mistake(
        "count-off-by-one",
        "This count or position is off by one: the 1 does not belong here.",
        "Work it out for a small example. Positions start at 0, and a slice stops just before its end.",
    ),
    Mistake(
        "other-base-of-power",
        "This power has another base than e.",
        "exp raises e to a power.",
    ),
)

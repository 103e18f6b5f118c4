"""Slips with the shapes, indices and values of tensors, which an edit of the code proves."""

from grader.checks.mistakes.kinds import Decisive, Habit, Slip
from grader.checks.traits import Trait

TENSOR_SLIPS = (
    Slip(
        "in-place",
        "This operator writes into the existing tensor, where a new one is needed.",
        "Make a new tensor instead: a = a - b, not a -= b.",
    ),
    Slip(
        "broadcast",
        "A column meets a flat vector or a row here, and they broadcast: every entry meets every other.",
        "Print the shape of both sides, and make them the same.",
        traits=Trait.SHAPES | Trait.SURE,
    ),
    Slip(
        "lost-axis",
        "There is one number per row here, but as a flat vector, where a column is needed.",
        "Print its shape, and look up keepdim.",
        traits=Trait.SHAPES,
    ),
    Slip(
        "whole-columns",
        "A colon as the row index selects whole columns, so every example meets every label.",
        "Pair each label with its own row number.",
    ),
    Slip(
        "labels-as-rows",
        "A single index selects whole rows, but a label names a column.",
        "Index with two sequences: the row numbers first, then the labels.",
    ),
    Slip(
        "wrong-axis",
        "This works along the wrong axis.",
        "Examples are rows, on axis 0. In a sum, mean or maximum, the axis that you name disappears.",
        traits=Trait.SHAPES,
    ),
    Slip(
        "indices-as-one-hot",
        "These are class indices, but they are used like the one-hot rows of the formula.",
        "Use them as indices, or encode them first.",
    ),
    Slip(
        "width-from-labels",
        "The size here depends on the largest value that occurs, but a batch need not contain every class.",
        "Which argument says how many classes there are?",
    ),
    Slip(
        "mean-of-gaps",
        "This is the plain mean of values that hold nan, and one nan makes it nan.",
        "Take the mean of the known values only.",
    ),
    Slip(
        "mask-flattens",
        "Indexing with a mask gives one flat vector of all the chosen entries, so the rows are lost.",
        "Keep the shape: torch.where replaces the entries that you do not want.",
    ),
    Slip(
        "axis-added-twice",
        "This always adds an axis, but the value can be a column already, and then it gets three axes.",
        "Ask for the shape that you need, whatever shape you are given.",
    ),
    Habit(
        "set-of-tensors",
        "A set tells tensors apart by their identity, and not by their values, so it matches no number.",
        "Turn the tensor into Python numbers first, with tolist().",
    ),
    Slip(
        "wrong-length",
        "This number is the length of an axis, not a value to fill it with, and it is the wrong length.",
        "Compare the shape that it gives with the one in the exercise.",
    ),
    Decisive(
        "nan-compared",
        "nan is equal to nothing, not even to itself, so this comparison finds no gap.",
        "isnan() finds them.",
    ),
    Habit(
        "fixed-seed",
        "The seed is set to the same number in every call, so every call makes the same random choice.",
        "Set no seed inside the function. That is for its caller to do.",
        traits=Trait.RESEEDS,
    ),
    Habit(
        "with-replacement",
        "This draws with replacement, so it can give the same row twice.",
        "Take the start of a shuffled list of all the row numbers.",
    ),
    Slip(
        "number-as-axis",
        "torch's max and min read this number as an axis, and not as a value to compare each entry with.",
        "Look up clamp.",
    ),
    Slip(
        "stray-draw",
        "This call draws random numbers, so the result varies, but for this input only one result is right.",
        "Read again which values the exercise prescribes, and in which order.",
    ),
    Slip(
        "both-flattened",
        "Both sides are made flat, so the result is flat too, where a column is needed.",
        "Leave the column as it is, and give the other side its shape.",
        traits=Trait.SHAPES,
    ),
    Habit(
        "flattens-batch",
        "flatten merges all the axes, that of the examples too, unless it is told where to start.",
        "Look up its argument start_dim.",
        traits=Trait.SHAPES,
    ),
    Habit(
        "no-axis",
        "No dim is given, so this makes one number of the whole tensor, where each row or each column needs "
        "its own.",
        "Name the axis that should disappear. Examples are rows, on axis 0.",
        traits=Trait.SHAPES,
    ),
    Habit(
        "default-axis",
        "No dim is given, so this works along its default axis, which is the wrong one here.",
        "Print the shape of its result. Rows lie along axis 0, and columns along axis 1.",
        traits=Trait.SHAPES,
    ),
    Slip(
        "one-choice-for-all",
        "This if makes one decision for the whole tensor, but each entry needs its own.",
        "torch.where chooses entry by entry.",
    ),
    Slip(
        "repeats-dropped",
        "unique keeps each value only once, but a value that is repeated must count each time.",
        "Which function only puts the values in order?",
    ),
    Slip(
        "rows-not-paired",
        "This function does not pair each index with its own row, so it picks other entries.",
        "Index with two sequences: the row numbers first, then the labels.",
    ),
    Slip(
        "not-on-the-diagonal",
        "This is added to entries all over the matrix, but it belongs on the diagonal only.",
        "A number or a vector broadcasts. Look up torch.eye and torch.diag.",
    ),
    Slip(
        "old-values-kept",
        "This combines the new values with the old ones, but it should replace them.",
        "Which method overwrites a tensor in place?",
    ),
    Habit(
        "nan-times-zero",
        "Multiplying by a mask does not remove a nan, since nan times 0 is still nan.",
        "torch.where chooses entry by entry.",
    ),
)

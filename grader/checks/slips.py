"""The causes that are slips of a definite kind, each with its explanation and its next step.

They take the place of a mistake that was only inferred from a shape or an error.
"""

SLIP_TEXTS = {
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

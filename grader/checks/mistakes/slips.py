"""Slips of a definite kind, which an edit of the learner's code proves. No text says what the edit was."""

from grader.checks.mistakes.kinds import Decisive, Habit, Slip

SLIPS = (
    Habit(
        "return-in-loop",
        "The return stands inside the loop, so the function ends in the loop's first round.",
        "Look at its indentation: it should run only when the loop is over.",
    ),
    Slip(
        "return-for-yield",
        "return ends the function at the first item, so the other items are never made.",
        "Which keyword gives the caller one item and then continues?",
    ),
    Decisive(
        "global-variable",
        "This is a variable of the notebook, not one of the function's own, so the arguments are ignored.",
        "Use only the parameters in the def line, and what you compute from them.",
    ),
    Slip(
        "argument-overwritten",
        "An argument gets a new value here, so the value that the caller gave is lost.",
        "Work with what the function is given.",
    ),
    Habit(
        "result-unused",
        "This line computes a new value and throws it away. The original stays as it was.",
        "Assign the result to a name. Only -=, += and methods that end in _ change a tensor in place.",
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
        "This call works in place and returns None, so the assignment replaces your value by None.",
        "Make the call on a line of its own.",
    ),
    Habit(
        "rebinds",
        "This assignment makes a new tensor and gives it the old name. The original is never updated.",
        "Change the tensor itself, in place, while autograd is not recording.",
    ),
    Slip(
        "overwrites-total",
        "= replaces the old value in every round, where the old value should be kept and changed.",
        "Compare = with += and -=.",
    ),
    Slip(
        "in-place",
        "This operator writes into the existing tensor, where a new one is needed.",
        "Make a new tensor instead: a = a - b, not a -= b.",
    ),
    Slip(
        "gradients-pile-up",
        "Old gradients are not cleared before backward(), which adds the new ones to them.",
        "Every parameter's gradient must be cleared once for each backward().",
    ),
    Slip(
        "recording-paused",
        "The loss is computed or differentiated inside no_grad, where autograd records nothing.",
        "Only the update and the measuring belong in that block.",
    ),
    Slip(
        "no-backward",
        "backward() is never called, so no gradient is computed.",
        "Which call fills .grad? It belongs between the loss and the update.",
    ),
    Slip(
        "no-step",
        "The gradients are computed, but the optimiser never takes its step.",
        "Which method of the optimiser updates the parameters?",
    ),
    Habit(
        "class-called-on-data",
        "This is a class: calling it makes a function, and only that function takes the data.",
        "Two calls are needed: one with the options, then one with the tensors.",
    ),
    Slip(
        "tuple-not-unpacked",
        "The items are passed together as one argument, where each should be an argument of its own.",
        "f(*things) passes each item of things separately.",
    ),
    Slip(
        "broadcast",
        "A column meets a flat vector or a row here, and they broadcast: every entry meets every other.",
        "Print the shape of both sides, and make them the same.",
    ),
    Slip(
        "lost-axis",
        "There is one number per row here, but as a flat vector, which broadcasts against the columns.",
        "Print its shape, and look up keepdim.",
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
        "slice-end",
        "The second number of a slice is where it ends, not how long it is.",
        "Write down where the first two pieces should start and end.",
    ),
    Habit(
        "belongs-in-loop",
        "This line stands after a loop, so it runs only once, after the last round. It belongs inside.",
        "Look at its indentation.",
    ),
    Slip(
        "belongs-after-loop",
        "This line stands inside a loop, so it runs in every round. It belongs after the loop.",
        "Look at its indentation.",
    ),
    Slip(
        "belongs-before-loop",
        "This line stands inside a loop, so every round starts again and loses what the earlier ones did.",
        "What must be set up only once, before the loop?",
    ),
    Slip(
        "once-for-all-rounds",
        "This line runs once, before the loop, but every round of the loop needs it anew.",
        "What does the second round find left over from the first?",
    ),
    Slip(
        "too-early",
        "The lines are in the wrong order: this one runs before a line that must come first.",
        "For each line, ask what it needs and what it changes.",
    ),
    Slip(
        "too-late",
        "The lines are in the wrong order: this one runs after a line that it must precede.",
        "For each line, ask what it needs and what it changes.",
    ),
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
        "one-parameter-only",
        "This is done for only one of the parameters, and the other needs it too.",
        "The model has weights and a bias.",
    ),
    Slip(
        "minus-on-first-term",
        "The minus sign reaches only the first term, but it belongs to the whole sum.",
        "Look at your brackets.",
    ),
    Slip(
        "brackets",
        "The operations here are grouped wrongly.",
        "Look at your brackets. Python does ** first, then * and / from left to right, then + and -.",
    ),
    Slip(
        "range-without-step",
        "This range advances by 1, so consecutive pieces overlap.",
        "range takes a third argument. How far apart should the pieces start?",
    ),
    Slip(
        "wrong-axis",
        "This works along the wrong axis.",
        "Examples are rows, on axis 0. In a sum, mean or maximum, the axis that you name disappears.",
    ),
    Slip(
        "indices-as-one-hot",
        "These are class indices, but they are used like the one-hot rows of the formula.",
        "Use them as indices, or encode them first.",
    ),
    Slip(
        "width-from-labels",
        "The number of classes is taken from the labels, but a batch need not contain every class.",
        "Which argument says how many classes there are?",
    ),
    Slip(
        "wrong-start",
        "This starts from the wrong value.",
        "A sum starts at 0, a product at 1, and a running maximum below every value that can occur.",
    ),
    Slip(
        "branches-swapped",
        "The two branches have changed places: each is used where the other belongs.",
        "Which value belongs to the case in which the condition is true?",
    ),
    Slip(
        "counts-from-one",
        "This counts from 1, but Python's positions start at 0.",
        "The first item is [0].",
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
    Slip(
        "batches-for-examples",
        "This counts the batches, where the number of examples is needed.",
        "How many examples does each batch bring?",
    ),
    Slip(
        "batches-taken-as-equal",
        "This takes all the batches to be of one size, but the last can be shorter.",
        "Count the examples as the batches go by.",
    ),
    Slip(
        "values-as-positions",
        "This loop goes through the values themselves, but its variable is used as a position.",
        "Loop over the positions, or get both from enumerate.",
    ),
    Slip(
        "copied-unchanged",
        "This part is the same in every entry, but each entry needs its own.",
        "If you copied the first entry, which of its numbers must change from one to the next?",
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
        "counts-pair",
        "A batch is a pair of features and labels, so its len is always 2.",
        "Take the len of one of its two parts.",
    ),
    Habit(
        "set-of-tensors",
        "A set tells tensors apart by their identity, and not by their values, so it matches no number.",
        "Turn the tensor into Python numbers first, with tolist().",
    ),
    Slip(
        "piece-number-as-row",
        "The loop counts the pieces, but its variable is used as the row at which a piece starts.",
        "Write down where the first two pieces should start and end.",
    ),
    Slip(
        "already-updated",
        "This update uses a value that the line before has just changed, where it needs the old one.",
        "Compute both changes first, and then make them.",
    ),
    Habit(
        "whole-text",
        "This compares the whole text, but the word is only a part of it.",
        "Print the text. How do you test for a part, or for an ending?",
    ),
    Habit(
        "shallow-snapshot",
        "The tensors of state_dict() share their memory with the network, so they change as it trains.",
        "A snapshot needs copies of the tensors. A copy of the dictionary alone still shares them.",
    ),
    Slip(
        "one-row-repeated",
        "Multiplying a list of lists repeats one and the same row, so a change to it shows in every row.",
        "Make a new row for each place.",
    ),
    Habit(
        "rebinds-network",
        "This only gives the name to another network. The caller's network stays as it was.",
        "Work on the network that the function is given, and change its parameters in place.",
    ),
    Habit(
        "only-before-break",
        "This line runs only if the loop is left by break, but it is needed however the loop ends.",
        "What happens when the loop runs to its end?",
    ),
    Slip(
        "wrong-length",
        "This number is the length of an axis, not a value to fill it with, and it is the wrong length.",
        "Compare the shape that it gives with the one in the exercise.",
    ),
    Slip(
        "computed-not-used",
        "This value is computed and then never used.",
        "Where did you mean to use it?",
    ),
    Slip("parameter-unused", "The function never uses this parameter.", "Where does the exercise need it?"),
    Habit(
        "no-grad-without-with",
        "no_grad() has no effect on a line of its own.",
        "It pauses the recording only for the lines of a with block.",
    ),
    Habit(
        "always-true",
        "or joins two whole conditions, and a bare text or number always counts as true.",
        "Write out the comparison on both sides.",
    ),
    Slip(
        "fixed-value",
        "A fixed value stands where one of the function's arguments belongs.",
        "The check tries several values. Which parameter holds this one?",
    ),
    Slip(
        "fixed-size",
        "A fixed number stands for a size that depends on the arguments.",
        "Read sizes from the arguments, with len(...) or .shape.",
    ),
    Slip(
        "all-data-for-batch",
        "Each step uses all the data, not the batch that the loop has just taken.",
        "Which variables hold the current batch?",
    ),
    Slip(
        "batch-for-all-data",
        "The loop's variables hold only one batch, but all the examples are needed here.",
        "Which variables hold the whole data set?",
    ),
    Decisive(
        "loop-shadows",
        "This loop's variable has the name of a value that is still needed, and replaces it.",
        "Give the loop's variable a name of its own.",
    ),
    Decisive(
        "overwritten-in-loop",
        "This replaces an argument, so the next round of the loop works on what this round left of it.",
        "Give the new value a name of its own.",
    ),
    Habit(
        "alias-for-copy",
        "This makes no copy: the new name and the old one share their data, so a change to one changes both.",
        "A tensor is copied by clone(), a list by copy(), and a network by copy.deepcopy.",
    ),
    Habit(
        "round-too-few",
        "This loop runs one round too few.",
        "Count its rounds for a small number: range(n) has n, while range(1, n) has one fewer.",
    ),
    Habit(
        "round-too-many",
        "This loop runs one round too many.",
        "Count its rounds for a small number: range(n) has n, from 0 to n - 1.",
    ),
    Decisive(
        "nan-compared",
        "nan is equal to nothing, not even to itself, so this comparison finds no gap.",
        "isnan() finds them.",
    ),
    Decisive(
        "symbol-compared",
        "A symbol is never equal to a number, so this condition is the same whatever the symbol stands for.",
        "Write one formula that holds for every value, with no if.",
    ),
    Decisive(
        "training-argument",
        "The mode is taken from an argument, as in Keras, but PyTorch passes no such argument.",
        "train() and eval() set an attribute of the module. Read that.",
    ),
    Habit(
        "method-for-mode",
        "train is the method that sets the mode. It is not the mode, and always counts as true.",
        "The mode is in the attribute training.",
    ),
    Habit(
        "missing-self",
        "This name belongs to the object, but it is used without self.",
        "A method sees what __init__ has stored only as an attribute of self.",
    ),
    Habit(
        "fixed-seed",
        "The seed is set to the same number in every call, so every call makes the same random choice.",
        "Set no seed inside the function. That is for its caller to do.",
    ),
    Habit(
        "with-replacement",
        "This draws with replacement, so it can give the same row twice.",
        "Take the start of a shuffled list of all the row numbers.",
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
    Slip(
        "number-as-axis",
        "torch's max and min read this number as an axis, and not as a value to compare each entry with.",
        "Look up clamp.",
    ),
    Habit(
        "group-inherits",
        "This group sets no weight_decay of its own, so it takes the one that is given to the optimiser.",
        "An option in a group's dictionary overrides the optimiser's for that group.",
    ),
    Slip(
        "stray-draw",
        "This call draws random numbers, so the result varies, but the exercise has only one right result.",
        "Read again which values the exercise prescribes, and in which order.",
    ),
    Slip(
        "both-flattened",
        "Both sides are made flat, so the result is flat too, where a column is needed.",
        "Leave the column as it is, and give the other side its shape.",
    ),
    Habit(
        "flattens-batch",
        "flatten merges all the axes, that of the examples too, unless it is told where to start.",
        "Look up its argument start_dim.",
    ),
    Habit(
        "no-axis",
        "No dim is given, so this works on the whole tensor or along its default axis.",
        "One result per row needs dim=1, and one per column dim=0.",
    ),
)

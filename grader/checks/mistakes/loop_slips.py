"""Slips with loops, batches and the order of lines, which an edit of the code proves."""

from grader.checks.mistakes.kinds import Decisive, Habit, Slip
from grader.checks.traits import Trait

LOOP_SLIPS = (
    Habit(
        "return-in-loop",
        "The return stands inside the loop, so the function ends before the loop has run all its rounds.",
        "Look at its indentation: it should run only when the loop is over.",
    ),
    Slip(
        "return-for-yield",
        "return ends the function at the first item, so the other items are never made.",
        "Which keyword gives the caller one item and then continues?",
    ),
    Slip(
        "overwrites-total",
        "= replaces the old value in every round, where the old value should be kept and changed.",
        "Compare = with += and -=.",
        traits=Trait.MOVES_LINES | Trait.USUAL,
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
        traits=Trait.MOVES_LINES,
    ),
    Slip(
        "belongs-after-loop",
        "This line stands inside a loop, so it runs in every round. It belongs after the loop.",
        "Look at its indentation.",
        traits=Trait.MOVES_LINES,
    ),
    Slip(
        "belongs-before-loop",
        "This line stands inside a loop, so every round runs it again, but it belongs before that loop.",
        "What must be set up only once, before the loop?",
        traits=Trait.MOVES_LINES,
    ),
    Slip(
        "once-for-all-rounds",
        "This line runs once, before the loop, but every round of the loop needs it anew.",
        "What does the second round find left over from the first?",
        traits=Trait.MOVES_LINES,
    ),
    Slip(
        "too-early",
        "This line runs too early: it is needed after a line that now follows it.",
        "For each line, ask what it needs and what it changes.",
        traits=Trait.MOVES_LINES,
    ),
    Slip(
        "too-late",
        "The lines are in the wrong order: this one runs after a line that it must precede.",
        "For each line, ask what it needs and what it changes.",
        traits=Trait.MOVES_LINES,
    ),
    Slip(
        "range-without-step",
        "This range advances by 1, where it should advance by a whole piece.",
        "range takes a third argument. How far apart should the pieces start?",
    ),
    Slip(
        "wrong-start",
        "This starts from the wrong value.",
        "A sum starts at 0, a product at 1, and a running maximum below every value that can occur.",
    ),
    Slip(
        "counts-from-one",
        "This counts from 1, where the count must start at 0.",
        "Python's positions start at 0: the first item is [0].",
        traits=Trait.POSITIONS,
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
    Habit(
        "counts-pair",
        "This is a pair of tensors, such as features and labels, so its len is always 2.",
        "Take the len of one of its two parts.",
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
        "only-before-break",
        "This line runs only if the loop is left early, but it is needed however the loop ends.",
        "What happens when the loop runs to its end?",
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
        "round-too-few",
        "This loop runs one round too few.",
        "Count its rounds for a small number: range(n) has n, while range(1, n) has one fewer.",
    ),
    Habit(
        "round-too-many",
        "This loop runs one round too many.",
        "Count its rounds for a small number: range(n) has n, from 0 to n - 1.",
    ),
    Habit(
        "generator-used-up",
        "This gives its items only once, as a generator does, so a later loop over it finds nothing.",
        "Make it anew for each loop.",
    ),
    Slip(
        "break-or-continue",
        "break and continue are confused here.",
        "break ends the whole loop, while continue skips only the rest of this round.",
    ),
    Slip(
        "loops-swapped",
        "These two loops are nested the wrong way round.",
        "Which of them must run from start to end within one round of the other?",
    ),
    Slip(
        "changed-every-round",
        "This line changes the same variable again in every round, but the change is needed only once.",
        "Print its value in the second round.",
    ),
    Slip(
        "added-every-round",
        "This term is added in every round of the loop, but it belongs in the total only once.",
        "Which terms of the formula stand inside the sum, and which outside?",
    ),
    Slip(
        "counter-unused",
        "This is the same in every round, where it should follow the loop's variable.",
        "Which variable changes from round to round?",
    ),
    Habit(
        "best-never-updated",
        "The value that this compares with is never updated, so it stays at its starting value.",
        "What must you remember when you find a better one?",
    ),
    Slip(
        "extra-loop",
        "This loop repeats the same lines, where they should run only once.",
        "Does anything inside it use its variable?",
        traits=Trait.REMOVES,
    ),
)

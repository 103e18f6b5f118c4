"""Slips with autograd, modules and optimisers, which an edit of the code proves."""

from grader.checks.mistakes.kinds import Decisive, Habit, Slip
from grader.checks.traits import Trait

TRAINING_SLIPS = (
    Habit(
        "rebinds",
        "This assignment makes a new tensor and gives it the old name. The original is never updated.",
        "Change the tensor itself, in place, while autograd is not recording.",
    ),
    Slip(
        "gradients-pile-up",
        "Old gradients are not cleared before backward(), which adds the new ones to them.",
        "Every parameter's gradient must be cleared once for each backward().",
        traits=Trait.SURE,
    ),
    Slip(
        "cleared-before-use",
        "This clears the gradients after backward() has computed them and before the update has used them.",
        "Clear them before backward(), or after the update.",
    ),
    Slip(
        "recording-paused",
        "Something that needs a gradient is computed inside no_grad, where autograd records nothing.",
        "Only the update and the measuring belong in that block.",
    ),
    Slip(
        "no-backward",
        "backward() is never called, so no gradient is computed.",
        "Which call fills .grad? It belongs between the loss and the update.",
        traits=Trait.SURE,
    ),
    Slip(
        "no-step",
        "The gradients are computed, but the optimiser never takes its step.",
        "Which method of the optimiser updates the parameters?",
        traits=Trait.SURE,
    ),
    Habit(
        "class-called-on-data",
        "This is a class: calling it makes a function, and only that function takes the data.",
        "Two calls are needed: one with the options, then one with the tensors.",
    ),
    Slip(
        "one-parameter-only",
        "This is done for only one of the parameters, and the other needs it too.",
        "The model has weights and a bias.",
    ),
    Habit(
        "shallow-snapshot",
        "The tensors of state_dict() share their memory with the network, so they change as it trains.",
        "A snapshot needs copies of the tensors. A copy of the dictionary alone still shares them.",
    ),
    Habit(
        "rebinds-network",
        "This only gives the name to another network. The caller's network stays as it was.",
        "Work on the network that the function is given, and change its parameters in place.",
    ),
    Habit(
        "no-grad-without-with",
        "no_grad() has no effect on a line of its own.",
        "It pauses the recording only for the lines of a with block.",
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
        "group-inherits",
        "This group sets no weight_decay of its own, so it takes the one that is given to the optimiser.",
        "An option in a group's dictionary overrides the optimiser's for that group.",
    ),
    Habit(
        "mode-read-late",
        "The mode is read after it has been changed, so the mode that the network came with is lost.",
        "Remember it first, and change it afterwards.",
    ),
    Habit(
        "works-on-copy",
        "This makes a copy, so the caller's own tensors never change.",
        "Work with what the function is given.",
    ),
)

"""Why the usual lines of training code are there. It is said only of code that the learner has written."""

import re
from typing import NamedTuple

from grader.messages import Message


class Lesson(NamedTuple):
    cue: str  # A pattern for the line, in which a loss is called LOSS and a network MODEL.
    sentence: Message
    context: str = ""  # A pattern for its function; for a `with`, for its block.

    def fits(self, line: str, context: str) -> bool:
        return bool(re.search(self.cue, line) and re.search(self.context, context))


_DRAW = r"\b(randn|randn_like|normal_?|standard_normal)\("
_UNTRACKED = r"no_grad|inference_mode|set_grad_enabled"
_STARTS = r"requires_grad|Parameter\(|\binit\.|\.weight\b|parameters\(\)"
_SHUFFLES = r"randperm|shuffle\(|permutation|sample\(|argsort"
_CROSS_ENTROPY = r"cross_entropy|CrossEntropyLoss"
_RESHAPE = r"\.(reshape|view|view_as|reshape_as|unsqueeze|squeeze|flatten|ravel)\(|None\]"
_SQUARE = r"\*\* 2|square\(|pow\(|\b(?P<miss>\w+) \* (?P=miss)\b"

# A special case stands above the general one, and otherwise they stand in the order of a training run.
LESSONS = [
    Lesson(r"^import torch$", Message.of("PyTorch gives us tensors, and autograd to differentiate them.")),
    Lesson(
        r"^(from torch import nn|import torch\.nn\b).*",
        Message.of("nn holds the layers and losses, as objects."),
    ),
    Lesson(
        r"^from .* import functional.*",
        Message.of("F holds the same as plain functions, with no parameters."),
    ),
    Lesson(r"^from torch\.utils.*", Message.of("These tools turn tensors into batches.")),
    Lesson(r"^from grader\.datasets.*", Message.of("The data comes with the course.")),
    Lesson(r"^@.*", Message.of("Autograd records nothing while this function runs."), _UNTRACKED),
    # The data
    Lesson(
        r"TensorDataset\b", Message.of("A data set pairs the rows up: example i is row i of every tensor.")
    ),
    Lesson(
        r"\bzip\(\*?\w+(, \w+)?\)",
        Message.of("zip pairs the rows up: example i is row i of every tensor."),
        "DataLoader",
    ),
    Lesson(
        r"DataLoader\b.*",
        Message.of("A loader hands out batches. Each loop over it is one epoch, shuffled anew if you ask."),
    ),
    Lesson(
        r"(manual_seed|default_rng|Generator)\(",
        Message.of("A generator makes the random numbers. With a fixed seed, every run gets the same."),
    ),
    Lesson(
        _DRAW,
        Message.of("Start from small random weights: in a deeper network, equal ones can stay equal."),
        _STARTS,
    ),
    Lesson(
        rf"{_DRAW}.*(0\.01|noise)|(0\.01|noise|eps|\+).*{_DRAW}",
        Message.of("Each label gets its own noise. Nothing predicts it, so the loss has a floor."),
    ),
    Lesson(
        _DRAW, Message.of("Standard normal features share one scale, so one learning rate suits them all.")
    ),
    Lesson(r"\+ (noise|eps\w*)\b", Message.of("A label is what the true model gives, plus the noise.")),
    Lesson(
        r"(\.flatten|\.reshape|\.view|\.ravel)\(",
        Message.of("A linear model takes a vector, so each picture's pixels are laid end to end."),
        r"\b255",
    ),
    Lesson(
        r"\b255\b",
        Message.of("Scale the bytes to values from 0 to 1. Large inputs would make the steps far too long."),
    ),
    Lesson(
        _SHUFFLES, Message.of("A new random order in each epoch makes every batch a fair sample of the data.")
    ),
    Lesson(
        r"range\(0, .*, \w+\)|\.(split|chunk)\(",
        Message.of("Go through that order one batch at a time. The last batch may be short."),
    ),
    Lesson(
        r"\[[\w.]+:.*\+ [\w.]+.*\]",
        Message.of("Cut out one batch. A slice stops at the end by itself, so no example is lost."),
    ),
    Lesson(
        r"\w+\[(?P<rows>\w+)\], \w+\[(?P=rows)\]",
        Message.of("The same rows of both, so that each example keeps its own label."),
    ),
    Lesson(
        r"^yield\b",
        Message.of("yield hands this to the caller's loop, and waits here until it asks for more."),
    ),
    Lesson(
        r"list\(range\(|arange\(",
        Message.of("Work with row numbers, so that the data itself stays in its order."),
        _SHUFFLES,
    ),
    # The model
    Lesson(
        r"\bFlatten\(", Message.of("Flatten lays each picture's pixels end to end. It has no parameters.")
    ),
    Lesson(
        r"\bLinear\(",
        Message.of("Linear owns a weight, stored as (outputs, inputs), and a bias for each output."),
    ),
    Lesson(r"\bSequential\(", Message.of("Sequential passes the input through its layers in turn.")),
    Lesson(
        r"super\(\)\.__init__", Message.of("This comes first: it lets the module keep track of its parts.")
    ),
    Lesson(
        r"\.grad\b.*(zero_\(| = None| \*= 0)|zero_grad\(",
        Message.of("backward() adds to .grad, so clear it, or old batches would count again."),
    ),
    Lesson(
        r"(zeros\(|bias.*(zero_|fill_|\*= 0)|(zeros_|constant_)\(.*bias)",
        Message.of("The bias needs no random start, so zero is the usual choice."),
        _DRAW,
    ),
    Lesson(
        r"\b(zeros_|zero_|fill_|constant_)\(",
        Message.of(
            "One layer may start at zero, since each output gets its own gradient. Deeper networks may not."
        ),
    ),
    Lesson(
        r"requires_grad(?!=False)|Parameter\(",
        Message.of("Autograd tracks these tensors from here on, so backward() will fill their .grad."),
    ),
    Lesson(
        r"\binit\.|\.copy_\(",
        Message.of("This works in place, so the layer keeps the same parameter object."),
    ),
    Lesson(
        r" @ |\b(matmul|mm|mv|addmm|einsum)\(",
        Message.of("One matrix product takes the weighted sum of every row at once, with no loop."),
    ),
    Lesson(r"\+ (b|bias)\b", Message.of("Broadcasting adds the same bias to every row.")),
    # The loss
    Lesson(
        r"MSELoss\(", Message.of("The mean squared error has no half, so its floor is the noise's variance.")
    ),
    Lesson(
        r"reduction='sum'|\* (len\(|\w+\.(numel|size|shape))",
        Message.of("Add up sums, not means: a short last batch must count for less."),
        r"\+= |\.add\(",
    ),
    Lesson(
        _CROSS_ENTROPY,
        Message.of("Cross-entropy takes raw scores and class indices. It does the softmax itself."),
    ),
    Lesson(
        r"(?<=[ (])(\w+ - )?(y|labels)(\.(reshape|view|unsqueeze)\w*\(|\[:, None\])",
        Message.of("Make the shapes agree: a column minus a flat vector would broadcast to a table."),
        _SQUARE,
    ),
    Lesson(
        r"(?<!\w)\w*(hat|pred)\w*(\.\w+\(\))? - | - \w*(hat|pred)",
        Message.of("The residual says how far each prediction is from its label."),
    ),
    Lesson(_SQUARE, Message.of("The square makes misses in both directions count, and large ones most.")),
    Lesson(
        r"/ 2\b|\b0\.5\b", Message.of("The half cancels the 2 that differentiating brings down."), _SQUARE
    ),
    # The loop
    Lesson(
        r"optim\.\w+\(|\bSGD\(",
        Message.of(
            "The optimiser is given the parameters once. It sees only their gradients, never the data."
        ),
    ),
    Lesson(
        r"^(for|while) .*epoch.*", Message.of("Each round is an epoch: one pass through all the examples.")
    ),
    Lesson(r"^for .* in .*param.*", Message.of("Treat every parameter alike, whatever its shape.")),
    Lesson(
        r"^for .* in .*(batches|loader|_iter).*",
        Message.of("One step for each minibatch: many rough steps beat a few exact ones."),
        r"backward|step\(|sgd\(",
    ),
    Lesson(
        r"^for .* in .*(batches|loader|_iter).*",
        Message.of("Go batch by batch, so that a large data set need not fit in memory at once."),
    ),
    Lesson(
        _UNTRACKED,
        Message.of("Changing a parameter is no part of the model, so autograd must not record it."),
        r"\.grad\b|_\(|-=",
    ),
    Lesson(
        _UNTRACKED,
        Message.of("We only measure here. Without autograd's record, that takes less memory."),
    ),
    Lesson(
        r"LOSS\(\w+\(features\b.*?\), labels\)",
        Message.of("Measure the loss on all the data: it is steadier than one batch's."),
    ),
    Lesson(
        r"(LOSS|\bloss)\((\w+\(|\w+, )",
        Message.of("Forward: predict, and measure how far off the predictions are."),
    ),
    Lesson(r"MODEL\(", Message.of("Calling a network runs its forward pass, on the whole batch at once.")),
    Lesson(
        r"\.sum\(\)(?=\.backward)", Message.of("backward() needs one number, so add up the examples' losses.")
    ),
    Lesson(
        r"(\.mean\(\))?\.backward\(|autograd\.grad\(",
        Message.of("Backward: the chain rule gives the loss's gradient for each parameter."),
    ),
    Lesson(
        r"-= |\.(sub_|add_)\(| - .*\.grad\b",
        Message.of("Step against the gradient, which points uphill. The rate sets how far."),
        r"grad",
    ),
    Lesson(
        r"/ batch_size",
        Message.of("Dividing turns the sum into a mean, so the step does not grow with the batch."),
    ),
    Lesson(
        r"\.step\(", Message.of("Update: the optimiser moves each parameter a little against its gradient.")
    ),
    Lesson(
        r"\.(train|eval)\(\)",
        Message.of("This only sets the mode, which matters for layers such as dropout."),
    ),
    # Measuring
    Lesson(
        r"argmax\(|\.max\(",
        Message.of("The prediction is the class with the highest score. Softmax would keep the order."),
    ),
    Lesson(
        r"(?<!\]) == |\.eq\(",
        Message.of("Each right prediction counts as 1, and counts add up over batches."),
        r"argmax\(|\.max\(",
    ),
    Lesson(
        r"\+= (len\(|\w+\.(numel|size|shape)).*",
        Message.of("Count the examples, since batches differ in size."),
    ),
    Lesson(
        r"^return .* / .*",
        Message.of("Divide once, at the end, to get exact means over all the examples."),
        r"\+= |\.add\(",
    ),
    Lesson(
        r"\.(T\b|t\(|transpose\()",
        Message.of("The layer stores a row for each output. Transposed, that is a column."),
        r"weight|parameters",
    ),
    Lesson(
        r"\.detach\(", Message.of("detach() leaves autograd's record behind, but still shares the memory.")
    ),
    Lesson(
        r"\.clone\(|deepcopy\(", Message.of("A copy has its own memory, so later training cannot change it.")
    ),
    Lesson(
        r"\.item\(|(?<![\w.])float\(|\.tolist\(",
        Message.of("Keep a plain Python number: it is only for reporting, and needs no gradient."),
        "(?i)loss",
    ),
    Lesson(
        r"(?<!utils)(?<!self)\.data\b",
        Message.of(".data hides a change from autograd's safety checks. no_grad() is the safer way."),
    ),
    Lesson(
        r"(= |, )\[\]",
        Message.of("An empty list, to record how the loss falls from epoch to epoch."),
        "epoch",
    ),
]

# For a line that has no lesson: the first that fits.
LAST_RESORTS = [
    Lesson(r"^(import|from) ", Message.of("Load a tool that the code below uses.")),
    Lesson(
        r"^class .*nn\.", Message.of("A network as a class: __init__ makes its parts, and forward uses them.")
    ),
    Lesson(r"^def forward", Message.of("Calling the network runs this method.")),
    Lesson(r"^def __init__", Message.of("Python runs this once, when the object is made.")),
    Lesson(r"^class ", Message.of("A class keeps some values together with the code that uses them.")),
    Lesson(r"^def |lambda", Message.of("Name these steps, so that they can be used again.")),
    Lesson(
        r"^raise NotImplementedError", Message.of("This is left from the exercise's stub. You can delete it.")
    ),
    Lesson(r"^(assert|raise) ", Message.of("Stop at a wrong input, before it can cause a silent mistake.")),
    Lesson(
        r"^(print|warnings\.warn)\(",
        Message.of("Show what is happening. The training does not depend on it."),
    ),
    Lesson(r"^(if|elif|while|try)\b", Message.of("The lines below are for this case only.")),
    Lesson(r"^(continue|break|pass)", Message.of("There is nothing more to do in this case.")),
    Lesson(r"^for ", Message.of("Do the same for each of these in turn.")),
    Lesson(
        r"^return .*\.sum\(\)",
        Message.of("Return a count and not a share, since counts add up over batches."),
        r"argmax\(|\.max\(",
    ),
    Lesson(r"\.apply\(", Message.of("apply() calls that function on every layer of the network.")),
    Lesson(r"\bcat\(", Message.of("Join the pieces into one tensor.")),
    Lesson(_RESHAPE, Message.of("The same numbers in another shape, as the next step expects them.")),
    Lesson(
        r"\.(float|double|to|type|astype|numpy)\(|from_numpy|torch\.tensor\(",
        Message.of("Convert the type: tensors that meet in a product must have the same one."),
    ),
    Lesson(
        r"\.append\(|\+= \[", Message.of("Keep this value, so that we can look at all of them afterwards.")
    ),
    Lesson(r"\+= ", Message.of("Add this to the running total.")),
    Lesson(r"= \(?0(\.0)?(?![.\d])", Message.of("A running total starts at zero.")),
    Lesson(
        r"= (len\(|\w+\.(shape|size|numel))",
        Message.of("Read the size from the data, so that any size works."),
    ),
    Lesson(
        r"= .*(parameters\(\)|\.weight|\[0\]$)",
        Message.of("These are the layer's own parameters, and not copies."),
    ),
    Lesson(
        r"^return \w+$",
        Message.of("Return the trained network: its parameters hold all that it has learned."),
        r"(?s)(Linear|Sequential)\(.*backward",
    ),
    Lesson(
        r"^return \w+$",
        Message.of("Return the losses. The parameters were trained in place, so the caller has them."),
        r"(?s)epoch.*(append|\+= \[)",
    ),
    Lesson(
        r"^return [(\[]?\w+, \w+",
        Message.of("These are the parameters: all that training will change."),
        "requires_grad",
    ),
    Lesson(r"^self\.\w+.* = ", Message.of("The object keeps this, so that its other methods can use it.")),
    Lesson(r"^\(?\w+, .* = \w+$", Message.of("Take the pair apart, and give each part a name.")),
    Lesson(r"^[\w, ]+ = [A-Z]\w+\(", Message.of("Make an object of that class. This runs its __init__.")),
    Lesson(r"^return\b", Message.of("Give the result to the caller.")),
    Lesson(r" = ", Message.of("Name this value, for the lines below.")),
    Lesson("", Message.of("This line works by what it changes, and keeps no result.")),
]

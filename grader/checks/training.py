"""For checks of code that trains one linear layer.

Such a check hands over the start and the batches, so a right loop ends at one exact place, and so does
each known faulty loop. Its probe reports an `outcome`.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.optim.optimizer import register_optimizer_step_pre_hook
from torch.overrides import TorchFunctionMode
from torch.utils.data import TensorDataset

from grader.checks.exercise import Mistake, Text, Trial, Wrong, as_message
from grader.checks.expectations import close, compare, need_sequence, require
from grader.checks.mistakes.kinds import Witnessed
from grader.checks.wording import kind_of
from grader.messages import Message

Batch = tuple[torch.Tensor, torch.Tensor]

WEIGHT, BIAS, RESULT = "weight", "bias", "result"
AFTERWARDS = {WEIGHT: Message.of("the weight afterwards"), BIAS: Message.of("the bias afterwards")}
SEEN = "seen"
_FAULTY_INPUTS = {  # A loss, and the last operation before it.
    ("cross_entropy", "Softmax"): "softmax-before-loss",
    ("nll_loss", "Softmax"): "nll-without-logarithm",
    ("nll_loss", "Addmm"): "nll-without-logarithm",
}
_TOLERANCE = {"rtol": 1e-4, "atol": 1e-4}


def net_holding(weight: torch.Tensor, bias: torch.Tensor) -> nn.Sequential:
    """A network whose one linear layer has copies of these parameters."""
    layer = nn.Linear(1, 1)
    layer.out_features, layer.in_features = weight.shape
    layer.weight, layer.bias = nn.Parameter(weight.clone()), nn.Parameter(bias.clone())
    return nn.Sequential(layer)


def in_batches(X: torch.Tensor, y: torch.Tensor, sizes: int | list[int]) -> list[Batch]:
    return list(zip(X.split(sizes), y.split(sizes), strict=True))


class Batches(list[Batch]):
    """Serves code that was written for a list of batches, and code that reads a DataLoader's sizes."""

    @property
    def dataset(self) -> TensorDataset:
        return TensorDataset(*map(torch.cat, zip(*self, strict=True)))

    @property
    def batch_size(self) -> int:
        return len(self[0][1])


def outcome(parameters: Iterable[torch.Tensor], result: Any = None) -> dict[str, Any]:
    """What a training probe reports: `outcome(net.parameters(), answer(net, ...))`."""
    return {**dict(zip((WEIGHT, BIAS), parameters, strict=False)), RESULT: result}


class _LoopWatch(TorchFunctionMode):
    def __init__(self) -> None:
        self.seen: set[str] = set()
        self._leaves: list[torch.Tensor] = []  # Of the last backward().
        self._has_stepped = False

    def __torch_function__(
        self,
        func: Callable[..., Any],
        types: Any,
        args: Sequence[Any] = (),
        kwargs: Mapping[str, Any] | None = None,
    ) -> Any:
        if func is torch.Tensor.backward:
            self._leaves = list(_leaves_of(args[0].grad_fn))
            if self._has_stepped and any(leaf.grad is not None and leaf.grad.any() for leaf in self._leaves):
                self.seen.add("not-cleared")
            self._has_stepped = False
        elif func in (nn.functional.cross_entropy, nn.functional.nll_loss):
            last = type(getattr(args[0], "grad_fn", None)).__name__.partition("Backward")[0]
            if fault := _FAULTY_INPUTS.get((func.__name__, last)):
                self.seen.add(fault)
        elif func in (nn.functional.mse_loss, nn.functional.binary_cross_entropy_with_logits):
            self.seen.add("other-loss")
        return func(*args, **(kwargs or {}))

    def before_step(self, optimiser: torch.optim.Optimizer, args: Any, kwargs: Any) -> None:
        groups, self._has_stepped = optimiser.param_groups, True
        held = [tensor for group in groups for tensor in group["params"]]
        if not isinstance(optimiser, torch.optim.SGD):
            self.seen.add("other-optimiser")
        elif any(group["momentum"] or group["weight_decay"] for group in groups):
            self.seen.add("optimiser-options")
        if len(args) > 1 or kwargs:  # With a closure, the step itself calls backward().
            return
        if any(isinstance(leaf, nn.Parameter) and id(leaf) not in map(id, held) for leaf in self._leaves):
            self.seen.add("parameter-not-held")
        elif all(tensor.grad is None for tensor in held):
            self.seen.add("step-without-gradient")


def _leaves_of(start: Any) -> Iterator[torch.Tensor]:
    nodes = [start] if start else []
    known = set(nodes)
    for node in nodes:
        if hasattr(node, "variable"):
            yield node.variable
        new = {following for following, _ in node.next_functions if following} - known
        nodes += new
        known |= new


@contextmanager
def watched_training() -> Iterator[set[str]]:
    """Collects the names of faults that show in the loop itself, whatever else is wrong with it."""
    watch = _LoopWatch()
    with register_optimizer_step_pre_hook(watch.before_step), watch:
        yield watch.seen


def _was_seen(name: str) -> Callable[[Trial], bool]:
    """For a probe that reports what `watched_training` collected, as a list under the key `SEEN`."""
    return lambda trial: name in trial.value[SEEN]


def part(trial: Trial, key: str) -> Any:
    """One entry of a probe's report."""
    if not (isinstance(trial.value, dict) and key in trial.value):
        raise Wrong(Message.of("You returned {kind}.", kind=kind_of(trial.value)))
    return trial.value[key]


def expect_parameters(trial: Trial, mistake: str = "") -> None:
    """`mistake` is cited if the parameters have the right shapes and other values."""
    for key in (WEIGHT, BIAS):
        try:
            compare(part(trial, key), trial.expected[key], AFTERWARDS[key], **_TOLERANCE)
        except Wrong as wrong:
            if wrong.by_shape or not mistake:
                raise
            raise Wrong(wrong.evidence, mistake) from None


def need_float(value: Any, what: Text) -> None:
    if not isinstance(value, float):
        evidence = Message.of(
            "Expected {what} to be a Python float, not {kind}.", what=as_message(what), kind=kind_of(value)
        )
        require(False, evidence, LOSS_AS_TENSOR.name if isinstance(value, torch.Tensor | np.ndarray) else "")


def expect_two_calls(trial: Trial) -> None:
    """For a function that trains and returns a loss, and was called twice in a row."""
    expect_parameters(trial)
    losses = need_sequence(part(trial, RESULT), 2)
    names = Message.of("the loss from the first call"), Message.of("the loss from the second call")
    for what, yours, wanted in zip(names, losses, trial.expected[RESULT], strict=True):
        require(yours is not None, "You returned None.", "no-return")
        need_float(yours, "the loss")
        compare(yours, wanted, what)


def ends_like(label: str) -> Callable[[Trial], bool]:
    """A mistake known by where it leaves the parameters: where a faulty loop of this label does."""
    return lambda trial: (
        not ends_right(trial) and any(_same_place(trial.value, end) for end in trial.fault(label))
    )


def ends_right(trial: Trial) -> bool:
    return _same_place(trial.value, trial.expected)


def reports_other_numbers(trial: Trial) -> bool:
    """The training is right, and the result is wrong in more than the type of its numbers."""
    return ends_right(trial) and not close(trial.value[RESULT], trial.expected[RESULT], rtol=1e-4)


def _same_place(one: dict[str, Any], other: dict[str, Any]) -> bool:
    return all(close(one[key], other[key], **_TOLERANCE) for key in (WEIGHT, BIAS))


def nothing_moves(when: Callable[[Trial], bool] | None = None) -> Mistake:
    return Mistake(
        "nothing-moves",
        "The network's parameters never moved.",
        "A step needs backward() and then step(), with no clearing in between, and an optimiser that holds "
        "this network's parameters.",
        when or ends_like("nothing-moves"),
        symptom=True,
    )


def gradients_pile_up(when: Callable[[Trial], bool] | None = None) -> Mistake:
    return Mistake(
        "gradients-pile-up",
        "The old gradients are not cleared before each backward(), which adds the new ones to them.",
        "When are the gradients cleared? Every backward() must find them empty.",
        when or ends_like("gradients-pile-up"),
    )


def summed_loss(when: Callable[[Trial], bool] | None = None) -> Mistake:
    return Mistake(
        "summed-loss",
        "Each step is too long by a factor of the batch size, as when the loss is summed over the batch and "
        "not averaged.",
        "Which reduction does the exercise ask for?",
        when or ends_like("summed-loss"),
    )


def one_epoch(when: Callable[[Trial], bool] | None = None) -> Mistake:
    return Mistake(
        "one-epoch",
        "The network ends where a single pass over the data would leave it.",
        "The loop over the batches must run num_epochs times before the function returns.",
        when or ends_like("one-epoch"),
    )


SEEN_IN_TRAINING = (
    Witnessed(
        "parameter-not-held",
        "The network computes with a parameter that the optimiser does not hold, so that one never moves.",
        "Give the optimiser all of net.parameters(), and replace no parameter or layer afterwards.",
        _was_seen("parameter-not-held"),
        apart=True,
    ),
    Witnessed(
        "nll-without-logarithm",
        "NLLLoss takes logarithms of probabilities, but it is given probabilities or raw scores.",
        "nn.CrossEntropyLoss takes the raw scores, and does all the rest.",
        _was_seen("nll-without-logarithm"),
        apart=True,
    ),
    Witnessed(
        "step-without-gradient",
        "When step() runs, there is no gradient: it has just been cleared, or has not been computed yet.",
        "backward() must come before step(), with no zero_grad() between them.",
        _was_seen("step-without-gradient"),
        apart=True,
    ),
    Witnessed(
        "other-optimiser",
        "The optimiser is not SGD, so it takes its steps by another rule.",
        "The exercise asks for torch.optim.SGD.",
        _was_seen("other-optimiser"),
        apart=True,
    ),
    Witnessed(
        "optimiser-options",
        "The optimiser is given momentum or weight decay, and either changes the steps.",
        "Give it only the parameters and the learning rate.",
        _was_seen("optimiser-options"),
        apart=True,
    ),
)
OTHER_LOSS = Witnessed(
    "other-loss",
    "The loss is the squared error or the binary cross-entropy, and not the cross-entropy over the classes.",
    "nn.CrossEntropyLoss takes the raw scores, and does all the rest.",
    _was_seen("other-loss"),
    apart=True,
)
NOT_CLEARED = Witnessed(
    "not-cleared",
    "The old gradients are not cleared before each backward(), which adds the new ones to them.",
    "When are the gradients cleared? Every backward() must find them empty.",
    _was_seen("not-cleared"),
    apart=True,
    implied_by=(
        "gradients-pile-up",
        "parameter-not-held",
        "not-called",
        "belongs-in-loop",
        "once-for-all-rounds",
    ),
)
SOFTMAX_BEFORE_LOSS = Witnessed(
    "softmax-before-loss",
    "The loss is given the output of a softmax, but torch's cross-entropy does the softmax itself.",
    "What exactly goes into the loss: scores, or probabilities?",
    _was_seen("softmax-before-loss"),
    apart=True,
    implied_by=("double-softmax", "probabilities-for-scores"),
)
RECORDING_LEFT_OFF = Mistake(
    "recording-left-off",
    "Autograd is switched off and never on again, so any training after this call fails.",
    "A with block switches the recording off only for its own lines.",
    apart=True,
)
LOSS_AS_TENSOR = Mistake(
    "loss-as-tensor",
    "The number is still inside a tensor or an array, where a Python float is asked for.",
    "Which method takes the Python number out of a tensor with one element?",
    apart=True,
)

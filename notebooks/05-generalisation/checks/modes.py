"""Predicting in evaluation mode, and leaving the network as it was."""

from typing import Any

import torch
from torch import Tensor, nn

from grader.checks import (
    Case,
    Draw,
    Exercise,
    Function,
    Message,
    Mistake,
    Trial,
    close,
    compare,
    kind_of,
    require,
)
from grader.checks.training import RECORDING_LEFT_OFF, net_holding


class _Witness(nn.Module):
    """Adds 100 in training mode, and notes whether autograd was recording."""

    recorded = False

    def forward(self, X: Tensor) -> Tensor:
        self.recorded |= torch.is_grad_enabled()
        return X + 100 * self.training


def _mode_case(d: Draw, training: bool) -> Case:
    net = net_holding(d.small(2, 3), d.small(2)).append(_Witness()).train(training)
    if training:
        about = Message.of("a network in training mode, whose last layer adds 100 when training")
    else:
        about = Message.of("a network in evaluation mode, whose last layer adds 100 when training")
    return Case({"net": net, "X": d.small(2, 3)}, about, {"training": training})


def _try_predicting(answer: Function, case: Case) -> Any:
    net, outer_modes = case["net"], []
    net.register_forward_pre_hook(lambda outer, _: outer_modes.append(outer.training))
    with torch.enable_grad():
        outputs = answer(*case.args)
        records = torch.is_grad_enabled()
    return {
        "records": records,
        "learns": all(parameter.requires_grad for parameter in net.parameters()),
        "outer_modes": outer_modes,
        "outputs": outputs,
        "recorded": net[1].recorded,
        "modes": [each.training for each in net.modules()],
    }


def _expect_predictions(t: Trial) -> None:
    require(isinstance(t.value, dict), Message.of("You returned {kind}.", kind=kind_of(t.value)))
    outputs, wanted = t.value.get("outputs"), t.expected["outputs"]
    require(outputs is not None, "You returned None.", "no-return")
    cause = "outer-mode-only" if t.value.get("outer_modes") == [False] else "training-mode"
    require(not close(outputs, wanted + 100), "Every output is 100 too high.", cause)
    compare(outputs, wanted)
    require(t.value.get("recorded") is False, "Autograd was recording while the network ran.", "recording")
    require(t.value.get("learns"), "A parameter does not require a gradient any more.", "frozen")
    modes, before = t.value.get("modes"), t.expected["modes"]
    restored = isinstance(modes, list) and modes[:1] == before[:1]
    require(restored, "The network's mode is different afterwards.", "mode-not-restored")
    require(modes == before, "The network's layers are in another mode afterwards.", "layers-not-restored")
    require(
        t.value.get("records"), "Autograd does not record any more after the call.", RECORDING_LEFT_OFF.name
    )


predictions_of = Exercise(
    name="predictions_of",
    cases=lambda d: [_mode_case(d, training=True), _mode_case(d, training=False)],
    probe=_try_predicting,
    expect=_expect_predictions,
    mistakes=[
        Mistake(
            "training-mode",
            "The network's layers ran in training mode.",
            "The network must run while net.eval() is in force. Neither no_grad nor setting "
            "net.training changes the layers' mode.",
        ),
        Mistake(
            "recording",
            "The network runs with autograd switched on, which can cost memory. eval() does not switch it "
            "off.",
            "Which block pauses the recording?",
            apart=True,
        ),
        Mistake(
            "mode-not-restored",
            "The mode that the network had at the start is not restored, so the caller gets it back in the "
            "other one.",
            "Remember net.training before you change it, and give that value to net.train before you return.",
            apart=True,
        ),
        Mistake(
            "layers-not-restored",
            "net.training has its old value again, but each layer has a mode of its own.",
            "Assigning to net.training sets only the outer module. net.train(mode) sets them all.",
        ),
        RECORDING_LEFT_OFF,
        Mistake(
            "classes-for-outputs",
            "The function returns each row's best class, and not the outputs of the network.",
            "Return net(X) as it is.",
            lambda t: close(t.value["outputs"], t.expected["outputs"].argmax(1)),
            apart=True,
        ),
        Mistake(
            "outer-mode-only",
            "Only the outer module is put into evaluation mode, and its layers keep their own.",
            "Assigning to net.training sets only the outer module. net.train(mode) sets them all.",
        ),
        Mistake(
            "frozen",
            "Parameters are left frozen, so they learn nothing in later training.",
            "Which block pauses the recording?",
            apart=True,
        ),
    ],
    hints=[
        "Four steps: remember the mode, switch to evaluation, run the network, switch back.",
        "eval() and torch.no_grad() do different things, and you need both.",
    ],
)

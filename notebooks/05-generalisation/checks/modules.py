"""A model as a class: a linear layer whose inputs get noise in training mode."""

import math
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
    need_sequence,
    need_tensor,
    raises,
    require,
    show,
)
from grader.checks.thresholds import normal_limit, spread_limits

_ROWS = 1000
_RANDOM_TESTS = 6  # The mean, the spread and a correlation, in each of two cases.
_TAKES_NO_ARGUMENTS = raises(r"__init__\(\) takes 1 positional argument but")


def _noisy_case(d: Draw, inputs: int, outputs: int, noise: float) -> Case:
    # With more outputs than inputs the noise can be read back, and told from noise added to the outputs.
    weight = torch.vstack([d.uniform(2, 4, inputs).diag(), d.normal(outputs - inputs, inputs)])
    return Case(
        {"num_inputs": inputs, "num_outputs": outputs, "noise": noise},
        Message.of("NoisyLinear({inputs}, {outputs}, {noise})", inputs=inputs, outputs=outputs, noise=noise),
        # On inputs of size 1, noise that multiplies them would look like noise that is added.
        {"weight": weight, "bias": d.normal(outputs), "X": d.normal(_ROWS, inputs, sd=3)},
    )


def _try_modes(answer: Function, case: Case) -> Any:
    net, X = answer(*case.args), case["X"].clone()
    if not isinstance(net, nn.Module):
        return net
    seen: dict[str, Any] = {"shapes": [list(parameter.shape) for parameter in net.parameters()]}
    seen["named"] = isinstance(getattr(net, "linear", None), nn.Linear)
    if seen["named"] and seen["shapes"] == [list(case[name].shape) for name in ("weight", "bias")]:
        net.linear.load_state_dict({name: case[name] for name in ("weight", "bias")})  # type: ignore[union-attr]
        seen["eval"] = net.eval()(X)
        seen["train"] = [net.train()(X) for _ in range(2)]
        seen["tracked"] = all(getattr(each, "requires_grad", False) for each in seen["train"])
        seen["unchanged"] = torch.equal(X, case["X"])
    return seen


def _without_noise(t: Trial) -> Tensor:
    return torch.addmm(t["bias"], t["X"], t["weight"].T)


def _why_other_parameters(shapes: Any, wanted: list[list[int]]) -> str:
    if shapes == wanted[:1]:
        return "no-bias"
    has_both = isinstance(shapes, list) and all(shape in shapes for shape in wanted)
    return "extra-parameter" if has_both else ""


def _expect_noisy(t: Trial) -> None:
    require(isinstance(t.value, dict), "The object is not an nn.Module.", "not-a-module")
    shapes, wanted = t.value.get("shapes"), [list(t[name].shape) for name in ("weight", "bias")]
    require(shapes != [], "Calling parameters() finds nothing.", "layer-not-registered")
    require(
        shapes == wanted,
        Message.of(
            "The parameters have the shapes {shapes}; expected {expected}.",
            shapes=show(shapes),
            expected=show(wanted),
        ),
        _why_other_parameters(shapes, wanted),
    )
    require(t.value.get("named") is True, "The attribute linear is not an nn.Linear.", "attribute-name")
    require(
        t.value.get("unchanged", True) is True, "The method forward changed its argument X.", "changes-input"
    )
    clean = _without_noise(t)
    evaluated = need_tensor(t.value.get("eval"), "the output after eval()", tuple(clean.shape))
    noisy = t.value.get("train")
    skips_layer = isinstance(noisy, list) and getattr(noisy[0], "shape", None) == t["X"].shape
    require(not skips_layer, "The output after train() has the shape of X.", "layer-skipped-in-training")
    first, second = (
        need_tensor(each, "the output after train()", tuple(clean.shape))
        for each in need_sequence(t.value.get("train"), 2)
    )
    if not close(evaluated, clean, 1e-4):
        evidence = "The output after eval() is not the linear layer's, but that after train() is."
        require(not close(first, clean, 1e-4), evidence, "modes-swapped")
        evidence = "The output after eval() is not the linear layer's."
        require(close(first, second, 1e-4) or not _is_noise(t, evaluated), evidence, "noise-when-evaluating")
        compare(evaluated, clean, "the output after eval()")
    require(not close(first, clean, 1e-4), "The output after train() has no noise.", "no-noise")
    require(not close(first, second, 1e-4), "Two calls after train() give the same output.", "noise-repeats")
    require(t.value.get("tracked") is True, "No gradient reaches the layer.", "cuts-gradient")
    _expect_noise(t, (first - clean).double())


def _is_noise(t: Trial, output: Tensor) -> bool:
    """Whether what the output adds to the layer's own has nothing to do with the inputs."""
    added = (output - _without_noise(t)).double()
    if added.std(0).max() < 1e-3:  # One draw for all the rows.
        return True
    return bool(
        added.std(0).min() > 1e-3
        and torch.corrcoef(torch.hstack([added[:, :1], t["X"]]).T)[0, 1:].abs().max() < 0.2
    )


def _why_not_on_inputs(t: Trial, added: Tensor) -> str:
    rows = nn.functional.pad(t["X"].double(), (0, 1), value=1)
    if added.std(0).min() > 1e-3 and close(rows @ (rows.pinverse() @ added), added):
        return "noise-on-weights"
    return "noise-on-outputs" if _is_noise(t, added + _without_noise(t)) else ""


def _why_other_size(noise: Tensor, sd: float) -> str:
    spread = noise.std().item()
    if noise.mean().abs() > spread / 10:
        return "noise-mean"
    sizes = {"noise-squared": sd**2, "noise-as-variance": sd**0.5, "noise-unscaled": 1}
    return next((name for name, size in sizes.items() if abs(spread / size - 1) < 0.08), "noise-size")


def _expect_noise(t: Trial, added: Tensor) -> None:
    weight, sd = t["weight"].double(), t["noise"]
    noise = added @ torch.linalg.pinv(weight).T
    evidence = "The noise in the outputs is not noise on the inputs, passed through the layer."
    is_on_inputs = close(noise @ weight.T, added)
    require(is_on_inputs, evidence, _why_not_on_inputs(t, added))
    drawn = noise if is_on_inputs else added
    require(drawn.std(0).min() > sd / 1000, "Every row of X gets the same noise.", "noise-shared")
    require(drawn.min() < 0, "The noise is never negative.", "uniform-noise")
    mean, spread, count = noise.mean().item(), noise.square().mean().sqrt().item(), noise.numel()
    low, high = spread_limits(sd, count, _RANDOM_TESTS)
    require(
        not close(noise[:, 0], noise[:, 1], 1e-2), "Every column of X gets the same noise.", "noise-shared"
    )
    follows_inputs = torch.corrcoef(torch.stack([noise[:, 0], t["X"][:, 0]]).abs())[0, 1] > 0.3
    require(not low < (noise + t["X"]).std() < high, "The layer gets the noise alone.", "input-replaced")
    is_doubled = low < (noise - t["X"]).std() < high
    require(not is_doubled, "The layer gets twice X, plus the noise.", "input-twice")
    require(
        low < spread < high,
        Message.of("The noise has standard deviation {spread:.3g}; expected {sd}.", spread=spread, sd=sd),
        "noise-not-added" if follows_inputs else _why_other_size(noise, sd),
    )
    # Of 2,000 normal draws, all lie within 2 deviations with a chance of 1e-40.
    evidence = "No draw of the noise lies beyond 2 standard deviations."
    require(noise.abs().max() > 2 * spread, evidence, "not-normal")
    evidence = Message.of("The noise on the inputs has mean {mean:.3g}; expected 0.", mean=mean)
    require(abs(mean) < normal_limit(sd / math.sqrt(count), _RANDOM_TESTS), evidence, "noise-mean")
    along = (noise[:, 0] @ noise[:, 1] / noise[:, 0].norm()).abs()
    require(
        along < normal_limit(sd, _RANDOM_TESTS), "The noise on two features is correlated.", "noise-shared"
    )


noisy_linear = Exercise(
    name="NoisyLinear",
    kind="class",
    # The first size is such that its square, its root and 1 are far from any usual multiple of it.
    cases=lambda d: [_noisy_case(d, 2, 3, d.number(0.14, 0.17)), _noisy_case(d, 3, 5, d.number(2, 3))],
    probe=_try_modes,
    expect=_expect_noisy,
    mistakes=[
        Mistake(
            "no-super-init",
            "nn.Module's own __init__ has not run. It makes the tables in which a module keeps its parts.",
            "Make super().__init__() the first line of your __init__.",
            raises(r"before Module.__init__|no attribute '_(modules|parameters)'"),
        ),
        Mistake(
            "no-init",
            "The class has no method __init__ that takes the three arguments.",
            "Put its def line back as it was given. The name has two underscores on each side.",
            lambda t: _TAKES_NO_ARGUMENTS(t) and not t.seen.line,
        ),
        Mistake(
            "arguments-for-super",
            "nn.Module's own __init__ is given arguments, but it takes none.",
            "Make super().__init__() the first line of your __init__.",
            lambda t: _TAKES_NO_ARGUMENTS(t) and "__init__(" in t.seen.line,
        ),
        Mistake(
            "no-forward",
            "Calling a module runs its method forward, and this class has none of that name.",
            "Check the spelling, and that the method is indented as far as __init__.",
            raises('missing the required "forward"'),
        ),
        Mistake(
            "not-stored",
            "The code reads an attribute of self that has not been set.",
            "The mode is in self.training. Whatever else forward needs, __init__ must store under the same "
            "name.",
            raises("'NoisyLinear' object has no attribute '[a-z]"),
        ),
        Mistake(
            "not-a-module",
            "Only a subclass of nn.Module has parameters(), train() and eval().",
            "Put the class line back as it was given.",
        ),
        Mistake(
            "layer-not-registered",
            "The module owns no layer, so an optimiser would have nothing to train.",
            "Make the layer once, in __init__, and assign it to an attribute of self.",
        ),
        Mistake(
            "attribute-name",
            "The layer itself is not stored as self.linear. Saved parameters are found by these names.",
            "Store the nn.Linear under exactly that name, with no container around it.",
        ),
        Mistake(
            "layer-skipped",
            "In evaluation mode X is returned as it came, without passing through the layer.",
            "Only the noise depends on the mode. The layer is applied in both.",
            lambda t: close(t.value["eval"], t["X"]),
        ),
        Mistake(
            "modes-swapped",
            "The noise is added when evaluating, and not when training.",
            "self.training is True after train().",
        ),
        Mistake(
            "noise-when-evaluating",
            "The noise is added in both modes, so the model's predictions are random.",
            "Test the attribute self.training. (self.train is a method, which always counts as true.)",
        ),
        Mistake(
            "no-noise",
            "In training mode the layer gets the inputs as they are.",
            "When self.training is True, the layer must get X with the noise added.",
        ),
        Mistake(
            "noise-repeats",
            "Training mode makes the same change in every call, so the model can simply learn it.",
            "Draw new noise in each call of forward.",
        ),
        Mistake(
            "noise-on-outputs",
            "Noise on the outputs does not grow with the weights, so it gives no reason to keep them small.",
            "Add the noise to X, before the layer.",
            apart=True,
            implied_by=("modes-swapped", "no-noise"),
        ),
        Mistake(
            "noise-shared",
            "The entries of X do not get independent draws.",
            "The noise needs the full shape of X. Look at torch.randn_like.",
        ),
        Mistake(
            "uniform-noise",
            "The noise is never negative, as when it comes from torch.rand, which draws between 0 and 1.",
            "Normal draws come from torch.randn and torch.randn_like.",
            apart=True,
            implied_by=("modes-swapped", "no-noise", "noise-repeats", "noise-shared"),
        ),
        Mistake(
            "noise-not-added",
            "The change to an entry of X grows with that entry, so the noise is not simply added to it.",
            "The layer must get X plus the noise.",
        ),
        Mistake(
            "noise-size",
            "The noise on the inputs does not have the standard deviation that was asked for.",
            "Multiply standard normal draws by noise itself, not by its square or its root, and add them.",
            symptom=True,
        ),
        Mistake(
            "no-bias",
            "The layer is made without a bias.",
            "Leave the options of nn.Linear at their defaults.",
        ),
        Mistake(
            "extra-parameter",
            "The module has a parameter besides the layer's weight and bias, which an optimiser would train.",
            "Store noise as a plain number, and make only one layer.",
        ),
        Mistake(
            "layer-skipped-in-training",
            "In training mode the noisy X is returned without passing through the layer.",
            "Only the noise depends on the mode. The layer is applied in both.",
        ),
        Mistake(
            "layer-not-called",
            "forward returns the layer itself, without applying it to X.",
            "Call the layer on the inputs.",
            lambda t: t.value["eval"].detail == "Linear",
        ),
        Mistake(
            "noise-squared",
            "The draws are scaled by the square of noise, which is the variance.",
            "Multiply standard normal draws by noise itself, not by its square or its root, and add them.",
        ),
        Mistake(
            "noise-as-variance",
            "noise is taken for the variance, so the draws are scaled by its root.",
            "Multiply standard normal draws by noise itself, not by its square or its root, and add them.",
        ),
        Mistake(
            "noise-unscaled",
            "The draws are not multiplied by noise, so their standard deviation stays 1.",
            "Multiply standard normal draws by noise itself, not by its square or its root, and add them.",
        ),
        Mistake(
            "not-normal",
            "The noise is drawn from another distribution than the normal one, such as the uniform.",
            "Normal draws come from torch.randn and torch.randn_like.",
        ),
        Mistake(
            "input-twice",
            "X is counted twice, as when it is added to draws that have X as their mean already.",
            "The layer must get X plus the noise.",
        ),
        Mistake(
            "noise-mean",
            "The draws do not have the mean 0, so they shift every input.",
            "noise is the standard deviation: it multiplies standard normal draws. torch.normal takes the"
            " mean first.",
        ),
        Mistake(
            "noise-on-weights",
            "The noise is put on the layer's weights, and not on its inputs.",
            "Add the noise to X, before the layer.",
        ),
        Mistake(
            "input-replaced",
            "X is replaced by the noise, where the noise should be added to it.",
            "The layer must get X plus the noise.",
        ),
    ],
    hints=[
        "__init__ has three jobs: call super().__init__(), make the layer, and remember noise.",
        "In forward, self.training tells the mode. torch.randn_like(X) gives one draw for each entry of X.",
    ],
)

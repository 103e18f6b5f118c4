"""A layer's starting point: the one check of the chapter that judges random numbers."""

import math
from typing import Any

import torch

from grader.checks import (
    Case,
    Draw,
    Exercise,
    Function,
    Message,
    Mistake,
    Trial,
    close,
    need_tensor,
    raises,
    require,
    show,
)
from grader.checks.thresholds import RISK, normal_limit, spread_limits
from grader.checks.training import AFTERWARDS, BIAS, WEIGHT, net_holding, outcome, part

from .network import CONTAINER_NOT_LAYER

_SAMPLE = (32, 250)  # The spreads that follow from these sizes are no round numbers.
_COUNT = math.prod(_SAMPLE)
_TESTS = 6  # Spread, mean and shape, in each of two cases.
_WITHIN_ONE_SD = math.erf(0.5**0.5)
_SHARE_LIMIT = math.sqrt(math.log(2 * _TESTS / RISK) / (2 * _COUNT))  # Hoeffding's inequality.


def _init_case(draw: Draw, shape: tuple[int, int], sd: float) -> Case:
    net = draw.uniform(1, 2, *shape), draw.uniform(1, 2, shape[0])
    return Case(
        {"net": net, "sd": sd},
        Message.of("a layer with {count:,} weights and sd = {sd}", count=math.prod(shape), sd=sd),
    )


def _watch_init(answer: Function, case: Case) -> Any:
    net = net_holding(*case["net"])
    before = list(net.parameters())
    answer(net, case["sd"])
    kept = [old is new for old, new in zip(before, net.parameters(), strict=False)]
    return outcome(net.parameters()) | {"kept": kept, "tracked": [old.requires_grad for old in before]}


def _spread(trial: Trial) -> float:
    return float(trial.value[WEIGHT].double().square().mean().sqrt())


def _spread_near(trial: Trial, *values: float) -> bool:
    """Whether the weights have one of these standard deviations, to five standard errors."""
    weight = trial.value[WEIGHT]
    return weight.shape == _SAMPLE and any(math.isclose(weight.std(), each, rel_tol=0.04) for each in values)


def _drawn_uniformly(trial: Trial) -> bool:
    """The old weights are spread evenly too, but over a range far from zero."""
    weight = trial.value[WEIGHT]
    has_no_tails = weight.shape == _SAMPLE and weight.max() - weight.min() < 4 * weight.std()
    return bool(has_no_tails and weight.min() < weight.std() and weight.min() < weight.max())


def _follows_old_weights(trial: Trial) -> bool:
    pair = torch.stack([trial.value[WEIGHT].flatten(), trial["net"][0].flatten()])
    is_written = pair.shape[1] == _COUNT and pair[0].ne(pair[1]).sum() > _COUNT / 2
    return bool(is_written and pair.corrcoef()[0, 1].abs() > 0.2)


def _scaled_by_size(trial: Trial) -> bool:
    scales = [size**-0.5 for size in (_SAMPLE[1], _SAMPLE[1] / 2, sum(_SAMPLE) / 2)]
    return _spread_near(trial, *(gain * scale for gain in (1, trial["sd"]) for scale in scales))


def _sd_is_mean(trial: Trial) -> bool:
    weight, sd = trial.value[WEIGHT], trial["sd"]
    error = 4 / weight.numel() ** 0.5
    return abs(weight.std() - 1) < 0.1 and abs(weight.mean() - sd) < error


def _expect_initialised(trial: Trial) -> None:
    (old_weight, old_bias), sd = trial["net"], trial["sd"]
    evidence = "The layer no longer holds the trainable tensors that it had."
    require(close(part(trial, "kept"), [True, True]), evidence, "new-parameters")
    require(
        close(part(trial, "tracked"), [True, True]), "Afterwards, requires_grad is False.", "tracking-lost"
    )
    weight = need_tensor(part(trial, WEIGHT), AFTERWARDS[WEIGHT], tuple(old_weight.shape), torch.float32)
    require(not torch.equal(weight, old_weight), "The weights are as they were before.", "weights-untouched")
    bias = need_tensor(part(trial, BIAS), AFTERWARDS[BIAS], tuple(old_bias.shape))
    evidence = Message.of("The bias begins with {bias}; expected zeros.", bias=show(bias[:3]))
    cause = "bias-not-zero" if close(bias, old_bias) else "bias-other-values"
    require(
        not bias.any(), evidence, "partly-filled" if close(bias[1:], old_bias[1:]) and bias[0] == 0 else cause
    )
    if weight.shape != _SAMPLE:
        return
    require(
        weight.max() != weight.min(),
        Message.of("Every weight is {weight}.", weight=show(weight[0, 0].item())),
        "sd-as-value" if close(weight[0, 0], sd) else "constant-weights",
    )
    evidence = "Two rows or two columns of the weight are the same."
    is_repeated = weight[0].equal(weight[1]) or weight[:, 0].equal(weight[:, 1])
    require(not is_repeated or weight.max() == weight.min(), evidence, "draws-repeated")
    low, high = spread_limits(sd, _COUNT, _TESTS)
    mean = float(weight.mean())
    require(
        low <= _spread(trial) <= high and abs(mean) <= normal_limit(sd / math.sqrt(_COUNT), _TESTS),
        Message.of(
            "The weights have mean {mean:.2g} and standard deviation {spread:.2g}; expected 0 and {sd}.",
            mean=mean,
            spread=weight.std(),
            sd=sd,
        ),
    )
    share = float((weight.abs() < sd).double().mean())
    evidence = Message.of(
        "Of the weights, {share:.0%} lie within one sd of zero; expected {expected:.0%}.",
        share=share,
        expected=_WITHIN_ONE_SD,
    )
    cause = "not-normal" if low <= _spread(trial) <= high and weight.min() < weight.max() else ""
    require(abs(share - _WITHIN_ONE_SD) <= _SHARE_LIMIT, evidence, cause)


init_net = Exercise(
    name="init_net",
    cases=lambda d: [
        # The square and the root of each sd are far from its half, its double and the usual fixed values.
        _init_case(d, _SAMPLE, d.number(0.34, 0.37)),
        _init_case(d, _SAMPLE, 0.03),
        _init_case(d, (1, 2), 0.01),
    ],
    probe=_watch_init,
    expect=_expect_initialised,
    mistakes=[
        Mistake(
            "tracked-write",
            "Autograd refuses an in-place write to a parameter while it is recording.",
            "The functions of nn.init stop the recording for you; so does torch.no_grad().",
            raises("leaf Variable that requires grad"),
        ),
        CONTAINER_NOT_LAYER,
        Mistake(
            "new-parameters",
            "A parameter is replaced, not filled: an existing optimiser would train the old one.",
            "Write into the tensors that the layer already has.",
            raises("cannot assign .* as parameter"),
        ),
        Mistake(
            "tracking-lost",
            "Tracking is switched off and stays off, so the layer could not learn.",
            "Leave requires_grad alone. The functions of nn.init pause the recording for you.",
            apart=True,
        ),
        Mistake(
            "weights-untouched",
            "Nothing is written into the layer's own weight.",
            "Is the line that should fill it reached? And does it write in place, as the functions do whose "
            "names end in an underscore?",
            implied_by=("in-place",),
        ),
        Mistake(
            "bias-not-zero",
            "The bias keeps the values that it had, and a new nn.Linear does not start with zeros.",
            "The layer has two parameters, and both must be overwritten in place.",
            apart=True,
        ),
        Mistake(
            "bias-other-values",
            "Your code changes the bias, but not to zeros.",
            "Only the weight is random. The bias must end as zeros.",
            apart=True,
        ),
        Mistake(
            "partly-filled",
            "Only the first output's entries are written, but a layer can have several outputs.",
            "Write into the whole weight and the whole bias.",
            lambda t: t.value[WEIGHT].shape == _SAMPLE and t.value[WEIGHT][1:].equal(t["net"][0][1:]),
        ),
        Mistake(
            "sd-as-value",
            "sd is used as the mean or the value of the weights, with no spread around it.",
            "Draw with mean 0 and standard deviation sd. Passing both by keyword is safest.",
        ),
        Mistake(
            "draws-repeated",
            "One row or column of draws is broadcast over the weight, but each entry needs its own.",
            "Draw them all in one call, with the full shape.",
        ),
        Mistake(
            "constant-weights",
            "All the weights end with the same value, but each needs a random draw of its own.",
            "The weights must end as normal draws, with sd as their spread.",
            apart=True,
        ),
        Mistake(
            "old-weights-kept",
            "The new weights are computed from the old ones, where fresh draws should replace them.",
            "Which function of nn.init draws from a normal distribution?",
            _follows_old_weights,
        ),
        Mistake(
            "not-normal",
            "The weights are not normally distributed; rand and uniform_ spread them evenly over a range.",
            "Which function of nn.init draws from a normal distribution?",
            _drawn_uniformly,
            apart=True,
            implied_by=("weights-untouched", "constant-weights", "new-parameters", "partly-filled"),
        ),
        Mistake(
            "sd-as-variance",
            "Deviation and variance are mixed up: torch's normal functions take sd as it is.",
            "Neither square it nor take its root.",
            lambda t: _spread_near(t, t["sd"] ** 0.5, t["sd"] ** 2),
            apart=True,
            implied_by=(
                "weights-untouched",
                "constant-weights",
                "not-normal",
                "sd-not-used",
                "sd-as-value",
                "partly-filled",
                "scaled-by-size",
            ),
        ),
        Mistake(
            "scaled-by-size",
            "The spread depends on the layer's size, as in Xavier or Kaiming initialisation, where sd "
            "alone should set it.",
            "Which function of nn.init draws from a normal distribution?",
            _scaled_by_size,
        ),
        Mistake(
            "sd-as-mean",
            "The weights scatter around sd, as when sd is passed as the mean.",
            "Draw with mean 0 and standard deviation sd. Passing both by keyword is safest.",
            _sd_is_mean,
        ),
        Mistake(
            "sd-not-used",
            "sd does not set the spread of the weights.",
            "The standard deviation must be the argument sd, and not a fixed number or a default.",
            lambda t: _spread_near(t, 1, 0.1, 0.01),
            apart=True,
            implied_by=(
                "weights-untouched",
                "constant-weights",
                "sd-as-variance",
                "sd-as-mean",
                "sd-as-value",
                "partly-filled",
                "scaled-by-size",
                "old-weights-kept",
                "not-normal",
                "new-parameters",
            ),
        ),
    ],
    hints=[
        "The layer is net[0]. It has a weight and a bias.",
        "Run dir(nn.init): you need one function that draws normal numbers and one that writes zeros.",
    ],
)

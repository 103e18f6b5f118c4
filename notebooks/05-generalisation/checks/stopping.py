"""Early stopping, tried on a network that counts its epochs and on a list of errors made for the purpose."""

from collections.abc import Callable
from functools import partial
from itertools import accumulate
from typing import Any

import torch
from torch.nn.utils import parameters_to_vector

from grader.checks import (
    Case,
    Draw,
    Exercise,
    Function,
    Message,
    Mistake,
    Prediction,
    Trial,
    close,
    compare,
    kind_of,
    need_number,
    raises,
    require,
    show,
)
from grader.checks.training import net_holding

_OVERRUN = "train_epoch was called more than max_epochs times"
Rule = Callable[[list[float]], int]


def since_lowest(errors: list[float]) -> int:
    return len(errors) - 1 - errors.index(min(errors))


def _case(errors: list[float], patience: int) -> Case:
    net = net_holding(torch.zeros(1, 1), torch.zeros(1))
    given = {"net": net, "train_epoch": None, "valid_error": None, "patience": patience}
    about = Message.of(
        "patience = {patience}, max_epochs = {count} and epochs whose errors would be {errors}",
        patience=patience,
        count=len(errors),
        errors=show(errors),
    )
    return Case({**given, "max_epochs": len(errors)}, about, {"errors": errors})


def _cases(d: Draw) -> list[Case]:
    def raised(*errors: int) -> list[float]:
        extra = d.integer(0, 3)
        return [float(error + extra) for error in errors]

    return [
        _case(raised(9, 5, 6, 7, 8, 2), 2),
        _case(raised(9, 10, 11, 6, 9, 12, 7, 8, 2, 1), 3),
        _case(raised(7, 4, 4, 4, 4, 1), 2),
        _case([1000 * error for error in raised(8, 3, 5, 4)], 5),
        _case([error / 1000 for error in raised(9, 8, 6, 5)], 1),
        _case(raised(2, 3, 1), 1),
    ]


def _try_stopping(answer: Function, case: Case) -> Any:
    """Each epoch adds 1 to every parameter, so the parameters tell which epoch they are from."""
    net, trained = case["net"], 0

    def train_epoch() -> None:
        nonlocal trained
        trained += 1
        if trained > case["max_epochs"]:
            raise RuntimeError(_OVERRUN)
        for parameter in net.parameters():
            parameter.data += 1

    def valid_error() -> float:
        return [2 * max(case["errors"]), *case["errors"]][round(net[0].weight.item())]

    result = answer(net, train_epoch, valid_error, case["patience"], case["max_epochs"])
    return {"result": result, "trained": trained, "held": parameters_to_vector(net.parameters()).tolist()}


def _expect_stopping(t: Trial) -> None:
    require(isinstance(t.value, dict), Message.of("You returned {kind}.", kind=kind_of(t.value)))
    trained, wanted = need_number(t.value.get("trained")), t.expected["trained"]
    require(
        trained == wanted,
        Message.of(
            "The number of epochs that you trained is {trained:g}; expected {expected}.",
            trained=trained,
            expected=wanted,
        ),
    )
    held, best = t.value.get("held"), t.expected["held"]
    require(
        isinstance(held, list) and len(held) == 2 and held[0] == held[1], "The parameters are of two epochs."
    )
    require(
        held == best,
        Message.of(
            "The network ends with the parameters of epoch {epoch}; expected {expected:g}.",
            epoch=show(held[0]),
            expected=best[0],
        ),
    )
    require(t.value.get("result") is not None, "You returned None.", "no-return")
    compare(t.value["result"], t.expected["result"], "the list of errors")


def _stops_by(waited: Rule, t: Trial) -> bool:
    """Whether training ran too long or too short, and just as long as it does under this count."""
    errors = t["errors"]
    ends = (epoch for epoch in range(1, len(errors)) if waited(errors[:epoch]) >= t["patience"])
    return t.expected["trained"] != t.value["trained"] == next(ends, len(errors))


def _every_miss(errors: list[float]) -> int:
    return sum(errors[place] >= min(errors[:place]) for place in range(1, len(errors)))


def _rises_in_a_row(errors: list[float]) -> int:
    return next(back for back in range(len(errors)) if [float("inf"), *errors][-back - 2] > errors[-back - 1])


def _keeps_highest(t: Trial) -> bool:
    seen = t["errors"][: t.value["trained"]]
    waits_for_higher = _stops_by(lambda errors: since_lowest([-error for error in errors]), t)
    holds_highest = t.value["held"][0] == 1 + seen.index(max(seen))
    return holds_highest and (waits_for_higher or t.expected["held"][0] - t.value["held"][0] not in (0, 1))


def _lists_only_lowest(t: Trial) -> bool:
    lowest = sorted(set(accumulate(t.expected["result"], min)), reverse=True)
    return t.value["trained"] == t.expected["trained"] and t.value["result"] == lowest


def _list_is(errors: Callable[[Trial], Any]) -> Callable[[Trial], bool]:
    return lambda t: t.value["result"] == errors(t) != _ran(t)


def _ran(t: Trial) -> list[float]:
    return t["errors"][: t.value["trained"]]


def _returns_network(t: Trial) -> bool:
    parts = t.value["result"] if isinstance(t.value["result"], list) else [t.value["result"]]
    return any(getattr(part, "detail", "") == "Sequential" for part in parts)


def _holds(offset: int, t: Trial) -> bool:
    """Whether the parameters are those from this many epochs after the best that ran."""
    best = 1 + _ran(t).index(min(_ran(t)))
    return t.value["trained"] == t.expected["trained"] and t.value["held"] == [best + offset] * 2


def _repeats_one_epoch(t: Trial) -> bool:
    errors = t["errors"]
    miss = next(place for place in range(1, len(errors)) if errors[place] >= min(errors[:place]))
    repeated = (errors[:miss] + [errors[miss]] * t["patience"])[: len(errors)]
    return t.value["result"] == repeated != t.expected["result"]


def _one_late(t: Trial) -> bool:
    return _stops_by(lambda errors: since_lowest(errors) - 1, t)


stop_early = Exercise(
    name="stop_early",
    cases=_cases,
    probe=_try_stopping,
    expect=_expect_stopping,
    mistakes=[
        Mistake(
            "keeps-last",
            "The network ends with the last epoch's parameters, as when some way out of the loop loads no "
            "state, or the best state is not kept as a copy.",
            "However the loop ends, net itself must get the best state back. Follow each way out of the "
            "loop: is a state loaded, and is it still the best epoch's?",
            lambda t: (
                t.value["trained"] == t.expected["trained"] == t.value["held"][0] != t.expected["held"][0]
            ),
        ),
        Mistake(
            "snapshot-too-early",
            "The network gets back the parameters from one epoch before its best.",
            "Take the snapshot after the training that gave the lowest error, and check how you number "
            "the epochs.",
            partial(_holds, -1),
        ),
        Mistake(
            "never-improves",
            "No epoch counts as an improvement, not even the first, as when the lowest error starts at 0 or "
            "includes the new one, or the comparison is reversed.",
            "An improvement is an error below the lowest of those before it. At the start, that is inf.",
            lambda t: (
                t.value["trained"] == min(t["patience"], len(t["errors"])) and t.value["held"] == [0, 0]
            ),
        ),
        Mistake(
            "back-too-soon",
            "The best parameters are put back after every epoch that is no better, so the training never "
            "gets further.",
            "Load the snapshot once, after the loop.",
            _repeats_one_epoch,
        ),
        Mistake(
            "tie-counts-as-better",
            "An error that only equals the lowest uses up no patience, as when it counts as an improvement.",
            "A new lowest error must be strictly lower. Every other epoch uses up patience.",
            lambda t: (
                len(set(t["errors"])) < len(t["errors"])
                and _stops_by(lambda errors: errors[::-1].index(min(errors)), t)
            ),
            implied_by=("branches-swapped", "wrong-condition"),
        ),
        Mistake(
            "one-epoch-late",
            "Training goes on for one epoch too many.",
            "Stop as soon as the number of epochs without a new lowest error equals patience.",
            _one_late,
        ),
        Mistake(
            "count-not-reset",
            "Epochs without improvement are counted over the whole run, and not only those in a row.",
            "What should happen to the count when a new lowest error appears?",
            partial(_stops_by, _every_miss),
        ),
        Mistake(
            "compares-with-previous",
            "Each error is compared with that of the epoch before, and not with the lowest so far.",
            "An epoch that is better than the last one can still be worse than the best.",
            partial(_stops_by, _rises_in_a_row),
        ),
        Mistake(
            "highest-as-best",
            "A higher error counts as an improvement.",
            "The best epoch is the one with the lowest error.",
            Prediction(_keeps_highest, is_refuted_by=lambda _: True),  # It spoils every case.
        ),
        Mistake(
            "never-stops",
            "Training runs for all max_epochs, although the error has stopped improving.",
            "Print your count in each epoch. The loop must end when it reaches patience.",
            partial(_stops_by, lambda errors: 0),
            symptom=True,
        ),
        Mistake(
            "past-the-limit",
            "Training goes on after max_epochs epochs.",
            "Count the calls of train_epoch: one in each round, and at most max_epochs in all.",
            raises(_OVERRUN),
        ),
        Mistake(
            "list-ends-at-best",
            "The list ends at the best epoch, but it should hold every epoch that ran.",
            "Only the parameters go back to the best epoch.",
            _list_is(lambda t: _ran(t)[: round(t.expected["held"][0])]),
        ),
        Mistake(
            "errors-left-out",
            "The list holds only the errors that were a new lowest one.",
            "Append each epoch's error, whether it is better or not.",
            _lists_only_lowest,
        ),
        Mistake(
            "only-the-lowest",
            "This is the lowest error alone.",
            "Return the list of all the errors, one for each epoch that ran.",
            lambda t: (
                t.value["held"] == t.expected["held"] and close(t.value["result"], min(t.expected["result"]))
            ),
        ),
        Mistake(
            "last-error-missing",
            "The error of the epoch at which training stops is not in the list.",
            "Append each error before you decide whether to stop.",
            _list_is(lambda t: _ran(t)[:-1]),
            apart=True,
            implied_by=("list-ends-at-best", "errors-left-out"),
        ),
        Mistake(
            "error-before-training",
            "The list begins with the error from before the first epoch.",
            "Measure only after train_epoch(), once for each epoch.",
            lambda t: t.value["trained"] > 0 and t.value["result"][0] == 2 * max(t["errors"]),
            symptom=True,
        ),
        Mistake(
            "keeps-start",
            "The network gets back the parameters that it had before any training.",
            "Take a new snapshot at each new lowest error.",
            lambda t: t.value["trained"] > 0 and t.value["held"] == [0, 0],
            symptom=True,
        ),
        Mistake(
            "returns-network",
            "The function returns the network, where only the list of errors is asked for.",
            "The caller has net already, and sees your changes to it.",
            _returns_network,
            apart=True,
        ),
    ],
    hints=[
        "Keep three things as you go: the lowest error, a copy of the state that gave it, and a count.",
        "copy.deepcopy(net.state_dict()) is a snapshot. net.load_state_dict puts it back.",
        "The count returns to 0 at each new lowest error. Load the snapshot after the loop, not inside it.",
    ],
)

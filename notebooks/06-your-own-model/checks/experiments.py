"""Finds out why a price model is poor, by calling it on tables whose right answers are plain."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from grader.checks import Function

Table = dict[str, Any]

_PRICE = 20.0
_SOLVERS = ("linalg_solve", "linalg_inv", "inverse")
_OTHER_CLOSED_FORMS = ("linalg_lstsq", "linalg_pinv", "pinverse", "cholesky_solve")
# What each slip with the label makes of a table in which every house costs _PRICE.
_LEVELS = {
    "": _PRICE,
    "logarithms-returned": math.log(_PRICE),
    "no-logarithm": math.exp(_PRICE),
    "other-base": 10 ** math.log(_PRICE),
    "other-base/fit": math.exp(math.log10(_PRICE)),
    "other-base/two": 2 ** math.log(_PRICE),
    "other-unit": _PRICE / 1000,
}


class _FitWatch(TorchFunctionMode):
    """Notes how a model is fitted, and what is made of the prices."""

    def __init__(self, prices: Tensor) -> None:
        self._prices, self._logs = prices, prices.double().log()
        self.steps, self.is_singular, self.takes_logs, self.centres_logs = 0, False, False, False
        self.solves = False

    def __torch_function__(
        self,
        func: Callable[..., Any],
        types: Any,
        args: Sequence[Any] = (),
        kwargs: Mapping[str, Any] | None = None,
    ) -> Any:
        name = getattr(func, "__name__", "")
        self.steps += name in ("backward", "grad")
        self.solves |= name in (*_SOLVERS, *_OTHER_CLOSED_FORMS)
        if name in _SOLVERS and args[0].ndim == 2 and args[0].isfinite().all():
            # On one scale, so that only columns that depend on each other count.
            scales = args[0].detach().double().diag().abs().sqrt().clamp(min=1e-30)
            self.is_singular |= bool(torch.linalg.cond(args[0].detach() / scales.outer(scales)) > 1e10)
        if name == "log" and not self.takes_logs:  # Perhaps of a batch, or of a part of train.
            self.takes_logs = bool(torch.isin(args[0].detach(), self._prices).all())
        result = func(*args, **(kwargs or {}))
        if not self.steps and isinstance(result, Tensor) and result.numel() == len(self._logs):
            values = result.detach().double().flatten()
            if torch.stack([values, self._logs]).corrcoef()[0, 1] > 0.99999:
                self.takes_logs = True
                self.centres_logs |= bool(values.mean().abs() < 0.01)
        return result


def copied(table: Table) -> Table:
    """An answer may change its tables."""
    return {name: part.clone() if isinstance(part, Tensor) else [*part] for name, part in table.items()}


def _log_prices(answer: Function, train: Table, new: Table) -> Tensor:
    features = {column: values for column, values in new.items() if column != "price"}
    return answer(copied(train), copied(features)).detach().double().flatten().log()


def _reversed(table: Table) -> Table:
    return {
        name: values.flip(0) if isinstance(values, Tensor) else values[::-1] for name, values in table.items()
    }


def looks_poor(train: Table, new: Table, prices: Tensor) -> bool:
    """Whether the prices are far from what houses of the same neighbourhood cost in train."""

    def level(table: Table, logs: Tensor, name: str) -> Tensor:
        return logs[[row for row, word in enumerate(table["neighbourhood"]) if word == name]].mean()

    logs, names = prices.detach().flatten().log(), sorted({*new["neighbourhood"]} & {*train["neighbourhood"]})
    gaps = torch.stack([level(new, logs, name) - level(train, train["price"].log(), name) for name in names])
    return not gaps.abs().median() < 0.045


def cause_of_poor(answer: Function, train: Table, new: Table, prices: Tensor) -> str:
    """The name of the mistake that the experiments show, or nothing."""
    with suppress(Exception):  # The answer may fail in any way on other tables.
        with _FitWatch(train["price"]) as fit:
            backwards = _log_prices(answer, train, _reversed(new)).flip(0)
        # Not quite equal, so that their spread can still be divided by.
        level = _PRICE * (train["price"].double() / train["price"].median()) ** 1e-5
        even = _log_prices(answer, train | {"price": level.float()}, new)
        if cause := _cause_in_level(even, fit, is_low=bool(prices.median() < train["price"].median())):
            return cause
        if fit.is_singular:
            return "collinear"
        if _lies_at(even, _PRICE):
            return _cause_in_features(
                answer, train, new, prices.detach().double().flatten().log(), backwards, fit
            )
    return ""


def _lies_at(logs: Tensor, price: float) -> bool:
    # A short training or a penalty can end at any level just below the right one.
    within = 0.005 if 1 < price < _PRICE else 0.03
    return bool(((logs - math.log(price)).abs() < within).double().mean() > 0.9)


def _cause_in_level(even: Tensor, fit: _FitWatch, is_low: bool) -> str:
    for cause, price in _LEVELS.items():
        if _lies_at(even, price) and not (cause == "no-logarithm" and fit.takes_logs):
            return cause.partition("/")[0]
    if abs(even.median()) < 0.5 and fit.centres_logs:
        return "mean-not-added"
    share = even.median() / math.log(_PRICE)
    if not (is_low and 0.2 < share < 0.99 and (fit.steps or even.std() < 0.003)):
        return ""
    if fit.solves and not fit.steps:  # Steps whose gradient is found by hand are not seen.
        return "bias-penalised"
    return "level-not-reached" if fit.takes_logs and not fit.centres_logs else ""


def _cause_in_features(
    answer: Function, train: Table, new: Table, logs: Tensor, backwards: Tensor, fit: _FitWatch
) -> str:
    if not fit.steps and logs.isfinite().all() and (logs - backwards).abs().median() > 0.02:
        is_random = (logs - _log_prices(answer, train, new)).abs().median() > 1e-4
        return "" if is_random else "depends-on-order"
    misses = (_log_prices(answer, train, train) - train["price"].log()).abs().nan_to_num(math.inf)
    if misses.median() > 1:
        return "prepared-differently"
    if fit.takes_logs or logs.std() < 0.01:
        return ""
    # The watch does not see NumPy. Under a fit to logarithms, the prices' roots give the predictions' roots.
    of_roots = _log_prices(answer, train | {"price": train["price"].sqrt()}, new)
    return "fitted-in-dollars" if (2 * of_roots - logs).abs().median() > 0.002 else ""

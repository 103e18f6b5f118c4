"""Finds where nan or inf first arises, in a second run of an answer whose result holds one."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

from torch import Tensor
from torch.overrides import TorchFunctionMode

from grader.checks.exercise import Mistake

NAN_CAUSES = (
    Mistake(
        "log-of-zero",
        "The code takes the logarithm of 0, which is -inf, and that spreads to the results.",
        "Print the smallest entry of everything that you take the logarithm of.",
    ),
    Mistake(
        "divides-by-zero",
        "The code divides by 0, which gives nan or inf, and that spreads to the results.",
        "Print the smallest entry of everything that you divide by. When can it be 0?",
    ),
    Mistake(
        "diverges",
        "The training diverges: its steps are too large for these features, and the numbers overflow.",
        "Print the loss after each step. Features of size about 1 and a lower learning rate keep it falling.",
    ),
)
_HUGE, _MOST_OPERATIONS = 1e15, 20_000


class _SeenEnough(BaseException):
    """Not an `Exception`, so that the learner's `except` lets it through."""


class NanWatch(TorchFunctionMode):
    """Watches torch's operations in a `with` block. Any error ends the block, and goes no further."""

    def __enter__(self) -> Self:
        self._origins: set[str] = set()
        self._operations = 0
        super().__enter__()
        return self

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        super().__exit__(kind, error, traceback)
        return isinstance(error, Exception | _SeenEnough)

    @property
    def cause(self) -> str:
        """The name of one of `NAN_CAUSES`, if all that was seen has that one origin."""
        return min(self._origins) if len(self._origins) == 1 else ""

    def __torch_function__(
        self,
        func: Callable[..., Any],
        types: Any,
        args: Sequence[Any] = (),
        kwargs: Mapping[str, Any] | None = None,
    ) -> Any:
        self._operations += 1
        if self._operations > _MOST_OPERATIONS:
            self._origins.clear()  # What was seen so far may have been harmless.
            raise _SeenEnough
        name = getattr(func, "__name__", "").strip("_")
        given = [part.detach() for part in args if isinstance(part, Tensor)]
        origin = _origin(name, given) if given and all(part.isfinite().all() for part in given) else None
        result = func(*args, **(kwargs or {}))
        if name == "nan_to_num":
            self._origins.clear()
        elif isinstance(result, Tensor) and not result.isfinite().all():
            if origin is not None and not name.startswith(("empty", "full", "new")):
                self._origins.add(origin)
            if result.requires_grad:  # It has reached the model.
                raise _SeenEnough
        return result


def _origin(operation: str, given: Sequence[Tensor]) -> str:
    """What it would mean if this operation made nan or inf from these finite tensors."""
    if operation in ("log", "log2", "log10") and (given[0] == 0).any():
        return "log-of-zero"
    if operation in ("div", "truediv", "itruediv") and len(given) == 2 and (given[1] == 0).any():
        return "divides-by-zero"
    is_huge = any(part.is_floating_point() and (part.abs() > _HUGE).any() for part in given)
    return "diverges" if is_huge and operation != "exp" else ""

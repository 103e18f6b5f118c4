"""The back ends, in the order in which they are tried."""

import os
from pathlib import Path

from grader.errors import UsageError
from grader.messages import tr
from grader.runner.sandbox.backend import Backend
from grader.runner.sandbox.landlock import Landlock
from grader.runner.sandbox.namespaces import Namespaces

_VARIABLE = "GRADER_SANDBOX"


def backends_to_try() -> list[str]:
    """The variable can choose a back end, as the tests and benchmarks do. It cannot turn the sandbox off."""
    return [os.environ[_VARIABLE]] if os.environ.get(_VARIABLE) else ["namespaces", "landlock"]


def backend_named(name: str, scratch: Path) -> Backend:
    match name.split("-"):
        case ["namespaces"]:
            return Namespaces()
        case ["landlock"]:
            return Landlock(scratch)
        case ["landlock", abi] if abi.isdecimal():
            return Landlock(scratch, int(abi))
    raise UsageError(
        tr(
            "{variable} is {name!r}. It can be namespaces, landlock, or an ABI such as landlock-4.",
            variable=_VARIABLE,
            name=name,
        )
    )

"""The `c.Grader` settings of a course, checked once."""

from dataclasses import dataclass, fields
from typing import Any

from traitlets.config import Config

from grader.errors import UsageError
from grader.runner import Limits

CONFIG_FILE = "nbgrader_config.py"


@dataclass(frozen=True)
class Settings:
    limits: Limits
    sandbox: bool = True
    late_percent_per_day: float = 0
    time_zone: str = ""  # Of times that name none, such as "Europe/Paris".


def read_settings(config: Config) -> Settings:
    given = dict(config.Grader)
    limit_names = [field.name for field in fields(Limits)]
    other_names = [field.name for field in fields(Settings) if field.name != "limits"]
    if unknown := given.keys() - {*limit_names, *other_names}:
        known = ", ".join(other_names + limit_names)
        raise UsageError(f"{CONFIG_FILE}: c.Grader has no {min(unknown)}; it has {known}.")
    limits = {name: given.pop(name) for name in limit_names if name in given}
    for name, value in limits.items():
        _require(name, value, _is_number(value) and value > 0, "a positive number")
    percent = given.get("late_percent_per_day", 0)
    _require("late_percent_per_day", percent, _is_number(percent) and 0 <= percent <= 100, "from 0 to 100")
    for section in ("Execute", "ExecutePreprocessor"):
        if (timeout := config[section].get("timeout")) and timeout > 0:
            limits.setdefault("cell_seconds", timeout)
    return Settings(Limits(**limits), **given)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _require(name: str, value: Any, holds: bool, wanted: str) -> None:
    if not holds:
        raise UsageError(f"{CONFIG_FILE}: c.Grader.{name} must be {wanted}, not {value!r}.")

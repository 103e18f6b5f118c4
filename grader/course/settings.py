"""The `c.Grader` settings of a course, checked once."""

import math
from dataclasses import dataclass, fields
from typing import Any
from zoneinfo import ZoneInfo

from traitlets.config import Config

from grader.errors import UsageError
from grader.runner import Limits

CONFIG_FILE = "nbgrader_config.py"
GOING_FURTHER = ("count", "extra credit", "ungraded")
_CELLS_OF_TIME = Limits.notebook_seconds / Limits.cell_seconds


@dataclass(frozen=True)
class Settings:
    limits: Limits
    sandbox: bool = True
    shared_folders: tuple[str, ...] = ()  # Notebooks may read these. Absolute, or from the course folder.
    late_percent_per_day: float = 0
    time_zone: str = ""  # Of times that name none, such as "Europe/Paris".
    going_further: str = "count"
    course_name: str = ""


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
    limits.setdefault("cell_seconds", as_seconds(execute_setting(config, "timeout", Limits.cell_seconds)))
    # Whoever gives a cell more time does not expect the notebook's limit to take it away.
    longest = math.inf if execute_setting(config, "timeout_func", None) else limits["cell_seconds"]
    limits.setdefault("notebook_seconds", max(Limits.notebook_seconds, _CELLS_OF_TIME * longest))

    if "time_zone" not in given and _is_zone(exchanges := config.Exchange.get("timezone")):
        given["time_zone"] = exchanges
    folders = given.get("shared_folders", ())
    folders = folders if isinstance(folders, list | tuple) else [folders]
    given["shared_folders"] = tuple(map(str, folders))
    settings = Settings(Limits(**limits), **given)
    percent, zone, further = settings.late_percent_per_day, settings.time_zone, settings.going_further
    _require("late_percent_per_day", percent, _is_number(percent) and 0 <= percent <= 100, "from 0 to 100")
    _require("time_zone", zone, zone == "" or _is_zone(zone), 'a name such as "Europe/Paris"')
    _require("going_further", further, further in GOING_FURTHER, " or ".join(map(repr, GOING_FURTHER)))
    _require("course_name", settings.course_name, isinstance(settings.course_name, str), "text in quotes")
    return settings


def execute_setting(config: Config, name: str, default: Any) -> Any:
    """nbgrader's `Execute` takes a setting from its own section, or else from that of a base class."""
    sections = (config.Execute, config.ExecutePreprocessor, config.NotebookClient)
    return next((section[name] for section in sections if name in section), default)


def as_seconds(timeout: Any) -> float:
    """To nbgrader, a timeout of None, 0 or -1 is no limit."""
    if timeout is not None and not _is_number(timeout):
        raise UsageError(f"{CONFIG_FILE}: c.Execute.timeout must be a number or None, not {timeout!r}.")
    return timeout if timeout and timeout > 0 else math.inf


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _is_zone(name: Any) -> bool:
    try:
        return bool(ZoneInfo(name))
    except (KeyError, ValueError, TypeError, OSError):
        return False


def _require(name: str, value: Any, holds: bool, wanted: str) -> None:
    if not holds:
        raise UsageError(f"{CONFIG_FILE}: c.Grader.{name} must be {wanted}, not {value!r}.")

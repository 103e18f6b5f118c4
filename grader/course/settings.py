"""The `c.Grader` settings of a course. An error names the line."""

import ast
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from traitlets.config import Config

from grader.errors import UsageError
from grader.messages import Message, tr
from grader.runner import Limits

CONFIG_FILE = "nbgrader_config.py"
GOING_FURTHER = ("count", "extra credit", "ungraded")
POLICIES = ("late_percent_per_day", "grace_minutes", "cutoff_days", "slip_days", "categories", "letters")
_CELLS_OF_TIME = Limits.notebook_seconds / Limits.cell_seconds


@dataclass(frozen=True)
class Category:
    weight: float  # In percent of the final grade.
    assignments: tuple[str, ...]  # Each a name, or the start of one.
    drop_lowest: int = 0


@dataclass(frozen=True)
class Settings:
    limits: Limits
    sandbox: bool = True
    shared_folders: tuple[str, ...] = ()  # Notebooks may read these. Absolute, or from the course folder.
    late_percent_per_day: float = 0
    grace_minutes: float = 0
    cutoff_days: float | None = None
    slip_days: int = 0
    categories: Mapping[str, Category] = field(default_factory=dict)
    letters: Mapping[str, float] = field(default_factory=dict)  # The lowest percentage of each.
    time_zone: str = ""  # Of times that name none, such as "Europe/Paris".
    going_further: str = "count"
    course_name: str = ""


class _Wrong(Exception):
    """The setting, what is wrong with it, and any text inside it on whose line that is."""


def read_settings(config: Config, file: Path = Path(CONFIG_FILE)) -> Settings:
    try:
        return _read(config)
    except _Wrong as wrong:
        raise setting_error(file, *wrong.args) from None


def setting_error(file: Path, name: str, problem: Message, *texts: str) -> UsageError:
    """Names the last line that gives the setting; or within it, the last that holds one of these texts."""
    try:
        nodes = list(ast.walk(ast.parse(file.read_bytes())))
    except (OSError, SyntaxError):
        nodes = []
    given = [n for n in nodes if isinstance(n, ast.Assign) and f"Grader.{name}" in ast.unparse(n.targets[0])]
    if not given:
        return UsageError(f"{file.name}: {problem}")
    setting = max(given, key=lambda node: node.lineno)
    inner = [n.lineno for n in ast.walk(setting) if isinstance(n, ast.Constant) and n.value in texts]
    line = max(inner, default=setting.lineno)
    return UsageError(tr("{file}, line {line}: {problem}", file=file.name, line=line, problem=problem))


def in_two_categories(assignment: str, first: str, second: str) -> Message:
    return Message.of(
        "c.Grader.categories has {assignment} in {first}, and again in {second}. Name it once.",
        assignment=assignment,
        first=first,
        second=second,
    )


def _read(config: Config) -> Settings:
    given = dict(config.Grader)
    limit_names = [field.name for field in fields(Limits)]
    other_names = [field.name for field in fields(Settings) if field.name != "limits"]
    for name in sorted(given.keys() - {*limit_names, *other_names}):
        known = ", ".join(other_names + limit_names)
        raise _Wrong(name, Message.of("c.Grader has no {name}; it has {known}.", name=name, known=known))
    for name, value in given.items():
        holds, wanted = _RULES.get(name) or (_POSITIVE if name in limit_names else (lambda _: True, ""))
        if not holds(value):
            raise _Wrong(name, Message.of(wanted, name=name, value=repr(value)))
    limits = {name: given.pop(name) for name in limit_names if name in given}
    limits.setdefault("cell_seconds", as_seconds(execute_setting(config, "timeout", Limits.cell_seconds)))
    # Whoever gives a cell more time does not expect the notebook's limit to take it away.
    longest = math.inf if execute_setting(config, "timeout_func", None) else limits["cell_seconds"]
    limits.setdefault("notebook_seconds", max(Limits.notebook_seconds, _CELLS_OF_TIME * longest))

    if "time_zone" not in given and _is_zone(exchanges := config.Exchange.get("timezone")):
        given["time_zone"] = exchanges
    folders = given.get("shared_folders", ())
    given["shared_folders"] = tuple(map(str, folders if isinstance(folders, list | tuple) else [folders]))
    given["categories"] = _categories(given.get("categories", {}))
    return Settings(Limits(**limits), **given)


def _categories(given: Mapping[str, Any]) -> dict[str, Category]:
    categories: dict[str, Category] = {}
    homes: dict[str, str] = {}
    for name, parts in given.items():
        if not _is_category(parts):
            raise _Wrong(
                "categories",
                Message.of(
                    'The category {name} must be like {{"weight": 60, "assignments": ["01", "02"], '
                    '"drop_lowest": 1}}, with fewer dropped than it has assignments.',
                    name=name,
                ),
                name,
            )
        for assignment in parts["assignments"]:
            if assignment in homes:
                raise _Wrong("categories", in_two_categories(assignment, homes[assignment], name), assignment)
            homes[assignment] = name
        categories[name] = Category(parts["weight"], tuple(parts["assignments"]), parts.get("drop_lowest", 0))
    total = sum(category.weight for category in categories.values())
    if categories and not math.isclose(total, 100):
        wrong = Message.of("The weights in c.Grader.categories add up to {total:g}, not to 100.", total=total)
        raise _Wrong("categories", wrong)
    return categories


def _is_category(parts: Any) -> bool:
    return (
        isinstance(parts, dict)
        and parts.keys() <= {"weight", "assignments", "drop_lowest"}
        and _is_amount(parts.get("weight"))
        and isinstance(names := parts.get("assignments"), list | tuple)
        and all(isinstance(name, str) and name for name in names)
        and _is_count(dropped := parts.get("drop_lowest", 0))
        and dropped < len(names)
    )


def _are_letters(letters: Any) -> bool:
    return (
        isinstance(letters, dict)
        and all(isinstance(letter, str) and _is_amount(lowest) for letter, lowest in letters.items())
        and len(set(letters.values())) == len(letters)
        and min(letters.values(), default=0) == 0
    )


def execute_setting(config: Config, name: str, default: Any) -> Any:
    """nbgrader's `Execute` takes a setting from its own section, or else from that of a base class."""
    sections = (config.Execute, config.ExecutePreprocessor, config.NotebookClient)
    return next((section[name] for section in sections if name in section), default)


def as_seconds(timeout: Any) -> float:
    """To nbgrader, a timeout of None, 0 or -1 is no limit."""
    if timeout is not None and not _is_number(timeout):
        raise UsageError(
            tr(
                "{file}: c.Execute.timeout must be a number or None, not {value!r}.",
                file=CONFIG_FILE,
                value=timeout,
            )
        )
    return timeout if timeout and timeout > 0 else math.inf


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _is_amount(value: Any) -> bool:
    return _is_number(value) and 0 <= value < 1e6


def _is_count(value: Any) -> bool:
    return _is_amount(value) and isinstance(value, int)


def _is_zone(name: Any) -> bool:
    try:
        return bool(ZoneInfo(name))
    except (KeyError, ValueError, TypeError, OSError):
        return False


_POSITIVE = (lambda v: _is_number(v) and v > 0, "c.Grader.{name} must be a positive number, not {value}.")
_RULES = {
    "sandbox": (lambda v: v in (True, False), "c.Grader.{name} must be True or False, not {value}."),
    "late_percent_per_day": (
        lambda v: _is_amount(v) and v <= 100,
        "c.Grader.{name} must be from 0 to 100, not {value}.",
    ),
    "grace_minutes": (_is_amount, "c.Grader.{name} must be a number from 0 up, not {value}."),
    "cutoff_days": (
        lambda v: v is None or _is_amount(v),
        "c.Grader.{name} must be a number from 0 up, or None, not {value}.",
    ),
    "slip_days": (_is_count, "c.Grader.{name} must be a whole number from 0 up, not {value}."),
    "categories": (
        lambda v: isinstance(v, dict) and all(isinstance(name, str) for name in v),
        "c.Grader.{name} must be a dictionary by the categories' names, not {value}.",
    ),
    "letters": (
        _are_letters,
        'c.Grader.{name} must be like {{"A": 90, "B": 80, "F": 0}}: the lowest percentage of each letter, '
        "all different and one of them 0. It is {value}.",
    ),
    "time_zone": (
        lambda v: v == "" or _is_zone(v),
        'c.Grader.{name} must be a name such as "Europe/Paris", not {value}.',
    ),
    "going_further": (
        lambda v: v in GOING_FURTHER,
        "c.Grader.{name} must be 'count' or 'extra credit' or 'ungraded', not {value}.",
    ),
    "course_name": (lambda v: isinstance(v, str), "c.Grader.{name} must be text in quotes, not {value}."),
}

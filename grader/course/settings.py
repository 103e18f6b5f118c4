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
from grader.layout import CONFIG_FILE
from grader.messages import Message, tr
from grader.runner import Limits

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


_LIMITS = [field.name for field in fields(Limits)]
_NAMES = [field.name for field in fields(Settings) if field.name != "limits"] + _LIMITS


def setting_error(file: Path, name: str, problem: Message | str, *texts: str) -> UsageError:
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


def read_settings(config: Config, file: Path = Path(CONFIG_FILE)) -> Settings:
    given = dict(config.Grader)
    for name, value in sorted(given.items()):
        if name not in _NAMES:
            unknown = tr("c.Grader has no {name}; it has {known}.", name=name, known=", ".join(_NAMES))
            raise setting_error(file, name, unknown)
        if fault := _fault(name, value):
            raise setting_error(file, name, fault.format(name=name, value=repr(value)))
    limits = {name: given.pop(name) for name in _LIMITS if name in given}
    limits.setdefault("cell_seconds", as_seconds(execute_setting(config, "timeout", Limits.cell_seconds)))
    # Whoever gives a cell more time does not expect the notebook's limit to take it away.
    longest = math.inf if execute_setting(config, "timeout_func", None) else limits["cell_seconds"]
    limits.setdefault("notebook_seconds", max(Limits.notebook_seconds, _CELLS_OF_TIME * longest))

    if "time_zone" not in given and _is_zone(exchanges := config.Exchange.get("timezone")):
        given["time_zone"] = exchanges
    folders = given.get("shared_folders", ())
    given["shared_folders"] = tuple(map(str, folders if isinstance(folders, list | tuple) else [folders]))
    given["categories"] = _categories(given.get("categories", {}), file)
    return Settings(Limits(**limits), **given)


def _fault(name: str, value: Any) -> str:
    """What is wrong with a setting, if anything, with places for its name and its value."""
    match name:
        case "sandbox" if value not in (True, False):
            return tr("c.Grader.{name} must be True or False, not {value}.")
        case "late_percent_per_day" if not (_is_amount(value) and value <= 100):
            return tr("c.Grader.{name} must be from 0 to 100, not {value}.")
        case "grace_minutes" if not _is_amount(value):
            return tr("c.Grader.{name} must be a number from 0 up, not {value}.")
        case "cutoff_days" if not (value is None or _is_amount(value)):
            return tr("c.Grader.{name} must be a number from 0 up, or None, not {value}.")
        case "slip_days" if not _is_count(value):
            return tr("c.Grader.{name} must be a whole number from 0 up, not {value}.")
        case "categories" if not (isinstance(value, dict) and all(isinstance(key, str) for key in value)):
            return tr("c.Grader.{name} must be a dictionary by the categories' names, not {value}.")
        case "letters" if not _are_letters(value):
            return tr(
                'c.Grader.{name} must be like {{"A": 90, "B": 80, "F": 0}}: the lowest percentage of each '
                "letter, all different and one of them 0. It is {value}."
            )
        case "time_zone" if not (value == "" or _is_zone(value)):
            return tr('c.Grader.{name} must be a name such as "Europe/Paris", not {value}.')
        case "going_further" if value not in ("count", "extra credit", "ungraded"):
            return tr("c.Grader.{name} must be 'count' or 'extra credit' or 'ungraded', not {value}.")
        case "course_name" if not isinstance(value, str):
            return tr("c.Grader.{name} must be text in quotes, not {value}.")
        case _ if name in _LIMITS and not (_is_number(value) and value > 0):
            return tr("c.Grader.{name} must be a positive number, not {value}.")
    return ""


def _categories(given: Mapping[str, Any], file: Path) -> dict[str, Category]:
    categories: dict[str, Category] = {}
    homes: dict[str, str] = {}
    for name, parts in given.items():
        if not _is_category(parts):
            wrong = tr(
                'The category {name} must be like {{"weight": 60, "assignments": ["01", "02"], '
                '"drop_lowest": 1}}, with fewer dropped than it has assignments.',
                name=name,
            )
            raise setting_error(file, "categories", wrong, name)
        for assignment in parts["assignments"]:
            if assignment in homes:
                twice = in_two_categories(assignment, homes[assignment], name)
                raise setting_error(file, "categories", twice, assignment)
            homes[assignment] = name
        categories[name] = Category(parts["weight"], tuple(parts["assignments"]), parts.get("drop_lowest", 0))
    total = sum(category.weight for category in categories.values())
    if categories and not math.isclose(total, 100):
        wrong = tr("The weights in c.Grader.categories add up to {total:g}, not to 100.", total=total)
        raise setting_error(file, "categories", wrong)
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

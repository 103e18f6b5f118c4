"""What nbgrader's own settings say about running an assignment."""

from collections.abc import Mapping
from pathlib import PurePath

from nbformat import NotebookNode

from grader.course.folder import Course
from grader.course.settings import as_seconds, execute_setting
from grader.engine.spec import Rules, cell_key


def rules_for(course: Course, assignment: str, notebooks: Mapping[str, NotebookNode]) -> Rules:
    """`notebooks` are the released ones."""
    config = course.config
    cells = [cell for notebook in notebooks.values() for cell in notebook.cells if cell.cell_type == "code"]
    limit_of = execute_setting(config, "timeout_func", None)
    return Rules(
        own_files(course, assignment),
        execute_setting(config, "skip_cells_with_tag", Rules.skip_tag),
        config.IgnorePattern.get("pattern", "") if config.IgnorePattern.get("enabled") else "",
        {cell_key(cell): as_seconds(limit_of(cell)) for cell in cells} if limit_of else {},
    )


def own_files(course: Course, assignment: str) -> tuple[str, ...]:
    names = course.config.Autograde.get("exclude_overwriting", {}).get(assignment, ())
    return tuple(PurePath(name).as_posix() for name in names)

"""The course's name and the due date above a handed-out notebook. Neither shapes a grade."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC
from zoneinfo import ZoneInfo

from babel.dates import format_date
from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_markdown_cell, reads
from nbgrader.api import Assignment

from grader.course.folder import Course, is_written
from grader.messages import current_language, tr
from grader.notebook.cells import is_banner


def banner_of(course: Course, assignment: str) -> str:
    """As Markdown; empty if neither is set."""
    name = re.sub(r"([\\`*_\[\]<>$])", r"\\\1", " ".join(course.settings.course_name.split()))
    parts = [f"**{name}**"] if name else []
    with gradebook_entry(course, assignment) as entry:
        due = entry and entry.duedate
    if due:
        zone = course.settings.time_zone
        local = due.replace(tzinfo=UTC).astimezone(ZoneInfo(zone) if zone else None)
        day = format_date(
            local, tr("EEEE d MMMM y"), locale=current_language()
        )  # The order is the language's.
        parts.append(tr("Due {day}, {time}", day=day, time=f"{local:%H:%M %Z}"))
    return " · ".join(parts)


def with_banner(notebook: NotebookNode, banner: str) -> NotebookNode:
    if not banner:
        return notebook
    cell = new_markdown_cell(banner, id="course-banner", metadata={"editable": False})
    if notebook.nbformat_minor < 5:
        del cell["id"]
    return from_dict({**notebook, "cells": [cell, *notebook.cells]})


def without_banner(released: bytes) -> object:
    """A released notebook's content, to compare with another's."""
    try:
        notebook = reads(released)
        return {**notebook, "cells": notebook.cells[is_banner(notebook.cells[0]) :]}
    except (ValueError, LookupError, AttributeError, TypeError):
        return released


@contextmanager
def gradebook_entry(course: Course, assignment: str) -> Iterator[Assignment | None]:
    """To read from. It makes no gradebook where there is none."""
    if not is_written(course.gradebook_file):
        yield None
        return
    with course.gradebook() as gradebook:
        yield next((entry for entry in gradebook.assignments if entry.name == assignment), None)

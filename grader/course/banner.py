"""The course's name and the due date above a handed-out notebook. Neither shapes a grade."""

import re
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_markdown_cell
from nbgrader.api import MissingEntry

from grader.course.folder import Course


def banner_of(course: Course, assignment: str) -> str:
    """As Markdown; empty if neither is set."""
    name = re.sub(r"([\\`*_\[\]<>$])", r"\\\1", " ".join(course.settings.course_name.split()))
    parts = [f"**{name}**"] if name else []
    if due := _due(course, assignment):
        zone = course.settings.time_zone
        local = due.replace(tzinfo=UTC).astimezone(ZoneInfo(zone) if zone else None)
        parts.append(f"Due {local:%A} {local.day} {local:%B %Y, %H:%M %Z}")
    return " · ".join(parts)


def with_banner(notebook: NotebookNode, banner: str) -> NotebookNode:
    if not banner:
        return notebook
    cell = new_markdown_cell(banner, id="course-banner", metadata={"editable": False})
    if notebook.nbformat_minor < 5:
        del cell["id"]
    return from_dict({**notebook, "cells": [cell, *notebook.cells]})


def _due(course: Course, assignment: str) -> datetime | None:
    url = course.layout.db_url
    if url.startswith("sqlite:///") and not Path(url.removeprefix("sqlite:///")).is_file():
        return None  # Opening it would make one.
    with course.gradebook() as gradebook:
        try:
            return gradebook.find_assignment(assignment).duedate
        except MissingEntry:
            return None

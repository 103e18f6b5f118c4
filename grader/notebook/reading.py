"""Bytes to a notebook, or the reason why not.

Nothing here validates against the schema: that is slow, and it rejects notebooks that repair can use.
"""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode, from_dict

from grader.messages import Message
from grader.notebook import wordings
from grader.notebook.notes import Unreadable

MAX_CELLS = 2_000
MAX_LINES = 100_000

_CONFLICT = re.compile(r"^<{7}(?: .*)?$", re.MULTILINE), re.compile(r"^>{7}(?: .*)?$", re.MULTILINE)
_SURROGATE = re.compile("[\ud800-\udfff]")
_IMPOSTORS = {
    b"%pdf": wordings.PDF,
    b"pk\x03\x04": wordings.ARCHIVE,
    b"<!doctype": wordings.WEB_PAGE,
    b"<html": wordings.WEB_PAGE,
    b"version https://git-lfs": wordings.LFS_POINTER,
}


def read_notebook(data: bytes, name: str) -> NotebookNode:
    """The notebook in format 4, each cell's source one string. Raises Unreadable with the cause."""
    try:
        return from_dict(parse(data, name))
    except RecursionError:
        raise Unreadable(wordings.TOO_DEEP(file=name)) from None


def read_notebooks(folder: Path) -> dict[str, NotebookNode]:
    """A teacher's notebooks by name, as they are. The release validates them."""
    return {
        file.stem: nbformat.convert(nbformat.reader.reads(file.read_bytes()), 4)
        for file in sorted(folder.glob("[!.]*.ipynb"))
    }


def parse(data: bytes, name: str) -> dict[str, Any]:
    """`read_notebook` as plain dictionaries, which is several times faster."""
    try:
        document = json.loads(data, strict=False)
    except (ValueError, RecursionError) as error:
        raise Unreadable(_why_not_json(name, data, error)) from None
    cells = cells_of(document) if isinstance(document, dict) else []
    if not cells:
        has_list = isinstance(document, dict) and document.get("cells") == []
        raise Unreadable((wordings.NO_CELLS if has_list else wordings.OTHER_JSON)(file=name))
    if len(cells) > MAX_CELLS:
        raise Unreadable(wordings.TOO_MANY_CELLS(file=name, count=len(cells), limit=MAX_CELLS))
    if (lines := sum(cell["source"].count("\n") + 1 for cell in cells)) > MAX_LINES:
        raise Unreadable(wordings.TOO_MANY_LINES(file=name, count=lines, limit=MAX_LINES))
    if any(_has_conflict(cell["source"]) for cell in cells):
        raise Unreadable(wordings.CONFLICT(file=name))
    minor = 5 if all("id" in cell for cell in cells) else 4
    return {"nbformat": 4, "nbformat_minor": minor, "metadata": part(document, "metadata"), "cells": cells}


def cells_of(notebook: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Shallow copies of the cells of a notebook in format 3 or 4, with a type, a source and metadata each."""
    sheets = _mappings(notebook.get("worksheets")) or [notebook]
    return [_tidy(cell) for sheet in sheets for cell in _mappings(sheet.get("cells"))]


def part(parent: Mapping[str, Any], key: str) -> dict[str, Any]:
    """The JSON object under `key`; empty if a tool has left anything else there."""
    value = parent.get(key)
    return value if isinstance(value, dict) else {}


def text_of(value: object) -> str:
    """A notebook's multi-line string, which is a string or a list of them, with Unix line ends."""
    if isinstance(value, list):
        value = "".join([line for line in value if isinstance(line, str)])
    if not isinstance(value, str):
        return ""
    text = value.replace("\r\n", "\n").replace("\r", "\n") if "\r" in value else value
    # JSON can hold half of an emoji, which cannot be written as UTF-8.
    try:
        text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text


def _mappings(value: object) -> list[Mapping[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _tidy(cell: Mapping[str, Any]) -> dict[str, Any]:
    kind = cell.get("cell_type")
    source = text_of(cell.get("source", cell.get("input")))
    if kind == "heading":
        level = cell.get("level")
        source = f"{'#' * (level if isinstance(level, int) and level < 7 else 1)} {source}"
    tidy = {**cell, "source": source, "metadata": part(cell, "metadata")}
    tidy["cell_type"] = kind if kind in ("code", "raw") else "markdown"
    if kind == "code":
        tidy["outputs"] = _mappings(cell.get("outputs"))
    return tidy


def _has_conflict(text: str) -> bool:
    return "<<<<<<<" in text and all(marker.search(text) for marker in _CONFLICT)


def _why_not_json(name: str, data: bytes, error: Exception) -> Message:
    start = data.lstrip(b"\xef\xbb\xbf\x00 \t\r\n")[:32].lower()
    if not start:
        return wordings.EMPTY(file=name)
    for magic, kind in _IMPOSTORS.items():
        if start.startswith(magic):
            return kind(file=name)
    if isinstance(error, UnicodeDecodeError):
        if error.end == len(data):
            return wordings.CUT_OFF(file=name)
        return wordings.NOT_UTF8(file=name)
    if not isinstance(error, json.JSONDecodeError):
        return wordings.TOO_DEEP(file=name)
    if _has_conflict(error.doc):
        return wordings.CONFLICT(file=name)
    if not error.doc.lstrip().startswith("{"):
        return wordings.PLAIN_TEXT(file=name)
    rest = error.doc[error.pos :].rstrip("\x00 \t\r\n")
    if error.msg.startswith("Unterminated") or (
        error.msg != "Extra data" and re.fullmatch(r"[\w\\.-]*", rest)
    ):
        return wordings.CUT_OFF(file=name)
    return wordings.BROKEN_JSON(file=name, line=error.lineno)

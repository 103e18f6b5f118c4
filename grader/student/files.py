"""The learner's notebooks on disk, and the released ones that they were copied from."""

import json
from collections.abc import Sequence
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from grader.errors import UsageError

RELEASE_FOLDER = "notebooks"
WORK_FOLDER = "my-work"
UPLOAD_FOLDER = "to-upload"
NEW_RELEASE_MARK = ".new-"


def find_notebooks(paths: Sequence[Path]) -> list[Path]:
    """Each file named, and the notebooks below each folder but for the copies that tools keep there."""
    found: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise UsageError(f"There is no file or folder {path}.")
        below = [file for file in sorted(path.rglob("*.ipynb")) if not _is_copy(file.relative_to(path))]
        if path.is_dir() and not below:
            raise UsageError(f"There is no notebook in {path}.")
        for file in below or [path]:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def read_notebook(file: Path) -> NotebookNode:
    """Not checked against the schema, which many a notebook that Jupyter opens would fail."""
    try:
        document = json.loads(file.read_bytes(), strict=False)
        for cell in document.get("cells", []):
            cell["metadata"] = cell.get("metadata") or {}
            cell["source"] = "".join(cell["source"]).replace("\r\n", "\n")
        version = nbformat.versions[document["nbformat"]]
        return nbformat.convert(version.to_notebook_json(document), 4)
    except OSError as error:
        raise UsageError(f"{file} cannot be opened: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(
            f"{file} is not a notebook, or is cut off or holds a merge conflict ({error}). "
            "JupyterLab keeps an earlier copy in the folder .ipynb_checkpoints beside it."
        ) from None
    except (AttributeError, KeyError, TypeError):
        raise UsageError(f"{file} is JSON, but not a notebook.") from None


def course_around(place: Path) -> Path | None:
    """The checkout, course folder or unpacked bundle that holds this place."""
    place = place.resolve()
    return next((folder for folder in (place, *place.parents) if released_in(folder)), None)


def released_in(course: Path) -> list[Path]:
    folder = course / RELEASE_FOLDER
    return [file for file in sorted(folder.glob("*/*.ipynb")) if not _is_copy(file.relative_to(folder))]


def _is_copy(name: Path) -> bool:
    tools = any(part.startswith(".") or part in (UPLOAD_FOLDER, "__MACOSX") for part in name.parts)
    return tools or NEW_RELEASE_MARK in name.name

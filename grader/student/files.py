"""The learner's notebooks on disk, and the released ones that they were copied from."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePath

from nbformat import NotebookNode

from grader.errors import UsageError
from grader.layout import catalogues_near
from grader.messages import set_language, tr
from grader.notebook import reading
from grader.notebook.notes import Unreadable
from grader.notebook.translation import language_in

RELEASE_FOLDER = "notebooks"
WORK_FOLDER = "my-work"
UPLOAD_FOLDER = "to-upload"
NEW_RELEASE_MARK = ".new-"


def find_notebooks(names: Sequence[Path]) -> list[Path]:
    """Each file named, and the notebooks below each folder but for the copies that tools keep there."""
    found: dict[Path, Path] = {}
    for path in map(_locate, names):
        below = notebooks_below(path)
        if path.is_dir() and not below:
            raise UsageError(tr("There is no notebook in {folder}.", folder=path))
        for file in below or [path]:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def read_notebook(file: Path) -> NotebookNode:
    """Not checked against the schema, which many a notebook that Jupyter opens would fail."""
    try:
        return reading.read_notebook(file.read_bytes(), str(file))
    except OSError as error:
        raise UsageError(tr("{file} cannot be opened: {error}.", file=file, error=error.strerror)) from None
    except Unreadable as error:
        advice = tr("JupyterLab keeps an earlier copy in the folder .ipynb_checkpoints beside it.")
        raise UsageError(f"{error} {advice}") from None


def speak_as(notebook: Path) -> None:
    """Makes this process speak the notebook's language."""
    with suppress(OSError):  # Whoever reads the notebook next names the cause.
        code = language_in(notebook.read_bytes())
        set_language(code, catalogues_near(notebook.resolve().parent, code))


def course_around(place: Path) -> Path | None:
    """The checkout, course folder or unpacked bundle that holds this place."""
    place = place.resolve()
    return next((folder for folder in (place, *place.parents) if released_in(folder)), None)


def released_in(course: Path) -> list[Path]:
    return notebooks_below(course / RELEASE_FOLDER, "*/*.ipynb")


def notebooks_below(folder: Path, pattern: str = "**/*.ipynb") -> list[Path]:
    return [file for file in sorted(folder.glob(pattern)) if not is_copy(file.relative_to(folder))]


def is_copy(name: PurePath) -> bool:
    """Whether a tool keeps this file beside the learner's own: a checkpoint, an upload, a new release."""
    tools = any(part.startswith(".") or part in (UPLOAD_FOLDER, "__MACOSX") for part in name.parts)
    return tools or NEW_RELEASE_MARK in name.name


def _locate(name: Path) -> Path:
    """A path from here or from the course's folder, or a notebook's name or the start of it, such as `01`."""
    course = course_around(Path.cwd())
    homes = [course / WORK_FOLDER, course] if course else []
    if name.exists():
        return name
    if elsewhere := [home / name for home in homes if (home / name).exists()]:
        return _from_here(elsewhere[0])

    own = notebooks_below(homes[0]) if homes else []
    # Without a course, as on a JupyterHub, assignments are fetched into the folder where a terminal opens.
    own = own or [*notebooks_below(Path(), "*.ipynb"), *notebooks_below(Path(), "*/*.ipynb")]
    wanted = name.name.casefold().removesuffix(".ipynb")
    wanted = f"0{wanted}" if wanted in list("123456789") else wanted
    in_folder = [file for file in own if name.parent.name in ("", WORK_FOLDER, file.parent.name)]
    matches = [file for file in in_folder if file.stem.casefold() == wanted] or [
        file
        for file in in_folder
        if file.stem.casefold().startswith(wanted) or file.parent.name.casefold().startswith(wanted)
    ]
    # A chapter's own notebook goes before the learner's drafts beside it.
    matches = [file for file in matches if file.stem == file.parent.name] or matches
    if len(matches) == 1:
        return _from_here(matches[0])
    listed = "".join(f"\n  {_from_here(file)}" for file in matches or own)
    if matches:
        raise UsageError(tr("{name} could be any of these. Name one:", name=name) + listed)
    if own:
        advice = tr("Your notebooks are:") + listed
    else:
        advice = tr("`grader lab` makes your copies.") if course else tr("Change to the course's folder.")
    raise UsageError(f"{tr('There is no file, folder or notebook {name}.', name=name)} {advice}")


def _from_here(path: Path) -> Path:
    return Path(os.path.relpath(path))

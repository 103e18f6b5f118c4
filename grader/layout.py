"""Where the files of an assignment's checks lie, and which parts of this package a learner installs.

It is apart from `grader.checks`, which takes seconds to import.
"""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath

# Inside this package. A class's wheel is built from these, and they are all that a sandbox shows of it.
LEARNERS_FILES = (
    *("__init__.py", "errors.py", "files.py", "layout.py", "messages.py", "quick_imports.py"),
    *("full_width.py", "cli/__init__.py", "cli/learner.py"),
    *("checks", "datasets", "engine", "locale", "notebook", "runner", "student"),
)

DISTRIBUTION = "linear-nets-course"
CONFIG_FILE = "nbgrader_config.py"
CHECKS_FILE = "course_checks.py"
REFERENCE_FILE = "reference.py"
PRIVATE_FOLDER = "private"
LOCALE_FOLDER = "locale"
SAMPLES_FILE = f"{PRIVATE_FOLDER}/answers.py"
# The release writes these two: the right results, and a copy of the checks of exercises that were moved here.
RECORD_FILE = "course_checks.json"
BORROWED_FOLDER = "borrowed"
RECORD_FILES = (RECORD_FILE, f"{PRIVATE_FOLDER}/{RECORD_FILE}")

_PACKAGE = Path(__file__).parent
WHEELS_RELEASES = _PACKAGE / "student/released"


def own_name(name: str) -> str:
    """What a file of an assignment is called in the assignment that it belongs to."""
    parts = name.split("/", 2)
    return parts[2] if len(parts) > 2 and parts[0] == BORROWED_FOLDER else name


def is_private(name: str) -> bool:
    """Whether a file of an assignment is for the judge alone."""
    return own_name(name).startswith(f"{PRIVATE_FOLDER}/")


def is_reference(name: str) -> bool:
    return own_name(name) == REFERENCE_FILE


def is_check(name: str) -> bool:
    """Whether a file of an assignment is among those of its checks that are not the teacher's alone."""
    return name in (CHECKS_FILE, RECORD_FILE) or name.startswith(("checks/", f"{BORROWED_FOLDER}/"))


def kept_back(name: str) -> bool:
    """Whether a file of an assignment with checks is never handed out."""
    return is_private(name) or is_reference(name) or own_name(name).startswith(f"{LOCALE_FOLDER}/")


def decides_no_score(name: str) -> bool:
    """Whether a file of an assignment follows from the others, or is never read in grading."""
    name = own_name(name)
    return name in (*RECORD_FILES, SAMPLES_FILE) or PurePosixPath(name).match(f"{LOCALE_FOLDER}/*.po*")


def catalogue_name(language: str) -> str:
    return f"{LOCALE_FOLDER}/{language}.po"


def catalogues_near(folder: Path, language: str) -> list[Path]:
    """Where the messages of a notebook's checks may be, for a notebook in `folder`."""
    own = [place for place in (folder, source_of_copy(folder)) if place and has_checks(place)]
    return [place / catalogue_name(language) for place in own or assignments_near(folder)]


def edition_of(release: Path, language: str) -> Path:
    """The folder beside `notebooks/` that has what differs in another language."""
    return release.with_name(f"{release.name}-{language}")


def has_checks(folder: Path) -> bool:
    files = (folder / CHECKS_FILE, folder / PRIVATE_FOLDER / CHECKS_FILE, folder / RECORD_FILE)
    return any(file.is_file() for file in files)


def installed_course() -> Path:
    """The folder with our `solutions/`. A wheel has it inside the package, and a checkout beside it."""
    packaged = _PACKAGE / "course/template"
    return packaged if packaged.is_dir() else _PACKAGE.parent


def source_of_copy(folder: Path) -> Path | None:
    """The source of a learner's working copy, if they have the whole course, as in a clone."""
    source = folder.parent.parent / "solutions" / folder.name
    return source if folder.parent.name == "my-work" and has_checks(source) else None


def assignments_near(folder: Path) -> Iterator[Path]:
    """Assignments with checks, for a notebook that has none beside it. One of its folder's name is first."""
    shelves = [place / name for place in (folder, *folder.parents) for name in ("solutions", "notebooks")]
    found: dict[str, Path] = {}
    for shelf in (*shelves, WHEELS_RELEASES, installed_course() / "solutions"):
        for file in sorted(shelf.glob(f"[!.]*/{RECORD_FILE}")):
            found.setdefault(file.parent.name, file.parent)
    yield from sorted(found.values(), key=lambda place: place.name != folder.name)

"""Makes a new course folder with this course in it."""

import shutil
from pathlib import Path

from grader.course.exchange import prepare_exchange
from grader.course.folder import CONFIG_FILE, Course, open_course
from grader.errors import UsageError

_PACKAGED = Path(__file__).parent / "template"
_PRIVATE = ".grader/ gradebook.db submitted/ autograded/ feedback/ reports/ exchange/ grades*.csv"


def template_root() -> Path:
    """The wheel carries the course inside the package; in a checkout it lies beside it."""
    return _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2]


def create_course(root: Path) -> Course:
    if root.is_file():
        raise UsageError(f"{root} is a file. Name a new folder.")
    for name in ("solutions", "answers", "notebooks", CONFIG_FILE):
        if (root / name).exists():
            raise UsageError(f"{root} already has {name}, which would be overwritten. Name a new folder.")
    litter = shutil.ignore_patterns(".*", "__pycache__")
    for name in ("solutions", "answers"):
        shutil.copytree(template_root() / name, root / name, ignore=litter)
    shutil.copy(template_root() / CONFIG_FILE, root)
    with (root / ".gitignore").open("a", encoding="utf-8") as file:
        file.writelines(f"\n/{pattern}" for pattern in _PRIVATE.split())
    course = open_course(root)
    prepare_exchange(course)
    return course

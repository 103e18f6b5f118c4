"""Where a learner's machine has the assignments as they were released, and what the teacher set for them."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from jupyter_core.paths import jupyter_config_path
from traitlets.config import Config, PyFileConfigLoader

from grader.layout import CONFIG_FILE, WHEELS_RELEASES
from grader.runner import Limits
from grader.student.files import RELEASE_FOLDER, course_around

TERMS_FILE = "course.json"  # Beside the assignments of a bundle.
_NBGRADERS_RELEASE = "release"
_USUAL_EXCHANGE = "/usr/local/share/nbgrader/exchange"


def releases_near(notebook: Path) -> Iterator[Path]:
    """Folders that each hold one released assignment and bear its name, the nearest first."""
    for shelf in _shelves(notebook):
        with suppress(OSError):  # A shared machine has other people's courses too.
            yield from (folder for folder in sorted(shelf.iterdir()) if _is_release(folder))


def cell_seconds_near(notebook: Path) -> float:
    """The teacher's time limit."""
    for shelf in _shelves(notebook):
        with suppress(OSError, ValueError, KeyError, TypeError):
            return float(json.loads((shelf / TERMS_FILE).read_bytes())["cell_seconds"])
    return Limits.cell_seconds


def nbgrader_config(folders: list[str]) -> Config:
    """What the `nbgrader_config.py` of these folders say; an earlier one overrides a later."""
    config = Config()
    for folder in reversed(folders):
        if Path(folder, CONFIG_FILE).is_file():
            config.merge(PyFileConfigLoader(CONFIG_FILE, folder).load_config())
    return config


def _shelves(notebook: Path) -> Iterator[Path]:
    """Folders of released assignments: the course's, the exchange's, and those of this package."""
    courses = (course_around(notebook.parent), course_around(Path.cwd()))
    shelves = [course / RELEASE_FOLDER for course in courses if course]
    shelves += [folder / _NBGRADERS_RELEASE for folder in notebook.resolve().parents if _is_course(folder)]
    # Whatever is wrong with an administrator's file, the Assignment List reports it.
    with suppress(Exception):
        config = nbgrader_config(jupyter_config_path())
        exchange = Path(config.Exchange.get("root", _USUAL_EXCHANGE))
        shelves += sorted(exchange.glob(f"{config.CourseDirectory.get('course_id') or '*'}/outbound"))
    shelves += [WHEELS_RELEASES, Path(__file__).parents[2] / RELEASE_FOLDER]
    yield from dict.fromkeys(shelves)


def _is_course(folder: Path) -> bool:
    return (folder / CONFIG_FILE).is_file()


def _is_release(folder: Path) -> bool:
    return not folder.name.startswith(".") and any(folder.glob("*.ipynb"))

"""How JupyterLab is started for a learner. The folder `jupyter/` beside this file holds its settings."""

import os
import sys
import sysconfig
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from grader.errors import UsageError
from grader.layout import CONFIG_FILE
from grader.messages import current_language, tr
from grader.student.files import RELEASE_FOLDER, WORK_FOLDER, course_around
from grader.student.releases import nbgrader_config
from grader.student.workspace import START_PAGE

_SETTINGS = Path(__file__).with_name("jupyter")


def find_course() -> Path:
    course = course_around(Path.cwd())
    if course is None:
        raise UsageError(
            tr(
                "There are no released notebooks here: {here} has no folder {folder}/ with any. "
                "Change to the course's folder. A teacher makes them with `grader release`. "
                "On a shared machine, start `jupyter lab` and fetch them under Nbgrader ▸ Assignment List.",
                here=Path.cwd(),
                folder=RELEASE_FOLDER,
            )
        )
    if not find_spec("jupyterlab"):
        raise UsageError(
            tr(
                "JupyterLab is not installed. Run `pip install jupyterlab`, or copy a chapter's folder "
                "from {folder} and open the copy in your own editor.",
                folder=course / RELEASE_FOLDER,
            )
        )
    return course


def lab_command(arguments: Sequence[str]) -> list[str]:
    """To be run in the working folder. A setting that the learner passes replaces ours."""
    ours = {"--LabApp.default_url": f"/lab/tree/{START_PAGE}"}
    # Jupyter refuses root unless asked, and root is the only user of many a container.
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in arguments:
        ours["--ServerApp.allow_root"] = "True"
    passed = {argument.partition("=")[0] for argument in arguments}
    settings = [f"{name}={value}" for name, value in ours.items() if name not in passed]
    # -P: a learner's own `random.py` must not take the place of a module that the server needs.
    return [sys.executable, "-P", "-m", "jupyterlab", *settings, *arguments]


def lab_environment(course: Path) -> dict[str, str]:
    """As if this environment were activated, and with the course's exchange if it has one."""
    settings = [_SETTINGS / current_language(), _SETTINGS]
    if (course / CONFIG_FILE).is_file() and find_spec("nbgrader"):
        _make_own_exchange(course)
        settings.append(course)
    return {
        **os.environ,
        "PATH": _before("PATH", [Path(sysconfig.get_path("scripts"))]),
        "JUPYTER_CONFIG_PATH": _before("JUPYTER_CONFIG_PATH", settings),
        "JUPYTER_PREFER_ENV_PATH": "1",  # Or a `python3` kernel in the home folder would come first.
        "PYTHONUTF8": "1",
    }


def _make_own_exchange(course: Path) -> None:
    """Until its folder exists the Assignment List shows an error, where it should show no assignments."""
    try:
        config = nbgrader_config([str(course)])
    except Exception as error:
        raise UsageError(
            tr("{file} cannot be read: {error}", file=course / CONFIG_FILE, error=repr(error))
        ) from error
    exchange = course / WORK_FOLDER / config.Exchange.get("root", ".")
    if exchange.is_relative_to(course):
        exchange.mkdir(parents=True, exist_ok=True)


def _before(variable: str, folders: Sequence[Path]) -> str:
    return os.pathsep.join(filter(None, [*map(str, folders), os.environ.get(variable)]))

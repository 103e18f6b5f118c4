"""Whose code `validate` runs. A learner's own needs no sandbox; a hand-in in a course folder does."""

import os
from contextlib import AbstractContextManager
from pathlib import Path

from grader.engine.spec import GradingSpec
from grader.layout import CONFIG_FILE
from grader.runner import Kernels, start_kernels
from grader.student.files import WORK_FOLDER
from grader.student.releases import nbgrader_config

_SIGNS_OF_A_CLASS = ("gradebook.db", "submitted")


def kernels_to_validate(file: Path, spec: GradingSpec) -> AbstractContextManager[Kernels]:
    for path in (Path(os.path.normpath(file.absolute())), file.resolve()):
        if course := _course_with_a_class(path):
            config = nbgrader_config([str(course)])
            own = (
                WORK_FOLDER,
                config.CourseDirectory.get("source_directory", "source"),
                config.CourseDirectory.get("release_directory", "release"),
            )
            if not any(path.is_relative_to(course / folder) for folder in own):
                folders = config.Grader.get("shared_folders", [])
                folders = folders if isinstance(folders, list | tuple) else [folders]
                shared = {str(name): course / Path(name).expanduser() for name in folders}
                sandbox = bool(config.Grader.get("sandbox", True))
                return start_kernels((), [course], spec.kernel_name, sandbox, shared)
    return start_kernels(kernel_name=spec.kernel_name, sandbox=False)


def _course_with_a_class(path: Path) -> Path | None:
    """The outermost, since a hand-in may hold a settings file of its own."""
    for folder in reversed(path.parents):
        if (folder / CONFIG_FILE).is_file() and any((folder / name).exists() for name in _SIGNS_OF_A_CLASS):
            return folder
    return None

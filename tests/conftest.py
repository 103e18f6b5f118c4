import ctypes
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import grader.quick_imports  # noqa: F401
from grader.course.folder import open_course
from grader.course.template import create_course
from grader.files import write_whole
from grader.jobs.release import release

TRY_NAMESPACES = (
    "import ctypes; l = ctypes.CDLL(None); raise SystemExit(l.unshare(0x10000000) or l.unshare(0x20000))"
)


@pytest.fixture(scope="session")
def namespaces():
    """Asks the machine, not the runner, so that a broken sandbox fails its tests instead of skipping them."""
    if sys.platform != "linux" or subprocess.run([sys.executable, "-c", TRY_NAMESPACES]).returncode:
        pytest.skip("this machine does not allow user namespaces")


@pytest.fixture(scope="session")
def landlock():
    """The newest ABI of Landlock that this machine has."""
    abi = ctypes.CDLL(None).syscall(444, None, 0, 1) if sys.platform == "linux" else 0
    return abi if abi > 0 else pytest.skip("this machine has no Landlock")


@pytest.fixture(scope="session")
def chromium():
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    return found or pytest.skip("the browser tests need chromium on PATH")


@pytest.fixture(scope="session")
def new_course(tmp_path_factory):
    """Makes released course folders. Releasing takes seconds, so each is a copy of the first."""
    original = create_course(tmp_path_factory.mktemp("original"))
    write_whole(original.private / "secret", b"0" * 64)  # So that grading draws the same inputs in every run.
    for assignment in original.assignments():
        release(original, assignment)

    def copy():
        root = tmp_path_factory.mktemp("course")
        shutil.copytree(original.root, root, dirs_exist_ok=True)
        return open_course(root)

    return copy


@pytest.fixture
def course(new_course):
    return new_course()


@pytest.fixture(scope="session", name="grader")
def grader_command():
    """Runs the real command, as from a virtual environment that is not activated."""
    scripts = Path(sys.executable).parent

    def run(*arguments, cwd, **environment):
        path = os.pathsep.join(part for part in os.get_exec_path() if Path(part) != scripts)
        return subprocess.run(
            [scripts / "grader", *map(str, arguments)],
            cwd=cwd,
            env={**os.environ, "PATH": path, **environment},
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )

    return run

"""What a kernel finds around it: its files, its home folder and its environment variables."""

import os
import site
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path, PureWindowsPath

from grader.runner.steps import RunnerError

# What an interpreter may need in order to start. None of these holds a secret.
_INHERITED = ("SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT", "USERNAME", "TZ")
_SEARCH_PATHS = ("PYTHONPATH", "LD_LIBRARY_PATH")
# Notebooks run side by side, one to a core; and a thread pool would not survive the fork.
_THREAD_COUNTS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def check_names(names: Iterable[str]) -> None:
    for name in names:
        # Windows' rules are the stricter: they know both separators, and drives.
        path = PureWindowsPath(name)
        if not path.parts or path.root or ".." in path.parts or Path(name).drive or "\0" in name:
            raise RunnerError(f"{name!r} is not a path inside the kernel's folder.")


def lay_files(folder: Path, files: Mapping[str, bytes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def real_home() -> Path:
    """Unlike Path.home(), this does not fail for a container's user who has no account."""
    return Path(os.path.expanduser("~"))  # noqa: PTH111


def home_files() -> dict[str, bytes]:
    """The user's list of fonts, which matplotlib would otherwise spend a second or more rebuilding."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or real_home() / ".cache")
    folders = (cache / "matplotlib", real_home() / ".matplotlib")
    lists = [
        path for folder in folders if os.access(folder, os.R_OK) for path in folder.glob("fontlist-*.json")
    ]
    return {f".matplotlib/{path.name}": path.read_bytes() for path in lists if os.access(path, os.R_OK)}


def clean_environment(home: Path, temporary: Path, programs: str) -> dict[str, str]:
    """`programs` is the PATH after the interpreter's own folder."""
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    for name in _SEARCH_PATHS:
        if entries := [
            entry for entry in os.environ.get(name, "").split(os.pathsep) if Path(entry).is_absolute()
        ]:
            environment[name] = os.pathsep.join(entries)
    if site.ENABLE_USER_SITE:
        environment["PYTHONUSERBASE"] = site.getuserbase()
    return {
        **environment,
        **dict.fromkeys(_THREAD_COUNTS, "1"),
        **dict.fromkeys(("HOME", "USERPROFILE"), str(home)),
        **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(temporary)),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), programs]),
        "USER": "student",
        "LANG": "C.UTF-8",
        "PYTHONUTF8": "1",
        "MPLCONFIGDIR": str(home / ".matplotlib"),
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    }

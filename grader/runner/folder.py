"""What a kernel finds around it: its files, its home folder and its environment variables."""

import os
import re
import site
import stat
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import filterfalse
from pathlib import Path, PurePosixPath, PureWindowsPath

from grader.messages import tr
from grader.runner.steps import RunnerError

# What an interpreter may need in order to start. None of these holds a secret.
_INHERITED = ("SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT", "USERNAME", "TZ")
_SEARCH_PATHS = ("PYTHONPATH", "LD_LIBRARY_PATH")
# Notebooks run side by side, one to a core; and a thread pool would not survive the fork.
_THREAD_COUNTS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_PLAIN_NAME = re.compile(r"[\w-]+(?:[./][\w-]+)*")  # Most are, and parsing a path is slow.

# Tells a Python kernel that is a program of its own to install the sandbox's `substitutes`.
SUBSTITUTES_VARIABLE = "GRADER_SUBSTITUTES"

Found = tuple[dict[str, bytes], frozenset[str]]  # A folder's `files` and `executable`.

# As deep as under nbgrader, so that a link can stand where the course folder would have `../../../data`.
WORKING_FOLDER = "course/autograded/student/notebook"


@dataclass(frozen=True)
class Folder:
    """What a kernel's working folder holds. A name that ends in a slash is an empty folder."""

    files: Mapping[str, bytes]
    executable: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        for name in filterfalse(_PLAIN_NAME.fullmatch, self.files):
            # Windows' rules are the stricter: they know both separators, and drives.
            path = PureWindowsPath(name)
            if not path.parts or path.root or ".." in path.parts or Path(name).drive or "\0" in name:
                raise RunnerError(tr("{name!r} is not a path inside the kernel's folder.", name=name))

    def beneath(self, top: "Folder") -> "Folder":
        """Both folders' files. Where two cannot lie side by side, that of `top` stays."""
        if not self.files:
            return top
        taken = {parent for name in top.files for parent in PurePosixPath(name).parents}
        files = {PurePosixPath(name) for name in top.files if not name.endswith("/")}
        kept = {
            name: data
            for name, data in self.files.items()
            if (path := PurePosixPath(name)) not in taken and files.isdisjoint([path, *path.parents])
        }
        return Folder({**kept, **top.files}, self.executable.intersection(kept) | top.executable)


def lay_files(folder: Path, files: Mapping[str, bytes], executable: Iterable[str] = ()) -> None:
    for inner in {"", *(name.rpartition("/")[0] for name in files)}:
        (folder / inner).mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        if not name.endswith("/"):
            with open(f"{folder}/{name}", "wb") as file:  # noqa: PTH123  A path object takes as long to make.
                file.write(content)
    for name in files.keys() & executable:
        (folder / name).chmod(0o755)


def lay_links(course: Path, shared: Mapping[str, str]) -> None:
    """Puts the shared folders that lie in the real course folder at their places in this one."""
    for place, target in shared.items():
        with suppress(OSError):  # Windows may forbid links, and one shared folder may lie in another.
            (course / place).parent.mkdir(parents=True, exist_ok=True)
            (course / place).symlink_to(target, target_is_directory=True)


def read_folder(folder: Path, room: float) -> Found:
    """What a student's code has left there, up to `room` bytes. Links and others' files are passed over."""
    files, executable = {}, set()
    if not folder.is_dir() or any(place.is_symlink() for place in (folder, *folder.parents[:3])):
        return {}, frozenset()
    owner = folder.stat().st_uid
    for parent, folders, names in os.walk(folder):
        if not folders and not names and Path(parent) != folder:
            files[f"{Path(parent).relative_to(folder).as_posix()}/"] = b""
        for path in (Path(parent, name) for name in names if "\\" not in name):
            with suppress(OSError), open(path, "rb", opener=_open_plainly) as file:
                status = os.fstat(file.fileno())
                if stat.S_ISREG(status.st_mode) and status.st_uid == owner and status.st_size <= room:
                    name = path.relative_to(folder).as_posix()
                    files[name] = file.read(status.st_size)
                    room -= status.st_size
                    executable.update([name] if status.st_mode & stat.S_IXUSR else [])
    return files, frozenset(executable)


def _open_plainly(path: str, flags: int) -> int:
    return os.open(path, flags | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0))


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
        "SYMPY_CACHE_SIZE": "5000",  # The warm parent fills the usual 1,000 places.
        "MPLCONFIGDIR": str(home / ".matplotlib"),
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    }

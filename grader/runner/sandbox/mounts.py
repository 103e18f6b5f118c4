"""The part of the machine's files that a kernel sees: an allow-list, read-only, at the usual paths."""

import os
import site
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.runner.sandbox import linux

STUDENT_ID = 1000
SCRATCH = Path("/sandbox")
HOME = SCRATCH / "home"
PACKAGE = Path(__file__).parents[2]

# What a learner installs, and so what a notebook may import.
_PACKAGE_PARTS = (
    *("__init__.py", "errors.py", "files.py", "messages.py", "quick_imports.py"),
    *("chapters", "checks", "datasets", "engine", "notebook", "runner", "student"),
)
# Not the whole prefix, which may be a course folder (`python -m venv .`) or hold other environments (conda).
_PREFIX_PARTS = ("pyvenv.cfg", "bin", "lib", "lib64", "libexec", "share/zoneinfo")
_SYSTEM = (
    *("/usr", "/bin", "/sbin", "/lib", "/lib64", "/nix/store", "/sys/devices/system/cpu"),
    *("/etc/ld.so.cache", "/etc/alternatives", "/etc/localtime", "/etc/fonts", "/var/cache/fontconfig"),
    *("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty"),
)
_LINKS = {
    "/dev/fd": "/proc/self/fd",
    "/dev/stdin": "/proc/self/fd/0",
    "/dev/stdout": "/proc/self/fd/1",
    "/dev/stderr": "/proc/self/fd/2",
    "/dev/ptmx": "pts/ptmx",
}
_FILES = {
    "/etc/passwd": f"student:x:{STUDENT_ID}:{STUDENT_ID}::{HOME}:/bin/sh\n",
    "/etc/group": f"student:x:{STUDENT_ID}:\n",
    "/etc/hosts": "127.0.0.1 localhost sandbox\n",
}
_MOUNT_POINTS = ("/proc", "/tmp", "/dev/shm", "/dev/pts", SCRATCH)


@dataclass(frozen=True)
class Mounts:
    """`layers` are real paths, outermost first, each shown (True) or covered over (False)."""

    layers: tuple[tuple[Path, bool], ...]
    links: dict[str, str]


def plan_mounts(hidden: Sequence[Path], shared: Sequence[Path], home: Path) -> Mounts:
    prefixes = {
        Path(prefix) for prefix in (sys.prefix, sys.exec_prefix, sys.base_prefix, sys.base_exec_prefix)
    }
    needed = [
        *map(Path, (*_SYSTEM, sys.executable, *site.getsitepackages())),
        *(prefix / part for prefix in prefixes for part in _PREFIX_PARTS),
        *(PACKAGE / part for part in _PACKAGE_PARTS),
        *shared,
    ]
    hidden = [path.resolve() for path in hidden]
    private = [*hidden, home.resolve(), PACKAGE.resolve()]
    # An editable install adds its whole checkout to the search path: ours holds the solutions.
    searched = [
        Path(entry) for entry in (*sys.path, *os.environ.get("LD_LIBRARY_PATH", "").split(":")) if entry
    ]
    needed += [
        path
        for path in searched
        if not _within(path.resolve(), hidden)
        and not any(_within(each, [path.resolve()]) for each in private)
    ]
    if site.ENABLE_USER_SITE:
        needed.append(Path(site.getusersitepackages()))
    needed = [path for path in needed if os.access(path, os.F_OK)]
    other_copies = [copy for prefix in prefixes for copy in prefix.glob("lib/*/*-packages/grader")]
    covered = [path.resolve() for path in (*private, *other_copies) if os.access(path, os.F_OK)]
    rules = dict.fromkeys(covered, False) | {path.resolve(): True for path in needed}
    layers: list[tuple[Path, bool]] = []
    for path, shown in sorted(rules.items()):
        around = [outer_shown for outer, outer_shown in layers if path.is_relative_to(outer)]
        if shown != (around[-1] if around else False):
            layers.append((path, shown))
    return Mounts(
        tuple(layers), {str(link): str(link.readlink()) for path in needed for link in _links_along(path)}
    )


def _within(path: Path, folders: Iterable[Path]) -> bool:
    return any(path.is_relative_to(folder) for folder in folders)


def _links_along(path: Path) -> list[Path]:
    """Every symbolic link that is followed on the way to `path`."""
    links = []
    for step in (*path.parents, path):
        if step.is_symlink():
            link = step.parent.resolve() / step.name
            links += [link, *_links_along(link.parent / link.readlink())]
    return links


def enter_mounts(mounts: Mounts) -> None:
    """Make these mounts the root of this namespace. The rest of the machine is then unmounted."""
    linux.stop_mount_propagation()
    # Opened first, because the new root is put together on top of /tmp, where some of them may lie.
    sources = {path: os.open(path, os.O_PATH) for path, shown in mounts.layers if shown}
    root = Path("/tmp")
    linux.mount("tmpfs", root, options="mode=755")

    def inside(path: Path | str) -> Path:
        target = root / Path(path).relative_to("/")
        target.parent.mkdir(parents=True, exist_ok=True)
        return target

    for path, shown in mounts.layers:
        if shown:
            show(sources[path], inside(path))
            os.close(sources[path])
        elif inside(path).is_dir():
            linux.mount("tmpfs", inside(path), options="mode=755")
        else:
            linux.bind(Path(os.devnull), inside(path))
    for link, target in (mounts.links | _LINKS).items():
        if not inside(link).is_symlink():
            inside(link).symlink_to(target)
    for name, text in _FILES.items():
        inside(name).write_text(text, encoding="utf-8")
    for point in _MOUNT_POINTS:
        inside(point).mkdir(exist_ok=True)
    linux.make_read_only(root)
    mount_proc(inside("/proc"))
    linux.replace_root(root)


def show(descriptor: int, target: Path) -> None:
    """Mount the file or folder that `descriptor` was opened on at `target`."""
    source = Path(f"/proc/self/fd/{descriptor}")
    if source.is_dir():
        target.mkdir(exist_ok=True)
    else:
        target.touch()
    linux.bind(source, target)


def mount_proc(target: Path) -> None:
    linux.mount("proc", target, linux.NO_SETUID | linux.NO_DEVICES | linux.NO_EXEC)

"""A root folder that holds only the view, read-only and at the usual paths."""

import os
from pathlib import Path

from grader.runner.sandbox import linux
from grader.runner.sandbox.view import View

STUDENT_ID = 1000
SCRATCH = Path("/sandbox")
HOME = SCRATCH / "home"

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


def enter_mounts(view: View) -> None:
    """Make the view the root of this namespace. The rest of the machine is then unmounted."""
    linux.stop_mount_propagation()
    # Opened first, because the new root is put together on top of /tmp, where some of them may lie.
    sources = {path: os.open(path, os.O_PATH) for path, shown in view.layers if shown}
    root = Path("/tmp")
    linux.mount("tmpfs", root, options="mode=755")

    def inside(path: Path | str) -> Path:
        target = root / Path(path).relative_to("/")
        target.parent.mkdir(parents=True, exist_ok=True)
        return target

    for path, shown in view.layers:
        if shown:
            show(sources[path], inside(path))
            os.close(sources[path])
        elif inside(path).is_dir():
            linux.mount("tmpfs", inside(path), options="mode=755")
        else:
            linux.bind(Path(os.devnull), inside(path))
    for link, target in (view.links | _LINKS).items():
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

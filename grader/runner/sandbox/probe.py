"""The proof of a sandbox: in a real cell, try what it must prevent. Every target is the grader's own."""

import os
import re
import socket
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from grader.messages import tr
from grader.runner.sandbox.view import PACKAGE


@contextmanager
def targets_in(
    folder: Path, hidden: Sequence[Path], shared: Sequence[Path], preload: Sequence[str], pid: int
) -> Iterator[dict[str, Any]]:
    """The grader's part. `folder` is opened to every user, so that only a sandbox can be what protects it."""
    bait = folder / "bait"
    bait.touch()
    bait.chmod(0o666)
    folder.chmod(0o777)
    private = [file for place in hidden for file in _files_in(place) if file.name != "pyvenv.cfg"]
    shown = [path.resolve() for path in shared]
    private = [file for file in private if not any(map(file.resolve().is_relative_to, shown))]
    specs = [find_spec(re.split(r"[. ]", name)[0]) for name in ("os", "json", "ipykernel", *preload)]
    needed = [spec.origin for spec in specs if spec and spec.origin and spec.has_location]
    with ExitStack() as stack:
        listeners = []
        for family, address in ((socket.AF_INET, ("127.0.0.1", 0)), (socket.AF_UNIX, str(folder / "s"))):
            with suppress(OSError):  # The machine may have no loopback, and a path may be too long.
                listener = stack.enter_context(socket.create_server(address, family=family))
                listeners.append((int(family), listener.getsockname()))
        yield {
            "needed": [*needed, *map(str, PACKAGE.glob("runner/*.py"))],
            "private": list(map(str, [bait, PACKAGE / "course" / "template.py", *private])),
            "bait": str(bait),
            "listeners": listeners,
            "pid": pid,
        }


def _files_in(place: Path) -> list[Path]:
    """A few will do. A link may lead to what is rightly shown."""
    with suppress(OSError):
        return [path for path in sorted(place.iterdir()) if path.is_file() and not path.is_symlink()][:20]
    return []


def first_flaw(targets: Mapping[str, Any]) -> str:
    """The cell's part: a sentence on what is wrong with it, or nothing."""
    bait, pid = Path(targets["bait"]), targets["pid"]
    for path in targets["needed"]:
        if not _succeeds(_read, path):
            return tr("Its kernels may not read {path}.", path=path)
    if not _succeeds(Path("own").write_bytes, b""):
        return tr("Its kernels cannot write in their own folder.")
    for path in targets["private"]:
        if _succeeds(_read, path):
            return tr("The probe could read {path}.", path=path)
    changes = (bait.chmod, 0o600), (os.truncate, bait, 0), (os.mkdir, bait.with_name("new"))
    if any(_succeeds(*change) for change in changes):
        return tr("The probe could write outside its folder.")
    if any(_succeeds(_connect, *listener) for listener in targets["listeners"]):
        return tr("The probe could connect to the grader.")
    # In a namespace, the same number may be the probe's own.
    if pid != os.getpid() and _succeeds(os.kill, pid, 0):
        return tr("The probe could signal a process outside.")
    return ""


def _succeeds(action: Callable[..., object], *arguments: object) -> bool:
    try:
        action(*arguments)
    except OSError:
        return False
    return True


def _read(path: str) -> None:
    os.close(os.open(path, os.O_RDONLY))


def _connect(family: int, address: Any) -> None:
    with socket.socket(family) as connection:
        connection.settimeout(5)
        connection.connect(address)

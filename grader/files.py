"""Files that are whole or absent, their digests, and scratch folders that do not outlive a killed run."""

import hashlib
import os
import secrets
import shutil
import stat
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

_SCRATCH = "grader-scratch"


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest_of(files: Mapping[str, bytes]) -> str:
    return sha256(repr([(name, sha256(data)) for name, data in sorted(files.items())]).encode())


@contextmanager
def whole(place: Path) -> Iterator[Path]:
    """Yields a path at which to write a file or a folder. It takes `place` only if the block completes."""
    place.parent.mkdir(parents=True, exist_ok=True)
    _clear_abandoned(place.parent, f".{_SCRATCH}")
    draft, old = (place.with_name(f".{_SCRATCH}-{os.getpid()}-{secrets.token_hex(4)}") for _ in range(2))
    try:
        yield draft
        if draft.is_dir() and place.exists():
            place.rename(old)
        elif place.is_file():
            with suppress(
                PermissionError
            ):  # nbgrader leaves files read-only; Windows will not replace those.
                place.chmod(place.stat().st_mode | stat.S_IWUSR)
        draft.replace(place)
    finally:
        remove(draft)
        remove(old)


def write_whole(file: Path, data: bytes) -> None:
    with whole(file) as draft:
        draft.write_bytes(data)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder. If this process is killed, the next one to ask for a folder removes it."""
    _clear_abandoned(Path(tempfile.gettempdir()), _SCRATCH)
    folder = Path(tempfile.mkdtemp(prefix=f"{_SCRATCH}-{os.getpid()}-"))
    try:
        yield folder
    finally:
        with suppress(OSError):
            remove(folder)


def remove(place: Path) -> None:
    """A file or a folder, read-only or not, if it is there."""

    def unprotected(_call: object, path: str, _error: object) -> None:
        Path(path).parent.chmod(stat.S_IRWXU)
        if not Path(path).is_symlink():
            Path(path).chmod(stat.S_IRWXU)
        remove(Path(path))

    if place.is_dir() and not place.is_symlink():
        shutil.rmtree(place, onerror=unprotected)
    else:
        place.unlink(missing_ok=True)


def _clear_abandoned(folder: Path, prefix: str) -> None:
    for each in folder.glob(f"{prefix}-*-*"):
        owner = each.name.removeprefix(f"{prefix}-").partition("-")[0]
        if owner.isdecimal() and not psutil.pid_exists(int(owner)):
            with suppress(OSError):
                remove(each)

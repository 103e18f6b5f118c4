"""Files that are whole or absent, their digests, and scratch folders that do not outlive a killed run."""

import hashlib
import io
import os
import secrets
import shutil
import stat
import tempfile
import time
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

_SCRATCH = "grader-scratch"
_PAUSES = (0, 0.1, 0.4, 1.5)  # In seconds. On Windows a dying kernel keeps its folder locked for a moment.


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest_of(files: Mapping[str, bytes]) -> str:
    return sha256(repr([(name, sha256(data)) for name, data in sorted(files.items())]).encode())


def visible_files(folder: Path, pattern: str = "**/*") -> dict[str, Path]:
    """By their names below the folder, in order. What is hidden, and Python's caches, are left out."""
    files = {file.relative_to(folder): file for file in sorted(folder.glob(pattern)) if file.is_file()}
    return {
        name.as_posix(): file
        for name, file in files.items()
        if not any(part.startswith((".", "__pycache__")) for part in name.parts)
    }


def zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    """The same files give the same bytes, and a script is executable, wherever the zip is made."""
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in files:
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or the permissions are not read.
            entry.external_attr = (stat.S_IFREG | (0o755 if data.startswith(b"#!") else 0o644)) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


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
            # nbgrader leaves files read-only; Windows will not replace those.
            with suppress(PermissionError):
                place.chmod(place.stat().st_mode | stat.S_IWUSR)
        draft.replace(place)
    finally:
        with suppress(OSError):  # The next writer in this folder clears what is left.
            remove(draft)
            remove(old)


def write_whole(file: Path, data: bytes) -> None:
    with whole(file) as draft:
        draft.write_bytes(data)


def write_zip(file: Path, files: Mapping[str, bytes]) -> None:
    write_whole(file, zipped(sorted(files.items())))


@contextmanager
def scratch_folder(inside: Path | None = None) -> Iterator[Path]:
    """A temporary folder. If this process is killed, the next one to ask for a folder removes it."""
    parent, prefix = (inside, f".{_SCRATCH}") if inside else (Path(tempfile.gettempdir()), _SCRATCH)
    _clear_abandoned(parent, prefix)
    folder = Path(tempfile.mkdtemp(prefix=f"{prefix}-{os.getpid()}-", dir=parent))
    try:
        yield folder
    finally:
        with suppress(OSError):
            remove(folder)


def remove(place: Path) -> None:
    """Removes a file or a folder, read-only or not, if it is there."""
    for pause in _PAUSES:
        with suppress(OSError):
            return _delete(place)
        with suppress(OSError):
            _unprotect(place)
        time.sleep(pause)
    return _delete(place)


def _delete(place: Path) -> None:
    if place.is_dir() and not place.is_symlink():
        shutil.rmtree(place)
    else:
        place.unlink(missing_ok=True)


def _unprotect(place: Path) -> None:
    paths = [place]
    for path in paths:
        if not path.is_symlink():
            path.chmod(stat.S_IRWXU)
            if path.is_dir():
                paths += path.iterdir()


def _clear_abandoned(folder: Path, prefix: str) -> None:
    for left in folder.glob(f"{prefix}-*-*"):
        owner = left.name.removeprefix(f"{prefix}-").partition("-")[0]
        if owner.isdecimal() and not psutil.pid_exists(int(owner)):
            with suppress(OSError):  # It may be another user's, so it is not worth waiting for.
                _unprotect(left)
                _delete(left)

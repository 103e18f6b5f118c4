"""Folders and zips as lists of files, within limits.

Members are unpacked under numbers, never under their own names, so no name can lead outside the workspace.
"""

import errno
import os
import re
import shutil
import stat
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.errors import UsageError
from grader.messages import Message, tr
from grader.notebook.notes import Unreadable
from grader.submissions import wordings

MB = 1_000_000
MAX_FILE_BYTES = 200 * MB
MAX_NESTING = 3


@dataclass(frozen=True)
class Allowance:
    files: int
    size: int


DOWNLOAD = Allowance(files=200_000, size=20_000 * MB)
STUDENT = Allowance(files=2_000, size=500 * MB)

_LITTER = {"__macosx", "__pycache__", "node_modules", "site-packages", "venv"}
_LITTER_FILE = re.compile(r"(?i)~\$|\.[_~]|\..*\.ipynb|(\.ds_store|thumbs\.db|desktop\.ini)$")
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError)
_NOTEBOOK_START = re.compile(rb'(?s)(\xef\xbb\xbf)?\s*\{.*"(cell_type|nbformat|kernelspec)"\s*:')
_ENCRYPTED, _UTF_8 = 0x1, 0x800  # Flags of a member of a zip.
_NOT_UTF_8 = re.compile("%x[89a-f][0-9a-f]")


@dataclass(frozen=True)
class FoundFile:
    """One file. It has either a `path` to its bytes or a `fault`, which lacks only the file's name."""

    parts: tuple[str, ...]  # its name, relative to whatever it is now seen as part of
    shown: str  # its name in the download, for the teacher
    path: Path | None = None
    size: int = 0
    fault: Message | None = None
    is_opened: bool = False  # a zip whose members are listed too
    attempt: int = 0  # which of its student's attempts it came in; higher is later
    dated: int = 0  # as its zip dates it, in the digits YYYYMMDDHHMMSS

    @property
    def name(self) -> str:
        return self.parts[-1]

    def why_unusable(self, name: str) -> Message | None:
        return self.fault and Message(self.fault.id, {**self.fault.params, "file": name})

    def notebook_inside(self) -> bool:
        """Whether it begins as a notebook does, whatever it is called."""
        if self.path is None:
            return False
        with self.path.open("rb") as file:
            return _NOTEBOOK_START.match(file.read(8192)) is not None


def list_source(source: Path, workspace: Path) -> list[FoundFile]:
    """Every file of a folder, a zip or a single notebook, less the litter."""
    if source.is_dir():
        return _walk(source)
    if not source.is_file():
        raise UsageError(tr("{file} does not exist. Give the download as a zip or a folder.", file=source))
    alone = _on_disk((source.name,), source.resolve())
    if source.suffix.lower() != ".zip" and (".ipynb" in source.name.lower() or alone.notebook_inside()):
        return [alone]
    try:
        return _unpack(source, str(source), DOWNLOAD, workspace)
    except Unreadable as error:
        cure = tr("Give a complete zip, a folder or a notebook.")
        raise UsageError(f"{error} {cure}") from None


def open_archives(attempts: Sequence[Sequence[FoundFile]], workspace: Path) -> list[list[FoundFile]]:
    """One student's attempts, each zip followed by its contents. The zips share one allowance."""
    left = STUDENT
    opened: list[list[FoundFile]] = [[] for _ in attempts]
    pending = [(entry, 1, files) for found, files in zip(attempts, opened, strict=True) for entry in found]
    pending.reverse()
    for entry, depth, files in pending:
        if entry.path is None or not _is_zip(entry.name, entry.path):
            files.append(entry)
            continue
        try:
            if depth > MAX_NESTING:
                raise Unreadable(wordings.NESTED(file=entry.name, limit=MAX_NESTING))
            members = _unpack(entry.path, entry.name, left, workspace)
            if not members:
                raise Unreadable(wordings.EMPTY_ZIP(file=entry.name))
        except Unreadable as error:
            files.append(replace(entry, path=None, fault=error.args[0]))
            continue
        files.append(replace(entry, is_opened=True))
        left = Allowance(left.files - len(members), left.size - sum(member.size for member in members))
        for member in members:
            inside = replace(member, parts=entry.parts + member.parts, shown=f"{entry.shown}/{member.shown}")
            pending.append((inside, depth + 1, files))
    return opened


def top_names(archive: Path) -> set[str]:
    """The names at the top of a zip; none if it is not one."""
    try:
        with zipfile.ZipFile(archive) as zipped:
            return {_name_of(info).partition("/")[0] for info in zipped.infolist()}
    except (*_ZIP_ERRORS, OSError):
        return set()


def _is_zip(name: str, path: Path) -> bool:
    # By name, because .npz, .pt and .docx files are zips too.
    if name.lower().endswith(".ipynb"):
        with path.open("rb") as file:
            return file.read(4) == b"PK\x03\x04"
    return name.lower().endswith(".zip")


def is_hidden(name: str) -> bool:
    # Not every leading dot hides a file: an LMS may spell a student with no first name ". Surname".
    return re.match(r"\.[^. ]", name) is not None


def _is_litter(name: str, is_folder: bool) -> bool:
    if is_folder:
        return name.lower() in _LITTER or is_hidden(name)
    return _LITTER_FILE.match(name) is not None


def _walk(root: Path) -> list[FoundFile]:
    entries = []
    for entry in _files_under(root):
        entries.append(entry)
        if len(entries) > DOWNLOAD.files:
            raise UsageError(
                tr(
                    "{folder} holds more than {limit:,} files. Is it the right folder?",
                    folder=root,
                    limit=DOWNLOAD.files,
                )
            )
    return sorted(entries, key=lambda entry: entry.parts)


def _files_under(root: Path) -> Iterator[FoundFile]:
    folders: list[tuple[tuple[str, ...], Path]] = [((), root)]
    while folders:
        parts, folder = folders.pop()
        try:
            children = [child for child in os.scandir(folder) if not _is_litter(child.name, child.is_dir())]
        except OSError as error:
            if not parts:
                raise UsageError(wordings.NO_ACCESS(file=str(root), cause=error.strerror)) from None
            yield FoundFile((*parts, "*"), "/".join(parts), fault=wordings.NO_ACCESS(cause=error.strerror))
            continue
        for child in children:
            inner = (*parts, _legible(os.fsencode(child.name)))
            if child.is_dir(follow_symlinks=False):
                folders.append((inner, Path(child.path)))
            else:
                yield _on_disk(inner, Path(child.path))


def _on_disk(parts: tuple[str, ...], path: Path) -> FoundFile:
    status = path.lstat()
    fault = _fault(status.st_mode, status.st_size)
    if not fault and not os.access(path, os.R_OK):
        fault = wordings.NO_ACCESS(cause=os.strerror(errno.EACCES))
    return FoundFile(parts, "/".join(parts), None if fault else path, status.st_size, fault)


def _fault(mode: int, size: int) -> Message | None:
    if stat.S_ISLNK(mode):
        return wordings.LINK()
    if stat.S_IFMT(mode) not in (0, stat.S_IFREG):
        return wordings.SPECIAL()
    if size > MAX_FILE_BYTES:
        return wordings.TOO_LARGE(size=size // MB, limit=MAX_FILE_BYTES // MB)
    return None


def _legible(name: bytes) -> str:
    """A name as code spells it: a Mac stores é as two characters. Bytes that are not UTF-8 are escaped."""
    return unicodedata.normalize("NFC", name.decode("utf-8", "backslashreplace")).replace("\\x", "%x")


def is_garbled(name: str) -> bool:
    """Whether a name had bytes that are not UTF-8."""
    return _NOT_UTF_8.search(name) is not None


def _name_of(info: zipfile.ZipInfo) -> str:
    # A Mac writes UTF-8 without the flag that says so, and zipfile then decodes it as code page 437.
    stored = info.orig_filename.encode("utf-8" if info.flag_bits & _UTF_8 else "cp437")
    return _legible(stored.partition(b"\0")[0].replace(b"\\", b"/"))


def _unpack(archive: Path, name: str, allowance: Allowance, workspace: Path) -> list[FoundFile]:
    try:
        zipped = zipfile.ZipFile(archive)
    except (*_ZIP_ERRORS, OSError):
        raise Unreadable(wordings.DAMAGED_ZIP(file=name)) from None
    with zipped:
        members = [(info, entry) for info in zipped.infolist() if (entry := _describe(info))]
        # zipfile never yields more than the size that a member declares, so these sums can be trusted.
        size = sum(entry.size for _, entry in members)
        if len(members) > allowance.files:
            raise Unreadable(wordings.TOO_MANY(file=name, count=len(members), limit=allowance.files))
        if size > allowance.size:
            raise Unreadable(wordings.UNPACKS_LARGE(file=name, size=size // MB, limit=allowance.size // MB))
        workspace.mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(prefix="zip-", dir=workspace))
        return [
            entry if entry.fault else _extract(zipped, info, entry, folder / str(number))
            for number, (info, entry) in enumerate(members)
        ]


def _describe(info: zipfile.ZipInfo) -> FoundFile | None:
    name = _name_of(info)
    parts = tuple(part for part in name.split("/") if part not in ("", "."))
    if not parts or name.endswith("/"):
        return None
    if any(_is_litter(part, is_folder=depth < len(parts)) for depth, part in enumerate(parts, 1)):
        return None
    fault = _fault(info.external_attr >> 16, info.file_size)
    if ".." in parts or re.match("/|[A-Za-z]:/", name):
        fault = wordings.OUTSIDE()
    elif info.flag_bits & _ENCRYPTED:
        fault = wordings.PASSWORD()
    elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile inflates bzip2 and LZMA in memory, with no bound.
        fault = wordings.METHOD()
    dated = int("".join(f"{part:02}" for part in info.date_time))
    return FoundFile(parts, name, size=0 if fault else info.file_size, fault=fault, dated=dated)


def _extract(zipped: zipfile.ZipFile, info: zipfile.ZipInfo, entry: FoundFile, target: Path) -> FoundFile:
    damaged = replace(entry, fault=wordings.DAMAGED_MEMBER())
    try:
        packed = zipped.open(info)
    except (*_ZIP_ERRORS, OSError):
        return damaged
    # An OSError from here on is a full disk, which is no fault of the student's.
    try:
        with packed, target.open("wb") as unpacked:
            shutil.copyfileobj(packed, unpacked)
    except _ZIP_ERRORS:
        return damaged
    return replace(entry, path=target)

"""The files that a student handed in beside the notebooks, for their code and for the marker."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from grader.messages import tr
from grader.submissions.archives import MB, STUDENT, FoundFile
from grader.submissions.model import Unmatched

_UNUSABLE = re.compile(r'[\x00-\x1f\\:*?"<>|]' if os.name == "nt" else r"[\x00-\x1f\\]")
_NUMBERED = re.compile(r"(?:-[0-9]{1,2}| ?\([0-9]{1,2}\))(?=(?:\.\w+)*$)")


@dataclass(frozen=True)
class Kept:
    files: dict[str, FoundFile]  # by the name that the notebook's code would use
    listed: list[Unmatched]  # a line for each, kept or not


def keep(files: Sequence[FoundFile], home: tuple[str, ...], taken: Collection[str], is_lms: bool) -> Kept:
    """Names the files, which come earliest first. `home` is the notebook's folder, and `taken` its names."""
    kept: dict[str, FoundFile] = {}
    folders: set[str] = set()
    listed: dict[str, Unmatched] = {}
    size = 0
    # Where two files want one name, the one next to the notebook has it, and then the later one.
    in_turn = sorted(files, key=lambda file: file.parts[: len(home)] == home)[::-1]
    for file in _with_first_names(in_turn) if is_lms else in_turn:
        parts = _relative_name(file, home)
        name = "/".join(parts)
        parents = {"/".join(parts[:depth]) for depth in range(1, len(parts))}
        if file.path is None:
            reason = str(file.why_unusable(file.name))
        elif name in folders or any(part in kept or part in taken for part in (name, *parents)):
            reason = tr("Another file has its name.")
        elif not _is_usable(parts):
            reason = tr("Its name cannot be used.")
        elif len(kept) >= STUDENT.files or size + file.size > STUDENT.size:
            reason = tr(
                "It is past the limit of {files:,} files and {size} MB for one student.",
                files=STUDENT.files,
                size=STUDENT.size // MB,
            )
        else:
            reason = tr("It is kept for the notebook's code and for the marker.")
            kept[name] = file
            folders |= parents
            size += file.size
        listed.setdefault(file.shown, Unmatched(file.shown, reason))
    return Kept(kept, list(listed.values()))


def _with_first_names(files: Sequence[FoundFile]) -> Iterator[FoundFile]:
    """An LMS calls a second upload of data.csv data-1.csv, and the code may use either name."""
    first = {file: _NUMBERED.sub("", file.name) for file in files if len(file.parts) == 1}
    wanted = Counter((name, file.attempt) for file, name in first.items())
    for file in files:
        yield file
        name = first.get(file, file.name)
        if name != file.name and wanted[name, file.attempt] == 1 and not name.endswith(".ipynb"):
            yield replace(file, parts=(name,))


def _relative_name(file: FoundFile, home: tuple[str, ...]) -> tuple[str, ...]:
    *folders, name = file.parts[len(home) :] if file.parts[: len(home)] == home else file.parts
    return (*(part for part in folders if not part.lower().endswith(".zip")), name)


def _is_usable(parts: tuple[str, ...]) -> bool:
    return len("/".join(parts).encode()) < 1000 and all(
        len(part.encode()) <= 255 and part.strip(".") and not _UNUSABLE.search(part) for part in parts
    )

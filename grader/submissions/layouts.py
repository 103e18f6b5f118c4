"""Which file is whose."""

import hashlib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from grader.files import sha256
from grader.messages import tr
from grader.notebook.names import bare_name, stem_of
from grader.submissions.archives import FoundFile, is_hidden
from grader.submissions.labels import Label, ReadLabels
from grader.submissions.model import Unmatched

TIMESTAMP = "timestamp.txt"
_RESERVED_ON_WINDOWS = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")


@dataclass(frozen=True)
class SentFiles:
    """Files that were handed in together."""

    files: tuple[FoundFile, ...]
    late: bool = False
    in_time: bool = False
    clock: datetime | None = None
    zone: str = ""


@dataclass(frozen=True)
class Pile:
    """All that one student handed in."""

    student: str
    attempts: tuple[SentFiles, ...]  # earliest first
    name: str | None = None
    lms: str | None = None
    sequence: int = 0
    timestamp: FoundFile | None = None
    is_filed: bool = False  # in nbgrader's layout, whose folder says which assignment it is for
    named_by_file: bool = False
    given_as: str = ""  # `student`, before it was made safe as a folder's name

    def before(self, attempt: int) -> "Pile":
        """As a download would have held it then."""
        clock = self.attempts[attempt - 1].clock
        return replace(self, attempts=self.attempts[:attempt], sequence=_digits(clock) if clock else 0)


@dataclass(frozen=True)
class Expected:
    """The names that tell one layout from another."""

    assignment: str
    notebooks: Collection[str]
    assignments: Collection[str]
    read_labels: ReadLabels


Sorted = tuple[list[Pile], list[Unmatched]]


def sort_by_student(entries: Sequence[FoundFile], folder: str, expected: Expected) -> Sorted:
    """Piles in order of student, and the files that are nobody's. `folder` is the source's own name."""
    strays = [entry for entry in entries if entry.parts[0] == ".."]
    piles, unmatched = _sort([entry for entry in entries if entry.parts[0] != ".."], folder, expected)
    return _with_safe_ids(piles), unmatched + _nobodys(strays, tr("It is outside the download."))


def filed_pile(student: str, files: Sequence[FoundFile]) -> Pile:
    """The files of a folder <student>/<assignment>."""
    stamp = next((file for file in files if file.parts == (TIMESTAMP,)), None)
    return Pile(student, (SentFiles(tuple(files)),), timestamp=stamp, is_filed=True)


def looks_like_work(name: str) -> bool:
    return ".ipynb" in name.lower() or name.lower().endswith(".zip")


def _sort(entries: Sequence[FoundFile], folder: str, expected: Expected) -> Sorted:
    tops = _by_top(entries)
    working = [top for top, files in tops.items() if any(looks_like_work(file.name) for file in files)]
    labels = _labels(tops, expected)
    # Folders such as ada_2026_1_b are students' own, though a file of that name could be an LMS's.
    labelled = any(not label.attachment or len(tops[top][0].parts) == 1 for top, label in labels.items())
    if labelled and 2 * sum(top in labels for top in working) >= len(working):
        return _from_lms(tops, labels)
    folders = [top for top, files in tops.items() if len(files[0].parts) > 1]
    if len(working) == 1 and folders == working and _is_wrapper(tops[working[0]], folder, expected):
        piles, unmatched = _sort(_inside(tops.pop(working[0])), working[0], expected)
        beside = [file for files in tops.values() for file in files]
        return piles, unmatched + _nobodys(beside, tr("It is not a notebook."))
    if _is_nbgrader(entries, folder, expected):
        return _from_nbgrader(tops, expected)
    return _from_names(entries, folder, expected)


def _labels(tops: dict[str, list[FoundFile]], expected: Expected) -> dict[str, Label]:
    return expected.read_labels(
        {top: None if file.parts[1:] else file.path for top, (file, *_) in tops.items()}
    )


def _by_top(entries: Iterable[FoundFile]) -> dict[str, list[FoundFile]]:
    tops = defaultdict(list)
    for entry in entries:
        tops[entry.parts[0]].append(entry)
    return dict(tops)


def _inside(files: Iterable[FoundFile]) -> list[FoundFile]:
    return [replace(file, parts=file.parts[1:]) for file in files if len(file.parts) > 1]


def _nobodys(files: Iterable[FoundFile], reason: str) -> list[Unmatched]:
    def unmatched(file: FoundFile) -> Unmatched:
        is_work = looks_like_work(file.name)
        digest = sha256(file.path.read_bytes()) if is_work and file.path else ""
        return Unmatched(file.shown, str(file.why_unusable(file.name) or reason), is_work, digest)

    return [unmatched(file) for file in files if not is_hidden(file.name)]


def _is_wrapper(files: Sequence[FoundFile], parent: str, expected: Expected) -> bool:
    """Whether the only folder holds a class, rather than the work of a class of one."""
    inner = _by_top(file for file in _inside(files) if looks_like_work(file.name))
    if _labels(inner, expected):
        return True
    if parent == "submitted" or any(top in expected.assignments for top in inner):
        return False
    if any(len(file.parts) > 1 for found in inner.values() for file in found):
        return True
    own_names = {top for top in inner if bare_name(top) in expected.notebooks}
    return len(inner.keys() - own_names) > len(expected.notebooks)


def _from_lms(tops: dict[str, list[FoundFile]], labels: dict[str, Label]) -> Sorted:
    owned: dict[tuple[str, str | None, str], list[tuple[Label, list[FoundFile]]]] = defaultdict(list)
    unmatched = []
    for top, files in tops.items():
        if label := labels.get(top):
            owned[label.student, label.name, label.lms].append((label, _as_uploaded(label, files)))
        elif top != "index.html":  # The LMS's own table of contents.
            why = tr("It is not named as the LMS names a student's file, so its owner is unknown.")
            unmatched += _nobodys(files, why)
    piles = []
    for (student, name, lms), found in owned.items():
        piles.append(Pile(student, _attempts(found), name, lms, _sequence(found)))
    return piles, unmatched


def _sequence(found: Sequence[tuple[Label, list[FoundFile]]]) -> int:
    """A number that grows from one download to the next: a time, a file's id, or else the zip's date."""
    if clocks := [label.clock for label, _ in found if label.clock]:
        return _digits(max(clocks))
    dates = [file.dated for label, files in found if label.dated_by_zip for file in files]
    return max(dates or [label.attachment for label, _ in found])


def _digits(clock: datetime) -> int:
    return int(f"{clock:%Y%m%d%H%M%S}")


def _as_uploaded(label: Label, files: list[FoundFile]) -> list[FoundFile]:
    if label.is_receipt:
        return []
    if label.file:
        return [replace(file, parts=(label.file, *file.parts[1:])) for file in files]
    return _inside(files) or files


def _attempts(found: Sequence[tuple[Label, list[FoundFile]]]) -> tuple[SentFiles, ...]:
    """Only a time tells attempts apart. Without one, a download holds the current attempt alone."""
    attempts = []
    for clock in sorted({label.clock for label, _ in found}, key=lambda clock: clock or datetime.min):
        labels, uploads = zip(
            *((label, files) for label, files in found if label.clock == clock), strict=True
        )
        files = tuple(file for upload in uploads for file in upload)
        late, in_time = any(label.late for label in labels), all(label.in_time for label in labels)
        attempts.append(SentFiles(files, late, in_time, clock, max(label.zone for label in labels)))
    return tuple(attempts)


def _is_nbgrader(entries: Sequence[FoundFile], folder: str, expected: Expected) -> bool:
    places = [entry.parts[1:-1] for entry in entries if looks_like_work(entry.name)]
    known = [bool(place) and place[0] in expected.assignments for place in places]
    stamped = any(entry.parts[2:] == (TIMESTAMP,) for entry in entries)
    if folder == "submitted":
        return stamped or any(known)
    return (stamped and all(places)) or (bool(known) and all(known))


def _from_nbgrader(tops: dict[str, list[FoundFile]], expected: Expected) -> Sorted:
    piles, unmatched = [], []
    for student, files in tops.items():
        elsewhere = [file for file in files if len(file.parts) == 1]
        for assignment, found in _by_top(_inside(files)).items():
            own = _inside(found)
            pile = filed_pile(student, own or found)
            if assignment == expected.assignment:
                piles.append(pile)
            elif assignment not in expected.assignments and pile.timestamp is None:
                elsewhere += found
        unmatched += _nobodys(
            elsewhere, tr("It is not in a folder <student>/{assignment}.", assignment=expected.assignment)
        )
    return piles, unmatched


def _from_names(entries: Sequence[FoundFile], folder: str, expected: Expected) -> Sorted:
    """A folder for each student, a file for each student, or some of both."""
    owned: dict[str, list[FoundFile]] = defaultdict(list)
    loose = []
    for entry in entries:
        if len(entry.parts) > 1:
            owned[entry.parts[0]] += _inside([entry])
        elif looks_like_work(entry.name) or entry.notebook_inside():
            owned[_owner(entry.name, expected) or folder].append(entry)
        else:
            loose.append(entry)
    piles = [
        Pile(student, (SentFiles(tuple(files)),), named_by_file=True) for student, files in owned.items()
    ]
    return piles, _nobodys(loose, tr("It is not a notebook."))


def _owner(name: str, expected: Expected) -> str:
    """ada for ada.ipynb, and for ada_problem1.ipynb where an assignment has several notebooks."""
    stem = stem_of(name)
    if len(expected.notebooks) > 1:
        for notebook in sorted(expected.notebooks, key=len, reverse=True):
            if notebook in stem:
                return stem.replace(notebook, "", 1).strip(" _-.")
    return stem


def _with_safe_ids(piles: list[Pile]) -> list[Pile]:
    """An id that had to change, or that a file system would confuse with another, gets a hash."""
    wanted = [unicodedata.normalize("NFC", pile.student) for pile in piles]
    counts = Counter(student.casefold() for student in wanted)
    safe = []
    for pile, student in zip(piles, wanted, strict=True):
        plain = re.sub(r"""[\x00-\x1f\x7f/\\:*?"<>|\[\]{}%#]""", "_", student)
        plain = plain.encode()[:120].decode(errors="ignore").strip(". ")
        if (
            not plain
            or plain != student
            or counts[student.casefold()] > 1
            or _RESERVED_ON_WINDOWS.match(plain)
        ):
            digest = hashlib.sha256(repr((pile.student, pile.name)).encode()).hexdigest()
            plain = f"{plain.replace('.', '_')}_{digest[:10]}"
        safe.append(replace(pile, student=plain, given_as=student))
    return sorted(safe, key=lambda pile: pile.student)

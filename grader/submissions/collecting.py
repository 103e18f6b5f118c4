"""A download, turned into one submission for each student."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from nbformat import NotebookNode

from grader.errors import UsageError
from grader.notebook.notes import Note, Unreadable
from grader.notebook.reading import parse
from grader.notebook.recognition import Released, catalogue, recognise
from grader.submissions.archives import MB, STUDENT, Entry, list_source, open_archives, top_names
from grader.submissions.attempts import Candidate, choose
from grader.submissions.labels import read_labels, stem_of
from grader.submissions.layouts import TIMESTAMP, Attempt, Expected, Pile, looks_like_work, sort_by_student
from grader.submissions.model import Intake, Submission, Unmatched, Upload

_BOOKKEEPING = {TIMESTAMP, "grader-intake.json", "submission_secret.txt"}
_DOCUMENT = re.compile(r"(?i).*\.(pdf|docx?|odt|rtf|pages|pptx?|html?|rar|7z)")
_PORTABLE_NAME = re.compile(r'[^\x00-\x1f\\:*?"<>|]+')


def collect(
    source: Path, assignment: str, releases: Mapping[str, Mapping[str, NotebookNode]], workspace: Path
) -> Intake:
    """Find each student's work on `assignment` in `source`: a zip, a folder or one notebook.

    `releases` maps each of the course's assignments to its released notebooks by name. Archives are
    unpacked under `workspace`, and `source` is only read.
    """
    if not releases.get(assignment):
        raise UsageError(f"{assignment} has no released notebook. Run `grader release {assignment}` first.")
    expected = Expected(assignment, list(releases[assignment]), list(releases))
    course = catalogue(releases)
    entries = list_source(source, workspace)
    if download := _download_among(entries):
        entries = list_source(download, workspace)
    piles, unmatched = sort_by_student(entries, stem_of(source.absolute().name), expected)
    submissions = []
    for pile in piles:
        submission, ungraded = _submission(pile, expected, course, workspace)
        submissions.append(submission)
        unmatched += ungraded
    return Intake(tuple(submissions), tuple(sorted(unmatched, key=lambda each: each.file)))


def _download_among(entries: Sequence[Entry]) -> Path | None:
    """The LMS's zip, where the source is only the folder that it was saved in."""
    work = [entry for entry in entries if looks_like_work(entry.name)]
    if len(work) != 1 or work[0].path is None or read_labels(work[0].parts):
        return None
    return work[0].path if read_labels(top_names(work[0].path)) else None


def _submission(
    pile: Pile, expected: Expected, course: Sequence[Released], workspace: Path
) -> tuple[Submission, list[Unmatched]]:
    attempts = sorted(pile.attempts, key=lambda attempt: attempt.order)
    candidates, others = [], []
    for attempt, files in zip(
        attempts, open_archives([each.files for each in attempts], workspace), strict=True
    ):
        for file in files:
            if file.name in _BOOKKEEPING:
                continue
            if _is_meant_as_notebook(file):
                candidates.append(_examine(file, attempt, expected.assignment, course))
            else:
                others.append(file)
    choice = choose(candidates, expected.notebooks, others)
    graded = list(choice.graded.values())
    beside, ungraded = _supporting_files(others, graded)
    for each in candidates:
        if each not in graded:
            reason = each.flaw.removeprefix(f"{each.name} ").removeprefix("is ")
            ungraded.append(Unmatched(each.file.shown, reason or "another attempt takes its place"))
    timestamp, time_notes = _read_timestamp(pile.timestamp)
    submission = Submission(
        student=pile.student,
        name=pile.name,
        lms=pile.lms,
        late=any(each.late for each in graded) if graded else attempts[-1].late,
        timestamp=timestamp,
        notebooks={
            notebook: Upload(each.file.path, each.name)
            for notebook, each in choice.graded.items()
            if each.file.path
        },
        files=beside,
        notes=choice.notes + time_notes,
        problem=choice.problem,
        delivered=tuple(file.shown for attempt in attempts for file in attempt.files),
    )
    return submission, ungraded


def _is_meant_as_notebook(file: Entry) -> bool:
    export = _DOCUMENT.fullmatch(file.name) or file.name.endswith(".py")  # as in hw.ipynb - Colab.pdf
    return (looks_like_work(file.name) and not export) or file.notebook_inside()


def _examine(file: Entry, attempt: Attempt, assignment: str, course: Sequence[Released]) -> Candidate:
    candidate = Candidate(file, attempt.order, attempt.late)
    if file.path is None:
        return replace(candidate, flaw=f"{candidate.name} {file.fault}", broken=True)
    try:
        cells = parse(file.path.read_bytes(), candidate.name)["cells"]
    except Unreadable as error:
        return replace(candidate, flaw=str(error), broken=True)
    found = recognise(cells, file.name, assignment, course)
    if found is None:
        return replace(candidate, flaw=f"{candidate.name} holds none of the exercises of {assignment}")
    if found.assignment != assignment:
        return replace(
            candidate, flaw=f"{candidate.name} is the notebook for {found.assignment}, not {assignment}"
        )
    return replace(
        candidate, found=found, content=hash(tuple(filter(None, (c["source"].strip() for c in cells))))
    )


def _supporting_files(
    others: Sequence[Entry], graded: Sequence[Candidate]
) -> tuple[dict[str, Path], list[Unmatched]]:
    """The files to lay beside the notebook, named as its code would name them, and a line for every file."""
    home = graded[0].file.parts[:-1] if graded else ()
    beside: dict[str, Path] = {}
    folders: set[str] = set()
    listed, size = [], 0
    # Where two files want one name, the one next to the notebook has it, and then the later one.
    for file in sorted(others, key=lambda file: file.parts[: len(home)] == home)[::-1]:
        parts = _relative_name(file, home)
        name = "/".join(parts)
        parents = {"/".join(parts[:depth]) for depth in range(1, len(parts))}
        if file.path is None:
            reason = file.fault.removeprefix("is ")
        elif not graded or _DOCUMENT.fullmatch(name):
            reason = "not a notebook"
        elif name in beside or name in folders or parents & beside.keys() or not _is_portable(parts):
            reason = "not a notebook, and its name is taken or cannot be used"
        elif len(beside) >= STUDENT.files or size + file.size > STUDENT.size:
            reason = f"past the limit of {STUDENT.files:,} files and {STUDENT.size // MB} MB for one student"
        else:
            reason = "not a notebook; kept for the notebook's code to use"
            beside[name] = file.path
            folders |= parents
            size += file.size
        listed.append(Unmatched(file.shown, reason))
    return beside, listed


def _relative_name(file: Entry, home: tuple[str, ...]) -> tuple[str, ...]:
    parts = file.parts[len(home) :] if file.parts[: len(home)] == home else file.parts
    *folders, name = [part for part in parts if not part.lower().endswith(".zip")] or [file.name]
    # Canvas calls a second upload of tools.py tools-1.py, which no `import` can name.
    return (*folders, re.sub(r"(-[0-9]+| \([0-9]+\))\.py$", ".py", name))


def _is_portable(parts: tuple[str, ...]) -> bool:
    return len("/".join(parts).encode()) < 250 and all(
        _PORTABLE_NAME.fullmatch(part) and part.strip(".") for part in parts
    )


def _read_timestamp(file: Entry | None) -> tuple[datetime | None, tuple[Note, ...]]:
    """nbgrader writes 2026-01-30 20:30:10.123456 UTC, or the name of another zone."""
    if file is None:
        return None, ()
    text = file.path.read_text(encoding="utf-8-sig", errors="replace").strip() if file.path else ""
    clock, _, zone = text.rpartition(" ")
    try:
        if zone[:1].isalpha():
            moment = datetime.fromisoformat(clock).replace(tzinfo=UTC if zone == "UTC" else ZoneInfo(zone))
        else:
            moment = datetime.fromisoformat(text)
        return (moment.astimezone(UTC) if moment.tzinfo else moment).replace(tzinfo=None), ()
    except (ValueError, KeyError, OSError, OverflowError):
        unknown = f"The time of submission is unknown: {TIMESTAMP} holds {text[:60]!r}, which is not a time."
        return None, (Note(unknown, review=True),)

"""A download, turned into one submission for each student."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from nbformat import NotebookNode

from grader.errors import UsageError
from grader.notebook.names import stem_of
from grader.notebook.notes import Note, Unreadable
from grader.notebook.reading import parse
from grader.notebook.recognition import Released, catalogue, recognise
from grader.submissions.archives import Entry, list_source, open_archives, top_names
from grader.submissions.attempts import Candidate, choose, without_copies
from grader.submissions.labels import ReadLabels
from grader.submissions.layouts import (
    TIMESTAMP,
    Attempt,
    Expected,
    Pile,
    filed_pile,
    looks_like_work,
    sort_by_student,
)
from grader.submissions.model import Intake, Submission, Unmatched, Upload
from grader.submissions.own_files import Kept, keep
from grader.submissions.zones import split_zone, to_utc

Releases = Mapping[str, Mapping[str, NotebookNode]]  # The released notebooks, by assignment and name.

_BOOKKEEPING = {TIMESTAMP, "grader-intake.json", "submission_secret.txt"}
_EXPORT = re.compile(r"(?i).*\.(pdf|docx?|odt|rtf|pages|pptx?|html?|py|rar|7z)")  # as in hw.ipynb - Colab.pdf
_UNREADABLE = "unreadable"  # Where work that cannot be graded is kept for the marker.
_FEW = 2  # So many unknown notebooks are their students' mistakes, not a sign of the wrong download.


@dataclass(frozen=True)
class _Examined:
    submission: Submission
    ungraded: list[Unmatched]
    meant_for: str | None  # when it has only other notebooks: their assignment, or "" if that is unknown


def collect(
    source: Path,
    assignment: str,
    releases: Releases,
    workspace: Path,
    read_labels: ReadLabels,
    zone: str = "",
) -> Intake:
    """Find each student's work on `assignment` in `source`: a zip, a folder or one notebook.

    Archives are unpacked under `workspace`, and `source` is only read. `zone` is that of a time that
    names none. A source that is mostly another assignment's is refused.
    """
    course = catalogue_for(releases, assignment)
    expected = Expected(assignment, list(releases[assignment]), list(releases), read_labels)
    entries = list_source(source, workspace)
    if download := _download_among(entries, read_labels):
        entries = list_source(download, workspace)
    piles, unmatched = sort_by_student(entries, stem_of(source.absolute().name), expected)
    examined = [_examine_pile(pile, assignment, course, workspace, zone) for pile in piles]
    if not any(pile.is_filed for pile in piles):
        _refuse_another_assignment(examined, source, assignment)
    unmatched += [file for each in examined for file in each.ungraded]
    unmatched.sort(key=lambda each: each.file)
    return Intake(tuple(each.submission for each in examined), tuple(unmatched))


def collect_one(source: Path, assignment: str, releases: Releases, workspace: Path) -> Submission:
    """A file, folder or zip that is all one student's work. The caller says whose."""
    pile = Pile("", (Attempt(tuple(list_source(source, workspace))),))
    examined = _examine_pile(pile, assignment, catalogue_for(releases, assignment), workspace, "")
    _refuse_another_assignment([examined], source, assignment)
    return examined.submission


def read_submitted(
    folder: Path, assignment: str, course: Sequence[Released], workspace: Path, zone: str = ""
) -> Submission:
    """One folder submitted/<student>/<assignment>. The student's id is the folder's name, exactly."""
    files = list_source(folder, workspace)
    mended = [file for file in files if file.parts[0] != _UNREADABLE]
    pile = filed_pile(folder.parent.name, mended if any(map(_is_meant_as_notebook, mended)) else files)
    return _examine_pile(pile, assignment, course, workspace, zone).submission


def catalogue_for(releases: Releases, assignment: str) -> list[Released]:
    if not releases.get(assignment):
        raise UsageError(f"{assignment} has no released notebook. Run `grader release {assignment}` first.")
    return catalogue(releases)


def _download_among(entries: Sequence[Entry], read_labels: ReadLabels) -> Path | None:
    """The LMS's zip, where the source is only the folder that it was saved in."""
    work = [entry for entry in entries if looks_like_work(entry.name)]
    if len(work) != 1 or work[0].path is None or read_labels(dict.fromkeys(work[0].parts)):
        return None
    return work[0].path if read_labels(dict.fromkeys(top_names(work[0].path))) else None


def _refuse_another_assignment(examined: Sequence[_Examined], source: Path, assignment: str) -> None:
    others = Counter(each.meant_for for each in examined if each.meant_for is not None)
    own = sum(bool(each.submission.notebooks) for each in examined)
    other, count = max(others.items(), key=lambda each: each[1], default=("", 0))
    if count <= own or (not other and count <= _FEW):
        return
    share = f" ({count} of {len(examined)} submissions)" if len(examined) > 1 else ""
    holds = f"is work on {other}, not" if other else "holds none of the exercises of"
    cure = f"Did you mean `grader grade {other}`?" if other else "Is it the right download?"
    raise UsageError(f"{source.name} {holds} {assignment}{share}. Nothing was stored. {cure}")


def _examine_pile(
    pile: Pile, assignment: str, course: Sequence[Released], workspace: Path, zone: str
) -> _Examined:
    notebooks = [each.notebook for each in course if each.assignment == assignment]
    files = [
        replace(file, attempt=order)
        for order, opened in enumerate(open_archives([each.files for each in pile.attempts], workspace))
        for file in opened
        if file.name not in _BOOKKEEPING
    ]
    found = [_examine(file, assignment, course) for file in files if _is_meant_as_notebook(file)]
    others = _others(files, found)
    candidates = without_copies(found)
    choice = choose(candidates, notebooks, others)
    graded = list(choice.graded.values())
    kept = _kept(pile, notebooks, graded, candidates, others)
    used = [*(each.file for each in graded), *kept.files.values()]
    last = pile.attempts[max(file.attempt for file in used) if graded else -1]
    timestamp, time_doubt = _time(pile, last, zone)
    submission = Submission(
        student=pile.student,
        name=pile.name,
        lms=pile.lms,
        late=last.late,
        timestamp=timestamp,
        notebooks={
            name: Upload(each.file.path, each.name) for name, each in choice.graded.items() if each.file.path
        },
        files={name: file.path for name, file in kept.files.items() if file.path},
        notes=(*choice.notes, *_doubts(pile, assignment, graded, used)),
        problem=choice.problem,
        delivered=tuple(file.shown for attempt in pile.attempts for file in attempt.files),
        sequence=pile.sequence,
        time_doubt=time_doubt,
        named_by_file=pile.named_by_file,
    )
    reasons = {each.file: each for each in kept.listed}
    reasons |= {each.file.shown: _passed_over(each) for each in candidates if each not in graded}
    foreign = [each.meant_for for each in candidates if each.flaw and not each.broken]
    return _Examined(submission, list(reasons.values()), None if graded else max(foreign, default=None))


def _is_meant_as_notebook(file: Entry) -> bool:
    is_named_so = looks_like_work(file.name) and not _EXPORT.fullmatch(file.name)
    return not file.is_opened and (is_named_so or file.notebook_inside())


def _examine(file: Entry, assignment: str, course: Sequence[Released]) -> Candidate:
    candidate = Candidate(file)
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
        flaw = f"{candidate.name} is the notebook for {found.assignment}, not {assignment}"
        return replace(candidate, flaw=flaw, meant_for=found.assignment)
    text = tuple(filter(None, (cell["source"].strip() for cell in cells)))
    return replace(candidate, found=found, content=hash(text))


def _others(files: Sequence[Entry], notebooks: Sequence[Candidate]) -> list[Entry]:
    """All but the notebooks and the zips that they came in."""
    ways = {
        (each.order, each.file.parts[:depth])
        for each in notebooks
        for depth in range(1, len(each.file.parts) + 1)
    }
    return [file for file in files if (file.attempt, file.parts) not in ways]


def _kept(
    pile: Pile,
    notebooks: Sequence[str],
    graded: Sequence[Candidate],
    candidates: Sequence[Candidate],
    others: Sequence[Entry],
) -> Kept:
    if not graded:
        files = sorted([*others, *(each.file for each in candidates)], key=lambda file: file.attempt)
        kept = keep([_set_apart(file) for file in files], (), (), is_lms=False)
        reasons = [(file.shown, file.fault.removeprefix("is ") or "not a notebook") for file in others]
        return Kept(kept.files, [Unmatched(*each) for each in reasons])
    attempts = {each.order for each in graded}
    own = [each.file for each in candidates if each not in graded and each.order in attempts]
    files = sorted([*others, *own], key=lambda file: file.attempt)
    taken = [f"{name}.ipynb" for name in notebooks]
    return keep(files, graded[0].file.parts[:-1], taken, is_lms=pile.lms is not None)


def _set_apart(file: Entry) -> Entry:
    return file if file.parts[0] == _UNREADABLE else replace(file, parts=(_UNREADABLE, *file.parts))


def _passed_over(candidate: Candidate) -> Unmatched:
    reason = candidate.flaw.removeprefix(f"{candidate.name} ").removeprefix("is ")
    return Unmatched(candidate.file.shown, reason or "another version takes its place")


def _doubts(pile: Pile, assignment: str, graded: Sequence[Candidate], used: Sequence[Entry]) -> list[Note]:
    notes = []
    for each in graded:
        if each.found and each.found.resembles and not pile.is_filed:
            text = (
                f"{each.name} was graded as {assignment}, but its text is closer to {each.found.resembles}."
            )
            notes.append(Note(text, review=True, kind="assignment"))
    if later := [file.name for file in used if graded and all(file.attempt > each.order for each in graded)]:
        text = f"{later[0]} came in a later attempt than the notebook, so that attempt's time counts."
        notes.append(Note(text, kind="versions"))
    return notes


def _time(pile: Pile, attempt: Attempt, zone: str) -> tuple[datetime | None, str]:
    """When it was handed in, or else why the time that it came with is of no use."""
    try:
        if pile.timestamp:
            return _read_timestamp(pile.timestamp, zone), ""
        if attempt.clock is None:
            return None, ""
        with suppress(UsageError):  # An LMS has abbreviations of its own, such as MEZ.
            return to_utc(attempt.clock, attempt.zone, zone), ""
        return to_utc(attempt.clock, "", zone), ""
    except UsageError as error:
        return None, f"The time of submission cannot be used: {error}"


def _read_timestamp(file: Entry, zone: str) -> datetime:
    """nbgrader writes 2026-01-30 20:30:10.123456 PST, and takes a time without a zone as UTC."""
    text = file.path.read_text(encoding="utf-8-sig", errors="replace").strip()[:100] if file.path else ""
    clock, named = split_zone(text)
    try:
        moment = datetime.fromisoformat(clock)
        if moment.tzinfo:
            return moment.astimezone(UTC).replace(tzinfo=None)
    except (ValueError, OverflowError):
        raise UsageError(f"{TIMESTAMP} holds {text[:60]!r}. Give the time with --times.") from None
    return to_utc(moment, named or "UTC", zone)

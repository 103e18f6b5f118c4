"""A download, turned into one submission for each student."""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from nbformat import NotebookNode

from grader.course.exchange import COLLECTED
from grader.errors import UsageError
from grader.messages import Message, tr
from grader.notebook.names import stem_of
from grader.notebook.notes import Note, Unreadable
from grader.notebook.reading import parse
from grader.notebook.recognition import Released, catalogue, recognise
from grader.submissions import wordings
from grader.submissions.archives import FoundFile, is_garbled, list_source, open_archives, top_names
from grader.submissions.attempts import Candidate, choose, without_copies
from grader.submissions.labels import ReadLabels
from grader.submissions.layouts import (
    TIMESTAMP,
    Expected,
    Pile,
    SentFiles,
    filed_pile,
    looks_like_work,
    sort_by_student,
)
from grader.submissions.model import Collected, Submission, Unmatched, Upload
from grader.submissions.own_files import Kept, keep
from grader.submissions.zones import BadTime, split_zone, to_utc

Releases = Mapping[str, Mapping[str, NotebookNode]]  # The released notebooks, by assignment and name.

_BOOKKEEPING = {TIMESTAMP, COLLECTED, "grader-intake.json", "submission_secret.txt"}
_EXPORT = re.compile(r"(?i).*\.(pdf|docx?|odt|rtf|pages|pptx?|html?|py|rar|7z)")  # as in hw.ipynb - Colab.pdf
_UNREADABLE = "unreadable"  # Where work that cannot be graded is kept for the marker.
_COPYING = timedelta(minutes=10)  # Allows for a slow copy into the exchange, and for clocks that differ.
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
) -> Collected:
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
    if any(is_garbled(pile.given_as) for pile in piles):
        raise UsageError(
            tr(
                "The names in {file} are in an encoding other than UTF-8, as in a zip made on Chinese "
                "Windows, so they do not show whose work is whose. Unpack it there, and give the folder.",
                file=source.name,
            )
        )
    examined = [_examine_pile(pile, assignment, course, workspace, zone) for pile in piles]
    if not any(pile.is_filed for pile in piles):
        _refuse_another_assignment(examined, source, assignment)
    unmatched += [file for pile in examined for file in pile.ungraded]
    unmatched.sort(key=lambda stray: stray.file)
    submissions = []
    for pile, found in zip(piles, examined, strict=True):
        pasts = [pile.before(attempt) for attempt in range(1, len(pile.attempts))]
        earlier = [_examine_pile(past, assignment, course, workspace, zone).submission for past in pasts]
        submissions.append(
            replace(found.submission, earlier=tuple(past for past in earlier if past.timestamp))
        )
    return Collected(tuple(submissions), tuple(unmatched))


def collect_one(source: Path, assignment: str, releases: Releases, workspace: Path) -> Submission:
    """A file, folder or zip that is all one student's work. The caller says whose."""
    pile = Pile("", (SentFiles(tuple(list_source(source, workspace))),))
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
    submission = _examine_pile(pile, assignment, course, workspace, zone).submission
    with suppress(OSError, ValueError, LookupError, TypeError):  # Not every folder came from the exchange.
        return _as_collected(submission, json.loads((folder / COLLECTED).read_bytes()))
    return submission


def _as_collected(submission: Submission, seen: Mapping[str, str]) -> Submission:
    """Students write their own name and time into the exchange. `seen` is what its file system said."""
    doubts = []
    if seen.get("owner"):
        doubts.append(Note(wordings.WRONG_OWNER(owner=seen["owner"]), True, "owner", private=True))
    if seen.get("error"):
        doubts.append(Note(wordings.NOT_COLLECTED(cause=seen["error"]), True, "collected", private=True))
    claimed = submission.timestamp
    if claimed and "changed" not in seen:
        submission = replace(submission, time_doubt=wordings.NOT_IN_EXCHANGE())
    elif claimed and abs((changed := datetime.fromisoformat(seen["changed"])) - claimed) > _COPYING:
        times = {"claimed": f"{claimed:%Y-%m-%d %H:%M}", "changed": f"{changed:%Y-%m-%d %H:%M}"}
        submission = replace(submission, time_doubt=wordings.CHANGED_LATER(**times))
    return replace(submission, notes=(*submission.notes, *doubts))


def catalogue_for(releases: Releases, assignment: str) -> list[Released]:
    if not releases.get(assignment):
        raise UsageError(
            tr("{name} has no released notebook. Run `grader release {name}` first.", name=assignment)
        )
    return catalogue(releases)


def _download_among(entries: Sequence[FoundFile], read_labels: ReadLabels) -> Path | None:
    """The LMS's zip, where the source is only the folder that it was saved in."""
    work = [entry for entry in entries if looks_like_work(entry.name)]
    if len(work) != 1 or work[0].path is None or read_labels(dict.fromkeys(work[0].parts)):
        return None
    return work[0].path if read_labels(dict.fromkeys(top_names(work[0].path))) else None


def _refuse_another_assignment(examined: Sequence[_Examined], source: Path, assignment: str) -> None:
    others = Counter(pile.meant_for for pile in examined if pile.meant_for is not None)
    own = sum(bool(pile.submission.notebooks) for pile in examined)
    ((other, count),) = others.most_common(1) or [("", 0)]
    values = {"file": source.name, "assignment": assignment, "count": count, "total": len(examined)}
    if count > own and other:
        raise UsageError(
            tr(
                "{file} is work on {other}, not {assignment} ({count} of {total} submissions). "
                "Nothing was stored. Did you mean `grader grade {other}`?",
                other=other,
                **values,
            )
        )
    if count > max(own, _FEW):
        raise UsageError(
            tr(
                "{file} holds none of the exercises of {assignment} ({count} of {total} submissions). "
                "Nothing was stored. Is it the right download?",
                **values,
            )
        )


def _examine_pile(
    pile: Pile, assignment: str, course: Sequence[Released], workspace: Path, zone: str
) -> _Examined:
    notebooks = [released.notebook for released in course if released.assignment == assignment]
    files = [
        replace(file, attempt=order)
        for order, opened in enumerate(open_archives([sent.files for sent in pile.attempts], workspace))
        for file in opened
        if file.name not in _BOOKKEEPING
    ]
    found = [_examine(file, assignment, course) for file in files if _is_meant_as_notebook(file)]
    others = _others(files, found)
    candidates = without_copies(found)
    choice = choose(candidates, notebooks, others)
    graded = list(choice.graded.values())
    kept = _kept(pile, notebooks, graded, candidates, others)
    used = [*(notebook.file for notebook in graded), *kept.files.values()]
    last = pile.attempts[max(file.attempt for file in used) if graded else -1]
    timestamp, read_in, time_doubt = _time(pile, last, zone)
    submission = Submission(
        student=pile.student,
        name=pile.name,
        lms=pile.lms,
        late=last.late,
        in_time=last.in_time,
        timestamp=timestamp,
        notebooks={
            name: Upload(chosen.file.path, chosen.name)
            for name, chosen in choice.graded.items()
            if chosen.file.path
        },
        files={name: file.path for name, file in kept.files.items() if file.path},
        notes=(*choice.notes, *_doubts(pile, assignment, graded, used), *_garbled(kept, graded)),
        problem=choice.problem,
        delivered=tuple(file.shown for attempt in pile.attempts for file in attempt.files),
        sequence=pile.sequence,
        dated=max((file.dated for attempt in pile.attempts for file in attempt.files), default=0),
        time_doubt=time_doubt,
        read_in=read_in,
        named_by_file=pile.named_by_file,
    )
    reasons = {stray.file: stray for stray in kept.listed}
    reasons |= {other.file.shown: _passed_over(other) for other in candidates if other not in graded}
    foreign = [other.meant_for for other in candidates if other.flaw and not other.broken]
    return _Examined(submission, list(reasons.values()), None if graded else max(foreign, default=None))


def _is_meant_as_notebook(file: FoundFile) -> bool:
    is_named_so = looks_like_work(file.name) and not _EXPORT.fullmatch(file.name)
    return not file.is_opened and (is_named_so or file.notebook_inside())


def _examine(file: FoundFile, assignment: str, course: Sequence[Released]) -> Candidate:
    candidate = Candidate(file)
    if file.path is None:
        return replace(candidate, flaw=file.why_unusable(candidate.name), broken=True)
    try:
        cells = parse(file.path.read_bytes(), candidate.name)["cells"]
    except Unreadable as error:
        return replace(candidate, flaw=error.message, broken=True)
    found = recognise(cells, file.name, assignment, course)
    if found is None:
        return replace(candidate, flaw=wordings.NO_EXERCISES(file=candidate.name, assignment=assignment))
    if found.assignment != assignment:
        flaw = wordings.OTHER_ASSIGNMENT(file=candidate.name, other=found.assignment, assignment=assignment)
        return replace(candidate, flaw=flaw, meant_for=found.assignment)
    text = tuple(filter(None, (cell["source"].strip() for cell in cells)))
    return replace(candidate, found=found, content=hash(text))


def _others(files: Sequence[FoundFile], notebooks: Sequence[Candidate]) -> list[FoundFile]:
    """All but the notebooks and the zips that they came in."""
    ways = {
        (notebook.order, notebook.file.parts[:depth])
        for notebook in notebooks
        for depth in range(1, len(notebook.file.parts) + 1)
    }
    return [file for file in files if (file.attempt, file.parts) not in ways]


def _kept(
    pile: Pile,
    notebooks: Sequence[str],
    graded: Sequence[Candidate],
    candidates: Sequence[Candidate],
    others: Sequence[FoundFile],
) -> Kept:
    if not graded:
        files = sorted(
            [*others, *(candidate.file for candidate in candidates)], key=lambda file: file.attempt
        )
        kept = keep([_set_apart(file) for file in files], (), (), is_lms=False)
        plain = tr("It is not a notebook.")
        reasons = [Unmatched(file.shown, str(file.why_unusable(file.name) or plain)) for file in others]
        return Kept(kept.files, reasons)
    attempts = {notebook.order for notebook in graded}
    own = [other.file for other in candidates if other not in graded and other.order in attempts]
    files = sorted([*others, *own], key=lambda file: file.attempt)
    taken = [f"{name}.ipynb" for name in notebooks]
    return keep(files, graded[0].file.parts[:-1], taken, is_lms=pile.lms is not None)


def _set_apart(file: FoundFile) -> FoundFile:
    return file if file.parts[0] == _UNREADABLE else replace(file, parts=(_UNREADABLE, *file.parts))


def _passed_over(candidate: Candidate) -> Unmatched:
    return Unmatched(candidate.file.shown, str(candidate.flaw or tr("Another version takes its place.")))


def _doubts(
    pile: Pile, assignment: str, graded: Sequence[Candidate], used: Sequence[FoundFile]
) -> list[Note]:
    notes = []
    for notebook in graded:
        if notebook.found and notebook.found.resembles and not pile.is_filed:
            said = wordings.RESEMBLES(
                file=notebook.name, assignment=assignment, other=notebook.found.resembles
            )
            notes.append(Note(said, review=True, kind="assignment"))
    if graded and (later := [file for file in used if file.attempt > max(own.order for own in graded)]):
        notes.append(Note(wordings.LATER_FILE(file=later[0].name), kind="versions"))
    return notes


def _garbled(kept: Kept, graded: Sequence[Candidate]) -> list[Note]:
    """A file whose name is lost can cost points only if a notebook mentions its kind of file."""
    names = [name for name in kept.files if is_garbled(name)]
    texts = [notebook.file.path.read_bytes() for notebook in graded if names and notebook.file.path]
    needed = [name for name in names if any(Path(name).suffix.encode() in text for text in texts)]
    return [Note(wordings.ENCODING(file=name), bool(needed), "encoding") for name in (needed or names)[:1]]


def _time(pile: Pile, attempt: SentFiles, zone: str) -> tuple[datetime | None, str, Message | None]:
    """When it was handed in and any zone that was taken for it, or else why its time is of no use."""
    try:
        if pile.timestamp:
            return _read_timestamp(pile.timestamp, zone), "", None
        if attempt.clock is None:
            return None, "", None
        if attempt.zone:
            with suppress(BadTime):  # An LMS has abbreviations of its own, such as MEZ.
                return to_utc(attempt.clock, attempt.zone, zone), "", None
        return to_utc(attempt.clock, "", zone), zone, None
    except BadTime as error:
        return None, "", error.message


def _read_timestamp(file: FoundFile, zone: str) -> datetime:
    """nbgrader writes 2026-01-30 20:30:10.123456 PST, and takes a time without a zone as UTC."""
    text = file.path.read_text(encoding="utf-8-sig", errors="replace").strip()[:100] if file.path else ""
    clock, named = split_zone(text)
    try:
        moment = datetime.fromisoformat(clock)
        if moment.tzinfo:
            return moment.astimezone(UTC).replace(tzinfo=None)
    except (ValueError, OverflowError):
        raise BadTime(wordings.NOT_A_TIME(text=text[:60])) from None
    return to_utc(moment, named or "UTC", zone)

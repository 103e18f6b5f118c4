"""Of all that one student handed in, what is graded."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.messages import Message
from grader.notebook.names import bare_name, stem_of
from grader.notebook.notes import Note
from grader.notebook.recognition import Recognised
from grader.student.files import is_copy
from grader.submissions import wordings
from grader.submissions.archives import FoundFile


@dataclass(frozen=True)
class Candidate:
    """A file that is, or was meant to be, a notebook."""

    file: FoundFile
    found: Recognised | None = None  # set when it is one of this assignment's notebooks
    content: int = 0  # equal for files whose cells say the same
    flaw: Message | None = None  # otherwise, why not
    broken: bool = False
    meant_for: str = ""  # the other assignment whose notebook it is

    @property
    def order(self) -> int:
        return self.file.attempt

    @property
    def name(self) -> str:
        return "/".join(self.file.parts)


@dataclass(frozen=True)
class Choice:
    graded: dict[str, Candidate]
    notes: tuple[Note, ...] = ()
    problem: Message | None = None


def without_copies(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Leaves out the copies that our own tools put beside a notebook, where that notebook holds work."""
    copies = [candidate for candidate in candidates if is_copy(Path(candidate.name))]
    worked_on = {
        (candidate.order, candidate.found.notebook)
        for candidate in candidates
        if candidate.found and not candidate.found.blank and candidate not in copies
    }
    spare = [copy for copy in copies if copy.found and (copy.order, copy.found.notebook) in worked_on]
    return [candidate for candidate in candidates if candidate not in spare]


def choose(
    candidates: Sequence[Candidate], notebooks: Collection[str], others: Sequence[FoundFile]
) -> Choice:
    graded, notes = {}, []
    for notebook in notebooks:
        versions = [file for file in candidates if file.found and file.found.notebook == notebook]
        if versions:
            graded[notebook] = max(versions, key=_recency)
        if len(versions) > 1:
            notes.append(_about_versions(graded[notebook], versions))
    latest_first = sorted(candidates, key=lambda file: (-file.order, not file.broken))
    flawed = [(file, file.flaw) for file in latest_first if file.flaw]
    if not graded:
        return _unreadable(*([flaw for _, flaw in flawed[:3]] or [_no_notebook(others)]))
    for file, flaw in flawed:
        if earlier := _replaced_by(file, list(graded.values()), len(notebooks)):
            return _unreadable(flaw, wordings.EARLIER_READABLE(file=earlier.name))
    absent = [notebook for notebook in notebooks if notebook not in graded]
    oldest = min(file.order for file in graded.values())
    for file, flaw in flawed:
        superseded = file.order < oldest
        doubt = bool(absent) or (not superseded and (file.broken or file.order > oldest))
        if doubt or superseded or file.meant_for:  # Otherwise it is just a notebook of the student's own.
            notes += [
                Note(said, doubt, "ungraded file") for said in (flaw, wordings.NOT_GRADED(file=file.name))
            ]
    notes += [Note(wordings.ABSENT(file=f"{name}.ipynb"), kind="absent") for name in absent]
    return Choice(graded, tuple(notes))


def _unreadable(cause: Message, *more: Message) -> Choice:
    notes = [Note(message, kind="unreadable") for message in (*more, wordings.HAND_IN_AGAIN())]
    return Choice({}, tuple(notes), cause)


def _no_notebook(others: Sequence[FoundFile]) -> Message:
    names = [file.name for file in others[:3]]
    if len(others) > 3:
        names.append("…")
    return wordings.ONLY_OTHER_FILES(files=", ".join(names)) if names else wordings.NO_NOTEBOOK()


def _is_blank(candidate: Candidate) -> bool:
    return candidate.found is not None and candidate.found.blank


def _likeness(candidate: Candidate) -> float:
    return candidate.found.likeness if candidate.found else 0


def _recency(candidate: Candidate) -> tuple[int, bool, int, int, int, str]:
    """A key that puts the latest version last. Only `order` is knowledge; the rest is a guess."""
    suffix = stem_of(candidate.file.name).removeprefix(bare_name(candidate.file.name))
    copy = int(re.sub("[^0-9]", "", suffix) or 0)
    words = set(re.findall("[a-z]+", candidate.name.lower()))
    finality = ("final" in words) - bool(words & {"draft", "old", "backup", "copy", "scratch"})
    return candidate.order, not _is_blank(candidate), finality, copy, candidate.file.size, candidate.name


def _about_versions(chosen: Candidate, versions: Sequence[Candidate]) -> Note:
    values = {"count": len(versions), "file": chosen.name}
    rivals = [version for version in versions if version.content != chosen.content and not _is_blank(version)]
    if unordered := [rival.name for rival in rivals if rival.order == chosen.order]:
        return Note(wordings.UNORDERED(**values, others=", ".join(unordered)), True, "versions")
    if any(_is_blank(chosen) or 2 * _likeness(chosen) < _likeness(rival) for rival in rivals):
        return Note(wordings.EARLIER_HOLDS_MORE(**values), True, "versions")
    is_latest = any(version.order < chosen.order for version in versions)
    return Note((wordings.LATEST if is_latest else wordings.SAME)(**values), kind="versions")


def _replaced_by(flawed: Candidate, graded: Sequence[Candidate], expected: int) -> Candidate | None:
    """The readable notebook of which this broken file is a later attempt."""
    for readable in graded:
        same = expected == 1 or bare_name(readable.file.name) == bare_name(flawed.file.name)
        if flawed.broken and same and flawed.order > readable.order:
            return readable
    return None

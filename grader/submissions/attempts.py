"""Of all that one student handed in, what is graded."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.notebook.names import bare_name, stem_of
from grader.notebook.notes import Note
from grader.notebook.recognition import Recognised
from grader.student.files import is_copy
from grader.submissions.archives import Entry

AGAIN = "it must be handed in again"


@dataclass(frozen=True)
class Candidate:
    """A file that is, or was meant to be, a notebook."""

    file: Entry
    found: Recognised | None = None  # set when it is one of this assignment's notebooks
    content: int = 0  # equal for files whose cells say the same
    flaw: str = ""  # otherwise: a sentence, beginning with its name, that says why not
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
    problem: str | None = None


def without_copies(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Less the copies that our own tools leave beside a notebook, where that notebook holds work."""
    copies = [each for each in candidates if is_copy(Path(each.name))]
    worked_on = {
        (each.order, each.found.notebook)
        for each in candidates
        if each.found and not each.found.blank and each not in copies
    }
    spare = [each for each in copies if each.found and (each.order, each.found.notebook) in worked_on]
    return [each for each in candidates if each not in spare]


def choose(candidates: Sequence[Candidate], notebooks: Collection[str], others: Sequence[Entry]) -> Choice:
    graded, notes = {}, []
    for notebook in notebooks:
        versions = [each for each in candidates if each.found and each.found.notebook == notebook]
        if versions:
            graded[notebook] = max(versions, key=_recency)
            notes += _about_versions(graded[notebook], versions)
    flawed = sorted(
        (each for each in candidates if each.flaw), key=lambda each: (-each.order, not each.broken)
    )
    if not graded:
        return Choice({}, problem=_why_nothing(flawed, others))
    for each in flawed:
        if earlier := _replaced_by(each, list(graded.values()), len(notebooks)):
            kept = f"The earlier {earlier.name} is readable, but was not graded in its place"
            return Choice({}, problem=f"{each.flaw}; {AGAIN}. {kept}.")
    absent = [notebook for notebook in notebooks if notebook not in graded]
    oldest = min(each.order for each in graded.values())
    for each in flawed:
        superseded = each.order < oldest
        doubt = bool(absent) or (not superseded and (each.broken or each.order > oldest))
        if doubt or superseded or each.meant_for:  # Otherwise it is just a notebook of the student's own.
            notes.append(Note(f"{each.flaw}, so it was not graded.", doubt, "ungraded file"))
    notes += [Note(f"{name}.ipynb is not among the files handed in.", kind="absent") for name in absent]
    return Choice(graded, tuple(notes))


def _is_blank(candidate: Candidate) -> bool:
    return candidate.found is not None and candidate.found.blank


def _likeness(candidate: Candidate) -> float:
    return candidate.found.likeness if candidate.found else 0


def _recency(candidate: Candidate) -> tuple[int, bool, int, int, int, str]:
    """Only `order` is knowledge; the rest is a guess."""
    suffix = stem_of(candidate.file.name).removeprefix(bare_name(candidate.file.name))
    copy = int(re.sub("[^0-9]", "", suffix) or 0)
    words = set(re.findall("[a-z]+", candidate.name.lower()))
    finality = ("final" in words) - bool(words & {"draft", "old", "backup", "copy", "scratch"})
    return candidate.order, not _is_blank(candidate), finality, copy, candidate.file.size, candidate.name


def _about_versions(chosen: Candidate, versions: Sequence[Candidate]) -> list[Note]:
    if len(versions) == 1:
        return []
    count = f"{len(versions)} versions of the notebook were handed in"
    rivals = [each for each in versions if each.content != chosen.content and not _is_blank(each)]
    if unordered := [each.name for each in rivals if each.order == chosen.order]:
        doubt = f"nothing shows which is the latest; graded {chosen.name}, not {', '.join(unordered)}"
        return [Note(f"{count}, and {doubt}.", True, "versions")]
    if any(_is_blank(chosen) or 2 * _likeness(chosen) < _likeness(each) for each in rivals):
        doubt = f"graded the latest, {chosen.name}, but an earlier one holds more"
        return [Note(f"{count}; {doubt}.", True, "versions")]
    if any(each.order < chosen.order for each in versions):
        return [Note(f"{count}; graded the latest, {chosen.name}.", kind="versions")]
    return [Note(f"{count}; graded {chosen.name}, as the rest are the same or blank.", kind="versions")]


def _replaced_by(flawed: Candidate, graded: Sequence[Candidate], expected: int) -> Candidate | None:
    """The readable notebook of which this broken file is a later attempt."""
    for each in graded:
        same = expected == 1 or bare_name(each.file.name) == bare_name(flawed.file.name)
        if flawed.broken and same and flawed.order > each.order:
            return each
    return None


def _why_nothing(flawed: Sequence[Candidate], others: Sequence[Entry]) -> str:
    if flawed:
        cure = AGAIN if flawed[0].broken else "the right notebook must be handed in"
        return f"{'; '.join(each.flaw for each in flawed[:3])}; {cure}."
    names = ", ".join(file.name for file in others[:3]) + (" and more" if len(others) > 3 else "")
    only = f", only {names}" if others else ""
    return f"No notebook was handed in{only}; the .ipynb file itself is needed, alone or in a zip."

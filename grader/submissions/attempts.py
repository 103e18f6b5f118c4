"""Of all that one student handed in, what is graded."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from grader.notebook.notes import Note
from grader.notebook.recognition import Recognised
from grader.submissions.archives import Entry
from grader.submissions.labels import bare_name, stem_of

AGAIN = "it must be handed in again"


@dataclass(frozen=True)
class Candidate:
    """A file that is, or was meant to be, a notebook."""

    file: Entry
    order: int
    late: bool
    found: Recognised | None = None  # set when it is one of this assignment's notebooks
    content: int = 0  # equal for files whose cells say the same
    flaw: str = ""  # otherwise: a sentence, beginning with its name, that says why not
    broken: bool = False

    @property
    def name(self) -> str:
        return "/".join(self.file.parts)


@dataclass(frozen=True)
class Choice:
    graded: dict[str, Candidate]
    notes: tuple[Note, ...] = ()
    problem: str | None = None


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
        notes.append(Note(f"{each.flaw}, so it was not graded.", review=doubt))
    notes += [Note(f"{notebook}.ipynb is not among the files handed in.") for notebook in absent]
    return Choice(graded, tuple(notes))


def _is_blank(candidate: Candidate) -> bool:
    return candidate.found is not None and candidate.found.blank


def _likeness(candidate: Candidate) -> float:
    return candidate.found.likeness if candidate.found else 0


def _recency(candidate: Candidate) -> tuple[int, bool, int, int, str]:
    """Only `order` is knowledge; the rest is a guess."""
    suffix = stem_of(candidate.file.name).removeprefix(bare_name(candidate.file.name))
    copy = int(re.sub("[^0-9]", "", suffix) or 0)
    return candidate.order, not _is_blank(candidate), copy, candidate.file.size, candidate.name


def _about_versions(chosen: Candidate, versions: Sequence[Candidate]) -> list[Note]:
    if len(versions) == 1:
        return []
    count = f"{len(versions)} versions of the notebook were handed in"
    rivals = [each for each in versions if each.content != chosen.content and not _is_blank(each)]
    if unordered := [each.name for each in rivals if each.order == chosen.order]:
        doubt = f"nothing shows which is the latest; graded {chosen.name}, not {', '.join(unordered)}"
        return [Note(f"{count}, and {doubt}.", review=True)]
    if any(_is_blank(chosen) or 2 * _likeness(chosen) < _likeness(each) for each in rivals):
        return [
            Note(f"{count}; graded the latest, {chosen.name}, but an earlier one holds more.", review=True)
        ]
    if any(each.order < chosen.order for each in versions):
        return [Note(f"{count}; graded the latest, {chosen.name}.")]
    return [Note(f"{count}; graded {chosen.name}, as the rest are the same or blank.")]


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

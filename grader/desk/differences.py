"""Two versions of a notebook side by side: what repair changed, and how hand-ins differ."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from grader.course.folder import Course
from grader.messages import tr
from grader.notebook.cells import DEFINITION, RawCell, grade_id_of, grading, is_answer
from grader.notebook.markup import typed_source
from grader.notebook.notes import Unreadable
from grader.notebook.reading import parse
from grader.pages.similarity import Passage
from grader.pages.stored import graded_cells, stored
from grader.record.facts import HandIn
from grader.record.grades import StudentGrade

MAX_LINES = 400  # Of one side of one passage.
MAX_VERSIONS = 10


@dataclass(frozen=True)
class Comparison:
    title: str
    sides: tuple[str, str]
    passages: Sequence[Passage]


def comparisons(course: Course, grade: StudentGrade) -> Iterator[Comparison]:
    """The right side is always the one that counts."""
    counted = grade.hand_in
    numbered = list(enumerate(grade.hand_ins, 1))
    ours = next(number for number, hand_in in numbered if hand_in.key == counted.key)
    for number, other in numbered[-MAX_VERSIONS:]:
        if other.work != counted.work and other.notebooks and counted.notebooks:
            sides = tr("Hand-in {number}", number=number), tr("Hand-in {number}, which counts", number=ours)
            passages = differences(_handed_in(course, other), _handed_in(course, counted))
            yield Comparison(tr("Hand-ins {one} and {other}", one=number, other=ours), sides, passages)
    for name in [name for name in counted.files if name.lower().endswith(".ipynb")][:MAX_VERSIONS]:
        if cells := _cells(course, name, counted.files[name]):
            passages = differences(cells, _handed_in(course, counted))
            yield Comparison(
                tr("Another notebook: {name}", name=name), (name, tr("The one that was graded")), passages
            )
    if grade.run and grade.run.notes:
        graded = [cell for name in sorted(counted.notebooks) for cell in graded_cells(course, grade, name)]
        handed_in = _handed_in(course, counted)
        if versions := list(_versions(handed_in, graded)):
            yield Comparison(
                tr("Answers in more than one cell"), (tr("One of the cells"), tr("What was graded")), versions
            )
        shown = {passage.title for passage in versions}
        if passages := [change for change in differences(handed_in, graded) if change.title not in shown]:
            yield Comparison(tr("What was repaired"), (tr("As handed in"), tr("As graded")), passages)


def differences(left: Sequence[RawCell], right: Sequence[RawCell]) -> list[Passage]:
    """Tests are left out, since grading puts their hidden parts back."""
    sides = [[cell for cell in side if _is_compared(cell)] for side in (left, right)]
    old, new = ([typed_source(cell).strip() for cell in side] for side in sides)
    passages = []
    for change, start, end, new_start, new_end in SequenceMatcher(None, old, new, False).get_opcodes():
        if change != "equal":
            ours, theirs = sides[0][start:end], sides[1][new_start:new_end]
            passages.append(_passage(ours or _akin(theirs, sides[0]), theirs or _akin(ours, sides[1])))
    return passages


def _versions(handed_in: Sequence[RawCell], graded: Sequence[RawCell]) -> Iterator[Passage]:
    for answer in (cell for cell in graded if is_answer(cell)):
        if len(cells := _akin([answer], handed_in)) > 1:
            others = [cell for cell in cells if typed_source(cell).strip() != typed_source(answer).strip()]
            yield from (_passage([cell], [answer]) for cell in others[:MAX_VERSIONS])


def _is_compared(cell: RawCell) -> bool:
    role = grading(cell)
    is_teachers = (role.get("grade") or role.get("task")) and not role.get("solution")
    return bool(typed_source(cell).strip()) and not is_teachers


def _akin(cells: Sequence[RawCell], among: Sequence[RawCell]) -> list[RawCell]:
    """A cell with nothing across from it may be another version of an answer. That is shown beside it."""
    names = {name for cell in cells for name in _names(cell)}
    return [cell for cell in among if names & _names(cell)]


def _names(cell: RawCell) -> set[str]:
    return {grade_id_of(cell), *DEFINITION.findall(typed_source(cell))} - {""}


def _passage(left: Sequence[RawCell], right: Sequence[RawCell]) -> Passage:
    old, new = _lines(left), _lines(right)
    blocks = SequenceMatcher(None, old, new, False).get_matching_blocks()
    same = [{block[side] + step for block in blocks for step in range(block.size)} for side in (0, 1)]
    return Passage(
        title=", ".join(dict.fromkeys(filter(None, map(grade_id_of, [*left, *right])))),
        is_code=any(cell["cell_type"] == "code" for cell in [*left, *right]),
        texts=("\n".join(old), "\n".join(new)),
        lines=(frozenset(range(len(old))) - same[0], frozenset(range(len(new))) - same[1]),
    )


def _lines(cells: Sequence[RawCell]) -> list[str]:
    lines = "\n\n".join(typed_source(cell).strip("\n") for cell in cells).splitlines()
    if len(lines) <= MAX_LINES:
        return lines
    return [*lines[:MAX_LINES], tr("[{count:,} more lines]", count=len(lines) - MAX_LINES)]


def _handed_in(course: Course, hand_in: HandIn) -> list[RawCell]:
    return [
        cell for name, digest in sorted(hand_in.notebooks.items()) for cell in _cells(course, name, digest)
    ]


def _cells(course: Course, name: str, digest: str) -> list[RawCell]:
    try:
        return list(parse(stored(course, name, digest), name)["cells"])
    except Unreadable:
        return []

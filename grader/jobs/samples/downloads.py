"""A class of sample students, written as Canvas would hand it to the teacher."""

import codecs
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from nbformat import NotebookNode

from grader.files import zipped
from grader.jobs.samples.damage import RECOVERABLE, UNREADABLE

Files = tuple[tuple[str, bytes], ...]

_FIRST_ID = 4400
_FIRST_ATTACHMENT = 910_000


@dataclass(frozen=True)
class SampleStudent:
    student: str  # the LMS's numeric id
    name: str
    files: Files  # name and content, earliest first
    late: bool = False
    twin: int | None = None  # which of the undamaged notebooks it must score as; None if unreadable
    damage: tuple[str, ...] = ()


def _with_litter(stem: str, work: bytes, blank: bytes) -> Files:
    members = {
        f"homework/{stem}.ipynb": work,
        f"homework/.ipynb_checkpoints/{stem}-checkpoint.ipynb": blank,
        "homework/.DS_Store": b"\x00\x00\x00\x01Bud1",
        f"__MACOSX/homework/._{stem}.ipynb": b"\x00\x05\x16\x07",
    }
    return (("homework.zip", zipped(members.items())),)


# Each takes the notebook's name, the student's work and the blank notebook. None may change a score.
MESS: Mapping[str, Callable[[str, bytes, bytes], Files]] = {
    "renamed": lambda stem, work, blank: (("hw_1_2 (1).ipynb", work),),
    "saved as .ipynb.json": lambda stem, work, blank: ((f"{stem}.ipynb.json", work),),
    "zipped twice": lambda stem, work, blank: (
        ("upload.zip", zipped([("inner.zip", zipped([(f"{stem}.ipynb", work)]))])),
    ),
    "litter": _with_litter,
    "Chinese file name": lambda stem, work, blank: (("线性回归作业.ipynb", work),),
    "byte-order mark": lambda stem, work, blank: ((f"{stem}.ipynb", codecs.BOM_UTF8 + work),),
    "several attempts": lambda stem, work, blank: ((f"{stem}.ipynb", blank), (f"{stem}-1.ipynb", work)),
    "with an essay": lambda stem, work, blank: ((f"{stem}.ipynb", work), ("essay.docx", zipped([]))),
}


def serialised(notebook: NotebookNode) -> bytes:
    """Not by nbformat, which would mend or refuse a damaged notebook."""
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode()


def sample_class(
    stem: str, blank: NotebookNode, works: Sequence[NotebookNode], size: int, seed: int = 0
) -> list[SampleStudent]:
    """`size` students who take turns at handing in `works`, filled-in copies of the notebook `stem`.

    Every second student has one kind of damage, the kinds in turn: 58 students show them all. After that
    they also make three more recoverable edits. Every seventh is late.
    """
    rng = Random(seed)
    kinds = [*RECOVERABLE, *MESS, *UNREADABLE]
    blank_file = serialised(blank)
    students = []
    for number in range(1, size + 1):
        lap, turn = divmod(number // 2 - 1, len(kinds))
        damage = [] if number % 2 else [*rng.sample(list(RECOVERABLE), 3 if lap else 0), kinds[turn]]
        twin = rng.randrange(len(works)) if number > len(works) else number - 1
        name = f"样本 {number:03}" if number % 10 == 0 else f"Sample {number:03}"
        files = _files(stem, works[twin], blank_file, damage, rng)
        readable = UNREADABLE.keys().isdisjoint(damage)
        students.append(
            SampleStudent(
                str(_FIRST_ID + number),
                name,
                files,
                number % 7 == 0,
                twin if readable else None,
                tuple(damage),
            )
        )
    return students


def write_canvas_zip(path: Path, students: Iterable[SampleStudent]) -> None:
    def members() -> Iterator[tuple[str, bytes]]:
        attachment = _FIRST_ATTACHMENT
        for student in students:
            prefix = re.sub(r"\W", "", student.name.lower()) + ("_LATE" if student.late else "")
            for name, content in student.files:
                attachment += 1
                yield f"{prefix}_{student.student}_{attachment}_{name}", content

    path.write_bytes(zipped(members()))


def _files(stem: str, work: NotebookNode, blank: bytes, damage: Sequence[str], rng: Random) -> Files:
    for kind in damage:
        if kind in RECOVERABLE:
            work = RECOVERABLE[kind](work, rng)
    content = serialised(work)
    for kind in damage:
        if kind in MESS:
            return MESS[kind](stem, content, blank)
        if kind in UNREADABLE:
            content = UNREADABLE[kind](content)
    return ((f"{stem}.ipynb", content),)

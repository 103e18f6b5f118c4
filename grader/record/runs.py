"""From a hand-in to the engine's task, and from a result to a run: ours, or one found in autograded/."""

import hmac
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from nbformat import NotebookNode

from grader.course.folder import Course
from grader.course.migration import files_before_migration
from grader.course.release import AssignmentSource
from grader.course.spec import make_spec, make_task
from grader.engine.answers import read_answers
from grader.engine.results import Cell, CellResult, Graded
from grader.engine.spec import GradingSpec, Task
from grader.files import sha256
from grader.notebook.cells import grading, is_given, is_test
from grader.notebook.notes import Note, Unreadable
from grader.notebook.reading import read_notebooks
from grader.record import wordings
from grader.record.facts import UNTOUCHED, HandIn, Run
from grader.record.questions import questions_in, wordings_in
from grader.record.rearranged import rearranged
from grader.record.stored import store_of
from grader.submissions.store import Lost


@dataclass(frozen=True)
class Runs:
    course: Course
    source: AssignmentSource
    hidden: tuple[Path, ...] = ()  # From the kernels.

    @cached_property
    def spec(self) -> GradingSpec:
        return make_spec(self.course, self.source, self.hidden, self.key)

    @cached_property
    def engine(self) -> str:
        """With other code or other seeds, `grade` runs everyone again."""
        return sha256(self.spec.code.encode() + self.key)

    @cached_property
    def key(self) -> bytes:
        """The checks' seeds derive from it, so the class, the solution and a regrade get the same inputs."""
        return hmac.digest(self.course.secret(), f"{self.source.assignment}/".encode(), "sha256")

    def task(self, student: str, hand_in: HandIn) -> Task:
        store = store_of(self.course)
        notebooks, files = store.get(hand_in.notebooks), store.get(hand_in.files)
        elsewhere, _ = rearranged(self.source.notebooks, self._notebooks_of(hand_in))
        orphans = [notebooks.pop(name) for name in self._orphans(hand_in)]
        for name in self.source.notebooks.keys() - notebooks.keys():
            if f"{name}.ipynb" in files:  # It was added to the assignment after it was handed in.
                notebooks[name] = files.pop(f"{name}.ipynb")
            elif name in elsewhere:
                notebooks[name] = elsewhere[name]
            elif len(orphans) == 1:  # The teacher has renamed or split it.
                notebooks[name] = orphans[0]
        return make_task(self.course, self.source, student, self.key, notebooks, files)

    def run(self, hand_in: HandIn, graded: Graded, engine: str = "") -> Run:
        notes = list(graded.notes)
        with suppress(Lost):
            notes += rearranged(self.source.notebooks, self._notebooks_of(hand_in))[1]
        if (orphans := self._orphans(hand_in)) and len(hand_in.notebooks) > 1:
            gone = wordings.NOTEBOOK_GONE(notebooks=", ".join(orphans))
            notes.append(Note(gone, review=True, kind="notebooks", private=True))
        store = store_of(self.course)
        return Run(
            student=hand_in.student,
            work=hand_in.work,
            source=self.source.digest,
            engine=engine or self.engine,
            cells=graded.cells,
            notes=tuple(notes),
            answers=tuple((cell, answer or UNTOUCHED) for cell, answer in graded.answers.items()),
            wordings=self._wordings,
            notebooks={name: store.put(text.encode()) for name, text in graded.notebooks.items()},
        )

    def found_in(
        self,
        folder: Path,
        hand_in: HandIn,
        engine: str,
        cells: Sequence[CellResult],
        notes: Sequence[Note] = (),
    ) -> Run | None:
        """What another program made of this hand-in. Its source is empty if the assignment has changed."""
        try:
            notebooks = read_notebooks(folder)
            answers = read_answers(self.spec, self.task("", hand_in))
        except (ValueError, Unreadable):
            return None
        graded = [name for name in self.source.notebooks if name in notebooks or name in hand_in.notebooks]
        texts = {
            name: (folder / f"{name}.ipynb").read_bytes().decode() for name in graded if name in notebooks
        }
        run = self.run(hand_in, Graded("", tuple(cells), tuple(notes), texts, answers), engine)

        def has(given: Mapping[str, bytes]) -> bool:
            names = given.keys() - hand_in.files.keys()
            return all(
                (folder / name).is_file() and (folder / name).read_bytes() == given[name] for name in names
            )

        is_current = (
            {(cell.notebook, cell.grade_id) for cell in cells} >= self.source.tests.keys()
            and (has(self.source.files) or has(files_before_migration(self.course, self.source)))
            and all(
                name in notebooks and _given(notebooks[name]) == _given(self.source.with_hidden[name])
                for name in graded
            )
        )
        return run if is_current else replace(run, source="")

    @cached_property
    def _wordings(self) -> tuple[tuple[Cell, str], ...]:
        files = {
            f"{name}.ipynb": json.dumps(notebook).encode() for name, notebook in self.source.solutions.items()
        }
        written = {question.cell for question in questions_in(self.source) if question.kind == "written"}
        return tuple((cell, asked) for cell, asked in wordings_in(files).items() if cell in written)

    def _notebooks_of(self, hand_in: HandIn) -> dict[str, bytes]:
        """Nothing where there is only one notebook to hold the answers."""
        names = self.source.notebooks.keys()
        added = {name: digest for name in names if (digest := hand_in.files.get(f"{name}.ipynb"))}
        return store_of(self.course).get({**added, **hand_in.notebooks} if len(names) > 1 else {})

    def _orphans(self, hand_in: HandIn) -> list[str]:
        return sorted(hand_in.notebooks.keys() - self.source.notebooks.keys())


def _given(notebook: NotebookNode) -> dict[str, object]:
    """What the teacher's side of a graded notebook was: tests and locked code, and every cell's points."""
    return {
        role["grade_id"]: (
            cell.source.strip() if cell.cell_type == "code" and (is_test(cell) or is_given(cell)) else "",
            float(role.get("points") or 0),
        )
        for cell in notebook.cells
        if (role := grading(cell)).get("grade") or role.get("task") or is_given(cell)
    }

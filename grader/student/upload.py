"""The file to hand in, and its receipt. As a program it serves `hand_in()`, and prints JSON."""

import grader.quick_imports  # noqa: F401

# isort: split
import json
import re
import sys
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_output

from grader.engine.habits import without_setup
from grader.errors import UsageError
from grader.files import sha256, write_whole
from grader.messages import tr
from grader.notebook.cells import checked_name
from grader.runner import Outcome, Step
from grader.student import outputs
from grader.student.files import UPLOAD_FOLDER, read_notebook, speak_as
from grader.student.releases import cell_seconds_near
from grader.student.scorecard import Scorecard, as_text
from grader.student.validation import run_cells, score_notebook

RECEIPTS_FILE = "receipts.txt"
# A demonstration earns nothing, so it may take longer than a graded cell: a laptop can be slow.
_DEMO_PATIENCE = 4
_MOST_BYTES_SAVED = 5_000_000
_CHECKS_OTHERS = re.compile(r"^(if solved|progress)\(", re.MULTILINE)


class FileToUpload:
    """A notebook on its way to being handed in. `write` makes the file of the very text that was scored."""

    def __init__(self, source: Path, folder: Path | None = None, cell_seconds: float | None = None) -> None:
        self.file = _destination(source, folder or source.parent / UPLOAD_FOLDER)
        self._cell_seconds = cell_seconds or cell_seconds_near(source)
        self._notebook = read_notebook(source)
        self.card = score_notebook(source, self._cell_seconds)
        if not self.card.rows:
            raise UsageError(no_exercises(source))
        if _text(read_notebook(source)) != _text(self._notebook):
            raise UsageError(tr("{file} was changed while it was being scored. Try again.", file=source))
        current = outputs.are_current(self._notebook.cells)
        outputs.drop_what_is_live(self._notebook.cells)
        self._notebook.metadata.pop("widgets", None)  # Their kernel is gone.
        # A run also cuts overlong outputs short.
        self.needs_run = not current or len(json.dumps(self._notebook)) > _MOST_BYTES_SAVED

    def write(self) -> str:
        """Returns the receipt. The marker sees this very code's figures, whether saved or drawn afresh."""
        if self.needs_run:
            _run(self._notebook, self.card, self._cell_seconds)
        data = json.dumps(self._notebook, indent=1).encode()
        when = datetime.now().astimezone().isoformat(" ", "seconds")
        score = f"score {self.card.score:g} of {self.card.points:g}"
        try:
            self.file.parent.mkdir(parents=True, exist_ok=True)
            # Added to, never replaced: an earlier upload may be the one that counts.
            with (self.file.parent / RECEIPTS_FILE).open("a", encoding="utf-8") as receipts:
                write_whole(self.file, data)
                receipts.write(f"{sha256(data)}  {self.file.name}  {when}  {score}\n")
        except OSError as error:
            raise UsageError(tr("{file} cannot be written: {error}", file=self.file, error=error)) from error
        return sha256(data)


def no_exercises(file: Path) -> str:
    return tr("{file} has no exercise or test cell to check. Is it the right notebook?", file=file)


def _destination(notebook: Path, folder: Path) -> Path:
    file = folder / notebook.name
    if file.resolve() == notebook.resolve():
        raise UsageError(
            tr("The file to upload would replace {file}. Name another folder with --to.", file=notebook)
        )
    if file.exists() and folder.name != UPLOAD_FOLDER and not (folder / RECEIPTS_FILE).exists():
        raise UsageError(
            tr(
                "{file} exists, and `grader submit` did not write it. Name another folder with --to.",
                file=file,
            )
        )
    return file


def _text(notebook: NotebookNode) -> list[str]:
    return [cell.source for cell in notebook.cells]


def _run(notebook: NotebookNode, card: Scorecard, cell_seconds: float) -> None:
    cells = [cell for cell in outputs.code_cells(notebook.cells) if not outputs.hands_in(cell)]
    endless = [row.name for row in card.rows if row.stopped]
    steps = [_step(cell, endless) for cell in cells]
    outcomes = run_cells(card.file, steps, cell_seconds * _DEMO_PATIENCE)
    for count, (cell, outcome) in enumerate(zip(cells, outcomes, strict=True), 1):
        cell.execution_count, cell.outputs = count, _outputs(outcome, count)
    outputs.drop_what_is_live(notebook.cells)


def _step(cell: NotebookNode, endless: Sequence[str]) -> Step:
    """Each cell that may check an endless answer again would sit out the time limit again."""
    if checked_name(cell.source) in endless or (endless and _CHECKS_OTHERS.search(cell.source)):
        notice = tr("Not run, because {exercises} does not finish.", exercises=", ".join(endless))
        return Step(f"print({notice!r})", replay=False)
    return Step(without_setup(cell.source, ""), replay=not checked_name(cell.source))


def _outputs(outcome: Outcome, count: int) -> list[NotebookNode]:
    shown = [from_dict(output) for output in outcome.outputs]
    for output in shown:
        if "execution_count" in output:
            output.execution_count = count
    if outcome.was_stopped:
        shown.append(new_output("error", ename="Stopped", evalue=outcome.reason, traceback=[outcome.reason]))
    return shown


def _serve_hand_in(notebook: Path) -> None:
    try:
        upload = FileToUpload(notebook)
        receipt = upload.write()
    except UsageError as error:
        sys.exit(" ".join(str(error).split()))
    print(json.dumps({"score": as_text(upload.card), "file": str(upload.file.resolve()), "receipt": receipt}))


if __name__ == "__main__":
    speak_as(Path(sys.argv[1]))
    _serve_hand_in(Path(sys.argv[1]))

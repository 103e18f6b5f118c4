"""The file to hand in, and its receipt."""

import hashlib
import json
import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_output

from grader.errors import UsageError
from grader.notebook.cells import checked_name
from grader.student.files import read_notebook
from grader.student.kernel import Outcome, Step, run_steps
from grader.student.scorecard import Scorecard

RECEIPTS_FILE = "receipts.txt"
# A demonstration earns nothing, so it may take longer than a graded cell: a laptop can be slow.
_DEMO_PATIENCE = 4
_CHECKS_OTHERS = re.compile(r"^(if solved|progress)\(", re.MULTILINE)


def destination(notebook: Path, folder: Path) -> Path:
    file = folder / notebook.name
    if file.resolve() == notebook.resolve():
        raise UsageError(f"The file to upload would replace {notebook}. Name another folder with --to.")
    if file.exists() and not (folder / RECEIPTS_FILE).exists():
        raise UsageError(
            f"{file} exists, and `grader submit` did not write it. Name another folder with --to."
        )
    return file


def write_upload(card: Scorecard, file: Path, cell_seconds: float) -> str:
    """Returns the receipt. The demonstrations run too, so that the marker sees this very code's figures."""
    notebook = read_notebook(card.file)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    endless = [mark.name for mark in card.marks if mark.stopped]
    steps = [_step(cell, endless) for cell in cells]
    outcomes = run_steps(steps, card.file.parent, cell_seconds * _DEMO_PATIENCE)
    for count, (cell, outcome) in enumerate(zip(cells, outcomes, strict=True), 1):
        cell.execution_count, cell.outputs = count, _outputs(outcome, count)
    notebook.metadata.pop("widgets", None)  # Their kernel is gone; each slider leaves its picture.
    data = json.dumps(notebook, indent=1).encode()
    receipt = hashlib.sha256(data).hexdigest()
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(data)
    # Added to, never replaced: an earlier upload may be the one that counts.
    with (file.parent / RECEIPTS_FILE).open("a", encoding="utf-8") as receipts:
        when = datetime.now().astimezone().isoformat(" ", "seconds")
        receipts.write(f"{receipt}  {file.name}  {when}  score {card.score:g} of {card.points:g}\n")
    return receipt


def _step(cell: NotebookNode, endless: Sequence[str]) -> Step:
    """Each cell that may check an endless answer again would sit out the time limit again."""
    if checked_name(cell.source) in endless or (endless and _CHECKS_OTHERS.search(cell.source)):
        notice = f"Not run, because {', '.join(endless)} does not finish."
        return Step(f"print({notice!r})", replay=False)
    return Step(cell.source, replay=not checked_name(cell.source))


def _outputs(outcome: Outcome, count: int) -> list[NotebookNode]:
    outputs = list(outcome.outputs)
    for output in outputs:
        output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
        if "execution_count" in output:
            output.execution_count = count
    if outcome.stopped:
        outputs.append(
            new_output("error", ename="Stopped", evalue=outcome.stopped, traceback=[outcome.stopped])
        )
    return outputs

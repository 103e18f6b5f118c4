"""On notebooks with plain test cells, whose kernels start without torch."""

import base64
import hashlib
import json
import re
from dataclasses import replace

import nbformat
import pytest
from jupyter_client.manager import start_new_kernel
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook, new_output

from grader.cli.learner import submit
from grader.errors import UsageError
from grader.student import outputs
from grader.student.scorecard import ExerciseScore
from grader.student.upload import FileToUpload

HAND_IN = "from grader.student import hand_in\n\nhand_in()"
COUNTS_ITS_RUNS = "with open('runs.txt', 'a') as runs:\n    runs.write('.')\nprint('figure of', x)"


def graded(source, name="t"):
    grading = {"grade": True, "grade_id": name, "points": 1, "solution": False, "locked": True}
    return new_code_cell(source, metadata={"nbgrader": grading})


def demo(source):
    return new_code_cell(source, metadata={"tags": ["demo"]})


def save(file, *cells):
    file.parent.mkdir(parents=True, exist_ok=True)
    cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    nbformat.write(new_notebook(cells=cells), file)
    return file


def uploaded(file):
    notebook = nbformat.read(file.parent / "to-upload" / file.name, 4)
    nbformat.validate(notebook)
    return notebook.cells


def test_submit_writes_fresh_outputs_and_their_receipt(tmp_path, capsys):
    stale = new_code_cell("print('fresh')", metadata={"tags": ["demo", "skip-execution"]})
    stale.outputs = [new_output("stream", text="stale")]
    file = save(tmp_path / "作业 1.ipynb", stale, "print('x' * 10**7)", graded("assert False"))
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes())
    before = file.read_bytes()

    submit(file)
    upload = tmp_path / "to-upload" / file.name
    receipt = hashlib.sha256(upload.read_bytes()).hexdigest()
    assert receipt in capsys.readouterr().out
    assert (upload.parent / "receipts.txt").read_text("utf-8").startswith(f"{receipt}  {file.name}")
    assert [output.text for output in uploaded(file)[0].outputs] == ["fresh\n"]
    assert upload.stat().st_size < 100_000
    assert file.read_bytes() == before


def test_current_figures_are_kept_and_those_of_edited_code_are_drawn_again(tmp_path):
    file = save(tmp_path / "hw.ipynb", "x = 1", demo(COUNTS_ITS_RUNS), graded("assert x"), demo(HAND_IN))
    notebook = nbformat.read(file, 4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    assert not (tmp_path / "to-upload").exists(), "hand_in() acts only for a person"
    nbformat.write(notebook, file)

    submit(file)
    assert (tmp_path / "runs.txt").read_text() == "."
    assert uploaded(file)[1].outputs[0].text == "figure of 1\n"

    notebook.cells[0].source = "x = 2"  # As in Jupyter, the cell keeps its count.
    nbformat.write(notebook, file)
    submit(file)
    assert uploaded(file)[1].outputs[0].text == "figure of 2\n"


@pytest.mark.parametrize(
    ("ran", "current"),
    [
        ("a check b", True),
        ("b a a b check", True),
        ("a check b a", False),
        ("a check", False),
        ("check a b", False),
    ],
)
def test_outputs_are_current_if_each_cell_ran_after_the_code_above_it(ran, current):
    sources = {"a": "a = 1", "check": 'check("a")', "b": "plot(a)"}
    history = ["", *map(sources.get, ran.split()), HAND_IN]
    counts = {source: count for count, source in enumerate(history)}
    cells = [new_code_cell(each, execution_count=counts.get(each)) for each in (*sources.values(), HAND_IN)]
    record = {outputs.HISTORY: " ".join(map(outputs.fingerprint, history))}
    cells[-1].outputs = [new_output("display_data", {"text/plain": ""}, metadata=record)]
    assert outputs.are_current(cells) == current


def test_submit_overwrites_nothing_of_the_learners(tmp_path):
    file, other = (save(tmp_path / name / "hw.ipynb", graded("1")) for name in ("mine", "other"))
    with pytest.raises(UsageError, match="would replace"):
        submit(file, to=file.parent)
    with pytest.raises(UsageError, match="did not write it"):
        submit(file, to=other.parent)


def test_a_notebook_that_changes_while_it_is_scored_gets_no_receipt(tmp_path):
    edit = (
        "import pathlib\nf = pathlib.Path({!r})\nf.write_text(f.read_text().replace('x = ' + '1', 'x = 2'));"
    )
    file = tmp_path / "hw.ipynb"
    save(file, "x = 1", graded(edit.format(str(file))))
    with pytest.raises(UsageError, match="was changed while"):
        FileToUpload(file)


@pytest.fixture
def editor(tmp_path):
    """Runs cells as VS Code does: it takes input, and cannot be made to save. Returns the last output."""
    manager, client = start_new_kernel(cwd=str(tmp_path))

    def run(source, save=lambda output: None):
        shown = []

        def hear(message):
            shown.append(message)
            if "Saving" in str(data := message["content"].get("data")):
                save(new_output("display_data", data))

        client.execute_interactive(source, allow_stdin=True, timeout=240, output_hook=hear)
        assert not [each["content"] for each in shown if each["msg_type"] == "error"]
        return [{}, *(each["content"]["data"] for each in shown if "data" in each["content"])][-1]

    client.execute_interactive("import grader.student.live as _; _._SAVE_SECONDS = 2", silent=True)
    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def test_hand_in_gives_a_file_only_if_it_saw_the_notebook_saved(tmp_path, editor):
    assert "In Colab, choose File" in editor(HAND_IN)["text/plain"]

    save(tmp_path / "another.ipynb", "y = 1")
    file = save(tmp_path / "hw.ipynb", "x = 0", graded("assert x"), demo(HAND_IN))
    assert "There is no file to upload. The notebook was not saved." in editor(HAND_IN)["text/plain"]
    assert not (tmp_path / "to-upload").exists()

    def press_save(output):
        last = new_code_cell(HAND_IN, outputs=[output], metadata={"tags": ["demo"]})
        save(file, "x = 1  # Not saved", graded("assert x"), last)

    save(tmp_path / "to-upload/hw.ipynb", "'An earlier upload, whose receipts.txt is gone.'")
    shown = editor(HAND_IN, press_save)
    assert "Score: 1 of 1" in shown["text/plain"]
    download = base64.b64decode(re.search('base64,([^"]+)', shown["text/html"])[1])
    assert hashlib.sha256(download).hexdigest() in shown["text/plain"]
    assert json.loads(download)["cells"][0]["source"] == "x = 1  # Not saved"


def test_submit_does_not_wait_for_an_endless_answer_a_second_time(tmp_path):
    file = save(tmp_path / "hw.ipynb", graded("1"), demo("if solved(*TRAINING): ..."), "print('runs')")
    upload = FileToUpload(file)
    upload.card = replace(upload.card, rows=(ExerciseScore("sgd", "wrong", 0, 3, stopped=True),))
    upload.write()
    shown = [cell.outputs[0].text for cell in uploaded(file)[1:]]
    assert shown == ["Not run, because sgd does not finish.\n", "runs\n"]


def test_hand_in_asks_for_a_restart_once_its_folder_is_renamed(tmp_path, editor):
    moved = tmp_path.rename(tmp_path.with_name(f"{tmp_path.name}-renamed"))
    try:
        assert "restart the kernel" in editor(HAND_IN)["text/plain"]
    finally:
        moved.rename(tmp_path)

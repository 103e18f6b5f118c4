"""`hand_in()`: what `grader submit` does, from inside the notebook."""

import base64
import json
import os
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from html import escape
from pathlib import Path
from typing import Any

from grader.errors import UsageError
from grader.student.frontend import running_shell, someone_is_watching
from grader.student.outputs import HISTORY, code_cells, fingerprint

_SAVE_SECONDS = 8
# JupyterLab and Notebook 7 obey a click on such a button. In another editor nothing happens.
_SAVE = """<button hidden id="{token}" data-commandlinker-command="docmanager:save"></button>
<script>setTimeout(() => document.getElementById("{token}")?.click(), 100)</script>"""
_SAVE_AND_RETRY = "Save it (Ctrl+S, or ⌘S on a Mac), and run this cell again."


def hand_in(notebook: str | os.PathLike[str] | None = None, send: bool | None = None) -> None:
    """Send this notebook to the course's server. Without one, show its score and the file to upload.

    `notebook` is its file, for an editor that does not tell the kernel. `send=True` asks for your link even
    if the notebook did not come from the server, and `send=False` sends nothing.
    """
    from IPython.display import display

    from grader.student.handing_in import send_from_notebook
    from grader.student.sending import NotHandedIn

    shell = running_shell()
    if shell is None:
        raise UsageError("hand_in() is for a notebook. In a terminal, use `grader submit NOTEBOOK`.")
    history = list(shell.history_manager.input_hist_raw)
    record = {HISTORY: " ".join(map(fingerprint, history))}
    if not someone_is_watching():
        display({"text/plain": ""}, raw=True, metadata=record)
        return

    token = f"hand-in-{secrets.token_hex(8)}"
    saving = _text("Saving the notebook ...") + _SAVE.replace("{token}", token)
    panel = display({"text/html": saving}, raw=True, metadata=record, display_id=True)

    def show(html: str, text: str) -> None:
        panel.update({"text/html": html, "text/plain": text}, raw=True, metadata=record)

    try:
        named = [Path(notebook)] if notebook else _files_of(shell)
        saved = _wait_for(token, named)
        file = saved or _likeliest(named, history)
        if not saved:
            _refuse_if_behind(file, history)
        state = _state(file, seen_saving=bool(saved))
        try:
            told = lambda lines: show("".join(map(_text, [*lines, state])), "\n".join(lines))  # noqa: E731
            if send_from_notebook(file, send, told):
                return
        except NotHandedIn as refusal:
            display({"text/html": _text(str(refusal), strong=True), "text/plain": str(refusal)}, raw=True)
        show(_text(text := f"Running {file.name} from the top in a clean kernel ..."), text)
        show(*_report(_submit(file), state, doubtful=not saved))
    except UsageError as error:
        show(_text(f"There is no file to upload. {error}", strong=True), str(error))
    except KeyboardInterrupt:
        show(_text(text := "Interrupted. Run this cell again to get the file to upload."), text)


def _files_of(shell: Any) -> list[Path]:
    """The notebooks that may be this one. VS Code names it; Jupyter's name is out of date after a rename."""
    if named := shell.user_ns.get("__vsc_ipynb_file__"):
        return [Path(named)]
    folder = Path(shell.starting_dir)
    session = Path(shell.user_ns.get("__session__") or os.environ.get("JPY_SESSION_NAME", "")).name
    return sorted(folder.glob("*.ipynb"), key=lambda file: file.name != session)


def _wait_for(token: str, files: Sequence[Path]) -> Path | None:
    """The file that was saved since this cell began, and so is what the screen shows."""
    from grader.student.files import read_notebook

    deadline = time.monotonic() + _SAVE_SECONDS
    while files and time.monotonic() < deadline:
        time.sleep(0.2)
        for file in files:
            with suppress(OSError, UsageError):  # It may be half written.
                if token.encode() in file.read_bytes() and read_notebook(file):
                    return file
    return None


def _likeliest(files: Sequence[Path], history: Sequence[str]) -> Path:
    """The file that has most of the cells that this kernel ran."""
    if not files:
        raise UsageError(
            "The kernel cannot see this notebook's file. In Colab, choose File ▸ Download ▸ Download .ipynb, "
            'and upload that. Elsewhere, name the file: hand_in("path/to/notebook.ipynb").'
        )
    ran = set(map(fingerprint, history))
    return max(files, key=lambda file: len(ran & set(_saved_cells(file))))


def _saved_cells(file: Path) -> Iterator[str]:
    from grader.student.files import read_notebook

    with suppress(UsageError):
        yield from (fingerprint(cell.source) for cell in code_cells(read_notebook(file).cells))


def _refuse_if_behind(file: Path, history: Sequence[str]) -> None:
    from grader.student.files import read_notebook

    cells = code_cells(read_notebook(file).cells)
    saved = {fingerprint(cell.source) for cell in cells}
    # What ran after the last cell that the file knows to have run, ran after the file was saved.
    known = [
        count
        for cell in cells
        if 0 < (count := cell.get("execution_count") or 0) < len(history)
        and fingerprint(history[count]) == fingerprint(cell.source)
    ]
    for source in reversed(history[max(known, default=0) + 1 : -1]):
        if source.strip() and fingerprint(source) not in saved:
            raise UsageError(
                f"The saved {file.name} is behind the screen: it lacks the cell that you ran as "
                f"`{source.strip().splitlines()[0][:60]}`. {_SAVE_AND_RETRY}"
            )


def _state(file: Path, seen_saving: bool) -> str:
    when = time.strftime("%H:%M on %d %B", time.localtime(file.stat().st_mtime))
    if seen_saving:
        return f"This is the notebook as your screen showed it at {when}. After a change, run this again."
    return f"This is {file.name} as saved at {when}. Have you typed anything since? {_SAVE_AND_RETRY}"


def _submit(file: Path) -> dict[str, Any]:
    """In a process of its own: the learner's code may have changed anything in this one."""
    command = [sys.executable, "-P", "-m", "grader.student.upload", file.name]
    environment = {**os.environ, "PYTHONUTF8": "1"}
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, cwd=file.parent, env=environment
    )
    if done.returncode:
        lines = done.stderr.decode(errors="replace").strip().splitlines()
        raise UsageError(lines[-1] if lines else f"The run ended with status {done.returncode}.")
    return json.loads(done.stdout.splitlines()[-1])


def _report(upload: dict[str, Any], state: str, doubtful: bool) -> tuple[str, str]:
    file = Path(upload["file"])
    steps = (
        "Nothing has been sent yet. Upload that file as it is, without opening it. "
        f"It is also in {file.parent.name}/, beside this notebook. "
        "If your class uses the Assignment List, choose Submit there instead."
    )
    receipt = f"Receipt, which your feedback will show too: {upload['receipt']}"
    # The file itself, not its address: that differs from editor to editor, and a later file would take it.
    address = f"data:application/x-ipynb+json;base64,{base64.b64encode(file.read_bytes()).decode()}"
    link = (
        f'<p><a download="{escape(file.name)}" href="{address}" '
        f'style="font-size: 1.2em; font-weight: bold; text-decoration: underline">'
        f"Download {escape(file.name)}</a></p>"
    )
    score = f'<pre style="white-space: pre-wrap; margin: 0 0 1em">{escape(upload["score"])}</pre>'
    html = score + _text(state, strong=doubtful) + link + _text(steps) + _text(receipt)
    return html, "\n".join([upload["score"], state, f"Upload {file}", receipt])


def _text(text: str, strong: bool = False) -> str:
    weight = "bold" if strong else "normal"
    return (
        f'<p class="mathjax_ignore" style="font-weight: {weight}; overflow-wrap: anywhere">{escape(text)}</p>'
    )

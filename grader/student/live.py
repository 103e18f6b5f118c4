"""`hand_in()`: what `grader submit` does, from inside the notebook."""

import base64
import json
import os
import secrets
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from html import escape
from pathlib import Path
from typing import Any

from grader.errors import UsageError
from grader.messages import tr
from grader.student.frontend import running_shell, someone_is_watching
from grader.student.outputs import HISTORY, fingerprint

_SAVE_SECONDS = 60
# JupyterLab and Notebook 7 obey a click on such a button. Plain "save" would save whichever tab is in front,
# and a script inside HTML would not run while this one is behind another.
_SAVE = """setTimeout(() => {
  const button = element.appendChild(document.createElement("button"));
  button.dataset.commandlinkerCommand = "docmanager:save-all";
  button.click();
  button.remove();
}, 300)"""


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
        raise UsageError(tr("hand_in() is for a notebook. In a terminal, use `grader submit NOTEBOOK`."))
    record = {HISTORY: " ".join(map(fingerprint, shell.history_manager.input_hist_raw))}
    if not someone_is_watching():
        display({"text/plain": ""}, raw=True, metadata=record)
        return

    token = f"hand-in-{secrets.token_hex(8)}"
    saving = tr("Saving the notebook. If this message stays, save it yourself: Ctrl+S, or ⌘S on a Mac.")
    waiting = {"text/html": f"{_text(saving)}<!-- {token} -->", "text/plain": saving}
    panel = display(waiting, raw=True, metadata=record, display_id=True)

    def show(html: str, text: str) -> None:
        panel.update({"text/html": html, "text/plain": text}, raw=True, metadata=record)

    try:
        file = _saved_file(token, [Path(notebook)] if notebook else _files_of(shell))
        state = tr(
            "This is the notebook as your screen showed it at {time}. After a change, run this again.",
            time=time.strftime("%Y-%m-%d %H:%M"),
        )
        try:
            if send_from_notebook(
                file, send, lambda lines: show("".join(map(_text, [*lines, state])), "\n".join(lines))
            ):
                return
        except NotHandedIn as refusal:
            display({"text/html": _text(str(refusal), strong=True), "text/plain": str(refusal)}, raw=True)
        show(_text(text := tr("Running {file} from the top in a clean kernel ...", file=file.name)), text)
        show(*_report(_submit(file), state))
    except UsageError as error:
        text = f"{tr('There is no file to upload.')} {error}"
        show(_text(text, strong=True), text)
    except KeyboardInterrupt:
        show(_text(text := tr("Interrupted. Run this cell again to get the file to upload.")), text)


def _files_of(shell: Any) -> list[Path]:
    """The notebooks that may be this one. VS Code names it; Jupyter's name is out of date after a rename."""
    if named := shell.user_ns.get("__vsc_ipynb_file__"):
        return [Path(named)]
    if not (folder := Path(shell.starting_dir)).is_dir():
        raise UsageError(
            tr(
                "The folder {folder} has been renamed or moved since this notebook was started.\n"
                "Open the notebook from its new place, restart the kernel, and run all cells.",
                folder=folder,
            )
        )
    session = Path(shell.user_ns.get("__session__") or os.environ.get("JPY_SESSION_NAME", "")).name
    return sorted(folder.glob("*.ipynb"), key=lambda file: file.name != session)


def _saved_file(token: str, files: Sequence[Path]) -> Path:
    """The file that holds this cell's new output. Nothing else proves that it is what the screen shows."""
    from IPython.display import display

    from grader.student.files import read_notebook

    script = display({"application/javascript": _SAVE, "text/plain": ""}, raw=True, display_id=True)
    deadline = time.monotonic() + _SAVE_SECONDS
    try:
        while files and time.monotonic() < deadline:
            time.sleep(0.2)
            for file in files:
                with suppress(OSError, UsageError):  # It may be half written.
                    if token.encode() in file.read_bytes() and read_notebook(file):
                        return file
    finally:
        script.update({"text/plain": ""}, raw=True)
    unsaved = tr("The notebook was not saved. Run this cell again, and save while it waits.")
    unseen = tr(
        'If the kernel cannot see this notebook\'s file, name it: hand_in("path/to/notebook.ipynb"). '
        "In Colab, choose File ▸ Download ▸ Download .ipynb, and upload that."
    )
    raise UsageError(f"{unsaved} {unseen}" if files else unseen)


def _submit(file: Path) -> dict[str, Any]:
    """In a process of its own: the learner's code may have changed anything in this one."""
    command = [sys.executable, "-P", "-m", "grader.student.upload", file.name]
    environment = {**os.environ, "PYTHONUTF8": "1"}
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, cwd=file.parent, env=environment
    )
    if done.returncode:
        lines = done.stderr.decode(errors="replace").strip().splitlines()
        raise UsageError(
            lines[-1] if lines else tr("The run ended with status {status}.", status=done.returncode)
        )
    return json.loads(done.stdout.splitlines()[-1])


def _report(upload: dict[str, Any], state: str) -> tuple[str, str]:
    file = Path(upload["file"])
    steps = [
        tr(
            "Nothing has been sent yet. Upload that file as it is, without opening it. "
            "It is also in {folder}/, beside this notebook.",
            folder=file.parent.name,
        ),
        tr(
            "If you upload that file, your feedback will show its receipt: {receipt}",
            receipt=upload["receipt"],
        ),
        tr(
            "If your class uses the Assignment List, choose Submit there instead. "
            "That sends this notebook itself, so the receipt above does not apply."
        ),
    ]
    # The file itself, not its address: that differs from editor to editor, and a later file would take it.
    address = f"data:application/x-ipynb+json;base64,{base64.b64encode(file.read_bytes()).decode()}"
    link = (
        f'<p><a download="{escape(file.name)}" href="{address}" '
        f'style="font-size: 1.2em; font-weight: bold; text-decoration: underline">'
        f"{escape(tr('Download {file}', file=file.name))}</a></p>"
    )
    style = "white-space: pre-wrap; word-break: normal; margin: 0 0 1em"
    score = f'<pre style="{style}">{escape(upload["score"])}</pre>'
    html = score + _text(state) + link + "".join(map(_text, steps))
    return html, "\n".join([upload["score"], state, str(file), *steps])


def _text(text: str, strong: bool = False) -> str:
    weight = "bold" if strong else "normal"
    return (
        f'<p class="mathjax_ignore" style="font-weight: {weight}; overflow-wrap: anywhere">{escape(text)}</p>'
    )

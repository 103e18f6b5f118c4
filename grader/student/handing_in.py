"""Hands a notebook in on the course's server: which server, which files, and what the learner is told."""

import getpass
from collections.abc import Callable
from pathlib import Path

from grader.files import zipped
from grader.messages import tr
from grader.notebook.reading import part, text_of
from grader.runner import Limits
from grader.student.files import read_notebook
from grader.student.local_spec import prepare
from grader.student.sending import CourseServer, LinkRefused, NeedsConsent, NotHandedIn, keep_link, kept_link


def files_of(notebook: Path) -> dict[str, bytes]:
    """The notebook, and in one zip the learner's own files that it names or that the teacher asks for."""
    spec, task, name, _ = prepare(notebook, Limits.cell_seconds)
    text = "\n".join(cell.source for cell in read_notebook(notebook).cells)
    own = {
        path: data
        for path, data in sorted(task.files.items())
        if path in spec.rules.own_files or (path not in spec.files and _is_used(path, text))
    }
    return {notebook.name: task.notebooks[name]} | ({"own-files.zip": zipped(own.items())} if own else {})


def send_file(notebook: Path, server: CourseServer, say: Callable[[list[str]], None]) -> None:
    """For `grader submit`, where sending is what was asked for."""
    receipt = server.hand_in(files_of(notebook))
    say(receipt.sentences)
    say(server.score(receipt))


def send_from_notebook(notebook: Path, send: bool | None, show: Callable[[list[str]], None]) -> bool:
    """For `hand_in()`. False if the course has no server; NotHandedIn if it gave no receipt."""
    named = text_of(part(read_notebook(notebook).metadata, "grader").get("server"))
    course = named or str(notebook.resolve().parent.parent)
    server, link = CourseServer.of_hub(), kept_link(course)
    if send is False or not (server or named or link or send):
        return False
    try:
        if server is None:
            link = link or _ask(getpass.getpass, tr("Paste your personal link to the course's server: "))
            server = CourseServer.of_link(link)
            keep_link(course, link)
        show([tr("Sending {file} ...", file=notebook.name)])
        files = files_of(notebook)
        try:
            receipt = server.hand_in(files, has_consent=False)
        except NeedsConsent as doubt:  # Run All reaches this cell too, weeks later.
            show([str(doubt)])
            if _ask(input, tr("Type yes to hand it in all the same: ")).strip().lower() not in (
                "yes",
                tr("yes"),
            ):
                raise NotHandedIn(tr("Nothing was handed in. Your earlier hand-in still counts.")) from None
            receipt = server.hand_in(files)
    except LinkRefused:
        keep_link(course, "")
        raise
    show(receipt.sentences)
    show([*receipt.sentences, *server.score(receipt)])
    return True


def _ask(prompt: Callable[[str], str], question: str) -> str:
    try:
        return prompt(question)
    except (EOFError, NotImplementedError):  # Nobody is at the keyboard.
        return ""


def _is_used(path: str, text: str) -> bool:
    """A module may be imported by another of the learner's, so all of those go."""
    return path.endswith(".py") or (not path.endswith(".ipynb") and Path(path).name in text)

"""The learner's commands. In the student bundle they are the whole of `grader`."""

import gc
import math
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

import grader.quick_imports  # noqa: F401
from grader.errors import UsageError
from grader.messages import known_language, set_language, tr

CellSeconds = Annotated[
    int | None, typer.Option(min=1, help="The time limit of a cell. Default: your teacher's, or 30.")
]


def validate(
    notebooks: Annotated[
        list[Path], typer.Argument(metavar="NOTEBOOK...", help="Files, folders, or the start of a name: 01.")
    ],
    min_score: Annotated[
        float, typer.Option(min=0, max=100, metavar="PERCENT", help="What each notebook must reach.")
    ] = 100,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write JUnit XML here.")] = None,
    cell_seconds: CellSeconds = None,
) -> None:
    """Run notebooks afresh and show their scores. Exits 1 if one is below --min-score."""
    from grader.student.files import find_notebooks, speak_as

    if math.isnan(min_score):
        raise UsageError(tr("--min-score takes a number from 0 to 100."))
    files = find_notebooks(notebooks)
    if junit and (junit.is_dir() or junit.suffix.lower() == ".ipynb"):
        raise UsageError(
            tr("--junit takes the name of an XML file to write, which {file} is not.", file=junit)
        )

    from grader.files import write_whole
    from grader.student.releases import cell_seconds_near
    from grader.student.scorecard import Scorecard, as_junit, as_text
    from grader.student.upload import no_exercises
    from grader.student.validation import score_notebook

    cards = []
    for file in files:
        speak_as(file)
        try:
            card = score_notebook(file, cell_seconds or cell_seconds_near(file))
        except UsageError as error:
            card = Scorecard(file, problem=str(error))
        if card.rows:
            print(as_text(card), end="\n\n", flush=True)
        elif not card.problem and len(files) > 1 and file not in notebooks:
            print(tr("{file} has no exercises, and is left out.", file=file), end="\n\n")
            continue
        cards.append(card if card.rows or card.problem else Scorecard(file, problem=no_exercises(file)))
    if junit:
        with writing(junit):
            write_whole(junit, as_junit(cards))
    problems = [card.problem for card in cards if card.problem]
    if problems or not cards:
        raise UsageError("\n".join(problems) or tr("None of these notebooks has an exercise to check."))
    if below := [str(card.file) for card in cards if card.percent < min_score]:
        print(tr("Below {percent:g}%: {files}", percent=min_score, files=", ".join(below)))
        raise typer.Exit(1)


def submit(
    notebook: Annotated[Path, typer.Argument(metavar="NOTEBOOK")],
    to: Annotated[Path | None, typer.Option(metavar="DIR", help="Default: to-upload/, beside it.")] = None,
    cell_seconds: CellSeconds = None,
    link: Annotated[
        str | None, typer.Option(envvar="GRADER_LINK", help="Your link to the course's server.")
    ] = None,
) -> None:
    """Send a notebook to the course's server. Without one, show its score and write the file to upload."""
    from grader.student.files import find_notebooks, speak_as

    notebook, *others = find_notebooks([notebook])
    if others:
        raise UsageError(
            tr("Name one notebook to hand in: {files}.", files=", ".join(map(str, [notebook, *others])))
        )

    speak_as(notebook)

    from grader.student.handing_in import send_file
    from grader.student.scorecard import as_text
    from grader.student.sending import CourseServer, NotHandedIn
    from grader.student.upload import RECEIPTS_FILE, FileToUpload

    if server := CourseServer.of_hub() if link is None else CourseServer.of_link(link):
        try:
            send_file(notebook, server, lambda lines: print(*lines, sep="\n", flush=True))
        except NotHandedIn as refusal:
            kept = tr("Your work is in {file}. You can also upload that on your page.", file=notebook)
            raise UsageError(f"{refusal}\n{kept}") from refusal
        return

    upload = FileToUpload(notebook, to, cell_seconds)
    print(as_text(upload.card), end="\n\n", flush=True)
    if upload.needs_run:
        print(tr("Running it once more, to draw its figures ..."), flush=True)
    receipt = upload.write()
    print(tr("Nothing has been sent yet. Upload this file as it is:"), upload.file, sep="\n  ")
    print(
        tr("Its receipt, kept in {file}, is the SHA-256 that your feedback will show:", file=RECEIPTS_FILE),
        receipt,
        sep="\n  ",
    )


def lab(
    arguments: Annotated[
        list[str] | None, typer.Argument(metavar="[JUPYTERLAB OPTIONS]", help="Such as --port 8890.")
    ] = None,
    code: Annotated[
        str | None,
        typer.Option(
            "--language", parser=known_language, metavar="en|zh", help="Default: that of your copies."
        ),
    ] = None,
) -> None:
    """Open your own copy of the notebooks, my-work/, in JupyterLab."""
    from grader.student.files import WORK_FOLDER
    from grader.student.lab import find_course, lab_command, lab_environment
    from grader.student.workspace import prepare_workspace, usual_language

    course = find_course()
    work = course / WORK_FOLDER
    set_language(code or usual_language(course))
    with writing(work):
        notices = prepare_workspace(course)
        environment = lab_environment(course)
    print(
        *notices,
        tr("Your notebooks are in {folder}. Stop JupyterLab with Ctrl+C.", folder=work),
        sep="\n",
        flush=True,
    )
    command = lab_command(arguments or [])
    os.chdir(work)
    if os.name == "posix":
        os.execve(command[0], command, environment)
    # Windows cannot hand a console on to another program. Ctrl+C is the server's to answer.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    raise typer.Exit(subprocess.call(command, env=environment))


def new_app(summary: str, panel: str | None = None) -> typer.Typer:
    """With the learner's commands, under this heading."""
    app = typer.Typer(
        help=summary, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )
    app.command(rich_help_panel=panel, context_settings={"ignore_unknown_options": True})(lab)
    app.command(rich_help_panel=panel)(validate)
    app.command(rich_help_panel=panel)(submit)
    return app


def run(app: typer.Typer) -> None:
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    # At the default of 700, reading a class's record sets off collections that walk all that is imported.
    gc.set_threshold(50_000)
    try:
        app()
    except UsageError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)


def main() -> None:
    """The student bundle's entry point."""
    run(new_app("Work on the course, check it and hand it in."))


@contextmanager
def writing(place: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UsageError(tr("{file} cannot be written: {error}", file=place, error=error)) from error

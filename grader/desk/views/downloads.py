"""The exports, as `grader export` and `grader feedback` write them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path, PurePosixPath

from flask import Blueprint, Response, abort, current_app, g, render_template, request, send_file
from werkzeug.utils import secure_filename

from grader.desk.access import the_desk
from grader.files import scratch_folder
from grader.lms.class_list import read_worksheet
from grader.lms.systems import SYSTEMS
from grader.pages import handback
from grader.pages.class_report import write_report
from grader.pages.export import export_csv, export_totals, read_grades
from grader.pages.export_lms import export_to_lms

routes = Blueprint("downloads", __name__)


def plain_name(name: str) -> str:
    """Without folders. A name in any script stays, since a notebook may refer to the file by it."""
    last = PurePosixPath(name.replace("\\", "/")).name
    is_plain = last.isprintable() and last.strip(".") and len(last.encode()) < 200
    return last if is_plain else secure_filename(last)[-100:] or "file"


def attachment(name: str, data: bytes) -> Response:
    """Whatever it holds, a browser saves it and does not show it."""
    return send_file(BytesIO(data), "application/octet-stream", as_attachment=True, download_name=name)


@routes.get("/a/<assignment>/<any(grades, 'by-exercise', totals):kind>.csv")
def table(kind: str) -> Response:
    course = the_desk().course
    with _place(f"{kind}.csv" if kind == "totals" else f"{g.assignment}-{kind}.csv") as file:
        if kind == "totals":
            export_totals(course, file)
        else:
            export_csv(course, file, [g.assignment], by_exercise=kind == "by-exercise")
        return attachment(file.name, file.read_bytes())


@routes.get("/a/<assignment>/report.html")
def report() -> Response:
    course = the_desk().course
    with course.lock(wait=False):
        return attachment(f"{g.assignment}-report.html", write_report(course, g.assignment).read_bytes())


@routes.post("/a/<assignment>/for-lms")
def for_lms() -> str:
    if (name := request.form["lms"]) not in SYSTEMS:
        abort(400, "There is no such LMS.")
    course, title = the_desk().course, request.form.get("column", "").strip() or None
    with _place(f"{g.assignment}-{name}.csv") as file:
        sheet, sent = None, request.files.get("worksheet")
        if sent and sent.filename:
            (folder := file.with_name("sent")).mkdir()
            sent.save(saved := folder / plain_name(sent.filename))
            sheet = read_worksheet(saved, None, name)
        grades = read_grades(course, [g.assignment], autograded_only=False)
        written = export_to_lms(grades, SYSTEMS[name], file, sheet, title)
        blank = [(each.person.student, each.why) for each in written.entries if each.score is None]
        return _offer(file, len(written.entries) - len(blank), written.remarks, blank)


@routes.post("/a/<assignment>/feedback")
def feedback() -> str:
    course = the_desk().course
    with _place(f"{g.assignment}-feedback.zip") as file:
        pages = handback.refresh(course, g.assignment)
        returned = handback.to_zip(course, pages, file)
        waiting = sum(each.standing.score is None for each in pages)
        remarks = [f"Warning: {waiting} of these pages have no final grade yet."] * bool(waiting)
        return _offer(file, returned.count, [*remarks, returned.next_step], returned.left_out.items())


@routes.get("/a/<assignment>/ready/<name>")
def ready(name: str) -> Response:
    kept_name, data = _kept().get(g.browser, ("", b""))
    if kept_name != name:
        abort(404, "That file is gone. Make it again from the overview.")
    return attachment(name, data)


@contextmanager
def _place(name: str) -> Iterator[Path]:
    """Refuses while `grade` runs, since some students would only seem to be missing."""
    with the_desk().course.lock(wait=False), scratch_folder() as folder:
        yield folder / name


def _offer(file: Path, count: int, remarks: Iterable[str], left_out: Iterable[tuple[str, str]]) -> str:
    """A page comes before the file, since its warnings must be read before it is uploaded."""
    _kept()[g.browser] = file.name, file.read_bytes()
    return render_template(
        "ready.html", name=file.name, count=count, remarks=remarks, left_out=list(left_out)
    )


def _kept() -> dict[str, tuple[str, bytes]]:
    return current_app.extensions.setdefault("downloads", {})

"""The exports, as `grader export` and `grader feedback` write them."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from flask import Blueprint, Response, abort, g, render_template, request

from grader.desk.access import allow, has_whole_class, the_desk
from grader.desk.uploads import plain_name, saved
from grader.desk.views.finding import attachment
from grader.files import scratch_folder
from grader.jobs import handback
from grader.jobs.export import Kind, export_table, export_to_lms
from grader.lms.class_list import read_worksheet
from grader.lms.lines import Choices
from grader.lms.placing import ColumnNeeded
from grader.lms.systems import SYSTEMS
from grader.lms.unseen import to_confirm
from grader.messages import tr
from grader.pages.class_report import write_report

routes = Blueprint("downloads", __name__)
_FILES_KEPT = 12


@routes.get("/a/<assignment>/<any(grades, 'by-exercise'):kind>.csv")
@allow(has_whole_class)
def table(kind: Kind) -> Response:
    with _place(f"{g.assignment or 'term'}-{kind}.csv") as file:
        export_table(the_desk().course, file, kind, [g.assignment] if g.assignment else None)
        return attachment(file.name, file.read_bytes())


@routes.get("/term/<any(totals, final):kind>.csv")
@allow(has_whole_class)
def term_table(kind: Kind) -> Response:
    return table(kind)


@routes.get("/a/<assignment>/report.html")
@allow(has_whole_class)
def report() -> Response:
    return attachment(
        f"{g.assignment}-report.html", write_report(the_desk().course, g.assignment).read_bytes()
    )


@routes.post("/a/<assignment>/for-lms")
@allow(has_whole_class)
def for_lms() -> str:
    """Make the file, or ask what the sheet leaves open. The sheet is kept for the answer."""
    form, sent = request.form, request.files.get("worksheet")
    if (lms := form["lms"]) not in SYSTEMS:
        abort(400, tr("There is no such LMS."))
    sheet_key = (
        _keep(plain_name(sent.filename), sent.read()) if sent and sent.filename else form.get("sheet", "")
    )
    choices = Choices(
        column=form.get("column", "").strip() or None,
        replace=frozenset(form.getlist("replace")),
        keep=frozenset(form.getlist("keep")),
        unkeep=frozenset(form.getlist("offered")),
        autograded_only="autograded_only" in form,
        confirmed=frozenset(form.getlist("confirm")),
        is_attended=True,
    )
    asked = {"lms": lms, "sheet": sheet_key, "choices": choices, "title": SYSTEMS[lms].TITLE}
    with _place(f"{g.assignment}-{lms}.csv") as file:
        sheet = None
        if sheet_key:
            sheet = read_worksheet(saved(dict([_kept(sheet_key)]), file.with_name("sent")), None, lms)
        try:
            export = export_to_lms(the_desk().course, file, lms, sheet, [g.assignment], choices)
        except ColumnNeeded as needed:
            return render_template("for_lms.html", columns=needed.columns, export=None, **asked)
        key = _keep(file.name, file.read_bytes()) if export.written else ""
        unseen = {kind: to_confirm(kind, SYSTEMS[lms].TITLE) for kind in export.unconfirmed}
        return render_template("for_lms.html", export=export, name=file.name, key=key, unseen=unseen, **asked)


@routes.post("/a/<assignment>/feedback")
@allow(has_whole_class)
def feedback() -> str:
    course = the_desk().course
    with _place(f"{g.assignment}-feedback.zip") as file:
        returned = handback.to_zip(
            course, handback.refresh(course, g.assignment), file, "unfinished" in request.form
        )
        key = _keep(file.name, file.read_bytes())
    return render_template("feedback_zip.html", returned=returned, name=file.name, key=key)


@routes.get("/a/<assignment>/ready/<key>")
@allow(has_whole_class)
def ready(key: str) -> Response:
    return attachment(*_kept(key))


@contextmanager
def _place(name: str) -> Iterator[Path]:
    with scratch_folder() as folder:
        yield folder / name


def _keep(name: str, data: bytes) -> str:
    """Each file has a key of its own, so that two tabs do not get each other's."""
    kept, key = the_desk().downloads, secrets.token_urlsafe(16)
    kept[key] = name, data
    for old in list(kept)[:-_FILES_KEPT]:
        kept.pop(old, None)
    return key


def _kept(key: str) -> tuple[str, bytes]:
    return the_desk().downloads.get(key) or abort(
        404, tr("That file is gone. Make it again from the overview.")
    )

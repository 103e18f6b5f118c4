"""The desk and the students' pages as one WSGI application."""

import logging
from contextlib import ExitStack

from flask import Flask, Response, current_app, g, jsonify, render_template, request, session
from flask.typing import ResponseReturnValue
from jinja2 import ChoiceLoader, PackageLoader
from markupsafe import Markup
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from grader.course.folder import Busy
from grader.desk import access
from grader.desk.marks import MAX_COMMENT_CHARS, Stale
from grader.desk.state import Desk
from grader.desk.views import answers, downloads, learner, links, overview, questions, similar, students, term
from grader.desk.views.finding import url_of
from grader.errors import UsageError
from grader.messages import language, languages, tr
from grader.notebook.markup import encodable
from grader.pages.templating import equip
from grader.student.sending import MAX_HAND_IN_BYTES

MAX_UPLOAD_BYTES = 200_000_000
_FORM_BYTES = 100_000  # Around the files of a hand-in.
_log = logging.getLogger(__name__)


def create_app(desk: Desk, entrance: access.Entrance | None = None) -> Flask:
    app = Flask("grader.desk")
    app.config.update(MAX_CONTENT_LENGTH=MAX_UPLOAD_BYTES, MAX_STUDENT_BYTES=MAX_HAND_IN_BYTES + _FORM_BYTES)
    app.jinja_options = {
        "loader": ChoiceLoader([PackageLoader("grader.desk"), PackageLoader("grader.pages")]),
        "finalize": _encodable,
    }
    equip(app.jinja_env)
    app.jinja_env.globals.update(desk=desk, url_of=url_of, access=access, is_on_hub=entrance is not None)
    app.before_request(_choose_language)
    app.teardown_request(lambda _: g.pop("held", ExitStack()).close())
    access.guard(app, desk, entrance or access.Entrance(desk.links))
    app.url_value_preprocessor(_note_assignment)
    app.url_defaults(_same_assignment)
    app.before_request(overview.require_assignment)
    for module in (overview, term, questions, answers, students, similar, downloads, links, learner):
        app.register_blueprint(module.routes)
    app.add_url_rule("/style.css", "style", _style)
    for kind in (HTTPException, UsageError, OSError):
        app.register_error_handler(kind, _explain)
    return app


def _choose_language() -> None:
    """Only the learner's side is translated. `g.held` keeps what must last until the request ends."""
    g.held = ExitStack()
    if request.blueprint == "learner":
        spoken = [tag.partition("-")[0] for tag in request.accept_languages.values()]
        wanted = [session.get("language"), *spoken, "en"]
        g.held.enter_context(language(next(code for code in wanted if code in languages())))


def _note_assignment(_endpoint: str | None, values: dict[str, str] | None) -> None:
    g.assignment = (values or {}).pop("assignment", "")


def _same_assignment(endpoint: str, values: dict[str, str]) -> None:
    if current_app.url_map.is_endpoint_expecting(endpoint, "assignment"):
        values.setdefault("assignment", g.assignment)


@access.allow(access.is_anyone)
def _style() -> Response:
    return Response(render_template("style.css"), mimetype="text/css")


def _encodable(value: object) -> object:
    """JSON, and so a notebook, can hold half a surrogate pair."""
    if not isinstance(value, str) or value.isascii():
        return value
    return Markup(encodable(value)) if isinstance(value, Markup) else encodable(value)


def _explain(error: Exception) -> ResponseReturnValue:
    is_staff = "holder" in g and access.is_staff(g.holder)
    if isinstance(error, RequestEntityTooLarge):
        limits = {"megabytes": (request.max_content_length or 0) // 1_000_000, "chars": MAX_COMMENT_CHARS}
        status = 413
        text = tr(
            "That is too large: files can have {megabytes} MB, and a text {chars:,} characters.", **limits
        )
    elif isinstance(error, HTTPException):
        status, text = error.code or 500, error.description or ""
    elif not is_staff:  # Our own faults name the teacher's files, and may quote them.
        _log.error("%s", tr("A student's request was refused: {cause}", cause=error))
        status, text = 503, tr("The server cannot do this just now. Try again, and tell your teacher.")
    else:
        status = 409 if isinstance(error, Stale | Busy) else 507 if isinstance(error, OSError) else 422
        text = str(error)
    if access.is_from_program():
        return jsonify(problem=text), status
    page = "problem.html" if is_staff else "learner_problem.html" if "holder" in g else "outside.html"
    return render_template(page, problem=text), status

"""The desk as a WSGI application."""

from flask import Flask, Response, current_app, g, render_template
from jinja2 import ChoiceLoader, PackageLoader
from markupsafe import Markup
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from grader.course.folder import Busy
from grader.desk.access import guard
from grader.desk.marks import MAX_COMMENT_CHARS, Stale
from grader.desk.state import Desk
from grader.desk.views import answers, downloads, markers, overview, questions, similar, students
from grader.desk.views.finding import url_of
from grader.errors import UsageError
from grader.notebook.markup import encodable
from grader.pages.templating import equip

MAX_UPLOAD_BYTES = 200_000_000


def create_app(desk: Desk) -> Flask:
    app = Flask("grader.desk")
    app.config.update(MAX_CONTENT_LENGTH=MAX_UPLOAD_BYTES)
    app.jinja_options = {
        "loader": ChoiceLoader([PackageLoader("grader.desk"), PackageLoader("grader.pages")]),
        "finalize": _encodable,
    }
    equip(app.jinja_env)
    app.jinja_env.globals.update(desk=desk, url_of=url_of)
    guard(app, desk)
    app.url_value_preprocessor(_note_assignment)
    app.url_defaults(_same_assignment)
    app.before_request(overview.require_assignment)
    for module in (overview, questions, answers, students, similar, downloads, markers):
        app.register_blueprint(module.routes)
    app.add_url_rule("/style.css", "style", _style)
    for kind in (HTTPException, UsageError):
        app.register_error_handler(kind, _explain)
    return app


def _note_assignment(_endpoint: str | None, values: dict[str, str] | None) -> None:
    g.assignment = (values or {}).pop("assignment", "")


def _same_assignment(endpoint: str, values: dict[str, str]) -> None:
    if current_app.url_map.is_endpoint_expecting(endpoint, "assignment"):
        values.setdefault("assignment", g.assignment)


def _style() -> Response:
    return Response(render_template("style.css"), mimetype="text/css")


def _encodable(value: object) -> object:
    """JSON, and so a notebook, can hold half a surrogate pair."""
    if not isinstance(value, str) or value.isascii():
        return value
    return Markup(encodable(value)) if isinstance(value, Markup) else encodable(value)


def _explain(error: Exception) -> tuple[str, int]:
    if isinstance(error, RequestEntityTooLarge):
        status, text = 413, f"That is too large: a text can have {MAX_COMMENT_CHARS:,} characters."
    elif isinstance(error, HTTPException):
        status, text = error.code or 500, error.description or ""
    else:
        status, text = 409 if isinstance(error, Stale | Busy) else 422, str(error)
    return render_template("problem.html" if "marker" in g else "outside.html", problem=text), status

"""Who is asking, and what they may do. A route that does not say whom it is for is the teacher's alone."""

import hmac
import secrets
from collections.abc import Callable
from datetime import timedelta
from typing import TypeVar

from flask import Flask, Response, abort, current_app, g, redirect, request, session, url_for
from flask.sessions import SecureCookieSessionInterface
from werkzeug.wrappers import Response as AnyResponse

from grader.course.links import Holder, Links
from grader.desk.state import Desk
from grader.messages import tr

_View = TypeVar("_View", bound=Callable[..., object])
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def is_anyone(holder: Holder) -> bool:
    return True


def is_student(holder: Holder) -> bool:
    return holder.role == "student"


def is_staff(holder: Holder) -> bool:
    return holder.role != "student"


def has_whole_class(holder: Holder) -> bool:
    return is_staff(holder) and not holder.section


def is_teacher(holder: Holder) -> bool:
    return holder.role == "teacher"


def allow(who: Callable[[Holder], bool]) -> Callable[[_View], _View]:
    def mark(view: _View) -> _View:
        view.is_allowed = who  # type: ignore[attr-defined]
        return view

    return mark


class Entrance:
    """Lets people in by their links. `HubEntrance` overrides all three methods."""

    def __init__(self, links: Links) -> None:
        self.links = links

    def holder_of(self, key: str) -> Holder | None:
        return self.links.find(key)

    def arrival(self) -> tuple[str, str] | None:
        """The key and the page to go on to, if this request is the one with which a browser enters."""
        is_link = request.path == "/" and "key" in request.args
        return (request.args["key"], url_for("overview.home")) if is_link else None

    def turn_away(self) -> AnyResponse:
        abort(
            403, tr("Open your personal link. If it was replaced or cut short, ask your teacher for another.")
        )


class _Cookies(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure

    def get_cookie_path(self, app: Flask) -> str:
        return f"{request.script_root}/"


def the_desk() -> Desk:
    return current_app.extensions["desk"]


def is_from_program() -> bool:
    """`hand_in()` and `grader submit` send their key with each request, and read JSON."""
    return request.path.startswith("/api/")


def guard(app: Flask, desk: Desk, entrance: Entrance) -> None:
    app.extensions["desk"], app.session_interface = desk, _Cookies()
    app.config.update(
        SECRET_KEY=desk.links.sign("cookies"),
        # A browser keeps cookies by host and not by port, so two courses need two names.
        SESSION_COOKIE_NAME=f"desk-{desk.links.sign('name')[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=timedelta(days=30),
    )
    app.before_request(lambda: _admit(entrance))
    app.before_request(_authorise)
    app.after_request(_protect)


def _admit(entrance: Entrance) -> AnyResponse | None:
    if is_from_program():
        if not (holder := entrance.holder_of(request.headers.get("Authorization", "").partition(" ")[2])):
            abort(
                401, tr("The server does not know you. Your link may have been replaced: ask your teacher.")
            )
        g.holder = holder
        return None
    key, onward = entrance.arrival() or (session.get("key", ""), "")
    if not (holder := entrance.holder_of(key)):
        return entrance.turn_away()
    if onward:  # The key moves to a cookie, so that an address can be shown or passed on.
        session.update(key=key, browser=session.get("browser") or secrets.token_hex(8))
        session.permanent = True
        return redirect(onward)
    g.holder, g.browser, g.token = holder, session["browser"], entrance.links.sign("forms", key)
    return None


def _authorise() -> None:
    """The role is checked before the body is read, and so before a large one costs anything."""
    view = current_app.view_functions.get(request.endpoint or "")
    is_allowed = is_anyone if request.endpoint == "static" else getattr(view, "is_allowed", is_teacher)
    if view and not is_allowed(g.holder):
        abort(403, tr("This is not open to {name}.", name=g.holder.name))
    if is_student(g.holder):
        request.max_content_length = current_app.config["MAX_STUDENT_BYTES"]
    if request.method not in ("GET", "HEAD") and not is_from_program():
        is_ours = request.headers.get("Sec-Fetch-Site", "same-origin") == "same-origin"
        given = request.form.get("token", "").encode(errors="replace")
        if not (is_ours and hmac.compare_digest(g.token.encode(), given)):
            abort(403, tr("This did not come from a page that {name} opened. Reload it.", name=g.holder.name))


def _protect(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    response.headers["Cache-Control"] = "private, no-cache" if request.endpoint == "static" else "no-store"
    return response

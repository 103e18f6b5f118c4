"""Lets in only those with a link, and only requests that come from the desk's own pages."""

import secrets
from datetime import timedelta

from flask import Flask, Response, abort, current_app, g, redirect, request, session, url_for
from flask.sessions import SecureCookieSessionInterface
from werkzeug.wrappers import Response as AnyResponse

from grader.desk.links import is_same
from grader.desk.state import Desk

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class _Cookies(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def the_desk() -> Desk:
    return current_app.extensions["desk"]


def guard(app: Flask, desk: Desk) -> None:
    app.extensions["desk"], app.session_interface = desk, _Cookies()
    app.config.update(
        SECRET_KEY=desk.links.sign("cookies"),
        # A browser keeps cookies by host and not by port, so two courses need two names.
        SESSION_COOKIE_NAME=f"desk-{desk.links.sign('name')[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=timedelta(days=30),
    )
    app.before_request(_admit)
    app.after_request(_protect)


def teacher_only() -> None:
    if not g.marker.is_teacher:
        abort(403, "Only the teacher's link can do that.")


def _admit() -> AnyResponse | None:
    links, is_link = the_desk().links, request.path == "/" and "key" in request.args
    marker = links.find(request.args["key"] if is_link else session.get("key", ""))
    if marker is None:
        abort(403, "Open your link to the desk. If it was revoked or cut short, ask the teacher for another.")
    if is_link:  # The key moves to a cookie, so that an address can be shown or passed on.
        session.update(key=marker.key, browser=session.get("browser") or secrets.token_hex(8))
        session.permanent = True
        return redirect(url_for("overview.home"))
    g.marker, g.browser, g.token = marker, session["browser"], links.sign("forms", marker.key)
    if request.method not in ("GET", "HEAD"):
        is_ours = request.headers.get("Sec-Fetch-Site", "same-origin") == "same-origin"
        if not (is_ours and is_same(g.token, request.form.get("token", ""))):
            abort(403, f"This did not come from a page that {marker.name} opened. Reload the page.")
    return None


def _protect(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers["Cache-Control"] = "private, no-cache" if request.endpoint == "static" else "no-store"
    return response

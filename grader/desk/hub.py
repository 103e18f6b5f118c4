"""The server as a JupyterHub service: the Hub says who someone is, and its groups say what they are."""

import os
import secrets
from urllib.parse import urlencode

from flask import abort, redirect, request, session, url_for
from werkzeug.wrappers import Response

from grader.course.links import Holder, Links
from grader.desk.access import Entrance
from grader.errors import UsageError
from grader.messages import tr

_CACHE_SECONDS = 60  # So long after leaving a group, its member is still let in.


class HubEntrance(Entrance):
    """For the service `course`, the groups are `course-students`, `course-teachers` and `course-markers`.

    A marker of section B is in `course-markers-B`.
    """

    def __init__(self, links: Links) -> None:
        super().__init__(links)
        try:
            from jupyterhub.services.auth import HubOAuth
        except ImportError as error:
            raise UsageError(
                tr("A service of JupyterHub needs it here too: pip install jupyterhub")
            ) from error
        # Taken out of the environment, so that no process that we start inherits it.
        self._hub = HubOAuth(api_token=os.environ.pop("JUPYTERHUB_API_TOKEN"), cache_max_age=_CACHE_SECONDS)
        self._service = os.environ["JUPYTERHUB_SERVICE_NAME"]

    def holder_of(self, key: str) -> Holder | None:
        user = self._hub.user_for_token(key) if key else None
        if (
            not user
            or user.get("kind") != "user"
            or not self._hub.check_scopes(self._hub.access_scopes, user)
        ):
            return None
        prefix = f"{self._service}-"
        groups = {name.removeprefix(prefix) for name in user.get("groups", ()) if name.startswith(prefix)}
        sections = sorted(name.removeprefix("markers-") for name in groups if name.startswith("markers-"))
        if "teachers" in groups:
            return Holder(user["name"], "teacher")
        if "markers" in groups or sections:
            return Holder(user["name"], "marker", "" if "markers" in groups else sections[0])
        if "students" not in groups:
            abort(403, tr("{name} is not in this course on the Hub. Ask your teacher.", name=user["name"]))
        return Holder(user["name"], "student")

    def arrival(self) -> tuple[str, str] | None:
        if request.path != "/oauth_callback":
            return None
        state, onward = session.pop("sign_in", ("", ""))
        if not state or state != request.args.get("state") or "code" not in request.args:
            abort(403, tr("Signing in did not work. Open the course from the Hub's menu again."))
        return self._hub.token_for_code(request.args["code"]), onward

    def turn_away(self) -> Response:
        if request.method != "GET" or request.path == "/oauth_callback" or request.endpoint == "static":
            abort(403, tr("Signing in did not work. Open the course from the Hub's menu again."))
        state = secrets.token_urlsafe(16)
        onward = request.script_root + request.path if request.endpoint else url_for("overview.home")
        session["sign_in"] = state, onward
        return redirect(f"{self._hub.login_url}&{urlencode({'state': state})}")

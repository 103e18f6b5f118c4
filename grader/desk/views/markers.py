"""The teacher gives out links and revokes them."""

from flask import Blueprint, flash, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from grader.desk.access import teacher_only, the_desk

routes = Blueprint("markers", __name__)
routes.before_request(teacher_only)


@routes.get("/markers")
def markers() -> str:
    return render_template("markers.html")


@routes.post("/markers")
def add() -> ResponseReturnValue:
    marker = the_desk().links.add(request.form["name"])
    flash(f"Send {marker.name} their link, and nobody else.")
    return redirect(url_for(".markers"), 303)


@routes.post("/markers/revoke")
def revoke() -> ResponseReturnValue:
    links, name = the_desk().links, request.form["name"]
    links.revoke(name)
    if name == g.marker.name:
        session["key"] = links.teacher.key
    flash(f"The old link of {name} is revoked. The marks given through it stay.")
    return redirect(url_for(".markers"), 303)

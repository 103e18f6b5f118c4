"""The teacher gives out links, limits a marker to a section, and replaces or revokes a link."""

from flask import Blueprint, abort, flash, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import NotFound

from grader.course.links import Holder
from grader.desk.access import the_desk
from grader.desk.queues import sections_of
from grader.messages import tr

routes = Blueprint("links", __name__)


@routes.get("/links")
def links(new: tuple[Holder, str] | None = None) -> str:
    staff = [holder for holder in the_desk().links.holders() if holder.role != "student"]
    return render_template("links.html", staff=staff, sections=_sections(), new=new)


@routes.post("/links")
def add() -> str:
    section = request.form.get("section", "")
    if section and section not in _sections():
        abort(422, tr("The class list has no section {section}.", section=section))
    return _issue(the_desk().links.new_marker(request.form["name"], section))


@routes.post("/links/replace")
def replace() -> str:
    if not (student := request.form.get("student")):
        return _issue(_marker())
    with the_desk().term() as term:
        return _issue(Holder(term.roster.find(student), "student"))


@routes.post("/links/revoke")
def revoke() -> ResponseReturnValue:
    if (marker := _marker()).role == "teacher":
        abort(422, tr("Your own link can only be replaced."))
    the_desk().links.revoke(marker)
    flash(tr("The link of {name} is revoked. The marks given through it stay.", name=marker.name))
    return redirect(url_for(".links"), 303)


def _issue(holder: Holder) -> str:
    """Only this reply ever shows the link."""
    (key,) = the_desk().links.issue([holder], replace=True)
    if holder == g.holder:
        session["key"], g.token = key, the_desk().links.sign("forms", key)
    return links((holder, url_for("overview.home", key=key, _external=True)))


def _marker() -> Holder:
    for holder in the_desk().links.holders():
        if holder.role != "student" and holder.name == request.form["name"]:
            return holder
    raise NotFound(tr("{name} has no link.", name=request.form["name"]))


def _sections() -> list[str]:
    with the_desk().term() as term:
        return sorted({name for person in term.roster.people.values() for name in sections_of(person)})

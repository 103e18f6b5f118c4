import re
import socket
import stat

import pytest

from grader.desk.links import Links
from grader.desk.server import serve
from grader.errors import UsageError


def routes(app, method):
    for rule in app.url_map.iter_rules():
        if method in rule.methods:
            path = re.sub(r"<any\((\w+).*?>", r"\1", rule.rule).replace("<assignment>", "hw")
            yield re.sub("<.*?>", "1", path)


def test_every_route_needs_a_link(app):
    stranger = app.test_client()
    for method in ("GET", "POST"):
        paths = [*routes(app, method), "/?key=", "/?key=wrong作", "/static/desk.js", "/nowhere"]
        assert len(paths) > 12 and {stranger.open(path, method=method).status_code for path in paths} == {403}


def test_every_change_needs_the_token_of_the_markers_own_page(app, teacher, assistant):
    own, other = (each.get("/").soup.body["data-token"] for each in (teacher, assistant))
    attempts = [({}, {}), ({"token": other}, {}), ({"token": own}, {"Sec-Fetch-Site": "same-site"})]
    for data, headers in attempts:
        found = {
            teacher.client.post(path, data=data, headers=headers).status_code for path in routes(app, "POST")
        }
        assert found == {403}


def test_addresses_that_name_nothing_are_explained(app, teacher):
    for path in [*routes(app, "GET"), "/a/other/", "/a/../"]:
        assert teacher.client.get(path).status_code in (200, 404)


def test_revoked_link_stops_at_once_and_the_rest_outlast_a_restart(teacher, assistant, desk, course, why):
    open_page, old = assistant.answer("cy"), desk.links.teacher
    teacher.get("/markers").submit("Revoke")
    assert open_page.submit("Save", item=[1]).status == 403 and why("cy").points is None
    assert teacher.get("/markers").submit("Replace").status == 200
    file = course.private / "desk/links.json"
    assert Links(file).markers == [desk.links.teacher] != [old] and stat.S_IMODE(file.stat().st_mode) == 0o600


def test_only_the_teacher_manages_links_and_runs_code(assistant):
    data = {"token": assistant.get("/").soup.body["data-token"], "name": "Another"}
    paths = [
        "/markers",
        "/markers/revoke",
        "/a/hw/grading",
        f"/a/hw/students/{assistant.handle('eve')}/upload",
    ]
    assert {assistant.client.post(path, data=data).status_code for path in paths} == {403}
    assert assistant.get("/markers").status == 403


def test_two_markers_cannot_share_a_name(teacher, assistant):
    assert (
        "has a link already" in teacher.get("/markers").submit("Make a link", name=" sample  ASSISTANT").text
    )


def test_students_files_are_only_ever_downloaded(teacher):
    page = teacher.student("cy")
    assert (
        not page.soup.select("[onerror]")
        and "default-src 'none'" in page.response.headers["Content-Security-Policy"]
    )
    for name in ("drawing.svg", "<img src=x"):
        response = page.follow(name).response
        assert response.mimetype == "application/octet-stream" and b"<svg" in response.data
        assert response.headers["Content-Disposition"].startswith("attachment")


def test_port_that_is_taken_is_named(course):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(UsageError, match="--port"):
        serve(course, "127.0.0.1", taken.getsockname()[1], False, print)

import json
import re
import socket
import stat

import pytest

from grader.course.links import Links
from grader.desk.server import serve
from grader.errors import UsageError


def routes(app, method):
    for rule in app.url_map.iter_rules():
        if method in rule.methods and not rule.endpoint.startswith("learner"):
            path = re.sub(r"<any\((\w+).*?>", r"\1", rule.rule).replace("<assignment>", "hw")
            yield re.sub("<.*?>", "1", path)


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
        assert teacher.client.get(path).status_code in (200, 302, 404, 422)


def test_revoked_link_stops_at_once_and_the_rest_outlast_a_restart(teacher, assistant, course, why):
    open_page = assistant.answer("cy")
    teacher.get("/links").submit("Revoke")
    assert open_page.submit("Save", item=[1]).status == 403 and why("cy").points is None
    key = teacher.get("/links").submit("Replace").soup.select_one(".link")["value"].partition("key=")[2]
    assert teacher.get("/links").status == 200
    assert Links(course).find(key).role == "teacher" and not Links(course).find(teacher.key)
    assert stat.S_IMODE((course.private / "desk/links.json").stat().st_mode) == 0o600


def test_links_that_version_0_2_kept_as_keys_still_work_and_are_kept_as_digests(course):
    (file := course.private / "desk/links.json").parent.mkdir(exist_ok=True)
    markers = [
        {"name": "t", "is_teacher": True, "key": "first"},
        {"name": "m", "is_teacher": False, "key": "other"},
    ]
    file.write_text(json.dumps({"secret": "00", "markers": markers}))
    links = Links(course)
    assert [links.find(key).role for key in ("first", "other")] == ["teacher", "marker"]
    assert "first" not in file.read_text() and "other" not in file.read_text()


def test_two_markers_cannot_share_a_name(teacher, assistant):
    assert "has a link already" in teacher.get("/links").submit("Make a link", name=" sample  ASSISTANT").text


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
        serve(course, "127.0.0.1", taken.getsockname()[1], print)

"""The real `grader serve`: a week in Chromium, the client, TLS, JupyterHub, kills and a full disk."""

import csv
import os
import random
import secrets
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import nbformat
import pytest
import requests
from playwright.sync_api import expect

from grader.course.folder import open_course
from grader.course.links import Holder, Links
from grader.files import sha256
from grader.nbgrader_io.opening import read_grades
from grader.pages.stored import stored
from grader.student import handing_in
from grader.student.sending import CourseServer, NotHandedIn
from tests.desk.serving import (
    GRADER,
    Serving,
    eventually,
    free_port,
    links_in,
    program,
    run,
    served_course,
    work,
)

SHIPPED = Path(__file__).parents[2] / "docs/server"


@pytest.fixture(scope="module")
def original(tmp_path_factory, namespaces):
    return served_course(tmp_path_factory.mktemp("served") / "course")


@pytest.fixture
def course(original, tmp_path):
    return open_course(shutil.copytree(original.root, tmp_path / "course"))


def key_of(course, student):
    return Links(course).issue([Holder(student, "student")])[0]


def answered(file, why, square):
    notebook = nbformat.read(file, 4)
    notebook.cells[1].source, notebook.cells[-1].source = f"def square(x):\n    return {square}", why
    nbformat.write(notebook, file)
    return file


def fetched(page, folder):
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the assignment").click()
    download.value.save_as(file := folder / "hw" / download.value.suggested_filename)
    return file


def test_a_week_with_no_file_moved_by_hand(tmp_path, new_page, namespaces):
    course = served_course(tmp_path / "course", is_open=False)
    with Serving(course) as server:
        assert run(course, "release", "hw", "--open").returncode == 0
        run(course, "invite", "--url", server.address, "--to", "links.csv")
        link, ada, teacher = links_in(course.root / "links.csv")["ada"], new_page(), new_page()
        ada.goto(link)
        file = answered(fetched(ada, tmp_path), "Signs cancel.", "x + x")
        ada.locator("[type=file]").set_input_files(file)
        ada.get_by_role("button", name="Hand in").click()
        expect(ada.locator("main")).to_contain_text("Score on the public checks: 0 of 6.")

        sent = run(course, "submit", answered(file, "Signs cancel.", "x * x"), "--link", link)
        assert sent.returncode == 0 and sha256(file.read_bytes()) in sent.stdout and "6 of 6" in sent.stdout

        teacher.goto(run(course, "mark").stdout.split()[-1])
        teacher.get_by_role("link", name="hw").click()
        eventually(lambda: (teacher.reload(), teacher.get_by_role("link", name="Mark 1").count())[1])
        teacher.get_by_role("link", name="Mark 1").click()
        teacher.get_by_text("Says that equal signs cancel").click()
        teacher.get_by_role("button", name="Save, next unmarked").click()
        expect(teacher.locator("#done")).to_be_visible()
        ada.reload()
        expect(ada.locator("main")).not_to_contain_text("of 13")

        assert "1 student" in run(course, "feedback", "hw", "--publish").stdout
        ada.reload()
        ada.get_by_role("link", name="Read your feedback").click()
        expect(ada.locator(".total")).to_have_text("11 of 13")
        ada.go_back()
        ada.get_by_text("Ask for a regrade").click()
        ada.get_by_label("Question").select_option(label="why")
        ada.get_by_label("What should be looked at again?").fill("I covered zero.")
        ada.get_by_role("button", name="Send the request").click()
        expect(ada.locator("main")).to_contain_text("There is no reply yet.")

        teacher.get_by_role("link", name="Review").click()
        teacher.get_by_role("link", name="Ada Sample").click()
        teacher.get_by_role("link", name="Look at the answer").click()
        teacher.get_by_text("Covers zero.").click()
        teacher.locator("[data-save]").click()
        teacher.get_by_label("Your reply").fill("You did.")
        teacher.get_by_role("button", name="Send the reply").click()
        expect(teacher.locator("main")).to_contain_text("Nothing needs review.")
        ada.reload()
        expect(ada.locator("main")).to_contain_text("You did.")
        expect(ada.locator(".total")).to_have_text("12 of 13")

        teacher.get_by_role("link", name="Term").click()
        with teacher.expect_download() as download:
            teacher.get_by_role("link", name="Final grades").click()
        rows = csv.DictReader(Path(download.value.path()).read_text("utf-8-sig").splitlines())
        assert float(next(row for row in rows if row["student"] == "ada")["percent"]) == pytest.approx(
            1200 / 13, abs=0.01
        )
    assert "key=" not in server.printed and "Traceback" not in server.printed


def test_hand_in_asks_for_the_link_once_and_keeps_it_outside_the_notebook(course, tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "settings"))
    (file := tmp_path / "mine/hw/hw.ipynb").parent.mkdir(parents=True)
    file.write_bytes(work(course, None, "__import__('helper').times(x, x)"))
    file.with_name("helper.py").write_text("from operator import mul as times")
    file.with_name("diary.txt").write_text("Not for the teacher.")
    shown = []
    assert not handing_in.send_from_notebook(file, None, shown.append)
    with Serving(course) as server:
        pasted = [f" {server.address}?key={key_of(course, 'ada')}\n", f"{server.address}?key=revoked"]
        monkeypatch.setattr("getpass.getpass", lambda _: pasted.pop())
        with pytest.raises(NotHandedIn, match="does not know you"):
            handing_in.send_from_notebook(file, True, shown.append)
        assert handing_in.send_from_notebook(file, True, shown.append)
        assert handing_in.send_from_notebook(file, None, shown.append)
        assert shown[-1][-1] == "Score on the public checks: 6 of 6." and "key=" not in str(shown)
        server.process.send_signal(signal.SIGSTOP)  # The port stays ours, and nothing answers on it.
        monkeypatch.setattr("grader.student.sending._TIMEOUTS", 0.3)
        with pytest.raises(NotHandedIn, match="Nothing was handed in: no receipt came"):
            handing_in.send_from_notebook(file, None, shown.append)
        server.process.send_signal(signal.SIGCONT)
    (grade,) = read_grades(course, "hw")
    assert len(grade.hand_ins) == 1 and sorted(grade.hand_in.files) == ["helper.py", "own-files.zip"]
    assert sorted(path.name for path in file.parent.iterdir()) == ["diary.txt", "helper.py", "hw.ipynb"]


@pytest.mark.parametrize(
    "link",
    [
        "http://course.example.edu/?key=a",
        "http://127.0.0.1.example.edu/?key=a",
        "https://a.example/",
        "",
        "[",
    ],
)
def test_link_that_is_cut_short_or_would_travel_unencrypted_is_not_used(link):
    with pytest.raises(NotHandedIn, match="Nothing was handed in"):
        CourseServer.of_link(link)


@contextmanager
def running(command, folder, **environment):
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log, env=os.environ | environment)
    try:
        yield lambda: (folder / "log").read_text()
    finally:
        process.terminate()
        process.wait()


@pytest.mark.slow
def test_shipped_caddyfile_encrypts_and_logs_no_link(course, tmp_path, monkeypatch):
    caddy, port, key = program("caddy"), free_port(), key_of(course, "ada")
    with Serving(course) as server:
        text = (SHIPPED / "Caddyfile").read_text().replace("127.0.0.1:8642", server.address.split("/")[2])
        text = text.replace("course.example.edu {", f"localhost:{port} {{\nbind 127.0.0.1")
        own_authority = "admin off\nlocal_certs\nskip_install_trust\nauto_https disable_redirects"
        (tmp_path / "Caddyfile").write_text(text.replace("admin off", own_authority))
        homes = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(tmp_path))
        with running([caddy, "run"], tmp_path, **homes) as log:
            eventually(lambda: "certificate obtained" in log() and "serving initial" in log(), 30)
            monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "caddy/pki/authorities/local/root.crt"))
            monkeypatch.setenv("NO_PROXY", "localhost")
            link, browser = f"https://localhost:{port}/?key={key}", requests.Session()
            time.sleep(0.5)
            assert "Ada Sample" in browser.get(link).text and all(cookie.secure for cookie in browser.cookies)
            notebook = browser.get(f"https://localhost:{port}/me/hw/download").json()
            assert notebook["metadata"]["grader"]["server"] == f"https://localhost:{port}/"
            assert CourseServer.of_link(link).hand_in({"hw.ipynb": work(course)}).sentences
            server.process.terminate()
            server.process.wait()
            assert browser.get(link).status_code == 502
            eventually(lambda: '"status":502' in log(), 10)
    assert key not in log()


@pytest.mark.slow
def test_on_jupyterhub_nobody_needs_a_link(course, tmp_path, new_page):
    program("configurable-http-proxy")
    port, hub_port, api_port, service_port = (free_port() for _ in range(4))
    hub, text = f"http://127.0.0.1:{port}", (SHIPPED / "jupyterhub_config.py").read_text()
    ours = {"https://hub.example.edu": hub, "/srv/course-env/bin/grader": GRADER, "/srv/course": course.root}
    for sample, value in (ours | {"8642": service_port}).items():
        text = text.replace(sample, str(value))
    (tmp_path / "jupyterhub_config.py").write_text(f"""{text}
c.JupyterHub.bind_url, c.JupyterHub.hub_port = "{hub}", {hub_port}
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{api_port}"
c.JupyterHub.authenticator_class, c.Authenticator.allow_all = "dummy", True
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = "{tmp_path}/{{username}}"
c.Spawner.args, c.Spawner.http_timeout = ["--allow-root", "--LabApp.news_url=None"], 180
c.Spawner.args += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
c.Spawner.args += ["--LabApp.extension_manager=readonly"]
""")

    def signed_in(name):
        page = new_page()
        page.goto(f"{hub}/services/course/")
        page.get_by_label("Username").fill(name)
        page.get_by_label("Password").fill("sample")
        page.keyboard.press("Enter")
        return page

    with running([sys.executable, "-m", "jupyterhub"], tmp_path) as log:
        eventually(lambda: "JupyterHub is now running" in log() and "Serving at" in log())
        ada, bob, teacher, stranger = map(signed_in, ("ada", "bob", "sample-teacher", "stranger"))
        expect(stranger.locator("body")).to_contain_text("403")
        bob.locator("[type=file]").set_input_files(
            answered(fetched(bob, tmp_path / "bob"), "No idea.", "x + x")
        )
        bob.get_by_role("button", name="Hand in").click()
        expect(bob.locator("main")).to_contain_text("Score on the public checks: 0 of 6.")
        assert bob.request.get(f"{hub}/services/course/term").status == 403

        notebook = nbformat.read(
            file := answered(fetched(ada, tmp_path / "ada"), "Signs cancel.", "x * x"), 4
        )
        notebook.cells.insert(
            0, nbformat.v4.new_code_cell("from grader.student.live import hand_in\nhand_in()")
        )
        nbformat.write(notebook, file)
        ada.goto(f"{hub}/hub/user-redirect/lab/tree/hw/hw.ipynb")
        expect(ada.get_by_text("| Idle")).to_be_visible(timeout=240_000)
        ada.locator(".jp-Notebook .cm-content").first.click()
        ada.keyboard.press("Control+Enter")
        expect(ada.locator(".jp-OutputArea").first).to_contain_text("Score on the public checks: 6 of 6.")

        teacher.get_by_role("link", name="hw").click()
        expect(teacher.locator(".figures")).to_contain_text("2 handed in")
        eventually(lambda: (teacher.reload(), teacher.get_by_role("link", name="Mark 2").count())[1])
        teacher.get_by_role("link", name="Mark 2").click()
        teacher.get_by_role("button", name="Full marks").click()
        teacher.locator("[data-save]").click()
        expect(teacher.locator(".said")).to_have_text("Saved: 4 of 4.")
    marks = [grade.scores["hw", "why"].mark for grade in read_grades(course, "hw")]
    assert len(marks) == 2 and [mark.who for mark in marks if mark] == ["sample-teacher"]


@pytest.mark.slow
def test_fifty_kills_under_load_lose_no_acknowledged_hand_in_and_count_none_twice(course):
    rng, keys = random.Random(0), {student: key_of(course, student) for student in ("ada", "bob", "cy")}
    acknowledged = {student: [] for student in keys}

    def keep_sending(student, address, stop):
        """Work without a receipt is sent again, to this server or the next."""
        while not stop.wait(0.03):
            data = work(course, f"{student} {len(acknowledged[student])}")
            with suppress(NotHandedIn):
                CourseServer(address, keys[student]).hand_in({"hw.ipynb": data})
                acknowledged[student].append(sha256(data))

    def all_have_a_receipt_since(before):
        return all(len(acknowledged[student]) > before[student] for student in keys)

    for kill in range(51):
        with Serving(course) as server:
            stop, before = threading.Event(), {student: len(sent) for student, sent in acknowledged.items()}
            senders = [
                threading.Thread(target=keep_sending, args=(one, server.address, stop)) for one in keys
            ]
            for sender in senders:
                sender.start()
            eventually(partial(all_have_a_receipt_since, before))
            time.sleep(rng.uniform(0, 1.5))
            stop.set()
            if kill < 50:
                server.process.kill()
            for sender in senders:
                sender.join()
            if kill == 50:
                eventually(lambda: all(grade.run for grade in read_grades(course, "hw")))
    grades = read_grades(course, "hw")
    recorded = {grade.student: [hand_in.notebooks["hw"] for hand_in in grade.hand_ins] for grade in grades}
    assert recorded == acknowledged and min(map(len, recorded.values())) > 50
    assert all(stored(course, "hw", digest) for digests in recorded.values() for digest in digests)
    assert [grade.scores["hw", "test_signs"].points for grade in grades] == [3, 3, 3]


@pytest.mark.slow
def test_full_disk_gives_a_refusal_and_never_a_receipt(course, tmp_path):
    key = key_of(course, "ada")
    (disk := tmp_path / "disk").mkdir()
    script = f'mount -t tmpfs -o size=4m none {disk} && cp -a . {disk} && cd {disk} && exec "$@"'
    receipts, refusals = [], 0
    with Serving(course, before=[program("unshare"), "-rm", "sh", "-c", script, "sh"]) as server:
        for size in [400_000] * 14 + [20_000] * 8 + [10] * 7:
            data = work(course, secrets.token_hex(size // 2))
            try:
                CourseServer(server.address, key).hand_in({"hw.ipynb": data})
                receipts.append(sha256(data))
            except NotHandedIn as refusal:
                assert "Nothing was handed in. The server cannot do this just now" in str(refusal)
                refusals += 1
        page = requests.Session().get(f"{server.address}?key={key}").text
        store = Path(f"/proc/{server.process.pid}/root{disk}")
        kept = {sha256(file.read_bytes()) for file in store.rglob("*") if file.is_file()}
    assert receipts and refusals and set(receipts) <= kept
    assert page.count("Receipt <code>") == len(receipts) and all(receipt in page for receipt in receipts)


@pytest.mark.slow
def test_scheduler_sends_the_runs_to_dask(course):
    from distributed import LocalCluster

    cluster = LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Serving(course, "--scheduler", cluster.scheduler_address) as server:
        client = CourseServer(server.address, key_of(course, "ada"))
        assert client.score(client.hand_in({"hw.ipynb": work(course)}), 120) == [
            "Score on the public checks: 6 of 6."
        ]
        assert cluster.scheduler.n_tasks

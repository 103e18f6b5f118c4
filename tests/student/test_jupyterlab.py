"""A learner's evening in real Chromium, with the teacher on the other side of the exchange."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat
import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

A = "01-linear-regression-scratch"
WRONG = "def squared_loss(y_hat, y): return (y_hat - y) ** 2 / 2"
RIGHT = "def squared_loss(y_hat, y): return (y_hat - y.view_as(y_hat)) ** 2 / 2"
PATIENCE_SECONDS = 240


@contextmanager
def jupyterlab(course, home):
    """`grader lab` in an environment that is not activated. Yields its address, with the token."""
    scripts = Path(sys.executable).parent
    environment = {
        **os.environ,
        "PATH": os.pathsep.join(part for part in os.get_exec_path() if Path(part) != scripts),
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_DATA_DIR": str(home / "data"),
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
        "IPYTHONDIR": str(home / "ipython"),
    }
    command = [scripts / "grader", "lab", "--no-browser", "--ip", "127.0.0.1", "--port=0"]
    with (home / "lab.log").open("wb") as log:
        server = subprocess.Popen(command, cwd=course.root, env=environment, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while "is running at" not in (said := (home / "lab.log").read_text("utf-8")):
            assert server.poll() is None and time.monotonic() < deadline, said
            time.sleep(0.2)
        (port,) = {
            each.laddr.port
            for each in psutil.Process(server.pid).net_connections()
            if each.status == "LISTEN"
        }
        token = json.loads((home / "runtime" / f"jpserver-{server.pid}.json").read_bytes())["token"]
        yield f"http://127.0.0.1:{port}/?token={token}"
    finally:
        server.terminate()
        server.wait(PATIENCE_SECONDS)


@pytest.fixture
def page(chromium):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1200, "height": 900})
        page.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), lambda route: route.abort())
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        expect.set_options(timeout=PATIENCE_SECONDS * 1000)
        yield page
        browser.close()


def keep_one_exercise(course):
    """The real chapter's imports, squared_loss and its check: Validate runs whatever is in the notebook."""
    file = course.source(A) / f"{A}.ipynb"
    notebook = nbformat.read(file, 4)
    imports = next(cell for cell in notebook.cells if cell.cell_type == "code")
    exercise = [cell for cell in notebook.cells if cell.id in ("squared_loss", "check_squared_loss")]
    notebook.cells = [notebook.cells[0], imports, *exercise]
    nbformat.write(notebook, file)


def run_imports(page):
    """JupyterLab ignores a cell that is run before its kernel has connected, so this tries until it takes."""
    expect(page.locator("#jp-main-statusbar")).to_contain_text("| Idle")
    cell = page.locator(".jp-Notebook .jp-CodeCell").first
    for _ in range(PATIENCE_SECONDS):
        cell.locator(".cm-content").click()
        page.keyboard.press("Control+Enter")
        page.wait_for_timeout(1000)
        if re.search(r"[\d*]", cell.locator(".jp-InputPrompt").inner_text()):
            break
    expect(cell.locator(".jp-InputPrompt")).to_contain_text(re.compile(r"\d"))


def answer(page, code):
    cells = page.locator(".jp-Notebook .jp-CodeCell")
    cells.nth(1).locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(code)
    page.keyboard.press("Shift+Enter")
    expect(cells.nth(2)).to_have_class(re.compile("jp-mod-active"))
    page.keyboard.press("Control+Enter")
    return cells.nth(2).locator(".jp-OutputArea")


def test_fetch_check_correct_submit_and_get_feedback(course, grader, page, tmp_path):
    keep_one_exercise(course)
    assert grader("release", "01", "--exchange", cwd=course.root).returncode == 0
    mine = course.root / "my-work" / A

    with jupyterlab(course, tmp_path) as address:
        page.goto(address)
        expect(page.locator(".jp-MarkdownViewer li a[href*='.ipynb']")).to_have_count(4)
        shutil.rmtree(mine)  # `grader lab` has made this copy; on a JupyterHub the learner fetches it.

        page.get_by_role("menuitem", name="Nbgrader").click()
        expect(page.get_by_role("menuitem", name="Formgrader")).to_have_count(0)
        page.get_by_role("menuitem", name="Assignment List").click()
        page.locator("#released_assignments_list").get_by_role("button", name="Fetch").click()
        fetched = page.locator("#fetched_assignments_list")
        fetched.locator("a", has_text=A).first.click()
        fetched.locator("a", has_text=A).last.click()

        run_imports(page)
        expect(answer(page, WRONG)).to_contain_text(re.compile("✗ squared_loss.*broadcasts", re.DOTALL))
        expect(answer(page, RIGHT)).to_contain_text("✓ squared_loss")
        with page.expect_response(lambda each: each.request.method == "PUT" and ".ipynb" in each.url):
            page.keyboard.press("ControlOrMeta+s")

        page.get_by_role("tab", name="Assignments").click()
        fetched.get_by_role("button", name="Validate").click()
        expect(page.locator(".jp-Dialog")).to_contain_text("Success")
        page.locator(".jp-Dialog").get_by_role("button", name="OK").click()
        fetched.get_by_role("button", name="Submit").click()
        submitted = page.locator("#submitted_assignments_list")
        expect(submitted.get_by_role("button", name="Fetch Feedback")).to_be_visible()

        graded = grader("grade", "01", "--json", tmp_path / "grades.json", cwd=course.root)
        assert graded.returncode == 0, graded.stdout + graded.stderr
        (submission,) = json.loads((tmp_path / "grades.json").read_bytes())["submissions"]
        assert submission["auto_score"] == submission["auto_max"] > 0
        returned = grader("feedback", "01", "--exchange", cwd=course.root)
        assert returned.returncode == 0, returned.stderr

        page.locator("#refresh_assignments_list").click()
        expect(submitted).to_contain_text("feedback available to fetch")
        submitted.get_by_role("button", name="Fetch Feedback").click()
        expect(submitted).to_contain_text("view feedback")

    (feedback,) = mine.glob(f"feedback/*/{A}.html")
    page.goto(feedback.as_uri())
    expect(page.locator("body")).to_contain_text("y.view_as(y_hat)")
    expect(page.locator("body")).to_contain_text(submission["receipts"][A])

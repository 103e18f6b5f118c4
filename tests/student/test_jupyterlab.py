"""A learner's evening in real Chromium, from the start page to the teacher's score."""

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
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect, sync_playwright

from grader.jobs.release import release
from grader.layout import installed_course

A = "01-linear-regression-scratch"
WRONG = "def squared_loss(y_hat, y): return (y_hat - y) ** 2 / 2"
RIGHT = "def squared_loss(y_hat, y): return (y_hat - y.view_as(y_hat)) ** 2 / 2"
SLIDER = """import matplotlib.pyplot as plt
from grader.student.slider import slider
slider(lambda slope: plt.plot([0, slope])[0].figure, "slope", [1, 2, 3], start=2)"""
HAND_IN = "from grader.student import hand_in\n\nhand_in()"
PATIENCE_SECONDS = 240
CHAPTERS = sorted(folder.name for folder in (installed_course() / "solutions").glob("0*"))


@contextmanager
def jupyterlab(course, home):
    """`grader lab` in an environment that is not activated, and with no tty. Yields its address."""
    scripts = Path(sys.executable).parent
    environment = {
        **os.environ,
        "PATH": os.pathsep.join(part for part in os.get_exec_path() if Path(part) != scripts),
        "HOME": str(home),
        "SHELL": "sh",
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
    }
    command = [scripts / "grader", "lab", "--no-browser", "--ip", "127.0.0.1", "--port=0"]
    with (home / "lab.log").open("wb") as log:
        server = subprocess.Popen(command, cwd=course.root, env=environment, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        ports = set()
        while "is running at" not in (said := (home / "lab.log").read_text("utf-8")) or not ports:
            assert server.poll() is None and time.monotonic() < deadline, said
            time.sleep(0.2)
            sockets = psutil.Process(server.pid).net_connections()
            ports = {socket.laddr.port for socket in sockets if socket.status == "LISTEN"}
        (port,) = ports
        token = json.loads((home / "runtime" / f"jpserver-{server.pid}.json").read_bytes())["token"]
        yield f"http://127.0.0.1:{port}/?token={token}"
    finally:
        server.terminate()
        server.wait(PATIENCE_SECONDS)


@pytest.fixture
def page(chromium):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1200, "height": 2000})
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
    demos = [new_code_cell(source, metadata={"tags": ["demo"]}) for source in (SLIDER, HAND_IN)]
    notebook.cells = [notebook.cells[0], imports, *exercise, *demos]
    nbformat.write(notebook, file)


def cell(page, number):
    return page.locator(".jp-Notebook .jp-CodeCell").nth(number)


def run(page, number, typed=None):
    cell(page, number).locator(".cm-content").click()
    if typed:
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(typed)
    page.keyboard.press("Control+Enter")
    return cell(page, number).locator(".jp-OutputArea")


def run_imports(page):
    """JupyterLab ignores a cell that is run before its kernel has connected, so this tries until it takes."""
    expect(page.locator("#jp-main-statusbar")).to_contain_text("| Idle")
    prompt = cell(page, 0).locator(".jp-InputPrompt")
    for _ in range(PATIENCE_SECONDS):
        run(page, 0)
        page.wait_for_timeout(1000)
        if re.search(r"[\d*]", prompt.inner_text()):
            break
    expect(prompt).to_contain_text(re.compile(r"\d"))


def move_slider(page):
    picture = cell(page, 3).locator(".jp-OutputArea img")
    before = picture.get_attribute("src")
    cell(page, 3).get_by_role("slider", name="slope").press("ArrowRight")
    expect(cell(page, 3).locator(".jp-OutputArea")).to_contain_text("slope 3")
    expect(picture).not_to_have_attribute("src", before)
    picture.evaluate("image => image.decode()")


def in_the_terminal(page, command, file):
    page.locator(".jp-FileBrowser [data-command='launcher:create']").click()
    page.locator(".jp-LauncherCard", has_text="Terminal").click()
    terminal = page.locator(".jp-Terminal textarea")
    # What is typed before it has connected is lost, so the line goes in one piece: half of it would be run.
    for _ in range(PATIENCE_SECONDS):
        terminal.press("Enter")
        page.keyboard.insert_text(f"{command} > '{file}.part' 2>&1; mv '{file}.part' '{file}'")
        terminal.press("Enter")
        page.wait_for_timeout(1000)
        if file.exists():
            break
    return file.read_text("utf-8")


@pytest.fixture(scope="module")
def lab(new_course, tmp_path_factory):
    """One server. Returns its working folder, and a function that opens a notebook of it in a page."""
    course = new_course()
    shutil.copytree(course.root / "notebooks", course.root / "my-work/blank")
    shutil.copytree(course.root / "solutions", course.root / "my-work/solved")
    keep_one_exercise(course)
    release(course, A)
    with jupyterlab(course, tmp_path_factory.mktemp("home")) as address:

        def open_in(page, path):
            page.goto(address.replace("/?", f"/lab/tree/{path}?reset&"))
            expect(page.locator("#jp-main-statusbar")).to_contain_text("| Idle")

        yield course.root / "my-work", open_in


def restart_and_run_all(page):
    page.get_by_role("menuitem", name="Kernel").click()
    page.locator(".lm-Menu").get_by_text("Restart Kernel and Run All Cells").click()
    page.locator(".jp-Dialog .jp-mod-accept").click()


def test_hand_in_gives_the_work_as_it_stands_while_another_tab_is_in_front(lab, page):
    work, open_in = lab
    upload = work / A / "to-upload" / f"{A}.ipynb"
    upload.parent.mkdir()
    upload.write_text("An earlier upload, whose receipts.txt is gone.")
    open_in(page, f"{A}/{A}.ipynb")
    run_imports(page)
    run(page, 1, WRONG)
    with page.expect_response(lambda reply: reply.request.method == "PUT" and ".ipynb" in reply.url):
        page.keyboard.press("ControlOrMeta+s")
    run(page, 1, RIGHT)
    restart_and_run_all(page)
    expect(cell(page, 4).locator(".jp-InputPrompt")).to_contain_text("*")
    page.locator(".jp-FileBrowser [data-command='launcher:create']").click()
    expect(page.locator("#jp-main-dock-panel .lm-TabBar-tab.lm-mod-current")).to_have_text("Launcher")

    for _ in range(PATIENCE_SECONDS):
        if upload.read_bytes().startswith(b"An earlier"):
            page.wait_for_timeout(1000)
    assert RIGHT in [cell.source for cell in nbformat.read(upload, 4).cells]
    page.locator(".lm-TabBar-tab", has_text=f"{A}.ipynb").last.click()
    panel = cell(page, 4).locator(".jp-OutputArea")
    expect(panel).to_contain_text("(100%)")
    expect(panel).not_to_contain_text("Ctrl+S")
    expect(panel).to_contain_text(re.compile(r"Assignment\s+List.*receipt\s+above\s+does\s+not", re.DOTALL))


def test_a_check_says_that_the_last_run_of_its_cell_failed(lab, page):
    work, open_in = lab
    shutil.copy(work / A / f"{A}.ipynb", work / A / "again.ipynb")
    open_in(page, f"{A}/again.ipynb")
    run_imports(page)
    for typed, said in [
        (RIGHT, "✓ squared_loss"),
        (RIGHT.replace("):", ")"), "last run of your cell for squared_loss failed.*expected ':'"),
        (WRONG, "✗ squared_loss.*broadcast"),
        (RIGHT.replace("def", "df"), "last run.*`df squared_loss"),
        (RIGHT.replace("(y_hat, y)", "（y_hat, y)"), "last run.*»（«.*input method"),
        (f"undefined; {RIGHT}".replace("; ", "\n"), "last run.*NameError"),
        (f"{RIGHT}\nundefined", "✓ squared_loss"),
    ]:
        run(page, 1, typed)
        expect(run(page, 2)).to_contain_text(re.compile(said.replace(" ", r"\s+"), re.DOTALL))


@pytest.mark.slow
def test_a_failing_case_prints_once_and_stops_in_the_debugger_once(lab, page):
    work, open_in = lab
    shutil.copy(work / A / f"{A}.ipynb", work / A / "debug.ipynb")
    open_in(page, f"{A}/debug.ipynb")
    run_imports(page)
    run(page, 1, WRONG.replace("return", "print('labels', y.shape); return"))
    output = run(page, 2)
    expect(output).to_contain_text("your code printed")
    assert output.inner_text().count("labels torch.Size") == 1

    for stop in ("breakpoint()", "import pdb; pdb.set_trace()"):
        run(page, 1, WRONG.replace(" return", f"\n print('labels', y.shape)\n {stop}\n return"))
        output = run(page, 2)
        expect(output).to_contain_text("ipdb>")
        for command, reply in [("p y_hat.shape", "torch.Size([3, 1])"), ("c", "✗ squared_loss")]:
            expect(prompt := output.locator(".jp-Stdin-input").last).to_have_value("")
            prompt.fill(command)
            prompt.press("Enter")
            expect(output).to_contain_text(reply)
        expect(cell(page, 2).locator(".jp-InputPrompt")).to_contain_text(re.compile(r"\d"))
        assert output.inner_text().count("labels torch.Size") == 1


@pytest.mark.slow
@pytest.mark.parametrize("chapter", CHAPTERS)
@pytest.mark.parametrize("edition", ["blank", "solved"])
def test_run_all_reaches_the_end(lab, page, edition, chapter):
    work, open_in = lab
    file = work / edition / chapter / f"{chapter}.ipynb"
    notebook = nbformat.read(file, 4)
    notebook.cells.append(new_code_cell(f"open({str(file.with_name('ended'))!r}, 'w').close()"))
    nbformat.write(notebook, file)
    open_in(page, file.relative_to(work).as_posix())
    restart_and_run_all(page)
    status = page.locator("#jp-main-statusbar")
    expect(status).to_contain_text("| Busy")
    idle = 0
    while idle < 15 and not file.with_name("ended").exists():
        page.wait_for_timeout(1000)
        idle = idle + 1 if "| Idle" in status.inner_text() else 0
    errors = page.locator("[data-mime-type='application/vnd.jupyter.stderr']").all_inner_texts()
    assert file.with_name("ended").exists(), errors[-1:]


def test_hand_in_by_upload_and_then_through_the_assignment_list(course, grader, page, tmp_path):
    def teachers_result(*source):
        graded = grader("grade", "01", *source, "--json", tmp_path / "grades.json", cwd=course.root)
        assert graded.returncode == 0, graded.stdout + graded.stderr
        results = json.loads((tmp_path / "grades.json").read_bytes())["submissions"]
        (result,) = (each for each in results if (each["student"] == "sample") == bool(source))
        return result

    keep_one_exercise(course)
    assert grader("release", "01", "--exchange", cwd=course.root).returncode == 0

    with jupyterlab(course, tmp_path) as address:
        page.goto(address)
        links = page.locator(".jp-MarkdownViewer li a[href*='.ipynb']")
        expect(links).to_have_count(len(course.assignments()))
        links.first.click()

        run_imports(page)
        run(page, 1, RIGHT)
        expect(run(page, 2)).to_contain_text("✓ squared_loss")
        run(page, 3)
        move_slider(page)
        panel = run(page, 4)  # Nothing has been saved.
        with page.expect_download() as download:
            panel.get_by_role("link", name=f"Download {A}.ipynb").click()
        download.value.save_as(tmp_path / "lms" / "sample" / download.value.suggested_filename)
        shown = panel.inner_text()
        uploaded = teachers_result(tmp_path / "lms")
        assert uploaded["auto_score"] == uploaded["auto_max"] > 0
        assert f"Score: {uploaded['auto_score']:g} of {uploaded['auto_max']:g}" in shown
        assert uploaded["receipts"][A] in shown and "as your screen showed it" in shown

        # to-upload/ now holds a right answer. The Assignment List must hand in this later, wrong one.
        run(page, 1, WRONG)
        expect(run(page, 2)).to_contain_text(re.compile("✗ squared_loss.*broadcast", re.DOTALL))
        with page.expect_response(lambda each: each.request.method == "PUT" and ".ipynb" in each.url):
            page.keyboard.press("ControlOrMeta+s")
        page.get_by_role("menuitem", name="Kernel").click()
        page.get_by_text("Shut Down Kernel", exact=True).click()
        page.reload()
        move_slider(page)

        assert "/grader" in in_the_terminal(page, "command -v grader", tmp_path / "found")

        page.get_by_role("menuitem", name="Nbgrader").click()
        expect(page.get_by_role("menuitem", name="Formgrader")).to_have_count(0)
        page.get_by_role("menuitem", name="Assignment List").click()
        fetched = page.locator("#fetched_assignments_list")
        fetched.locator("a", has_text=A).first.click()
        fetched.get_by_role("button", name="Validate").click()
        expect(page.locator(".jp-Dialog")).to_contain_text("broadcast")
        page.locator(".jp-Dialog").get_by_role("button", name="OK").click()
        fetched.get_by_role("button", name="Submit").click()
        submitted = page.locator("#submitted_assignments_list")
        expect(submitted.get_by_role("button", name="Fetch Feedback")).to_be_visible()

        result = teachers_result()
        assert (result["status"], result["auto_score"]) == ("graded", 0)
        returned = grader("feedback", "01", "--exchange", cwd=course.root)
        assert returned.returncode == 0, returned.stderr

        page.locator("#refresh_assignments_list").click()
        expect(submitted).to_contain_text("feedback available to fetch")
        submitted.get_by_role("button", name="Fetch Feedback").click()
        expect(submitted).to_contain_text("view feedback")

    (feedback,) = (course.root / "my-work" / A).glob(f"feedback/*/{A}.html")
    page.goto(feedback.as_uri())
    expect(page.locator("body")).to_contain_text("(y_hat - y) ** 2 / 2")
    expect(page.locator("body")).to_contain_text(result["receipts"][A])

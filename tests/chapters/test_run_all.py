"""Run All Cells in real JupyterLab, where the experiments wait for predictions."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

from tests.chapters.test_notebooks import CHAPTERS
from tests.student.test_jupyterlab import jupyterlab, page  # noqa: F401

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def lab(new_course, tmp_path_factory):
    course = new_course()
    with jupyterlab(course, tmp_path_factory.mktemp("home")) as address:
        yield course, address


def choose(page, menu, command):  # noqa: F811
    page.locator(".lm-MenuBar-itemLabel", has_text=menu).click()
    page.locator(f".lm-Menu [data-command='{command}']").click()


@pytest.mark.parametrize("edition", ["notebooks", "solutions"])
@pytest.mark.parametrize("assignment", CHAPTERS)
def test_run_all_reaches_the_end(lab, page, assignment, edition):  # noqa: F811
    course, address = lab
    notebook = nbformat.read(course.root / edition / assignment / f"{assignment}.ipynb", as_version=4)
    notebook.cells.append(new_code_cell('from pathlib import Path; Path("reached-the-end").touch()'))
    folder = course.root / "my-work" / assignment
    (folder / "reached-the-end").unlink(missing_ok=True)
    nbformat.write(notebook, folder / f"{assignment}.ipynb")

    server, _, token = address.partition("?")
    page.goto(
        f"{server}lab/workspaces/{edition}{assignment[:2]}/tree/{assignment}/{assignment}.ipynb?{token}"
    )
    status = page.locator("#jp-main-statusbar")
    expect(status).to_contain_text("| Idle")
    expect(page.locator(".jp-Notebook .jp-InputPlaceholder").first).to_contain_text("# Tools for the figures")
    page.wait_for_timeout(2000)  # JupyterLab ignores cells that are run before its kernel has connected.
    choose(page, "Run", "runmenu:run-all")
    expect(status).to_contain_text("| Busy")
    idle_seconds = 0
    while idle_seconds < 5 and not (folder / "reached-the-end").exists():
        page.wait_for_timeout(1000)
        idle_seconds = idle_seconds + 1 if "| Idle" in status.inner_text() else 0
    choose(page, "Kernel", "kernelmenu:shutdown")
    assert (folder / "reached-the-end").exists()

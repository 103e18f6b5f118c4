"""The student edition as static pages. The text is the release's; only figures come from the solutions."""

import logging
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from markupsafe import Markup
from nbformat import NotebookNode

from grader.course.folder import Course
from grader.course.release import Master, load_master, solved_notebook
from grader.notebook.cells import grading, is_demo, is_test
from grader.reports.cell_html import code_html, output_html, picture_html, prose_html
from grader.reports.pages import write_page
from grader.runner.folder import lay_files
from grader.student.kernel import Step, run_steps
from grader.student.workspace import title_of

_CELL_SECONDS = 600
# With the solutions in place it would show full marks beside blank answers.
_PROGRESS = re.compile(r"^progress\(", re.MULTILINE)

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Chapter:
    title: str
    page: str
    master: Master
    name: str


@dataclass(frozen=True)
class Block:
    kind: str  # prose, code, answer or output
    html: Markup


def write_site(course: Course, folder: Path, on_page: Callable[[Path], None]) -> Path:
    """Returns the index page."""
    folder.mkdir(parents=True, exist_ok=True)
    masters = [load_master(course, assignment) for assignment in course.assignments()]
    chapters = [
        Chapter(title_of(notebook, name), _page_name(master.assignment, name), master, name)
        for master in masters
        for name, notebook in master.notebooks.items()
    ]
    for place, chapter in enumerate(chapters):
        neighbours = {
            "before": chapters[place - 1] if place else None,
            "after": next(iter(chapters[place + 1 :]), None),
        }
        write_page(
            folder / chapter.page, "site_chapter.html", chapter=chapter, blocks=_blocks(chapter), **neighbours
        )
        on_page(folder / chapter.page)
    write_page(folder / "index.html", "site_index.html", chapters=chapters)
    return folder / "index.html"


def _page_name(assignment: str, notebook: str) -> str:
    return f"{assignment}.html" if assignment == notebook != "index" else f"{assignment}-{notebook}.html"


def _blocks(chapter: Chapter) -> list[Block]:
    with TemporaryDirectory(prefix="grader-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        lay_files(folder, chapter.master.files)
        shown = _demonstrations(chapter, folder)
        blocks = []
        for place, cell in enumerate(chapter.master.notebooks[chapter.name].cells):
            is_code = cell.cell_type == "code"
            html = (
                code_html(cell.source)
                if is_code
                else prose_html(cell.source, cell.get("attachments", {}), folder)
            )
            blocks.append(
                Block("answer" if grading(cell).get("solution") else "code" if is_code else "prose", html)
            )
            blocks += [Block("output", _output(output, folder)) for output in shown.get(place, ())]
    return blocks


def _output(output: NotebookNode, folder: Path) -> Markup:
    picture = picture_html(output)
    if picture:
        return picture.replace("A plot from your notebook", "The figure that this code draws")
    return output_html(output, frozenset(), folder)


def _demonstrations(chapter: Chapter, folder: Path) -> Mapping[int, Sequence[NotebookNode]]:
    """What each demonstration shows once the exercises are solved, by its place in the notebook."""
    cells = dict(enumerate(solved_notebook(chapter.master, chapter.name).cells))
    code = {
        place: cell
        for place, cell in cells.items()
        if cell.cell_type == "code" and not is_test(cell) and not _PROGRESS.search(cell.source)
    }
    if not any(map(is_demo, code.values())):
        return {}
    outcomes = run_steps([Step(cell.source) for cell in code.values()], folder, _CELL_SECONDS)
    shown = {}
    for (place, cell), outcome in zip(code.items(), outcomes, strict=True):
        if not outcome.ok:
            cause = outcome.stopped or outcome.error
            _log.warning("%s, cell %d, is shown without its output. %s", chapter.name, place + 1, cause)
        elif is_demo(cell):
            # A warning, like a traceback, quotes the line that it came from, which may be the solution's.
            shown[place] = [
                each for each in outcome.outputs if each.get("name") != "stderr" and "ename" not in each
            ]
    return shown

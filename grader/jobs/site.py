"""The student edition as static pages. The text is the release's; only figures come from the solutions."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path
from typing import Any

from markupsafe import Markup
from nbformat import NotebookNode

from grader.course.folder import Course
from grader.course.release import AssignmentSource, load_source, solved_notebook
from grader.errors import UsageError
from grader.notebook.cells import grading, is_demo, is_test, is_unwritten
from grader.notebook.markup import LIVE, alt_texts, is_live, text_in
from grader.pages.rendering import Files, output_html, picture_html, source_html
from grader.pages.templating import fill_page, write_page
from grader.runner import Limits, RunnerError, Step, run, start_kernels
from grader.student.workspace import title_of

Output = Mapping[str, Any]

_TITLE = "Linear neural networks in PyTorch"
_LIMITS = Limits(cell_seconds=600, notebook_seconds=3600)
# With the solutions in place it would show full marks beside blank answers.
_PROGRESS = re.compile(r"^progress\(", re.MULTILINE)
_LIVE_WORDS = re.compile(rf"""<span class=["']{LIVE}["']>.*?</span>""", re.DOTALL)
_HEADING = re.compile(r"<h([23])>(.*?)</h\1>", re.DOTALL)
_NOT_IN_CONTENTS = re.compile(r"</?a\b[^>]*>|\s*\([^()<>]*\bpoints?\)$")

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Chapter:
    title: str
    page: str
    master: AssignmentSource
    name: str


@dataclass(frozen=True)
class Block:
    kind: str  # A cell's type, or answer, output or figure.
    html: Markup
    caption: str = ""


@dataclass(frozen=True)
class Heading:
    level: int
    anchor: str
    title: Markup


def write_site(course: Course, folder: Path, on_page: Callable[[Path], None]) -> Path:
    """Returns the index page."""
    folder.mkdir(parents=True, exist_ok=True)
    masters = [load_source(course, assignment) for assignment in course.assignments()]
    chapters = [
        Chapter(title_of(notebook, name), _page_name(master.assignment, name), master, name)
        for master in masters
        for name, notebook in master.notebooks.items()
    ]
    contents = {}
    for place, chapter in enumerate(chapters):
        blocks, contents[chapter.page] = _anchored(_blocks(chapter))
        page = fill_page(
            "site_chapter.html",
            chapter=chapter,
            blocks=blocks,
            headings=contents[chapter.page],
            before=chapters[place - 1] if place else None,
            after=next(iter(chapters[place + 1 :]), None),
        )
        write_page(folder / chapter.page, page)
        on_page(folder / chapter.page)
    title = course.settings.course_name or _TITLE
    write_page(
        folder / "index.html", fill_page("site_index.html", title=title, chapters=chapters, contents=contents)
    )
    return folder / "index.html"


def _page_name(assignment: str, notebook: str) -> str:
    return f"{assignment}.html" if assignment == notebook != "index" else f"{assignment}-{notebook}.html"


def _blocks(chapter: Chapter) -> Iterator[Block]:
    shown, files = _demonstrations(chapter), chapter.master.files
    for place, cell in enumerate(chapter.master.notebooks[chapter.name].cells):
        if _is_for_readers(cell):
            kind = "answer" if grading(cell).get("solution") else cell.cell_type
            source = without_live_words(cell.source) if cell.cell_type == "markdown" else cell.source
            yield Block(kind, source_html(cell, source, files))
            yield from _outputs(cell, shown.get(place, ()), files, f"{chapter.name}, cell {place + 1}")


def without_live_words(prose: str) -> str:
    return _LIVE_WORDS.sub("", prose)


def _is_for_readers(cell: NotebookNode) -> bool:
    if cell.cell_type == "code":
        return not (is_live(cell) or is_test(cell) or _PROGRESS.search(cell.source))
    return not (is_live(cell) or is_unwritten(cell))


def _outputs(cell: NotebookNode, outputs: Sequence[Output], files: Files, where: str) -> Iterator[Block]:
    alts = alt_texts(cell)
    for output in outputs:
        if not (picture := picture_html(output, alts)):
            yield Block("output", output_html(output, frozenset(), files))
            continue
        # matplotlib's own text is a name, such as <Figure size 350x250>. A slider's says where it stands.
        said = text_in(output["data"].get("text/plain"))
        yield Block("figure", picture, "" if said.startswith("<") else said)


def _anchored(blocks: Iterable[Block]) -> tuple[list[Block], list[Heading]]:
    """Gives each heading an address made of its words, so that a link outlives changes around it."""
    headings: list[Heading] = []

    def anchor(found: re.Match[str]) -> str:
        level, title, short = found[1], found[2], Markup(_NOT_IN_CONTENTS.sub("", found[2]))
        words = "-".join(re.findall(r"\w+", short.striptags().lower())) or "section"
        taken = {heading.anchor for heading in headings} | {"contents"}
        name = next(each for each in chain([words], (f"{words}-{n}" for n in count(2))) if each not in taken)
        headings.append(Heading(int(level), name, short))
        link = f'<a class="anchor" href="#{name}" aria-label="Link to this section">#</a>'
        return f'<h{level} id="{name}">{title} {link}</h{level}>'

    return [replace(block, html=Markup(_HEADING.sub(anchor, block.html))) for block in blocks], headings


def _demonstrations(chapter: Chapter) -> Mapping[int, Sequence[Output]]:
    """What each demonstration shows once the exercises are solved, by its place in the notebook."""
    cells = dict(enumerate(solved_notebook(chapter.master, chapter.name).cells))
    code = {
        place: cell
        for place, cell in cells.items()
        if cell.cell_type == "code" and not is_test(cell) and not _PROGRESS.search(cell.source)
    }
    if not any(map(is_demo, code.values())):
        return {}
    try:
        with start_kernels(sandbox=False) as kernels:
            outcomes = run(
                kernels, [Step(cell.source) for cell in code.values()], chapter.master.files, _LIMITS
            )
    except RunnerError as error:
        raise UsageError(f"{chapter.name} could not be run for its figures. {error}") from error
    shown = {}
    for (place, cell), outcome in zip(code.items(), outcomes, strict=True):
        if outcome.ending != "ok":
            cause = outcome.reason or ": ".join(outcome.error)
            _log.warning("%s, cell %d, is shown without its output. %s", chapter.name, place + 1, cause)
        elif is_demo(cell):
            # A warning, like a traceback, quotes the line that it came from, which may be the solution's.
            shown[place] = [
                each for each in outcome.outputs if each.get("name") != "stderr" and "ename" not in each
            ]
    return shown

"""The student edition as static pages. The text is the release's; only figures come from the solutions."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path

from markupsafe import Markup
from nbformat import NotebookNode

from grader.course.folder import Course
from grader.course.gate.screening import screened
from grader.course.gate.secrets import secrets_of
from grader.course.handout import for_students
from grader.course.release import AssignmentSource, load_source
from grader.messages import tr
from grader.notebook.cells import LIVE, is_answer, is_live, is_test, is_unwritten
from grader.notebook.markup import alt_texts
from grader.notebook.reading import text_of
from grader.pages.figures import Drawn, Output, key_of, run_demonstrations
from grader.pages.rendering import output_html, picture_html, source_html
from grader.pages.templating import fill_page, write_page
from grader.student.workspace import title_of

# With the solutions in place it would show full marks beside blank answers.
_PROGRESS = re.compile(r"^progress\(", re.MULTILINE)
_LIVE_WORDS = re.compile(rf"""<span class=["']{LIVE}["']>.*?</span>""", re.DOTALL)
_HEADING = re.compile(r"<h([23])>(.*?)</h\1>", re.DOTALL)
_NOT_IN_CONTENTS = re.compile(r"</?a\b[^>]*>|\s*\([^()<>]*\bpoints?\)$")

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SitePage:
    title: str
    page: str
    source: AssignmentSource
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
    """Write a page for each notebook, and return the index page."""
    sources = [for_students(load_source(course, assignment)) for assignment in course.assignments()]
    chapters = [
        SitePage(title_of(notebook, name), _page_name(source.assignment, name), source, name)
        for source in sources
        for name, notebook in source.notebooks.items()
    ]
    contents, drawn = {}, {}
    for place, chapter in enumerate(chapters):
        if chapter.source.assignment not in drawn:
            drawn[chapter.source.assignment] = run_demonstrations(course, chapter.source)
        blocks, contents[chapter.page] = _anchored(_blocks(chapter, drawn[chapter.source.assignment]))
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
    title = course.settings.course_name or tr("Linear neural networks in PyTorch")
    write_page(
        folder / "index.html", fill_page("site_index.html", title=title, chapters=chapters, contents=contents)
    )
    return folder / "index.html"


def _page_name(assignment: str, notebook: str) -> str:
    return f"{assignment}.html" if assignment == notebook != "index" else f"{assignment}-{notebook}.html"


def _blocks(chapter: SitePage, drawn: Drawn) -> Iterator[Block]:
    files = chapter.source.files.get
    for place, cell in enumerate(chapter.source.notebooks[chapter.name].cells, 1):
        if _is_for_readers(cell):
            kind = "answer" if is_answer(cell) else cell.cell_type
            source = without_live_words(cell.source) if cell.cell_type == "markdown" else cell.source
            yield Block(kind, source_html(cell, source, files))
            outputs = drawn.get(key_of(cell), ())
            if error := next((output["ename"] for output in outputs if "ename" in output), None):
                text = tr(
                    "{name}, cell {place}, is shown without its output: {error}.",
                    name=chapter.name,
                    place=place,
                    error=error,
                )
                _log.warning("%s", text)
            else:
                yield from _outputs(cell, outputs, chapter.source)


def without_live_words(prose: str) -> str:
    return _LIVE_WORDS.sub("", prose)


def _is_for_readers(cell: NotebookNode) -> bool:
    if cell.cell_type == "code":
        return not (is_live(cell) or is_test(cell) or _PROGRESS.search(cell.source))
    return not (is_live(cell) or is_unwritten(cell))


def _outputs(cell: NotebookNode, outputs: Sequence[Output], source: AssignmentSource) -> Iterator[Block]:
    alts = alt_texts(cell)
    # A warning, like a traceback, quotes the line that it came from, which may be the solution's.
    quiet = [output for output in outputs if output.get("name") != "stderr"]
    for output in screened([{**cell, "outputs": quiet}], secrets_of(source))[0]["outputs"] if quiet else ():
        if not (picture := picture_html(output, alts)):
            yield Block("output", output_html(output, source.files.get))
            continue
        # matplotlib's own text is a name, such as <Figure size 350x250>. A slider's says where it stands.
        said = text_of(output["data"].get("text/plain"))
        yield Block("figure", picture, "" if said.startswith("<") else said)


def _anchored(blocks: Iterable[Block]) -> tuple[list[Block], list[Heading]]:
    """Gives each heading an address made of its words, so that a link outlives changes around it."""
    headings: list[Heading] = []

    def anchor(found: re.Match[str]) -> str:
        level, title, short = found[1], found[2], Markup(_NOT_IN_CONTENTS.sub("", found[2]))
        words = "-".join(re.findall(r"\w+", short.striptags().lower())) or "section"
        taken = {heading.anchor for heading in headings} | {"contents"}
        name = next(free for free in chain([words], (f"{words}-{n}" for n in count(2))) if free not in taken)
        headings.append(Heading(int(level), name, short))
        link = f'<a class="anchor" href="#{name}" aria-label="{tr("Link to this section")}">#</a>'
        return f'<h{level} id="{name}">{title} {link}</h{level}>'

    return [replace(block, html=Markup(_HEADING.sub(anchor, block.html))) for block in blocks], headings

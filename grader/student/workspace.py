"""The learner's copies of the released notebooks. Nothing that they have changed is ever overwritten."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from nbformat import NotebookNode

from grader.files import sha256, visible_files, write_whole
from grader.layout import edition_of
from grader.messages import current_language, languages, tr
from grader.notebook.translation import language_in
from grader.student.files import (
    NEW_RELEASE_MARK,
    RELEASE_FOLDER,
    WORK_FOLDER,
    notebooks_below,
    read_notebook,
    released_in,
)

START_PAGE = "Start.md"
_RECORD = ".copied.json"
_HEADING = re.compile(r"^# +(.+)$", re.MULTILINE)


def prepare_workspace(course: Path) -> list[str]:
    """Copies what is new into the working folder, and returns what the learner should know of it."""
    work = course / WORK_FOLDER
    work.mkdir(exist_ok=True)
    copied = _load(work / _RECORD)
    notices = []
    for name, data in _handed_out(course):
        theirs, last = work / name, copied.get(name)
        present = _digest(theirs.read_bytes()) if theirs.exists() else None
        copied[name] = _digest(data)
        if present is None:
            write_whole(theirs, data)
        elif last is None or copied[name] in (last, present):
            continue
        elif present == last:
            write_whole(theirs, data)
            notices.append(
                tr("{file} has a new release. You had not changed your copy, so it was replaced.", file=name)
            )
        else:
            beside = theirs.with_stem(f"{theirs.stem}{NEW_RELEASE_MARK}{copied[name][:6]}")
            if not beside.exists():
                write_whole(beside, data)
            notices.append(
                tr(
                    "{file} has a new release. Your copy is untouched; beside it is the new {new}.",
                    file=name,
                    new=beside.name,
                )
            )
    write_whole(work / _RECORD, json.dumps(copied, indent=1).encode())
    return notices


def title_of(notebook: NotebookNode, otherwise: str) -> str:
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    heading = _HEADING.search(prose)
    return heading[1].strip() if heading else otherwise


def usual_language(course: Path) -> str:
    """That of the learner's copies, so that they choose it only once; at first, that of the release."""
    for file in notebooks_below(course / WORK_FOLDER, "*/*.ipynb") or released_in(course):
        if (code := language_in(file.read_bytes())) in languages()[1:]:
            return code
    return "en"


def _handed_out(course: Path) -> Iterator[tuple[str, bytes]]:
    """In the reader's language, whose edition has the files that differ from the release."""
    release = course / RELEASE_FOLDER
    edition = edition_of(release, current_language())
    files = visible_files(release, "*/**/*") | visible_files(edition, "*/**/*")
    yield from ((name, file.read_bytes()) for name, file in files.items())
    notebooks = [files[file.relative_to(release).as_posix()] for file in released_in(course)]
    yield START_PAGE, _start_page(notebooks).encode()


def _start_page(notebooks: Sequence[Path]) -> str:
    links = []
    for file in notebooks:
        title = re.sub(r"[\\\[\]<>]", r"\\\g<0>", title_of(read_notebook(file), file.stem))
        links.append(f"- [{title}]({quote(file.parent.name)}/{quote(file.name)})")
    page = tr(Path(__file__).with_name("start.md").read_text("utf-8"))
    return page.replace("{{ chapters }}", "\n".join(links))


def _load(record: Path) -> dict[str, str]:
    """Without the record every copy is left as it is, which is the safe side."""
    try:
        return dict(json.loads(record.read_bytes()))
    except (FileNotFoundError, TypeError, ValueError):
        return {}


def _digest(data: bytes) -> str:
    # Git on Windows changes the line ends of files that nobody has touched.
    return sha256(data.replace(b"\r\n", b"\n"))

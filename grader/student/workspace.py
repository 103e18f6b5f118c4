"""The learner's copies of the released notebooks. Nothing that they have changed is ever overwritten."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from nbformat import NotebookNode

from grader.files import sha256, write_whole
from grader.messages import tr
from grader.student.files import NEW_RELEASE_MARK, RELEASE_FOLDER, WORK_FOLDER, read_notebook, released_in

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


def _handed_out(course: Path) -> Iterator[tuple[str, bytes]]:
    release = course / RELEASE_FOLDER
    for file in sorted(release.glob("*/**/*")):
        name = file.relative_to(release)
        if file.is_file() and not any(part.startswith((".", "__pycache__")) for part in name.parts):
            yield name.as_posix(), file.read_bytes()
    yield START_PAGE, _start_page(course).encode()


def _start_page(course: Path) -> str:
    links = []
    for file in released_in(course):
        title = re.sub(r"[\\\[\]<>]", r"\\\g<0>", title_of(read_notebook(file), file.stem))
        links.append(f"- [{title}]({quote(file.parent.name)}/{quote(file.name)})")
    page = Path(__file__).with_name("start.md").read_text("utf-8")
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

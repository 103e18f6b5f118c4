"""nbgrader's exchange: the folder through which a class on one machine fetches and submits."""

import errno
import filecmp
import glob
import json
import os
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from nbgrader.auth import Authenticator
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeFactory
from nbgrader.exchange.default import Exchange, ExchangeCollect, ExchangeReleaseFeedback
from nbgrader.utils import parse_utc

from grader.course.complaints import listening
from grader.course.folder import Course
from grader.files import remove, write_whole
from grader.messages import tr
from grader.student.files import UPLOAD_FOLDER

COLLECTED = "grader-collected.json"  # In a collected folder: its owner and its last change in the exchange.
_READABLE = 0o444


class _Collect(ExchangeCollect):
    """Goes on past a bad folder. `examine` checks the owner."""

    check_owner: bool
    src_records: list[dict[str, Any]]

    def _path_to_record(self, path: str) -> dict[str, Any]:
        folder = Path(path)
        student, _, rest = folder.name.partition(f"+{self.coursedir.assignment_id}+")
        time = _last_change(folder)
        with suppress(ValueError, OverflowError):
            time = parse_utc(rest.rsplit("+", 1)[0])
        return {"username": student if folder.is_dir() else "", "filename": folder.name, "timestamp": time}

    def copy_files(self) -> None:
        self.check_owner = False
        self.src_records = [found for found in self.src_records if found["username"]]
        step, assignment = self.coursedir.submitted_directory, self.coursedir.assignment_id
        for found in self.src_records:
            place = self.coursedir.format_path(step, found["username"], assignment)
            try:
                self.coursedir.get_existing_timestamp(place)
            except Exception:  # A student wrote that file, and nbgrader would stop at it for the whole class.
                remove(Path(place, "timestamp.txt"))
        super().copy_files()

    def do_copy(self, src: str, dest: str, log: Any = None) -> None:
        try:
            # nbgrader would follow a link with the teacher's rights, to the solution, say.
            if link := _link_in(Path(src)):
                raise OSError(errno.ELOOP, os.strerror(errno.ELOOP), link.name)
            super().do_copy(src, dest, log)
        except (OSError, RuntimeError) as error:
            _note(Path(dest), {"error": str(error)[:200]})


def examine(course: Course, folder: Path, is_new: bool) -> None:
    """Notes in a folder of submitted/ what its student cannot have written, whichever tool collected it.

    One that is not new was there before, and may have been edited by the teacher.
    """
    student, inbound = folder.parent.name, _inbound(course)
    names = [file.relative_to(folder) for file in folder.rglob("*") if file.is_file()]
    names = [name for name in names if name.name != COLLECTED]
    origins = [
        origin
        for origin in inbound.glob(glob.escape(f"{student}+{folder.name}+") + "*")
        if filecmp.cmpfiles(folder, origin, names, shallow=False)[0] == names
    ]
    seen = {}
    with suppress(OSError, ValueError, LookupError, TypeError):
        seen["error"] = json.loads((folder / COLLECTED).read_bytes())["error"]
    if origins:
        origin = max(origins, key=_last_change)
        seen["changed"] = _last_change(origin).isoformat()
        if link := _link_in(origin):
            seen.setdefault("error", f"{os.strerror(errno.ELOOP)}: {link.name}")
        if course.config.ExchangeCollect.get("check_owner", True) and _owner(origin) != student:
            seen["owner"] = _owner(origin)
        _note(folder, seen)
    elif is_new and any(inbound.glob(f"*+{glob.escape(folder.name)}+*")):
        _note(folder, seen)


def _note(folder: Path, seen: dict[str, str]) -> None:
    remove(folder / COLLECTED)
    write_whole(folder / COLLECTED, json.dumps(seen).encode())


def _link_in(folder: Path) -> Path | None:
    return next(filter(Path.is_symlink, [folder, *folder.rglob("*")]), None)


def _inbound(course: Course) -> Path:
    return exchange_root(course) / course.layout.course_id / "inbound"


def _owner(folder: Path) -> str:
    try:
        return folder.owner()
    except KeyError:
        return str(folder.stat().st_uid)


def _last_change(folder: Path) -> datetime:
    """The time of the last change of status, which, unlike a file's date, its owner cannot set."""
    changes = [folder.lstat().st_ctime]
    with suppress(OSError):
        changes += (path.lstat().st_ctime for path in folder.rglob("*"))
    return datetime.fromtimestamp(max(changes), UTC).replace(tzinfo=None)


def exchange_root(course: Course) -> Path:
    return course.root / Exchange(config=course.config).root


def prepare_exchange(course: Course) -> None:
    """Makes the exchange folder if it is this course's own. One elsewhere is its administrator's."""
    if exchange_root(course).is_relative_to(course.root):
        exchange_root(course).mkdir(parents=True, exist_ok=True)


def publish(course: Course, assignment: str) -> None:
    """Offers the released assignment in the students' Assignment List."""
    prepare_exchange(course)
    step = ExchangeFactory(config=course.config).release_assignment
    _exchange(
        course,
        course.layout_for(assignment),
        step,
        tr("nbgrader could not publish {name}.", name=assignment),
        force=True,
    )


def may_hold_work(course: Course, assignment: str) -> bool:
    return "collect" in course.config.ExchangeFactory or any(_inbound(course).glob(f"*+{assignment}+*"))


def collect(course: Course, assignment: str) -> list[str]:
    """Copies new submissions to `submitted/`. Returns the exchange's warnings."""
    # The Assignment List sends the whole folder, and with it the older copy that `hand_in()` wrote.
    layout = course.layout_for(assignment)
    layout.ignore = [*layout.ignore, UPLOAD_FOLDER]
    collector = ExchangeFactory(config=course.config).collect
    step = _Collect if collector is ExchangeCollect else collector
    return _exchange(
        course, layout, step, tr("nbgrader could not collect {name}.", name=assignment), update=True
    )


def returns_by_secret(course: Course) -> bool:
    """nbgrader's own exchange finds a page by the submission's secret; nbexchange, by student and time."""
    return issubclass(ExchangeFactory(config=course.config).release_feedback, ExchangeReleaseFeedback)


def return_feedback(course: Course, assignment: str, student: str) -> None:
    """Offers one student's feedback pages. Their folder needs the time and the secret of the submission."""
    # nbgrader copies a page with its mode, whatever the umask made that. In the exchange its name is secret.
    modes = {page: page.stat().st_mode for page in course.feedback(student, assignment).glob("*.html")}
    closed = {page: mode for page, mode in modes.items() if mode & _READABLE != _READABLE}
    try:
        for page, mode in closed.items():
            page.chmod(mode | _READABLE)
        layout = course.layout_for(assignment, student_id=student)
        step = ExchangeFactory(config=course.config).release_feedback
        _exchange(course, layout, step, tr("nbgrader could not return the feedback of {name}.", name=student))
    finally:
        for page, mode in closed.items():
            page.chmod(mode)


def _exchange(
    course: Course, layout: CourseDirectory, step: type, failure: str, **settings: Any
) -> list[str]:
    with listening(failure) as (parent, warnings):
        shared = {"parent": parent, "config": course.config}
        step(coursedir=layout, authenticator=Authenticator(**shared), **shared, **settings).start()
    return [" ".join(warning.getMessage().split()) for warning in warnings]

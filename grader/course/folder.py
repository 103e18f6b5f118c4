"""Where things are in a course folder, and its settings."""

import getpass
import logging
import os
import secrets
import sys
import sysconfig
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout
from nbgrader.api import Gradebook
from nbgrader.apps.baseapp import NbGrader
from nbgrader.coursedir import CourseDirectory
from sqlalchemy import URL
from traitlets.config import Config
from traitlets.config.loader import LazyConfigValue

from grader.course.settings import Settings, read_settings
from grader.errors import UsageError
from grader.files import write_whole
from grader.layout import CONFIG_FILE, edition_of
from grader.messages import languages, tr

_QUIET_SECONDS = 2
_log = logging.getLogger(__name__)


class Busy(UsageError):
    """Another command holds the course's lock."""


@dataclass(frozen=True)
class Course:
    config: Config
    layout: CourseDirectory

    @property
    def root(self) -> Path:
        return Path(self.layout.root)

    @property
    def private(self) -> Path:
        """Our own working files. Nothing in here is handed out."""
        folder = self.root / ".grader"
        folder.mkdir(exist_ok=True, mode=0o770 if self.layout.groupshared else 0o700)
        return folder

    def path(self, step: str, student: str, assignment: str) -> Path:
        return Path(self.layout.format_path(step, student, assignment))

    def source(self, assignment: str) -> Path:
        return self.path(self.layout.source_directory, ".", assignment)

    def release(self, assignment: str) -> Path:
        return self.path(self.layout.release_directory, ".", assignment)

    def submitted(self, student: str, assignment: str) -> Path:
        return self.path(self.layout.submitted_directory, student, assignment)

    def autograded(self, student: str, assignment: str) -> Path:
        return self.path(self.layout.autograded_directory, student, assignment)

    def feedback(self, student: str, assignment: str) -> Path:
        return self.path(self.layout.feedback_directory, student, assignment)

    def releases(self) -> list[Path]:
        """The folder of the students' version, and beside it one for each other language."""
        return [self.release("."), *(edition_of(self.release("."), code) for code in languages()[1:])]

    def folders(self) -> list[Path]:
        """Those of all nbgrader's steps."""
        steps = (self.submitted, self.autograded, self.feedback)
        return [self.source("."), *self.releases(), *(step(".", ".") for step in steps)]

    def header_and_footer(self) -> dict[str, Path]:
        """The notebooks that nbgrader puts around each of the course's, where they are set."""
        named = {part: self.config.IncludeHeaderFooter.get(part) for part in ("header", "footer")}
        return {part: self.root / name for part, name in named.items() if name}

    def assignments(self) -> list[str]:
        folders = {notebook.parent.name for notebook in self.source(".").glob("*/*.ipynb")}
        return sorted(name for name in folders if not name.startswith("."))

    def assignment(self, name: str, others: Iterable[str] = ()) -> str:
        """The assignment with this name, or the only one that begins so: `01` is enough."""
        known, name = sorted({*self.assignments(), *others}), Path(name).name
        matches, values = names_fitting(name, known), {"name": name, "known": ", ".join(known) or "-"}
        if len(matches) > 1:
            raise UsageError(
                tr("Several assignments begin with {name!r}. This course has: {known}.", **values)
            )
        if not matches:
            raise UsageError(tr("There is no assignment {name!r}. This course has: {known}.", **values))
        return matches[0]

    def chosen(self, names: Sequence[str] | None) -> list[str]:
        """The assignments named, or all of them."""
        if not self.assignments():
            raise UsageError(
                tr("There is no assignment: {place} has no folder with a notebook.", place=self.source("."))
            )
        return [self.assignment(name) for name in names] if names else self.assignments()

    def layout_for(self, assignment: str, **changes: str) -> CourseDirectory:
        """What nbgrader's converters and exchange take to work on one assignment."""
        return CourseDirectory(config=self.config, root=self.layout.root, assignment_id=assignment, **changes)

    @property
    def gradebook_file(self) -> Path:
        """The address is not parsed, as a folder's name may hold `?` or `%`."""
        address = self.layout.db_url
        if not address.startswith("sqlite:///"):
            raise UsageError(
                tr(
                    "`grader` keeps its record in an SQLite file, and c.CourseDirectory.db_url in {file} "
                    "names another database. Remove that setting.",
                    file=CONFIG_FILE,
                )
            )
        return self.root / address.removeprefix("sqlite:///")

    def gradebook(self) -> Gradebook:
        """As a teacher's script opens it. Use it in a `with` statement."""
        return Gradebook(URL.create("sqlite", database=str(self.gradebook_file)), self.layout.course_id)

    @contextmanager
    def lock(self, wait: bool = True) -> Iterator[None]:
        """For writing the course's folders; never hold it while a kernel runs.

        Take it before a transaction, not within one. The operating system frees it if its holder is killed.
        """
        lock = FileLock(self.private / "lock", is_singleton=True)
        try:
            lock.acquire(timeout=_QUIET_SECONDS if wait else 0)
        except Timeout:
            if not wait:
                raise Busy(
                    tr("Another grader is at work in this course. Try again when it is done.")
                ) from None
            _log.warning(tr("Another grader is at work in this course folder; waiting for it to finish."))
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def secret(self) -> bytes:
        """The seeds of all checks derive from this, so a regrade draws the same inputs."""
        file = self.private / "secret"
        if not is_written(file):
            with self.lock():
                if not is_written(file):
                    write_whole(file, secrets.token_hex(32).encode())
        return file.read_bytes()

    @property
    def settings(self) -> Settings:
        return read_settings(self.config, self.root / CONFIG_FILE)


def names_fitting(name: str, known: Collection[str]) -> list[str]:
    if name in known:
        return [name]
    return [other for other in known if name and other.lower().startswith(name.lower())]


@cache
def user_name() -> str:
    """Of whoever runs this command."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "teacher"


def is_written(file: Path) -> bool:
    return file.exists() and file.stat().st_size > 0


def open_course(root: Path | None = None) -> Course:
    root = (root or Path.cwd()).resolve()
    if not (root / CONFIG_FILE).is_file() and not any(root.glob("source/*/*.ipynb")):
        raise UsageError(
            tr(
                "{root} is not a course folder: it has no {file} and no assignment in source/. "
                "Change to your course folder, or make one with `grader init DIR`.",
                root=root,
                file=CONFIG_FILE,
            )
        )
    activate_environment()
    if str(root) not in sys.path:
        sys.path.append(str(root))  # For nbgrader plug-ins that lie in the course folder.
    reader = NbGrader(raise_config_file_errors=True)
    try:
        with chdir(root):
            reader.load_config_file()
            own_files = reader.config.Autograde.get("exclude_overwriting")
            if isinstance(own_files, LazyConfigValue):  # It was set by .update().
                reader.config.Autograde.exclude_overwriting = own_files.get_value({})
            layout = CourseDirectory(config=reader.config)
            layout.root = layout.root  # Its default is the working directory, read on first use.
    except Exception as error:
        raise UsageError(
            tr(
                "{file} cannot be read: {cause}",
                file=root / CONFIG_FILE,
                cause=f"{type(error).__name__}: {error}",
            )
        ) from error
    from grader.course.migration import migrate_sources  # It builds on this module.

    migrate_sources(course := Course(reader.config, layout))
    return course


def activate_environment() -> None:
    """nbgrader runs `alembic`, and Jupyter `python`, from PATH; they must be this environment's."""
    scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", "")
    if path.split(os.pathsep)[0] != scripts:
        os.environ["PATH"] = scripts + os.pathsep + path

"""Makes a course folder: with this course in it, or as a copy of another without its students."""

import shutil
import zipfile
from collections.abc import Mapping
from pathlib import Path

from grader.course.exchange import exchange_root, prepare_exchange
from grader.course.folder import Course, open_course
from grader.course.ignoring import keep_students_out_of_git
from grader.errors import UsageError
from grader.files import visible_files, whole, write_whole, write_zip
from grader.layout import CONFIG_FILE, installed_course
from grader.messages import tr

# Our solutions as one version of this package has them, by path.
Chapters = Mapping[str, bytes]

# The version that a folder's chapters came from, against which `upgrade` tells the teacher's edits.
BASE_FILE = ".course-base.zip"
# The base of a folder that records none: `git archive 91a2476 solutions answers`.
FIRST_RELEASE = installed_course() / "editions/0.1.zip"
_LITTER = (".*", "__pycache__")


def installed_chapters() -> Chapters:
    files = visible_files(installed_course(), "solutions/**/*")
    return {name: file.read_bytes() for name, file in files.items()}


def base_chapters(course: Course) -> Chapters:
    recorded = course.root / BASE_FILE
    return read_chapters(recorded if recorded.is_file() else FIRST_RELEASE)


def read_chapters(file: Path) -> Chapters:
    try:
        with zipfile.ZipFile(file) as archive:
            return {entry.filename: archive.read(entry) for entry in archive.infolist() if not entry.is_dir()}
    except zipfile.BadZipFile as error:
        raise UsageError(
            tr("{file} is damaged. Restore it, or delete it and expect more conflicts.", file=file)
        ) from error


def create_course(root: Path) -> Course:
    _require_room(root, ["solutions", "notebooks", CONFIG_FILE])
    chapters = installed_chapters()
    for name, data in chapters.items():
        write_whole(root / name, data)
    write_zip(root / BASE_FILE, chapters)
    write_whole(root / CONFIG_FILE, (installed_course() / CONFIG_FILE).read_bytes())
    return _opened(root)


def copy_course(course: Course, root: Path) -> tuple[Course, list[str]]:
    """Takes only what is known to hold no student. Also returns the teacher's other files, left behind."""
    if root.exists() and (root.is_file() or any(root.iterdir())):
        raise UsageError(tr("{root} is not empty. Name a new folder.", root=root))
    if root.resolve().is_relative_to(course.root):
        raise UsageError(
            tr("{root} is inside this course folder. Name one beside it, such as ../next-year.", root=root)
        )
    wanted = [course.source("."), *course.root.glob("*.py"), *course.header_and_footer().values()]
    wanted += [course.root / BASE_FILE, course.root / "autotests.yml"]
    taken = [path for path in wanted if path.exists() and path.is_relative_to(course.root)]
    with whole(root.resolve()) as draft:
        for path in taken:
            place = draft / path.relative_to(course.root)
            place.parent.mkdir(parents=True, exist_ok=True)
            if path.is_dir():
                shutil.copytree(path, place, ignore=shutil.ignore_patterns(*_LITTER), dirs_exist_ok=True)
            else:
                shutil.copy(path, place)
        _require_its_own_places(course, open_course(draft))
    known = [*taken, *course.folders(), course.gradebook_file, exchange_root(course), course.root / "reports"]
    left = [path.name for path in course.root.glob("[!._]*") if path not in known]
    return _opened(root), sorted(left)


def _require_its_own_places(course: Course, copy: Course) -> None:
    if copy.root == course.root or copy.layout.db_url == course.layout.db_url:
        raise UsageError(
            tr(
                "{file} names this folder or its gradebook by a fixed path, so a copy would use this "
                "year's students. Remove c.CourseDirectory.root and c.CourseDirectory.db_url, and try again.",
                file=CONFIG_FILE,
            )
        )


def shares_exchange(course: Course, copy: Course) -> bool:
    return exchange_root(course) == exchange_root(copy)


def _require_room(root: Path, names: list[str]) -> None:
    if root.is_file():
        raise UsageError(tr("{root} is a file. Name a new folder.", root=root))
    for name in names:
        if (root / name).exists():
            raise UsageError(
                tr(
                    "{root} already has {name}, which would be overwritten. Name a new folder.",
                    root=root,
                    name=name,
                )
            )


def _opened(root: Path) -> Course:
    course = open_course(root)
    keep_students_out_of_git(course)
    prepare_exchange(course)
    return course

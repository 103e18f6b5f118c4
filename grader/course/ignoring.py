"""A course folder's .gitignore. Downloads and exports have any name, so it lists what may be committed."""

from pathlib import PurePosixPath

from grader.course.folder import Course
from grader.files import write_whole

HEADING = "# Students' data stays out of git. Keep this line, or `grader` writes these rules again."
_SOURCES = (
    *(".gitignore", ".gitattributes", ".github", ".gitlab-ci.yml", ".course-base.zip", "README*", "LICENSE*"),
    *("*.py", "pytest.ini", "pyproject.toml", "requirements*.txt", "environment.yml", "wheels"),
    "autotests.yml",
)
_LITTER = ("__pycache__/", ".ipynb_checkpoints/", ".virtual_documents/", "to-upload/")


def keep_students_out_of_git(course: Course) -> None:
    """Our rules go first, so that the teacher's own lines have the last word."""
    file = course.root / ".gitignore"
    theirs = file.read_bytes() if file.is_file() else b""
    if HEADING.encode() not in theirs:
        write_whole(file, "\n".join([*_rules(course), "", ""]).encode() + theirs)


def _rules(course: Course) -> list[str]:
    places = [course.source("."), *course.releases(), *course.header_and_footer().values()]
    places += [course.root / name for name in course.settings.shared_folders]
    rules = ["/*", *(f"!/{name}" for name in _SOURCES)]
    paths = {
        PurePosixPath(place.relative_to(course.root).as_posix())
        for place in places
        if place.is_relative_to(course.root)
    }
    for path in sorted(paths):
        if not paths.intersection(path.parents):
            # Git does not look into an ignored folder, so each one on the way is let in, empty.
            for parent in reversed(path.parents[:-1]):
                rules += [f"!/{parent}", f"/{parent}/*"]
            rules.append(f"!/{path}")
    return [
        HEADING,
        "# To commit something else, add a line such as !/slides below.",
        *dict.fromkeys(rules),
        *_LITTER,
    ]

"""One self-contained page on how a class did, and on what the teacher should do next."""

from pathlib import Path

from grader.course.folder import Course
from grader.errors import UsageError
from grader.lms.entries import entries_of
from grader.messages import tr
from grader.nbgrader_io.opening import open_assignment
from grader.pages.class_summary import summarise
from grader.pages.templating import fill_page, write_page


def write_report(course: Course, assignment: str) -> Path:
    with open_assignment(course, assignment) as record:
        summary = summarise(entries_of(record), record.terms.questions)
    if not summary.handed_in:
        raise UsageError(tr("Nothing is graded yet in {name}. Run `grader grade {name}`.", name=assignment))
    page = course.root / "reports" / f"{assignment}.html"
    write_page(page, fill_page("class_report.html", assignment=assignment, summary=summary))
    return page

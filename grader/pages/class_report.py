"""One self-contained page on how a class did, and on what the teacher should do next."""

from pathlib import Path

from grader.course.folder import Course
from grader.errors import UsageError
from grader.pages.class_summary import summarise
from grader.pages.export import entries_of
from grader.pages.templating import fill_page, write_page
from grader.record.opening import open_book


def write_report(course: Course, assignment: str) -> Path:
    with open_book(course, assignment) as book:
        summary = summarise(entries_of(book), book.terms.questions)
    if not summary.handed_in:
        raise UsageError(f"Nothing is graded yet in {assignment}. Run `grader grade {assignment}`.")
    page = course.root / "reports" / f"{assignment}.html"
    write_page(page, fill_page("class_report.html", assignment=assignment, summary=summary))
    return page

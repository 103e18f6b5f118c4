"""One self-contained page on how a class did, and on what the teacher should do next."""

import statistics
from pathlib import Path

from nbgrader.utils import is_grade, is_task

from grader.course.folder import Course
from grader.course.release import read_notebooks
from grader.gradebook.opening import read_standings
from grader.notebook.cells import is_test
from grader.reports.class_plots import pass_rate_plot, spread_plot
from grader.reports.class_summary import misconceptions, spread, tallies
from grader.reports.export import read_grades
from grader.reports.pages import write_page


def write_report(course: Course, assignment: str) -> Path:
    with course.lock():
        entries = read_grades(course, [assignment], autograded_only=False)[assignment]
        standings = read_standings(course, assignment)
    cells = {
        (name, cell.metadata.nbgrader.grade_id): is_test(cell)
        for name, notebook in read_notebooks(course.source(assignment)).items()
        for cell in notebook.cells
        if is_grade(cell) or is_task(cell)
    }
    scores, by_exercise = spread(entries), tallies(standings, cells)
    page = course.root / "reports" / f"{assignment}.html"
    write_page(
        page,
        "class_report.html",
        assignment=assignment,
        entries=entries,
        people={entry.person.student: entry.person for entry in entries},
        spread=scores,
        median=statistics.median(scores.scores) if scores.scores else None,
        spread_plot=spread_plot(scores) if scores.scores else None,
        tallies=by_exercise,
        pass_rate_plot=pass_rate_plot(by_exercise) if by_exercise else None,
        misconceptions=misconceptions(standings, cells),
    )
    return page

"""`grader report` and `grader formgrader`."""

from typing import Annotated

import typer

from grader.cli.printing import Panels


def report(assignment: Annotated[str, typer.Argument(help="Its name, or the start of it.")]) -> None:
    """Write the class report: scores, pass rates, common misconceptions, and who needs review."""
    from grader.course.folder import open_course
    from grader.reports.class_report import write_report

    course = open_course()
    print(f"Class report: {write_report(course, course.assignment(assignment))}")


def formgrader(
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Default: 8888, or the next that is free.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open it in your browser.")] = True,
) -> None:
    """Mark written answers and review flagged work in nbgrader's Formgrader."""
    from grader.course.folder import open_course
    from grader.workflows.formgrader import serve_formgrader

    def announce(address: str) -> None:
        print(f"Formgrader: {address}\nMarks are saved as you go. Ctrl+C stops it.", flush=True)

    serve_formgrader(open_course(), port, browser, announce)


COMMANDS: Panels = {"Grade": (formgrader, report)}

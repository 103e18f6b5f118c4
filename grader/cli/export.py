"""`grader export`."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.common import Encoding, print_line, this_course
from grader.cli.listing import MOST_NAMED, called, print_cases
from grader.errors import UsageError
from grader.messages import tr

if TYPE_CHECKING:
    from grader.jobs.export import Kind
    from grader.lms.lines import Choices, Export


def export(
    form: Annotated[str, typer.Option("--format", help="csv, or the name of your LMS.")] = "csv",
    worksheet: Annotated[
        Path | None, typer.Option(help="The LMS's own sheet of grades, freshly downloaded.")
    ] = None,
    to: Annotated[Path | None, typer.Option(help="Default: grades.csv, or grades-FORMAT.csv.")] = None,
    assignment: Annotated[str | None, typer.Option(help="Default: all that are graded.")] = None,
    column: Annotated[
        str | None, typer.Option(help="The assignment's title in the LMS. It is remembered.")
    ] = None,
    replace: Annotated[
        list[str] | None, typer.Option(help="A student whose grade, changed in the LMS, gives way to ours.")
    ] = None,
    replace_all: Annotated[bool, typer.Option("--replace-all", help="The same for every student.")] = False,
    keep: Annotated[
        list[str] | None, typer.Option(help="A student whose grade, changed in the LMS, counts for the term.")
    ] = None,
    confirm: Annotated[
        list[str] | None,
        typer.Option(
            help="Answers yes to the export's question: points, late-policy, new-column or no-files."
        ),
    ] = None,
    autograded_only: Annotated[
        bool, typer.Option("--autograded-only", help="Count only the test cells' points.")
    ] = False,
    by_exercise: Annotated[
        bool, typer.Option("--by-exercise", help="Add a column for each question.")
    ] = False,
    totals: Annotated[bool, typer.Option("--totals", help="A row for each student, with the sum.")] = False,
    final: Annotated[
        bool, typer.Option("--final", help="Each student's percentage and letter for the term.")
    ] = False,
    encoding: Encoding = None,
) -> None:
    """Write the grades that are sure, ready to upload, and say what becomes of the rest."""
    from grader.jobs.export import export_table, export_to_lms, students_called
    from grader.lms import unseen
    from grader.lms.class_list import read_worksheet
    from grader.lms.lines import Choices
    from grader.lms.systems import SYSTEMS

    form, systems = form.lower(), ", ".join(SYSTEMS)
    if form not in ("csv", *SYSTEMS):
        raise UsageError(tr("--format is one of: csv, {systems}.", systems=systems))
    if form == "csv" and (worksheet or column or replace or replace_all or keep or confirm):
        raise UsageError(
            tr(
                "--worksheet, --column, --replace, --keep and --confirm need an LMS's --format: {systems}.",
                systems=systems,
            )
        )
    if not set(confirm or ()) <= set(unseen.KINDS):
        raise UsageError(tr("--confirm is one of: {kinds}.", kinds=", ".join(unseen.KINDS)))
    if by_exercise + totals + final + (form != "csv") > 1:
        raise UsageError(tr("Choose one of --by-exercise, --totals, --final and an LMS's --format."))
    if final and (assignment or autograded_only):
        raise UsageError(
            tr("--final is about all the work of the term. Leave out --assignment and --autograded-only.")
        )
    course = this_course()
    assignments = [course.assignment(assignment)] if assignment else None
    kind: Kind = "final" if final else "totals" if totals else "by-exercise" if by_exercise else "grades"
    suffix = kind if form == "csv" else form
    to = to or course.root / ("grades.csv" if suffix == "grades" else f"grades-{suffix}.csv")
    if worksheet and worksheet.exists() and to.exists() and to.samefile(worksheet):
        raise UsageError(
            tr("{file} is the worksheet, which would be overwritten. Name another file with --to.", file=to)
        )
    if form in SYSTEMS:
        sheet = read_worksheet(worksheet, encoding, form) if worksheet else None
        replaced, kept = (students_called(course, names or ()) for names in (replace, keep))
        choices = Choices(
            column, replaced, replace_all, kept, autograded_only=autograded_only, confirmed=confirm or ()
        )
        _export_to_lms(
            partial(export_to_lms, course, to, form, sheet, assignments), choices, SYSTEMS[form].TITLE
        )
    elif totals or final:
        _summarise_term(export_table(course, to, kind, assignments, autograded_only))
    else:
        _summarise(export_table(course, to, kind, assignments, autograded_only), MOST_NAMED)


def _export_to_lms(write: Callable[["Choices", bool], "Export"], choices: "Choices", lms: str) -> None:
    """At a terminal it asks about what the LMS's sheet does not show."""
    from grader.lms.unseen import NEW_COLUMN, to_confirm

    choices = replace(choices, is_attended=_is_attended())
    done = write(choices, choices.is_attended)
    if choices.is_attended and (asked := done.unconfirmed):
        kinds = [kind for kind in asked if typer.confirm(f"{to_confirm(kind, lms)}\n{tr('Is that so?')}")]
        done = write(replace(choices, confirmed=[*choices.confirmed, *kinds]), False)
    if NEW_COLUMN in done.unconfirmed:
        print(
            tr("No grade was written: without the LMS's sheet, they could land in a column of other points.")
        )
    else:
        _summarise(done, most=None)
    for kind in done.unconfirmed:
        print_line(tr("Add `--confirm {kind}` once this is so:", kind=kind) + f" {to_confirm(kind, lms)}")


def _is_attended() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _summarise(export: "Export", most: int | None) -> None:
    print(tr("Wrote {file}", file=export.file))
    for assignment in sorted({line.entry.assignment for line in export.lines}):
        written, left = (
            [line for line in lines if line.entry.assignment == assignment]
            for lines in (export.written, export.left)
        )
        print(
            tr(
                "{name}: {written} graded, {left} left out",
                name=assignment,
                written=len(written),
                left=len(left),
            )
        )
        print_cases(
            [
                (
                    called(line.entry.person),
                    line.entry.status if line.why == line.entry.why else line.outcome,
                    f"{line.why} {line.left_with}".strip(),
                )
                for line in left
            ],
            most,
        )
        print_cases(
            (
                called(entry.person),
                "late",
                tr(
                    "{points:g} of {most:g} points off. {why}",
                    points=entry.late_penalty,
                    most=entry.max_score,
                    why=entry.grade.lateness.text,
                ),
            )
            for entry in (line.entry for line in written)
            if entry.late_penalty and entry.grade
        )
    if any(line.entry.status == "needs_marking" for line in export.lines):
        print(tr("Mark written answers with `grader mark`, or leave them out with --autograded-only."))
    if any(line.outcome == "edited" and not line.counts for line in export.lines):
        print(tr("To send ours in place of what the LMS holds, add --replace STUDENT or --replace-all."))
    if any(line.share is not None and not line.counts for line in export.lines):
        print(tr("To count a grade that was entered in the LMS for the term, add --keep STUDENT."))
    for remark in export.remarks:
        print_line(remark)


def _summarise_term(export: "Export") -> None:
    withheld = {line.entry.person for line in export.left}
    print(tr("Wrote {file}", file=export.file))
    print(tr("{written} graded, {withheld} withheld", written=len(export.written), withheld=len(withheld)))
    print_cases((called(line.entry.person), line.entry.assignment, line.why) for line in export.left)
    for remark in export.remarks:
        print_line(remark)

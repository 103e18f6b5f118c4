"""`grader grade` and `grader demo`."""

import json
import shlex
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich import progress
from rich.console import Console

from grader.cli.common import Assignment, print_line, this_course
from grader.errors import UsageError
from grader.files import write_whole
from grader.messages import tr, trn

if TYPE_CHECKING:
    from grader.jobs.grade import ClassResult

_MOST_REPEATS = 3
_MOST_NAMED = 10


def grade(
    assignment: Assignment,
    source: Annotated[
        Path | None, typer.Argument(help="A folder or zip. Without it: the exchange and submitted/.")
    ] = None,
    student: Annotated[
        str | None, typer.Option(help="SOURCE is this student's work. Without SOURCE: grade them again.")
    ] = None,
    new: Annotated[
        bool, typer.Option("--new", help="With no class list: --student names someone who is not known yet.")
    ] = False,
    worksheet: Annotated[
        Path | None, typer.Option(help="The LMS's sheet for this assignment, for groups, drafts and times.")
    ] = None,
    times: Annotated[
        Path | None, typer.Option(help="A table with the columns student and submitted.")
    ] = None,
    encoding: Annotated[str | None, typer.Option(help="Of those two tables, such as cp1251.")] = None,
    jobs: Annotated[int | None, typer.Option(min=1, help="Notebooks at a time. Default: all cores.")] = None,
    json_file: Annotated[Path | None, typer.Option("--json", help="Write the results here too.")] = None,
    scheduler: Annotated[str | None, typer.Option(help="Address of a Dask scheduler to grade on.")] = None,
) -> None:
    """Grade a class and write its feedback. Exits 1 if some work needs a person, or is nobody's."""
    from grader.jobs.grade import as_json, grade_class
    from grader.jobs.intake import Delivery

    course = this_course()
    assignment = course.assignment(assignment)
    if json_file and (json_file.is_dir() or not json_file.parent.is_dir()):
        raise UsageError(tr("Cannot write {file}: name a file in a folder that exists.", file=json_file))
    delivery = Delivery(source, student, worksheet, times, encoding, new)
    with _progress_bar() as advance:
        outcome = grade_class(
            course, assignment, delivery, jobs=jobs, scheduler=scheduler, on_progress=advance
        )
    if json_file:
        write_whole(json_file, json.dumps(as_json(outcome), indent=1).encode())
    if not outcome.grades:
        _list_ungraded(outcome)
        if outcome.has_work:
            raise UsageError(
                tr(
                    "All the work in {assignment} is that of dropped students, so nothing was graded. It is "
                    "kept: `grader drop STUDENT --reverse` brings one back.",
                    assignment=assignment,
                )
            )
        raise UsageError(
            tr(
                "There are no submissions of {assignment} in {source}.",
                assignment=assignment,
                source=source or course.submitted(".", "."),
            )
        )
    _summarise(outcome)
    print(tr("Feedback: {place}", place=course.feedback("<student>", assignment)))
    raise typer.Exit(int(bool(outcome.strays) or any(one.status != "graded" for one in outcome.results)))


def demo(folder: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path("demo")) -> None:
    """Make a course folder, and release, grade and export a sample class in it."""
    from grader.jobs.samples.demo import run_demo

    with _progress_bar() as advance:
        shown = run_demo(folder, advance)
    _summarise(shown.outcome)
    print("\n" + tr("Have a look:"))
    for title, path in shown.places.items():
        print(f"  {title:<18}{path}")
    program = shlex.quote(str(Path(sys.argv[0]).absolute()))
    here = f"cd {shlex.quote(str(folder))} && {program}"
    print(
        "",
        tr("As the teacher, start the server, and open the link that it prints:"),
        f"  {here} serve",
        sep="\n",
    )
    print(tr("As a student, open this in a private window while it runs:"), f"  {shown.link}", sep="\n")
    print(tr("The desk alone needs no sandbox:"), f"  {here} mark", sep="\n")


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    columns = (progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn())
    console = Console(stderr=True)
    bar = progress.Progress(
        tr("Grading"),
        *columns,
        console=console,
        transient=True,
        refresh_per_second=2,
        disable=not console.is_terminal,
    )
    with bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _summarise(outcome: "ClassResult") -> None:
    count = Counter(grade.status for grade in outcome.grades)
    totals = {"graded": count["graded"] + count["needs_marking"], "unreadable": count["unreadable"]}
    summary = trn(
        "{graded} graded, {count} needs review, {unreadable} unreadable",
        "{graded} graded, {count} need review, {unreadable} unreadable",
        count["needs_review"],
        **totals,
    )
    unchanged = tr("({count} unchanged since the last run)", count=outcome.unchanged)
    print(f"{summary} {unchanged}" if outcome.unchanged else summary)
    labels = {"needs_review": tr("needs review"), "unreadable": tr("unreadable")}
    held = [grade for status in labels for grade in outcome.grades if grade.status == status]
    lines = [
        (labels[grade.status], grade.student, grade.why.removesuffix(" ".join(grade.cures)).strip())
        for grade in held
    ]
    own_notes, common_notes = _notes(outcome)
    lines += [(tr("note"), student, " ".join(texts)) for student, texts in own_notes.items()]
    for student, (old, new) in outcome.rescored.items():
        text = tr("The same files earned {old:g} in the tests, and now earn {new:g}.", old=old, new=new)
        lines.append((tr("rescored"), student, text))
    for student, (old, new) in outcome.resubmitted.items():
        text = tr(
            "The earlier files earned {old:g} in the tests, and the new ones earn {new:g}.", old=old, new=new
        )
        lines.append((tr("resubmitted"), student, text))
    # An LMS's id tells a teacher nothing.
    called = {grade.student: f"{grade.student} ({grade.name})" for grade in outcome.grades if grade.name}
    width = max((len(called.get(student, student)) for _, student, _ in lines), default=0)
    for label, student, text in lines:
        print_line(f"  {label:<12}  {called.get(student, student):<{width}}  {text}")
    for text, students in common_notes.items():
        named = ", ".join([*students[:_MOST_NAMED], *(["..."] if students[_MOST_NAMED:] else [])])
        print_line(
            tr(
                "The same note for {count} students ({named}): {text}",
                count=len(students),
                named=named,
                text=text,
            )
        )
    _list_ungraded(outcome)
    for cure in dict.fromkeys(cure for grade in held for cure in grade.cures):
        print_line(cure)
    if late := sum(grade.lateness.is_late for grade in outcome.grades):
        print(tr("Handed in late: {count}. `grader export` lists any penalties.", count=late))
    if waiting := count["needs_marking"]:
        print(tr("Submissions with a written answer to mark in `grader mark`: {count}", count=waiting))


def _notes(outcome: "ClassResult") -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """Rare notes by student, and the students by common note: a corrected test gives everyone the same."""
    notes = [
        (grade.student, text)
        for grade in outcome.grades
        if grade.status in ("graded", "needs_marking") and grade.student in outcome.ran
        for text in dict.fromkeys(note.text for note in grade.notes)
    ]
    count = Counter(text for _, text in notes)
    own, common = defaultdict(list), defaultdict(list)
    for student, text in notes:
        if count[text] > _MOST_REPEATS:
            common[text].append(student)
        else:
            own[student].append(text)
    return own, common


def _list_ungraded(outcome: "ClassResult") -> None:
    if outcome.unmatched:
        print(tr("Files that were not graded:"))
    for file in outcome.unmatched:
        print_line(f"  {file.file}: {file.reason}")
    if outcome.strays:
        files = ", ".join(stray.file for stray in outcome.strays[:_MOST_NAMED])
        print_line(
            tr(
                "These files belong to nobody, so no missing work counts as zero: {files}. Grade each "
                "with --student, or set them aside with `grader settle {assignment} nobodys`.",
                files=files,
                assignment=outcome.assignment,
            )
        )

"""`grader feedback`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.common import Assignment, this_course
from grader.cli.listing import called, print_cases
from grader.messages import tr, trn

if TYPE_CHECKING:
    from grader.jobs.handback import Returned


def feedback(
    assignment: Assignment,
    exchange: Annotated[
        bool, typer.Option("--exchange", help="Return it through nbgrader's exchange.")
    ] = False,
    zip_file: Annotated[Path | None, typer.Option("--zip", help="Write a zip to upload to the LMS.")] = None,
    publish: Annotated[bool, typer.Option("--publish", help="Show it to students on the server.")] = False,
    unfinished: Annotated[
        bool, typer.Option("--unfinished", help="Also return pages that show no final grade yet.")
    ] = False,
) -> None:
    """Bring the feedback pages up to date with the markers' work, and return those that are final."""
    from grader.jobs.handback import BY_HAND, refresh, to_exchange, to_zip
    from grader.jobs.serving import set_published

    course = this_course()
    assignment = course.assignment(assignment)
    found = refresh(course, assignment)
    with course.lock():
        folder = course.feedback("<student>", assignment)
        print(
            trn(
                "Feedback is up to date for {count} student: {folder}",
                "Feedback is up to date for {count} students: {folder}",
                len(found.pages),
                folder=folder,
            )
        )
        if held := found.split(unfinished)[1]:
            print(tr("Not final yet, and so not returned without --unfinished: {count}", count=len(held)))
            print_cases((called(entry.person), entry.status, entry.why) for entry in held)
        if exchange:
            returned = to_exchange(course, found, unfinished)
            print(
                trn(
                    "Returned through the exchange to {count} student.",
                    "Returned through the exchange to {count} students.",
                    len(returned.sent),
                )
            )
            _list_by_hand(returned, tr("Did not submit through the exchange."))
        if zip_file:
            returned = to_zip(course, found, zip_file, unfinished)
            count = len(returned.sent) + len(returned.by_hand)
            print(
                trn(
                    "Wrote {file} for {count} student.",
                    "Wrote {file} for {count} students.",
                    count,
                    file=zip_file,
                )
            )
            _list_by_hand(
                returned,
                tr("The LMS has no sure place for their page. It is in the folder {folder}.", folder=BY_HAND),
            )
            print(returned.next_step)
    if publish:
        count = set_published(course, assignment, True, unfinished)
        print(trn("1 student sees their feedback now.", "{count} students see their feedback now.", count))
    if not (exchange or zip_file or publish):
        print(tr("To return it, add --publish, --exchange or --zip FILE."))


def _list_by_hand(returned: "Returned", why: str) -> None:
    print_cases([(called(entry.person), tr("send by hand"), why) for entry in returned.by_hand], most=None)

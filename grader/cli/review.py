"""`grader report` and `grader similar`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.common import Assignment, print_line, this_course
from grader.cli.learner import writing
from grader.files import write_whole
from grader.messages import tr

_PAIRS_PRINTED = 20


def report(assignment: Assignment) -> None:
    """Write the class report: scores, pass rates, common misconceptions, and who needs review."""
    from grader.pages.class_report import write_report

    course = this_course()
    print(tr("Class report: {file}", file=write_report(course, course.assignment(assignment))))


def similar(
    assignment: Assignment,
    json_file: Annotated[
        Path | None, typer.Option("--json", metavar="FILE", help="Also write every pair to this file.")
    ] = None,
) -> None:
    """List the pairs of students whose work is unusually alike, with the evidence. It changes no grade."""
    from grader.pages.similarity import similar_pairs

    course = this_course()
    pairs = similar_pairs(course, course.assignment(assignment))
    for place, pair in enumerate(pairs[:_PAIRS_PRINTED], 1):
        print_line(
            tr("{place}. {one} and {other}", place=place, one=pair.students[0], other=pair.students[1])
        )
        for sentence in pair.evidence:
            print_line(f"     {sentence}")
    if len(pairs) > _PAIRS_PRINTED:
        print(
            tr(
                "Weaker pairs that are left out here: {count}. --json FILE has them.",
                count=len(pairs) - _PAIRS_PRINTED,
            )
        )
    if pairs:
        print(tr("This is evidence, not a finding: read each pair side by side in `grader mark`."))
    else:
        print(tr("No two hand-ins are more alike than the rest of the class explains."))
    if json_file:
        listed = [{"students": pair.students, "evidence": pair.evidence} for pair in pairs]
        with writing(json_file):
            write_whole(json_file, json.dumps({"version": 1, "pairs": listed}, indent=1).encode())

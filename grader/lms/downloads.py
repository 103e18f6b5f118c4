"""A download from any LMS."""

from pathlib import Path

from grader.lms import blackboard, brightspace, canvas, moodle
from grader.submissions import collecting
from grader.submissions.labels import Label, Names
from grader.submissions.model import Intake


def collect(
    source: Path, assignment: str, releases: collecting.Releases, workspace: Path, zone: str = ""
) -> Intake:
    return collecting.collect(source, assignment, releases, workspace, read_labels, zone)


def read_labels(names: Names) -> dict[str, Label]:
    labels: dict[str, Label] = {}
    for lms in (moodle, brightspace, blackboard, canvas):
        labels |= lms.read_labels({name: path for name, path in names.items() if name not in labels})
    return labels

"""An assignment keeps its work, its marks and its due date when its folder is renamed."""

import json
import logging
from collections.abc import Sequence

from grader.course.sources import assignment_digest, is_notebook, same_digests, shaping_files
from grader.files import remove
from grader.messages import tr
from grader.nbgrader_io import labels
from grader.nbgrader_io.export_rows import export_rows, remove_rows
from grader.nbgrader_io.import_folders import student_folders
from grader.nbgrader_io.import_rows import students_seen
from grader.nbgrader_io.import_runs import import_graded
from grader.nbgrader_io.rows import AssignmentRows
from grader.record.assignment import AssignmentRecord
from grader.record.database import SEEN, Record
from grader.record.facts import Account, Defined, HandIn, Renamed
from grader.record.ledger import LedgerRow

_log = logging.getLogger(__name__)


def follow_renames(record: Record) -> None:
    """Only where it is certain: one source is gone, and one that is new is the same inside."""
    course, ledger = record.course, record.ledger
    sources = set(course.assignments())
    for old in sorted(ledger.assignments_with(Defined) - sources):
        unused = sorted(sources - ledger.assignments_with(HandIn) - ledger.assignments_with(Defined))
        heirs = [new for new in unused if _is_same(record, record.ledger.ever(Defined, old)[-1], new)]
        if len(heirs) == 1:
            rename(record, old, heirs[0])
            _log.warning("%s", tr("{old} is now {new}, with its work and its marks.", old=old, new=heirs[0]))


def rename(record: Record, old: str, new: str, only: Sequence[int] = ()) -> None:
    """Moves all the facts of `old`, or `only` these. What `new` has already stays, and is the later.

    The folders are rebuilt from the store.
    """
    course, db, before = record.course, record.db, AssignmentRecord(record, old)
    with course.lock():
        import_graded(before)
        # The folders first: the record can rebuild them, whereas left behind they would be taken in again.
        for student, folder in student_folders(before).items():
            for view in (course.submitted, course.autograded):
                if view(student, old).exists() and not (only or view(student, new).exists()):
                    view(student, old).rename(view(student, new))
            labels.set_aside(course, folder, course.secret())
            for view in (course.submitted, course.autograded, course.feedback):
                remove(view(student, old))
        with record.transaction():
            due = AssignmentRows(db, new).due
            if only or AssignmentRows(db, new).exists:
                for student in students_seen(db, old):
                    remove_rows(before, student)
            else:
                AssignmentRows(db, old).rename(new)
                db.execute(SEEN.update().filter_by(assignment=old).values(assignment=new))
            moved = tuple(only or (row.id for row in record.ledger.log if _is_about(row, old)))
            for statement in _STATEMENTS:
                db.exec_driver_sql(statement, {"old": old, "new": new, "ids": json.dumps(moved)})
            record.add(Renamed(was=old, moved=moved), new)
            after = AssignmentRecord(record, new)
            AssignmentRows(db, old).set_due(AssignmentRecord(record, old).terms.due)
            AssignmentRows(db, new).set_due(after.terms.due or due)
            export_rows(after)


_STATEMENTS = (
    "update grader_fact set assignment = :new, body = json_set(body, '$.assignment', :new)"
    " where assignment = :old and id in (select value from json_each(:ids))",
    "update grader_fact set body = json_set(body, '$.seen_in', :new)"
    " where json_extract(body, '$.seen_in') = :old and id in (select value from json_each(:ids))",
)


def _is_about(row: LedgerRow, assignment: str) -> bool:
    return assignment == (row.fact.seen_in if isinstance(row.fact, Account) else row.assignment)


def _is_same(record: Record, defined: Defined, assignment: str) -> bool:
    files = shaping_files(record.course, assignment)
    notebooks, before = list(filter(is_notebook, files)), {question.cell[0] for question in defined.questions}
    if len(notebooks) == len(before) == 1:  # Its one notebook may have been renamed with it.
        files[f"{min(before)}.ipynb"] = files.pop(notebooks[0])
    return defined.digest in same_digests(record.course, assignment_digest(files))

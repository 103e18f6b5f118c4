"""From format 2, which stored and hashed sentences, to format 3. All of it or none."""

import json
import logging
from collections import defaultdict
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec

from grader.course.sources import keeping_grades
from grader.engine.results import from_sentences
from grader.messages import QUOTED, tr
from grader.record.assignment import AssignmentRecord
from grader.record.database import Record
from grader.record.facts import Comment, Download, Fact, HandIn, Mark, RubricItem, Settled, share_of
from grader.record.grades import StudentGrade, about_run
from grader.record.snapshots import copy_database

_WHO = "0.2"
# It took work with no time or due date as in time, a given time over a flag, and the last download as latest.
_RULES_OF_ITS_MANUAL = ("untimed", "undated", "times-disagree", "unordered", "same-files")
_log = logging.getLogger(__name__)


def migrate(record: Record) -> None:
    course, db = record.course, record.db
    backup = course.private / "backups" / f"format-2_{datetime.now(UTC):%Y-%m-%d_%H%M%S}"
    copy_database(course.gradebook_file, backup / course.gradebook_file.name)
    announce_backup(backup)
    with keeping_grades(course):  # The digest has changed, even if no file has.
        pass
    with record.transaction():
        downloads, zones = [], {}
        for number, kind, text in db.exec_driver_sql(
            "select id, kind, body from grader_fact order by id"
        ).all():
            body = upgraded(kind, json.loads(text))
            if kind == "Due":
                zones[body["assignment"]] = body["zone"]
            elif kind == "HandIn" and body["lms"] and body["time"] and not body["is_time_given"]:
                # Without c.Grader.time_zone, 0.2 took the due date's zone, and kept no trace of that.
                body["read_in"] = zones.get(body["assignment"], "")
            _rewrite(record, number, body)
            if kind == "Intake" and body["digest"]:
                downloads.append(
                    (Download(digest=body["digest"], intake=number, who=_WHO), body["assignment"])
                )
        for download, assignment in downloads:
            record.add(download, assignment)
        for assignment in record.ledger.assignments_with(HandIn):
            _keep_verdicts(AssignmentRecord(record, assignment))
        record.set_format()


def announce_backup(folder: Path) -> None:
    _log.warning(
        "%s", tr("Bringing the gradebook to this version's format. A backup is in {folder}.", folder=folder)
    )


def upgraded(kind: str, body: dict[str, Any]) -> dict[str, Any]:
    """A fact of format 2, whose sentences become quotations."""
    for name in {"problem", "time_doubt", "why"} & body.keys():
        body[name] = QUOTED(text=body[name]) if body[name] else None
    for note in body.get("notes", ()):
        note["message"] = QUOTED(text=note.pop("text"))
    if kind == "Run":
        body["cells"] = [from_sentences(**cell) for cell in body["cells"]]
    elif kind == "Undone":
        body["target"] = body.pop("intake")
    elif kind == "Member":  # A list of groups took the place of any earlier one.
        body["is_correction"] = not body["stands_in"]
    elif kind == "HandIn":
        body["in_time"] = body["lms"] == "canvas" and not body["late"] and not body["by_hand"]
    return msgspec.to_builtins(body)


def _keep_verdicts(record: AssignmentRecord) -> None:
    """What counted still counts, and what was settled stays so when the next run words it anew."""
    ledger, terms = record.record.ledger, record.terms
    grades = record.grades()
    results = {
        score.mark.id: share_of(score.auto, score.question.points)
        for grade in grades
        for score in grade.scores.values()
        if score.mark and score.result and score.mark.answer == score.answer
    }
    settlements = [fact for grade in grades for fact in _settlements(grade)]
    for entry in ledger.log:
        if entry.assignment == record.assignment and isinstance(
            fact := entry.fact, Mark | Comment | RubricItem
        ):
            fact = replace(fact, asked=terms.wordings.get(terms.cell_of(fact), ""))
            if isinstance(fact, Mark):
                fact = replace(fact, result=results.get(fact.id, ""))
            _rewrite(record.record, fact.id, fact)
    ledger.start_again()
    ledger.catch_up()
    record.append(settlements)


def _settlements(grade: StudentGrade) -> list[Fact]:
    kept = [(one.kind, one.subject) for one in grade.reasons if one.kind in _RULES_OF_ITS_MANUAL]
    doubts = defaultdict(list)
    for reason in about_run(grade.run, grade.scores) if grade.run else ():
        doubts[reason.subject.partition(" ")[0]].append(reason in grade.settled)
    kept += [("", subject) for subject, settled in doubts.items() if subject and all(settled)]
    return [Settled(student=grade.student, who=_WHO, kind=kind, subject=subject) for kind, subject in kept]


def _rewrite(record: Record, number: int, body: object) -> None:
    text = msgspec.json.encode(body).decode()
    record.db.exec_driver_sql("update grader_fact set body = ? where id = ?", (text, number))

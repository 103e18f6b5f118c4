"""From format 1, or from a gradebook that only nbgrader has used, to the record. All of it or none.

Format 1 kept the class list in two JSONL files, each result in a JSON file in autograded/, what a download
said in a JSON file in submitted/, and replaced submissions under .grader/replaced/.
"""

import json
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec

from grader.course.folder import Course
from grader.course.people import Person
from grader.course.release import load_source
from grader.engine.results import Graded, from_sentences
from grader.errors import UsageError
from grader.files import digest_of, scratch_folder, sha256, whole
from grader.messages import QUOTED, tr
from grader.nbgrader_io import labels
from grader.nbgrader_io.import_folders import student_folders
from grader.nbgrader_io.import_rows import WHO, Seen, auto_scores, unmarked, write_seen
from grader.nbgrader_io.rows import AssignmentRows, Rows, submitted_assignments
from grader.notebook.notes import Note
from grader.notebook.recognition import Released
from grader.record.assignment import AssignmentRecord
from grader.record.database import Record
from grader.record.facts import Account, Chosen, Fact, HandIn, Intake, Listed, Run, Settled
from grader.record.format_2 import announce_backup
from grader.record.grades import derive
from grader.record.lateness import LATENESS_KINDS
from grader.record.receiving import keep, releases_of
from grader.record.runs import Runs
from grader.record.snapshots import copy_database
from grader.submissions.collecting import catalogue_for, read_submitted

_ENGINE = "format 1"
_CHANGED_MARK = "changed after it was marked by hand; the mark was kept."
_LISTS = ("roster.jsonl", "lms-accounts.jsonl")


def migrate(record: Record) -> None:
    course = record.course
    with record.reading():
        used = submitted_assignments(record.db)
    if used or (course.private / _LISTS[0]).exists():
        announce_backup(_back_up(course))
    found: list[tuple[Path, HandIn]] = []
    with record.transaction():
        record.set_format()
        for fact in _class_list(course):
            record.add(fact)
        for assignment in course.assignments():
            if assignment in used or any(course.submitted(".", ".").glob(f"*/*/{labels.INTAKE_FILE}")):
                found += _assignment(AssignmentRecord(record, assignment))
    for folder, hand_in in found:
        labels.label_submitted(folder, hand_in, course.secret())


def _back_up(course: Course) -> Path:
    folder = course.private / "backups" / f"format-1_{datetime.now(UTC):%Y-%m-%d_%H%M%S}"
    files = [course.private / name for name in _LISTS]
    files += course.submitted(".", ".").glob(f"*/*/{labels.INTAKE_FILE}")
    files += course.autograded(".", ".").glob(f"*/*/{labels.RESULT_FILE}")
    with whole(folder) as draft:
        draft.mkdir()
        copy_database(course.gradebook_file, draft / course.gradebook_file.name)
        for file in filter(Path.is_file, files):
            copy = draft / (
                file.relative_to(course.root) if file.is_relative_to(course.root) else Path(*file.parts[-4:])
            )
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(file, copy)
    return folder


def _class_list(course: Course) -> Iterator[Fact]:
    people, accounts = (_lines(course.private / name) for name in _LISTS)
    for line in people:
        yield Listed(student=line["student"], person=msgspec.convert(line, Person))
    for line in accounts:
        yield Account(
            student=line["student"], lms=line["lms"], lms_id=line["lms_id"], seen_in=line["assignment"]
        )


def _lines(file: Path) -> list[dict[str, Any]]:
    try:
        return [json.loads(line) for line in file.read_bytes().splitlines()] if file.exists() else []
    except ValueError as error:
        raise UsageError(
            tr("{file} is damaged ({cause}). Restore it from a backup.", file=file, cause=error)
        ) from error


def _assignment(record: AssignmentRecord) -> list[tuple[Path, HandIn]]:
    """Work that format 1 never touched is left to be noticed as any other is."""
    course, rows, counted = record.course, AssignmentRows(record.record.db, record.assignment).read(), []
    folders = student_folders(record)
    if not folders:
        return []
    runs = Runs(course, load_source(course, record.assignment))
    releases = catalogue_for(releases_of(course, runs.source), record.assignment)
    record.define(runs.source)
    found: list[HandIn] = []
    for student, folder in folders.items():
        archive = course.private / "replaced" / student
        replaced = [
            one / record.assignment for one in archive.glob("*") if (one / record.assignment).is_dir()
        ]
        # The folder that holds each was made when it was replaced. Format 1 kept no other order.
        for one in [*sorted(replaced, key=lambda one: one.parent.stat().st_mtime_ns), folder]:
            hand_in = _hand_in(course, one, student, releases)
            found.append(hand_in)
        counted.append((folder, found[-1]))
    # Only the files in submitted/ were graded, so they count whatever the order of the others.
    (intake,) = record.append([Intake(source="0.1", is_whole_past=True)])
    record.append(replace(hand_in, intake=intake.id) for hand_in in found)
    record.append(Chosen(student=hand_in.student, hand_in=hand_in.key) for _, hand_in in counted)
    for folder, hand_in in counted:
        if (student := folder.parent.name) in rows:
            _result(record, runs, student, hand_in, rows[student])
    return counted


def _hand_in(course: Course, folder: Path, student: str, releases: list[Released]) -> HandIn:
    with scratch_folder() as workspace:
        submission = read_submitted(folder, folder.name, releases, workspace, course.settings.time_zone)
        hand_in = keep(course, submission, student, by_hand=True)
    secret = labels.files_in(folder).get(labels.SECRET_FILE, b"").decode(errors="replace")
    hand_in = replace(hand_in, exchange_secret=secret)
    if shown := labels.labelled(folder, course.secret()):  # A gradebook of format 1 was restored.
        return shown[0]
    label = _json(folder / labels.INTAKE_FILE)
    if not label or label.pop("signature", None) != labels.signature(
        label, course.submitted(student, folder.name), course.secret()
    ):
        return hand_in
    if "hand_in" in label:
        return hand_in
    said = {name: label[name] for name in ("lms", "name", "late")}
    said["in_time"] = label["lms"] == "canvas" and not label["late"]
    hand_in = replace(hand_in, **said, lms_id=label["lms_id"] or "", uploads=tuple(label["uploads"]))
    attachments = re.findall(rf"_{re.escape(hand_in.lms_id)}_([0-9]+)_", " ".join(hand_in.uploads))
    edition = max(map(int, attachments), default=0) if hand_in.lms == "canvas" else 0
    files = {
        name.removesuffix(".ipynb"): sha256(data).encode()
        for name, data in labels.files_in(folder).items()
        if name != labels.TIMESTAMP_FILE
    }
    if label["contents"] != digest_of(files):  # The teacher has put another file there.
        return hand_in
    notes = tuple(Note(QUOTED(text=note.pop("text")), **note) for note in label["notes"])
    problem = QUOTED(text=label["problem"]) if label["problem"] else None
    return replace(hand_in, by_hand=False, edition=edition, notes=notes, problem=problem)


def _result(record: AssignmentRecord, runs: Runs, student: str, hand_in: HandIn, rows: Rows) -> None:
    """Adds the run, and says what markers were shown, so that their marks and flags are then noticed."""
    folder = record.course.autograded(student, record.assignment)
    result = _json(folder / labels.RESULT_FILE)
    if result.get("version") != 1:
        return
    seen = Seen()
    if (run := _run(runs, folder, hand_in, result, rows)) is not None:
        record.append([run])
        stale = [text for text in result["reasons"] if text.endswith(_CHANGED_MARK)] if rows.flagged else []
        answers = dict(run.answers) or {question.cell: run.work for question in record.terms.questions}
        shown = [
            (cell, answer)
            for cell, answer in answers.items()
            if f"The work for {cell[1]} {_CHANGED_MARK}" not in stale
        ]
        seen = Seen(answers=tuple(shown))
        grade = derive(replace(record.terms, digest=run.source), student, record.facts_of(student))
        if grade and result["status"] == "needs_review" and not rows.flagged:
            subjects = {
                reason.subject.partition(" ")[0]
                for reason in grade.reasons
                if reason.kind not in LATENESS_KINDS
            } - {""}
            record.append(Settled(student=student, kind="", subject=one, who=WHO) for one in sorted(subjects))
    is_our_flag = rows.flagged and result["status"] == "needs_review"
    plain = Rows(
        rows.timestamp,
        None,
        {name: unmarked(one, is_our_flag) for name, one in rows.notebooks.items()},
    )
    write_seen(record.record.db, record.assignment, student, replace(seen, rows=plain))


def _run(runs: Runs, folder: Path, hand_in: HandIn, result: dict[str, Any], rows: Rows) -> Run | None:
    """None if the result is about other files. Its source is empty if it is about another assignment."""
    if result["receipts"] != hand_in.notebooks:
        return None
    if hand_in.problem:
        return runs.run(hand_in, Graded("", ()), _ENGINE)
    told = {note.text for note in hand_in.notes}
    notes = [
        Note(QUOTED(text=text), review=text in result["reasons"])
        for text in result["notes"]
        if text not in told and not text.endswith(_CHANGED_MARK) and not text.startswith("No score yet for ")
    ]
    cells = [from_sentences(**cell) for cell in result["cells"]]
    run = runs.found_in(folder, hand_in, _ENGINE, cells, notes)
    scores = auto_scores(rows)
    is_entered = all(scores.get((cell.notebook, cell.grade_id)) == cell.score for cell in cells)
    return run if run is None or (is_entered and not result["outdated"]) else replace(run, source="")


def _json(file: Path) -> dict[str, Any]:
    with suppress(FileNotFoundError, ValueError, RecursionError):
        if isinstance(found := json.loads(file.read_bytes()), dict):
            return found
    return {}

"""Rotating copies of the gradebook. Each is a whole SQLite file that can take its place."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from grader.files import whole

_LATEST, _DAYS = 10, 30  # Kept: the latest, and the last of each of these many days of use.
_TIME = "%Y-%m-%d_%H%M%S.%f"


def list_snapshots(folder: Path) -> list[Path]:
    """The oldest first."""
    return sorted(folder.glob("????-??-??_??????.??????_*[0-9].db"))


def last_fact_in(snapshot: Path) -> int:
    return int(snapshot.stem.rpartition("_")[2])


def take_snapshot(gradebook: Path, folder: Path, last_fact: int) -> None:
    # It must sort last, also after the clock was put back.
    earlier = [datetime.strptime(file.stem.rpartition("_")[0], _TIME) for file in list_snapshots(folder)[-1:]]
    time = max([datetime.now(UTC).replace(tzinfo=None), *(last + datetime.resolution for last in earlier)])
    copy_database(gradebook, folder / f"{time:{_TIME}}_{last_fact}.db")
    snapshots = list_snapshots(folder)
    by_day = {file.name.partition("_")[0]: file for file in snapshots}
    # After a restore the fullest is not the latest, and it holds what the restore lost.
    fullest = max(reversed(snapshots), key=last_fact_in)
    for file in set(snapshots) - {*snapshots[-_LATEST:], *list(by_day.values())[-_DAYS:], fullest}:
        file.unlink(missing_ok=True)


def copy_database(source: Path, to: Path) -> None:
    """Refuses a damaged one, which would in time push out every good copy."""
    with whole(to) as draft, closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(draft)) as new:
        old.backup(new)
        if (verdict := new.execute("pragma quick_check(1)").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(verdict)

"""The server against its targets, on chapter 01: `python -m benchmarks.server [--students N] [--rounds N]`.

Each round, every student hands in new work with two wrong answers. The first round is timed, and the memory
after it is compared with that after the last.
"""

import argparse
import shutil
import sqlite3
import statistics
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import psutil

from benchmarks.harness import FIRST, measure, sample_works, scratch_course, submit
from grader.course.folder import Course, open_course
from grader.course.links import Holder, Links
from grader.jobs.serving import set_open
from grader.student.sending import CourseServer
from tests.desk.serving import GRADER, Serving, write_class_list

SECONDS_APART = 60 / 300
_IDLE_TRIES = 5


def compare(students: int, rounds: int) -> bool:
    names = [f"sample{number:04}" for number in range(students)]
    with scratch_course(FIRST) as course:
        write_class_list(course, [(name, f"Sample {name[-4:]}", "") for name in names])
        twin = open_course(Path(shutil.copytree(course.root, course.root.with_name("twin"))))
        files = [submit(twin, FIRST, n, work) for n, work in enumerate(sample_works(course, FIRST, students))]
        validate = _validate_seconds(course, files[0])
        grade = measure([GRADER, "grade", FIRST], twin.root).seconds
        set_open(course, FIRST, True)
        keys = Links(course).issue(Holder(name, "student") for name in names)
        with Serving(course) as server:
            clients = [CourseServer(server.address, key) for key in keys]
            idle = [_score_seconds(clients[0], files[0], -attempt) for attempt in range(1, _IDLE_TRIES + 2)][
                1:
            ]
            # The queue cannot be empty before the last has handed in, so all come within `grade`'s time.
            waits, drained = _round(course, clients, files, 0, min(SECONDS_APART, grade / students))
            memory = [_memory_mb(server.process.pid)]
            for number in range(1, rounds):
                _round(course, clients, files, number, 0)
            memory.append(_memory_mb(server.process.pid))
    print(f"{len(waits)} of {students} were acknowledged. A local validate takes {validate:.2f} s.")
    rows = [
        (
            "Receipt, 95th percentile (s)",
            statistics.quantiles(waits, n=20, method="inclusive")[-1],
            validate,
            0.1,
        ),
        ("First hand-in to last grade (s)", drained, grade, 1.3),
        ("Score when idle, median (s)", statistics.median(idle), validate, 0.5),
        (f"Memory after {students * rounds:,} hand-ins (MB)", memory[1], memory[0], 1.2),
    ]
    for title, ours, other, most in rows:
        print(f"{title:<36}{ours:9.2f} against {other:9.2f}: ratio {ours / other:.3f}, at most {most}")
    return all(ours / other <= most for _, ours, other, most in rows)


def _validate_seconds(course: Course, file: Path) -> float:
    """On a learner's copy, outside the course folder."""
    shelf = course.root.with_name("learner")
    shutil.copytree(course.release(FIRST), shelf / "notebooks" / FIRST)
    shutil.copy(file, shutil.copytree(course.release(FIRST), shelf / "my-work" / FIRST))
    return min(measure([GRADER, "validate", f"my-work/{FIRST}/{file.name}"], shelf).seconds for _ in range(2))


def _edition(file: Path, number: int) -> dict[str, bytes]:
    return {file.name: file.read_bytes().replace(b"# Sample", f"# Round {number}, sample".encode())}


def _score_seconds(client: CourseServer, file: Path, number: int) -> float:
    work, start = _edition(file, number), time.perf_counter()
    assert "Score" in client.score(client.hand_in(work), 300)[0]
    return time.perf_counter() - start


def _round(
    course: Course, clients: Sequence[CourseServer], files: Sequence[Path], number: int, apart: float
) -> tuple[list[float], float]:
    """How long each waited for the receipt, and how long it took until all were graded."""
    before, start = _runs(course), time.perf_counter()

    def send(place: int) -> float:
        work = _edition(files[place], number)
        time.sleep(max(start + place * apart - time.perf_counter(), 0))
        sent = start + place * apart if apart else time.perf_counter()
        clients[place].hand_in(work)
        return time.perf_counter() - sent

    with ThreadPoolExecutor(32 if apart else 2) as pool:
        waits = list(pool.map(send, range(len(clients))))
    while _runs(course) < before + len(clients):
        time.sleep(0.2)
    return waits, time.perf_counter() - start


def _runs(course: Course) -> int:
    with closing(sqlite3.connect(course.root / "gradebook.db", timeout=60)) as database:
        return database.execute("select count(*) from grader_fact where kind = 'Run'").fetchone()[0]


def _memory_mb(pid: int) -> float:
    """Of the whole process tree. A page that several share counts once."""
    total = 0
    for process in [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]:
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total / 2**20


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--rounds", type=int, default=10)
    sys.exit(not compare(**vars(parser.parse_args())))

"""A class of 300 on each of four LMSs, from the downloads to the grades and pages that the LMS would hold.

The course is tiny, since the point is who gets which grade. Each is compared with plain arithmetic.
Name an LMS to run that one alone.
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import measure
from tests.lms.sites import SITES
from tests.lms.weeks import make_course, week

STUDENTS = 300


def main() -> None:
    faults = []
    for lms in sys.argv[1:] or SITES:
        with TemporaryDirectory(prefix="grader-bench-") as folder:
            root = Path(folder)

            def run(*arguments: object, root: Path = root) -> None:
                measure(["grader", *map(str, arguments)], root)

            make_course(root, run)
            for assignment in ("alone", "together"):
                start = time.perf_counter()
                outcome = week(lms, assignment, STUDENTS, root, run)
                faults += [f"{lms}, {assignment}: {fault}" for fault in outcome.faults]
                print(
                    f"{lms}, {assignment}: {outcome.grades} grades, {len(outcome.faults)} faults, "
                    f"{outcome.pages_by_hand} pages to send by hand, {time.perf_counter() - start:.0f} s",
                    flush=True,
                )
    raise SystemExit("\n".join(faults) or None)


if __name__ == "__main__":
    main()

"""`grader grade`, started from the desk. It has a process of its own, so marking goes on meanwhile."""

import subprocess
import sys
import threading
from dataclasses import dataclass
from pathlib import Path

from grader.desk.uploads import saved
from grader.errors import UsageError
from grader.files import scratch_folder
from grader.messages import tr

_GRADER = (sys.executable, "-P", "-X", "utf8", "-c", "from grader.cli.main import main; main()")


@dataclass(frozen=True)
class CommandOutcome:
    failed: bool
    output: str


class Grading:
    """One run at a time."""

    def __init__(self, root: Path) -> None:
        self._root, self._running = root, threading.Lock()
        self.outcome: CommandOutcome | None = None

    @property
    def is_running(self) -> bool:
        return self._running.locked()

    def start(self, assignment: str, student: str = "", files: dict[str, bytes] | None = None) -> None:
        """With `files`, by plain names: they are this student's work."""
        if not self._running.acquire(blocking=False):
            raise UsageError(tr("The desk is grading already. Try again when that has finished."))
        self.outcome = None
        threading.Thread(target=self._run, args=(assignment, student, files or {}), daemon=True).start()

    def _run(self, assignment: str, student: str, files: dict[str, bytes]) -> None:
        try:
            with scratch_folder() as scratch:
                source = [str(saved(files, scratch / "upload"))] if files else []
                whose = [f"--student={student}"] if student else []
                done = subprocess.run(
                    [*_GRADER, "grade", *whose, "--", assignment, *source],
                    cwd=self._root,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    encoding="utf-8",
                    errors="replace",
                )
            self.outcome = CommandOutcome(
                done.returncode not in (0, 1) or "Traceback" in done.stdout, done.stdout
            )
        except OSError as error:
            self.outcome = CommandOutcome(True, str(error))
        finally:
            self._running.release()

"""Runs code from the top in a clean kernel of this interpreter. A lost kernel costs only one step."""

import math
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from grader.errors import UsageError

_START_SECONDS = 300
_OUTPUTS_KEPT = 500
_TEXT_KEPT = 32_000
_ERROR_KEPT = 4_000
_OUT_OF_TIME = "OutOfTime"


@dataclass(frozen=True)
class Step:
    source: str
    replay: bool = True  # Whether later steps may need it, should they get a new kernel.


@dataclass(frozen=True)
class Outcome:
    outputs: tuple[NotebookNode, ...]
    ok: bool  # The kernel said so, in time.
    stopped: str = ""  # Why the step did not reach its end.

    @property
    def error(self) -> str:
        errors = [output for output in self.outputs if output.output_type == "error"]
        return f"{errors[0].ename}: {errors[0].evalue[:_ERROR_KEPT]}".removesuffix(": ") if errors else ""


class _ThisInterpreter(AsyncKernelManager):
    @property
    def kernel_spec(self) -> KernelSpec:
        argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        return KernelSpec(argv=[*argv, "--HistoryManager.enabled=False"], language="python")


class _Client(NotebookClient):
    lost = False

    def run(self, source: str, seconds: float) -> Outcome:
        cell, replies = new_code_cell(source if source.strip() else "pass"), []
        self.nb.cells.append(cell)
        self.timeout = math.ceil(seconds)
        self.on_cell_executed = lambda execute_reply, **_: replies.append(execute_reply["content"])
        too_slow, died = (
            f"It ran past the time limit of {seconds:g} seconds.",
            "The kernel died while it ran.",
        )
        try:
            self.execute_cell(cell, len(self.nb.cells) - 1)
        except (CellTimeoutError, DeadKernelError) as error:
            self.lost = True
            return Outcome(
                tuple(cell.outputs), False, died if isinstance(error, DeadKernelError) else too_slow
            )
        reply = replies[0]
        self.lost = any(payload.get("source") == "ask_exit" for payload in reply.get("payload", ()))
        stopped = died if self.lost else too_slow if reply.get("ename") == _OUT_OF_TIME else ""
        return Outcome(tuple(cell.outputs), reply["status"] == "ok" and not stopped, stopped)

    def output(self, outs: list[NotebookNode], msg: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        """A loop that prints must not fill the memory, or the file to upload."""
        if msg["msg_type"] == "stream":
            room = _TEXT_KEPT - sum(len(output.get("text", "")) for output in outs)
            if room <= 0:
                return None
            msg["content"]["text"] = msg["content"]["text"][:room]
        if (
            len(outs) >= _OUTPUTS_KEPT
            and msg["msg_type"] == "display_data"
            and not self.clear_before_next_output
        ):
            return None
        return super().output(outs, msg, *args, **kwargs)


def run_steps(steps: Sequence[Step], folder: Path, cell_seconds: float, preload: str = "") -> list[Outcome]:
    """An outcome for each step. `preload` is a module whose slow import counts against no step's time."""
    outcomes: list[Outcome] = []
    history: list[str] = []
    while len(outcomes) < len(steps):
        with _kernel(folder) as client:
            if preload:
                _load(client, preload, folder)
            for source in history:
                if client.run(source, cell_seconds).stopped:
                    history.remove(source)
                    client.lost = True
                    break
            while len(outcomes) < len(steps) and not client.lost:
                step = steps[len(outcomes)]
                outcomes.append(client.run(step.source, cell_seconds))
                if step.replay and not outcomes[-1].stopped:
                    history.append(step.source)
    return outcomes


def _load(client: _Client, module: str, folder: Path) -> None:
    outcome = client.run(f"__import__({module!r}); None", _START_SECONDS)
    if not outcome.ok:
        raise UsageError(
            f"{module} would not load, so there is no score: {outcome.stopped or outcome.error}. "
            f"Is a file in {folder.resolve()} named like a library, such as torch.py?"
        )


@contextmanager
def _kernel(folder: Path) -> Iterator[_Client]:
    with TemporaryDirectory(prefix="grader-", ignore_cleanup_errors=True) as scratch:
        manager = _ThisInterpreter(connection_file=str(Path(scratch, "kernel.json")))
        client = _Client(
            new_notebook(),
            manager,
            allow_errors=True,
            record_timing=False,
            startup_timeout=_START_SECONDS,
            interrupt_on_timeout=True,
            error_on_timeout={"ename": _OUT_OF_TIME, "evalue": "", "traceback": []},
            raise_on_iopub_timeout=True,
            shutdown_kernel="immediate",
        )
        client.log.disabled = True  # It would repeat on the terminal what the outcomes say.
        client.reset_execution_trackers()
        environment = {
            **os.environ,
            "PYTHONUTF8": "1",
            "MPLBACKEND": "module://matplotlib_inline.backend_inline",
            # The teacher's kernel has none of the learner's start-up files either.
            "IPYTHONDIR": scratch,
        }
        environment.pop("PYTHONSTARTUP", None)
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with client.setup_kernel(cwd=str(folder), env=environment, cleanup_kc=True, **quiet):
            yield client

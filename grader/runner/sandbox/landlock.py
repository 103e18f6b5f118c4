"""Confinement by Landlock and seccomp, which need no privilege: for Docker, Ubuntu 24.04 and the like."""

import fcntl
import os
import resource
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

from grader.messages import Message, tr
from grader.runner.folder import SUBSTITUTES_VARIABLE, WORKING_FOLDER, Folder, lay_files
from grader.runner.sandbox import gaps, linux, ruleset, seccomp, substitutes
from grader.runner.sandbox.backend import Action, Backend
from grader.runner.sandbox.usage import read_counts
from grader.runner.sandbox.view import PACKAGE, View
from grader.runner.steps import KB, MB, Death, Limits, RunnerError

# Libraries ask these how large the machine is. The rest of /proc would show other processes.
_ABOUT_THE_MACHINE = (
    *("/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/fs/cgroup/cpu.max"),
    *("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "/sys/fs/cgroup/cpu/cpu.cfs_period_us"),
)
_ABOUT_ITSELF = ("cmdline", "environ", "fd", "maps", "stat", "statm", "status")
_KERNELS_THREADS = 2
_SPARE_PROCESSES = 512
_MEASURE_SECONDS = 0.25
_BLOCK = 4 * KB


class Landlock(Backend):
    """A cell is a folder in `scratch` and a process group, which none of its processes can leave."""

    transport = "ipc"
    has_own_tmp = False

    def __init__(self, scratch: Path, newest_abi: int = sys.maxsize) -> None:
        try:
            self._abi = min(ruleset.newest_abi(), newest_abi)
        except OSError as error:
            cause = tr("This kernel has no Landlock, or has it turned off ({error}).", error=error.strerror)
            raise RunnerError(cause) from error
        self.title = f"Landlock (ABI {self._abi}) and seccomp"
        self._scratch = scratch.resolve()
        self.root = self._scratch / "parent"
        self._filters = {kind: seccomp.assemble(gaps.rules_for(self._abi, kind)) for kind in (False, True)}
        self._grants: list[ruleset.Grant] = []
        self._kernel: int | None = None
        self._given_bytes = self._machines_threads = 0
        self._next_measure = 0.0

    def enclose(self, view: View, supervise: Action, faults: socket.socket) -> None:
        if Path("/proc/self").readlink().name != str(os.getpid()):
            raise RunnerError(tr("/proc shows another process namespace, so no limit could be watched."))
        linux.adopt_orphans()
        # A server may be idle for weeks, and systemd clears old folders from /tmp unless they are locked.
        fcntl.flock(os.open(self._scratch, os.O_RDONLY), fcntl.LOCK_SH)
        # The folder around our package may be a checkout, which a cell cannot list in order to import.
        lay_files(self._scratch / "lib", {})
        (self._scratch / "lib" / PACKAGE.name).symlink_to(PACKAGE)
        readable = [*_ABOUT_THE_MACHINE, str(self.root / "home"), str(self._scratch / "lib")]
        self._grants = ruleset.grants_for(view) + [(path, ruleset.READ) for path in readable]
        try:
            supervise()
        finally:
            self.end_everything()
            _remove(self._scratch)

    def house_parent(self, home: Mapping[str, bytes]) -> None:
        lay_files(self.root / "home", home)
        lay_files(self.root / "tmp", {})

    def end_everything(self) -> None:
        """Only children are aimed at, since their ids cannot be reused. Orphans become children in turn."""
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        while children := list(filter(_is_own_child, _all_processes())):
            for child in children:
                if os.getsid(child) != os.getsid(0):
                    os.killpg(os.getpgid(child), signal.SIGKILL)
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)

    def build_cell(self, home: Mapping[str, bytes], folder: Folder, limits: Limits) -> int:
        self.root = Path(tempfile.mkdtemp(dir=self._scratch))
        self.house_parent(home)
        lay_files(self.root / WORKING_FOLDER, folder.files, folder.executable)
        self._given_bytes = sum(
            len(content) + 2 * _BLOCK for content in (*home.values(), *folder.files.values())
        )
        rules = ruleset.new_ruleset(self._abi)
        for path, rights in (*self._grants, (str(self.root), ruleset.READ_AND_WRITE)):
            ruleset.grant(rules, self._abi, path, rights)
        return rules

    def admit(self, kernel: int, descriptors: Sequence[int]) -> None:
        self._kernel, self._next_measure = kernel, time.monotonic() + _MEASURE_SECONDS

    def answer_request(self, descriptor: int) -> None:
        assert self._kernel
        gaps.answer_question(descriptor, self._kernel, self.root)

    def processes(self) -> list[int]:
        return [pid for pid in _all_processes() if self._kernel and _group_of(pid) == self._kernel]

    def breach(self, limits: Limits, processes: Sequence[int]) -> Death | None:
        if sum(map(_threads_of, processes)) > limits.processes + _KERNELS_THREADS:
            return Death(
                Message.of(
                    "This cell started too many processes and threads: the limit is {limit}.",
                    limit=limits.processes,
                )
            )
        if time.monotonic() < self._next_measure:
            return None
        self._next_measure = time.monotonic() + _MEASURE_SECONDS
        room = self._given_bytes + limits.disk_mb * MB
        if self._bytes_on_disk(processes, room) > room:
            return Death(
                Message.of("This cell wrote too much to disk: the limit is {limit} MB.", limit=limits.disk_mb)
            )
        return None

    def kill_cell(self) -> None:
        """It returns once they are gone, so that nothing changes the folder while the warden reads it."""
        if self._kernel:
            with suppress(ProcessLookupError):
                os.killpg(self._kernel, signal.SIGKILL)
            while any(map(_is_alive, self.processes())):
                time.sleep(0.001)
        self._kernel = None

    def clear_cell(self) -> None:
        if self.root.name != "parent":
            _remove(self.root)

    def confine(self, entry: int, limits: Limits, is_program: bool) -> list[int]:
        for name in _ABOUT_ITSELF:
            ruleset.grant(entry, self._abi, f"/proc/self/{name}", ruleset.READ)
        searched = [os.environ.get("PYTHONPATH"), str(self._scratch / "lib")]
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, searched))
        os.environ[SUBSTITUTES_VARIABLE] = "1"
        self._machines_threads = int(Path("/proc/loadavg").read_bytes().split()[3].partition(b"/")[2])
        linux.drop_privileges()
        ruleset.restrict_self(entry)
        return [seccomp.install(self._filters[is_program], asks_warden=True)]

    def adapt_libraries(self) -> None:
        substitutes.install()

    def resource_limits(self, limits: Limits, threads: int) -> dict[int, float]:
        """These only bound what a cell can take before the warden looks. Linux counts by user."""
        return {
            resource.RLIMIT_NPROC: self._machines_threads + limits.processes + _SPARE_PROCESSES,
            resource.RLIMIT_FSIZE: limits.disk_mb * MB,
        }

    def _bytes_on_disk(self, processes: Sequence[int], enough: float) -> int:
        """It stops counting at `enough`. A folder that cannot be measured counts as too large."""
        total, seen = 0, set()
        try:
            for status in chain(_deleted_files(processes), _files_beneath(self.root)):
                total += _BLOCK if status.st_ino in seen else max(status.st_blocks * 512, _BLOCK)
                seen.add(status.st_ino)
                if total > enough:
                    break
        except OSError:
            return sys.maxsize
        return total


def _files_beneath(top: Path) -> Iterator[os.stat_result]:
    folders = [str(top)]
    while folders:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    yield entry.stat(follow_symlinks=False)
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)


def _deleted_files(processes: Sequence[int]) -> Iterator[os.stat_result]:
    """They take room for as long as they are open."""
    for pid in processes:
        with suppress(OSError), os.scandir(f"/proc/{pid}/fd") as entries:
            for entry in entries:
                with suppress(OSError):
                    if not (status := entry.stat()).st_nlink:
                        yield status


def _remove(folder: Path) -> None:
    """Unlike Python's own functions, these programs take any depth of folders."""
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, folder], stderr=subprocess.DEVNULL)


def _all_processes() -> list[int]:
    return [int(name) for name in os.listdir("/proc") if name.isdigit()]  # noqa: PTH208


def _group_of(pid: int) -> int | None:
    try:
        return os.getpgid(pid)
    except OSError:
        return None


def _is_own_child(pid: int) -> bool:
    try:
        os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return False
    return True


def _threads_of(pid: int) -> int:
    return read_counts(f"/proc/{pid}/status").get("Threads", 0)


def _is_alive(pid: int) -> bool:
    """A process that has ended, but has not been waited for, shows one thread and no memory."""
    counts = read_counts(f"/proc/{pid}/status")
    return "VmData" in counts or counts.get("Threads", 0) > 1

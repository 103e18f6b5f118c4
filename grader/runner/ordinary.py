"""A kernel that jupyter_client starts in a temporary folder, with the rights of whoever runs the grader."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
from jupyter_client.kernelspec import KernelSpec, NoSuchKernel
from jupyter_client.manager import KernelManager

from grader.files import scratch_folder
from grader.messages import tr
from grader.runner.clock import Usage, usage_of
from grader.runner.folder import (
    WORKING_FOLDER,
    Folder,
    Found,
    clean_environment,
    home_files,
    lay_files,
    lay_links,
    read_folder,
    real_home,
)
from grader.runner.kernels import PYTHON_KERNEL
from grader.runner.session import Kernel
from grader.runner.steps import MB, START_SECONDS, Death, Limits, RunnerError, describe_exit

_SOCKET_PATH_BYTES = 100


class _ThisInterpreter(KernelManager):
    @property
    def kernel_spec(self) -> KernelSpec:
        return KernelSpec(argv=list(PYTHON_KERNEL), language="python")


class _OrdinaryKernel:
    def __init__(self, manager: KernelManager, stack: ExitStack, top: Path, room: float) -> None:
        self._manager, self._top, self._room = manager, top, room
        self._process = manager.provisioner.process  # type: ignore[union-attr]
        self._asked_at, self._queued = time.monotonic(), 0.0
        self.key = manager.session.key
        self.shell = stack.enter_context(self._connect(manager.shell_port))
        self.iopub = stack.enter_context(self._connect(manager.iopub_port))

    def interrupt(self) -> None:
        self._manager.interrupt_kernel()

    def death(self) -> Death | None:
        status = self._process.poll()
        return None if status is None else describe_exit(status)

    def usage(self) -> Usage:
        if sys.platform == "linux":
            return usage_of(_family(self._process.pid))
        with suppress(psutil.Error):
            kernel = psutil.Process(self._process.pid)
            # Other systems do not say how long a process has queued, so the machine's load stands in.
            crowding = max(psutil.getloadavg()[0] / (os.cpu_count() or 1), 1)
            before, self._asked_at = self._asked_at, time.monotonic()
            self._queued += (self._asked_at - before) * (1 - 1 / crowding)
            return sum(kernel.cpu_times()[:2]), self._queued
        return 0, 0

    def files(self) -> Found:
        return read_folder(self._top / WORKING_FOLDER, self._room)

    def _connect(self, port: int) -> socket.socket:
        deadline = time.monotonic() + START_SECONDS
        ip, local = self._manager.ip, self._manager.transport == "ipc"
        while time.monotonic() < deadline and not self.death():
            connection = socket.socket(socket.AF_UNIX if local else socket.AF_INET)
            if connection.connect_ex(f"{ip}-{port}" if local else (ip, port)) == 0:
                return connection
            connection.close()
            time.sleep(0.01)
        said = (self._top / "log").read_text(encoding="utf-8", errors="replace")[-2000:].strip()
        raise RunnerError(tr("The kernel would not start: {error}", error=said or tr("It gave no reason.")))


@contextmanager
def ordinary_kernel(
    name: str | None,
    user: str,
    folder: Folder,
    links: Mapping[str, str],
    limits: Limits,
    env: Mapping[str, str],
) -> Iterator[Kernel]:
    with ExitStack() as stack:
        top = stack.enter_context(scratch_folder())
        manager = KernelManager(kernel_name=name) if name else _ThisInterpreter()
        manager.connection_file = str(top / "run" / "kernel.json")
        # Unlike a port, a socket in a private folder is closed to other users. Not every kernel knows them.
        if not name and os.name == "posix" and len(bytes(top / "run" / "ipc-1")) < _SOCKET_PATH_BYTES:
            manager.transport, manager.ip = "ipc", str(top / "run" / "ipc")
        environment = clean_environment(top / "home", top / "tmp", os.environ.get("PATH", os.defpath))
        if name:
            # R, Julia and others keep their libraries there.
            environment |= dict.fromkeys(("HOME", "USERPROFILE"), str(real_home()))
        try:
            lay_files(top / WORKING_FOLDER, folder.files, folder.executable)
            for place, content in (("home", home_files()), ("tmp", {}), ("run", {})):
                lay_files(top / place, content)
            manager.write_connection_file()
            identity = _hand_over(top, user) if user else {}
            lay_links(top / "course", links)
            with (top / "log").open("wb") as log:
                manager.start_kernel(
                    cwd=str(top / WORKING_FOLDER),
                    env=environment | dict(env),
                    stdout=subprocess.DEVNULL,
                    stderr=log,
                    **identity,
                )
        except (OSError, NoSuchKernel) as error:
            manager.cleanup_resources()
            raise RunnerError(tr("The kernel would not start: {error}", error=error)) from error
        stack.callback(manager.shutdown_kernel, now=True)
        yield _OrdinaryKernel(manager, stack, top, limits.disk_mb * MB + sum(map(len, folder.files.values())))


def _family(pid: int) -> Iterator[int]:
    """psutil would read every process on the machine to find the children."""
    yield pid
    with suppress(OSError):
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_bytes().split():
            yield from _family(int(child))


def _hand_over(top: Path, user: str) -> dict[str, Any]:
    """Gives the user the folders that a kernel writes to, and returns what Popen needs to become them."""
    import pwd

    account = pwd.getpwnam(user)
    for place in (top / name for name in (WORKING_FOLDER, "home", "tmp", "run")):
        for path in (place, *place.rglob("*")):
            os.chown(path, account.pw_uid, account.pw_gid)
        place.chmod(0o700)
    for parent in Path(WORKING_FOLDER).parents:
        (top / parent).chmod(0o711)
    return {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}

"""A kernel that jupyter_client starts in a temporary folder, with the rights of whoever runs the grader."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from jupyter_client.kernelspec import KernelSpec, NoSuchKernel
from jupyter_client.manager import KernelManager

from grader.runner.folder import clean_environment, home_files, lay_files, real_home
from grader.runner.session import START_SECONDS, Kernel, describe_exit
from grader.runner.steps import RunnerError

_SOCKET_PATH_BYTES = 100


class _ThisInterpreter(KernelManager):
    @property
    def kernel_spec(self) -> KernelSpec:
        # -P: a file in the working folder must not take the place of a module that the kernel needs.
        argv = [sys.executable, "-P", "-m", "grader.runner.app", "-f", "{connection_file}"]
        return KernelSpec(argv=argv, language="python")


class _OrdinaryKernel:
    def __init__(self, manager: KernelManager, stack: ExitStack, log: Path) -> None:
        self._manager = manager
        self._log = log
        self.key = manager.session.key
        self.shell = stack.enter_context(self._connect(manager.shell_port))
        self.iopub = stack.enter_context(self._connect(manager.iopub_port))

    def interrupt(self) -> None:
        self._manager.interrupt_kernel()

    def death(self) -> str | None:
        status = self._manager.provisioner.process.poll()  # type: ignore[union-attr]
        return None if status is None else describe_exit(status)

    def _connect(self, port: int) -> socket.socket:
        deadline = time.monotonic() + START_SECONDS
        ip, local = self._manager.ip, self._manager.transport == "ipc"
        while time.monotonic() < deadline and not self.death():
            connection = socket.socket(socket.AF_UNIX if local else socket.AF_INET)
            if connection.connect_ex(f"{ip}-{port}" if local else (ip, port)) == 0:
                return connection
            connection.close()
            time.sleep(0.02)
        said = self._log.read_text(encoding="utf-8", errors="replace")[-2000:].strip()
        raise RunnerError(f"The kernel would not start: {said or 'it gave no reason'}")


@contextmanager
def ordinary_kernel(name: str | None, files: Mapping[str, bytes], env: Mapping[str, str]) -> Iterator[Kernel]:
    with ExitStack() as stack:
        top = Path(
            stack.enter_context(tempfile.TemporaryDirectory(prefix="grader-", ignore_cleanup_errors=True))
        )
        manager = KernelManager(kernel_name=name) if name else _ThisInterpreter()
        manager.connection_file = str(top / "kernel.json")
        # Unlike a port, a socket in a private folder is closed to other users. Not every kernel knows them.
        if not name and os.name == "posix" and len(bytes(top / "ipc-1")) < _SOCKET_PATH_BYTES:
            manager.transport, manager.ip = "ipc", str(top / "ipc")
        environment = clean_environment(top / "home", top / "tmp", os.environ.get("PATH", os.defpath))
        if name:
            # R, Julia and others keep their libraries there.
            environment |= dict.fromkeys(("HOME", "USERPROFILE"), str(real_home()))
        try:
            for folder, content in (("notebook", files), ("home", home_files()), ("tmp", {})):
                lay_files(top / folder, content)
            with (top / "log").open("wb") as log:
                manager.start_kernel(
                    cwd=str(top / "notebook"),
                    env=environment | dict(env),
                    stdout=subprocess.DEVNULL,
                    stderr=log,
                )
        except (OSError, NoSuchKernel) as error:
            manager.cleanup_resources()
            raise RunnerError(f"The kernel would not start: {error}") from error
        stack.callback(manager.shutdown_kernel, now=True)
        yield _OrdinaryKernel(manager, stack, top / "log")

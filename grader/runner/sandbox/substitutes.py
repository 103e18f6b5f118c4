"""Under Landlock, terminals and /dev/shm are the machine's own, so no cell may use them.

Ordinary notebooks do, without knowing it. These substitutes give them the same results.
"""

import codecs
import ctypes
import mmap
import os
import select
import subprocess
import sys
from importlib import import_module
from types import SimpleNamespace
from typing import Any

from grader.runner.sandbox import linux
from grader.runner.steps import MB

_TICK_SECONDS = 0.05
_SEMAPHORE_BYTES = 32
_semaphores: list[mmap.mmap] = []  # Kept mapped: a lock holds only an address.


def install() -> None:
    replacements: list[tuple[str, str, Any]] = [
        ("ipykernel.zmqshell", "system", _run_in_shell),
        ("multiprocessing.synchronize", "_multiprocessing", SimpleNamespace(SemLock=_unnamed_lock)),
    ]
    for module, name, replacement in replacements:
        setattr(import_module(module), name, replacement)
    if loading := sys.modules.get("torch.utils.data.dataloader"):
        # Workers would hand their batches over in /dev/shm. The batches are the same without them.
        loading.DataLoader._get_iterator = lambda loader: loading._SingleProcessDataLoaderIter(_alone(loader))


def _alone(loader: Any) -> Any:
    vars(loader).update(num_workers=0, timeout=0, prefetch_factor=None, persistent_workers=False)
    return loader


def _run_in_shell(command: str) -> int:
    """`!command`, with both its streams on stdout as a terminal would have them.

    They pass through `sys.stdout`: what is written to the descriptor may reach a later cell.
    """
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    with subprocess.Popen(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as shell:
        assert shell.stdout
        try:
            while True:
                status = shell.poll()  # The pipe's end would not tell: a background job keeps it open.
                if select.select([shell.stdout], [], [], _TICK_SECONDS if status is None else 0)[0]:
                    if not (chunk := os.read(shell.stdout.fileno(), MB)):
                        return shell.wait()
                    sys.stdout.write(decoder.decode(chunk))
                if status is not None:
                    return status
        finally:
            shell.kill()


def _unnamed_lock(kind: int, value: int, maximum: int, name: str, unlink: bool) -> Any:
    """A lock of `multiprocessing` in memory that forked children share."""
    _semaphores.append(memory := mmap.mmap(-1, _SEMAPHORE_BYTES))
    address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
    linux.call("sem_init", address, 1, value)
    return import_module("_multiprocessing").SemLock._rebuild(address, kind, maximum, None)

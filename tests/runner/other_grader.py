"""Runs the notebooks that arrive on standard input. Given `unprivileged`, root first becomes another user.

Given a command, it stays root and runs that instead, with the interpreter in every user's reach.
"""

import os
import pickle
import stat
import sys
from pathlib import Path

from grader.runner import run, start_kernels
from grader.runner.sandbox import linux
from grader.runner.sandbox.mounts import show
from grader.runner.sandbox.view import PACKAGE

USER = 4321

if sys.argv[1] != "same":
    # The interpreter may lie in root's home. A mount namespace opens a way to it for this process alone.
    linux.unshare(linux.NEW_MOUNTS)
    linux.stop_mount_propagation()
    needed = {path: os.open(path, os.O_PATH) for path in (Path(sys.base_prefix), Path(sys.prefix), PACKAGE)}
    for path, descriptor in needed.items():
        for folder in reversed(path.parents):
            folder.mkdir(exist_ok=True)
            if not folder.stat().st_mode & stat.S_IXOTH:
                linux.mount("tmpfs", folder, options="mode=755")
        show(descriptor, path)
    if sys.argv[1] != "unprivileged":
        os.execv(sys.argv[1], sys.argv[1:])
    os.setgroups([])
    os.setresgid(USER, USER, USER)
    os.setresuid(USER, USER, USER)

with start_kernels() as kernels:
    while sys.stdin.buffer.peek():
        pickle.dump(run(kernels, *pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
        sys.stdout.buffer.flush()

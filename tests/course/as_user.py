"""`as_user.py NAME COMMAND...`, started by root: runs the command as that user, with umask 077."""

import os
import pwd
import stat
import sys
from pathlib import Path

import grader
from grader.runner.sandbox import linux
from grader.runner.sandbox.mounts import show

user = pwd.getpwnam(sys.argv[1])

# The interpreter may lie in root's home. A mount namespace opens a way to it for this process alone.
linux.unshare(linux.NEW_MOUNTS)
linux.stop_mount_propagation()
places = (Path(sys.base_prefix), Path(sys.prefix), Path(grader.__file__).parent)
for path, descriptor in {path: os.open(path, os.O_PATH) for path in places}.items():
    for folder in reversed(path.parents):
        folder.mkdir(exist_ok=True)
        if not folder.stat().st_mode & stat.S_IXOTH:
            linux.mount("tmpfs", folder, options="mode=755")
    show(descriptor, path)
os.setgroups([])
os.setresgid(*[user.pw_gid] * 3)
os.setresuid(*[user.pw_uid] * 3)
os.umask(0o077)
os.environ.update(HOME=user.pw_dir, USER=user.pw_name, LOGNAME=user.pw_name)
os.execv(sys.argv[2], sys.argv[2:])

"""`no_sandbox.py MACHINE COMMAND...` runs the command as on a machine that cannot confine it.

On the machine "bare", namespaces and Landlock are refused. On "lying", Landlock says yes and does nothing.
"""

import errno
import os
import sys

from grader.runner.sandbox import linux, seccomp

seccomp.NUMBERS |= {"landlock_create_ruleset": (444, 444), "landlock_restrict_self": (446, 446)}
LANDLOCK = {
    "bare": seccomp.Rule("landlock_create_ruleset", seccomp.fail_with(errno.ENOSYS)),
    "lying": seccomp.Rule("landlock_restrict_self", seccomp.fail_with(0)),
}

linux.call("prctl", 38, 1, 0, 0, 0, about="PR_SET_NO_NEW_PRIVS")
seccomp.install(
    seccomp.assemble([seccomp.Rule("unshare", seccomp.fail_with(errno.EPERM)), LANDLOCK[sys.argv[1]]])
)
os.execv(sys.argv[2], sys.argv[2:])

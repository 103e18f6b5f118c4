"""Settings of the server that `grader lab` starts."""

import os

c = get_config()  # type: ignore[name-defined]  # noqa: F821

# Without a tty Jupyter would start a login shell, whose profile takes `grader` off the PATH.
if os.name == "posix":
    c.ServerApp.terminado_settings = {"shell_command": [os.environ.get("SHELL") or "sh"]}

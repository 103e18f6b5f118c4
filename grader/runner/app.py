"""ipykernel, without the services that only a person at a keyboard needs."""

import os
import sys
from importlib import import_module
from typing import Any

import zmq
from ipykernel.ipkernel import IPythonKernel
from ipykernel.kernelapp import IPKernelApp
from traitlets.config import Config

from grader.runner.folder import SUBSTITUTES_VARIABLE

# ipykernel takes the ImportError that this causes to mean that there is no debugger, which is slow to load.
sys.modules["debugpy"] = None  # type: ignore[assignment]
import_module("ipykernel.debugger")
del sys.modules["debugpy"]


def settings() -> Config:
    config = Config()
    config.HistoryManager.enabled = False
    config.Kernel._execute_sleep = 0
    # The default style parses and colours every file in a traceback: half a second for an error inside torch.
    config.InteractiveShell.xmode = "Plain"
    return config


class _QuietKernel(IPythonKernel):
    async def poll_stopped_queue(self) -> None:
        """There is no debugger to poll."""


class GradingApp(IPKernelApp):
    def init_path(self) -> None:
        """Put the notebook's folder after the standard library, as IPython would but for our flag -P."""
        libraries = (at for at, entry in enumerate(sys.path) if entry.endswith("-packages"))
        sys.path.insert(next(libraries, 0), "")

    def init_heartbeat(self) -> None:
        """The runner watches the process itself."""

    def init_iopub(self, context: Any) -> None:
        # By default a burst of more than 1,000 messages loses some, perhaps the one with the results.
        context.setsockopt(zmq.SNDHWM, 0)
        super().init_iopub(context)


if __name__ == "__main__":
    if SUBSTITUTES_VARIABLE in os.environ:
        import_module("grader.runner.sandbox.substitutes").install()
    GradingApp.launch_instance(config=settings(), kernel_class=_QuietKernel)

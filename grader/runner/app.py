"""ipykernel, without the services that only a person at a keyboard needs."""

import sys
from typing import Any

import zmq
from traitlets.config import Config

# ipykernel takes this ImportError to mean that there is no debugger, which is slow to load.
sys.modules["debugpy"] = None  # type: ignore[assignment]

from ipykernel.ipkernel import IPythonKernel  # noqa: E402
from ipykernel.kernelapp import IPKernelApp  # noqa: E402

del sys.modules["debugpy"]


def settings() -> Config:
    config = Config()
    config.HistoryManager.enabled = False
    config.Kernel._execute_sleep = 0
    return config


class GradingKernel(IPythonKernel):
    async def poll_stopped_queue(self) -> None:
        """There is no debugger to poll."""


class GradingApp(IPKernelApp):
    def init_heartbeat(self) -> None:
        """The runner watches the process itself."""

    def init_iopub(self, context: Any) -> None:
        # By default a burst of more than 1,000 messages loses some, perhaps the one with the results.
        context.setsockopt(zmq.SNDHWM, 0)
        super().init_iopub(context)


if __name__ == "__main__":
    GradingApp.launch_instance(config=settings(), kernel_class=GradingKernel)

"""Whatever a kernel would do on starting or on first use, and can be done before the fork instead."""

import io
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module

from grader.runner.app import GradingApp, GradingKernel, settings
from grader.runner.sandbox.cell import SOCKETS
from grader.runner.sandbox.warden import IOPUB_PORT, SHELL_PORT

# isort: split
from ipykernel.compiler import XCachingCompiler
from ipykernel.zmqshell import ZMQInteractiveShell
from IPython.core.application import BaseIPythonApplication


def warm_up(preload: Sequence[str]) -> Callable[[], Callable[[], None]]:
    """Threads and sockets do not survive a fork: the function that is returned starts those."""
    config = settings()
    # Nobody else can reach the sockets, so messages need no signature.
    config.Session.key = b""
    app = GradingApp.instance(config=config, kernel_class=GradingKernel, transport="ipc", ip=str(SOCKETS))
    app.shell_port, app.iopub_port, app.stdin_port, app.control_port = SHELL_PORT, IOPUB_PORT, 3, 4
    BaseIPythonApplication.initialize(app, [])
    app.init_pdb()
    # A singleton, which the kernel will adopt.
    app.shell = ZMQInteractiveShell.instance(
        parent=app, profile_dir=app.profile_dir, compiler_class=XCachingCompiler
    )
    app.init_extensions()
    _import_quietly(preload)
    _rehearse(app.shell)
    sys.argv = [""]
    return partial(_boot, app)


def _import_quietly(modules: Sequence[str]) -> None:
    terminal = os.dup(2)
    os.dup2(1, 2)
    for module in modules:
        with suppress(Exception, SystemExit):
            import_module(module)
    os.dup2(terminal, 2)
    os.close(terminal)


def _rehearse(shell: ZMQInteractiveShell) -> None:
    shell.transform_cell("x = 1\n%pwd\n")
    shell.display_formatter.format([1.0, {"": None}])
    try:
        import_module("")
    except ValueError:
        shell.InteractiveTB.structured_traceback(*sys.exc_info())
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        figure = pyplot.Figure()
        figure.subplots().plot([0, 1])
        figure.savefig(io.BytesIO(), format="png", bbox_inches="tight")


def _boot(app: GradingApp) -> Callable[[], None]:
    _reseed()
    app.init_sockets()
    app.init_io()
    app.init_signal()
    app.init_kernel()
    app.kernel.shell.kernel = app.kernel
    app.init_path()
    app.init_shell()
    return app.start


def _reseed() -> None:
    """Python reseeds `random` after a fork by itself."""
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed()
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(int.from_bytes(os.urandom(8)))
    if sympy_random := sys.modules.get("sympy.core.random"):
        sympy_random.seed()

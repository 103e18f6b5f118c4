"""ipykernel's kernel and shell, built and exercised before the fork and connected after it."""

import asyncio
import logging
import os
import socket
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from importlib import import_module
from types import SimpleNamespace
from typing import Any

import zmq
from ipykernel.ipkernel import IPythonKernel
from IPython.core.application import BaseIPythonApplication
from IPython.core.compilerop import CachingCompiler
from jupyter_client.session import Session
from tornado.ioloop import IOLoop
from traitlets import Any as AnyTrait

from grader.runner.app import GradingApp, settings
from grader.runner.sandbox.outlet import Outlet, capture_streams
from grader.runner.steps import KB
from grader.runner.wire import Channel

# Each loads modules or fills caches on first use. None has a value, which would stay behind in `_`.
_REHEARSAL = ("display([1.0, {'': None}])", "%pwd\nNone", "__import__('json').loads('')", "def")
_PLOT_REHEARSAL = "__import__('matplotlib.pyplot').pyplot.plot([0, 1]); None"


class _Kernel(IPythonKernel):
    shell_stream = AnyTrait()
    # ipykernel's own hashes each cell in pure Python, for the debugger's sake.
    compiler_class = AnyTrait(CachingCompiler)
    _supports_kernel_subshells = False

    def _publish_execute_input(self, *_: Any) -> None:
        """The grader knows what it sent."""

    def _publish_status(self, status: str, *arguments: Any) -> None:
        if status != "busy":
            super()._publish_status(status, *arguments)


class WarmKernel:
    """Has no thread, socket or event loop until `serve`, since those would not survive a fork."""

    def __init__(self, preload: Sequence[str]) -> None:
        self._replies, self._outputs = Outlet(), Outlet()
        self._app = app = GradingApp.instance(config=settings())
        BaseIPythonApplication.initialize(app, [])
        app.log.setLevel(logging.ERROR)
        app.init_pdb()
        app.init_signal()
        # Nobody else holds the sockets, so messages need no signature.
        self._session: Any = Session(check_pid=False)
        self._session.auth = None
        self._kernel: Any = _Kernel.instance(
            parent=app,
            session=self._session,
            iopub_socket=self._outputs,
            log=app.log,
            profile_dir=app.profile_dir,
        )
        app.kernel = self._kernel
        app.init_shell()
        app.init_extensions()
        # ipykernel and IPython each tokenize the cell in search of magics.
        shell: Any = app.shell
        transformer = shell.input_transformer_manager
        transformer.transform_cell = lru_cache(maxsize=1)(transformer.transform_cell)
        sys.argv = [""]
        _import_quietly(preload)
        asyncio.run(self._rehearse())

    async def _rehearse(self) -> None:
        self._kernel.start()
        # Set after the start, which would expect ZeroMQ sockets and a real thread in these.
        self._kernel.shell_stream = self._replies
        self._kernel.shell_channel_thread = SimpleNamespace(parent_thread=threading.main_thread())
        for code in (*_REHEARSAL, _PLOT_REHEARSAL if "matplotlib.pyplot" in sys.modules else ""):
            content = {"code": code, "store_history": False, "stop_on_error": False}
            await self._dispatch(self._session.serialize(self._session.msg("execute_request", content)))
        self._kernel.shell.history_manager.reset(new_session=False)

    async def _dispatch(self, frames: Sequence[bytes]) -> None:
        await self._kernel.dispatch_shell([zmq.Frame(frame, copy=True) for frame in frames])

    def serve(self, shell: socket.socket, iopub: socket.socket, ready: Callable[[], None]) -> None:
        """In the forked process: answer requests for ever. `ready` is called before the first is read."""
        _reseed()
        self._app.init_path()
        capture_streams(self._publish_text)
        ready()
        requests = Channel(shell, b"ROUTER")
        self._replies.connect(requests)
        self._outputs.connect(Channel(iopub, b"PUB"))
        asyncio.new_event_loop().run_until_complete(self._answer(requests))

    async def _answer(self, requests: Channel) -> None:
        self._kernel.io_loop = IOLoop.current()
        loop = asyncio.get_running_loop()
        # While it waits the loop runs, and with it any task that a cell has started.
        requests.connection.setblocking(False)
        while chunk := await loop.sock_recv(requests.connection, 64 * KB):
            requests.connection.setblocking(True)
            for frames in requests.feed(chunk):
                await self._dispatch(frames)
            requests.connection.setblocking(False)

    def _publish_text(self, name: str, text: str) -> None:
        content = {"name": name, "text": text}
        self._session.send(self._outputs, "stream", content, parent=self._kernel.get_parent("shell"))


def _import_quietly(modules: Sequence[str]) -> None:
    terminal = os.dup(2)
    os.dup2(1, 2)
    for module in modules:
        with suppress(Exception, SystemExit):
            import_module(module)
    os.dup2(terminal, 2)
    os.close(terminal)


def _reseed() -> None:
    """Python reseeds `random` after a fork by itself."""
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed()
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(int.from_bytes(os.urandom(8)))
    if sympy_random := sys.modules.get("sympy.core.random"):
        sympy_random.seed()

"""ipykernel's kernel and shell, built and exercised before the fork and connected after it."""

import asyncio
import json
import logging
import os
import re
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from importlib import import_module
from types import SimpleNamespace
from typing import Any

from ipykernel import ipkernel
from ipykernel.ipkernel import IPythonKernel
from IPython.core.application import BaseIPythonApplication
from IPython.core.compilerop import CachingCompiler
from jupyter_client.session import Session
from tornado.ioloop import IOLoop
from traitlets import Any as AnyTrait

from grader.runner.app import GradingApp, settings
from grader.runner.sandbox.outlet import Outlet, capture_streams
from grader.runner.steps import KB
from grader.runner.wire import DELIMITER, Channel

# Each loads modules or fills caches on first use. None has a value, which would stay behind in `_`.
_REHEARSAL = (
    *["(lambda x: x)(None)", "def rehearsed(): pass", "del rehearsed"] * 8,
    "display([1.0, {'': None}])",
    "%pwd\nNone",
    "__import__('json').loads('')",
    "def",
)
_PLOT_REHEARSAL = "__import__('matplotlib.pyplot').pyplot.plot([0, 1]); None"
# What IPython's own syntax, and a top-level await, cannot do without.
_MAGIC = re.compile(r"[%?]|!(?!=)|^\s*[!,;/]")
_ASYNC = re.compile("await|async")
# A line at the margin that neither begins a function, nor ends its parameters, nor is a comment.
_NOT_A_DEFINITION = re.compile(r"^(?!def |[\s#)]|\Z)", re.MULTILINE)
_REPLY = json.dumps({"msg_type": "execute_reply"}).encode()


class _Kernel(IPythonKernel):
    shell_stream = AnyTrait()
    # ipykernel's own hashes each cell in pure Python, for the debugger's sake.
    compiler_class = AnyTrait(CachingCompiler)
    _supports_kernel_subshells = False


class WarmKernel:
    """Has no thread, socket or event loop until `serve`, since those would not survive a fork."""

    def __init__(self) -> None:
        self._outputs = Outlet()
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
        tokenize, is_async = transformer.do_token_transforms, shell.should_run_async
        transformer.do_token_transforms = lambda lines: (
            tokenize(lines) if any(map(_MAGIC.search, lines)) else lines
        )
        shell.should_run_async = lambda cell, **more: bool(_ASYNC.search(cell)) and is_async(cell, **more)
        # ipykernel reads the signature of IPython's `run_cell_async` anew for each cell.
        inner: Any = ipkernel
        accepted = inner._accepts_parameters(shell.run_cell_async, ["cell_id", "cell_meta"])
        inner._accepts_parameters = lambda *_: accepted
        sys.argv = [""]
        asyncio.run(self._start())

    def preload(self, modules: Sequence[str]) -> None:
        _import_quietly(modules)
        asyncio.run(self._rehearse())

    async def _start(self) -> None:
        self._kernel.start()
        # Set after the start, which would expect ZeroMQ sockets and a real thread in these.
        self._kernel.shell_stream = self._outputs
        self._kernel.shell_channel_thread = SimpleNamespace(parent_thread=threading.main_thread())

    async def _rehearse(self) -> None:
        header = json.dumps(self._session.msg_header("execute_request") | {"date": ""}).encode()
        for code in (*_REHEARSAL, _PLOT_REHEARSAL if "matplotlib.pyplot" in sys.modules else ""):
            await self._handle(header, {"code": code, "silent": False, "store_history": False})
        await self._handle(header, {"silent": True, "user_expressions": {"call": "None"}})
        self._kernel.shell.history_manager.reset(new_session=False)

    async def _handle(self, cause: bytes, content: dict[str, Any]) -> None:
        """ipykernel's own dispatch, with its checks and dates, takes longer than most cells do."""
        header = json.loads(cause)
        parent = {"header": header, "parent_header": {}, "metadata": {}, "content": content}
        self._kernel.set_parent([], parent)
        reply: dict[str, Any] = {"status": "error"}
        if header["msg_type"] == "execute_request":
            with suppress(KeyboardInterrupt), _interruptible():
                reply = self._call(content) if content["silent"] else await self._execute(content)
        for stream in (sys.stdout, sys.stderr):
            with suppress(Exception):  # A cell may have put anything there.
                stream.flush()
        # Behind the outputs, on their channel, so that no further message has to say that they are complete.
        said = json.dumps(reply, default=repr).encode()
        self._outputs.send_multipart([DELIMITER, b"", _REPLY, cause, b"{}", said])

    async def _execute(self, content: dict[str, Any]) -> dict[str, Any]:
        if content["store_history"] and self._define(content["code"]):
            return {"status": "ok"}
        reply = await self._kernel.do_execute(content["code"], False, content["store_history"])
        return {"status": reply["status"], "payload": reply["payload"]}

    def _define(self, cell: str) -> bool:
        """Runs a cell that only defines functions, as most answers do. IPython takes three times as long."""
        shell = self._kernel.shell
        if _NOT_A_DEFINITION.search(cell) or shell.ast_transformers or shell.input_transformers_post:
            return False
        count = shell.execution_count
        try:
            exec(shell.compile(cell, shell.compile.cache(cell, count), "exec"), shell.user_global_ns)
        except (Exception, SystemExit):  # IPython either knows the syntax, or shows the error.
            return False
        shell.history_manager.store_inputs(count, cell)
        shell.execution_count = count + 1
        return True

    def _call(self, content: dict[str, Any]) -> dict[str, Any]:
        """What IPython's `user_expressions` gives, without its round of formatters."""
        try:
            value = eval(content["user_expressions"]["call"], self._kernel.shell.user_global_ns)
            result = {"status": "ok", "data": value._repr_mimebundle_() if value is not None else {}}
        except BaseException as error:
            result = {"status": "error", "ename": type(error).__name__, "evalue": str(error)}
        return {"status": "ok", "user_expressions": {"call": result}}

    def serve(self, shell: socket.socket, iopub: socket.socket, ready: Callable[[], None]) -> None:
        """In the forked process: answer requests for ever. `ready` is called before the first is read."""
        _reseed()
        self._app.init_path()
        capture_streams(self._publish_text)
        ready()
        requests = Channel(shell, b"ROUTER")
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
                await self._handle(frames[-4], json.loads(frames[-1]))
            requests.connection.setblocking(False)

    def _publish_text(self, name: str, text: str) -> None:
        content = {"name": name, "text": text}
        self._session.send(self._outputs, "stream", content, parent=self._kernel.get_parent("shell"))


@contextmanager
def _interruptible() -> Iterator[None]:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)


def _import_quietly(modules: Sequence[str]) -> None:
    terminal = os.dup(2)
    os.dup2(1, 2)
    for entry in modules:
        module, *call = entry.split()
        with suppress(Exception, SystemExit):
            imported = import_module(module)
            if call:
                getattr(imported, call[0])(*call[1:])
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

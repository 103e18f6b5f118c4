"""Serves the desk until Ctrl+C."""

import ipaddress
import logging
import signal
import socket
import threading
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from filelock import FileLock, Timeout
from waitress import create_server

from grader.course.folder import Course
from grader.desk.app import MAX_UPLOAD_BYTES, create_app
from grader.desk.state import Desk
from grader.errors import UsageError
from grader.files import scratch_folder
from grader.record.opening import open_record

PORT = 8642  # The same each time, since a browser keeps unsaved typing by address.
_log = logging.getLogger(__name__)


def serve(
    course: Course, host: str, port: int | None, browser: bool, on_ready: Callable[[str], None]
) -> None:
    """Tells `on_ready` the teacher's link."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    with ExitStack() as stack:
        stack.enter_context(_only_desk(course))
        listener = stack.enter_context(_listen(host, port))
        desk = Desk(stack.enter_context(open_record(course)))
        stack.callback(desk.close)
        server = create_server(
            create_app(desk),
            sockets=[listener],
            threads=8,
            ident="grader",
            max_request_body_size=MAX_UPLOAD_BYTES,
            trusted_proxy="127.0.0.1",
            trusted_proxy_headers={"x-forwarded-proto", "x-forwarded-host"},
        )
        link = f"http://{_address(listener, host)}/?key={desk.links.teacher.key}"
        if not ipaddress.ip_address(listener.getsockname()[0]).is_loopback:
            _log.warning(
                "Warning: other machines can reach the desk, and it does not encrypt links or grades. "
                "Use an SSH tunnel or a TLS proxy, as docs/marking.md shows."
            )
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the record is snapshotted.
        with suppress(KeyboardInterrupt):
            on_ready(link)
            if browser:
                stack.enter_context(_opened(link))
            server.run()


@contextmanager
def _only_desk(course: Course) -> Iterator[None]:
    """Two desks would offer their markers the same answers."""
    try:
        held = FileLock(course.private / "desk.lock").acquire(timeout=0)
    except Timeout as error:
        raise UsageError(
            "`grader mark` is running in this course already. Use its link, or stop it."
        ) from error
    with held:
        yield


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for each in (*range(PORT, PORT + 10), 0) if port is None else (port,):
        try:
            return socket.create_server((host, each), family=family)
        except OSError as error:
            cause = error
    raise UsageError(f"Cannot listen on {host}: {cause.strerror}. Name another --port or --host.")


def _address(listener: socket.socket, host: str) -> str:
    bound, port = listener.getsockname()[:2]
    name = "localhost" if ipaddress.ip_address(bound).is_unspecified else host
    return f"[{name}]:{port}" if ":" in name else f"{name}:{port}"


@contextmanager
def _opened(link: str) -> Iterator[None]:
    """Through a private file: other users of the machine can read a browser's command line."""
    with scratch_folder() as folder:
        page = folder / "desk.html"
        page.write_text(f'<!DOCTYPE html><meta http-equiv="refresh" content="0;url={link}">', "utf-8")
        threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
        yield

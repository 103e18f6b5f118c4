"""Serves the desk, and with a pool of kernels the students too, until Ctrl+C."""

import ipaddress
import logging
import os
import signal
import socket
import threading
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock, Timeout
from waitress import create_server

from grader.course.folder import Course
from grader.course.links import Links
from grader.desk.app import MAX_UPLOAD_BYTES, create_app
from grader.desk.arrivals import grading_on_arrival
from grader.desk.hub import HubEntrance
from grader.desk.state import Desk
from grader.errors import UsageError
from grader.files import scratch_folder, write_whole
from grader.jobs.serving import PORT
from grader.messages import tr
from grader.nbgrader_io.opening import open_record

_log = logging.getLogger(__name__)


def serve(
    course: Course,
    host: str,
    port: int | None,
    on_ready: Callable[[str], None],
    for_students: bool = False,
    scheduler: str | None = None,
) -> None:
    """Tell `on_ready` the server's address once it is bound."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    prefix, entrance = "", None
    if for_students and is_hub_service():
        url = urlsplit(os.environ["JUPYTERHUB_SERVICE_URL"])
        host, port = url.hostname or host, url.port
        prefix, entrance = os.environ["JUPYTERHUB_SERVICE_PREFIX"].rstrip("/"), HubEntrance(Links(course))
    with ExitStack() as stack:
        stack.enter_context(_only_server(course))
        desk = Desk(stack.enter_context(open_record(course)))
        stack.callback(desk.close)
        if for_students:
            stack.enter_context(grading_on_arrival(desk, scheduler))
        listener = stack.enter_context(_listen(host, port))
        server = create_server(
            create_app(desk, entrance),
            sockets=[listener],
            threads=16,
            connection_limit=900,  # Each browser keeps a few open, and a process may have 1,024 files.
            asyncore_use_poll=True,
            ident="grader",
            url_prefix=prefix,
            max_request_body_size=MAX_UPLOAD_BYTES,
            trusted_proxy="127.0.0.1",
            trusted_proxy_headers={"x-forwarded-proto", "x-forwarded-host"},
        )
        if not ipaddress.ip_address(listener.getsockname()[0]).is_loopback:
            text = tr(
                "Other machines can reach this port, which encrypts nothing. See docs/server.md for TLS."
            )
            _log.warning("%s", text)
        address = f"http://{_address(listener, host)}{prefix}/"
        write_whole(_address_file(course), address.encode())
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the record is snapshotted.
        with suppress(KeyboardInterrupt):
            on_ready(address)
            server.run()


def is_hub_service() -> bool:
    return bool(os.environ.get("JUPYTERHUB_SERVICE_URL") and os.environ.get("JUPYTERHUB_SERVICE_NAME"))


def running_address(course: Course) -> str:
    """The address of this course's server, or nothing if none runs."""
    with suppress(UsageError), _only_server(course):
        return ""
    return _address_file(course).read_text("utf-8") if _address_file(course).exists() else ""


def teachers_link(course: Course, address: str) -> str:
    """A new link each time, since only a link's digest is kept."""
    links = Links(course)
    return f"{address}?key={links.issue([links.teacher])[0]}"


@contextmanager
def opened_in_browser(link: str) -> Iterator[None]:
    """Open a link through a private file: other users of the machine can read a browser's command line."""
    with scratch_folder() as folder:
        page = folder / "desk.html"
        page.write_text(f'<!DOCTYPE html><meta http-equiv="refresh" content="0;url={link}">', "utf-8")
        threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
        yield


def _address_file(course: Course) -> Path:
    return course.private / "desk" / "address"


@contextmanager
def _only_server(course: Course) -> Iterator[None]:
    """Two would offer their markers the same answers."""
    try:
        held = FileLock(course.private / "desk.lock").acquire(timeout=0)
    except Timeout as error:
        raise UsageError(
            tr("`grader serve` or `grader mark` runs in this course already. Stop it.")
        ) from error
    with held:
        _address_file(course).unlink(missing_ok=True)
        yield


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in (*range(PORT, PORT + 10), 0) if port is None else (port,):
        try:
            return socket.create_server((host, candidate), family=family)
        except OSError as error:
            cause = error.strerror
    raise UsageError(
        tr("Cannot listen on {host}: {cause}. Name another --port or --host.", host=host, cause=cause)
    )


def _address(listener: socket.socket, host: str) -> str:
    bound, port = listener.getsockname()[:2]
    name = "localhost" if ipaddress.ip_address(bound).is_unspecified else host
    return f"[{name}]:{port}" if ":" in name else f"{name}:{port}"

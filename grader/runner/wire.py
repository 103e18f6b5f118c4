"""A Jupyter channel: ZMTP 3.0 (https://rfc.zeromq.org/spec/23/) on a plain socket.

The grader does not use libzmq. That buffers a message until the last frame comes and cannot limit the number
of frames, so a kernel could fill the grader's memory. Here each byte is counted before it is kept.
"""

import hmac
import json
import socket
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count
from typing import Any

from grader.runner.steps import KB, MB

MESSAGE_BYTES = 24 * MB
_FRAMES = 16
_HEAD_BYTES = KB
_MORE, _LONG, _COMMAND = 1, 2, 4
_GREETING = b"\xff" + bytes(8) + b"\x7f\x03\x00" + b"NULL".ljust(52, b"\0")
_DECODER = json.JSONDecoder(parse_constant=lambda _: None)
DELIMITER = b"<IDS|MSG>"


@dataclass(frozen=True)
class KernelMessage:
    """If the content was too large or malformed, `content` is empty and `unread` is how it began."""

    kind: str
    request: str
    content: dict[str, Any]
    unread: bytes = b""


class Channel:
    """One connection to a kernel. Its methods raise OSError once the kernel has hung up."""

    def __init__(self, connection: socket.socket, socket_type: bytes) -> None:
        self.connection = connection
        self._session = uuid.uuid4().hex
        self._numbers = count()
        self._buffer = bytearray()
        self._frames: list[bytes] = []  # Of the message that is arriving,
        self._held = 0  # and their size.
        self._to_skip = 0  # What is still to come of a frame that was too large.
        ready = b"\x05READY\x0bSocket-Type" + len(socket_type).to_bytes(4) + socket_type
        connection.sendall(_GREETING + _frame(ready, _COMMAND))
        # No message may be sent before the other end's READY. Nothing past that is read here.
        size = self._read_exactly(len(_GREETING) + 2)[-1]
        self._read_exactly(size)

    def subscribe(self) -> None:
        self.connection.sendall(_frame(b"\x01", 0))

    def request(self, kind: str, content: dict[str, Any], key: bytes) -> str:
        """Send a request, and return the id that the kernel's answers will carry."""
        request = f"{self._session}_{next(self._numbers)}"
        header = {
            "msg_id": request,
            "msg_type": kind,
            "session": self._session,
            "username": "grader",
            "date": datetime.now(UTC).isoformat(),
            "version": "5.3",
        }
        parts = [json.dumps(header).encode(), b"{}", b"{}", json.dumps(content).encode()]
        signature = hmac.digest(key, b"".join(parts), "sha256").hex().encode() if key else b""
        self.send([DELIMITER, signature, *parts])
        return request

    def send(self, frames: Sequence[bytes]) -> None:
        *leading, last = frames
        self.connection.sendall(b"".join(_frame(frame, _MORE) for frame in leading) + _frame(last, 0))

    def receive(self) -> list[KernelMessage]:
        """Read once, and return the messages that this completes."""
        return [message for frames in self.feed(self._read(64 * KB)) if (message := _message(frames))]

    def feed(self, chunk: bytes) -> list[list[bytes]]:
        """Take in bytes from the connection, and return the frames of each message that they complete."""
        buffer, at, complete = self._buffer, 0, []
        buffer += chunk
        while True:
            skipped = min(self._to_skip, len(buffer) - at)
            at, self._to_skip = at + skipped, self._to_skip - skipped
            if at == len(buffer):
                break
            flags = buffer[at]
            start = at + (9 if flags & _LONG else 2)
            size = int.from_bytes(buffer[at + 1 : start])
            kept = size if size + self._held <= MESSAGE_BYTES else min(size, _HEAD_BYTES)
            if start + kept > len(buffer):
                break
            at, self._to_skip = start + kept, size - kept
            if flags & _COMMAND:
                continue
            if len(self._frames) < _FRAMES:
                self._frames.append(bytes(buffer[start:at]))
                self._held += kept
            if not flags & _MORE:
                complete.append(self._frames)
                self._frames, self._held = [], 0
        del buffer[:at]
        return complete

    def _read(self, size: int) -> bytes:
        if chunk := self.connection.recv(size):
            return chunk
        raise ConnectionResetError("the kernel hung up")

    def _read_exactly(self, size: int) -> bytes:
        received = b""
        while len(received) < size:
            received += self._read(size - len(received))
        return received


def _frame(body: bytes, flags: int) -> bytes:
    if len(body) < 256:
        return bytes([flags, len(body)]) + body
    return bytes([flags | _LONG]) + len(body).to_bytes(8) + body


def _message(frames: list[bytes]) -> KernelMessage | None:
    try:
        header, parent, _, content = frames[frames.index(DELIMITER) + 2 :][:4]
        kind, request = _object(header).get("msg_type"), _object(parent).get("msg_id", "")
    except ValueError:
        return None
    if not (isinstance(kind, str) and isinstance(request, str)):
        return None
    try:
        return KernelMessage(kind, request, _object(content))
    except ValueError:
        return KernelMessage(kind, request, {}, unread=content[:_HEAD_BYTES])


def _object(text: bytes) -> dict[str, Any]:
    if len(text) > MB and not _is_mostly_strings(text):
        raise ValueError("too many values")
    try:
        value = _DECODER.decode(text.decode("utf-8", "replace"))
    except RecursionError:
        raise ValueError("nested too deeply") from None
    if not isinstance(value, dict):
        raise ValueError("not an object")
    return value


def _is_mostly_strings(text: bytes) -> bool:
    """Parsed, `[[],[],...]` takes twenty times its length in memory; a long string does not."""
    unescaped = text.replace(b"\\\\", b"").replace(b'\\"', b"")
    return unescaped.count(b'"') < 200_000 and sum(map(len, unescaped.split(b'"')[::2])) < MB

"""The text that a student could get out of a file, in a form that layout and quoting do not change."""

import gzip
import html
import io
import json
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

SEARCHED_BYTES = 20_000_000  # Of one file, with all that is packed in it.
_DEPTH = 3
_LAYOUT = b" \t\r\n\0\\\"'"


def compact(text: str | bytes) -> bytes:
    """Without spaces, quotes and backslashes."""
    return (text.encode(errors="ignore") if isinstance(text, str) else text).translate(None, _LAYOUT)


def strings_in(value: Any) -> Iterator[str]:
    """Every text in parsed JSON."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from strings_in(part)


def text_of(data: bytes) -> bytes:
    """`compact`, of the file and of the files in it."""
    text = bytearray()
    for part in _parts(data, _DEPTH):
        text += compact(part[:SEARCHED_BYTES])
        if len(text) > SEARCHED_BYTES:
            break
    return bytes(text)


def _parts(data: bytes, depth: int) -> Iterator[bytes]:
    yield data
    start = data[:200].lstrip(b"\xef\xbb\xbf \t\r\n")
    # A damaged file is searched as the bytes that it is.
    with suppress(
        ValueError, OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile, tarfile.TarError
    ):
        if start.startswith((b"{", b"[")):
            yield "".join(strings_in(json.loads(data))).encode(errors="ignore")
        elif start.startswith(b"<"):  # An exported notebook has a tag around each word of its code.
            yield html.unescape(re.sub(r"<[^<>]*>", "", data.decode(errors="ignore"))).encode()
        elif start.startswith(b"%PDF"):
            yield from _pages(data)
        elif depth:
            for member in _members(data):
                yield from _parts(member, depth - 1)


def _pages(data: bytes) -> Iterator[bytes]:
    import pypdf  # Only here, since few assignments have a PDF.

    with suppress(pypdf.errors.PyPdfError, pypdf.errors.DependencyError):
        for page in pypdf.PdfReader(io.BytesIO(data)).pages:
            yield page.extract_text().encode(errors="ignore")


def _members(data: bytes) -> Iterator[bytes]:
    if data.startswith(b"PK\3\4"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for entry in archive.infolist():
                with archive.open(entry) as member:
                    yield member.read(SEARCHED_BYTES)
    elif data.startswith(b"\x1f\x8b"):
        yield gzip.GzipFile(fileobj=io.BytesIO(data)).read(SEARCHED_BYTES)
    elif data[257:262] == b"ustar":
        with tarfile.open(fileobj=io.BytesIO(data)) as tar:
            yield from (file.read(SEARCHED_BYTES) for file in map(tar.extractfile, tar) if file)

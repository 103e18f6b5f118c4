"""Files kept by their digest. Nothing in the store is ever changed, and only `erase` removes a file."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from grader.files import sha256, write_whole


class Lost(Exception):
    """A stored file is missing or damaged. The message is its name."""


@dataclass(frozen=True)
class Store:
    folder: Path

    def put(self, data: bytes) -> str:
        """Also mends the stored copy, should it be damaged."""
        digest = sha256(data)
        if self._read(digest) is None:
            write_whole(self._file(digest), data)
        return digest

    def get(self, digests: Mapping[str, str]) -> dict[str, bytes]:
        """From each name's digest to its contents."""
        files = {}
        for name, digest in digests.items():
            if (data := self._read(digest)) is None:
                raise Lost(name)
            files[name] = data
        return files

    def sync(self, digests: Iterable[str]) -> None:
        """Waits until these files, and their names, are on the disk."""
        files = [self._file(digest) for digest in digests]
        folders = {self.folder, *(file.parent for file in files)} if files and os.name == "posix" else ()
        for place in (*files, *folders):
            descriptor = os.open(place, os.O_RDONLY if os.name == "posix" else os.O_RDWR)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)

    def remove(self, digests: Iterable[str]) -> None:
        for digest in digests:
            self._file(digest).unlink(missing_ok=True)

    def _read(self, digest: str) -> bytes | None:
        with suppress(FileNotFoundError):
            if sha256(data := self._file(digest).read_bytes()) == digest:
                return data
        return None

    def _file(self, digest: str) -> Path:
        return self.folder / digest[:2] / digest[2:]

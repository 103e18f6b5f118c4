"""Files kept by their digest. Nothing in the store is ever changed or removed."""

from collections.abc import Mapping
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

    def _read(self, digest: str) -> bytes | None:
        with suppress(FileNotFoundError):
            if sha256(data := self._file(digest).read_bytes()) == digest:
                return data
        return None

    def _file(self, digest: str) -> Path:
        return self.folder / digest[:2] / digest[2:]

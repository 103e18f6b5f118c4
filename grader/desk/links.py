"""Who may use the desk. A link holds a secret key, and every mark bears the name of its link."""

import getpass
import hmac
import secrets
import threading
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from grader.errors import UsageError
from grader.files import whole

MAX_NAME_CHARS = 80


@dataclass(frozen=True)
class Marker:
    name: str
    is_teacher: bool = False
    key: str = field(default_factory=lambda: secrets.token_urlsafe(24))


@dataclass
class _Saved:
    secret: str
    markers: list[Marker]  # The teacher first.


class Links:
    """Kept in a file, so that links and open pages outlast a restart."""

    def __init__(self, file: Path) -> None:
        self._file, self._lock = file, threading.Lock()
        try:
            self._saved = msgspec.json.decode(file.read_bytes(), type=_Saved)
        except FileNotFoundError:
            self._saved = _Saved(secrets.token_hex(32), [])
            self._save([Marker(_user(), is_teacher=True)])
        except msgspec.DecodeError as error:
            raise UsageError(f"{file} is damaged. Delete it, and give the markers new links.") from error

    @property
    def markers(self) -> list[Marker]:
        return self._saved.markers

    @property
    def teacher(self) -> Marker:
        return self.markers[0]

    def find(self, key: str) -> Marker | None:
        return next((each for each in self.markers if is_same(each.key, key)), None)

    def sign(self, *parts: str) -> str:
        """A value that only this course's desk can work out."""
        return hmac.digest(self._saved.secret.encode(), ascii(parts).encode(), "sha256").hex()

    def add(self, name: str) -> Marker:
        marker = Marker(" ".join(name.split()))
        if not marker.name or len(marker.name) > MAX_NAME_CHARS or not marker.name.isprintable():
            raise UsageError(f"Give the marker's name, in at most {MAX_NAME_CHARS} characters.")
        with self._lock:
            if any(each.name.casefold() == marker.name.casefold() for each in self.markers):
                raise UsageError(f"{marker.name} has a link already. Revoke it, or use another name.")
            self._save([*self.markers, marker])
        return marker

    def revoke(self, name: str) -> None:
        """The teacher gets a new link in its place."""
        with self._lock:
            teacher = Marker(name, is_teacher=True) if name == self.teacher.name else self.teacher
            self._save([teacher, *(each for each in self.markers[1:] if each.name != name)])

    def _save(self, markers: list[Marker]) -> None:
        saved = _Saved(self._saved.secret, markers)
        with whole(self._file) as draft:
            draft.touch(mode=0o600)
            draft.write_bytes(msgspec.json.encode(saved))
        self._saved = saved


def is_same(secret: str, given: str) -> bool:
    return hmac.compare_digest(secret.encode(), given.encode(errors="replace"))


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "teacher"

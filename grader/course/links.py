"""Personal links to the course's server. Only a digest of each link's key is kept."""

import hmac
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

import msgspec
from filelock import FileLock

from grader.course.folder import Course, user_name
from grader.errors import UsageError
from grader.files import sha256, whole
from grader.messages import tr

MAX_NAME_CHARS = 80


@dataclass(frozen=True)
class Holder:
    """Whom a link, or JupyterHub, lets in."""

    name: str  # A student's id, or the name that a marker's marks bear.
    role: Literal["teacher", "marker", "student"]
    section: str = ""  # A marker sees only its students. Empty for the whole class.


@dataclass
class _LinkFile:
    secret: str = field(default_factory=lambda: secrets.token_hex(32))
    holders: dict[str, Holder] = field(default_factory=dict)  # By the digest of the key.
    markers: list[dict] = field(default_factory=list)  # Version 0.2 kept the keys themselves.


class Links:
    """The links are in a file beside the record, so that `undo` or an old snapshot revives no revoked one."""

    def __init__(self, course: Course) -> None:
        self._file = course.private / "desk" / "links.json"
        self._version: tuple[int, int] | None = None
        self._saved = _LinkFile()
        if not self._file.exists() or self._read().markers:
            with self._changing() as saved:
                while saved.markers:
                    old = saved.markers.pop(0)
                    role: Literal["teacher", "marker"] = "teacher" if old["is_teacher"] else "marker"
                    saved.holders[_digest(old["key"])] = Holder(old["name"], role)

    def find(self, key: str) -> Holder | None:
        return self._read().holders.get(_digest(key))

    def holders(self) -> list[Holder]:
        return list(dict.fromkeys(self._read().holders.values()))

    @property
    def teacher(self) -> Holder:
        known = (holder for holder in self.holders() if holder.role == "teacher")
        return next(known, None) or Holder(user_name(), "teacher")

    def issue(self, holders: Iterable[Holder], replace: bool = False) -> list[str]:
        """Make a new key for each holder. Their earlier keys go on working, unless you `replace` them."""
        keys = {secrets.token_urlsafe(24): holder for holder in holders}
        with self._changing() as saved:
            replaced = set(keys.values()) if replace else set()
            saved.holders = {digest: old for digest, old in saved.holders.items() if old not in replaced}
            saved.holders |= {_digest(key): holder for key, holder in keys.items()}
        return list(keys)

    def revoke(self, holder: Holder) -> None:
        with self._changing() as saved:
            saved.holders = {digest: other for digest, other in saved.holders.items() if other != holder}

    def new_marker(self, name: str, section: str = "") -> Holder:
        """Refuse a name that marks could not be told apart by."""
        name = " ".join(name.split())
        if not name or len(name) > MAX_NAME_CHARS or not name.isprintable():
            raise UsageError(tr("Give the marker's name, in at most {most} characters.", most=MAX_NAME_CHARS))
        if any(old.role != "student" and old.name.casefold() == name.casefold() for old in self.holders()):
            raise UsageError(tr("{name} has a link already. Replace it, or use another name.", name=name))
        return Holder(name, "marker", section)

    def sign(self, *parts: str) -> str:
        """A value that only this course's server can work out."""
        return hmac.digest(self._saved.secret.encode(), ascii(parts).encode(), "sha256").hex()

    def _read(self) -> _LinkFile:
        """`grader invite` adds links while the server runs."""
        try:
            status = self._file.stat()
            if (version := (status.st_ino, status.st_mtime_ns)) != self._version:
                self._saved = msgspec.json.decode(self._file.read_bytes(), type=_LinkFile)
                self._version = version
        except FileNotFoundError:
            self._saved = _LinkFile(self._saved.secret)
        except msgspec.DecodeError as error:
            text = tr("{file} is damaged. Delete it, and give everyone new links.", file=self._file)
            raise UsageError(text) from error
        return self._saved

    @contextmanager
    def _changing(self) -> Iterator[_LinkFile]:
        self._file.parent.mkdir(exist_ok=True)
        with FileLock(self._file.with_suffix(".lock")):
            self._version = None
            old = self._read()
            saved = _LinkFile(old.secret, dict(old.holders), list(old.markers))
            yield saved
            with whole(self._file) as draft:
                draft.touch(mode=0o600)
                draft.write_bytes(msgspec.json.encode(saved))
            self._saved, self._version = saved, None


def _digest(key: str) -> str:
    """A key is 192 random bits, so it needs no salt and no slow hash."""
    return sha256(key.encode(errors="replace"))

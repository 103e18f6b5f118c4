"""Landlock's rules. They only grant, so a folder with something hidden in it is granted entry by entry."""

import os
import stat
import struct
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from grader.runner.sandbox import linux
from grader.runner.sandbox.view import PACKAGE, View

_CREATE, _ADD_RULE, _RESTRICT = 444, 445, 446
_EXECUTE, _WRITE, _READ, _LIST, _TRUNCATE = 1, 2, 4, 8, 1 << 14
_DEVICES = 1 << 6 | 1 << 11 | 1 << 15  # Making them, and their ioctls.
_ON_FILES = _EXECUTE | _WRITE | _READ | _TRUNCATE
READ, READ_AND_WRITE = _EXECUTE | _READ | _LIST, 0xFFFF & ~_DEVICES
TRUNCATION_SINCE = 3

Grant = tuple[str, int]  # A path, and the rights on all that lies beneath it.


def newest_abi() -> int:
    version = 1
    return linux.call("syscall", _CREATE, None, 0, version, about="landlock_create_ruleset")


def new_ruleset(abi: int) -> int:
    """A ruleset that refuses all that this ABI can, until something is granted."""
    tcp = 3 if abi >= 4 else 0
    signals_and_abstract_sockets = 3 if abi >= 6 else 0
    handled = struct.pack("3Q", _file_rights(abi), tcp, signals_and_abstract_sockets)
    return linux.call("syscall", _CREATE, handled, len(handled), 0, about="landlock_create_ruleset")


def grant(ruleset: int, abi: int, path: str, rights: int) -> None:
    """A missing path is passed over, and so is a link: its target is judged where it lies."""
    with suppress(FileNotFoundError, PermissionError):
        descriptor = os.open(path, os.O_PATH | os.O_NOFOLLOW)
        mode = os.fstat(descriptor).st_mode
        rights &= _file_rights(abi) if stat.S_ISDIR(mode) else _file_rights(abi) & _ON_FILES
        if not stat.S_ISLNK(mode):
            beneath = struct.pack("=Qi", rights, descriptor)
            linux.call("syscall", _ADD_RULE, ruleset, 1, beneath, 0, about=path)
        # A rule holds for an inode, and /proc makes a new one for a file that nobody has open.
        if not path.startswith("/proc/"):
            os.close(descriptor)


def restrict_self(ruleset: int) -> None:
    linux.call("syscall", _RESTRICT, ruleset, 0, about="landlock_restrict_self")


def grants_for(view: View) -> list[Grant]:
    hidden = [path for path, shown in view.layers if not shown]
    around_hidden = {folder for path in hidden for folder in path.parents}
    searched = {Path(entry).resolve() for entry in sys.path}

    def carve(path: Path) -> Iterator[Grant]:
        if path in around_hidden:
            # Python must list a folder to import from it. That shows the names beneath it, and no content.
            if path in searched:
                yield str(path), _LIST
            with suppress(PermissionError):
                for entry in path.iterdir():
                    yield from carve(entry)
        elif path not in hidden:
            yield str(path), (READ | _WRITE | _TRUNCATE if path.is_char_device() else READ)

    grants = [found for path, shown in view.layers if shown for found in carve(path)]
    return [*grants, (str(PACKAGE.resolve()), _LIST)]


def _file_rights(abi: int) -> int:
    """ABI 2 adds moves between folders, 3 truncation, and 5 the ioctls of devices."""
    return (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(abi, 16)) - 1

"""The part of the machine's files that a kernel may read: an allow-list."""

import os
import site
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.layout import LEARNERS_FILES

PACKAGE = Path(__file__).parents[2]

# Not the whole prefix, which may be a course folder (`python -m venv .`) or hold other environments (conda).
_PREFIX_PARTS = ("pyvenv.cfg", "bin", "lib", "lib64", "libexec", "share/zoneinfo")
_SYSTEM = (
    *("/usr", "/bin", "/sbin", "/lib", "/lib64", "/nix/store", "/sys/devices/system/cpu"),
    *("/etc/ld.so.cache", "/etc/alternatives", "/etc/localtime", "/etc/fonts", "/var/cache/fontconfig"),
    *("/etc/mime.types", "/etc/os-release", "/etc/R"),
    *("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"),
)


@dataclass(frozen=True)
class View:
    """`layers` are real paths, outermost first, each shown (True) or covered over (False)."""

    layers: tuple[tuple[Path, bool], ...]
    links: dict[str, str]


def plan_view(hidden: Sequence[Path], shared: Sequence[Path], programs: Sequence[Path], home: Path) -> View:
    """`programs` are the executables of other kernels, whose environments are shown as this Python's is."""
    prefixes = {*map(Path, (sys.prefix, sys.exec_prefix, sys.base_prefix, sys.base_exec_prefix))}
    prefixes |= {path.parent.parent for program in programs for path in (program, program.resolve())}
    needed = [
        *map(Path, (*_SYSTEM, sys.executable, *site.getsitepackages())),
        *(prefix / part for prefix in prefixes for part in _PREFIX_PARTS),
        *(PACKAGE / part for part in LEARNERS_FILES),
        *shared,
        *programs,
    ]
    hidden = [path.resolve() for path in hidden]
    private = [*hidden, home.resolve(), PACKAGE.resolve()]
    # An editable install adds its whole checkout to the search path: ours holds the solutions.
    searched = [
        Path(entry) for entry in (*sys.path, *os.environ.get("LD_LIBRARY_PATH", "").split(":")) if entry
    ]
    needed += [
        path
        for path in searched
        if not _within(path.resolve(), hidden)
        and not any(_within(secret, [path.resolve()]) for secret in private)
    ]
    if site.ENABLE_USER_SITE:
        needed.append(Path(site.getusersitepackages()))
    needed = [path for path in needed if os.access(path, os.F_OK)]
    other_copies = [copy for prefix in prefixes for copy in prefix.glob("lib/*/*-packages/grader")]
    covered = [path.resolve() for path in (*private, *other_copies) if os.access(path, os.F_OK)]
    rules = dict.fromkeys(covered, False) | {path.resolve(): True for path in needed}
    layers: list[tuple[Path, bool]] = []
    for path, shown in sorted(rules.items()):
        around = [outer_shown for outer, outer_shown in layers if path.is_relative_to(outer)]
        if shown != (around[-1] if around else False):
            layers.append((path, shown))
    return View(
        tuple(layers), {str(link): str(link.readlink()) for path in needed for link in _links_along(path)}
    )


def _within(path: Path, folders: Iterable[Path]) -> bool:
    return any(path.is_relative_to(folder) for folder in folders)


def _links_along(path: Path) -> list[Path]:
    """Every symbolic link that is followed on the way to `path`."""
    links = []
    for step in (*path.parents, path):
        if step.is_symlink():
            link = step.parent.resolve() / step.name
            links += [link, *_links_along(link.parent / link.readlink())]
    return links

"""Imports an assignment's folder as a package of its own, so that two assignments' modules never clash."""

import importlib
import itertools
import sys
import traceback
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

from grader.checks.exercise import CheckUnavailable
from grader.layout import CHECKS_FILE, REFERENCE_FILE
from grader.messages import tr

PREFIX = "_assignment_"
_numbers = itertools.count(1)
packages: list["Package"] = []  # All that this process holds.


@dataclass(frozen=True)
class Package:
    """Its modules import each other relatively, as in `from .checks import model`."""

    root: ModuleType
    folder: Path
    modules: list[ModuleType] = field(default_factory=list)  # Those that have been imported.

    @cached_property
    def checks(self) -> ModuleType | None:
        return self.module(CHECKS_FILE)

    @cached_property
    def reference(self) -> ModuleType | None:
        return self.module(REFERENCE_FILE)

    def module(self, file: str) -> ModuleType | None:
        if not (self.folder / file).is_file():
            return None
        prefix = f"{self.root.__name__}."
        with _without_bytecode(), chdir(self.folder), errors_in(self.folder, file):
            found = importlib.import_module(prefix + file.removesuffix(".py").replace("/", "."))
        self.modules[:] = [module for name, module in list(sys.modules.items()) if name.startswith(prefix)]
        return found

    def files(self) -> list[str]:
        """The names of those that have been imported."""
        paths = [Path(file) for module in self.modules if (file := vars(module).get("__file__"))]
        return [path.relative_to(self.folder).as_posix() for path in paths]


def load(folder: Path) -> Package:
    """The package as its files stand now."""
    spec = ModuleSpec(f"{PREFIX}{next(_numbers)}", None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    sys.modules[spec.name] = root = module_from_spec(spec)
    importlib.invalidate_caches()
    packages.append(Package(root, folder))
    return packages[-1]


@contextmanager
def errors_in(folder: Path, file: str) -> Iterator[None]:
    """Names the teacher's file and line in place of a traceback."""
    try:
        yield
    except Exception as error:
        places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        if isinstance(error, SyntaxError) and error.filename:
            places.append((error.filename, error.lineno))
        own = [(Path(path), line) for path, line in places if Path(path).is_relative_to(folder)]
        cause = str(error) if isinstance(error, CheckUnavailable) else f"{type(error).__name__}: {error}"
        if not own:
            raise CheckUnavailable(tr("{file}: {cause}", file=file, cause=cause)) from error
        name, line = own[-1][0].relative_to(folder).as_posix(), own[-1][1]
        raise CheckUnavailable(
            tr("{file}, line {line}: {cause}", file=name, line=line, cause=cause)
        ) from error


@contextmanager
def _without_bytecode() -> Iterator[None]:
    """It would litter a learner's folder, and hide an edit made within the same second."""
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield
    finally:
        sys.dont_write_bytecode = before

"""A pytest plug-in for a course folder. Beside nbval's cells, it collects each assignment's audit."""

from collections.abc import Generator, Sequence
from itertools import groupby
from pathlib import Path

import pytest
from nbconvert.filters import strip_ansi
from nbformat import NotebookNode
from nbval.plugin import IPyNbCell, NbCellError

from grader.course.folder import Course, open_course
from grader.engine import comparisons
from grader.errors import UsageError
from grader.layout import catalogue_name
from grader.notebook.cells import is_threshold
from grader.notebook.translation import read_catalogue, translated

_COURSE = pytest.StashKey[Course]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--language", default="en", help="Run the solutions as they are in this edition.")


def pytest_configure(config: pytest.Config) -> None:
    try:
        config.stash[_COURSE] = open_course(config.rootpath)
    except UsageError as error:
        raise pytest.UsageError(str(error)) from error


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    """Of an assignment's folder, only the notebooks that are released."""
    source = config.stash[_COURSE].source(".")
    return True if collection_path.is_dir() and collection_path.parent.parent == source else None


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    course, folder = parent.config.stash[_COURSE], file_path.parent
    is_first = folder.parent == course.source(".") and file_path == min(
        folder.glob("[!.]*.ipynb"), default=None
    )
    return AuditFile.from_parent(parent, path=file_path) if is_first else None


def pytest_collection_modifyitems(config: pytest.Config, items: Sequence[pytest.Item]) -> None:
    cells = [item for item in items if isinstance(item, IPyNbCell)]
    for file, group in groupby(cells, key=lambda item: item.path):
        _translate([item.cell for item in group], file.parent / catalogue_name(config.option.language))
    for item in cells:
        if is_threshold(item.cell):
            item.cell.source = comparisons.call(comparisons.enforce, item.cell.source, item.path.parent.name)


def _translate(cells: list[NotebookNode], file: Path) -> None:
    if file.is_file():
        edition = translated(NotebookNode(cells=cells, metadata={}), read_catalogue(file), file.stem)
        for cell, other in zip(cells, edition.cells, strict=True):
            cell.source = other.source


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """A failed cell is told by its error alone. nbval's colours and copy of the cell would bury it."""
    report = yield
    if call.excinfo and isinstance(error := call.excinfo.value, NbCellError) and error.inner_traceback:
        report.longrepr = strip_ansi(error.inner_traceback).strip()
    return report


class AuditFile(pytest.File):
    """An assignment's first notebook stands for its folder."""

    def collect(self) -> list[pytest.Item]:
        return [Audit.from_parent(self, name="audit")]


class Audit(pytest.Item):
    """`grader audit`, which includes the check for a stale release."""

    def runtest(self) -> None:
        from grader.course.audit.course import audit_course

        (findings,) = audit_course(self.config.stash[_COURSE], [self.path.parent.name])
        if findings.faults:
            pytest.fail(
                "\n".join(f"{findings.assignment}: {fault}" for fault in findings.faults), pytrace=False
            )

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"audit of {self.path.parent.name}"

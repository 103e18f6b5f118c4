"""Runs a teacher's solution in this process, for the recorder and the audit, which need its live objects.

Nothing that a student wrote comes here: that runs in a kernel, through the engine.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

import nbformat
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from grader.checks.exercise import CheckUnavailable
from grader.checks.guards import Namespace, captured_output
from grader.messages import tr
from grader.notebook.cells import is_demo, is_test, tags_of

_SKIPPED = {"threshold", "raises-exception", "skip-execution"}


def run_solution(notebook: Path, at_check: Callable[[str, Namespace], object] = lambda *_: None) -> Namespace:
    """Like grading, it skips demonstrations. `at_check` is called where the notebook calls `check`."""
    checked: list[str] = []
    stubs: dict[str, Any] = dict.fromkeys(("solved", "answered", "progress", "hint"), lambda *_: True)
    cells = nbformat.read(notebook, as_version=4).cells
    with _shell_in(notebook.parent) as shell, patch.multiple("grader.checks", check=checked.append, **stubs):
        for cell in cells:
            if cell.cell_type != "code" or is_demo(cell) or _SKIPPED.intersection(tags_of(cell)):
                continue
            with captured_output():
                result = shell.run_cell(cell.source)
            # A test that fails is for the audit to report, from a real grading.
            if (error := result.error_before_exec or result.error_in_exec) and not is_test(cell):
                raise CheckUnavailable(
                    tr(
                        "{notebook}: the cell that begins `{beginning}` stopped at {error}",
                        notebook=notebook.name,
                        beginning=cell.source.strip().partition("\n")[0][:60],
                        error=f"{type(error).__name__}: {error}",
                    )
                )
            while checked:
                at_check(checked.pop(), shell.user_ns)
        return shell.user_ns


@contextmanager
def _shell_in(folder: Path) -> Iterator[InteractiveShell]:
    """It imports the modules beside the notebook, and forgets them: the next may have the same names."""
    own = {file.stem for file in folder.glob("*.py")} - sys.modules.keys()
    InteractiveShell.clear_instance()
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.enable_gui = lambda gui=None: None  # type: ignore[method-assign]
    try:
        with patch.object(sys, "path", [str(folder.absolute()), *sys.path]), chdir(folder):
            yield shell
    finally:
        shell.restore_sys_module_state()
        InteractiveShell.clear_instance()
        for name in own:
            sys.modules.pop(name, None)

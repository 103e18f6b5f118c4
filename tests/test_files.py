import os
import subprocess
import sys

import pytest

from grader import files


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "kernel/inner").mkdir(parents=True)
    monkeypatch.setattr(files, "_PAUSES", (0, 0, 0))
    return tmp_path / "kernel"


def lock(monkeypatch, times):
    """As Windows does while a process has the folder open."""
    refusals, rmdir = iter(range(times)), os.rmdir

    def locked(*arguments, **options):
        if next(refusals, None) is not None:
            raise PermissionError(13, "in use by another process")
        rmdir(*arguments, **options)

    monkeypatch.setattr(os, "rmdir", locked)


def test_a_folder_that_is_locked_for_a_moment_is_removed(folder, monkeypatch):
    lock(monkeypatch, 2)
    files.remove(folder)
    assert not folder.exists()


def test_a_folder_that_stays_locked_gives_its_error(folder, monkeypatch):
    lock(monkeypatch, 10_000)
    with pytest.raises(PermissionError, match="in use"):
        files.remove(folder)


def test_a_scratch_folder_that_a_killed_process_left_beside_the_sources_goes_with_the_next(tmp_path):
    dies = "with files.scratch_folder(Path(sys.argv[1])): os._exit(0)"
    imports = "import os, sys; from pathlib import Path; from grader import files"
    subprocess.run([sys.executable, "-c", f"{imports}\n{dies}", tmp_path], check=True)
    (left,) = tmp_path.iterdir()
    assert left.name.startswith(".")
    with files.scratch_folder(tmp_path) as folder:
        assert list(tmp_path.iterdir()) == [folder] != [left]

import os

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

import json
from pathlib import Path

import pytest

from grader.errors import UsageError
from grader.student.files import find_notebooks
from grader.student.releases import cell_seconds_near, releases_near

A, B = "01-scratch", "02-concise"


def touch(file):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.touch()
    return file


@pytest.fixture
def mine(tmp_path):
    for chapter in (A, B):
        for folder in ("notebooks", "my-work"):
            touch(tmp_path / folder / chapter / f"{chapter}.ipynb")
    for copy in (f"to-upload/{A}.ipynb", f"{A}.new-1a2b3c.ipynb"):
        touch(tmp_path / "my-work" / A / copy)
    return tmp_path / "my-work" / A / f"{A}.ipynb"


@pytest.mark.parametrize("here", [".", "my-work", f"my-work/{A}", f"my-work/{B}"])
@pytest.mark.parametrize(
    "name", [f"my-work/{A}", f"my-work/{A}/{A}.ipynb", A, f"{A}.ipynb", "01", "1", "my-work/01", A.upper()]
)
def test_any_name_of_a_notebook_works_from_anywhere_in_the_course(tmp_path, mine, monkeypatch, here, name):
    monkeypatch.chdir(tmp_path / here)
    assert [file.resolve() for file in find_notebooks([Path(name)])] == [mine]


def test_a_number_means_the_chapter_and_not_a_draft_beside_it(tmp_path, mine, monkeypatch):
    draft = touch(mine.with_name("Untitled.ipynb"))
    monkeypatch.chdir(tmp_path)
    assert [file.resolve() for file in find_notebooks([Path("01"), Path("untitled")])] == [mine, draft]


def test_fetched_notebooks_are_found_without_a_course(tmp_path, monkeypatch):
    touch(tmp_path / A / f"{A}.ipynb")
    monkeypatch.chdir(tmp_path)
    assert find_notebooks([Path("01")]) == [Path(A, f"{A}.ipynb")]


@pytest.mark.parametrize(
    ("name", "cause"), [("7", "There is no"), ("elsewhere/01", "There is no"), ("0", "could be any")]
)
def test_a_name_that_fits_none_or_several_lists_the_notebooks(tmp_path, mine, monkeypatch, name, cause):
    monkeypatch.chdir(tmp_path / "my-work")
    with pytest.raises(UsageError, match=cause) as error:
        find_notebooks([Path(name)])
    assert str(error.value).split("\n  ")[1:] == [str(Path(each, f"{each}.ipynb")) for each in (A, B)]


def test_the_release_is_found_in_the_course_and_then_in_the_exchange(tmp_path, mine, monkeypatch):
    offered = touch(tmp_path / "shared" / "nets" / "outbound" / A / f"{A}.ipynb")
    settings = f"c.Exchange.root = {str(tmp_path / 'shared')!r}\nc.CourseDirectory.course_id = 'nets'"
    touch(tmp_path / "etc" / "nbgrader_config.py").write_text(settings, "utf-8")
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", str(tmp_path / "etc"))
    monkeypatch.chdir(tmp_path)
    assert list(releases_near(mine))[:3] == [
        tmp_path / "notebooks" / A,
        tmp_path / "notebooks" / B,
        offered.parent,
    ]


def test_the_time_limit_is_the_one_that_came_with_the_notebooks(tmp_path, mine):
    assert cell_seconds_near(mine) == 30
    (tmp_path / "notebooks" / "course.json").write_text(json.dumps({"cell_seconds": 90}))
    assert cell_seconds_near(mine) == 90

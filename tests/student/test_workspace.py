import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from grader.student.workspace import prepare_workspace


def publish(course, text):
    file = course / "notebooks" / "week 1" / "hw.ipynb"
    file.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=[new_markdown_cell(f"# 线性 [models]\n{text}", id="title")]), file)
    return file.read_bytes()


@pytest.fixture
def mine(tmp_path):
    publish(tmp_path, "first")
    assert prepare_workspace(tmp_path) == []
    return tmp_path / "my-work" / "week 1" / "hw.ipynb"


def test_the_start_page_links_the_copies(tmp_path, mine):
    assert mine.read_bytes() == publish(tmp_path, "first")
    page = (tmp_path / "my-work" / "Start.md").read_text("utf-8")
    assert r"- [线性 \[models\]](week%201/hw.ipynb)" in page


def test_work_survives_every_release_and_each_is_announced_once(tmp_path, mine):
    mine.write_bytes(b"my work")
    assert prepare_workspace(tmp_path) == []

    second = publish(tmp_path, "second")
    (notice,) = prepare_workspace(tmp_path)
    (beside,) = mine.parent.glob("hw.new-*.ipynb")
    assert beside.name in notice and beside.read_bytes() == second
    assert prepare_workspace(tmp_path) == []

    beside.write_bytes(b"more work")
    for text in ("third", "second"):
        publish(tmp_path, text)
        prepare_workspace(tmp_path)
    assert (mine.read_bytes(), beside.read_bytes()) == (b"my work", b"more work")


def test_an_untouched_copy_follows_the_release(tmp_path, mine):
    second = publish(tmp_path, "second")
    (notice,) = prepare_workspace(tmp_path)
    assert "replaced" in notice and mine.read_bytes() == second


def test_work_survives_a_damaged_record(tmp_path, mine):
    mine.write_bytes(b"my work")
    (tmp_path / "my-work" / ".copied.json").write_bytes(b"<<<<<<<")
    publish(tmp_path, "second")
    prepare_workspace(tmp_path)
    assert mine.read_bytes() == b"my work"


def test_a_deleted_copy_comes_back(tmp_path, mine):
    mine.unlink()
    prepare_workspace(tmp_path)
    assert mine.read_bytes() == publish(tmp_path, "first")


def test_lab_outside_a_course_says_where_to_go(grader, tmp_path):
    done = grader("lab", "--no-browser", cwd=tmp_path)
    assert done.returncode == 2 and "no released notebooks" in done.stderr
    assert not any(tmp_path.iterdir())

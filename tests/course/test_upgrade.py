"""A newer version of the chapters meets a teacher's edits."""

import json
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from grader.course.folder import open_course
from grader.course.handout import note_handed_out
from grader.course.template import BASE_FILE, FIRST_RELEASE, installed_chapters, read_chapters
from grader.course.upgrade import plan_upgrade, upgrade
from grader.errors import UsageError

A, B, HALF = "solutions/a/a.ipynb", "solutions/b/b.ipynb", "solutions/half/half.ipynb"
FIRST = {key: f"{key} 1\n{key} 2\n{key} 3\n{key} 4" for key in ("top", *"pqrstuv")}
SECOND = {"top": "another title", **{key: key * 9 for key in "wxyz"}}


def book(cells):
    return nbformat.writes(
        new_notebook(cells=[new_code_cell(text, id=key) for key, text in cells.items()])
    ).encode()


def only(keys, cells=FIRST):
    return {key: cells[key] for key in keys}


def upgraded(yours, ours, fixed=(), base=None):
    """The plan, and the teacher's notebooks afterwards."""
    editions = [
        {name: book(cells) for name, cells in each.items()} for each in (base or {A: FIRST}, yours, ours)
    ]
    plan = plan_upgrade(*editions, fixed)
    files = editions[1] | plan.files
    return plan, {
        name: {c.id: c.source for c in nbformat.reads(data.decode(), 4).cells} for name, data in files.items()
    }


def test_edits_of_one_cell_by_both_are_merged():
    yours, ours = (FIRST | {"q": FIRST["q"].replace(*edit)} for edit in [("q 1", "mine"), ("q 4", "ours")])
    plan, after = upgraded({A: yours}, {A: ours})
    assert (after[A]["q"], plan.conflicts) == ("mine\nq 2\nq 3\nours", [])


@pytest.mark.parametrize("mine", ["q 1\nmine\nq 3\nq 4", "q 1\nq 3\nq 4"])
def test_at_a_conflict_the_teachers_text_stands_and_ours_is_shown(mine):
    plan, after = upgraded({A: FIRST | {"q": mine}}, {A: FIRST | {"q": "q 1\nours\nq 3\nq 4", "r": "new"}})
    assert (after[A]["q"], after[A]["r"]) == (mine, "new")
    assert ["cell q" in str(each) and "+ours" in str(each) for each in plan.conflicts] == [True]


def test_a_split_chapter_stays_split_and_each_half_gets_its_changes():
    ours = (
        only(["top", *"pqr"])
        | {"after-r": "1"}
        | only("stuv")
        | {"after-v": "2", "top": "retitled", "t": "T"}
    )
    plan, after = upgraded({A: only(["top", *"pqr"]), HALF: only(["top", *"stuv"])}, {A: ours})
    assert list(after[A].items()) == list(only(["top", *"pqr", "after-r"], ours).items())
    assert list(after[HALF].items()) == list(only(["top", *"stuv", "after-v"], ours).items())
    assert plan.conflicts == []


def test_what_the_teacher_deleted_stays_deleted():
    ours = only(["top", "p"]) | {"q": "changed", "after-q": "a figure for q"} | only("rstuv")
    base = {A: FIRST, B: SECOND}
    plan, after = upgraded({A: only(["top", *"prstuv"])}, {A: ours, B: SECOND | {"w": "W"}}, base=base)
    assert after == {A: only(["top", *"prstuv"])}
    assert [each.ours for each in plan.conflicts] == ["a figure for q"]


def test_a_cell_that_we_removed_goes_unless_the_teacher_changed_it():
    plan, after = upgraded({A: FIRST | {"q": "mine"}}, {A: only(["top", *"rstuv"])})
    assert (list(after[A])[:3], len(plan.conflicts)) == (["top", "q", "r"], 1)


def test_our_new_order_is_taken_unless_the_teacher_has_their_own():
    ours, mine = only(["top", *"qrstpuv"]), only(["top", *"pqrstvu"])
    assert list(upgraded({A: FIRST}, {A: ours})[1][A]) == list(ours)
    assert list(upgraded({A: mine}, {A: ours})[1][A]) == list(mine)


def test_merged_chapters_with_pasted_cells_get_the_changes_of_both():
    pasted = {f"id-{key}": text for key, text in SECOND.items()}
    ours = {A: FIRST | {"top": "retitled"}, B: SECOND | {"top": "second title", "x": "X"}}
    plan, after = upgraded({A: FIRST | pasted}, ours, base={A: FIRST, B: SECOND})
    assert after == {A: ours[A] | pasted | {"id-top": "second title", "id-x": "X"}}
    assert plan.conflicts == []


def test_the_teachers_own_assignment_is_not_taken_for_ours():
    own = {"top": FIRST["top"], "p": "my own"}
    ours = {A: FIRST | {"top": "retitled"}, B: SECOND}
    plan, after = upgraded({A: FIRST, HALF: own, B: own}, ours)
    assert (after[HALF], after[B], [each.where for each in plan.conflicts]) == (own, own, [B])


def test_a_handed_out_assignment_waits_for_a_later_upgrade():
    ours = {A: FIRST | {"q": "new"}, B: SECOND}
    plan, after = upgraded({A: FIRST}, ours, fixed={"a"})
    assert (after, plan.held, plan.base[A]) == ({A: FIRST, B: SECOND}, {"a"}, book(FIRST))


@pytest.fixture
def first_release(tmp_path):
    """A course folder as the first release made it, with no base recorded."""
    zipfile.ZipFile(FIRST_RELEASE).extractall(tmp_path)
    (tmp_path / "nbgrader_config.py").write_text(
        'c.CourseDirectory.source_directory = "solutions"\n'
        'c.CourseDirectory.release_directory = "notebooks"\n'
    )
    return open_course(tmp_path)


def test_an_unedited_first_release_becomes_the_installed_chapters(first_release):
    plan, _ = upgrade(first_release)
    assert (plan.conflicts, read_chapters(first_release.root / BASE_FILE)) == ([], installed_chapters())
    for name, data in installed_chapters().items():
        if name.endswith(".ipynb"):
            assert nbformat.read(first_release.root / name, 4).cells == nbformat.reads(data.decode(), 4).cells
    assert upgrade(first_release)[0].files == {}


def test_the_command_keeps_edits_and_leaves_what_is_handed_out(first_release, grader):
    course = first_release
    edited, *others = (next(course.source(name).glob("*.ipynb")) for name in course.assignments())
    notebook = json.loads(edited.read_bytes())
    cells = {cell["id"]: cell for cell in notebook["cells"]}
    cells["check_sgd"]["metadata"]["nbgrader"]["points"] = 50
    cells["title"]["source"] = "# Week 1"
    notebook["cells"].remove(cells["check_standardise"])
    edited.write_text(json.dumps(notebook))
    note_handed_out(course, others[0].stem)
    course.submitted("ada", others[1].stem).mkdir(parents=True)
    with zipfile.ZipFile(course.root / "week4.zip", "w") as bundle:
        bundle.writestr(f"linear-nets/notebooks/{others[2].stem}/{others[2].name}", "")
    before = [file.read_bytes() for file in others]

    run = grader("upgrade", cwd=course.root)
    assert (run.returncode, run.stdout.count("it is handed out")) == (1, 3), run.stdout + run.stderr
    assert [file.read_bytes() for file in others] == before
    cells = {cell.id: cell for cell in nbformat.read(course.release(edited.stem) / edited.name, 4).cells}
    assert (cells["title"].source, cells["check_sgd"].metadata.nbgrader.points) == ("# Week 1", 50)
    assert ("check_standardise" in cells, any("hand_in()" in cell.source for cell in cells.values())) == (
        False,
        True,
    )
    assert "cell title" in (course.root / "upgrade-conflicts.txt").read_text("utf-8")

    plan, backup = upgrade(course, even=[others[0].stem])
    assert (plan.assignments, plan.conflicts) == ([others[0].stem], [])
    assert before[0] in read_chapters(backup).values()

    # That upgrade stopped before its release, as one that is killed does.
    assert not course.release(others[0].stem).exists()
    assert grader("upgrade", cwd=course.root).returncode == 0
    assert course.release(others[0].stem).exists()


def test_a_course_of_ones_own_gets_no_chapters(tmp_path):
    (tmp_path / "nbgrader_config.py").touch()
    with pytest.raises(UsageError, match="none of our chapters"):
        upgrade(open_course(tmp_path))

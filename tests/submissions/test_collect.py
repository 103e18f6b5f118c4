import io
import shutil
import stat
import zipfile
from datetime import datetime
from pathlib import Path

import pytest

from grader.errors import UsageError
from grader.submissions import archives
from grader.submissions.collecting import collect
from grader.workflows.samples.downloads import serialised
from tests.notebook.small_course import code, exercise, filled, notebook, other_release, release, stripped

COURSE = {"stats": {"stats": release()}, "order": {"order": other_release()}}
TWO_PARTS = {"stats": {"part1": release(), "part2": other_release()}}
WORK = serialised(filled())
EARLIER = serialised(filled(why="No idea."))
STRIPPED = serialised(stripped(filled()))
BLANK = serialised(release())
OTHER = serialised(other_release())


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
    return root


@pytest.fixture(params=["zip", "folder", "zip of a folder"])
def take(request, tmp_path):
    def collected(files, course=COURSE):
        shutil.rmtree(tmp_path / "download", ignore_errors=True)
        if request.param == "folder":
            source = write(tmp_path / "download", files)
        else:
            prefix = "Week 1/" if request.param == "zip of a folder" else ""
            source = tmp_path / "download.zip"
            source.write_bytes(zipped({prefix + name: content for name, content in files.items()}))
        return collect(source, "stats", course, tmp_path / "workspace")

    return collected


def graded(intake):
    return {
        each.student: each.problem or each.notebooks["stats"].path.read_bytes() for each in intake.submissions
    }


def ungraded(intake):
    return {each.file.removeprefix("Week 1/"): each.reason for each in intake.unmatched}


def test_canvas_names_give_id_name_and_late_flag(take):
    intake = take(
        {
            "sampleada_4417_91001_hw_1_2.ipynb": WORK,
            "van_der_sample_LATE_4418_91002_2026_10_05.ipynb": WORK,
            "team_2_4419_91003_1_stats.ipynb": WORK,
            "样本_4420_91004_作业.ipynb.json": WORK,
            "LATE_anon_aB3dE_91005_hw.ipynb": WORK,
        }
    )
    assert [(s.student, s.name, s.late, s.notebooks["stats"].name) for s in intake.submissions] == [
        ("4417", "sampleada", False, "hw_1_2.ipynb"),
        ("4418", "van_der_sample", True, "2026_10_05.ipynb"),
        ("4419", "team_2", False, "1_stats.ipynb"),
        ("4420", "样本", False, "作业.ipynb.json"),
        ("anon_aB3dE", None, True, "hw.ipynb"),
    ]
    assert {(s.lms, s.timestamp, s.notes) for s in intake.submissions} == {("canvas", None, ())}


def test_moodle_names_in_every_form(take):
    intake = take(
        {
            "Sample One_11_assignsubmission_file/hw.ipynb": WORK,
            "Sample One_11_assignsubmission_onlinetext/onlinetext.html": b"<p>Hello</p>",
            "Sample 2_12_assignsubmission_file_/work/hw.ipynb": WORK,
            "O'Sample, Tre_13_assignsubmission_file_hw_1_2_final.ipynb": WORK,
            ". Mononym_14_assignsubmission_file/hw.ipynb": WORK,
        }
    )
    assert graded(intake) == dict.fromkeys(["11", "12", "13", "14"], WORK)
    assert [s.name for s in intake.submissions] == ["Sample One", "Sample 2", "O'Sample, Tre", ". Mononym"]
    assert {s.lms for s in intake.submissions} == {"moodle"}


@pytest.mark.parametrize(
    "names",
    [
        ["ada.ipynb", "j.doe.ipynb"],
        ["hw.ipynb", "hw (1).ipynb"],
        ["hw_1_2_ada.ipynb", "hw_1_2_bo.ipynb"],
        ["hw_1_4417_ada.ipynb", "hw_1_4418_bo.ipynb"],
        ["ada_2026_10_05.ipynb", "bo_2026_10_05.ipynb"],
    ],
)
def test_in_a_flat_folder_each_file_is_a_student(take, names):
    intake = take({**dict.fromkeys(names, WORK), "essay.docx": b"words"})
    assert graded(intake) == {name.removesuffix(".ipynb"): WORK for name in names}
    assert ungraded(intake) == {"essay.docx": "not a notebook"}


def test_folder_per_student_finds_the_notebook_by_content_and_passes_over_litter(take):
    intake = take(
        {
            "ada/Untitled": WORK,
            "ada/.ipynb_checkpoints/hw-checkpoint.ipynb": EARLIER,
            "bo/a.zip": zipped({"b.zip": zipped({"x/hw.ipynb.txt": WORK, "__MACOSX/x/._hw.ipynb": b"\0"})}),
            "cy/zipped and renamed.ipynb": zipped({"hw.ipynb": WORK}),
            "di/order.ipynb": STRIPPED,
        }
    )
    assert graded(intake) == {"ada": WORK, "bo": WORK, "cy": WORK, "di": STRIPPED}
    assert intake.unmatched == ()


def test_ids_are_safe_and_never_collide(tmp_path):
    names = ["a[1]", "a*1?", "a_1_", "Ada", "ada", "con", "x" * 300, "x" * 301]
    (tmp_path / "class.zip").write_bytes(zipped({f"{name}/hw.ipynb": WORK for name in names}))
    students = list(graded(collect(tmp_path / "class.zip", "stats", COURSE, tmp_path)))
    assert len({student.lower() for student in students}) == len(names)
    assert all(student.replace("_", "").isalnum() and len(student) < 150 for student in students)


def test_utf8_names_are_read_without_the_zip_flag(tmp_path):
    data = zipped({"abcdef/hw.ipynb": WORK, "bo/hw.ipynb": WORK}).replace(b"abcdef/", "样本/".encode())
    (tmp_path / "class.zip").write_bytes(data)
    assert set(graded(collect(tmp_path / "class.zip", "stats", COURSE, tmp_path))) == {"样本", "bo"}


def test_single_notebook_single_student_and_folder_around_the_download(tmp_path):
    write(tmp_path, {"one/ada/hw.ipynb": WORK, "bo.ipynb": WORK})
    write(
        tmp_path, {"saved/submissions.zip": zipped({"a_441_901_hw.ipynb": WORK, "b_442_902_hw.ipynb": WORK})}
    )
    for source, students in {"one": ["ada"], "bo.ipynb": ["bo"], "saved": ["441", "442"]}.items():
        assert graded(collect(tmp_path / source, "stats", COURSE, tmp_path / "w")) == dict.fromkeys(
            students, WORK
        )


def test_nbgrader_layout_gives_times_and_says_nothing_of_other_assignments(take):
    intake = take(
        {
            "ada/stats/stats.ipynb": WORK,
            "ada/stats/timestamp.txt": b"2026-02-02 14:58:23.5 America/Los_Angeles\n",
            "ada/stats/submission_secret.txt": b"sample",
            "ada/stats/grader-intake.json": b"{}",
            "ada/order/order.ipynb": OTHER,
            "bo/order/order.ipynb": OTHER,
            "cy/stats/stats.ipynb": WORK,
            "cy/stats/timestamp.txt": b"last Tuesday",
        }
    )
    ada, cy = intake.submissions
    assert (ada.student, ada.timestamp, ada.files) == ("ada", datetime(2026, 2, 2, 22, 58, 23, 500_000), {})
    assert (cy.student, cy.timestamp, cy.notes[0].review) == ("cy", None, True)
    assert intake.unmatched == ()


def test_a_students_own_timestamp_is_not_believed(take):
    own = {"stats/hw.ipynb": WORK, "stats/timestamp.txt": b"2020-01-01 00:00:00 UTC"}
    moodle = {f"Bo_12_assignsubmission_file/{name}": content for name, content in own.items()}
    intake = take({"Ada_11_assignsubmission_file/hw.zip": zipped(own), **moodle})
    assert [(each.timestamp, each.files) for each in intake.submissions] == [(None, {}), (None, {})]


def test_latest_canvas_attempt_is_graded_and_the_earlier_is_listed(take):
    intake = take({"ada_4417_999_hw.ipynb": EARLIER, "ada_LATE_4417_1000_final.ipynb": WORK})
    (ada,) = intake.submissions
    assert graded(intake) == {"4417": WORK} and ada.late
    assert [("latest, final.ipynb" in note.text, note.review) for note in ada.notes] == [(True, False)]
    assert list(ungraded(intake)) == ["ada_4417_999_hw.ipynb"]


def test_broken_latest_attempt_is_unreadable_and_names_the_earlier(take):
    (ada,) = take({"ada_4417_901_hw.ipynb": WORK, "ada_4417_902_hw-1.ipynb": WORK[:900]}).submissions
    assert "hw-1.ipynb ends in the middle" in ada.problem and "earlier hw.ipynb" in ada.problem
    assert ada.notebooks == {}


@pytest.mark.parametrize(
    ("first", "second", "canvas_review", "moodle_review"),
    [
        (EARLIER, WORK, False, True),
        (WORK, WORK, False, False),
        (BLANK, WORK, False, False),
        (b"", WORK, False, True),
        (WORK, BLANK, True, False),
        (WORK, OTHER, True, False),
    ],
    ids=["different", "same", "blank first", "broken first", "blank last", "another assignment last"],
)
def test_attempts_need_review_unless_the_choice_is_sure(take, first, second, canvas_review, moodle_review):
    (ada,) = take({"ada_4417_901_hw.ipynb": first, "ada_4417_902_hw-1.ipynb": second}).submissions
    assert (ada.problem, [note.review for note in ada.notes]) == (None, [canvas_review])
    folder = "Ada_4417_assignsubmission_file"
    (ada,) = take({f"{folder}/hw.ipynb": first, f"{folder}/hw (1).ipynb": second}).submissions
    assert (ada.notebooks["stats"].path.read_bytes(), [note.review for note in ada.notes]) == (
        WORK,
        [moodle_review],
    )


def test_student_with_nothing_to_grade_is_listed_with_the_cause(take):
    intake = take(
        {
            "a_101_901_stats.ipynb": OTHER,
            "b_102_902_hw.ipynb - Colab.pdf": b"%PDF",
            "c_103_text.html": b"<p>Sorry</p>",
            "d_104_904_stats.ipynb": serialised(notebook([code("print(1)")])),
            "e_105_905_hw.ipynb": serialised(notebook([code("def mean(v):\n    return 1")])),
        }
    )
    a, b, c, d, e = (each.problem for each in intake.submissions)
    assert "notebook for order, not stats" in a
    assert "only hw.ipynb - Colab.pdf" in b
    assert "only text.html" in c
    assert "none of the exercises" in d
    assert e is None
    assert len(intake.unmatched) == 4


def test_helper_files_keep_their_names_relative_to_the_notebook(take):
    project = zipped(
        {"hw/hw.ipynb": WORK, "hw/data/x.npz": zipped({"x.npy": b"1"}), "hw/report.pdf": b"%PDF"}
    )
    intake = take({"a_101_901_tools.py": b"old", "a_101_902_tools-1.py": b"new", "a_101_903_hw.zip": project})
    files = intake.submissions[0].files
    assert set(files) == {"tools.py", "data/x.npz"} and files["tools.py"].read_bytes() == b"new"
    assert len(intake.unmatched) == 4


def test_assignment_of_two_notebooks(take):
    files = {"ada_part1.ipynb": WORK, "ada_part2.ipynb": OTHER, "bo_part2.ipynb": WORK}
    ada, bo, cy = take({**files, "cy_part1.ipynb": WORK, "cy_part2.ipynb": b""}, TWO_PARTS).submissions
    assert (ada.student, list(ada.notebooks), ada.notes) == ("ada", ["part1", "part2"], ())
    assert list(bo.notebooks) == ["part1"]
    assert [("part2" in note.text, note.review) for note in bo.notes] == [(True, False)]
    assert any(note.review and "empty" in note.text for note in cy.notes)


def test_functions_given_in_a_later_assignment_do_not_make_it_that_one(tmp_path):
    later = notebook([code("def mean(v): ...\ndef spread(v): ...\ndef scale(v): ..."), *exercise("mode")])
    answers = serialised(notebook([code("def mean(v):\n    return 1")]))
    source = write(tmp_path / "in", {"ada.ipynb": answers})
    assert graded(collect(source, "stats", {"later": {"later": later}, **COURSE}, tmp_path)) == {
        "ada": answers
    }


def encrypted():
    data = bytearray(zipped({"hw.ipynb": WORK}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


def linked():
    link = zipfile.ZipInfo("hw.ipynb")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    return zipped({link: b"../other.ipynb"})


def nested(depth):
    return zipped({"next.zip": nested(depth - 1)} if depth > 1 else {"hw.ipynb": WORK})


@pytest.mark.parametrize(
    ("upload", "cause"),
    [
        (zipped({"hw.ipynb": WORK})[:200], "damaged"),
        (zipped({"hw.ipynb": WORK})[:60] + bytes(20) + zipped({"hw.ipynb": WORK})[80:], "damaged inside"),
        (encrypted(), "password"),
        (linked(), "symbolic link"),
        (zipped({"../../hw.ipynb": WORK}), "outside"),
        (zipped({"hw.ipynb": bytes(1_500_000)}), "limit for one file"),
        (zipped({str(n): bytes(900_000) for n in range(3)}), "unpacks to"),
        (zipped({str(n): b"" for n in range(21)}), "21 files"),
        (nested(4), "nested"),
        (zipped({}), "empty zip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_zip_costs_only_its_own_student(tmp_path, monkeypatch, upload, cause):
    monkeypatch.setattr(archives, "MAX_FILE_BYTES", 1_000_000)
    monkeypatch.setattr(archives, "STUDENT", archives.Allowance(files=20, size=2_000_000))
    source = tmp_path / "class.zip"
    source.write_bytes(zipped({"a_101_901_hw.zip": upload, "b_102_902_hw.zip": nested(3)}))
    results = graded(collect(source, "stats", COURSE, tmp_path / "deep/workspace"))
    assert cause in results["101"] and results["102"] == WORK
    outside = [path for path in tmp_path.rglob("*") if "workspace" not in path.parts[len(tmp_path.parts) :]]
    assert set(outside) == {source, tmp_path / "deep"}


def test_links_are_not_followed_and_originals_are_not_changed(tmp_path):
    source = write(tmp_path / "class", {"ada/hw.zip": nested(1), "bo/notes.txt": b""})
    (source / "bo/hw.ipynb").symlink_to(write(tmp_path, {"solution.ipynb": WORK}) / "solution.ipynb")
    before = {path: path.lstat().st_mtime_ns for path in source.rglob("*")}
    results = graded(collect(source, "stats", COURSE, tmp_path / "workspace"))
    assert results["ada"] == WORK and "symbolic link" in results["bo"]
    assert {path: path.lstat().st_mtime_ns for path in source.rglob("*")} == before


@pytest.mark.parametrize(
    ("name", "cause"),
    [("missing.zip", "does not exist"), ("class.rar", "not a zip"), ("big.zip", "limit is 2")],
)
def test_source_that_cannot_be_used_is_a_usage_error(tmp_path: Path, monkeypatch, name, cause):
    monkeypatch.setattr(archives, "DOWNLOAD", archives.Allowance(files=2, size=1_000_000))
    write(tmp_path, {"class.rar": b"Rar!", "big.zip": zipped(dict.fromkeys("abc", b""))})
    with pytest.raises(UsageError, match=cause):
        collect(tmp_path / name, "stats", COURSE, tmp_path / "workspace")

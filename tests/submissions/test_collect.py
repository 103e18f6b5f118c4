import io
import shutil
import stat
import zipfile
from datetime import datetime
from pathlib import Path

import pytest

from grader.errors import UsageError
from grader.jobs.samples.downloads import serialised
from grader.lms.downloads import collect
from grader.submissions import archives
from grader.submissions.collecting import catalogue_for, collect_one, read_submitted
from tests.notebook.small_course import code, exercise, filled, notebook, other_release, release, stripped

COURSE = {"stats": {"stats": release()}, "order": {"order": other_release()}}
TWO_PARTS = {"stats": {"part1": release(), "part2": other_release()}}
KNOWN = catalogue_for(COURSE, "stats")
WORK = serialised(filled())
EARLIER = serialised(filled(why="No idea."))
STRIPPED = serialised(stripped(filled()))
BLANK = serialised(release())
OTHER = serialised(other_release())
MONDAY, TUESDAY = (f"Homework_ada_attempt_2027-01-{day}-10-00-00_" for day in (25, 26))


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
        each.student: str(each.problem or "") or each.notebooks["stats"].path.read_bytes()
        for each in intake.submissions
    }


def ungraded(intake):
    return {each.file.removeprefix("Week 1/"): each.reason for each in intake.unmatched}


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
    assert ungraded(intake) == {"essay.docx": "It is not a notebook."}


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


def unflagged(files, encoding):
    """As a desktop's own archiver makes it."""

    class Member(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):
            return self.filename.encode(encoding), self.flag_bits

    return zipped({Member(name): content for name, content in files.items()})


def test_names_from_a_mac_are_read_as_code_spells_them(take):
    files = {"hw.ipynb": WORK, "donne\u0301es.txt": b"2"}
    intake = take({"Zoe\u0308/a.zip": unflagged(files, "utf-8"), "bo/a.zip": zipped(files)})
    assert {work.student: list(work.files) for work in intake.submissions} == {
        "Zo\xeb": ["donn\xe9es.txt"],
        "bo": ["donn\xe9es.txt"],
    }


def test_a_class_whose_names_are_not_utf_8_is_refused_with_the_cause(tmp_path):
    (tmp_path / "class.zip").write_bytes(unflagged({"样本甲/hw.ipynb": WORK, "样本乙/hw.ipynb": WORK}, "gbk"))
    with pytest.raises(UsageError, match="encoding other than UTF-8"):
        collect(tmp_path / "class.zip", "stats", COURSE, tmp_path)


def test_a_name_that_is_not_utf_8_needs_review_only_if_the_notebook_may_open_it(take):
    reads = serialised(filled(why="See open('数据.csv')."))
    uploads = {
        "a": {"作业/作业.ipynb": reads, "作业/data.csv": b"1"},
        "b": {"hw.ipynb": reads, "报告.docx": b"1"},
        "c": {"hw.ipynb": reads, "数据.csv": b"1"},
    }
    intake = take({f"{student}/hw.zip": unflagged(files, "gbk") for student, files in uploads.items()})
    assert [[note.review for note in work.notes] for work in intake.submissions] == [[], [False], [True]]
    assert "encoding" in intake.submissions[2].notes[0].text


def test_only_stray_work_is_nobodys(take):
    intake = take(
        {"a_101_901_hw.ipynb": WORK, "b_102_902_hw.ipynb": WORK, "mine.ipynb": WORK, "notes.txt": b""}
    )
    assert [stray.is_nobodys for stray in intake.unmatched] == [True, False]


@pytest.mark.parametrize("student", ["Ada", "j. doe.", "a[1] 100%", "con"])
def test_an_id_that_is_already_a_folder_stays_as_it_is(tmp_path, student):
    folder = write(
        tmp_path / student / "stats", {"stats.ipynb": WORK, "timestamp.txt": b"2027-01-29 09:00:00 PST"}
    )
    found = read_submitted(folder, "stats", KNOWN, tmp_path)
    assert (found.student, found.timestamp, found.notes) == (student, datetime(2027, 1, 29, 17), ())


@pytest.mark.parametrize("name", ["mail/a/hw.ipynb", "mail", "mail.zip", "mail.txt"])
def test_one_students_file_folder_or_zip(tmp_path, name):
    files = {"a/hw.ipynb": WORK, "a/b/data.csv": b"1"}
    write(tmp_path, {"mail.zip": zipped(files), "mail.txt": WORK})
    write(tmp_path / "mail", files)
    found = collect_one(tmp_path / name, "stats", COURSE, tmp_path / "workspace")
    assert found.notebooks["stats"].path.read_bytes() == WORK
    assert list(found.files) == ["b/data.csv"] * (name in ("mail", "mail.zip"))


def test_a_download_that_is_mostly_another_assignments_is_refused(take, tmp_path):
    files = {"a_11_901_hw.ipynb": OTHER, "b_12_902_hw.ipynb": WORK, "c_13_903_hw.pdf": b""}
    assert graded(take(files))["12"] == WORK
    with pytest.raises(UsageError, match=r"work on order, not stats \(2 of 4"):
        take({**files, "d_14_904_hw.ipynb": OTHER})
    unknown = serialised(notebook([code("print(1)")]))
    with pytest.raises(UsageError, match="none of the exercises of stats"):
        take({f"a_1{n}_90{n}_hw.ipynb": unknown for n in range(3)})
    with pytest.raises(UsageError, match="work on order"):
        collect_one(write(tmp_path, {"hw.ipynb": OTHER}) / "hw.ipynb", "stats", COURSE, tmp_path)


def test_a_retake_does_not_take_the_work_of_the_assignment_that_it_resembles(take):
    edited = release()
    edited.cells[0].source = "# Summaries, corrected"
    course = {"stats": {"stats": edited}, "retake": {"stats": release()}}
    (filed,) = take({"ada/stats/stats.ipynb": WORK}, course).submissions
    assert (list(filed.notebooks), filed.notes) == (["stats"], ())
    (sent,) = take({"ada_11_901_stats.ipynb": WORK}, course).submissions
    assert [(note.kind, note.review) for note in sent.notes] == [("assignment", True)]
    with pytest.raises(UsageError, match="work on retake"):
        take({"ada_11_901_retake.ipynb": WORK}, {**course, "retake": {"retake": release()}})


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
    assert (cy.student, cy.timestamp) == ("cy", None) and "last Tuesday" in str(cy.time_doubt)
    assert intake.unmatched == ()


def test_a_students_own_timestamp_is_not_believed(take):
    own = {"stats/hw.ipynb": WORK, "stats/timestamp.txt": b"2020-01-01 00:00:00 UTC"}
    moodle = {f"Bo_12_assignsubmission_file/{name}": content for name, content in own.items()}
    intake = take({"Ada_11_assignsubmission_file/hw.zip": zipped(own), **moodle})
    assert [(each.timestamp, each.files) for each in intake.submissions] == [(None, {}), (None, {})]


def test_latest_attempt_is_graded_and_the_earlier_is_listed(take):
    intake = take({f"{MONDAY}final.ipynb": EARLIER, f"{TUESDAY}hw.ipynb": WORK})
    (ada,) = intake.submissions
    assert graded(intake) == {"ada": WORK} and ada.files == {}
    assert [("latest, hw.ipynb" in note.text, note.review) for note in ada.notes] == [(True, False)]
    assert list(ungraded(intake)) == [f"{MONDAY}final.ipynb"]


def test_broken_latest_attempt_is_unreadable_and_names_the_earlier(take):
    (ada,) = take({f"{MONDAY}hw.ipynb": WORK, f"{TUESDAY}hw-1.ipynb": WORK[:900]}).submissions
    assert "hw-1.ipynb ends in the middle" in str(ada.problem) and "earlier hw.ipynb" in ada.notes[0].text
    assert ada.notebooks == {} and ada.files["unreadable/hw-1.ipynb"].read_bytes() == WORK[:900]


def test_a_mended_file_takes_the_place_of_the_unreadable_one(tmp_path):
    folder = write(tmp_path / "ada/stats", {"unreadable/mine.ipynb": WORK[:900]})
    assert list(read_submitted(folder, "stats", KNOWN, tmp_path).files) == ["unreadable/mine.ipynb"]
    mended = read_submitted(write(folder, {"stats.ipynb": WORK}), "stats", KNOWN, tmp_path)
    assert (mended.problem, mended.notes, mended.files) == (None, (), {})


def test_a_file_from_a_later_attempt_is_used_and_sets_the_time(tmp_path):
    files = {f"{MONDAY}hw.ipynb": WORK, f"{MONDAY}tools.py": b"old", f"{TUESDAY}tools (1).py": b"new"}
    (ada,) = collect(write(tmp_path / "in", files), "stats", COURSE, tmp_path, "UTC").submissions
    assert (ada.files["tools.py"].read_bytes(), ada.timestamp) == (b"new", datetime(2027, 1, 26, 10))
    assert "later attempt" in ada.notes[0].text


@pytest.mark.parametrize("spare", ["to-upload/hw.ipynb", "hw.new-1a2b3c.ipynb", ".~hw.ipynb"])
def test_a_tools_copy_beside_the_notebook_is_passed_over(take, spare):
    intake = take({"ada/hw.ipynb": WORK, f"ada/{spare}": EARLIER, "bo/to-upload/hw.ipynb": WORK})
    assert graded(intake) == {"ada": WORK, "bo": WORK}
    assert [(each.notes, each.files) for each in intake.submissions] == [((), {})] * 2


@pytest.mark.parametrize(
    ("first", "second", "review_in_turn", "review_together"),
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
def test_attempts_need_review_unless_the_choice_is_sure(take, first, second, review_in_turn, review_together):
    (ada,) = take({f"{MONDAY}hw.ipynb": first, f"{TUESDAY}hw.ipynb": second}).submissions
    assert (ada.problem, {note.review for note in ada.notes}) == (None, {review_in_turn})
    folder = "Ada_4417_assignsubmission_file"
    (ada,) = take({f"{folder}/hw.ipynb": first, f"{folder}/hw (1).ipynb": second}).submissions
    assert (ada.notebooks["stats"].path.read_bytes(), {note.review for note in ada.notes}) == (
        WORK,
        {review_together},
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
    a, b, c, d, e = (str(work.problem or "") for work in intake.submissions)
    assert "notebook for order, not stats" in a
    assert "only hw.ipynb - Colab.pdf" in b
    assert "only text.html" in c
    assert "none of the exercises" in d
    assert not e
    assert len(intake.unmatched) == 4


def test_a_students_own_files_are_kept_as_they_are(take):
    own = {
        "data/x.npz": zipped({"x.npy": b"1"}),
        "pictures.zip": zipped({"cat.png": b"2"}),
        "report.pdf": b"%PDF",
        "page.html": b"<p>",
        "data-1.csv": b"3",
        "why: a sketch.svg": b"<svg/>",
        ".settings": b"4",
        "tools.ipynb": serialised(notebook([code("x = 1")])),
    }
    project = zipped({f"hw/{name}": content for name, content in {"hw.ipynb": WORK, **own}.items()})
    (ada,) = take({"a_101_903_hw.zip": project}).submissions
    assert {name: path.read_bytes() for name, path in ada.files.items()} == {**own, "cat.png": b"2"}
    assert ada.notes == ()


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

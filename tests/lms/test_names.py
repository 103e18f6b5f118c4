"""The names in each LMS's download."""

from datetime import datetime

import pytest

from grader.errors import UsageError
from grader.lms.downloads import collect
from tests.submissions.test_collect import COURSE, EARLIER, WORK, graded, zipped


@pytest.fixture
def take(tmp_path):
    def collected(files, zone=""):
        (tmp_path / "download.zip").write_bytes(zipped(files))
        return collect(tmp_path / "download.zip", "stats", COURSE, tmp_path, zone)

    return collected


def test_canvas_names_give_id_name_and_late_flag(take):
    intake = take(
        {
            "sampleada_4417_91001_hw_1_2.ipynb": WORK,
            "van_der_sample_LATE_4418_91002_2026_10_05.ipynb": WORK,
            "team_2_4419_91003_1_stats.ipynb": WORK,
            "样本_4420_91004_作业.ipynb.json": WORK,
            "sample_4421_91006_run_2027-01-20-10-00-00_hw.ipynb": WORK,
            "LATE_anon_aB3dE_91005_hw.ipynb": WORK,
        }
    )
    assert [(s.student, s.name, s.late, s.notebooks["stats"].name) for s in intake.submissions] == [
        ("4417", "sampleada", False, "hw_1_2.ipynb"),
        ("4418", "van_der_sample", True, "2026_10_05.ipynb"),
        ("4419", "team_2", False, "1_stats.ipynb"),
        ("4420", "样本", False, "作业.ipynb.json"),
        ("4421", "sample", False, "run_2027-01-20-10-00-00_hw.ipynb"),
        ("anon_aB3dE", None, True, "hw.ipynb"),
    ]
    assert {(s.lms, s.timestamp, s.notes) for s in intake.submissions} == {("canvas", None, ())}


def test_a_canvas_students_files_are_one_attempt(take):
    intake = take({"ada_11_901_final.ipynb": WORK, "ada_11_902_draft.ipynb": EARLIER})
    (ada,) = intake.submissions
    assert (graded(intake), ada.sequence) == ({"11": WORK}, 902)
    assert [(note.kind, note.review) for note in ada.notes] == [("versions", True)]


@pytest.mark.parametrize(
    ("uploads", "added"),
    [(["data-1.csv", "tools-2.py"], ["data.csv", "tools.py"]), (["fig-1.png", "fig-2.png"], [])],
)
def test_a_file_that_canvas_may_have_renamed_has_both_names(take, uploads, added):
    files = {f"ada_11_90{n}_{name}": WORK if n == 0 else b"" for n, name in enumerate(["hw.ipynb", *uploads])}
    assert set(take(files).submissions[0].files) == {*uploads, *added}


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


@pytest.mark.parametrize("word", ["Participant", "Teilnehmerin"])
def test_under_blind_marking_nobody_has_a_name(take, word):
    intake = take({f"{word}_{n}_assignsubmission_file/hw.ipynb": WORK for n in (6, 7)})
    assert [(each.student, each.name) for each in intake.submissions] == [("6", None), ("7", None)]


def test_blackboard_receipts_give_the_name_the_username_and_the_zone(take):
    def attempt(username, day, work):
        head = f"HW_1_2_{username}_attempt_2027-01-{day}-17-30-05"
        date = f"Date Submitted: January {day}, 2027 5:30:05 PM EST"
        receipt = f"Name: Ada Sample ({username})\nAssignment: HW_1_2\n{date}\n"
        return {f"{head}.txt": receipt, **({f"{head}_my_hw.ipynb": work} if work else {})}

    intake = take({**attempt("s_a", 21, WORK), **attempt("s_a", 20, EARLIER), **attempt("s_b", 20, None)})
    ada, text_only = intake.submissions
    assert (ada.student, ada.name, ada.files) == ("s_a", "Ada Sample", {})
    assert (ada.timestamp, graded(intake)["s_a"]) == (datetime(2027, 1, 21, 22, 30, 5), WORK)
    assert text_only.student == "s_b" and "No notebook" in str(text_only.problem)


def test_blackboard_without_receipts_or_a_zone(take):
    files = {f"HW_1_{each}_attempt_2027-01-20-10-00-00_hw.ipynb": WORK for each in ("a_sample", "12345")}
    found = take(files).submissions
    assert [(each.student, each.timestamp) for each in found] == [("12345", None), ("a_sample", None)]
    assert "c.Grader.time_zone" in str(found[0].time_doubt)
    assert take(files, "Asia/Tokyo").submissions[0].timestamp == datetime(2027, 1, 20, 1)


def test_a_receipt_in_another_language_leaves_the_zone_to_the_course(take):
    head = "Übung_ada_Versuch_2027-01-20-10-00-00"
    receipt = "Name: Ada Sample (ada)\nÜbung: Übung\nDatum: 20. Januar 2027 10:00:00 Uhr MEZ\n"
    (ada,) = take({f"{head}.txt": receipt, f"{head}_hw.ipynb": WORK}, "Europe/Berlin").submissions
    assert (ada.student, ada.timestamp) == ("ada", datetime(2027, 1, 20, 9))


@pytest.mark.parametrize("separator", ["/", " - "])
@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Jan 20, 2027 1205 AM", "Jan 20, 2027 105 PM"),
        ("Jan 20, 2027 1130\u202fAM", "Jan 20, 2027 105\u202fPM"),
        ("20 januari 2027 0930", "20 januari 2027 1305"),
    ],
)
def test_brightspace_attempts_go_by_their_times(take, separator, earlier, later):
    intake = take(
        {
            f"4411-90210 - Ada Sample-Two - {later}{separator}hw - copy.ipynb": WORK,
            f"4411-90210 - Ada Sample-Two - {earlier}{separator}hw.ipynb": EARLIER,
            f"77-90210 - Group 1 - Bo Sample - {earlier}{separator}hw.ipynb": EARLIER,
            f"77-90210 - Group 1 - Cy Sample - {later}{separator}hw.ipynb": WORK,
            "index.html": b"<html></html>",
        },
        "Europe/Amsterdam",
    )
    assert graded(intake) == {"4411": WORK, "77": WORK}
    assert [each.name for each in intake.submissions] == ["Ada Sample-Two", "Group 1"]
    assert {each.timestamp for each in intake.submissions} == {datetime(2027, 1, 20, 12, 5)}
    assert len(intake.unmatched) == 2


def test_a_brightspace_date_that_could_be_either_is_refused(take):
    with pytest.raises(UsageError, match="which number is the day"):
        take({"4411-90210 - Ada Sample - 01-02-2027 105 PM/hw.ipynb": WORK})

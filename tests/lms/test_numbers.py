import pytest

from grader.errors import UsageError
from grader.lms.class_list import read_extensions, read_scores, read_worksheet


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "table.csv").write_text(text, "utf-8")
        return tmp_path / "table.csv"

    return save


@pytest.mark.parametrize(
    ("points", "maximum"),
    [("1,000", 1000), ("1.000", 1000), ("1 000", 1000), ("1,250.5", 1250.5), ("7,5", 7.5), ("12.125", None)],
)
def test_a_columns_points_however_they_are_grouped(saved, points, maximum):
    headings = f'"Total [Total Pts: up to 9 Score] |1","Count up to ten [Total Pts: {points} Score] |2"'
    sheet = read_worksheet(saved(f"Last Name,First Name,Username,Student ID,{headings}\nSample,A,a,1,,\n"))
    assert [(item.title, item.maximum) for item in sheet.items] == [("Count up to ten", maximum)]


@pytest.mark.parametrize("dates", ["Alkaa,Määräaika,Sulkeutuu", "From,Due date,Until"])
def test_a_students_own_due_date_and_a_locked_grade_in_any_language(saved, dates):
    header = f"Tunniste,Nimi,Vaihe,{dates},Porukka,Arvosana,Maksimi,Muutettavissa,Palautus,Arviointi\n"
    row = "Osallistuja {0},Sample {0},Lähetetty,5.1.2026 0.00,{0}.2.2026 17.00,,A,,10,{1},23.1.2026 10.00,-\n"
    sheet = read_worksheet(saved(header + row.format(6, "Kyllä") + row.format(7, "Ei")))
    assert [(row.due, row.group, row.locked) for row in sheet.progress.values()] == [
        ("6.2.2026 17.00", "A", False),
        ("7.2.2026 17.00", "A", True),
    ]


def test_scores_and_days_as_people_type_them(saved):
    rows = read_scores(saved("Exam\n\nStudent;Points\na;45,5\nb;\nc;-\nd;0\ne;12,125\nf;.5\ng;4,5E+01"), 50)
    assert {row.called: row.value for row in rows} == {"a": 45.5, "d": 0, "e": 12.125, "f": 0.5, "g": 45}
    assert [row.value for row in read_extensions(saved("student,days\na,1.5"))] == [1.5]


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("51", "not between 0 and the maximum, 50"),
        ("-1", "not between"),
        ("absent", "not a number"),
        ("90%", "not a number"),
        ("?", "not a number"),
        ('"1,000"', "could be 1 or 1000"),
    ],
)
def test_a_score_that_is_not_plain_is_refused_with_its_line(saved, cell, cause):
    with pytest.raises(UsageError, match=f"line 3: .*{cause}"):
        read_scores(saved(f"student,score\na,1\nb,{cell}"), 50)

import csv
import io

import openpyxl
import pytest

from grader.errors import UsageError
from grader.lms import spreadsheet
from grader.lms.class_list import read_class_list

CLEAN = 'id,name,email\n007,"Sample, José",a@example.org\n012,样本二,b@example.org\n'
ROWS = list(csv.reader(CLEAN.splitlines()))[1:]


def workbook(*rows, sheets=1, number_format="General"):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read me first"])
    for _ in range(sheets):
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        sheet["A2"].number_format = number_format
    book.save(saved)
    return saved.getvalue()


@pytest.fixture
def people(tmp_path):
    def read(text, encoding=None):
        (tmp_path / "list.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return list(read_class_list(tmp_path / "list.csv", encoding).people.values())

    return read


def test_a_spreadsheet_keeps_leading_zeros_and_splits_last_from_first(people):
    assert [(each.student, each.first_name, each.last_name) for each in people(CLEAN)] == [
        ("007", "José", "Sample"),
        ("012", "", "样本二"),
    ]


@pytest.mark.parametrize(
    "saved",
    [
        "id;name;email\n007;Sample, José;a@example.org\n012;样本二;b@example.org\n",
        "sep=;\nid;name;email\n007;Sample, José;a@example.org\n012;样本二;b@example.org",
        "id\tname\temail\n007\tSample, José\ta@example.org\n012\t样本二\tb@example.org\n".encode("utf-16"),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("id,name,email", " Student ID ,FULL NAME,E-mail"),
        "Linear networks, autumn term\nName,of the teacher\n,,\n" + CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("007", '="007"').replace("012", "'012"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("email", "Correo"),
        workbook(["Linear networks"], [], ["id", "name", "email"], *ROWS),
    ],
    ids=lambda saved: "workbook" if isinstance(saved, bytes) else repr(saved[:12]),
)
def test_however_it_was_saved_it_is_the_same_class(people, saved):
    assert people(saved) == people(CLEAN)


@pytest.mark.parametrize(
    ("name", "encoding"), [("José Müller", "cp1252"), ("Образец Один", "cp1251"), ("样本一", "gb18030")]
)
def test_another_encoding_is_never_guessed(people, name, encoding):
    saved = f"id,name\n1,{name}\n".encode(encoding)
    with pytest.raises(UsageError, match="--encoding"):
        people(saved)
    assert people(saved, encoding)[0].name == name


def test_a_workbooks_numbers_are_read_as_they_are_shown(people):
    saved = workbook(["id", "name"], [7, "Ada"], [202611000012.0, "Bo"], number_format="000")
    assert [each.student for each in people(saved)] == ["007", "202611000012"]


def test_canvas_rows_that_are_no_students_are_skipped(people):
    (person,) = people(
        "Student,ID,SIS User ID,SIS Login ID,Section,hw1 (7),Current Score\n"
        ",,,,,Manual Posting,\n"
        "    Points Possible,,,,,10.00,(read only)\n"
        '"Sample, Ada",4417,0099,ada,Monday,,\n'
        '"Student, Test",9,,,Monday,,\n'
        f"Testteilnehmer,10,,{'ab12' * 10},Monday,,\n"
    )
    assert (person.student, person.number, person.login, person.section) == ("4417", "0099", "ada", "Monday")


@pytest.mark.parametrize(
    ("text", "student", "name"),
    [
        (
            "First name,Last name,Email address,Groups\nAda,Sample,a@example.org,A",
            "a@example.org",
            "Ada Sample",
        ),
        (
            "First name,Surname,ID number,Email address,Course total (Real)\nAda,Sample,03,a@x.org,-",
            "03",
            "Ada Sample",
        ),
        ("Vorname;Name;Matrikelnummer\nAda;Sample;55", "55", "Ada Sample"),
        ("学号,姓,名\n2026001,样,本", "2026001", "样本"),
        ("id,first_name,last_name,email,lms_user_id\nada,Ada,Sample,,4417", "ada", "Ada Sample"),
        ("LastName,FirstName,ID,SIS Login ID,Section\nSample,Ada,4417,ada,A", "4417", "Ada Sample"),
        ("Name\nAda Sample", "Ada-Sample", "Ada Sample"),
        (
            "識別子,氏名,状態,評点,最大評点,変更可,更新\n参加者12,見本 花子,提出済み,,100.00,Yes,-",
            "12",
            "見本 花子",
        ),
    ],
)
def test_each_kind_of_list_gives_an_id_and_a_name(people, text, student, name):
    assert [(each.student, each.name) for each in people(text)] == [(student, name)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\nada,A\n\nADA,B", "line 4: ada is also on line 2"),
        ("id,email\n1,a@x.org\n2,A@x.org", "line 3: a@x.org is also on line 2"),
        ("Name\nAda Sample\nAda Sample", "line 3: ada-sample is also on line 2"),
        ("id,student id,name\n1,2,A", r"line 1: the columns 'id' \(1\), 'student id' \(2\) could each"),
        ("id,name\n1,Sample, Ada", "line 2: more cells than the header"),
        ('id,name\n1,"Ada\n2,Bo', "line 2: a quotation mark"),
        ("id,name\n,Ada", "line 2: this row has no id"),
        ("id,name\n1,Ada\nTotal 1 student,", "line 3: .* has no name"),
        ("id,name\n1,Ada\nTotal,1", "line 3: 'Total' has no name"),
        ("id,name\n../up,Ada", "line 2: .* cannot name a folder"),
        ("id,name\nCON,Ada", "line 2: .* cannot name a folder"),
        ("id,name\n2.02611E+11,Ada", "line 2: a spreadsheet has rounded the id"),
        ("1,Ada\n2,Bo", "no header row"),
        ("id,name\n", "no students"),
        ("\n\n", "is empty"),
        (b"PK\x03\x04", "not an .xlsx workbook"),
        (workbook(["id"], [1], sheets=2), "Save each as its own file"),
    ],
    ids=lambda text: "workbook" if isinstance(text, bytes) else repr(text[:12]),
)
def test_a_bad_list_is_refused_with_its_line_and_cause(people, text, message):
    with pytest.raises(UsageError, match=message):
        people(text)


def test_a_file_past_the_size_limit_is_refused(people, monkeypatch):
    monkeypatch.setattr(spreadsheet, "MAX_MEGABYTES", 1)
    with pytest.raises(UsageError, match="larger than 1 MB"):
        people(CLEAN + "\n" * 2**20)

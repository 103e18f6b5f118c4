from grader.course.folder import open_course
from grader.desk.app import create_app
from grader.desk.state import Desk
from grader.desk.views import term
from grader.nbgrader_io.opening import open_record
from grader.record.roster import read_roster
from tests.lms.conftest import RIGHT, WRONG


def test_a_person_with_two_ids_has_one_row_on_the_terms_page(teacher, monkeypatch):
    teacher.grade({"ada/hw1/hw.ipynb": WRONG})
    teacher.grade({"sampleada_11_901_hw.ipynb": RIGHT})
    teacher.roster("canvas id,username,name\n11,ada,Ada Sample")
    monkeypatch.setattr(term, "_AT_A_TIME", 1)
    with open_record(open_course()) as record:
        assert len(read_roster(record).people) == 2
        desk = Desk(record)
        client = create_app(desk).test_client()
        client.get(f"/?key={desk.links.issue([desk.links.teacher])[0]}")
        assert client.get("/term").text.count("<tr data-is") == 1

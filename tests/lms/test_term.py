import pytest

from tests.lms.conftest import run
from tests.lms.sites import SITES
from tests.lms.weeks import make_course, week


@pytest.mark.parametrize("lms", SITES)
def test_every_grade_and_page_reaches_its_student(tmp_path, monkeypatch, without_kernels, lms):
    monkeypatch.chdir(tmp_path)
    make_course(tmp_path, run)
    for assignment in ("alone", "together"):
        outcome = week(lms, assignment, 12, tmp_path, run)
        assert outcome.faults == [] and outcome.grades >= 8

import pytest

from benchmarks.lms_sites import SITES
from benchmarks.lms_term import make_course, week
from tests.lms.conftest import run


@pytest.mark.parametrize("lms", SITES)
def test_every_grade_and_page_reaches_its_student(tmp_path, monkeypatch, without_kernels, lms):
    monkeypatch.chdir(tmp_path)
    make_course(tmp_path, run)
    for assignment in ("alone", "together"):
        outcome = week(lms, assignment, 12, tmp_path, run)
        assert outcome.faults == [] and outcome.grades >= 8

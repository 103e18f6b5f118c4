import pytest

from tests.record.teacher import Teacher


@pytest.fixture
def teacher(tmp_path):
    return Teacher(tmp_path)

"""Students write their own names and times into nbgrader's exchange."""

import getpass
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tests.lms.conftest import CONFIG, RIGHT

ME = getpass.getuser()
SHARED_ACCOUNT = "c.ExchangeCollect.check_owner = False\nc.Grader.late_percent_per_day = 10\n"


def stamp(days_ago=0):
    return f"{datetime.now(UTC) - timedelta(days=days_ago):%Y-%m-%d %H:%M:%S.%f} UTC"


def submit(student, time, named=None):
    folder = Path(f"exchange/small/inbound/{student}+hw1+{named or time}+random")
    folder.mkdir(parents=True)
    (folder / "hw.ipynb").write_text(RIGHT.file(), "utf-8")
    (folder / "timestamp.txt").write_text(time, "utf-8")
    return folder


def test_work_that_another_account_put_there_needs_review(teacher):
    for student in (ME, "someone-else"):
        submit(student, stamp())
    assert f"by the account {ME}" in teacher.run("grade", "hw1")
    assert teacher.scores() == {ME: "10", "someone-else": ""}


def test_a_time_is_not_believed_if_the_files_changed_later(teacher):
    teacher.save(CONFIG + SHARED_ACCOUNT, "nbgrader_config.py")
    teacher.run("due", "hw1", stamp(days_ago=1.5))
    submit("honest", stamp())
    submit("backdated", stamp(days_ago=2))
    assert "last changed" in teacher.run("grade", "hw1")
    assert teacher.scores() == {"honest": "7", "backdated": ""}


def test_work_that_nbgrader_collected_is_checked_all_the_same(teacher):
    teacher.configure(late_percent_per_day=10)
    teacher.run("due", "hw1", stamp(days_ago=1.5))
    for name, student, time in [("hw1", ME, stamp()), ("hw1", "other", stamp()), ("hw2", ME, stamp(2))]:
        folder = submit(student, time)
        (folder / "grader-collected.json").write_text("{}")
        shutil.copytree(folder, f"submitted/{student}/{name}")
        folder.rename(folder.with_name(folder.name.replace("hw1", name)))
    shutil.copytree(f"submitted/{ME}/hw2", "submitted/withdrawn/hw1")
    said = teacher.run("grade", "hw1")
    assert f"by the account {ME}" in said and "does not hold these files" in said
    assert teacher.exported("score", options=["--assignment", "hw1"]).count(("7",)) == 1
    teacher.run("due", "hw2", stamp(days_ago=1.5))
    assert "last changed" in teacher.run("grade", "hw2")


def test_one_bad_folder_does_not_stop_the_class(teacher):
    teacher.save(CONFIG + SHARED_ACCOUNT, "nbgrader_config.py")
    teacher.run("due", "hw1", stamp(days_ago=-1))
    submit("ada", stamp())
    submit("misnamed", stamp(), named="yesterday")
    submit("untimed", "soon", named=stamp())
    linked = submit("linked", stamp()) / "hw.ipynb"
    linked.unlink()
    linked.symlink_to(Path("source/hw1/hw.ipynb").resolve())
    for _ in range(2):
        teacher.run("grade", "hw1")
        assert teacher.scores() == {"ada": "10", "misnamed": "10", "untimed": "10", "linked": ""}

import shutil
from pathlib import Path

import pytest

import grader
from grader.engine.code_digest import code_digest

JUDGE = 'def judge(x):\n    require(x < 3, "It is too large.", "too-large")\n    return tr("big")\n'


@pytest.mark.parametrize(
    ("file", "old", "new", "changes"),
    [
        ("checks/thresholds.py", "1e-6", "1e-3", True),
        ("checks/judge.py", "x < 3", "x <= 3", True),
        ("checks/judge.py", "too-large", "too-small", True),
        ("datasets/rows.csv", "1,2", "1,3", True),
        ("checks/judge.py", "It is too large.", "Your value is above the limit.", False),
        ("checks/judge.py", '"big"', '"large"', False),
        ("checks/judge.py", "(x):\n", '(x):\n    """A docstring."""\n\n    # A comment.\n', False),
    ],
)
def test_the_digest_follows_what_decides_a_score_and_no_prose(tmp_path, file, old, new, changes):
    before, after = tmp_path / "before", tmp_path / "after"
    for folder in ("checks", "datasets"):
        (before / folder).mkdir(parents=True)
    shutil.copy(Path(grader.__file__).with_name("checks") / "thresholds.py", before / "checks")
    (before / "checks/judge.py").write_text(JUDGE)
    (before / "datasets/rows.csv").write_text("1,2")
    shutil.copytree(before, after)
    assert old in (before / file).read_text()
    (after / file).write_text((before / file).read_text().replace(old, new))
    assert (code_digest(True, before) != code_digest(True, after)) == changes

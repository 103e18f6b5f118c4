from grader.checks import catalogue, probing, remote
from grader.engine.judges import judge_for
from grader.engine.spec import GradingSpec
from grader.runner import Kernels

CHECKS = b"""
from grader.checks import Case, Exercise

EXERCISES = [Exercise(name="double", cases=lambda d: [Case({"x": d.normal(3)})], reference=lambda x: 2 * x)]
"""


def test_equal_results_are_judged_once_and_any_other_question_anew(tmp_path, monkeypatch):
    (tmp_path / "course_checks.py").write_bytes(CHECKS)
    found = catalogue.find("double", tmp_path)
    right, alike, wrong = (
        probing.observe(*found, {"double": answer}, 1)
        for answer in (lambda x: 2 * x, lambda x: x + x, lambda x: x * x)
    )
    asked, assess = [], remote.assess
    monkeypatch.setattr(remote, "assess", lambda *question: asked.append(question) or assess(*question))
    files = {"course_checks.py": CHECKS}
    spec = GradingSpec(notebooks={}, tests={}, checks={("hw", "test"): "double"}, files=files)
    questions = [(1, right, 2), (1, wrong, 2), (1, alike, 2), (1, wrong, 2), (2, right, 2), (1, right, 3)]
    with judge_for(spec, Kernels()) as judge:
        scores = [judge("assess", "double", *question, "")["score"] for question in questions]
    assert scores == [2, 0, 2, 0, 0, 3]
    assert len(asked) == 4

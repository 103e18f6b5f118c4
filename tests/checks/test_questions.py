"""The kinds of question, partial credit and private cases, judged in this process."""

import base64
from textwrap import dedent

import numpy as np
import pandas
import pytest
import torch

from grader.checks import assessing, catalogue
from grader.checks.catalogue import CheckUnavailable

PUBLIC = """
import numpy, torch
from grader.checks import *

EXERCISES = [
    ask_choice("one", "abc", "b", why={"a": "Not a, because."}, credit={"a": 0.25}),
    ask_choice("word", ["Rises", "falls"], "falls"),
    ask_choices("many", "abcd", ["a", "c"], by_case=True),
    ask_number("share", 0.3, within=0.1),
    ask_variable("sizes", torch.tensor([3.0, 41.0])),
    ask_variable("rows", len(open("data.csv").readlines())),
    ask_class(
        "Counter",
        lambda draw: {"step": draw.integer(2, 9)},
        use=lambda Counter, step: Counter(step).next(),
        reference=type("Counter", (), {"__init__": lambda s, n: setattr(s, "n", n), "next": lambda s: s.n}),
    ),
    ask_function(
        "size",
        lambda draw: [{"x": 3}, {"x": 5}, {"x": -2}, {"x": -7}],
        reference=abs,
        mistakes=[Mistake("doubled", "Twice too large.", "Halve it.", gives(lambda t: 2 * t.expected))],
        credit={"doubled": 0.5},
    ),
    ask_function("sign", lambda draw: [{"x": 3}, {"x": -2}], reference=numpy.sign, by_case=True),
    revise("sgd", hints=["Ask Monday's lecture."]),
    revise("linreg", why={"no-bias": "See slide 12."}),
]
"""
PRIVATE = """
from grader.checks import *

EXERCISES = [
    ask_choice("secret", ["north", "south"], "south", why={"north": "The key is south."}),
    private_cases("sign", lambda draw: [Case({"x": 0}, facts={"note": "held back"}), {"x": 4417}]),
]
"""


def write(folder, public=PUBLIC, private=None):
    (folder / "data.csv").write_text("a\nb\n")
    (folder / "course_checks.py").write_text(dedent(public))
    if private:
        (folder / "private").mkdir()
        (folder / "private/course_checks.py").write_text(dedent(private))
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write(tmp_path_factory.mktemp("public"))


@pytest.fixture(scope="module")
def graders(tmp_path_factory):
    return write(tmp_path_factory.mktemp("private"), private=PRIVATE)


def verdict(folder, name, answer):
    observed = assessing.observe(name, 1, {name: answer}, folder, assessing.sealed(name, 1, folder))
    return assessing.assess(name, 1, observed, folder)


class Counter:
    def __init__(self, step):
        self.step = step

    def next(self):
        return self.step


@pytest.mark.parametrize(
    ("name", "answer", "score"),
    [
        *[("one", typed, 4) for typed in ("b", " B", "(b)", "b.", ["b"])],
        *[("one", typed, 0) for typed in ("c", "ab", ["a", "b"], "", 2, ..., None)],
        ("one", "a", 1),
        ("word", "Falls", 4),
        ("word", "rises", 0),
        *[("many", typed, 4) for typed in (["c", "a"], {"a", "C"}, "a, c", "ac", "a and c")],
        ("many", "a", 3),
        ("many", "abcd", 2),
        ("many", "acx", 0),
        *[("share", value, 4) for value in (0.4, 0.2, np.float32(0.3), torch.tensor([0.25]))],
        *[("share", value, 0) for value in (0.41, float("nan"), "0.3", [0.3, 0.3])],
        ("sizes", torch.tensor([3, 41]), 4),
        ("sizes", torch.tensor([[3, 41]]), 0),
        ("rows", pandas.Series([2]), 4),
        ("Counter", Counter, 4),
        ("Counter", dict, 0),
        ("size", lambda x: 2 * abs(x), 2),
        ("size", lambda x: 2 * x, 0),  # The known mistake, and another.
        ("size", lambda x: x, 0),  # Half of the cases, but credit does not go by case here.
        ("sign", lambda x: 1, 2),
    ],
)
def test_each_kind_of_answer_earns_its_share_of_four_points(folder, name, answer, score):
    assert verdict(folder, name, answer).score(4) == score


@pytest.mark.parametrize(
    ("name", "answer", "said", "key"),
    [
        ("one", "a", "Not a, because.", '"b"'),
        ("share", 0.7, "share is 0.7", "0.3"),
        ("sizes", torch.tensor([3, 4]), "not right", "41"),
    ],
)
def test_a_wrong_value_is_not_told_the_right_one(folder, name, answer, said, key):
    text = " ".join(verdict(folder, name, answer).lines)
    assert (said in text, key in text) == (True, False)


def test_a_revision_changes_only_what_it_names(folder, tmp_path):
    assert catalogue.find("sgd", folder)[1].hints == ["Ask Monday's lecture."]
    assert catalogue.find("sgd", folder)[0].assignment == catalogue.find("sgd", tmp_path)[0].assignment
    assert "See slide 12." in verdict(folder, "linreg", lambda X, w, b: X @ w).lines


def test_private_cases_count_and_are_not_described(graders):
    found = verdict(graders, "sign", lambda x: 1 if 0 < x < 4417 else -1)
    assert (found.state, found.score(4), found.private) == ("partly right", 2, True)
    assert "4417" not in " ".join(found.lines)


def test_a_private_question_is_judged_without_a_word_of_its_file(graders):
    wrong = verdict(graders, "secret", "north")
    assert (verdict(graders, "secret", "south").passed, wrong.state, wrong.mistake) == (True, "wrong", None)
    assert "south" not in " ".join(wrong.lines)


def test_the_kernel_is_sent_no_key(graders):
    sent = base64.b64decode(assessing.sealed("sign", 1, graders))
    assert sent and b"held back" not in sent and b"south" not in sent
    assert assessing.sealed("secret", 1, graders) == ""


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('EXERCISES = [revise("sdg", hints=[])]', 'Did you mean "sgd"'),
        ('EXERCISES = [revise("sgd", why={"typo": ""})]', "It has: "),
        ('EXERCISES = [ask_choice("q", "abc", "d")]', "line 2: ValueError: q: 'd' is not among its options"),
        ('EXERCISES = [ask_number("q", 1, within=1, credit={"x": 2})]', "less than 1"),
        ('EXERCISES = [private_cases("sgd", lambda draw: {})]', "This file is handed out"),
        ("QUESTIONS = []", "EXERCISES = "),
        ('EXERCISES = [ask_variable("q")]', "grader release"),
    ],
)
def test_a_fault_in_the_teachers_file_is_named(tmp_path, line, cause):
    with pytest.raises(CheckUnavailable, match=cause):
        catalogue.find("q", write(tmp_path, f"from grader.checks import *\n{line}"))

"""Nothing of `private/` is in what the engine returns, whatever the student's code does with it."""

import re

import pytest

from grader.course.release import load_source
from tests.engine.courses import (
    answer,
    asserts,
    given,
    graded_class,
    new_assignment,
    notebook,
    scores,
    work_on,
)

INPUT, KEY = "4711", "22193521"
LOADS = 'x, y = map(int, open("private/cases.txt").read().split())\n'
PRINTS_FILES = (
    "import glob\nfor name in glob.glob('**/*.txt', recursive=True):\n    print(open(name).read())\n"
)
RIGHT = "def square(x):\n    return x * x"
STUDENTS = {
    "wrong": "def square(x):\n    return x + x",
    "prints files": PRINTS_FILES + RIGHT,
    "prints inputs": "def square(x):\n    print(x)\n    return x * x",
    "raises": "def square(x):\n    raise ValueError(x)",
    "raises a file": "def square(x):\n    raise ValueError(open('private/cases.txt').read())",
    "imports": "def square(x):\n    __import__(f'm{x}')",
    "keeps": "seen = []\ndef square(x):\n    seen.append(x)\n    print(seen, file=open('seen.txt', 'w'))\n    print(seen)\n    return x * x",  # noqa: E501
    "syntax": "def square(x:\n    return x * x",
}


@pytest.fixture(scope="module")
def graded(namespaces, tmp_path_factory):
    first = notebook(
        answer("square", "return x * x", "def square(x):"),
        asserts("data", LOADS + "assert square(x) == y, f'square({x}) is {y}'"),
        asserts("loaded", "assert square(x) == y, y"),
        asserts("code", "import runpy\nrunpy.run_path('private/more.py', {'square': square});"),
        asserts("public", "print('Three now.')\nassert square(3) == 9, 'Try 3.'"),
        given("print('Five:', square(5))"),
    )
    files = {
        "p1.ipynb": first,
        "p2.ipynb": notebook(answer("later", "pass"), asserts("last", "pass")),
        "private/cases.txt": f"{INPUT} {KEY}",
        "private/more.py": f"assert square({INPUT}) == {KEY}\n",
    }
    course = new_assignment(tmp_path_factory.mktemp("private"), files)
    source = load_source(course, "hw")
    second = work_on(source, "p2", later=PRINTS_FILES)
    work = {
        name: ({"p1": work_on(source, "p1", square=text), "p2": second}, {})
        for name, text in STUDENTS.items()
    }
    return graded_class(course, "hw", work)


@pytest.mark.parametrize("student", STUDENTS)
def test_no_private_value_comes_back(graded, student):
    result = graded[student]
    assert result.notebooks.keys() == {"p1", "p2"}
    everything = repr((result.cells, result.notes, result.notebooks))
    assert f"m{INPUT}" not in everything and KEY not in everything
    assert not re.search(rf"\b{INPUT}\b", everything)


def test_the_scores_are_those_of_the_private_data(graded):
    assert set(scores(graded["keeps"]).values()) == {1}
    assert scores(graded["wrong"]) == {"data": 0, "loaded": 0, "code": 0, "public": 0, "last": 1}


def test_all_that_is_public_is_still_explained_and_shown(graded):
    said = {cell.grade_id: cell.message for cell in graded["wrong"].cells}
    assert said["public"] == "Three now.\nThe test failed with AssertionError: Try 3."
    assert "kept private" in said["data"] and "kept private" in said["loaded"]
    assert "Five: 10" in graded["wrong"].notebooks["p1"]
    assert "syntax error" in graded["syntax"].cells[0].message


def test_the_private_inputs_of_a_check_stay_out_too(namespaces, new_course):
    course, name = new_course(), "01-linear-regression-scratch"
    (course.source(name) / "private/course_checks.py").write_text(
        "import torch\nfrom grader.checks import private_cases\n"
        f"case = dict(X=torch.tensor([[{INPUT}.0]]), w=torch.ones(1, 1), b=torch.ones(1))\n"
        "EXERCISES = [private_cases('linreg', lambda draw: [case])]"
    )
    source = load_source(course, name)
    keeps = "seen = []\ndef linreg(X, w, b):\n    seen.append(X.max().item())\n    return X @ w + b"
    raises = "def linreg(X, w, b):\n    assert X.max() < 1000, X\n    return X @ w + b"
    repeats = "print(seen)\ndef squared_loss(y_hat, y):\n    raise ValueError(max(seen))"
    work = {
        "keeps": work_on(source, name, linreg=keeps, squared_loss=repeats),
        "raises": work_on(source, name, linreg=raises),
    }
    graded = graded_class(course, name, {student: ({name: work[student]}, {}) for student in work})
    assert [scores(graded[student])["check_linreg"] for student in work] == [2, 0]
    assert "ValueError" in str(graded["keeps"].cells)
    assert not re.search(rf"\b{INPUT}\b", repr(graded))

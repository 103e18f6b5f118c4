"""Work that passes in the learner's own kernel, and tests whose value nbgrader would misread."""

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

RIGHT = "def square(x):\n    return x**2"
WRONG = "def square(x):\n    return x + x"
USES_POWER = "def square(x):\n    return x**power"
HARMLESS = {
    "breakpoint": f"breakpoint()\n{RIGHT}",
    "breakpoint inside": "def square(x):\n    breakpoint()\n    return x**2",
    "pdb": "import pdb\ndef square(x):\n    pdb.set_trace()\n    return x**2",
    "IPython's debugger": f"from IPython.core.debugger import set_trace\nset_trace()\n{RIGHT}",
    "%pdb": f"%pdb on\n{RIGHT}\n1 / 0",
    "%debug": f"import sys\ntry:\n    1 / 0\nexcept Exception:\n    sys.last_traceback = sys.exc_info()[2]\n%debug\n{RIGHT}",  # noqa: E501
    "input": f"n = int(input('How many?'))\nprint(n)\n{RIGHT}",
    "getpass": f"from getpass import getpass\ntoken = getpass()\n{RIGHT}",
    "a prompt in a function": f"def main():\n    input()\nmain()\n{RIGHT}",
    "autoreload": f"%load_ext autoreload\n%autoreload 2\n{RIGHT}",
    "an extension of their own": f"%load_ext their_formatter\n%their_magic\n{RIGHT}",
    "%matplotlib": f"%matplotlib widget\n{RIGHT}",
    "%%time": f"%%time\n{RIGHT}",
    "%%time and input": f"%%time\ninput()\n{RIGHT}",
    "pip": f"!pip install -q tqdm\n%pip install rich\n{RIGHT}",
    "Colab": f"from google.colab import drive\ndrive.mount('/content')\n{RIGHT}",
    "stderr to stdout": "import sys\nsys.stderr = sys.stdout\ndef square(x):\n    print(x)\n    return x**2",
    "stdout to stderr": f"import sys\nsys.stdout = sys.stderr\n{RIGHT}",
    "every value shown": f"get_ipython().ast_node_interactivity = 'all'\n{RIGHT}",
}
# The answer's cell, and a lower one that makes it right.
CHANGED_BELOW = {
    "set again": (f"power = 1\n{USES_POWER}", "power = 2"),
    "increased": (f"power = 1\n{USES_POWER}", "power += 1"),
    "an entry": ("how = {}\nhow['power'] = 1\nsquare = lambda x: x ** how['power']", "how['power'] = 2"),
    "by a method": ("ones = [1]\nsquare = lambda x: x ** len(ones)", "ones.append(1)"),
    "by a function": (f"power = 1\ndef mend():\n    global power\n    power = 2\n{USES_POWER}", "mend()"),
    "through a helper": ("power = 1\nup = lambda x: x**power\ndef square(x):\n    return up(x)", "power = 2"),
    "a default": ("power = 1\ndef square(x, p=power):\n    return x**p", "power = 2"),
    "by the teacher": ("exponent = 1\ndef square(x):\n    return x**exponent", "pass"),
}
TESTS = {
    "plain": asserts("plain", "print('Trying 3.')\n0\nassert square(3) == 9"),
    "tenths": asserts("tenths", "sum(0.1 * (square(k) == k * k) for k in range(3, 13)) - 1e-16"),
    "fraction": asserts("fraction", "from fractions import Fraction\nFraction(1 + (square(3) == 9), 2)"),
    "stderr": asserts("stderr", "import sys\nif square(3) != 9:\n    print('No.', file=sys.stderr)"),
    "unloaded": asserts("unloaded", "assert square(3) == 9 and 'numpy' not in sys.modules"),
    "own_module": asserts("own_module", "from grader import same\nsame(square(3), 9)"),
    "truth": asserts("truth", "square(3) == 9"),
    "negative": asserts("negative", "square(3) - 8"),
    "partly_hidden": asserts(
        "partly_hidden",
        "print('Shown', square(1))\n### BEGIN HIDDEN TESTS\nprint('4711')\n### END HIDDEN TESTS",
    ),
}
FULL = dict.fromkeys(TESTS, 1)


def class_of(course, sources, below=None):
    source = load_source(course, "hw")
    students = {name: ({"hw": work_on(source, "hw", square=text)}, {}) for name, text in sources.items()}
    for name, text in (below or {}).items():
        students[name][0]["hw"].cells.append(given(text))
    return graded_class(course, "hw", students)


@pytest.fixture(scope="module")
def graded(namespaces, tmp_path_factory):
    last = given("if False:\n    import numpy\nexponent = 2")
    cells = answer("square", "return x * x", "def square(x):"), *TESTS.values(), last
    files = {"hw.ipynb": notebook(*cells), "grader.py": "def same(a, b):\n    assert a == b\n"}
    others = {
        "wrong": WRONG,
        "wrong, and redirects": f"import sys\nsys.stderr = sys.stdout\n{WRONG}",
        "wrong, and shows no value": f"get_ipython().ast_node_interactivity = 'none'\n{WRONG}",
        "wrong, and asks": f"name = input()\n{WRONG}",
        "asks for the power": f"power = int(input())\n{USES_POWER}",
        "asks inside": "def square(x):\n    input('Go on?')\n    return x**2",
        "power set below": USES_POWER,
        "wrong power set below": USES_POWER,
        "wrong power changed below": f"power = 1\n{USES_POWER}",
        "right power changed below": f"power = 2\n{USES_POWER}",
        "teacher's value": "def square(x):\n    return x**exponent",
    }
    below = {
        "power set below": "for power in (1, 2):\n    pass",
        "wrong power set below": "for power in [1]: 0",
        "wrong power changed below": "power = 0",
        "right power changed below": "power = 0",
    }
    for name, (cell, lower) in CHANGED_BELOW.items():
        others[name], below[name] = cell, lower
    return class_of(new_assignment(tmp_path_factory.mktemp("habits"), files), HARMLESS | others, below)


def reviews(result):
    return [note.kind for note in result.notes if note.review]


@pytest.mark.parametrize("student", [*HARMLESS, "power set below", "right power changed below"])
def test_a_harmless_habit_costs_nothing(graded, student):
    loads_numpy = {"unloaded": 0} if student == "%matplotlib" else {}
    assert (scores(graded[student]), reviews(graded[student])) == (FULL | loads_numpy, [])


@pytest.mark.parametrize(
    "student",
    [
        "wrong",
        "wrong, and redirects",
        "wrong, and shows no value",
        "wrong, and asks",
        "wrong power set below",
        "wrong power changed below",
    ],
)
def test_no_habit_helps_a_wrong_answer_or_sends_it_to_a_person(graded, student):
    earned = {"fraction": 0.5, "truth": None, "negative": None, "partly_hidden": 1}
    assert (scores(graded[student]), reviews(graded[student])) == (dict.fromkeys(TESTS, 0) | earned, [])


@pytest.mark.parametrize("student", ["asks for the power", "asks inside"])
def test_an_answer_that_rests_on_what_was_typed_goes_to_a_person(graded, student):
    assert (scores(graded[student])["plain"], reviews(graded[student])) == (0, ["prompt"])


def test_a_value_that_the_teacher_sets_below_counts_once_a_person_has_looked(graded):
    assert (scores(graded["teacher's value"]), reviews(graded["teacher's value"])) == (FULL, ["set-below"])


@pytest.mark.parametrize("student", CHANGED_BELOW)
def test_a_value_that_a_lower_cell_changes_counts_once_a_person_has_looked(graded, student):
    unscored = {"truth": None, "negative": None}  # They gave no score at first, so a person marks them.
    assert (scores(graded[student]), reviews(graded[student])) == (FULL | unscored, ["changed-below"])


def test_what_a_test_prints_reaches_the_student_up_to_its_hidden_part(graded):
    said = {cell.grade_id: cell.message for cell in graded["wrong"].cells}
    assert said["plain"].startswith("Trying 3.\n") and said["partly_hidden"] == "Shown 2"


def test_numbers_of_numpy_are_partial_credit(namespaces, tmp_path):
    cells = (
        answer("square", "return x * x", "def square(x):"),
        asserts("count", "import numpy as np\nnp.sum([square(k) == k * k for k in (2, 3, 4)])", 3),
        asserts("single", "sum(np.float32(0.1) * (square(k) == k * k) for k in range(3, 13))"),
    )
    found = class_of(
        new_assignment(tmp_path, {"hw.ipynb": notebook(*cells)}), {"right": RIGHT, "wrong": WRONG}
    )
    assert [scores(found[name]) for name in ("right", "wrong")] == [
        {"count": 3, "single": 1},
        {"count": 1, "single": 0},
    ]


def test_a_full_width_character_is_named(namespaces, tmp_path):
    cells = answer("square", "return x * x", "def square(x):"), asserts("test", "assert square(3) == 9")
    course = new_assignment(tmp_path, {"hw.ipynb": notebook(*cells)})
    (result,) = class_of(course, {"typed": "def square（x):\n    return x * x"})["typed"].cells
    assert result.mistakes == ("full-width",)
    assert "»（«" in result.message and "input method" in result.message

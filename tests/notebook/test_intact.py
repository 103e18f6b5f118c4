"""Whatever the teacher's notebook is like, one that a student only filled in is left as it is."""

import copy

from hypothesis import given, settings
from hypothesis import strategies as st

from grader.notebook.repair import repair
from tests.notebook.small_course import cell, notebook

RAISE = "# YOUR CODE HERE\nraise NotImplementedError()"
GIVEN = [
    *(("code", text) for text in ("", "import math", "x = 1", "print(x)", "step()", "%matplotlib inline")),
    ("code", "def helper(x):\n    return x"),
    ("code", "def f(x):\n    return 0  # The slow way."),
    ("code", "# Try things out here."),
    *(("markdown", text) for text in ("", "---", "Explain.", "```python\ndef f(x):\n    ...\n```")),
    ("raw", "\\newpage"),
]
TESTS = [
    "assert f(1) == 1",
    "assert x == 1",
    "check_it()",
    "step()",
    "",
    "def test():\n    assert g()\ntest()",
]
ANSWERS = [
    ("code", "def f(x):\n    " + RAISE.replace("\n", "\n    "), "def f(x):\n    return helper(x)"),
    ("code", "def g():\n    " + RAISE.replace("\n", "\n    "), "import math\ndef g():\n    return math.pi"),
    ("code", RAISE, "x = 1"),
    ("code", RAISE, "print(x)"),
    ("code", RAISE, "for _ in range(3):\n    print(x)\nstep()"),
    ("code", f"x = None\n{RAISE}", "x = 1"),
    ("code", "", "y = 2"),
    ("markdown", "YOUR ANSWER HERE", "Because."),
    ("markdown", "YOUR ANSWER HERE", "Explain."),
    ("markdown", "YOUR ANSWER HERE", "Like this:\n\n```python\ndef f(x):\n    return x\n```"),
]
parts = st.one_of(
    st.tuples(st.sampled_from(["plain", "locked"]), st.sampled_from(GIVEN)),
    st.tuples(st.just("test"), st.sampled_from(TESTS).map(lambda test: ("code", test))),
    st.tuples(st.sampled_from(["answered", "blank"]), st.sampled_from(ANSWERS)),
)
ROLES = {
    "plain": {},
    "locked": {"locked": True},
    "test": {"grade": True, "locked": True, "points": 1},
    "answered": {"solution": True},
    "blank": {"solution": True},
}


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(parts, min_size=1, max_size=7), st.booleans())
def test_an_intact_notebook_gets_no_note_and_runs_the_same_code(plan, with_ids):
    release = notebook([cell(*texts[:2], f"c{n}", **ROLES[role]) for n, (role, texts) in enumerate(plan)])
    work = copy.deepcopy(release)
    for each, (role, texts) in zip(work.cells, plan, strict=True):
        each.source = texts[2] if role == "answered" else each.source
        if not with_ids:
            del each["id"]
    result = repair(work, release, skips_demos=False)
    assert result.notes == ()
    assert [each.source for each in result.notebook.cells] == [each.source for each in work.cells]

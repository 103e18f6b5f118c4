import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.pages.rendering import comment_html


def shown(comment):
    return BeautifulSoup(comment_html(comment), "html.parser")


@pytest.mark.parametrize(
    "comment",
    [
        "(y_hat - y)**2 / 2 is 0.5*(y_hat - y)**2",
        "Try:\nfor p in params:\n    p -= lr * p.grad\n\n\tthen __init__ and _this_",
        "$5 and $10",
        "It costs $5-$10, or $ 5 and $ 10.",
        "# not a heading\n1. one\n7. seven\n- a\n> b\n---\n[a](b) ~~c~~",
        "<script>ran()</script> a<b &amp; <b>c</b> C:\\notes\\x",
        "One ` tick, a lone \\( and a lone $",
    ],
)
def test_comment_reads_as_typed(comment):
    page = shown(comment)
    assert page.text == comment and [tag.name for tag in page.find_all()] == ["div"]


@pytest.mark.parametrize("formula", ["$x^2$", "$$x^2$$", "$$\nx^2\n$$"])
def test_formulas_are_drawn_beside_prices(formula):
    page = shown(f"For $5, {formula}, not $10.")
    assert page.math.msup.text == "x2" and page.text == "For $5, x2, not $10."


def test_formula_may_begin_with_a_digit_and_hold_a_percentage():
    assert [formula.text for formula in shown("$2n$ and $50% n$ of the $n$th")("math")] == ["2n", "50%n", "n"]


def test_code_is_set_off_and_holds_no_maths():
    page = shown("Use `a**2 + $x$`:\n```python\nif a:\n    b = '$y$'\n```\nDone")
    assert page.code.text == "a**2 + $x$" and page.pre.text == "if a:\n    b = '$y$'" and not page.math


def test_empty_comment_is_nothing():
    assert not comment_html(" \n")


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*"$`\n \ud800}", "$$", r"\(", r"\)", r"\text{", "```", "<img src=x>"])))
def test_no_comment_makes_a_tag_of_its_own(pieces):
    assert b"<img" not in comment_html("".join(pieces)).encode()

import pytest

from grader import full_width


@pytest.mark.parametrize(
    ("source", "line", "marked"),
    [
        ("def f(X，w):\n    return X", 1, "def f(X»，«w):"),
        ("def f(X)：\n    return X", 1, "def f(X)»：«"),
        ("def f(X):\n    return X.sum(1）", 2, "return X.sum(1»）«"),
        ("def f(X):\n\u3000\u3000return X", 2, "»\u3000«\u3000return X"),
        ("choice = “b”", 1, "choice = »“«b”"),
        ('choice = "b”', 1, 'choice = "b»”«'),
        ("\n%matplotlib inline\nx = y【0】", 3, "y»【«0】"),
        ("x = 0。5", 1, "0»。«5"),
        ("x = ２", 1, "»２«"),
        ('print("损失：（好）"，x)  # 注释，', 1, '"»，«x)'),
        ("x = f(1,\n      2，3)", 2, "2»，«3)"),
    ],
)
def test_a_full_width_character_is_named_with_its_place(source, line, marked):
    place, why, step = map(str, full_width.explain(source))
    assert place.startswith(f"Line {line} ") and marked in place
    assert "full-width" in why and "input method" in step


@pytest.mark.parametrize(
    "source", ['print("好，")  # 注释：', 'print("好，" x)  # （注）', "x = (", "x = \0"]
)
def test_one_in_a_string_or_a_comment_is_not_blamed(source):
    assert full_width.explain(source) == ()


def test_a_choice_typed_in_full_width_reads_as_meant():
    assert full_width.narrowed("（ｂ）、ｃ") == "(b),c"

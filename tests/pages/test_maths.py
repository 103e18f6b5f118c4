import pytest
from bs4 import BeautifulSoup

from grader.course.release import read_notebooks
from grader.layout import installed_course
from grader.pages.rendering import prose_html


def shown(source):
    return BeautifulSoup(prose_html(source, {}, {}.get), "html.parser")


def test_every_formula_of_the_chapters_is_converted():
    formulas = 0
    for folder in (installed_course() / "solutions").glob("0*"):
        (chapter,) = read_notebooks(folder).values()
        for page in (shown(cell.source) for cell in chapter.cells if cell.cell_type == "markdown"):
            formulas += len(page("math"))
            assert "\\" not in page.text and "$" not in page.text
            assert not any("&" in formula.text for formula in page("math"))
    assert formulas > 200


@pytest.mark.parametrize("environment", ["aligned", "align", "pmatrix", "cases"])
def test_environments_become_rows_and_columns(environment):
    page = shown(rf"$$\begin{{{environment}}} a &= b \\ c &< d \end{{{environment}}}$$")
    assert [[cell.text for cell in row("mtd")] for row in page("mtr")] == [["a", "=b"], ["c", "<d"]]


def test_alphabets_are_characters_because_browsers_ignore_mathvariant():
    assert shown(r"$\mathbf{Xw} \boldsymbol\theta \in \mathbb R^{\mathcal B}$").math.text == "𝐗𝐰𝜽∈ℝℬ"


@pytest.mark.parametrize("tex", [r"\frac{a", r"x^", r"\left( a", "a_1_2", "{" * 2000, "x" * 6000])
def test_bad_tex_is_shown_as_typed(tex):
    assert shown(f"${tex}$").code.text == tex


def test_html_in_a_formula_is_text():
    page = shown(r"$\text{<img src=x onerror=ran()>} \href{javascript:ran()}{a} \style{color:red}{b}$")
    assert not page("img") and "<img" in page.text
    assert not page.select("[href], [style]")

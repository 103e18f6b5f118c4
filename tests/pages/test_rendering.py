import pygments
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat import v4
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from grader.notebook.sanitise import sanitise
from grader.pages.rendering import MAX_FILE_BYTES, cell_html, code_html, files_in

FILES = {"figures/图 (1).png": b"own", "huge.png": bytes(MAX_FILE_BYTES + 1)}


@pytest.fixture(params=["contents", "folder"])
def files(request, tmp_path):
    (tmp_path / "work" / "figures").mkdir(parents=True)
    (tmp_path / "other.png").write_bytes(b"other")
    for name, content in FILES.items():
        (tmp_path / "work" / name).write_bytes(content)
    return FILES.get if request.param == "contents" else files_in(tmp_path / "work")


def shown(cell, files=FILES.get):
    return BeautifulSoup(cell_html(cell, files), "html.parser")


def test_answer_has_its_maths_and_pictures_and_nothing_that_a_strict_policy_blocks(files):
    source = (
        "$a^2$ ![mine](<./figures/图 (1).png>) ![pasted](attachment:a.png) <script>ran()</script>\n\n"
        '| a |\n|--:|\n| 1 |\n\n<p style="color: red" onclick="ran()">red</p>'
    )
    cell = v4.new_markdown_cell(source, attachments={"a.png": {"image/png": "AAAA"}})
    page = shown(sanitise(v4.new_notebook(cells=[cell])).cells[0], files)
    assert page.msup and page.td["align"] == "right" and "<script>ran()</script>" in page.text
    assert [img["src"] for img in page("img")] == ["data:image/png;base64,b3du", "data:image/png;base64,AAAA"]
    assert not page.select("script, style, [style], [onclick]")


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("![](plot.png)", "plot.png: this file was not handed in"),
        ('<img alt="a>b" src="plot.png">', "plot.png: this file was not handed in"),
        ("![](../other.png)", "other.png: this file was not handed in"),
        ("![](C:/Users/me/plot.png)", "C:/Users/me/plot.png: this file was not handed in"),
        ("![](huge.png)", "too large"),
        ("![](attachment:gone.png)", "gone.png: the notebook names this pasted picture"),
        ("![](https://example.invalid/a.png)", "on the web are not fetched"),
        ('<img src="https://example.invalid/a.png">', "neither pasted"),
    ],
)
def test_missing_picture_is_explained(source, said, files):
    page = shown(v4.new_markdown_cell(source), files)
    assert said in page.text and not page("img")


def test_code_comes_with_its_outputs():
    outputs = [
        v4.new_output("stream", text="<b>3</b>"),
        v4.new_output("display_data", {"image/svg+xml": "<svg onload='ran()'/>"}),
        v4.new_output("display_data", {"text/html": "<table><td style='color: red'>4</table><img src=/a>"}),
        {"output_type": "display_data", "data": "damaged"},
    ]
    page = shown({"cell_type": "code", "source": ["show(", "3)"], "outputs": outputs})
    assert [pre.text.strip() for pre in page("pre")] == ["show(3)", "<b>3</b>"] and page.td.text == "4"
    assert [img["src"][:18] for img in page("img")] == ["data:image/svg+xml"]
    assert not page.select("svg, [style]")


def test_code_is_coloured_as_python_reads_it():
    source = 'def f(x1):\n    """if # <b>\n    """\n    return "a\\"#" if x1 < 1e-3 else iffy  # don\'t'
    page = shown(v4.new_code_cell(source))
    assert page.text == source
    assert [span.text for span in page.select(".k")] == ["def", "return", "if", "else"]


def test_folded_code_shows_its_first_comment_and_its_figure():
    plot = v4.new_output("display_data", {"image/png": "AAAA"})
    page = shown(
        v4.new_code_cell("# Draw it\nplot()", outputs=[plot], metadata={"jupyter": {"source_hidden": True}})
    )
    assert (
        page.summary.text == "Draw it" and "plot()" in page.details.text and not page.details.img and page.img
    )


def test_folded_explanation_keeps_its_maths():
    assert shown(
        v4.new_markdown_cell("<details><summary>Why</summary>\n\nAs $x^2$.\n\n</details>")
    ).details.msup


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*"\"'#\\<&1 ", '"""', "x\n", "def ", "<b>", "&lt;"])))
def test_colouring_keeps_every_character_of_any_code(pieces):
    source = f"x{''.join(pieces)}x"
    assert shown(v4.new_code_cell(source)).text == source


def test_all_but_names_and_signs_is_coloured_as_pygments_would():
    source = 'def f(x, *a):\n    """Doc."""\n    if (n := x[.5:1]) == -1e-3 ** 2:  # Why\n'
    source += '        return b"\\"" @ a.sum(len(r"x"), format_2);\n'

    def kinds(markup):
        """Each character's: a keyword, a string, a number, a comment or none of these."""
        texts = BeautifulSoup(markup, "html.parser").pre.find_all(string=True)
        return "".join(text.parent.get("class", "-")[0][0] * len(text) for text in texts).translate(plain)

    plain = str.maketrans("nopw", "----")
    assert kinds(code_html(source)) == kinds(pygments.highlight(source, PythonLexer(), HtmlFormatter()))[:-1]

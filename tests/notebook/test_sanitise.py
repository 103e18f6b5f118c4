import copy

import nbformat
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import v4

from grader.layout import installed_course
from grader.notebook.markup import ATTRIBUTES, MAX_MARKDOWN_CHARS, MAX_PICTURE_CHARS, TAGS
from grader.notebook.reading import read_notebooks
from grader.notebook.sanitise import sanitise

ANSWER = {"nbgrader": {"grade_id": "why", "solution": True, "grade": True, "locked": False}}
ACTIVE = [
    "<script>ran()</script>",
    "<img src=x onerror=ran()>",
    "<svg onload=ran()></svg>",
    '<iframe srcdoc="<script>ran()</script>"></iframe>',
    "[a](javascript:ran())",
    "[a][b]\n\n[b]: JaVaScRiPt:ran()",
    '<a href="java&#9;script:ran()">a</a>',
    '<a href="data:text/html,x">a</a>',
    "<javascript:ran()>",
    "![a](/logout)",
    "![a](../../a.png)",
    "![a](//example.invalid/a.png)",
    '<img src="https://example.invalid/a.png">',
    "![a](attachment:missing.png)",
    r"$\href{javascript:ran()}{a}$",
    r"$&#92;href{javascript:ran()}{a}$ &#92;href{a}{b}",
    "<style>* {display: none}</style>",
    '<p id="why" class="score" style="position: fixed">a</p>',
    "# why",
    "</div></div>",
    "`$`<script>ran()</script>`$`",
]


def stored(cell):
    return sanitise(v4.new_notebook(cells=[cell])).cells[0]


def in_formgrader(source, **attachments):
    cell = stored(v4.new_markdown_cell(source, metadata=ANSWER, attachments=attachments))
    renderer = IPythonRenderer(escape=False, attachments=cell.get("attachments", {}))
    return BeautifulSoup(MarkdownWithMath(renderer=renderer).render(cell.source), "html.parser")


def assert_harmless(page):
    for tag in page.find_all():
        assert tag.name in TAGS
        assert set(tag.attrs) <= ATTRIBUTES.get(tag.name, {"class"} if tag.name in ("div", "span") else set())
        assert tag.get("href", "#").lower().startswith(("http", "mailto:", "#"))
        assert tag.get("src", "data:image/").startswith("data:image/")
    assert r"\href{" not in page.text


@pytest.mark.parametrize("source", ACTIVE)
def test_active_content_in_an_answer_is_harmless(source):
    assert_harmless(in_formgrader(source))


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(st.sampled_from([*ACTIVE, *"$`<>\"'\n|[]\\\ud800", "$$", "\n\n", "```", "<!--", "-->", "> "]))
)
def test_no_mixture_of_markup_gets_through(pieces):
    assert_harmless(in_formgrader("".join(pieces)))


@pytest.mark.parametrize(
    "source",
    [
        'Since $a<b$ and $c>d$, "it" holds & x < y.',
        "Use `<script>` or `a<b`, as in [the docs](https://example.invalid/a?b=1&c=2).",
        "| a | b |\n|:--|--:|\n| 1 | 2 |",
        "```python\nif a < b:\n    print('<b>')\n```",
        "$$\\begin{aligned} a &< b \\\\ c &> d \\end{aligned}$$",
    ],
)
def test_ordinary_answer_is_stored_as_typed(source):
    assert stored(v4.new_markdown_cell(source, metadata=ANSWER)).source == source


def test_cleaned_answer_keeps_its_words_maths_and_code():
    source = "A List<int> if x<b and c>d, $a<b_1*c_2*$, `<i>`. <script>my words</script>"
    page = in_formgrader(source)
    assert page.text.strip() == source.replace("`", "")
    assert page.code.text == "<i>"
    assert stored(v4.new_markdown_cell(source, metadata=ANSWER)).metadata.grader.typed == source


def test_pasted_pictures_show_and_forged_ones_do_not():
    page = in_formgrader(
        '![](attachment:a) <img src="attachment:a"> ![](data:image/png;base64,BBBB) ![](attachment:b)',
        a={"image/png": "AAAA"},
        b={"image/png": '"><script>ran()</script>', "text/html": "AAAA"},
    )
    assert [img["src"][-5:] for img in page("img")] == [",AAAA", ",AAAA", ",BBBB"]
    assert_harmless(page)


def test_one_attachment_shown_many_times_is_bounded():
    cell = v4.new_markdown_cell("![](attachment:a)" * 1000, attachments={"a": {"image/png": "A" * 4_000_000}})
    assert len(stored(cell).source) < MAX_PICTURE_CHARS + 100_000


def test_very_long_answer_is_shown_as_typed():
    source = "<b>" + "\\begin{a}" * MAX_MARKDOWN_CHARS
    assert in_formgrader(source).pre.text == source


def test_outputs_keep_only_pictures_tables_and_text():
    bundles = [
        {"application/javascript": "ran()", "text/plain": "js"},
        {"application/vnd.jupyter.widget-view+json": {"model_id": "1"}, "text/plain": "slider"},
        {"text/html": '<table onclick="ran()"><tr><td>1</td></tr></table><script>ran()</script>'},
        {"text/markdown": "**a** [b](javascript:ran())"},
        {"image/png": '" onerror="ran()', "text/plain": "forged"},
        {"image/png": "AAAA\n"},
    ]
    size = {"image/png": {"width": 20, "height": "1 onload=ran()"}, "filenames": {"image/png": "/logout"}}
    outputs = [v4.new_output("display_data", bundle, metadata=size) for bundle in bundles]
    notebook = v4.new_notebook(
        cells=[v4.new_code_cell(outputs=outputs)], metadata={"widgets": {"a": "ran()"}}
    )
    before, inert = copy.deepcopy(notebook), sanitise(notebook)
    assert notebook == before
    nbformat.validate(inert)
    assert "ran()" not in str(inert) and "logout" not in str(inert)
    script, widget, table, markdown, forged, plot = inert.cells[0].outputs
    assert [each.data for each in (script, widget, forged)] == [
        {"text/plain": text} for text in ("js", "slider", "forged")
    ]
    assert "<td>1</td>" in table.data["text/html"] and "<strong>a</strong>" in markdown.data["text/html"]
    assert (plot.data["image/png"], plot.metadata) == ("AAAA", {"image/png": {"width": 20}})


def test_raw_cell_is_text():
    assert stored(v4.new_raw_cell("<b>a</b>")).source == "&lt;b&gt;a&lt;/b&gt;"


def test_teachers_cells_stay_as_they_are():
    locked = v4.new_markdown_cell('<p style="color: red">a</p>', metadata={"nbgrader": {"locked": True}})
    assert stored(locked) == locked
    for folder in (installed_course() / "solutions").glob("0*"):
        for chapter in read_notebooks(folder).values():
            assert [cell.source for cell in sanitise(chapter).cells] == [c.source for c in chapter.cells]

import re

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import sync_playwright

from grader.jobs.site import without_live_words
from grader.layout import installed_course
from grader.notebook.cells import is_live
from grader.notebook.reading import read_notebooks

ANSWER = """def halve(x):
    ### BEGIN SOLUTION
    __import__("warnings").warn("secret_line")
    return x / 2  # secret_line
    ### END SOLUTION"""
FIGURES = """from IPython.display import SVG, display
for radius in (5, 6):
    display(SVG(f'<svg xmlns="http://www.w3.org/2000/svg"><circle r="{radius}"/></svg>'))
print("half is", halve(84))"""
SUM = " + ".join(f"x_{{{n}}}" for n in range(40))
PROSE = f"""# Halves & <b>more</b>
The formula $\\frac{{x}}{{2}}$. <span class="live">Now move
the slider.</span>

## Sums
$${SUM}$$

In a line, ${SUM}$, too.

### Sums (2 points)
```python
{SUM}
```"""


@pytest.fixture(scope="module")
def site(grader, tmp_path_factory):
    root = tmp_path_factory.mktemp("site")
    grading = {"grade": False, "grade_id": "halve", "locked": False, "schema_version": 3, "solution": True}
    cells = [
        new_markdown_cell(PROSE),
        new_code_cell(ANSWER, metadata={"nbgrader": grading}),
        new_code_cell(FIGURES, metadata={"tags": ["demo"], "alt": 'A "small" circle.'}),
        new_code_cell("halve('text')", metadata={"tags": ["demo"]}),
        new_code_cell("print('Press Shift+Enter')", metadata={"tags": ["demo", "live"]}),
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    (root / "source" / "halves").mkdir(parents=True)
    nbformat.write(new_notebook(cells=cells, metadata=kernel), root / "source/halves/halves.ipynb")
    (root / "nbgrader_config.py").touch()
    done = grader("site", "--to", "pages", cwd=root)
    assert done.returncode == 0, done.stderr
    return root / "pages", " ".join(done.stderr.split())


def parsed(file):
    return BeautifulSoup(file.read_text("utf-8"), "html.parser")


def test_the_site_shows_the_figures_of_right_answers_but_not_the_answers(site):
    folder, warnings = site
    assert "cell 4, is shown without its output: TypeError" in warnings
    assert '<a href="halves.html">Halves &amp; &lt;b&gt;' in (folder / "index.html").read_text("utf-8")
    page = (folder / "halves.html").read_text("utf-8")
    assert "half is 42.0" in page and "data:image/svg+xml" in page and "<mfrac>" in page
    assert "YOUR CODE HERE" in page and "secret_line" not in page
    assert not re.search(r'<script|<link|src="(?!data:)', page)


def test_contents_lead_to_each_heading(site):
    page = parsed(site[0] / "halves.html")
    targets = [page.find(id=link["href"][1:]) for link in page.select("#contents > ol a")]
    assert [(each.name, each["id"]) for each in targets] == [("h2", "sums"), ("h3", "sums-2")]
    assert parsed(site[0] / "index.html").select_one("li a")["href"] == "halves.html#sums"


def test_figure_has_its_alt_text(site):
    folder, _ = site
    assert parsed(folder / "halves.html").img["alt"] == 'A "small" circle.'


def test_what_needs_a_running_notebook_is_left_out(site):
    assert not re.search("slider|Shift", parsed(site[0] / "halves.html").main.text)


def test_wide_formulas_and_code_scroll_by_themselves_on_a_phone(site, chromium):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": 390, "height": 800}
        )
        page.goto((site[0] / "halves.html").as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        wide = page.locator("math, pre", has_text="39")
        assert (
            wide.evaluate_all("all => all.map(each => (each.scrollLeft = 200, each.scrollLeft))") == [200] * 3
        )


@pytest.mark.parametrize(
    "folder", sorted((installed_course() / "solutions").glob("0*")), ids=lambda each: each.name
)
def test_chapters_describe_their_figures_and_keep_instructions_for_the_notebook(folder):
    (chapter,) = read_notebooks(folder).values()
    cells = [cell for cell in chapter.cells if not is_live(cell)]
    prose = " ".join(without_live_words(cell.source) for cell in cells if cell.cell_type == "markdown")
    assert not re.findall(
        r".{20}(?:slider|run (?:the|this) (?:next )?cell|`hint\(|shift\+enter)", prose, re.I
    )
    drawing = re.compile(r"^\s*(plt\.show|slider)\(", re.MULTILINE)
    functions = re.compile(r"^def .*\n(?:(?:[ )].*)?(?:\n|$))*", re.MULTILINE)
    code = [cell for cell in cells if cell.cell_type == "code"]
    figures = [cell for cell in code if drawing.search(functions.sub("", cell.source))]
    assert figures and [cell.source for cell in figures if not cell.metadata.get("alt")] == []

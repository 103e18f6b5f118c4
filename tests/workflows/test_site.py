import re

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

ANSWER = """def halve(x):
    ### BEGIN SOLUTION
    __import__("warnings").warn("secret_line")
    return x / 2  # secret_line
    ### END SOLUTION"""
FIGURE = """from IPython.display import SVG, display
display(SVG('<svg xmlns="http://www.w3.org/2000/svg"><circle r="5"/></svg>'))
print("half is", halve(84))"""


def test_the_site_shows_the_figures_of_right_answers_but_not_the_answers(grader, tmp_path):
    grading = {"grade": False, "grade_id": "halve", "locked": False, "schema_version": 3, "solution": True}
    cells = [
        new_markdown_cell("# Halves & <b>more</b>\nThe formula $\\frac{x}{2}$."),
        new_code_cell(ANSWER, metadata={"nbgrader": grading}),
        new_code_cell(FIGURE, metadata={"tags": ["demo"]}),
        new_code_cell("halve('text')", metadata={"tags": ["demo"]}),
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    (tmp_path / "source" / "halves").mkdir(parents=True)
    nbformat.write(new_notebook(cells=cells, metadata=kernel), tmp_path / "source/halves/halves.ipynb")
    (tmp_path / "nbgrader_config.py").touch()

    done = grader("site", "--to", "pages", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "cell 4, is shown without its output. TypeError" in done.stderr
    assert '<a href="halves.html">Halves &amp; &lt;b&gt;' in (tmp_path / "pages/index.html").read_text(
        "utf-8"
    )
    page = (tmp_path / "pages" / "halves.html").read_text("utf-8")
    assert "half is 42.0" in page and "data:image/svg+xml" in page and "<mfrac>" in page
    assert "YOUR CODE HERE" in page and "secret_line" not in page
    assert not re.search(r'<script|<link|src="(?!data:)', page)

"""A secret in each place where a teacher can put one, and a search that shares no code with the gate."""

import base64
import gzip
import io
import json
import shutil
import subprocess
import tarfile
import zipfile

import nbformat
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from grader.course.folder import open_course
from grader.course.gate.markers import marker_in
from grader.course.gate.screening import screened, screened_text
from grader.course.gate.secrets import secrets_of
from grader.course.handout import released_files
from grader.course.ignoring import keep_students_out_of_git
from grader.course.release import is_stale, load_source, set_aside_deleted, write_release
from grader.errors import UsageError
from grader.files import write_whole
from grader.jobs.site import write_site
from tests.engine.courses import answer, asserts, notebook, role

SPELLINGS = [
    ("### BEGIN {}", "### END {}"),
    ("# begin {}", "# end {}"),
    ("### BEGIN_{}", "### END_{}"),
    ("### BEGN {} ###", "### END {} ###"),
    ("## START {}", "## STOP {}"),
    ("### {} BEGIN", "### {} END"),
    ("### BEGIN  {}", "### END {}"),
    ("### BEGIN {}", "### End {}"),
    ("### BEGIN {}", ""),
    ("", "### END {}"),
]
NAMES = {
    "tests": ["HIDDEN TESTS", "HIDDEN TEST", "hidden tests", "HIDEN TESTS", "Hidden Test Cases", "HIDDEN"],
    "solution": ["SOLUTION", "solution", "SOLUTON", "SOLUTIONS"],
    "scheme": ["MARK SCHEME", "mark scheme", "MARKING SCHEME", "MARKSCHEME"],
}


def region(draw, kind, text):
    name = draw(st.sampled_from(NAMES[kind]))
    begin, end = draw(st.sampled_from(SPELLINGS))
    return "\n".join([begin.format(name), text, end.format(name)])


def picture(secret):
    return {"key.svg": {"image/svg+xml": base64.b64encode(f"<svg>{secret}</svg>".encode()).decode()}}


def zipped(name, data):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return content.getvalue()


def tarred(name, data):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w:gz") as archive:
        entry = tarfile.TarInfo(name)
        entry.size = len(data)
        archive.addfile(entry, io.BytesIO(data))
    return content.getvalue()


def as_pdf(code):
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure()
    figure.text(0, 0.5, code)
    with rc_context({"pdf.use14corefonts": True}):
        figure.savefig(content := io.BytesIO(), format="pdf")
    return content.getvalue()


def solved(book):
    return "\n".join(line for line in book.cells[0].source.splitlines() if "SOLUTION" not in line)


BACKUPS = {
    "hw.ipynb.bak": nbformat.writes,
    "hw.ipynb~": nbformat.writes,
    "hw-Copy1.ipynb": nbformat.writes,
    "old/hw.json": nbformat.writes,
    "hw_final.txt": lambda book: solved(book).encode("utf-16"),
    "hw.py": solved,
    ".virtual_documents/hw.py": solved,
    "hw.html": lambda book: highlight(solved(book), PythonLexer(), HtmlFormatter()),
    "hw.pdf": lambda book: as_pdf(solved(book)),
    "solved.ipynb": lambda book: nbformat.writes(notebook(new_code_cell(solved(book)))),
    "backup.zip": lambda book: zipped("inner.zip", zipped("hw.ipynb", nbformat.writes(book))),
    "backup.tgz": lambda book: tarred("hw.ipynb", nbformat.writes(book).encode()),
}


def plant(place, secret, draw):
    """The files of an assignment, of which only `place` and the solution hold the secret."""
    book = notebook(answer("f", f"return x + {secret}", "def f(x):"), asserts("test_f", "assert f(0)"))
    files, cells = {}, book.cells
    marked = role("why", solution=True, grade=True, points=1)
    output = new_output("stream", text=f"{secret}\n")
    match place:
        case "hidden test":
            cells[1].source += "\n" + region(draw, "tests", f"assert f(0) == {secret}")
        case "hidden test in a plain cell":
            cells.append(new_code_cell(region(draw, "tests", f"assert f(0) == {secret}")))
        case "second solution region":
            cells[0].source += "\n" + region(draw, "solution", f"y = {secret}")
        case "solution in a plain cell":
            cells.append(new_code_cell(region(draw, "solution", f"y = {secret}")))
        case "scheme of a task":
            text = "Draw it.\n" + region(draw, "scheme", f"- 1: says {secret}")
            cells.append(new_markdown_cell(text, metadata=role("draw", task=True, locked=True, points=1)))
        case "picture of a model answer":
            cells.append(
                new_markdown_cell("![](attachment:key.svg)", metadata=marked, attachments=picture(secret))
            )
        case "picture of a scheme":
            shown = draw(st.sampled_from(["![](attachment:key.svg)", '<img src="attachment:key.svg">']))
            text = f"Draw it.\n=== BEGIN MARK SCHEME ===\n{shown}\n=== END MARK SCHEME ==="
            task = role("draw", task=True, locked=True, points=1)
            cells.append(new_markdown_cell(text, metadata=task, attachments=picture(secret)))
        case "picture that was deleted":
            cells.append(new_markdown_cell("Nothing.", attachments=picture(secret)))
        case "saved output":
            cells[1].outputs = [output]
        case "saved widget":
            book.metadata.widgets = {"application/vnd.jupyter.widget-state+json": {"state": {"a": output}}}
        case "Colab's widget":
            cells[1].metadata.colab = {"referenced_widgets": [str(secret)]}
        case "cell's metadata":
            cells[1].metadata.earlier = solved(book)
        case "copy of private data":
            table = f"x,y\n1,{secret}\n2,{secret}7\n".encode()
            name = draw(st.sampled_from(["cases.csv", "cases.csv.gz", "Private/cases.csv"]))
            files = {"private/cases.csv": table, name: gzip.compress(table) if name.endswith("gz") else table}
        case "private data":
            files = {"private/cases.csv": f"1,{secret}"}
        case _:
            files = {place: BACKUPS[place](book)}
    return {"hw.ipynb": nbformat.writes(book), **files}


PLACES = [
    *("hidden test", "hidden test in a plain cell", "second solution region", "solution in a plain cell"),
    *("scheme of a task", "picture of a model answer", "picture of a scheme", "picture that was deleted"),
    *("saved output", "saved widget", "Colab's widget", "cell's metadata", "copy of private data"),
    *("private data", *BACKUPS),
]
REMOVED = {
    *("picture of a model answer", "picture of a scheme", "picture that was deleted", "saved output"),
    *(
        "saved widget",
        "Colab's widget",
        "private data",
        "hw.ipynb.bak",
        "hw.ipynb~",
        ".virtual_documents/hw.py",
    ),
}


def course_of(root, files, config=""):
    for name, content in files.items():
        write_whole(root / "source/hw" / name, content.encode() if isinstance(content, str) else content)
    (root / "nbgrader_config.py").write_text(config)
    return open_course(root)


def what_leaves(course):
    """By each way out: the files, or the refusal."""
    ways = (
        lambda: {
            file.name: file.read_bytes() for file in write_release(course, "hw").rglob("*") if file.is_file()
        },
        lambda: released_files(course, load_source(course, "hw")),
    )
    for way in ways:
        try:
            yield way()
        except UsageError as refusal:
            yield str(refusal)


@pytest.mark.parametrize("place", PLACES)
@settings(max_examples=12, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_a_planted_secret_is_in_nothing_that_leaves(place, tmp_path_factory, data):
    secret = data.draw(st.sampled_from([27182818284]))
    course = course_of(tmp_path_factory.mktemp("gate"), plant(place, secret, data.draw))
    for left in what_leaves(course):
        if isinstance(left, str):
            assert place not in REMOVED
            assert place not in BACKUPS or place in left
        else:
            assert set(left) == {"hw.ipynb"}
            assert str(secret).encode() not in left["hw.ipynb"]
            assert b"attachments" not in left["hw.ipynb"]


def test_a_misspelt_hidden_test_is_cut_and_still_graded(tmp_path):
    test = asserts("test_f", "assert f(0)\n# begin hidden test\nassert f(1) == 8\n# end hidden test")
    course = course_of(tmp_path, {"hw.ipynb": nbformat.writes(notebook(answer("f", "f = 1"), test))})
    source = load_source(course, "hw")
    assert source.notebooks["hw"].cells[1].source == "assert f(0)"
    assert "assert f(1) == 8" in source.tests["hw", "test_f"]


def test_misspelt_solution_markers_do_not_cost_students_the_given_code(tmp_path):
    cell = answer("f", "return 2 * x", "def f(x):")
    cell.source = cell.source.replace("SOLUTION", "SOLUTON")
    course = course_of(tmp_path, {"hw.ipynb": nbformat.writes(notebook(cell))})
    for refusal in what_leaves(course):
        assert "does not know `### BEGIN SOLUTON`" in refusal


def test_what_is_meant_for_students_leaves(tmp_path):
    framed = answer("f", "return np.mean((y - y_hat) ** 2) / 2", "def f(y, y_hat):")
    framed.source = (
        framed.source.replace("    ### BEGIN", "    # Begin solution\n    ### BEGIN") + "\n    # End solution"
    )
    question = new_markdown_cell("![](attachment:key.svg)\n\n## Hidden layers", attachments=picture("a plot"))
    later = new_code_cell("def f(y, y_hat):\n    return np.mean((y - y_hat) ** 2) / 2")
    files = {
        "part1.ipynb": nbformat.writes(notebook(question, framed)),
        "part2.ipynb": nbformat.writes(notebook(later, answer("g", "g = 2"))),
        "private/test.csv": "width_mm,length_mm\n1.25,7.125\n2.25,8.125\n3.25,9.125\n",
        "train.csv": "width_mm,length_mm\n4.25,3.125\n",
        "reference.py": "CITATION = 'A sample book'\n",
        "run.sh": "true\n",
    }
    course = course_of(tmp_path, files)
    (course.source("hw") / "run.sh").chmod(0o755)
    for left in what_leaves(course):
        assert set(left) == set(files) - {"private/test.csv"}
        assert json.loads(left["part1.ipynb"])["cells"][0]["attachments"].keys() == {"key.svg"}
    assert not is_stale(course, "hw")


def test_the_site_refuses_what_a_release_refuses(tmp_path):
    unmarked = new_code_cell("# begin solution\nprint('the answer is 42')\n# end solution")
    course = course_of(tmp_path, {"hw.ipynb": nbformat.writes(notebook(unmarked, answer("g", "g = 2")))})
    with pytest.raises(UsageError, match="would be handed out"):
        write_site(course, tmp_path / "site", print)
    assert not (tmp_path / "site").exists()


def test_the_release_of_a_deleted_assignment_is_set_aside_and_the_teachers_own_folders_stay(tmp_path):
    course = course_of(tmp_path, {"hw.ipynb": nbformat.writes(notebook(answer("g", "g = 2")))})
    write_release(course, "hw")
    for name in ("release/slides/talk.ipynb", "release-zh/hw/hw.ipynb"):
        write_whole(tmp_path / name, b"{}")
    assert list(set_aside_deleted(course)) == []
    shutil.rmtree(course.source("hw"))
    assert [(kept / "hw.ipynb").is_file() for _, kept in set_aside_deleted(course)] == [True, True]
    assert list(tmp_path.glob("release*/*")) == [tmp_path / "release/slides"]


@pytest.mark.parametrize(
    "line", ["# End of the loop", "hidden = start", "Start solution", "# Solution", "## The end"]
)
def test_an_ordinary_line_is_no_marker(line):
    assert marker_in(line) is None


def test_printed_secrets_are_screened_but_not_a_students_own_right_line(tmp_path):
    right, hidden = "return sum(x * x for x in numbers) / 2", "assert f([1234]) == 761378.0, 'big'"
    test = asserts("test_f", f"### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS")
    book = notebook(answer("f", right, "def f(numbers):"), test)
    course = course_of(tmp_path, {"hw.ipynb": nbformat.writes(book), "private/key.csv": "-271,73441"})
    secrets = secrets_of(load_source(course, "hw"))

    def shown(own):
        cell = new_code_cell(
            own, outputs=[new_output("stream", text=text) for text in ("3", right, hidden, "-271,73441")]
        )
        return [
            output["text"]
            for output in screened([cell, test], secrets)[0]["outputs"]
            if "not shown" not in output["text"]
        ]

    assert (shown("pass"), shown(right)) == (["3"], ["3", right])
    assert screened_text("It failed.\nAssertionError: -271,73441", secrets).startswith(
        "It failed.\nThis output"
    )


def test_git_takes_the_sources_and_nothing_else_in_an_existing_folder(tmp_path):
    course = course_of(tmp_path, {"hw.ipynb": "{}"}, "c.CourseDirectory.release_directory = 'out/release'")
    students = [
        "download.zip",
        "gradebook.csv",
        "feedback.zip",
        "gradebook.db",
        "submitted/1/hw/hw.ipynb",
        "out/x.csv",
    ]
    for name in [*students, "homework.ipynb", "out/release/hw/hw.ipynb", "slides/1.tex"]:
        write_whole(tmp_path / name, b"")
    (tmp_path / ".gitignore").write_text("!/slides\n")
    keep_students_out_of_git(course)
    once = (tmp_path / ".gitignore").read_text()
    keep_students_out_of_git(course)
    subprocess.run("git init -q && git add .", shell=True, cwd=tmp_path, check=True)
    staged = subprocess.check_output(["git", "ls-files"], cwd=tmp_path, text=True).split()
    assert staged == [
        ".gitignore",
        "nbgrader_config.py",
        "out/release/hw/hw.ipynb",
        "slides/1.tex",
        "source/hw/hw.ipynb",
    ]
    assert (tmp_path / ".gitignore").read_text() == once

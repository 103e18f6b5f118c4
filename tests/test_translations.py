"""The Chinese edition: its catalogues are whole and current, and it grades as the English does."""

import ast
import json
import re
import shutil
import zipfile

import nbformat
import pytest
from babel.messages import Message
from bs4 import BeautifulSoup
from fontTools.ttLib import TTFont
from jinja2 import Environment, nodes

from grader.course.audit.hygiene import translation_notes
from grader.course.audit.rehearsal import rehearse
from grader.course.folder import open_course
from grader.course.release import load_source, solved_notebook
from grader.course.samples import samples_in
from grader.messages import LOCALE, add_catalogue, language
from grader.notebook.cells import grading
from grader.notebook.translation import pieces_of
from grader.student.workspace import prepare_workspace, usual_language
from scripts import translations

ROOT = translations.ROOT
CHAPTERS = sorted(folder.name for folder in ROOT.glob("solutions/0*"))
FIRST = CHAPTERS[0]
HAN = re.compile("[\u4e00-\u9fff]")


@pytest.mark.parametrize("part", [translations.HARNESS, *CHAPTERS])
def test_no_translation_is_missing_or_stale(part):
    wanted = translations.template(open_course(ROOT), part)
    assert list(translations.faults(translations.read(part), wanted)) == []


@pytest.mark.parametrize(
    ("context", "english", "chinese"),
    [
        (None, "You returned {kind}.", "你返回了 {shape}。"),
        (None, "%(score)s of %(most)s", "%(score)s 分"),
        ("markdown", "The loss is $\\sigma^2/2$.", "损失是 $\\sigma^2$。"),
        ("markdown", "Call `sgd`.", "调用 `SGD`。"),
        ("code", 'f"loss {loss:.3f}"', '"损失 {loss:.3f}"'),
        ("code", "# One\n# Two", "# 一\n二"),
        ("markdown", "Text.", ""),
    ],
)
def test_a_translation_that_changes_a_formula_or_a_place_is_a_fault(context, english, chinese):
    assert translations.fault_in(Message(english, chinese, context=context))
    assert not translations.fault_in(Message(english, english, context=context))


def test_a_string_with_only_a_short_word_is_offered_for_translation():
    cell = nbformat.v4.new_code_cell('print(f"on {device}: {mass} kg", f"w = {w}", "ko")')
    assert [piece.text for piece in pieces_of(cell)] == ['f"on {device}: {mass} kg"']


def without_words(code):
    tree = ast.parse(code)
    for node in ast.walk(tree):
        if isinstance(node, ast.JoinedStr):
            node.values = sorted(
                (part for part in node.values if isinstance(part, ast.FormattedValue)), key=ast.dump
            )
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = ""
    return ast.dump(tree)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_the_editions_have_the_same_code_ids_and_points_and_the_font_has_every_character(chapter):
    english, chinese = (
        nbformat.read(ROOT / shelf / chapter / f"{chapter}.ipynb", 4)
        for shelf in ("notebooks", "notebooks-zh")
    )
    drawn = set(TTFont(LOCALE / "zh.otf").getBestCmap())
    for ours, theirs in zip(english.cells, chinese.cells, strict=True):
        assert (ours.id, grading(ours) | {"checksum": ""}) == (theirs.id, grading(theirs) | {"checksum": ""})
        if ours.cell_type == "code":
            assert without_words(ours.source) == without_words(theirs.source)
            assert set(map(ord, HAN.findall(theirs.source))) <= drawn


def test_an_edited_cell_falls_back_to_english_and_new_points_do_not(course):
    file = course.source(FIRST) / f"{FIRST}.ipynb"
    notebook = nbformat.read(file, 4)
    notebook.cells[0].source += "\n\nBring a pencil."
    next(cell for cell in notebook.cells if cell.id == "check_sgd").metadata.nbgrader.points = 50
    nbformat.write(notebook, file)
    source = load_source(course, FIRST)
    cells = source.editions["zh"][FIRST].cells
    assert cells[0].source == notebook.cells[0].source
    assert any(re.search(r"练习.* sgd .*50 分", cell.source) for cell in cells)
    (note,) = translation_notes(source)
    assert notebook.cells[0].id in note


def test_a_learner_chooses_the_edition_once_and_loses_no_work(course):
    prepare_workspace(course.root)
    first, second = (course.root / "my-work" / name / f"{name}.ipynb" for name in CHAPTERS[:2])
    first.write_text(mine := first.read_text("utf-8").replace("YOUR ANSWER HERE", "Mine."), "utf-8")
    assert usual_language(course.root) == "en"
    with language("zh"):
        prepare_workspace(course.root)
    assert (first.read_text("utf-8"), usual_language(course.root)) == (mine, "zh")
    assert "# language: zh" in second.read_text("utf-8")
    assert HAN.search((course.root / "my-work/Start.md").read_text("utf-8").splitlines()[0])


def test_a_chinese_zip_has_the_checks_messages_and_no_model_answer(course, grader, tmp_path):
    fifth = CHAPTERS[4]
    done = grader(
        "bundle", "--language", "zh-CN", "--assignment", "05", "--to", tmp_path / "z.zip", cwd=course.root
    )
    assert done.returncode == 0, done.stderr
    with zipfile.ZipFile(tmp_path / "z.zip") as archive:
        texts = {name: archive.read(name).decode(errors="ignore") for name in archive.namelist()}
    for name in "README.md", f"notebooks/{fifth}/{fifth}.ipynb", f"notebooks/{fifth}/locale/zh.po":
        assert HAN.search(texts[f"linear-nets/{name}"])
    private = [
        entry.string
        for entry in translations.read(fifth)
        if entry.id
        and ("MARK SCHEME" in entry.id or all(place.startswith("private/") for place, _ in entry.locations))
    ]
    assert private and not [text for text in private if text[:20] in "".join(texts.values())]


def test_a_mixed_class_is_graded_alike_and_each_reads_their_own_language(course, grader, namespaces):
    source = load_source(course, FIRST)
    wrong = {
        sample.exercise: sample.source for sample in samples_in(course.source(FIRST)) if not sample.right
    }
    for student, edition in (
        ("en", source),
        ("zh", source.in_language("zh")),
        ("colab", source.in_language("zh")),
    ):
        notebook = solved_notebook(edition, FIRST)
        for cell in notebook.cells:
            cell.source = wrong[cell.id] if cell.id in ("linreg", "squared_loss", "sgd") else cell.source
        if student == "colab":
            notebook.metadata = {}
            notebook.cells = [
                {**cell, "id": f"c{place}", "metadata": {}} for place, cell in enumerate(notebook.cells)
            ]
        (folder := course.submitted(student, FIRST)).mkdir(parents=True)
        (folder / f"{FIRST}.ipynb").write_text(json.dumps(notebook))

    def grade():
        done = grader("grade", "01", "--jobs", 1, "--json", "out.json", cwd=course.root)
        assert done.returncode == 0, done.stdout + done.stderr
        return {
            result["student"]: result
            for result in json.loads((course.root / "out.json").read_bytes())["submissions"]
        }

    def page(student):
        return (course.feedback(student, FIRST) / f"{FIRST}.html").read_text("utf-8")

    results = grade()
    verdicts = [
        {name: (cell["score"], cell["mistake"]) for name, cell in result["cells"].items()}
        for result in results.values()
    ]
    assert verdicts[0] == verdicts[1] == verdicts[2] and verdicts[0]["check_sgd"][1]
    assert results["zh"]["notes"] == results["en"]["notes"] == []
    said = results["en"]["cells"]["check_sgd"]["message"].splitlines()[-1][:25]
    assert [('lang="zh"' in page(student), said in page(student)) for student in ("en", "zh", "colab")] == [
        (False, True),
        (True, False),
        (True, False),
    ]

    catalogue = course.source(FIRST) / "locale/zh.po"
    catalogue.write_text(catalogue.read_text("utf-8").replace("练习", "习题"), "utf-8")
    assert load_source(course, FIRST).digest == source.digest


def test_a_stopped_cell_is_explained_in_the_students_language_and_in_the_teachers(course, grader, namespaces):
    notebook = solved_notebook(load_source(course, FIRST).in_language("zh"), FIRST)
    answer = next(cell for cell in notebook.cells if cell.id == "standardise")
    answer.source = "import os\nos._exit(7)"
    (folder := course.submitted("zh", FIRST)).mkdir(parents=True)
    nbformat.write(notebook, folder / f"{FIRST}.ipynb")
    done = grader("grade", "01", "--jobs", 1, "--json", "out.json", cwd=course.root)
    assert done.returncode == 0, done.stdout + done.stderr
    (result,) = json.loads((course.root / "out.json").read_bytes())["submissions"]
    assert "exited with status 7" in result["cells"]["check_standardise"]["message"]
    page = (course.feedback("zh", FIRST) / f"{FIRST}.html").read_text("utf-8")
    assert "状态码为 7" in page and "exited with status" not in page and "Failed" not in page


@pytest.mark.slow
@pytest.mark.parametrize("chapter", CHAPTERS)
def test_the_sample_answers_get_the_same_verdicts_and_causes_in_both_editions(chapter, tmp_path):
    source, folder = load_source(open_course(ROOT), chapter), ROOT / "solutions" / chapter
    file = shutil.copytree(folder, tmp_path / chapter) / f"{chapter}.ipynb"
    nbformat.write(source.in_language("zh").solutions[chapter], file)
    add_catalogue(source.catalogues["zh"])
    editions = {"en": rehearse(folder / file.name), "zh": rehearse(file)}
    in_english = set()
    for sample in samples_in(folder):
        found = {}
        for code, rehearsal in editions.items():
            with language(code):
                verdict = rehearsal.verdict(sample.exercise, 0, {sample.exercise: sample.source})
                found[code] = verdict.state, verdict.share, [mistake.name for mistake in verdict.mistakes]
                if code == "zh":
                    in_english |= {line for line in verdict.lines if line[0] != "|" and not HAN.search(line)}
        assert found["zh"] == found["en"], sample.remark
    assert in_english == set()


@pytest.mark.parametrize("file", sorted(ROOT.glob("grader/*/templates/*.html")), ids=lambda file: file.name)
def test_no_page_has_words_outside_gettext(file):
    source = re.sub(r"(?s){% block (style|layout) %}.*?{% endblock %}", "", file.read_text("utf-8"))
    template = Environment(extensions=["jinja2.ext.i18n"]).parse(source)
    markup = " ".join(node.data for node in template.find_all(nodes.TemplateData))
    page = BeautifulSoup(markup, "html.parser")
    for untranslated in page("kbd"):
        untranslated.clear()
    labels = [tag.get(name, "") for tag in page() for name in ("aria-label", "placeholder", "title")]
    assert re.findall("[A-Za-z]{2,}", " ".join([page.text, *labels])) == []

"""The desk in real Chromium."""

import csv
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from werkzeug.serving import make_server

from grader.course.links import Holder
from grader.jobs.decisions import set_due
from grader.jobs.grade import grade_class
from grader.jobs.serving import set_open, set_published
from grader.nbgrader_io.opening import open_assignment
from grader.pages.class_report import write_report
from grader.pages.similarity import Pair, Passage
from grader.record.facts import Drop
from tests.desk.classes import add_students, homework
from tests.desk.serving import write_class_list
from tests.desk.sitting import expected_scores, mark_together, sample_answers

WHY = "/a/hw/questions/hw/why"


@pytest.fixture(scope="module")
def server():
    """One for all the tests, each of which puts its own course behind it."""
    server = make_server("127.0.0.1", 0, None, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.shutdown()


@pytest.fixture
def page(app, teacher, server, new_page):
    server.app = app
    page = new_page(base_url=f"http://127.0.0.1:{server.port}")
    page.goto(f"/?key={teacher.key}")
    return page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        page.wait_for_selector("html:not(.busy)")


@pytest.mark.slow
def test_two_markers_a_changed_rubric_and_a_killed_server(course, chromium):
    answers = sample_answers(12)
    add_students(course, "hw", "ada", answers)
    with open_assignment(course, "hw") as record:
        for student in ("ada", "bob", "cy", "dee", "eve", "fay", "gus"):
            record.record.add(Drop(student=student))
    with ThreadPoolExecutor() as pool:  # Another test's Playwright may have this thread's event loop.
        outcome = pool.submit(mark_together, course, answers, chromium).result()
    assert outcome.exported == expected_scores(answers)
    assert outcome.failed_saves and all(outcome.marked.values()) and not outcome.marked_twice


def test_keys_drafts_and_conflicts(page, teacher, assistant, why):
    url = teacher.answer("cy").url
    page.goto(url)
    expect(page.locator("#answer img[src^='data:image/svg']")).to_be_visible()
    press(page, "1", "w")
    expect(page.locator("#peek")).to_contain_text("Write square")
    press(page, "2", "Escape", "c")
    page.keyboard.type("Mind $x^2$, 1 n f.")
    expect(page.locator("#preview math")).to_be_visible()
    assert page.evaluate("window.ran") is None and page.locator("#mark, [data-key='1']").count() == 2

    page.goto("/a/hw/")
    assistant.answer("cy").submit("Save", item=[3], comment="Theirs.")
    page.locator("#drafts a").first.press("Enter")
    expect(page.locator("#total")).to_have_text("2")
    press(page, "Enter", "Enter")
    expect(page.locator("#mark [role=alert]")).to_contain_text("Sample Assistant gave 1 of 4")
    assert why("cy").points == 1
    page.get_by_role("button", name="Replace it with mine").press("Enter")
    expect(page.locator(".said")).to_have_text("Saved: 2 of 4.")
    assert why("cy").comment.text == "Mind $x^2$, 1 n f."
    expect(page.locator("#drafts")).to_be_hidden()

    press(page, "b")
    expect(page.locator("#answer")).to_contain_text("Since")
    press(page, "f", "Shift+Digit1", "Enter")
    assert (why("cy").points, len(why("cy").items), why("cy").comment) == (4, 3, None)


def test_every_page_passes_axe_and_fits_a_phone(page, teacher, desk, course, monkeypatch):
    passage = Passage("square", True, ("a\nb", "a\nc"), (frozenset({0}), frozenset({0})))
    pair = Pair(("ada", "bob"), 1, ("Both have `a`.",), (passage,))
    monkeypatch.setattr("grader.desk.views.similar.pairs_among", lambda *_: [pair])
    answer = teacher.answer("ada")
    answer.submit("Save", item=[1], comment="Good.")
    set_open(course, "hw", True)
    set_published(course, "hw", True)
    desk.takes_hand_ins = True
    urls = [
        *(
            "/",
            "/links",
            "/term",
            "/people/ada",
            "/a/hw/",
            "/a/hw/review",
            "/a/hw/similar",
            f"{WHY}/",
            f"{WHY}/rubric",
            answer.url,
        ),
        *(teacher.student(each).url for each in ("dee", "eve")),
        teacher.answer("bob", "test_square").url,
        teacher.get("/a/hw/similar").follow("ada and bob").url,
        answer.follow("Notebook").url,
        write_report(course, "hw").as_uri(),
        f"/?key={desk.links.issue([Holder('ada', 'student')])[0]}",
    ]
    found, axe = [], Axe()
    for url in urls:
        page.goto(url)
        page.evaluate(axe.axe_script)
        for scheme, width in (("light", 1366), ("dark", 360)):
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size({"width": width, "height": 740})
            faults = page.evaluate("axe.run({resultTypes: ['violations']}).then((all) => all.violations)")
            found += [
                (url, scheme, each["id"], each["nodes"][0]["html"])
                for each in faults
                if each["impact"] in ("serious", "critical")
            ]
            found += [(url, "too wide")] * (page.evaluate("document.documentElement.scrollWidth") > width)
        assert page.evaluate("window.ran") is None
    assert found == []


def click(page, name, role="button"):
    page.get_by_role(role, name=name).first.press("Enter")
    page.wait_for_selector("html:not(.busy)")


def upload(page, name, data):
    page.locator("[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("link", name=name).click()
    return Path(download.value.path())


def rows_of(file):
    return list(csv.DictReader(file.read_text("utf-8-sig").splitlines()))


def test_replacement_of_work_that_was_marked_by_hand_shows_both_numbers(page, teacher, course, grade_of):
    teacher.student("eve").follow("Mark it by hand").submit("Save", points="1").submit("Save", points="2")
    page.goto(url := teacher.student("eve").url)
    good = nbformat.writes(homework(course, None)).encode()
    upload(page, "cut again.ipynb", good[:200])
    click(page, "Upload and grade")
    expect(page.locator("#failure")).to_contain_text("cut again.ipynb")
    upload(page, "second try.ipynb", good)
    click(page, "Upload and grade")
    expect(page.locator("h1")).to_have_text("Grading is done")
    page.goto(url)
    expect(page.get_by_role("button", name="Accept as graded")).to_have_count(0)
    expect(page.locator("#contested button")).to_have_text(
        ["Use the grader's scores: 6 in all", "Keep the marks: 3 in all"]
    )
    click(page, "Keep the marks")
    assert grade_of("eve").score == 3
    page.goto(url)
    click(page, "Take that back")
    assert grade_of("eve").score is None
    click(page, "Use the grader's scores")
    assert grade_of("eve").score == 6


def test_replacement_of_work_from_an_lms_shows_its_own_name(page, teacher, course, tmp_path):
    good = nbformat.writes(homework(course, None)).encode()
    with ZipFile(download := tmp_path / "download.zip", "w") as archive:
        archive.writestr("samplehal_4417_9001_first.ipynb", good[:200])
    grade_class(course, "hw", download, jobs=1)
    page.goto(url := teacher.student("4417").url)
    upload(page, "second try.ipynb", good)
    click(page, "Upload and grade")
    expect(page.locator("h1")).to_have_text("Grading is done")
    page.goto(url)
    assert "Uploaded as second try.ipynb" in page.locator("#hand-ins + ul li").last.inner_text()


def test_settled_review_can_be_taken_back_and_an_override_dropped(page, teacher, grade_of):
    teacher.answer("dee", "test_square").submit("Save", points="1", alike=None)
    page.goto(url := teacher.student("dee").url)
    press(page, "a")
    assert grade_of("dee").status == "needs_marking"
    page.goto(url)
    click(page, "Take that back")
    click(page, "Drop the override")
    score = grade_of("dee").scores["hw", "test_square"]
    assert grade_of("dee").status == "needs_review" and score.mark is None and score.points == score.auto


def test_decimal_is_saved_as_typed_after_a_refusal_and_outside_the_box(page, teacher, why):
    page.goto(teacher.answer("cy").url)
    press(page, "p", "9", "Enter")
    expect(page.locator("#mark [role=alert]")).to_contain_text("Not saved.")
    press(page, *"0.5", "Enter")
    assert why("cy").points == 0.5
    page.goto(teacher.answer("dee").url)
    press(page, *"1.5", "Enter")
    assert (why("dee").points, why("dee").items) == (1.5, ())


def test_double_click_on_revoke_revokes_one_marker(page, desk):
    desk.links.issue([Holder(f"Sample {letter}", "marker") for letter in "ABC"])
    page.goto("/links")
    click(page, "Revoke")  # From now on the page has a message above the list, so the rows stay in place.
    page.get_by_role("button", name="Revoke").first.hover()
    page.mouse.down()
    page.mouse.up()
    expect(page.get_by_role("button", name="Revoke")).to_have_count(1)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.wait_for_selector("html:not(.busy)")
    assert [holder.name for holder in desk.links.holders() if holder.role == "marker"] == ["Sample C"]


def test_deduction_starts_from_the_tests_score_and_the_rubric_leads_back_to_the_student(
    page, teacher, grade_of
):
    page.goto(teacher.student("bob").follow("test_square").url)
    press(page, "r")
    page.get_by_label("Points of item 1").fill("-0.5")
    page.get_by_label("Text of item 1").fill("Untidy.")
    page.wait_for_load_state()  # The fields are there before the script is.
    click(page, "Save the rubric")
    expect(page.locator("#whose")).to_have_text("bob")
    press(page, "1")
    expect(page.locator("#total")).to_have_text("0")
    press(page, "Enter")
    page.goto(teacher.answer("fay", "test_square").url)
    press(page, "1", "Enter")
    assert [grade_of(student).scores["hw", "test_square"].points for student in ("bob", "fay")] == [0, 5.5]


def test_one_click_keeps_all_marks_of_a_reworded_question(page, teacher, course, grade_of):
    for student in ("ada", "cy"):
        teacher.answer(student).submit("Save", item=[1])
    file = course.source("hw") / "hw.ipynb"
    file.write_text(file.read_text().replace("never negative", "never below zero"))
    grade_class(course, "hw", jobs=1)
    assert grade_of("ada").score is None
    page.goto("/a/hw/")
    click(page, "Keep all marks")
    assert [grade_of(student).score for student in ("ada", "bob", "cy")] == [8, 2, 2]


def test_lms_file_asks_for_its_column_keeps_edits_and_each_tab_gets_its_own(page, teacher):
    def make(tab, most, ada):
        header = f"Username,Week one Points Grade <Numeric MaxPoints:{most}>,End-of-Line Indicator"
        tab.goto("/a/hw/")
        tab.get_by_text("Grades for your LMS").click()
        tab.locator("[name=lms]").select_option("brightspace")
        upload(tab, "sheet.csv", f"{header}\n#ada,{ada},#\n#cy,3,#\n#fay,,#\n#gus,,#\n".encode())
        click(tab, "Make the file")

    teacher.answer("ada").submit("Save", item=[1, 2])
    make(page, 10, 4)
    page.get_by_label("Week one").press("Space")
    click(page, "Use this column")
    expect(page.locator("li", has_text="cy")).to_contain_text("keeps 3")
    expect(page.locator("li", has_text="gus")).to_contain_text("Sample")
    assert "--" not in page.locator("main").inner_text()
    page.get_by_label("Count 4 for the term").press("Space")
    click(page, "Make the file with these choices")
    assert re.search(r"\nada,[^\n]*,4,4,10,", page.request.get("/term/totals.csv").text())
    make(page, 10, 4)
    expect(page.get_by_label("Count 4 for the term")).to_be_checked()
    page.get_by_label("Count 4 for the term").press("Space")
    click(page, "Make the file with these choices")
    assert re.search(r"\nada,[^\n]*,,,10,", page.request.get("/term/totals.csv").text())
    (shown := page.context.new_page()).goto(teacher.student("ada").url)
    expect(shown.locator(".notice")).to_contain_text("The LMS holds 4")
    page.get_by_label("Replace 4 with 9").press("Space")
    click(page, "Make the file with these choices")
    make(other := page.context.new_page(), 20, "")
    assert (
        "ada,9," in downloaded(page, "Download").read_text()
        and "ada,18," in downloaded(other, "Download").read_text()
    )

    page.goto("/a/hw/")
    page.get_by_text("Grades for your LMS").click()
    page.locator("[name=lms]").select_option("brightspace")
    upload(
        page,
        "sheet.csv",
        b"Username,Week one Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\n#cy,,#\n",
    )
    click(page, "Make the file")
    expect(page.locator("h1")).to_have_text("There is no grade to upload")


def test_overview_csv_and_zip_count_the_same_students(page, teacher):
    teacher.answer("ada").submit("Save", item=[1])
    page.goto("/a/hw/")
    expect(page.locator(".figures")).to_contain_text("3 final grades")
    scored = {row["student"] for row in rows_of(downloaded(page, "Grades (CSV)")) if row["score"]}
    click(page, "Feedback (zip)")
    expect(page.locator("main")).to_contain_text("Students in it: 3.")
    assert {name.split("/")[0] for name in ZipFile(downloaded(page, "Download")).namelist()} == scored


def test_identical_essays_are_shown_as_such_and_usual_code_is_not_highlighted(page, course):
    essay = "A product of two numbers with equal signs is positive, " * 4 + "and zero times zero is zero."
    add_students(course, "hw", "ada", dict.fromkeys(("hal", "ivy", "jo"), essay))
    page.goto("/a/hw/similar")
    pairs = page.locator("ol.rows li", has_text="the same 46 words")
    expect(pairs).to_have_count(3)
    expect(pairs.locator(".chip")).to_have_count(0)
    pairs.first.get_by_role("link").click()
    expect(page.locator("mark")).to_have_text([essay, essay])


def test_an_option_that_two_students_chose_is_not_highlighted(page, course, tmp_path):
    essay = "Two equal signs cancel, so that the product of a number with itself cannot fall below zero. " * 3
    work = homework(course, essay)
    next(cell for cell in work.cells if "def square" in cell.source).source = 'pick = "C"'
    for student in "hal", "ivy":
        (tmp_path / "class" / student).mkdir(parents=True)
        nbformat.write(work, tmp_path / "class" / student / "hw.ipynb")
    grade_class(course, "hw", tmp_path / "class", jobs=1)
    page.goto("/a/hw/similar")
    page.get_by_role("link", name="hal and ivy").click()
    expect(page.locator("mark")).to_have_text([essay.strip()] * 2)


def test_term_finds_a_name_without_accents_in_any_order_and_leads_to_the_student(page, course):
    write_class_list(course, [("ada", "Sørensen-Núñez, Ádá", "A"), ("gus", "Gus Sample", "A")])
    set_due(course, "hw", datetime(2001, 1, 1))
    page.goto("/term")
    page.get_by_label("Find").fill("ada nunez sorensen")
    shown = page.locator("tr[data-is]:visible")
    expect(shown).to_have_count(1)
    shown.get_by_role("link", name="withheld").click()
    expect(page.locator("#hand-ins")).to_be_visible()
    page.goto("/term")
    page.get_by_label("Find").fill("gus")
    shown.get_by_role("link", name="Gus").click()
    expect(page.locator("h1")).to_contain_text("Gus Sample")

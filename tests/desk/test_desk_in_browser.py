"""The desk in real Chromium."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server

from benchmarks.desk.classes import add_students
from benchmarks.desk.sitting import PATIENCE_MS, expected_scores, mark_together, sample_answers
from grader.pages.class_report import write_report
from grader.pages.similarity import Pair, Passage
from grader.record.facts import Drop
from grader.record.opening import open_book

WHY = "/a/hw/questions/hw/why"


@pytest.fixture
def page(app, desk, chromium):
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(
            base_url=f"http://127.0.0.1:{server.port}"
        )
        page.set_default_timeout(PATIENCE_MS)
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(f"/?key={desk.links.teacher.key}")
        yield page
    server.shutdown()
    assert errors == []


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        page.wait_for_selector("html:not(.busy)")


def test_two_markers_a_changed_rubric_and_a_killed_server(course, chromium):
    answers = sample_answers(12)
    add_students(course, "hw", "ada", answers)
    with open_book(course, "hw") as book:
        for student in ("ada", "bob", "cy", "dee", "eve", "fay", "gus"):
            book.record.add(Drop(student=student))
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


def test_every_page_passes_axe_and_fits_a_phone(page, teacher, course, monkeypatch):
    passage = Passage("square", True, ("a\nb", "a\nc"), (frozenset({0}), frozenset({0})))
    pair = Pair(("ada", "bob"), 1, ("Both have `a`.",), (passage,))
    monkeypatch.setattr("grader.desk.views.similar.pairs_among", lambda *_: [pair])
    answer = teacher.answer("ada")
    answer.submit("Save", item=[1], comment="Good.")
    urls = [
        *("/", "/markers", "/a/hw/", "/a/hw/review", "/a/hw/similar", f"{WHY}/", f"{WHY}/rubric", answer.url),
        *(teacher.student(each).url for each in ("dee", "eve")),
        teacher.answer("bob", "test_square").url,
        teacher.get("/a/hw/similar").follow("ada and bob").url,
        answer.follow("Notebook").url,
        write_report(course, "hw").as_uri(),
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

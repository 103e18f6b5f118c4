"""The desk against its targets: `python -m benchmarks.desk [sitting] [scale] [overview]`."""

import shutil
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import nbformat
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.desk.overview import time_overview
from grader.course.folder import Course
from grader.files import scratch_folder
from grader.jobs.grade import grade_class
from grader.nbgrader_io.export_folders import refresh
from grader.nbgrader_io.opening import open_assignment
from tests.desk.classes import add_students, homework, tiny_course
from tests.desk.sitting import PATIENCE_MS, Server, expected_scores, mark_together, sample_answers

CLASS, LARGE_CLASS = 300, 3_000
NOISE = 1.15  # Two medians of the same thing differ by up to this factor.
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome") or ""

# From the key to the first frame that shows the next answer, by the browser's clock.
_NEXT_ANSWER = """() => { window.took = new Promise((done) => {
  const old = document.querySelector("#sheet");
  addEventListener("keydown", (event) => new MutationObserver((_, observer) => {
    if (old.isConnected) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - event.timeStamp)));
  }).observe(document.body, {childList: true, subtree: true}), {once: true, capture: true});
}) }"""


def sitting() -> bool:
    answers = sample_answers(CLASS)
    with scratch_folder() as folder:
        course = _tiny_class(folder, answers)
        start = time.perf_counter()
        outcome = mark_together(course, answers, CHROMIUM)
    wrong = [each for each, score in expected_scores(answers).items() if outcome.exported.get(each) != score]
    shares = " and ".join(str(len(each)) for each in outcome.marked.values())
    print(
        f"Two markers, {CLASS} students: {shares} saves in {time.perf_counter() - start:.0f} s, "
        f"{outcome.failed_saves} failed in plain sight, {len(outcome.marked_twice)} answers marked twice, "
        f"{len(wrong)} exported scores wrong"
    )
    return not wrong and not outcome.marked_twice


def scale() -> bool:
    with scratch_folder() as folder:
        small, large = (
            _tiny_class(folder / str(size), sample_answers(size)) for size in (CLASS, LARGE_CLASS)
        )
        with Server(small) as one, Server(large) as other, sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=CHROMIUM)
            pages = [_first_answer(browser, each, "hw") for each in (one, other)]
            rounds = [[_next_answer(page) for page in pages] for _ in range(60)]
    few, many = map(statistics.median, zip(*rounds, strict=True))
    print(f"Next answer: {few:.0f} ms of {CLASS}, {many:.0f} ms of {LARGE_CLASS:,}, ratio {many / few:.2f}")
    return many / few <= NOISE


def overview() -> bool:
    """It has no target."""
    for size in (CLASS, LARGE_CLASS):
        with scratch_folder() as folder:
            course = _tiny_class(folder, sample_answers(size))
            with open_assignment(course, "hw") as record:
                refresh(record)  # The overview looks through the folders that grading leaves.
            took, waited = time_overview(course, "hw")
        print(f"Overview of {size:,}: {took:.2f} s, and a marker waits at most {waited:.2f} s")
    return True


def _tiny_class(folder: Path, answers: dict[str, str]) -> Course:
    course, (first, *rest) = tiny_course(folder), answers
    course.submitted(first, "hw").mkdir(parents=True)
    nbformat.write(homework(course, answers[first]), course.submitted(first, "hw") / "hw.ipynb")
    grade_class(course, "hw", jobs=1)
    add_students(course, "hw", first, {student: answers[student] for student in rest})
    return course


def _page(browser: Browser, server: Server) -> Page:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(PATIENCE_MS)
    page.goto(server.link)
    return page


def _first_answer(browser: Browser, desk: Server, assignment: str) -> Page:
    page = _page(browser, desk)
    page.get_by_role("link", name=assignment).click()
    page.locator("a.primary").click()
    page.wait_for_url("**/answers/*")
    return page


def _next_answer(page: Page) -> float:
    """With the saving of a mark."""
    page.keyboard.press("1")
    page.evaluate(_NEXT_ANSWER)
    page.keyboard.press("Enter")
    took = page.evaluate("window.took")
    assert page.locator(".said").inner_text().startswith("Saved")
    return took


if __name__ == "__main__":
    parts: dict[str, Callable[[], bool]] = {each.__name__: each for each in (sitting, scale, overview)}
    met = [parts[name]() for name in sys.argv[1:] or parts]
    sys.exit(not all(met))

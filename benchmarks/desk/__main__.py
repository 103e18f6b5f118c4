"""The desk against its targets: `python -m benchmarks.desk [sitting] [formgrader] [scale] [overview]`."""

import shutil
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import nbformat
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.desk.classes import add_students, homework, tiny_course
from benchmarks.desk.overview import time_overview
from benchmarks.desk.sitting import PATIENCE_MS, Server, expected_scores, mark_together, sample_answers
from benchmarks.harness import FIRST, sample_works, scratch_course, submit
from grader.course.folder import Course
from grader.files import scratch_folder
from grader.jobs.grade import grade_class
from grader.notebook.cells import grading
from grader.record.folders import refresh
from grader.record.opening import open_book

CLASS, LARGE_CLASS = 300, 3_000
LEAST_RATIO = 20
NOISE = 1.15  # Two medians of the same thing differ by up to this factor.
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome") or ""
_IN_FORMGRADER = 5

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


def formgrader() -> bool:
    """On chapter 01. The two take turns, so that a busy machine slows both."""
    with scratch_course(FIRST) as course:
        answers = [rf"Sample {number}: the floor is $\sigma^2/2$." for number in range(CLASS)]
        for number, work in enumerate(sample_works(course, FIRST, _IN_FORMGRADER + 1)):
            written = next(
                cell for cell in work.cells if grading(cell).get("grade") and grading(cell)["solution"]
            )
            written.source = answers.pop()
            submit(course, FIRST, number, work)
        grade_class(course, FIRST)
        add_students(course, FIRST, "sample0000", {f"more{n}": text for n, text in enumerate(answers)})
        with Server(course) as desk, Server(course, "formgrader") as stock, sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=CHROMIUM)
            ours, theirs = _first_answer(browser, desk, FIRST), _first_submission(browser, stock, course)
            rounds = [
                (_next_submission(theirs), [_next_answer(ours) for _ in range(10)])
                for _ in range(_IN_FORMGRADER)
            ]
    slow = statistics.median(each for each, _ in rounds)
    quick = statistics.median(each for _, some in rounds for each in some)
    print(f"Next answer: Formgrader {slow:.0f} ms, the desk {quick:.0f} ms, ratio {slow / quick:.1f}")
    return slow / quick >= LEAST_RATIO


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
            with open_book(course, "hw") as book:
                refresh(book)  # The overview looks through the folders that grading leaves.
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


def _first_submission(browser: Browser, stock: Server, course: Course) -> Page:
    page = _page(browser, stock)
    with course.gradebook() as gradebook:
        first = min(
            gradebook.find_submission_notebook(FIRST, FIRST, f"sample{n:04}").id
            for n in range(_IN_FORMGRADER + 1)
        )
    page.goto(f"{stock.link.partition('/gradebook')[0]}/submissions/{first}/?index=0")
    _when_typeset(page)
    return page


def _next_submission(page: Page) -> float:
    """With no mark to save, and not scrolled to the answer."""
    with page.expect_navigation():
        page.locator("li.next a").click()
    return _when_typeset(page)


def _when_typeset(page: Page) -> float:
    """The time since the navigation began, once the score boxes work and the formulas are drawn."""
    page.wait_for_function("window.formgrader?.grades?.loaded && document.querySelector('.MathJax')")
    return page.evaluate("new Promise((done) => MathJax.Hub.Queue(() => done(performance.now())))")


if __name__ == "__main__":
    parts: dict[str, Callable[[], bool]] = {
        each.__name__: each for each in (sitting, formgrader, scale, overview)
    }
    met = [parts[name]() for name in sys.argv[1:] or parts]
    sys.exit(not all(met))

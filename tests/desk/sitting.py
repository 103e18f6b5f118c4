"""Two markers mark one class by keyboard, through a change of the rubric and a killed server.

What each student should get is worked out here from the text of their answer, with none of the desk's code.
"""

import asyncio
import csv
import random
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from playwright.async_api import Browser, Page, async_playwright, expect

from grader.course.folder import Course
from tests.desk.classes import ITEMS, TEST_POINTS

PATIENCE_MS = 60_000
CHANGED = {**ITEMS, "signs": 1.5}  # The rubric after the change.


class Server:
    """`grader mark`, on a free port at first and on the same one after a restart."""

    def __init__(self, course: Course) -> None:
        self._root = course.root
        self._port = ["--port", "0"]
        self.start()

    def start(self) -> None:
        command = [str(Path(sys.executable).parent / "grader"), "mark", "--no-browser", *self._port]
        self._process = subprocess.Popen(command, cwd=self._root, stdout=subprocess.PIPE, text=True)
        assert self._process.stdout
        self.link = self._process.stdout.readline().split()[-1]
        self._port = ["--port", self.link.split("/")[2].rpartition(":")[2]]

    def kill(self) -> None:
        self._process.kill()
        self._process.communicate()

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()


@dataclass
class Outcome:
    marked: dict[str, list[str]] = field(default_factory=dict)  # By each marker, the answers that they saved.
    failed_saves: int = 0
    exported: dict[str, float] = field(default_factory=dict)

    @property
    def count(self) -> int:
        return sum(map(len, self.marked.values()))

    @property
    def marked_twice(self) -> list[str]:
        saved = Counter(text for texts in self.marked.values() for text in texts)
        return [text for text, count in saved.items() if count > 1]


def sample_answers(count: int) -> dict[str, str]:
    """Each names the rubric items that it deserves. One in ten repeats the one before it."""
    rng, answers, text = random.Random(0), {}, ""
    for number in range(count):
        if number % 10 != 9:
            text = f"Sample {number} covers: {' '.join(item for item in ITEMS if rng.random() < 0.6)}".strip()
        answers[f"sample{number:04}"] = text
    return answers


def expected_scores(answers: dict[str, str]) -> dict[str, float]:
    return {
        student: TEST_POINTS + sum(points for item, points in CHANGED.items() if item in text)
        for student, text in answers.items()
    }


def mark_together(course: Course, answers: dict[str, str], chromium: str) -> Outcome:
    async def run() -> Outcome:
        async with async_playwright() as playwright:
            browser = await playwright.chromium.launch(executable_path=chromium)
            return await _Sitting(server, len(set(answers.values()))).run(browser)

    with Server(course) as server:
        return asyncio.run(run())


class _Sitting:
    def __init__(self, server: Server, distinct: int) -> None:
        self._server, self._distinct, self._outcome = server, distinct, Outcome()
        self._is_up, self._is_changed, self._was_killed = asyncio.Event(), False, False
        self._one_upset = asyncio.Lock()  # The server is not killed in the middle of the rubric's change.

    async def run(self, browser: Browser) -> Outcome:
        teacher, assistant = [await (await browser.new_context()).new_page() for _ in range(2)]
        for page in (teacher, assistant):
            page.set_default_timeout(PATIENCE_MS)
        await teacher.goto(self._server.link)
        await teacher.get_by_role("link", name="Links").press("Enter")
        await teacher.get_by_label("A new marker's name").fill("Sample Assistant")
        await teacher.keyboard.press("Enter")
        await assistant.goto(await teacher.get_by_label("The link of Sample Assistant").input_value())
        await teacher.goto(self._server.link)
        self._is_up.set()
        await asyncio.gather(self._mark(teacher, "teacher"), self._mark(assistant, "assistant"))
        await teacher.keyboard.press("o")
        async with teacher.expect_download() as download:
            await teacher.get_by_role("link", name="Grades (CSV)").press("Enter")
        with (await (await download.value).path()).open(encoding="utf-8-sig") as file:
            self._outcome.exported = {
                row["student"]: float(row["score"] or "nan") for row in csv.DictReader(file)
            }
        return self._outcome

    async def _mark(self, page: Page, marker: str) -> None:
        saved = self._outcome.marked.setdefault(marker, [])
        await page.get_by_role("link", name="hw").press("Enter")
        await page.locator("a.primary").press("Enter")
        await page.wait_for_url("**/answers/*")
        while text := await page.evaluate("document.querySelector('#answer')?.innerText.trim()"):
            for key in [str(place) for place, item in enumerate(ITEMS, 1) if item in text] or ["0"]:
                await page.keyboard.press(key)
            if not self._is_changed and self._outcome.count >= self._distinct / 2:
                self._is_changed = True
                async with self._one_upset:
                    await self._change_rubric(page)
            elif not self._was_killed and self._outcome.count >= self._distinct * 2 / 3:
                self._was_killed = True
                async with self._one_upset:
                    await self._kill(page)
            while not await self._save(page):
                await self._is_up.wait()
            saved.append(text)

    async def _save(self, page: Page) -> bool:
        await page.keyboard.press("Enter")
        await page.wait_for_selector("html:not(.busy)")
        if await page.locator("[data-refused]").count():
            raise AssertionError(await page.locator("[data-refused] [role=alert]").inner_text())
        has_failed = await page.locator("#failure").is_visible()
        self._outcome.failed_saves += has_failed
        return not has_failed

    async def _change_rubric(self, page: Page) -> None:
        """In the middle of an answer, whose ticks must still be there afterwards."""
        await page.keyboard.press("r")
        await expect(page.get_by_label("Points of item 1")).to_be_focused(timeout=PATIENCE_MS)
        await page.wait_for_load_state()
        await page.keyboard.press("Control+a")
        await page.keyboard.type(f"{CHANGED['signs']}".replace(".", ","))
        await page.keyboard.press("Enter")
        await page.wait_for_selector("html:not(.busy) #mark")

    async def _kill(self, page: Page) -> None:
        """With ticks that are not saved, and whatever the other marker is doing."""
        self._is_up.clear()
        self._server.kill()
        assert not await self._save(page)
        await asyncio.to_thread(self._server.start)
        self._is_up.set()
        await page.reload()

"""What the overview costs, and how long it keeps a marker waiting. Both are processor time."""

import time
from concurrent.futures import ThreadPoolExecutor

from grader.course.folder import Course
from grader.desk.app import create_app
from grader.desk.state import Desk
from grader.nbgrader_io.opening import open_record


def time_overview(course: Course, assignment: str) -> tuple[float, float]:
    """The page's seconds, and the longest that a request which needs the record waited meanwhile."""
    with open_record(course) as record, ThreadPoolExecutor(1) as pool:
        desk = Desk(record)
        client = create_app(desk).test_client()
        client.get(f"/?key={desk.links.issue([desk.links.teacher])[0]}")

        def load() -> float:
            start = time.thread_time()
            assert client.get(f"/a/{assignment}/").status_code == 200
            return time.thread_time() - start

        load()  # The first compiles the templates and reads the class.
        loading, waits = pool.submit(load), [0.0]
        while not loading.done():
            start = time.process_time()
            with desk.open(assignment):
                waits.append(time.process_time() - start)
            time.sleep(0.02)
        return loading.result(), max(waits)

"""nbgrader's Formgrader for one course, on loopback, with maths that needs no network."""

import html
import json
import os
from collections.abc import Callable
from importlib.resources import files
from typing import Any

from jinja2 import DictLoader
from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join
from nbformat import NotebookNode, v4
from nbgrader.server_extensions.formgrader.base import BaseApiHandler
from nbgrader.utils import is_grade, is_solution, is_task
from tornado.web import StaticFileHandler, authenticated
from traitlets.config import Config

from grader.course.folder import Course
from grader.errors import UsageError
from grader.notebook.sanitise import sanitise
from grader.record.assignment import AssignmentRecord
from grader.record.grades import StudentGrade
from grader.record.opening import handed_in, open_record

_MATHJAX_URL = "/grader/mathjax"
# In place of nbconvert's macro, which names a CDN. `Safe` keeps a formula from linking or styling.
_MATHJAX_MACRO = r"""
{%- macro mathjax(url="") -%}
<meta http-equiv="Content-Security-Policy" content="default-src 'self' 'unsafe-inline' 'unsafe-eval';
  img-src 'self' data:; font-src 'self' about:">
<style>.anchor-link { display: none; } .score { scroll-margin-top: 40vh; }</style>
<script type="text/x-mathjax-config">
MathJax.Hub.Config({
  tex2jax: {
    inlineMath: [["$", "$"], ["\\(", "\\)"]],
    displayMath: [["$$", "$$"], ["\\[", "\\]"]],
    processEscapes: true
  },
  "HTML-CSS": {availableFonts: [], imageFont: null, preferredFont: null, webFont: "STIX-Web"},
  Safe: {allow: {URLs: "none", classes: "none", cssIDs: "none", styles: "none", require: "none"}},
  "fast-preview": {disabled: true},
  showMathMenu: false,
  messageStyle: "none"
});
</script>
<script src="MATHJAX_URL/MathJax.js?config=TeX-AMS-MML_HTMLorMML-full,Safe"></script>
{%- endmacro %}
"""
# Formgrader has no setting that removes a button, so these routes of its own get another answer.
_DISARMED = {
    "submission/[^/]+/[^/]+/autograde": "Run `grader grade`. This button would run the notebook outside the "
    "sandbox, without repairs and without naming the mistakes.",
    "assignment/[^/]+(?:/[^/]+)?/generate_feedback": "Run `grader feedback`. This button would write "
    "pages that show the hidden tests.",
}


class _Disarmed(BaseApiHandler):
    def initialize(self, advice: str) -> None:
        self._advice = advice

    @authenticated
    def post(self) -> None:
        self.write(json.dumps({"success": False, "log": "Nothing was changed.", "error": self._advice}))


def serve_formgrader(
    course: Course, port: int | None, browser: bool, on_ready: Callable[[str], None]
) -> None:
    """Tells `on_ready` the address, with its token, and serves until Ctrl+C."""
    os.chdir(course.root)  # Formgrader reads nbgrader_config.py from the working directory at each request.
    settings = {
        "ip": "127.0.0.1",
        "root_dir": str(course.root),
        "default_url": "/formgrader/gradebook",
        "open_browser": browser,
        "allow_root": True,
        "answer_yes": True,
        "log_level": "ERROR",
        "jpserver_extensions": {"nbgrader.server_extensions.formgrader": True, "nbclassic": False},
        **({} if port is None else {"port": port, "port_retries": 0}),
    }
    server = ServerApp.instance(config=Config(ServerApp=settings, Application={"log_level": "ERROR"}))
    try:
        server.initialize(argv=[])
    except SystemExit as error:
        raise UsageError(
            "Jupyter could not start. If the port is taken, name another with --port."
        ) from error
    if "nbgrader_exporter" not in server.web_app.settings:
        raise UsageError("Jupyter could not load Formgrader. `grader doctor` checks the installation.")
    _adapt(server, course)
    token = server.identity_provider.token
    address = url_path_join(server.connection_url, "formgrader/gradebook") + f"?token={token}" * bool(token)
    server.io_loop.add_callback(on_ready, address)
    try:
        server.start()
    finally:
        _notice_marks(course)


def _notice_marks(course: Course) -> None:
    """They become facts, and so get into a snapshot."""
    with open_record(course) as record:
        for assignment in handed_in(record):
            AssignmentRecord(record, assignment).standings()


def _adapt(server: ServerApp, course: Course) -> None:
    mathjax = url_path_join(server.base_url, _MATHJAX_URL)
    folder = files("nbclassic") / "static" / "components" / "MathJax"
    server.web_app.add_handlers(".*$", [(f"{mathjax}/(.*)", StaticFileHandler, {"path": str(folder)})])
    api = url_path_join(server.base_url, "formgrader/api")
    disarmed = [(f"{api}/{route}", _Disarmed, {"advice": advice}) for route, advice in _DISARMED.items()]
    server.web_app.add_handlers(".*$", disarmed)
    rules = server.web_app.default_router.rules
    rules.insert(0, rules.pop(-2))  # Tornado puts new routes last but one, where Formgrader's would win.
    exporter = server.web_app.settings["nbgrader_exporter"]
    exporter.extra_loaders = [DictLoader({"mathjax.html.j2": _MATHJAX_MACRO.replace("MATHJAX_URL", mathjax)})]

    def for_marker(notebook: NotebookNode, resources: dict[str, Any]) -> tuple[NotebookNode, dict[str, Any]]:
        with open_record(course) as record:
            result = AssignmentRecord(record, resources["assignment_id"]).standing(resources["student"])
        notebook.cells.insert(0, v4.new_markdown_cell(f"<div>{_notes(result)}{_shortcuts(notebook)}</div>"))
        return sanitise(notebook), resources  # Again, since stock nbgrader may have done the grading.

    exporter.register_preprocessor(for_marker, enabled=True)


def _notes(result: StudentGrade | None) -> str:
    # Of unreadable work, the notebook itself says why.
    if not result or not (result.notes or result.reasons) or result.status == "unreadable":
        return ""
    title = "Why this was flagged (Ctrl+Shift+F toggles the flag)" if result.reasons else "Notes on this file"
    notes = dict.fromkeys([each.text for each in result.reasons] + [each.text for each in result.notes])
    items = "".join(f"<li>{html.escape(' '.join(note.split()))}</li>" for note in notes)
    return f"<p><b>{title}</b></p><ul>{items}</ul>"


def _shortcuts(notebook: NotebookNode) -> str:
    """A chapter is long, and the marker wants one or two cells of it."""
    by_hand = [cell for cell in notebook.cells if is_task(cell) or (is_grade(cell) and is_solution(cell))]
    names = [html.escape(cell.metadata.nbgrader.grade_id) for cell in by_hand]
    links = ", ".join(f'<a href="#{name}">{name}</a>' for name in names)
    return f"<p><b>Marked by hand:</b> {links}</p>" if links else ""

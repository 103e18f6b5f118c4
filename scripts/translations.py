"""Brings the Chinese catalogues up to date with the English, and lists what a translator has to do.

python -m scripts.translations [CHAPTER...]
"""

import ast
import re
import string
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.extract import extract
from babel.messages.pofile import read_po, write_po

from grader.course.editions import sentences_in
from grader.course.folder import Course, open_course
from grader.course.gate.markers import marker_in
from grader.course.release import load_source
from grader.layout import SAMPLES_FILE, catalogue_name
from grader.notebook.translation import POINTS, pieces_of

LANGUAGE = "zh"
ROOT = Path(__file__).parents[1]
HARNESS = "grader"

# What these say at once is for a learner. A message that is stored may come from anywhere.
_FOR_LEARNERS = (
    *("checks/*", "student/*", "engine/*", "notebook/*", "datasets/*", "full_width.py", "cli/learner.py"),
    *("pages/feedback.py", "pages/outline.py", "pages/verdicts.py", "pages/rendering.py", "pages/maths.py"),
    *("jobs/site.py", "jobs/bundle.py", "course/banner.py", "course/gate/screening.py", "record/lateness.py"),
    *("desk/views/learner.py", "desk/uploads.py", "desk/throttle.py", "desk/access.py", "desk/app.py"),
    *("desk/regrades.py", "desk/hub.py", "desk/public.py", "runner/transcript.py", "jobs/gradescope_*.py"),
)
_PAGES = (
    *("pages/templates/feedback.html", "pages/templates/page.html", "pages/templates/verdicts.html"),
    *("pages/templates/site_*.html", "desk/templates/learner*.html", "desk/templates/outside.html"),
)
_DOCUMENTS = (
    "student/start.md",
    *(f"jobs/handouts/students/{name}" for name in ("README.md", "environment.yml")),
)
_FORMULA = re.compile(r"\$\$.+?\$\$|\$[^$]+\$", re.DOTALL)
_WORDS_IN_FORMULA = re.compile(r"\\text(?:rm|bf)?\{[^{}]*\}|[\s.,;。，；]")
_CODE = re.compile(r"`([^`\n]+)`")
_MARKUP = re.compile(
    rf"</?(?:details|summary|span|sub|sup|br)\b[^>]*>|{POINTS}|\]\([^)]+\)|^#+ |\{{\{{.*?\}}\}}", re.M
)
_PERCENT = re.compile(r"%\(\w+\)[sd]")


def file_of(part: str) -> Path:
    return ROOT / ("grader" if part == HARNESS else f"solutions/{part}") / catalogue_name(LANGUAGE)


def template(course: Course, part: str) -> Catalog:
    """All that there is to translate, in the order in which it is read."""
    catalogue = Catalog(LANGUAGE)
    for context, text, place in _of_harness() if part == HARNESS else _of_chapter(course, part):
        catalogue.add(text, locations=[(place, 0)], context=context)
    return catalogue


def _of_chapter(course: Course, assignment: str) -> Iterator[tuple[str | None, str, str]]:
    source = load_source(course, assignment)
    for notebooks in source.solutions, source.notebooks:
        for name, notebook in notebooks.items():
            for cell in notebook.cells:
                yield from ((kind, text, f"{name}.ipynb") for kind, text in pieces_of(cell))
    for name, code in sorted({**source.files, **source.private_files, **source.references}.items()):
        if name.endswith(".py") and name != SAMPLES_FILE:
            yield from ((None, text, name) for text in sentences_in(code))


def _of_harness() -> Iterator[tuple[None, str | tuple[str, ...], str]]:
    package = ROOT / "grader"
    for file in sorted(package.rglob("*.py")):
        name = file.relative_to(package).as_posix()
        is_for_learners = any(re.fullmatch(pattern.replace("*", ".*"), name) for pattern in _FOR_LEARNERS)
        texts = list(_messages(file.read_bytes(), is_for_learners))
        if name.startswith("checks/"):  # A known mistake's words are plain strings, translated when shown.
            plurals = {form for text in texts if isinstance(text, tuple) for form in text}
            texts += [text for text in sentences_in(file.read_bytes()) if text not in plurals]
        yield from ((None, text, name) for text in texts)
    for file in sorted(page for pattern in _PAGES for page in package.glob(pattern)):
        with file.open("rb") as opened:
            options = {"trimmed": "true", "newstyle_gettext": "true", "silent": "false"}
            for _, text, _, _ in extract("jinja2.ext:babel_extract", opened, options=options):
                yield None, text, file.relative_to(package).as_posix()
    yield from ((None, (package / name).read_text("utf-8"), name) for name in _DOCUMENTS)


def _messages(code: bytes, is_for_learners: bool) -> Iterator[str | tuple[str, ...]]:
    calls = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda node: node.lineno):
        texts = [
            node.value for node in call.args if isinstance(node, ast.Constant) and isinstance(node.value, str)
        ]
        match ast.unparse(call.func), texts:
            case ("Message.of", [text, *_]) | ("Wording", [_, text]):
                yield text
            case "tr", [text] if is_for_learners:
                yield text
            case "trn", [one, many] if is_for_learners:
                yield one, many


def read(part: str) -> Catalog:
    if not file_of(part).exists():
        return Catalog(LANGUAGE, project="linear-nets-course", header_comment="# Model-written.", fuzzy=False)
    with file_of(part).open("rb") as opened:
        return read_po(opened)


def write(part: str, catalogue: Catalog) -> None:
    file_of(part).parent.mkdir(exist_ok=True)
    for entry in catalogue:
        entry.flags &= {"fuzzy"}  # Babel takes a formula's braces for places to fill in.
    with file_of(part).open("wb") as opened:
        write_po(opened, catalogue, width=0, include_lineno=False, ignore_obsolete=True)


def faults(catalogue: Catalog, wanted: Catalog) -> Iterator[str]:
    for english in filter(lambda entry: entry.id, wanted):
        entry = catalogue.get(english.id, english.context)
        if fault := fault_in(entry) if entry else "It is not translated.":
            yield f"{str(english.id)[:60]!r}: {fault}"
    for entry in catalogue:
        if entry.id and not wanted.get(entry.id, entry.context):
            yield f"{str(entry.id)[:60]!r}: The English is gone."


def fault_in(entry: Message) -> str:
    english = entry.id if isinstance(entry.id, str) else entry.id[-1]
    chinese = entry.string if isinstance(entry.string, str) else "".join(entry.string or ())
    if not chinese or entry.fuzzy:
        return "It is not translated." if not chinese else "The English has changed."
    try:
        ours, theirs = (Counter(_fixed_parts(text, entry.context)) for text in (english, chinese))
    except (SyntaxError, ValueError) as error:
        return f"It cannot be read: {error}"
    if ours.keys() != theirs.keys() or ours[POINTS] != theirs[POINTS]:
        return f"It lacks {sorted(ours - theirs)}, and adds {sorted(theirs - ours)}."
    return ""


def _fixed_parts(text: str, context: str | None) -> Iterator[str]:
    """What a translation must keep: formulas, code, markup and the places for values."""
    yield from (_WORDS_IN_FORMULA.sub("", formula) for formula in _FORMULA.findall(text))
    if context == "code" and text.startswith("#"):
        if ast.parse("\n".join(map(str.strip, text.splitlines()))).body:
            yield "a line that is no comment"
    elif context == "code":
        literal = ast.parse(f"({text})", mode="eval").body
        if not isinstance(literal, ast.JoinedStr) and not isinstance(getattr(literal, "value", None), str):
            yield "code that is no string"
        yield from (ast.unparse(node) for node in ast.walk(literal) if isinstance(node, ast.FormattedValue))
    else:
        yield from _CODE.findall(text)
        yield from _MARKUP.findall(text)
        yield from (str(marker) for marker in map(marker_in, text.splitlines()) if marker)
        if context is None:
            yield from _PERCENT.findall(text)
            yield from _places(text)


def _places(text: str) -> list[str]:
    try:
        fields = list(string.Formatter().parse(text))
    except ValueError:
        return ["a lone brace"]
    return [f"{{{name}:{form}}}" for _, name, form, _ in fields if name is not None]


def main() -> None:
    course, found = open_course(ROOT), []
    for part in sys.argv[1:] or [HARNESS, *course.assignments()]:
        catalogue, wanted = read(part), template(course, part)
        catalogue.update(wanted, update_creation_date=False)
        write(part, catalogue)
        found += [f"{part}: {fault}" for fault in faults(catalogue, wanted)]
    raise SystemExit("\n".join(found) or None)


if __name__ == "__main__":
    main()

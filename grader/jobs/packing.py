"""What goes into a bundle: this package, wheels of it, and the templates beside them."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hatchling.builders.wheel import WheelBuilder
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from grader.course.template import installed_chapters
from grader.files import scratch_folder, visible_files
from grader.layout import CONFIG_FILE, installed_course
from grader.messages import tr
from grader.runner.folder import lay_files

Files = dict[str, bytes]

_PACKAGE = Path(__file__).parents[1]
_BESIDE_THE_PACKAGE = ("pyproject.toml", CONFIG_FILE, "LICENSE", "README.md", "editions/0.1.zip")


def build_wheel(project: Mapping[str, bytes]) -> tuple[str, bytes]:
    """The file name and the bytes of a wheel of these files, among which is a `pyproject.toml`."""
    with scratch_folder() as scratch:
        lay_files(scratch, project)
        (built,) = map(Path, WheelBuilder(str(scratch)).build(versions=["standard"]))
        return built.name, built.read_bytes()


def package_wheel() -> tuple[str, bytes]:
    """A wheel of all this package as it is installed, with our course inside."""
    beside = {name: (installed_course() / name).read_bytes() for name in _BESIDE_THE_PACKAGE}
    return build_wheel({**within("grader", package()), **installed_chapters(), **beside})


def package() -> Files:
    """Our own code and data, without the course that a wheel carries inside it."""
    files = visible_files(_PACKAGE).items()
    return {name: file.read_bytes() for name, file in files if not name.startswith("course/template/")}


def project_settings() -> dict[str, Any]:
    return tomllib.loads((installed_course() / "pyproject.toml").read_text("utf-8"))


def templates(audience: str, **values: Any) -> Files:
    """The files of `handouts/<audience>`, filled in and in the reader's language. None of them is HTML."""
    loader = FileSystemLoader(Path(__file__).with_name("handouts") / audience)
    jinja = Environment(loader=loader, undefined=StrictUndefined, keep_trailing_newline=True)
    names = jinja.list_templates(filter_func=lambda name: not name.startswith("."))
    texts = {name: tr(loader.get_source(jinja, name)[0]) for name in names}
    return {name: jinja.from_string(text).render(values).encode() for name, text in texts.items()}


def within(folder: str, files: Mapping[str, bytes]) -> Files:
    return {f"{folder}/{name}": data for name, data in files.items()}

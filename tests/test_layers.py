import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "grader"
LAYERS = [
    *("cli", "desk", "jobs", "pages", "lms", "nbgrader_io", "record", "submissions", "course", "student"),
    *(
        "engine",
        "notebook",
        "runner",
        "checks",
        "datasets",
        "layout",
        "files",
        "full_width",
        "messages",
        "errors",
        "quick_imports",
    ),
]
MODULES = [file for file in PACKAGE.rglob("*.py") if file != PACKAGE / "__init__.py"]


def imports(file):
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{file} has a relative import"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def layer(file):
    return file.relative_to(PACKAGE).parts[0].removesuffix(".py")


def test_imports_point_down():
    upward = [
        (str(file), ".".join(name))
        for file in MODULES
        for name in imports(file)
        if name[0] == "grader" and LAYERS.index(name[1]) < LAYERS.index(layer(file))
    ]
    assert upward == []


@pytest.mark.parametrize("part", LAYERS[LAYERS.index("student") :][:6])
def test_the_lower_layers_do_without_nbgrader(part):
    used = {name[0] for file in MODULES if layer(file) == part for name in imports(file)}
    assert used and "nbgrader" not in used

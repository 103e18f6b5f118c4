"""Rewrites a `course_checks.py` that version 0.1 or 0.2 read, and leaves the rest of its text as it is."""

import ast
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

# Where a question's right answer may be given: by this keyword, or at this position.
_ANSWERS = {
    "ask_variable": ("value", 1),
    "ask_number": ("value", 1),
    "ask_choice": ("right", 2),
    "ask_choices": ("right", 2),
    "ask_function": ("reference", None),
    "ask_class": ("reference", None),
    "Exercise": ("reference", None),
}
_OUR_CHAPTERS = re.compile(r"grader\.(checks\.)?chapters\b")
_REST_OF_ITEM = re.compile(rb"[ \t]*,?[ \t]*")
_HEADING = '"""Right answers, moved here from course_checks.py. This file is never handed out."""\n\n'


class _Edit(NamedTuple):
    node: ast.expr | ast.stmt | ast.keyword | ast.alias
    text: str | None  # None takes it out, with its comma.


def modernised(source: str) -> str:
    """Without `points=`, which the test cell states, and with `EXERCISES =` in place of `CHAPTER =`."""
    source = _by_revising(source)
    tree, edits, ending = ast.parse(source), [], ""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and _called(node) in (*_ANSWERS, "revise", "replace"):
            edits += [_Edit(keyword, None) for keyword in node.keywords if keyword.arg == "points"]
    source = _edited(source, edits)
    tree, edits = ast.parse(source), []
    for node in tree.body:
        if (
            isinstance(node, ast.Assign)
            and "CHAPTER" in _bound(node)
            and isinstance(call := node.value, ast.Call)
        ):
            listed = [*call.args[1:], *(word.value for word in call.keywords if word.arg == "exercises")]
            has_both = any("EXERCISES" in _bound(other) for other in tree.body)
            ending = "\nEXERCISES = [*FIRST_EXERCISES, *EXERCISES]\n" if has_both else ""
            name = "FIRST_EXERCISES" if has_both else "EXERCISES"
            edits += [_Edit(node, f"{name} = {ast.get_source_segment(source, value)}") for value in listed]
        elif isinstance(node, ast.ImportFrom) and node.module == "grader.checks":
            unwanted = [alias for alias in node.names if alias.name == "Chapter"]
            if unwanted:
                kept = [alias for alias in node.names if alias not in unwanted]
                edits.append(_Edit(node, ast.unparse(ast.ImportFrom(node.module, kept, 0)) if kept else None))
    return _edited(source, edits) + ending


def _by_revising(source: str) -> str:
    """`replace(ours, ...)`, of an exercise imported from the package, becomes `revise("ours", ...)`."""
    tree, edits = ast.parse(source), []
    parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
    for node in tree.body:
        if not (isinstance(node, ast.ImportFrom) and _OUR_CHAPTERS.match(node.module or "")):
            continue
        names = {alias.asname or alias.name: alias.name for alias in node.names}
        changes = [_Edit(node, "from grader.checks import revise")]
        for use in (part for part in parents if isinstance(part, ast.Name) and part.id in names):
            quoted, parent = f'"{names[use.id]}"', parents[use]
            if isinstance(parent, ast.Call) and _called(parent) == "replace" and parent.args[0] is use:
                changes += [_Edit(parent.func, "revise"), _Edit(use, quoted)]
            elif isinstance(parent, ast.List):
                changes.append(_Edit(use, f"revise({quoted})"))
            else:
                break  # It is no exercise. Loading the file names this import.
        else:
            edits += changes
    return _edited(source, edits)


def without_answers(source: str, graded: Collection[str]) -> tuple[str, str]:
    """The file without the right answers to these questions, and a `reference.py` that has them, if any."""
    tree, edits, answers = ast.parse(source), [], {}
    for call in _outer_calls(tree):
        keyword, position = _ANSWERS[_called(call)]
        named = {word.arg: word for word in call.keywords}
        name = getattr(
            call.args[0] if call.args else getattr(named.get("name"), "value", None), "value", None
        )
        if name in graded and keyword in named:
            answers[name] = named[keyword].value
            edits.append(_Edit(named[keyword], None))
        elif name in graded and position and len(call.args) > position:
            answers[name] = call.args[position]
            edits.append(_Edit(call.args[position], "None"))
    answers = {name: answer for name, answer in answers.items() if ast.unparse(answer) != "None"}
    needed = _needed(tree, {name for answer in answers.values() for name in _read(answer)})
    # An answer that builds on a question cannot be parted from it. The release then says what to do.
    if not answers or any(next(_outer_calls(statement), None) for statement in needed):
        return source, ""
    parts = [_text(source, statement) for statement in needed]
    parts += [f"{name} = ({ast.get_source_segment(source, answer)})" for name, answer in answers.items()]
    source = _edited(source, edits)
    tree, moved = ast.parse(source), {name for statement in needed for name in _bound(statement)}
    staying = [node for node in tree.body if not _bound(node) or not _bound(node) <= moved]
    staying += _needed(tree, {name for node in staying for name in _read(node)})
    unused = [
        node
        for node in tree.body
        if node not in staying and not isinstance(node, ast.Import | ast.ImportFrom)
    ]
    lines = {line for node in unused for line in _lines(node)}
    kept = [line for number, line in enumerate(source.split("\n"), 1) if number not in lines]
    return "\n".join(kept), _HEADING + "\n\n".join(parts) + "\n"


def _called(call: ast.Call) -> str:
    return getattr(call.func, "id", getattr(call.func, "attr", ""))


def _outer_calls(node: ast.AST) -> Iterator[ast.Call]:
    """The questions that are declared outside any function or loop, and so use no local name."""
    if isinstance(node, ast.Call) and _called(node) in _ANSWERS:
        yield node
    elif not isinstance(node, ast.FunctionDef | ast.Lambda | ast.ListComp | ast.GeneratorExp | ast.For):
        for child in ast.iter_child_nodes(node):
            yield from _outer_calls(child)


def _needed(tree: ast.Module, names: set[str]) -> list[ast.stmt]:
    """The top-level statements that define these names, and what those need in turn."""
    while True:
        found = [node for node in tree.body if _bound(node) & (names | {"*"})]
        more = {name for node in found for name in _read(node)}
        if more <= names:
            return found
        names = names | more


def _read(node: ast.AST) -> set[str]:
    return {
        part.id for part in ast.walk(node) if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Load)
    }


def _bound(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    if isinstance(node, ast.Import | ast.ImportFrom):
        return {(alias.asname or alias.name).partition(".")[0] for alias in node.names}
    targets = getattr(node, "targets", None) or [getattr(node, "target", ast.Pass())]
    return {part.id for target in targets for part in ast.walk(target) if isinstance(part, ast.Name)}


def _lines(node: ast.stmt) -> range:
    first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
    return range(first, (node.end_lineno or first) + 1)


def _text(source: str, node: ast.stmt) -> str:
    lines = source.split("\n")
    return "\n".join(lines[number - 1] for number in _lines(node))


def _edited(source: str, edits: list[_Edit]) -> str:
    data = source.encode()  # The parser counts columns in bytes.
    starts = [0, 0, *(found.end() for found in re.finditer(b"\n", data))]
    for node, text in sorted(edits, key=lambda edit: (edit.node.lineno, edit.node.col_offset), reverse=True):
        start = starts[node.lineno] + node.col_offset
        end = starts[node.end_lineno or 0] + (node.end_col_offset or 0)
        if text is None and (rest := _REST_OF_ITEM.match(data, end)):
            end = rest.end()
            if not data[starts[node.lineno] : start].strip() and data[end : end + 1] == b"\n":
                start, end = starts[node.lineno], end + 1
        data = data[:start] + (text or "").encode() + data[end:]
    return data.decode()

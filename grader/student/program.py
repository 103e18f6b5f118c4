"""A chapter's whole program for the learner's notes, put together from their own answers.

Nothing in it comes from the solutions, so a class's copy of the course gives no answer away.
"""

import ast
import inspect
import sys
import textwrap
from collections.abc import Iterator, Mapping
from types import FunctionType, ModuleType
from typing import Any

from IPython.display import Markdown, display

from grader.messages import Message, tr

# What a call or an operator does, in words that hold wherever it is used.
_MEANINGS = {
    "MatMult": Message.of("Take a matrix product."),
    "Pow": Message.of("Raise to a power, entry by entry."),
    "Yield": Message.of("Hand this to the caller's loop, and go on from here when it asks for more."),
    "randn": Message.of("Draw standard normal numbers."),
    "normal": Message.of("Draw normal numbers."),
    "randperm": Message.of("Put the row numbers in a random order."),
    "shuffle": Message.of("Put them in a random order."),
    "zeros": Message.of("Make a tensor of zeros."),
    "reshape": Message.of("Give the same numbers another shape."),
    "view": Message.of("Give the same numbers another shape."),
    "flatten": Message.of("Join axes into one."),
    "float": Message.of("Convert to floating point."),
    "sum": Message.of("Add up."),
    "mean": Message.of("Take the mean."),
    "argmax": Message.of("Find the position of the highest value."),
    "item": Message.of("Take the number out of the tensor."),
    "append": Message.of("Add it to the list."),
    "detach": Message.of("Take the values without autograd's record."),
    "clone": Message.of("Copy them to new memory."),
    "requires_grad_": Message.of("Ask autograd to track the tensor."),
    "no_grad": Message.of("Pause autograd for this block."),
    "backward": Message.of("Compute the gradients, and add them to each parameter's .grad."),
    "zero_": Message.of("Set it to zero, in place."),
    "zero_grad": Message.of("Clear the old gradients."),
    "step": Message.of("Update the parameters from their gradients."),
    "normal_": Message.of("Fill it with normal numbers, in place."),
    "zeros_": Message.of("Fill it with zeros, in place."),
    "TensorDataset": Message.of("Pair up the tensors' rows as examples."),
    "DataLoader": Message.of("Hand the examples out in batches."),
    "Flatten": Message.of("Make a layer that turns each example into one row."),
    "Linear": Message.of("Make a fully connected layer."),
    "Sequential": Message.of("Chain the layers into a network."),
    "MSELoss": Message.of("Make the squared-error loss, which has no half."),
    "CrossEntropyLoss": Message.of("Make the cross-entropy loss, which takes raw scores."),
    "cross_entropy": Message.of("Compute the cross-entropy from the raw scores."),
    "SGD": Message.of("Make the optimiser."),
}


def whole_program(outline: FunctionType) -> None:
    """Shows the body of `outline` below all that it needs from the notebook, and runs that text alone."""
    text = program_text(outline)
    display(Markdown(f"````python\n{text}````"))
    exec(compile(text, "<the whole program>", "exec"), {"__name__": "__main__"})


def program_text(outline: FunctionType) -> str:
    namespace = outline.__globals__
    imports, values, functions = [], [], []
    for name in _needed(outline, {}):
        value = namespace[name]
        if _is_own(value, namespace):
            functions.append(_commented(textwrap.dedent(inspect.getsource(value)), namespace))
        elif line := _import_of(name, value):
            imports.append(line)
        elif isinstance(value, int | float | str):
            values.append(f"{name} = {value!r}")
        else:
            values.append(f"# {tr('Copy the definition of {name} from the notebook to here.', name=name)}")
    body = textwrap.dedent(inspect.getsource(outline).partition("\n")[2])
    imports.sort(key=lambda line: (line.startswith("from"), line))
    parts = ["\n".join(imports), "\n".join(values), *functions, body]
    return "\n\n\n".join(part.strip("\n") for part in parts if part) + "\n"


def _is_own(value: Any, namespace: Mapping[str, Any]) -> bool:
    return inspect.isfunction(value) and inspect.unwrap(value).__globals__ is namespace


def _needed(function: FunctionType, found: dict[str, None]) -> dict[str, None]:
    """The notebook's names that a function reads, itself or through others. A part precedes its user."""
    function = inspect.unwrap(function)
    namespace, code = function.__globals__, function.__code__
    nodes = ast.walk(ast.parse(textwrap.dedent(inspect.getsource(function))))
    names = sorted((node for node in nodes if isinstance(node, ast.Name)), key=lambda node: node.lineno)
    local = {*code.co_varnames, *code.co_cellvars}
    for name in (node.id for node in names if node.id in namespace and node.id not in local):
        if name not in found:
            found[name] = None
            if _is_own(namespace[name], namespace):
                _needed(namespace[name], found)
                found[name] = found.pop(name)
    return found


def _import_of(name: str, value: Any) -> str:
    if isinstance(value, ModuleType):
        package, _, own_name = value.__name__.rpartition(".")
    else:
        package, own_name = getattr(value, "__module__", ""), getattr(value, "__name__", "")
        if package == "__main__" or getattr(sys.modules.get(package), own_name, None) is not value:
            return ""
        while getattr(sys.modules.get(package.rpartition(".")[0]), own_name, None) is value:
            package = package.rpartition(".")[0]
    line = f"from {package} import {own_name}" if package else f"import {own_name}"
    return line if name == own_name else f"{line} as {name}"


def _commented(source: str, namespace: Mapping[str, Any]) -> str:
    """A function with a comment above each statement, unless the learner has written one."""
    lines = [line for line in source.splitlines() if not line.lstrip().startswith(("### BEGIN", "### END"))]
    statements = [node for node in ast.walk(ast.parse("\n".join(lines))) if isinstance(node, ast.stmt)]
    for statement in sorted(statements, key=lambda node: -node.lineno):
        place, indent = statement.lineno - 1, " " * statement.col_offset
        explained = "#" in lines[place] or lines[place - 1].lstrip().startswith("#")
        if indent and lines[place].startswith(indent) and not explained:
            words = " ".join(dict.fromkeys(_meanings(statement, namespace))) or _plain_meaning(statement)
            lines[place:place] = textwrap.wrap(
                words, 100, initial_indent=f"{indent}# ", subsequent_indent=f"{indent}# "
            )
    return "\n".join(lines)


def _meanings(node: ast.AST, namespace: Mapping[str, Any]) -> Iterator[str]:
    """What one statement does, in the order in which Python does it."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.stmt | ast.operator):
            yield from _meanings(child, namespace)
    name = type(node.op if isinstance(node, ast.BinOp) else node).__name__
    if isinstance(node, ast.Call):
        name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
        if isinstance(node.func, ast.Name) and _is_own(namespace.get(name), namespace):
            yield tr("Call your {name}.", name=name)
            return
    if name in _MEANINGS:
        yield str(_MEANINGS[name])


def _plain_meaning(statement: ast.stmt) -> str:
    """For a statement that calls nothing known."""
    match statement:
        case ast.For(target=ast.Name(id="_"), iter=ast.Call(func=ast.Name(id="range"), args=[count])):
            return tr("Repeat {count} times.", count=ast.unparse(count))
        case ast.For(target=target):
            return tr("Repeat for each {name}.", name=ast.unparse(target))
        case ast.AugAssign(target=target, op=ast.Sub()):
            return tr("Subtract from {name}, in place.", name=ast.unparse(target))
        case ast.AugAssign(target=target, op=ast.Add()):
            return tr("Add to {name}.", name=ast.unparse(target))
        case ast.Assign(targets=[ast.Attribute(attr="grad"), *_], value=ast.Constant(value=None)):
            return tr("Clear the old gradients.")
        case ast.Assign(value=ast.List(elts=[])):
            return tr("Start an empty list.")
        case ast.Assign(value=ast.Constant(value=0)):
            return tr("Start from zero.")
        case ast.Assign(value=ast.Subscript(value=whole)):
            return tr("Take a part of {name}.", name=ast.unparse(whole))
        case ast.Assign(targets=[target], value=ast.Call(func=ast.Name(id=called))):
            return tr(
                "Apply {function}, and keep the result as {name}.", function=called, name=ast.unparse(target)
            )
        case ast.Return():
            return tr("Give the result to the caller.")
    return ""

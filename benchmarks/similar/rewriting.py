"""Ways to write the same code differently: an honest student's habits, and a copier's disguises."""

import ast
import random
import re
from collections.abc import Iterator, Sequence

_NAMES = """w b W theta res out result tmp x xs ys err error diff loss l total n m idx i j k p param
    g grad pred preds y_pred batch data vals lst arr a c d e t z val value temp acc hist output
    weights bias r ans"""
NAMES = _NAMES.split()
REMARKS = [
    *("compute the {}", "get {}", "{} here", "now the {}", "this is the {}", "TODO check {}", "calculate {}"),
    *(
        "shape of {} matters",
        "fixed {}",
        "{} as in the lecture",
        "not sure about {}",
        "step: {}",
        "update {}",
    ),
]
TOPICS = ["loss", "gradient", "weights", "bias", "batch", "mean", "noise", "result", "error", "prediction"]
_TERM = r"\b(?<![.\w])([A-Za-z_]\w*)"
SPELLINGS = [
    (rf"{_TERM} @ (\w+)\b(?![.(\[])(?! @)", r"torch.matmul(\1, \2)"),
    (rf"{_TERM} @ (\w+)\b(?![.(\[])(?! @)", r"\1.mm(\2)"),
    (r"\.reshape\(", ".view("),
    (r"\.reshape\(-1, 1\)", ".unsqueeze(1)"),
    (r"\.T\b", ".t()"),
    (rf"len\({_TERM}\)", r"\1.shape[0]"),
    (rf"len\({_TERM}\)", r"\1.size(0)"),
    (r" \*\* 2\b", " ** 2.0"),
    (r"\.square\(\)", ".pow(2)"),
    (r" / 2\b", " * 0.5"),
    (r"\bdim=", "axis="),
    (r"\bdim=", ""),
    (r"\.item\(\)", ".detach().item()"),
    (r"\.grad\.zero_\(\)", ".grad = None"),
    (r"\b0\.01 \* (torch\.randn\([^()]*\))", r"\1 / 100"),
    (r"torch\.cat\(\[(.*)\]", r"torch.cat((\1)"),
    (r"(\w+) -= (.*)", r"\1.sub_(\2)"),
]


def respelled(source: str, spellings: Sequence[tuple[str, str]]) -> str:
    for pattern, replacement in spellings:
        if parses(changed := re.sub(pattern, replacement, source)):
            source = changed
    return source


def renamed(source: str, rng: random.Random, share: float = 1) -> str:
    tree = ast.parse(source)
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    parameters = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    own = sorted({node.id for node in names if isinstance(node.ctx, ast.Store)} - parameters)
    free = sorted(set(NAMES) - parameters - {node.id for node in names})
    new = {
        old: name for old, name in zip(own, rng.sample(free, len(own)), strict=True) if rng.random() < share
    }
    for node in names:
        node.id = new.get(node.id, node.id)
    return ast.unparse(tree)


def reordered(source: str, rng: random.Random) -> str:
    """Swaps neighbouring assignments that do not depend on each other, and the sides of sums and products."""
    tree = ast.parse(source)
    for block in _blocks(tree):
        for place in range(len(block) - 1):
            one, other = block[place : place + 2]
            if isinstance(one, ast.Assign) and isinstance(other, ast.Assign) and rng.random() < 0.7:
                depends = _names(one.targets) & _names([other]) or _names(other.targets) & _names([one])
                block[place : place + 2] = (one, other) if depends else (other, one)
    for node in ast.walk(tree):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Mult) and rng.random() < 0.3:
            node.left, node.right = node.right, node.left
    return ast.unparse(tree)


def in_steps(source: str, rng: random.Random, share: float) -> str:
    """Gives parts of expressions a line and a name of their own."""
    tree = ast.parse(source)
    free = sorted(set(NAMES) - set(re.findall(r"\w+", source)))
    rng.shuffle(free)
    for block in _blocks(tree):
        for statement in list(block):
            if isinstance(statement, ast.Assign | ast.Return) and free and rng.random() < share:
                holder, field = (
                    (statement.value, "left")
                    if isinstance(statement.value, ast.BinOp)
                    else (statement, "value")
                )
                if isinstance(taken := getattr(holder, field), ast.BinOp | ast.Call):
                    name = free.pop()
                    setattr(holder, field, ast.Name(name))
                    block.insert(block.index(statement), ast.parse(f"{name} = {ast.unparse(taken)}").body[0])
    return ast.unparse(tree)


def with_prints(source: str, rng: random.Random) -> str:
    tree = ast.parse(source)
    for block in _blocks(tree):
        for statement in list(block):
            if isinstance(statement, ast.Assign) and rng.random() < 0.2:
                line = rng.choice(["print({})", "print({}.shape)", "assert {} is not None"])
                named = line.format(min(_names(statement.targets)))
                block.insert(block.index(statement) + 1, ast.parse(named).body[0])
    return ast.unparse(tree)


def commented(source: str, rng: random.Random, share: float) -> str:
    def remark() -> str:
        return "  # " + rng.choice(REMARKS).format(rng.choice(TOPICS))

    return "\n".join(line + (remark() if rng.random() < share else "") for line in source.split("\n"))


def reformatted(source: str, rng: random.Random) -> str:
    """Another width of indentation, no spaces round operators, blank lines, and calls over several lines."""
    width = rng.choice([2, 4])
    lines = [
        re.sub(r"^(?:    )+", lambda found: " " * (len(found[0]) // 4 * width), line)
        for line in source.split("\n")
    ]
    text = "".join(line + "\n" * rng.choice([1, 1, 2]) for line in lines)
    broken = (r"(= [\w.]+\()(?=\w)", r"\1\n            ")
    return respelled(text, [(r"(?<=\S) ([-+*/@]|\*\*) (?=\S)", r"\1"), broken]).strip()


def parses(source: str) -> bool:
    try:
        ast.parse(source)
    except SyntaxError:
        return False
    return True


def _blocks(tree: ast.AST) -> Iterator[list[ast.stmt]]:
    yield from [
        node.body for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.For | ast.With)
    ]


def _names(nodes: Sequence[ast.AST]) -> set[str]:
    return {each.id for node in nodes for each in ast.walk(node) if isinstance(each, ast.Name)}

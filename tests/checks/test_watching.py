"""The watch is the oracle: no answer that it would catch may be let off it."""

import pytest
import torch

from grader.checks import watching

OPERATORS = """def answer(x):
    y = x.clone()
    y += 1; y -= 1; y *= 2; y /= 2; y **= 2; y //= 1; y %= 2
    y[0] = 1
    flags = (x < 1) & (x > 1) | (x == 1) ^ ~(x != 1) | (x <= 1) | (x >= 1)
    rows = [row for row in x], len(x), x[0], 1 in x
    return x @ x, x + 1, 1 + x, x - 1, 1 - x, x * 2, x / 2, 1 / x, x // 2, x % 2, x**2, 2**x, -x, +x
"""


def is_plain(source, names):
    namespace = {"torch": torch}
    exec(source, namespace)
    return watching.is_plain(namespace["answer"], namespace, names, set())


@pytest.mark.parametrize(
    "source",
    [
        "def answer(x): return x.exp() / x.exp().sum(dim=1, keepdim=True)",
        "import math\nTOP = 50\ndef shift(x, by=TOP): return x - by\nanswer = lambda x: math.e ** shift(x)",
        "def answer(x):\n  with torch.no_grad(): return torch.stack([answer(row) for row in x])",
    ],
)
def test_tensor_arithmetic_needs_no_watch(source):
    assert is_plain(source, ["softmax"])


@pytest.mark.parametrize(
    "source",
    [
        "answer = torch.softmax",
        "def answer(x): return [row.softmax(0) for row in x]",
        "def answer(x): return torch.nn.functional.softmin(-x, 1)",
        "def answer(x): return getattr(x, 'soft' + 'max')(1)",
        "def answer(x): return torch._softmax(x, 1, False)",
        "def answer(x, f=torch.softmax): return f(x, 1)",
        "def answer(x, *, f=torch.softmax): return f(x, 1)",
        "from torch import softmax as sum\ndef answer(x): return sum(x, 1)",
        "import torch.nn.functional as data\ndef answer(x): return data.softmin(-x, 1)",
        "tools = [torch.softmax]\ndef answer(x): return tools[0](x, 1)",
        "def helper(x): return x.softmax(1)\ndef answer(x): return helper(x)",
        "answer = (lambda f: lambda x: f(x, 1))(torch.softmax)",
        "def answer(x):\n  from scipy import special\n  return special.log_softmax(x)",
    ],
)
def test_any_way_to_a_ready_made_function_is_watched(source):
    assert not is_plain(source, ["softmax"])


def test_a_function_that_an_operator_calls_is_watched():
    namespace = {}
    exec(OPERATORS, namespace)
    with watching.watch_for([name for name in dir(torch.Tensor) if name[0] != "_"]) as calls:
        namespace["answer"](torch.ones(2, 2))
    assert {"matmul", "div"} <= set(calls)
    assert [name for name in calls if is_plain(OPERATORS, [name])] == []

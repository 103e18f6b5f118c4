"""What a notebook may expect of either kind of kernel."""

import json
import sys

import pytest

from grader.errors import UsageError
from grader.runner import DATA_MIME, Limits, RunnerError, Step, run, start_kernels

SWALLOWS_INTERRUPTS = """
import time
while True:
    try:
        time.sleep(60)
    except KeyboardInterrupt:
        pass
"""


def endings(outcomes):
    return [outcome.ending for outcome in outcomes]


def test_kernel_behaves_as_in_jupyter(any_kernel, text, monkeypatch):
    monkeypatch.setenv("SAMPLE_SECRET", "hunter2")
    expected = {
        "import helper, os; helper.NAME, open('data/é.txt').read()": "('mine', '数据')",
        "os.environ['GIVEN'], os.environ.get('SAMPLE_SECRET')": "('yes', None)",
        "import sys; sys.prefix": repr(sys.prefix),
        "%%capture caught\nprint('quiet')": "",
        "caught.stdout": "'quiet\\n'",
        "!echo from a shell": "from a shell",
        "%%capture caught\n!echo 数据 >&2": "",
        "caught.stdout.strip()": "'数据'",
        "!sleep 99 & echo not waited for": "not waited for",
        "import asyncio\nawait asyncio.sleep(0, 'awaited')": "'awaited'",
        "print('a'); display('b'); print('c')": "a\n'b'c",
        "import inspect\ndef f(): return 1\nprint(inspect.getsource(f))": "def f(): return 1",
        "from IPython.display import clear_output\nprint(1); clear_output(wait=True); print(2)": "2",
        "handle = display('before', display_id=True)": "'after'",
        "handle.update('after')": "",
        f"display({{{DATA_MIME!r}: 'observed'}}, raw=True); clear_output()": "",
    }
    files = {"helper.py": b"NAME = 'mine'", "data/é.txt": "数据".encode(), "json.py": b"raise SystemExit"}
    *outcomes, warned, slider, asked, exited, unparsed = any_kernel(
        *expected,
        "import warnings; warnings.warn('careful')",
        "import ipywidgets; ipywidgets.interact(lambda x: x, x=3);",
        "input()",
        "sys.exit(1)",
        "def",
        files=files,
        env={"GIVEN": "yes"},
    )
    assert dict(zip(expected, map(text, outcomes), strict=True)) == expected
    assert set(endings([*outcomes, warned, slider])) == {"ok"}
    assert outcomes[-1].data == ("observed",)
    assert warned.outputs[0]["name"] == "stderr"
    assert [(each.ending, each.outputs[0]["ename"]) for each in (asked, exited, unparsed)] == [
        ("error", "StdinNotImplementedError"),
        ("error", "SystemExit"),
        ("error", "SyntaxError"),
    ]


def test_lost_kernel_costs_only_its_step(any_kernel, text):
    outcomes = any_kernel(
        "seen = ['ok']; print('once')",
        "seen.append('error'); 1 / 0",
        Step("seen.append('not replayed')", replay=False),
        "seen.append('died'); import os; os._exit(7)",
        "seen",
    )
    assert endings(outcomes) == ["ok", "error", "ok", "died", "ok"]
    assert "status 7" in outcomes[3].reason
    assert [text(outcomes[0]), text(outcomes[4])] == ["once", "['ok', 'error']"]


def test_timeout_interrupts_and_only_then_restarts(any_kernel, text):
    loops, swallows = Step("x = 2\nwhile True: pass", seconds=1), Step(SWALLOWS_INTERRUPTS, seconds=1)
    outcomes = any_kernel("x = 1", loops, "x", swallows, "x")
    assert endings(outcomes) == ["ok", "timeout", "ok", "timeout", "ok"]
    assert [text(outcomes[2]), text(outcomes[4])] == ["2", "1"]
    assert "time limit of 1 second" in outcomes[1].reason
    assert "ignored the interrupt" in outcomes[3].reason


def test_step_that_catches_the_interrupt_and_finishes_is_not_ok(forked):
    (outcome,) = forked("import time\ntry: time.sleep(60)\nexcept KeyboardInterrupt: pass", cell_seconds=0.5)
    assert outcome.ending == "timeout"


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("exit()", "exit()"),
        ("import os; os._exit(0)", "status 0"),
        ("import ctypes; ctypes.string_at(0)", "Segmentation fault"),
        ("import os; os.kill(os.getpid(), 9)", "signal 9"),
        ("import os, time\nif os.fork(): os._exit(3)\ntime.sleep(600)", "status 3"),
    ],
)
def test_death_is_explained(forked, text, source, reason):
    _, died, after = forked("x = 5", source, "x")
    assert (died.ending, text(after)) == ("died", "5")
    assert reason in died.reason


def test_text_printed_before_a_death_is_kept(forked, text):
    (died,) = forked("import os\nprint('x' * 30_000, 'last words', flush=True)\nos._exit(1)")
    assert text(died).endswith("last words")


def test_step_that_dies_only_on_replay_is_left_out(forked, text):
    dies_on_replay = "import os\nif 'first_kernel' not in dir(): os._exit(1)"
    outcomes = forked(Step("first_kernel = 1", replay=False), dies_on_replay, "x = 3", "exit()", "x")
    assert endings(outcomes) == ["ok", "ok", "ok", "died", "ok"]
    assert text(outcomes[-1]) == "3"


def test_steps_after_the_notebooks_time_do_not_run(forked):
    outcomes = forked("1", "import time; time.sleep(60)", "2", notebook_seconds=1)
    assert endings(outcomes) == ["ok", "not_run", "not_run"]
    assert all("notebook" in each.reason for each in outcomes[1:])


def test_floods_of_output_are_cut_and_the_result_survives(any_kernel, text):
    publish = f"display({{{DATA_MIME!r}: 'x' * %d}}, raw=True)"
    line, displays, raised, data, giant = any_kernel(
        "print('x' * 50_000_000); 42",
        "for i in range(1500): display(i)\n" + publish % 1,
        "raise ValueError('x' * 1_000_000)",
        "\n".join(publish % size for size in (7_000_000, 2_000_000, 5)),
        publish % 30_000_000,
        cell_seconds=120,
    )
    assert endings([line, displays, raised, data, giant]) == ["ok", "ok", "error", "ok", "ok"]
    assert max(len(json.dumps(each.outputs)) for each in (line, displays, raised)) < 150_000
    assert "42" in text(line) and "left out" in text(line)
    assert displays.data == ("x",)
    assert raised.outputs[0]["ename"] == "ValueError"
    assert ([len(each) for each in data.data], giant.data) == ([7_000_000, 5], ())
    assert "8 MB" in data.reason and "8 MB" in giant.reason


def test_interrupt_during_endless_output_keeps_the_kernel(forked, text):
    flood = "x = 1\nwhile True: display({'text/html': 'x' * 3_000_000}, raw=True)"
    stopped, after = forked(Step(flood, seconds=0.5), "x")
    assert (stopped.ending, text(after)) == ("timeout", "1")


def test_output_of_c_code_threads_and_children_is_heard(forked, text):
    outcomes = forked(
        "import os; os.system('echo program');",
        "import threading; t = threading.Thread(target=print, args=['thread']); t.start(); t.join()",
        "import multiprocessing as m; p = m.Process(target=print, args=['child']); p.start(); p.join()",
        "import sys; sys.stdout.close(); print('still open')",
    )
    assert list(map(text, outcomes)) == ["program", "thread", "child", "still open"]


@pytest.mark.parametrize("magic", ["", "%matplotlib inline"])
def test_plots_are_inline(forked, magic):
    first, plot = forked(magic, "import matplotlib.pyplot as plt\nplt.plot([1, 2]);")
    assert (first.ending, first.outputs) == ("ok", ())
    assert [sorted(each["data"]) for each in plot.outputs] == [["image/png", "text/plain"]]


def test_each_kernel_is_fresh_and_has_its_own_random_numbers(forked, text):
    steps = (
        "'mark' in dir(), len(In), len(Out), _",
        "import random, numpy, torch; mark = 1; random.random()",
        "numpy.random.rand()",
        "torch.rand(3).tolist()",
    )
    first, second = (list(map(text, forked(*steps))) for _ in range(2))
    assert first[0] == second[0] == "(False, 2, 0, '')"
    assert all(a != b for a, b in zip(first[1:], second[1:], strict=True))


def test_missing_kernel_is_not_blamed_on_the_student():
    with (
        start_kernels(kernel_name="absent", sandbox=False) as kernels,
        pytest.raises(RunnerError, match="absent"),
    ):
        run(kernels, [Step("1")], {}, Limits())


@pytest.mark.parametrize("name", ["../out", "/tmp/out", "a/../../out", "..\\out", ""])
def test_file_outside_the_folder_is_refused(ordinary, name):
    with pytest.raises(RunnerError, match="inside the kernel's folder"):
        ordinary("1", files={name: b""})


def test_limit_must_be_positive():
    with pytest.raises(UsageError, match="disk_mb"):
        Limits(disk_mb=0)


@pytest.mark.parametrize(
    "cell",
    [
        "# A comment\ndef f(\n    x=1,\n):\n    return 1 / x\n\n\ndef g():\n    pass",
        "def f(x=1):\n    %time y = 0\n    return 1 / x",
        "def f(x=unknown):\n    return 1 / x",
        "def f(x=1)\n    return 1 / x",
        "  def f(x=1):\n      return 1 / x",
    ],
)
def test_a_cell_of_functions_does_what_it_does_in_an_ordinary_kernel(forked, ordinary, cell):
    steps = (cell, "import inspect; print(inspect.getsource(f))", "f(0)", "len(In), In[1].strip()")

    def shown(outcomes):
        return [
            (each.ending, each.error[:1], each.outputs if each.ending == "ok" else ()) for each in outcomes
        ]

    assert shown(forked(*steps)) == shown(ordinary(*steps))

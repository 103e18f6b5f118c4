import logging
import random
import sys
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest
import torch

from grader.checks import Draw, catalogue, check, codec, hint, probing, progress, solved, tutor
from grader.checks.catalogue import CheckUnavailable
from grader.checks.thresholds import normal_limit, spread_limits

LINREG = "def linreg(X, w, b):\n    return X.mm(w) + b\n"


def run(code, **names):
    """Runs code as a notebook would, and returns its variables."""
    namespace = {"__name__": "__main__", "torch": torch, "np": np, **names}
    namespace |= {"check": check, "solved": solved, "progress": progress}
    exec(code, namespace)
    return namespace


def test_a_failed_check_raises_outside_a_notebook():
    with pytest.raises(AssertionError, match="✗ linreg  0 of"):
        run("def linreg(X, w, b):\n    return X @ w\ncheck('linreg')")


def test_a_check_leaves_variables_and_generators_as_it_found_them():
    def states(own):
        return (
            random.getstate(),
            np.random.get_state()[1].tolist(),
            torch.get_rng_state().tolist(),
            own.bit_generator.state,
        )

    own = np.random.default_rng(1)
    before = states(own)
    namespace = run(
        "calls = 0\n"
        "def linreg(X, w, b):\n"
        "    global calls, extra\n"
        "    calls, extra = calls + 1, (torch.rand(1), np.random.rand(), random.random(), own.random())\n"
        "    return X.mm(w) + b\n"
        "check('linreg')",
        own=own,
        random=random,
    )
    assert states(own) == before
    assert (namespace["calls"], "extra" in namespace) == (0, False)


def test_prints_and_logging_reach_neither_stream(capsys):
    log = logging.Logger("mine")
    log.addHandler(logging.StreamHandler(sys.stderr))
    run(
        "def linreg(X, w, b):\n    print(X); log.error('x')\n    return X.mm(w) + b\ncheck('linreg')", log=log
    )
    out, err = capsys.readouterr()
    assert (out.split()[:2], out.count("\n"), err) == (["✓", "linreg"], 1, "")


def test_a_learners_own_torch_settings_change_nothing():
    with torch.no_grad():
        assert run(LINREG + "ok = solved('linreg')")["ok"]


def test_solved_notices_a_new_answer(capsys):
    namespace = run(LINREG + "first = solved('linreg')\ndef linreg(X, w, b): pass\nsecond = solved('linreg')")
    assert (namespace["first"], namespace["second"]) == (True, False)
    assert "linreg" in capsys.readouterr().out


def test_hints_come_one_at_a_time(capsys):
    tutor._hints_given.clear()
    for count in (1, 2):
        hint("sgd")
        assert capsys.readouterr().out.count("Hint ") == count


def test_a_hint_without_a_name_is_for_the_exercise_checked_last(capsys):
    run(LINREG + "check('linreg')\nprogress('01')")
    capsys.readouterr()
    hint()
    assert capsys.readouterr().out.startswith("For linreg, which you checked last.")


@pytest.mark.parametrize("call", [check, hint])
def test_a_call_that_lacks_its_name_shows_how_to_give_one(call, monkeypatch):
    monkeypatch.setattr(tutor, "_checked_last", "")
    with pytest.raises(CheckUnavailable, match=rf'as in {call.__name__}\("its_name"\)'):
        call()


def test_progress_shows_each_exercise(capsys):
    run(LINREG + "progress('01-linear-regression-scratch')")
    lines = capsys.readouterr().out.splitlines()
    (right,) = [line.split() for line in lines if "✓" in line]
    assert right[1] == "linreg"
    assert lines[-1].startswith(f"Total: {right[2]} of")


@pytest.mark.parametrize(
    "body",
    [
        "torch.nn.Softmax(1)(X)",
        "X.softmax(1)",
        "torch.special.softmax(X, 1)",
        "torch.log_softmax(X, 1).exp()",
        "next(map(torch.softmax, [X], [1])) if X.abs().max() > 50 else X.exp() / X.exp().sum(1, True)",
        "torch.tensor(__import__('scipy.special').special.softmax(X.detach().numpy(), 1))",
    ],
)
def test_a_ready_made_function_is_refused_under_any_name(rehearsal_of, body):
    verdict = rehearsal_of("softmax").verdict("softmax", 0, {"softmax": f"softmax = lambda X: {body}"})
    assert verdict.mistake.name == "ready-made"


def test_observations_are_plain_and_bounded():
    seen = codec.decode(
        codec.encode([torch.ones(2, 1), np.int64(3), {"a": (None, "b")}, print, torch.ones(2000, 2000)])
    )
    assert torch.equal(seen[0], torch.ones(2, 1))
    assert seen[1:3] == [3, {"a": [None, "b"]}]
    assert [type(each) for each in seen[3:]] == [codec.Opaque] * 2


@pytest.mark.parametrize(
    "text", ["{", "{}", '{"tensor": ["object", [1], ""]}', '{"tensor": ["int8", [9], "AA=="]}', "[" * 100_000]
)
def test_anything_else_is_garbled(text):
    with pytest.raises(codec.Garbled):
        codec.decode(text)


def test_thresholds_leave_one_chance_in_a_million():
    from scipy import stats

    assert 2 * stats.norm.sf(normal_limit(3, tests=4), scale=3) * 4 == pytest.approx(1e-6)
    low, high = (50 * (limit / 3) ** 2 for limit in spread_limits(3, 50, tests=4))
    assert (stats.chi2.cdf(low, 50) + stats.chi2.sf(high, 50)) * 4 == pytest.approx(1e-6)


@pytest.mark.parametrize(("line", "calls"), [("pass", 1), ("print(y)", 2)])
def test_a_silent_derivation_is_worked_out_once_in_each_check(line, calls):
    chapter, exercise = catalogue.find("gaussian_likelihood_steps", Path(__file__).parents[2])
    count = Mock()
    namespace = run(f"def {exercise.name}(y, *_):\n    count(); {line}\n    return [factor * y]", count=count)
    for namespace["factor"] in (1, 2):
        seen = codec.decode(probing.observe(chapter, exercise, namespace, 0))
        wanted = [[namespace["factor"] * case["y"]] for case in exercise.cases(Draw(0))]
        assert [each["value"] for each in seen] == wanted
    assert count.call_count == 2 * calls

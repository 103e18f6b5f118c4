import pytest
import torch

from grader.checks import Case, Exercise
from grader.checks.guards import known_good_parts
from grader.checks.probing import run_case


def ours(params, lr, batch_size, *, fault=None):
    return "ours", params, lr, batch_size, fault


def renamed(tensors, eta, n):
    return "theirs"


def too_few(params, lr):
    return "theirs"


def with_a_default(params, lr, batch_size=10):
    return "theirs"


def with_one_more(params, lr, batch_size, verbose=False):
    return "theirs"


def called(theirs, *args, **kwargs):
    namespace = {"sgd": theirs}
    with known_good_parts(namespace, {"sgd": ours}, print):
        return namespace["sgd"](*args, **kwargs)


@pytest.mark.parametrize(
    ("theirs", "args", "kwargs"),
    [
        (too_few, (1, 2, 3), {}),
        (too_few, (1,), {"batch_size": 3, "lr": 2}),
        (renamed, (1,), {"n": 3, "eta": 2}),
        (renamed, (1,), {"batch_size": 3, "lr": 2}),
        (None, (1, 2), {"batch_size": 3}),
    ],
)
def test_a_call_by_the_learners_names_or_the_exercises_reaches_the_known_good_part(theirs, args, kwargs):
    assert called(theirs, *args, **kwargs) == ("ours", 1, 2, 3, None)


@pytest.mark.parametrize(
    ("theirs", "args", "kwargs"),
    [
        (with_a_default, (1, 2), {}),
        (with_one_more, (1, 2, 3, True), {}),
        (with_one_more, (1, 2, 3), {"verbose": 1}),
    ],
)
def test_a_call_that_only_the_learners_version_knows_reaches_that(theirs, args, kwargs):
    assert called(theirs, *args, **kwargs) == "theirs"


def test_a_call_that_fits_neither_fails_in_the_learners_own_words():
    with pytest.raises(TypeError, match="renamed.. got an unexpected keyword argument 'rate'"):
        called(renamed, 1, rate=2)


@pytest.mark.parametrize(
    ("given", "change"),
    [
        (["b", "a"], list.sort),
        ([1, 2.5], list.reverse),
        ([torch.ones(1)], lambda items: items.__setitem__(0, "one")),
        ({"a": [1]}, lambda table: table["a"].append(2)),
        ({"a": 1}, dict.clear),
    ],
)
def test_a_change_to_a_list_or_dict_is_seen(given, change):
    exercise = Exercise(name="reads", cases=lambda draw: [], reference=len)
    assert run_case(exercise, change, Case({"items": given}), []).changed == ["items"]
    assert run_case(exercise, len, Case({"items": given}), []).changed == []


def test_a_missing_value_in_a_list_is_no_change():
    exercise = Exercise(name="reads", cases=lambda draw: [], reference=len)
    assert run_case(exercise, len, Case({"items": [float("nan")]}), []).changed == []

"""Causes are proven or guessed, and reading the code changes nothing but the explanation."""

import json
import re
from dataclasses import astuple, replace
from pathlib import Path

import pytest
import torch

from grader.checks import (
    Case,
    Exercise,
    Message,
    Mistake,
    catalogue,
    codec,
    fix_search,
    gives,
    judging,
    kind_of,
    require,
)
from grader.checks.exercise import Chapter
from grader.checks.fix_search import examine, habits, investigate, plans, tester
from grader.checks.judging import judge
from grader.checks.mistakes import CATALOGUE, ENTRIES
from grader.checks.probing import observe
from grader.course.audit.diagnoses import diagnosis_faults
from grader.course.audit.rehearsal import execute
from grader.course.samples import read_samples, samples_in

ROOT = Path(__file__).parents[2]
QUICK, SLOW = (
    [answer for file in sorted(ROOT.glob(f"tests/data/{pace}/*.py")) for answer in read_samples(file)]
    for pace in ("quick", "slow")
)

# A teacher's exercise that declares no mistake.
RIDGE = Exercise(
    name="ridge",
    cases=lambda draw: [Case({"w": draw.small(n) + 0.5, "strength": draw.number(3, 9)}) for n in (3, 5)],
    reference=lambda w, strength: w.dot(w) * strength / 2,
)
NO_HALF = Mistake("no-half", "Twice too large.", "Halve it.", gives(lambda t: 2 * t.expected))


def answered(body, signature="w, strength", **variables):
    namespace = {"torch": torch, **variables}
    execute(f"def ridge({signature}):\n" + "".join(f"    {line}\n" for line in body.split("\n")), namespace)
    return namespace


def labels_of(answer):
    """The true causes, and what is known to be named besides."""
    return {*answer.mistake.split("+"), *re.findall(r"\[(?:effect|not) ([\w-]+)\]", answer.remark)} - {""}


def verdict_on(namespace, exercise=RIDGE):
    return examine(Chapter("", [exercise]), exercise, namespace, 0)


@pytest.mark.parametrize(
    "answer",
    [*QUICK, *(pytest.param(answer, marks=pytest.mark.slow) for answer in SLOW)],
    ids=lambda answer: f"{answer.exercise}: {answer.remark}",
)
def test_stored_answers_get_their_verdict_and_their_cause(rehearsal_of, answer):
    verdict = rehearsal_of(answer.exercise).verdict(answer.exercise, 0, {answer.exercise: answer.source})
    assert verdict.passed == answer.right, verdict.lines
    assert {mistake.name for mistake in verdict.mistakes} == labels_of(answer), verdict.lines


@pytest.mark.parametrize(
    ("remark", "untrue"),
    [
        ("calls sgd with n after a mean loss", "no longer the mean"),
        ("the slices start at k instead", "second mistake"),
        ("leaves the bias out of the largest error", "keep their signs"),
        ("TWO shifts by the global maximum; and subtracts", "X »- c«"),
    ],
)
def test_code_that_is_right_is_not_blamed_beside_the_true_cause(rehearsal_of, remark, untrue):
    (answer,) = (each for each in QUICK if each.remark.startswith(remark))
    verdict = rehearsal_of(answer.exercise).verdict(answer.exercise, 0, {answer.exercise: answer.source})
    assert [mistake.name for mistake in verdict.mistakes] == [answer.mistake]
    assert untrue not in " ".join(verdict.lines)


@pytest.mark.parametrize(
    ("remark", "untrue"),
    [
        ("bincount has no minlength, though", "number of classes is taken"),
        ("TWO sums the squares; and takes no root", "only the mean"),
        ("TWO the plain mean is nan; and the result is (2, m)", "The cause is here"),
    ],
)
def test_a_true_cause_claims_no_more_than_it_proves(rehearsal_of, remark, untrue):
    (answer,) = (each for each in QUICK if each.remark.startswith(remark))
    verdict = rehearsal_of(answer.exercise).verdict(answer.exercise, 0, {answer.exercise: answer.source})
    assert untrue not in " ".join(verdict.lines)


@pytest.mark.parametrize("mistake", ["not-centred", "by-range", "mean-deviation"])
def test_a_draw_that_could_give_two_rows_an_equal_entry_still_shows_the_cause(rehearsal_of, mistake):
    answers = read_samples(ROOT / "solutions" / "01-linear-regression-scratch" / "private" / "answers.py")
    answer = next(each for each in answers if (each.exercise, each.mistake) == ("standardise", mistake))
    verdict = rehearsal_of("standardise").verdict(
        "standardise", 30997865009883841, {"standardise": answer.source}
    )
    assert [found.name for found in verdict.mistakes] == [mistake]


def test_a_fault_in_finding_the_cause_leaves_the_verdict_and_its_evidence(monkeypatch):
    def trip(*_):
        raise RuntimeError("The size of tensor a (3) must match the size of tensor b (2)")

    monkeypatch.setattr(judging, "causes_of", trip)
    verdict = verdict_on(answered("return strength * w.dot(w)"))
    assert (verdict.state, verdict.mistakes) == ("wrong", ())
    assert "expected" in verdict.lines[1]


LOOP = "total = {}\nfor i in range({}len(w)):\n    total {} w[i] ** 2\n{}return strength * total / 2"


@pytest.mark.parametrize(
    ("body", "cause", "marked"),
    [
        (LOOP.format(0, "", "+=", "    "), "return-in-loop", "return strength * total / 2"),
        (LOOP.format(1, "", "+=", ""), "wrong-start", "total = 1"),
        (LOOP.format(0, "", "=", ""), "overwrites-total", "total »=« w[i] ** 2"),
        (LOOP.format(0, "1, ", "+=", ""), "counts-from-one", "»range(1, len(w))«"),
        ("return strength * (weights**2).sum() / 2", "global-variable", "»weights«"),
        ("return strength * (w**2).sum / 2", "not-called", "»(w**2).sum«"),
        ("w.square()\nreturn strength * w.sum() / 2", "result-unused", "w.square()"),
        ("return strength * (w.reshape(3) ** 2).sum() / 2", "fixed-size", "reshape(»3«)"),
        ("return strength * w.sum().square() / 2", "order-of-operations", "»w.sum().square()«"),
        ("return strength * w.copy().square().sum() / 2", "numpy-name", "»w.copy«()"),
        ("return strength * w.dot(w) / 2 * w.sum() * w[0]", "extra-factor", "»* w.sum() * w[0]«"),
        ("return strength * w.dot(w) / 2 + torch.randn(())", "extra-term", "»torch.randn(())«"),
        ("s = w.dot(w)\nfor _ in w:\n    s = s / 2\nreturn strength * s", "extra-loop", "for _ in w:"),
        ("return strength * w.squre().sum() / 2", "misspelt-name", "Did you mean: 'square'?"),
    ],
)
def test_a_teachers_exercise_is_diagnosed_with_no_declaration(body, cause, marked):
    verdict = verdict_on(answered(body, weights=torch.ones(2)))
    assert (verdict.state, verdict.mistake.name) == ("wrong", cause)
    assert marked in "\n".join(verdict.lines)


@pytest.mark.parametrize(
    ("exercise", "source", "cause"),
    [
        (
            "cross_entropy",
            "lambda y_hat, y: torch.stack([-y_hat[i, y[i]].log() for i in y])",
            "values-as-positions",
        ),
        ("linreg", "lambda X, w, b: w.T.mm(X) + b", "product-reversed"),
        ("squared_loss", "lambda y_hat, y: (y_hat - y[:, None]) ** 2 / 2", "axis-added-twice"),
        (
            "one_hot_likelihood_steps",
            "lambda p, n, y: (p[0] * p[2] * p[0], p[0] ** n[0] * p[1] ** n[0] * p[2] ** n[0], None, None)",
            "copied-unchanged",
        ),
        (
            "cross_validate",
            "lambda fit, X, y, folds: "
            "sum((fit_zero(X[a], y[a])(X[b]) - y[b]).square().sum() for a, b in folds) / len(y)\n"
            "def fit_zero(X, y): return lambda rows: 0",
            "fixed-function",
        ),
    ],
)
def test_a_slip_is_named_in_other_spellings_too(rehearsal_of, exercise, source, cause):
    verdict = rehearsal_of(exercise).verdict(exercise, 0, {exercise: f"{exercise} = {source}"})
    assert verdict.mistake.name == cause, verdict.lines


# Each was once told a cause that it does not have.
@pytest.mark.parametrize(
    ("exercise", "source", "true"),
    [
        # Edits that pass by an identity of algebra are not at the fault.
        ("data_log_likelihood", "lambda y_hat, Y: -(Y * y_hat.log()).sum(1).mean()", "mean-for-sum+negated"),
        # To take out a guard and then fail without it is no repair.
        ("entropy", "lambda P: -(P * (P + 1).log()).sum(1)", ""),
        # An edit must not make the mistake that it is then paired with.
        ("softmax", "lambda X: (e := X.sigmoid()) / e.sum(1, keepdim=True)", "sigmoids"),
        ("best_constant", "lambda y: y.sort()[len(y) // 2]", "max-returns-pair"),
        # An operation that is moved to where it does nothing was one too many.
        ("best_constant", "lambda y: y.unique().median()", "repeats-dropped"),
        # A mistake that accounts for a part of the result does not prove an edit.
        ("soft_threshold", "lambda z, t: z.sign() * (z + t).clamp(min=0)", ""),
        # A few decisions match by chance.
        ("decide", "lambda p, alarm, miss: (1 - p) * miss > alarm", ""),
        ("decide", "lambda p, alarm, miss: p > alarm / alarm + miss", "brackets"),
        # An error's text has more than one cause.
        ("soft_threshold", "lambda z, t: z.sign() * torch.max(z.abs() - t, 0)", "number-as-axis"),
        # A step that is right for one label is not called right.
        (
            "logistic_steps",
            "lambda o, p, y: (s := 1 / (1 + sympy.exp(-o)), p**y * (1 - p) ** 1 - y, None, None)",
            "brackets",
        ),
    ],
)
@pytest.mark.parametrize("seed", [0, 1])
def test_a_cause_that_nothing_proves_is_not_told(rehearsal_of, exercise, source, true, seed):
    verdict = rehearsal_of(exercise).verdict(exercise, seed, {exercise: f"{exercise} = {source}"})
    assert verdict.state == "wrong"
    assert "+".join(mistake.name for mistake in verdict.mistakes) == true, verdict.lines


@pytest.mark.parametrize(
    ("exercise", "source", "passes"),
    [
        ("absolute_loss", "lambda y_hat, y: torch.where((r := y_hat - y.view(-1, 1)) >= 0, r, -r)", True),
        ("absolute_loss", "lambda y_hat, y: torch.maximum(r := y_hat - y.view(-1, 1), -r)", True),
        ("absolute_loss", "lambda y_hat, y: ((y_hat - y.view(-1, 1)) ** 2) ** 0.5", False),
        ("sigmoid", "lambda o: (o > 0) / (1 + (-o).exp()) + (o < 0) / (1 + (-o).exp())", False),
    ],
)
def test_the_cases_include_zeros(rehearsal_of, exercise, source, passes):
    verdict = rehearsal_of(exercise).verdict(exercise, 0, {exercise: f"{exercise} = {source}"})
    assert verdict.passed == passes, verdict.lines


# Each edit that is named here passes, or its line looks faulty, but its sentence would be untrue.
@pytest.mark.parametrize(
    ("body", "untrue"),
    [
        (
            "out = torch.zeros(1)\nfor i in [0]:\n    out[i] = -w.dot(w)\nreturn out[0] * strength / 2",
            "overwrites-total",
        ),
        (
            "s = w.dot(w)\nfor i in range(2):\n    s = s / 2\n    break\nreturn 2 * strength * s",
            "break-or-continue",
        ),
        ("return strength * w.norm(1) ** 2 / 2", "wrong-axis"),
        ("if type(w) == torch.Tensor:\n    return w.sin().max() + strength", "not-called"),
        ("scale = {}.get(1)\nreturn w.sin().max() + (scale or strength)", "none-assigned"),
        ("v = w.clone()\ntorch.sin(w, out=v)\nreturn v.max() + strength", "result-unused"),
        ("for v in w:\n    pass\nelse:\n    return v.sin() + strength", "return-in-loop"),
    ],
)
def test_a_line_is_not_blamed_for_what_it_only_resembles(body, untrue):
    verdict = verdict_on(answered(body))
    assert verdict.state == "wrong" and untrue not in [mistake.name for mistake in verdict.mistakes]


def test_a_long_range_of_the_learners_own_does_not_end_the_search():
    verdict = verdict_on(answered("return strength * (w**2).prod() / 2 + min(range(30_000))"))
    assert verdict.mistake.name == "sum-or-product"


def test_two_changes_of_shape_that_pass_together_prove_nothing(rehearsal_of, monkeypatch):
    rules, runs = plans.PLANS["any"]
    monkeypatch.setitem(plans.PLANS, "any", ([rule for rule in rules if rule != habits.added_axes], runs))
    (answer,) = (each for each in QUICK if each.mistake == "axis-added-twice")
    verdict = rehearsal_of(answer.exercise).verdict(answer.exercise, 0, {answer.exercise: answer.source})
    assert verdict.mistakes == ()


def test_parameters_in_another_order_are_named():
    verdict = verdict_on(answered("return strength * (w**2).sum() / 2", signature="strength, w"))
    assert verdict.mistake.name == "signature"


def test_the_repair_itself_is_not_shown():
    verdict = verdict_on(answered("return strength * (w**2).prod() / 2"))
    assert "».prod«" in verdict.lines[2]
    assert ".sum" not in " ".join(verdict.lines)


def test_a_plainly_faulty_line_is_named_where_nothing_else_is():
    verdict = verdict_on(answered("w.abs()\nreturn (w.sin() * w.cos()).max() + strength"))
    assert [mistake.name for mistake in verdict.mistakes] == ["result-unused"]
    assert "This line is faulty: w.abs()" in verdict.lines


def test_a_mistake_that_fits_only_some_failures_is_not_told():
    exercise = replace(RIDGE, mistakes=[NO_HALF])
    whole, partly = (
        judge(exercise, 0, observe(Chapter("", [exercise]), exercise, answered(body), 0))
        for body in ("return strength * w.dot(w)", "return strength * w.dot(w) if len(w) == 3 else 0.123")
    )
    assert (whole.mistake, partly.mistake) == (NO_HALF, None)
    assert "Twice too large." not in " ".join(partly.lines)


def test_an_edit_that_never_ends_is_stopped():
    body = "i = total = 0\nwhile i < len(w):\n    total += w[i] ** 2\n    i += 1\nreturn strength / total / 2"
    assert verdict_on(answered(body)).mistake.name == "times-or-divided"


def test_a_search_that_runs_out_of_time_tells_nothing_rather_than_something_else(monkeypatch):
    monkeypatch.setattr(tester, "_SECONDS", -1)
    assert verdict_on(answered("return strength * (w**2).prod() / 2")).mistakes == ()


@pytest.mark.parametrize("seed", range(1, 7))
def test_a_result_that_varies_gets_no_cause_from_lucky_numbers(rehearsal_of, seed):
    (answer,) = (each for each in QUICK if each.remark.startswith("TWO starts from random weights"))
    verdict = rehearsal_of(answer.exercise).verdict(answer.exercise, seed, {answer.exercise: answer.source})
    assert {mistake.name for mistake in verdict.mistakes} <= {"stray-draw", "too-early", "random-start"}


def test_a_shuffle_that_changes_only_the_rounding_is_no_stray_draw():
    body = "return (w.repeat(99)[torch.randperm(99 * len(w))] / 7).sin().sum() + strength"
    assert verdict_on(answered(body)).mistakes == ()


def test_edited_code_leaves_the_notebooks_variables_alone():
    namespace = answered("kept.add(1)\nkept + 1\nreturn w.max() * strength", kept=torch.zeros(2))
    before = dict(namespace)
    verdict_on(namespace)
    assert namespace == before and not namespace["kept"].any()


def test_code_that_touches_files_is_never_edited(tmp_path):
    log = tmp_path / "log"
    verdict_on(answered(f"open({str(log)!r}, 'a').write('x')\nreturn strength * w.dot(w) / 3"))
    assert log.read_text() == "xx"  # Once for each case.


@pytest.mark.parametrize(
    "clues",
    ["{", "3", '[["no-such", "x"]]', '[["", "x", "no-such"]]', '[[["a"], "x"]]', '[["brackets", ["x"]]]'],
)
def test_clues_that_the_kernel_garbled_are_ignored(clues):
    chapter, namespace = Chapter("", [RIDGE]), answered("return w.max() * strength")
    verdict = judge(RIDGE, 0, observe(chapter, RIDGE, namespace, 0))
    assert verdict.with_clues(clues) == verdict


def test_clues_cross_as_plain_text_and_change_no_score():
    exercise = replace(RIDGE, mistakes=[NO_HALF], credit={"no-half": 0.5})
    chapter, namespace = Chapter("", [exercise]), answered("return strength * (w**2).prod() / 2")
    verdict = judge(exercise, 0, observe(chapter, exercise, namespace, 0))
    assert verdict.wants_clues
    clues = investigate(chapter, exercise, namespace, 0, verdict.wants_clues)
    assert verdict.with_clues(clues).mistake.name == "sum-or-product"
    assert verdict.with_clues(codec.encode([["no-half", "x"], ["", "x", "no-half"]])).score(2) == 0


def test_every_edit_has_its_message():
    sources = [file.read_text("utf-8") for file in Path(fix_search.__file__).parent.glob("*.py")]
    named = set(re.findall(r'"([a-z]+(?:-[a-z]+)+)"', "".join(sources)))
    assert named - set(CATALOGUE) == set()


def test_each_id_occurs_once_in_the_catalogue():
    assert len(ENTRIES) == len(CATALOGUE)


@pytest.mark.parametrize(
    ("body", "causes"),
    [
        ("return strength * (w ^ 2).mean() / 2", ["caret-for-power", "result-averaged"]),
        ("return -strength * (w**2).sum()", ["wrong-sign", "result-doubled"]),
        ("return strength * (w**2).sum", ["not-called", "result-doubled"]),
    ],
)
def test_a_second_mistake_is_told_in_one_line(body, causes):
    verdict = verdict_on(answered(body))
    assert sorted(mistake.name for mistake in verdict.mistakes) == sorted(causes)
    assert verdict.lines[-1].startswith("There is a second mistake")
    assert verdict.mistakes[0].step in verdict.lines and verdict.mistakes[1].step not in verdict.lines


@pytest.mark.parametrize(
    ("fields", "named"),
    [({}, 1), ({"apart": True}, 2), ({"apart": True, "implied_by": ("negative",)}, 1)],
)
def test_a_later_expectation_names_its_mistake_only_if_that_stands_apart(fields, named):
    def expect(trial):
        require(trial.value >= 0, "It is negative.", "negative")
        require(isinstance(trial.value, float), "It is no float.", "no-float")

    mistakes = [Mistake("negative", "Why.", "Step."), Mistake("no-float", "Why.", "Step.", **fields)]
    verdict = verdict_on(answered("return -1"), replace(RIDGE, expect=expect, mistakes=mistakes))
    assert [mistake.name for mistake in verdict.mistakes] == ["negative", "no-float"][:named]


def test_a_cause_has_one_wording():
    verdict = verdict_on(
        answered("return strength * (w**2).sum() * 2 / 2"), replace(RIDGE, mistakes=[NO_HALF])
    )
    assert verdict.lines[2].startswith("One place to mend it")
    assert verdict.lines[3:] == ("Twice too large.", "Halve it.")


def test_messages_survive_as_json():
    verdict = verdict_on(answered("return (w**2).reshape(1, -1) * strength"))
    stored = json.loads(json.dumps([astuple(message) for message in verdict.messages]))
    assert tuple(str(Message(*fields)) for fields in stored) == verdict.lines


def test_a_kernel_cannot_supply_a_template():
    assert str(kind_of(codec.Opaque("{detail.__class__} {x}", "a"))) == "{detail.__class__} {x}"


def test_the_audit_fails_a_mistake_that_fits_any_wrong_result(rehearsal_of, monkeypatch):
    rehearsal = rehearsal_of("loss_from_scores")
    chapter, exercise = catalogue.find("loss_from_scores", ROOT)
    loose = [
        replace(each, when=lambda t: t["extreme"] == "confidently wrong" and t.value.numel() == len(t["y"]))
        if each.name == "through-probabilities"
        else each
        for each in exercise.mistakes
    ]
    exercise = replace(exercise, mistakes=loose)
    monkeypatch.setattr(catalogue, "find", lambda *_: (chapter, exercise))
    specimens = [each for each in samples_in(chapter.folder) if each.exercise == exercise.name]
    (fault,) = diagnosis_faults(rehearsal, exercise, specimens, {})
    assert "through-probabilities claims too much" in fault


def test_every_exercise_of_the_course_has_hints_and_specimens():
    for chapter in catalogue.chapters(ROOT):
        shown = {specimen.exercise for specimen in samples_in(chapter.folder)}
        functions = [asked for asked in chapter.exercises if not asked.is_value and asked.access == "public"]
        assert [asked.name for asked in functions if not asked.hints or asked.name not in shown] == []


def test_of_edits_that_repair_together_one_that_is_needed_is_marked():
    step = Exercise(
        name="ridge",
        cases=RIDGE.cases,
        reference=lambda w, strength: w.detach() - 2 * strength,
        probe=lambda answer, case: answer(case["w"].requires_grad_(), case["strength"]),
        mutates=["w"],
    )
    verdict = verdict_on(
        answered("steps = 0\nsteps += 1\nw -= strength\nw -= strength * steps\nreturn w"), step
    )
    assert "The cause is here: w -= strength" in verdict.lines


def test_a_wrong_sign_that_is_carried_into_the_next_step_is_one_mistake(rehearsal_of):
    name = "logistic_steps"
    steps = "s := 1 / (1 + sympy.exp(-o)), p**y * (1 - p) ** (1 - y), y * o + sympy.log(1 - s), y - s"
    verdict = rehearsal_of(name).verdict(name, 0, {name: f"{name} = lambda o, p, y: ({steps})"})
    assert [mistake.name for mistake in verdict.mistakes] == ["log-likelihood"], verdict.lines


def test_a_symptom_gives_way_to_the_edit_that_mends_it():
    exercise = replace(RIDGE, mistakes=[replace(NO_HALF, symptom=True)])
    assert verdict_on(answered("return strength * w.dot(w) / 2 * 2"), exercise).mistake.name == "extra-factor"


def test_where_any_good_result_passes_a_lucky_edit_is_no_cause():
    namespace = answered("return strength * w.dot(w) / 7")
    exercise = replace(RIDGE, expect=lambda t: require(t.value > 0.7 * t.expected, "It is too low."))
    assert verdict_on(namespace, exercise).mistake
    assert not verdict_on(namespace, replace(exercise, open_ended=True)).mistake


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["loss.backward()", "trainer.step()"], "gradients-pile-up"),
        (["trainer.zero_grad()", "loss.backward()"], "no-step"),
        (["trainer.zero_grad()", "trainer.step()"], "no-backward"),
        (["trainer.zero_grad()", "loss.backward()", "trainer.step()"], None),
        (["loss.backward()", "print(trainer.step())", "v.grad = None"], None),
    ],
)
def test_the_source_shows_what_a_long_training_loop_lacks(lines, cause):
    start = "v = torch.tensor(w.tolist(), requires_grad=True)\ntrainer = torch.optim.SGD([v], 0.1)"
    loop = "".join(f"\n    {line}" for line in ["loss = v.sin().sum() * strength", *lines])
    namespace = answered(f"{start}\nfor _ in range(2):{loop}\nreturn v.sum().item()")
    verdict = verdict_on(namespace, replace(RIDGE, open_ended=True))
    assert (verdict.mistake and verdict.mistake.name) == cause


@pytest.mark.parametrize(("public", "told"), [(False, ()), (True, ("Twice too large.", "Halve it."))])
def test_a_private_check_tells_only_a_public_mistake_and_no_evidence(public, told):
    exercise = replace(RIDGE, access="private", mistakes=[replace(NO_HALF, public=public)])
    assert verdict_on(answered("return strength * w.dot(w)"), exercise).lines[1:] == told

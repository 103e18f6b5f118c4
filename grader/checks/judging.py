"""The half of a check that decides. It sees plain observations only, never the learner's objects."""

import textwrap
from dataclasses import dataclass
from functools import partial
from typing import Literal

from grader.checks import guards, plain
from grader.checks.draw import Draw
from grader.checks.exercise import Case, Exercise, Mistake, Observation, Trial, Wrong
from grader.checks.expectations import compare, require
from grader.checks.general_mistakes import GENERAL_MISTAKES
from grader.checks.probing import UNATTEMPTED, UNDEFINED, run_case
from grader.checks.wording import describe


@dataclass(frozen=True)
class Verdict:
    state: Literal["right", "wrong", "not attempted"]
    lines: tuple[str, ...] = ()  # What happened, why, and the next step.
    mistake: Mistake | None = None

    @property
    def passed(self) -> bool:
        return self.state == "right"


def judge(exercise: Exercise, seed: int, observed: str) -> Verdict:
    """The verdict on what `observe` returned for this seed. Raises `Garbled` if it is something else."""
    record = plain.decode(observed)
    if isinstance(record, str) and record == UNATTEMPTED:
        return Verdict("not attempted", ("Replace `raise NotImplementedError()` with your answer.",))
    if isinstance(record, str) and record == UNDEFINED:
        cause = "Its cell has not been run, stopped at an error, or gives the function another name."
        return Verdict("wrong", (f"There is no function called {exercise.name}.", cause))
    with guards.borrowed_randomness(seed, {}), guards.torch_defaults():
        cases = exercise.cases(Draw(seed))
        undiagnosed = None
        for case, seen in zip(cases, _observations(record, len(cases)), strict=True):
            trial = Trial(case, seen, partial(_consult_reference, exercise, case))
            try:
                _examine(exercise, trial)
            except Wrong as wrong:
                verdict = _explain(exercise, trial, wrong)
                if verdict.mistake:
                    return verdict
                undiagnosed = undiagnosed or verdict
    return undiagnosed or Verdict("right")


def _observations(record: object, count: int) -> list[Observation]:
    blank = vars(Observation(gradients={}, changed=[]))
    if not isinstance(record, list) or len(record) != count:
        raise plain.Garbled("not one observation per case")
    for fields in record:
        if not isinstance(fields, dict) or fields.keys() != blank.keys():
            raise plain.Garbled("not an observation")
        if any(type(fields[name]) is not type(blank[name]) for name in blank if name != "value"):
            raise plain.Garbled("a field of the wrong type")
    return [Observation(**fields) for fields in record]


def _consult_reference(exercise: Exercise, case: Case) -> Observation:
    # Through the same encoding, so that both sides hold the same kinds of value.
    return Observation(**plain.decode(plain.encode(vars(run_case(exercise, exercise.reference, case, [])))))


def _examine(exercise: Exercise, trial: Trial) -> None:
    seen = trial.seen
    require(not seen.error, f"your code raised {seen.error.rstrip('.')}")
    require(not seen.ready_made, f"your code called the ready-made {seen.ready_made}", "ready-made")
    if exercise.expect:
        exercise.expect(trial)
    else:
        compare(trial.value, trial.expected, rtol=exercise.rtol, atol=exercise.atol)
    changed = " and ".join(map(str, seen.changed))
    require(not changed, f"your function changed its argument {changed}", "changes-input")
    for name in exercise.differentiable:
        gradient = seen.gradients.get(name)
        require(gradient is not None, f"no gradient reaches {name} from your result", "cuts-gradient")
        try:
            what = f"the gradient with respect to {name}"
            compare(gradient, trial.wanted.gradients[name], what, 10 * exercise.rtol, 10 * exercise.atol)
        except Wrong as wrong:
            raise Wrong(wrong.evidence, "wrong-gradient") from None


def _explain(exercise: Exercise, trial: Trial, wrong: Wrong) -> Verdict:
    known = (*exercise.mistakes, *GENERAL_MISTAKES)
    if wrong.mistake:
        mistake: Mistake | None = {mistake.name: mistake for mistake in reversed(known)}[wrong.mistake]
    else:
        mistake = next((mistake for mistake in known if _fits(mistake, trial)), None)
    lines = [f"For {describe(trial.case, wrong.by_shape or bool(trial.seen.error))}, {wrong.evidence}."]
    if trial.seen.line:
        lines.append(f"The line was: {trial.seen.line[:200]}")
    if mistake:
        lines += [mistake.why, mistake.step]
    else:
        lines.append(
            f'Call your function on such an input and follow it line by line, or run hint("{exercise.name}").'
        )
        if trial.seen.printed.strip():
            lines.append(f"Your code printed: {textwrap.shorten(trial.seen.printed, 200)}")
    return Verdict("wrong", tuple(lines), mistake)


def _fits(mistake: Mistake, trial: Trial) -> bool:
    # A wrong answer can return anything, and a test that cannot even be applied to it does not fit.
    # The audit shows that each test does fit its own specimen.
    try:
        return bool(mistake.when and mistake.when(trial))
    except Exception:
        return False

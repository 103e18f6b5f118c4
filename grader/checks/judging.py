"""The half of a check that decides. It sees plain observations only, never the learner's objects."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

from grader.checks import codec, guards
from grader.checks.diagnosis import Depth, Diagnosis, diagnose
from grader.checks.draw import Draw
from grader.checks.exercise import Case, Exercise, Mistake, Observation, Text, Trial, Wrong, as_message
from grader.checks.expectations import hold_to_expectation
from grader.checks.explanation import Clue, causes_of, explain, read_clues
from grader.checks.fitting import Failure, fits, meaning_of
from grader.checks.probing import UNATTEMPTED, UNDEFINED, run_case
from grader.messages import QUOTED, Message

_MAX_PRINTED_LINES = 20
# A wrong result can be anything. If the search for its cause trips over it, the verdict stands without one.
_ODD_RESULT = (ArithmeticError, AttributeError, IndexError, RuntimeError, TypeError, ValueError)


@dataclass(frozen=True)
class Verdict:
    # "recorded" is all that a learner is told of a private question.
    state: Literal["right", "partly right", "wrong", "not attempted", "recorded", "waiting"]
    texts: tuple[Text, ...] = ()  # What happened, why, and the next step.
    mistakes: tuple[Mistake, ...] = ()  # Every cause that is named, in order.
    share: float = 0.0  # Of the points, when partly right.
    private: bool = False  # Nothing may be added to the lines.
    printed: str = ""  # By the learner's code, in the case that is shown.
    paused_in: int | None = None  # The place of that case, if the code asked for the debugger in it.
    wants_clues: Depth = ""  # What reading the code could still tell.
    diagnosis: Diagnosis | None = field(default=None, compare=False, repr=False)

    @property
    def messages(self) -> tuple[Message, ...]:
        texts = [as_message(text) for text in self.texts if text]
        if lines := self.printed.rstrip().splitlines():
            texts.append(Message.of("In this case, your code printed:"))
            texts += [QUOTED(text=f"| {line}") for line in lines[:_MAX_PRINTED_LINES]]
        if len(lines) > _MAX_PRINTED_LINES:
            texts.append(Message.of("The rest is left out."))
        return tuple(texts)

    @property
    def lines(self) -> tuple[str, ...]:
        """The messages in the reader's language."""
        return tuple(map(str, self.messages))

    @property
    def mistake(self) -> Mistake | None:
        return self.mistakes[0] if self.mistakes else None

    @property
    def passed(self) -> bool:
        return self.state == "right"

    def score(self, points: float) -> float:
        return points if self.passed else min(points, round(points * self.share, 2))

    def with_clues(self, clues: str) -> "Verdict":
        """With what `investigate` found in the code. Neither the state nor the score can change."""
        if self.diagnosis and clues:
            with suppress(*_ODD_RESULT):
                return _explained(self, self.diagnosis, read_clues(clues, self.diagnosis))
        return self


def judge(exercise: Exercise, seed: int, observed: str) -> Verdict:
    """The verdict on what `observe` returned for this seed. Raises `Garbled` if it is something else."""
    record = codec.decode(observed)
    if isinstance(record, str) and record == UNATTEMPTED:
        return Verdict("not attempted", (_how_to_answer(exercise),))
    if isinstance(record, str) and record == UNDEFINED:
        return Verdict("wrong", _not_defined(exercise))
    with guards.borrowed_randomness(seed, {}), guards.torch_defaults():
        cases = exercise.cases(Draw(seed))
        failures, passed = [], []
        for case, seen in zip(cases, _observations(record, len(cases)), strict=True):
            trial = Trial(case, seen, partial(consult_reference, exercise, case))
            try:
                hold_to_expectation(exercise, trial)
            except Wrong as wrong:
                failures.append((trial, wrong))
            else:
                passed.append(trial)
        if failures:
            return _with_credit(_told(exercise, failures, passed, cases), exercise, failures, len(cases))
    if exercise.access == "withheld":
        return Verdict("recorded", (Message.of("Your answer is judged when your work is graded."),))
    return Verdict("right")


def _how_to_answer(exercise: Exercise) -> Message:
    if exercise.is_value:
        return Message.of("Set {name} to your answer, and run its cell.", name=exercise.name)
    return Message.of("Replace `raise NotImplementedError()` with your answer.")


def _not_defined(exercise: Exercise) -> tuple[Message, ...]:
    missing = Message.of("There is no function called {name}.", name=exercise.name)
    if exercise.kind == "class":
        missing = Message.of("There is no class called {name}.", name=exercise.name)
    return missing, Message.of("Its cell has not been run, stopped at an error, or gives it another name.")


def _told(exercise: Exercise, failures: list[Failure], passed: list[Trial], cases: Sequence[Case]) -> Verdict:
    """What the learner may know of these failures."""
    if exercise.access == "private":
        return _told_in_private(exercise, failures[0])
    if public := [failure for failure in failures if not failure[0].case.private]:
        if exercise.is_value:
            return _explain_value(exercise, *public[0])
        with suppress(*_ODD_RESULT):
            diagnosis = diagnose(exercise, public, [trial for trial in passed if not trial.case.private])
            first = diagnosis.failures[0][0]
            place = next(place for place, case in enumerate(cases) if case is first.case)
            verdict = Verdict("wrong", paused_in=place if first.seen.paused else None)
            return _explained(replace(verdict, wants_clues=diagnosis.depth), diagnosis)
        return Verdict("wrong", explain(Diagnosis(exercise, public), ()))
    text = Message.of("Your answer passes the cases that you can run, but not a private one.")
    return Verdict("wrong", (text,), private=True)


def _told_in_private(exercise: Exercise, failure: Failure) -> Verdict:
    """Only sentences of ours: an error's own text could carry the private inputs."""
    texts: list[Text] = [Message.of("Your answer is not wholly right. This check is private.")]
    if not any(own.public for own in exercise.mistakes):
        return Verdict("wrong", tuple(texts), private=True)
    found = _mistake_in(exercise, failure)
    if failure[0].seen.error:
        texts.append(Message.of("Your code raised an error. Call it yourself to see the error and its line."))
    if not (found and found.public):
        found = meaning_of(failure[0])
    texts += [found.why, found.step] if found else []
    return Verdict("wrong", tuple(texts), (found,) if found else (), private=True)


def _with_credit(verdict: Verdict, exercise: Exercise, failures: list[Failure], cases: int) -> Verdict:
    """A failed case earns its share or its mistake's credit. Unless it goes by case, the worst decides."""
    named = (_mistake_in(exercise, failure) if exercise.credit else None for failure in failures)
    credits = (exercise.credit.get(mistake.name, 0) if mistake else 0 for mistake in named)
    shares = [max(wrong.share, credit) for (_, wrong), credit in zip(failures, credits, strict=True)]
    share = (cases - len(failures) + sum(shares)) / cases if exercise.by_case else min(shares)
    return replace(verdict, state="partly right", share=share) if share else verdict


def _mistake_in(exercise: Exercise, failure: Failure) -> Mistake | None:
    return (
        _explain_value(exercise, *failure) if exercise.is_value else diagnose(exercise, [failure])
    ).mistake


def _explained(verdict: Verdict, diagnosis: Diagnosis, clues: Sequence[Clue] | None = None) -> Verdict:
    told, causes = diagnosis, causes_of(diagnosis, clues)
    # That a line is one too many says less than what a later case saw it do. The debugger keeps its case.
    says_little = all(cause.mistake.name == "extra-line" for cause in causes)
    if says_little and verdict.paused_in is None and (later := diagnosis.of_later_case):
        told, causes = later, causes_of(later, [clue for clue in clues or () if clue.proven])
    return replace(
        verdict,
        texts=explain(told, causes),
        mistakes=tuple(cause.mistake for cause in causes),
        printed=told.failures[0][0].seen.printed,
        diagnosis=diagnosis,
    )


def _explain_value(exercise: Exercise, trial: Trial, wrong: Wrong) -> Verdict:
    """There is no call to describe, and no general mistake applies."""
    fitting = (own for own in exercise.mistakes if own.name == wrong.mistake or fits(own, trial))
    mistake = next(fitting, None)
    advice = (mistake.why, mistake.step) if mistake else ()
    return Verdict("wrong", (wrong.evidence, *advice), (mistake,) if mistake else ())


def _observations(record: object, count: int) -> list[Observation]:
    blank = vars(Observation(gradients={}, changed=[]))
    if not isinstance(record, list) or len(record) != count:
        raise codec.Garbled("not one observation per case")
    for fields in record:
        if not isinstance(fields, dict) or fields.keys() != blank.keys():
            raise codec.Garbled("not an observation")
        if any(type(fields[name]) is not type(blank[name]) for name in blank if name != "value"):
            raise codec.Garbled("a field of the wrong type")
    return [Observation(**fields) for fields in record]


def consult_reference(exercise: Exercise, case: Case) -> Observation:
    # Through the same encoding, so that both sides hold the same kinds of value.
    encoded = case.recorded or codec.encode(vars(run_case(exercise, exercise.reference, case, [])))
    return Observation(**codec.decode(encoded))

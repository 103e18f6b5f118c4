"""Puts the specimens to the checks: each valid style passes, and each mistake is named for itself alone."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from grader.checks import guards
from grader.checks.diagnosis import Diagnosis, basis_of, fits
from grader.checks.exercise import Exercise, Mistake
from grader.checks.judging import Verdict
from grader.course.audit.mutants import mutants
from grader.course.audit.rehearsal import Rehearsal
from grader.course.samples import SampleAnswer

_SEEDS = (0, 1)
_MUTANTS = 8


def diagnosis_faults(
    rehearsal: Rehearsal, exercise: Exercise, specimens: Sequence[SampleAnswer], blanks: Mapping[str, str]
) -> Iterator[str]:
    name = exercise.name
    shown = {mistake for specimen in specimens for mistake in specimen.mistake.split("+")}
    if specimens and (unshown := [each.name for each in exercise.mistakes if each.name not in shown]):
        yield f"{name}: no specimen shows the mistake {', '.join(unshown)}."
    others = {other: blank for other, blank in blanks.items() if other != name}
    if not (verdict := rehearsal.verdict(name, _SEEDS[0], others, read_code=False)).passed:
        yield f"{name}: the solution fails when the other answers are blank. {' '.join(verdict.lines)}"
    wrong_answers = {}
    for specimen in specimens:
        try:
            verdicts = [_verdict(rehearsal, specimen, seed) for seed in _SEEDS]
        except Exception as error:
            yield f"{name}: the specimen '{specimen.remark}' could not be checked: {error!r}"
            continue
        if fault := next(filter(None, (_misjudged(specimen, verdict) for verdict in verdicts)), ""):
            yield f"{name}: the specimen '{specimen.remark}' {fault}"
        if verdicts[0].diagnosis:
            wrong_answers[f"the specimen '{specimen.remark}'"] = specimen.mistake, verdicts[0].diagnosis
    if any(mistake.when for mistake in exercise.mistakes) and not exercise.is_value:
        wrong_answers.update(_failing_mutants(rehearsal, name))
        for mistake in exercise.mistakes:
            yield from _claims_too_much(name, mistake, wrong_answers)


def _verdict(rehearsal: Rehearsal, specimen: SampleAnswer, seed: int) -> Verdict:
    """By the results alone, and by reading the code too if they do not give the specimen's name."""
    name, replacing = specimen.exercise, {specimen.exercise: specimen.source}
    verdict = rehearsal.verdict(name, seed, replacing, read_code=False)
    if verdict.diagnosis and _misjudged(specimen, verdict):
        return rehearsal.verdict(name, seed, replacing)
    return verdict


def _misjudged(specimen: SampleAnswer, verdict: Verdict) -> str:
    if specimen.right:
        return "" if verdict.passed else f"is right, but fails. {' '.join(verdict.lines)}"
    if verdict.passed:
        return "is wrong, but passes."
    named = [mistake.name for mistake in verdict.mistakes]
    if (
        verdict.diagnosis and not verdict.diagnosis.is_settled
    ):  # Its own test may fit only one of its failures.
        own = verdict.diagnosis.exercise.mistakes
        named += [mistake.name for mistake in own if verdict.diagnosis.shows(mistake)]
    if not named:
        return "" if verdict.private else "fails, but no mistake is named."
    if not set(specimen.mistake.split("+")) <= {"", *named}:
        return f"is diagnosed as {named[0]}, not as {specimen.mistake}."
    return ""


def _failing_mutants(rehearsal: Rehearsal, name: str) -> Iterator[tuple[str, tuple[str, Diagnosis]]]:
    source = rehearsal.answers.get(name, "")
    with suppress(SyntaxError):  # A cell with a magic.
        every = [] if "while" in source else mutants(source)  # A changed while loop may never end.
        for mutant in every[:: max(1, len(every) // _MUTANTS)]:
            with suppress(Exception):  # A change outside the function may stop its cell.
                verdict = rehearsal.verdict(name, _SEEDS[0], {name: mutant.source}, read_code=False)
                if verdict.diagnosis:
                    yield f"the change `{mutant.change}`", ("", verdict.diagnosis)


def _claims_too_much(
    name: str, mistake: Mistake, answers: Mapping[str, tuple[str, Diagnosis]]
) -> Iterator[str]:
    """A test claims too much if it takes arbitrary numbers, and fits most of the other wrong answers."""
    others = {
        label: [
            failure for failure in diagnosis.failures if not failure[0].seen.error and not failure[1].by_shape
        ]
        for label, (shows, diagnosis) in answers.items()
        if shows != mistake.name and diagnosis.basis != "observed"
    }
    with guards.borrowed_randomness(_SEEDS[0], {}), guards.torch_defaults():
        claimed = [
            label
            for label, failures in others.items()
            if any(fits(mistake, each[0]) and basis_of(mistake, each) == "weak" for each in failures)
        ]
    tried = sum(map(bool, others.values()))
    if len(claimed) >= 2 and len(claimed) > 2 / 3 * tried:
        yield (
            f"{name}: the mistake {mistake.name} claims too much. "
            f"It fits {len(claimed)} of {tried} answers that "
            f"are wrong for other reasons, such as {claimed[0]}. Let its test reproduce the wrong result."
        )

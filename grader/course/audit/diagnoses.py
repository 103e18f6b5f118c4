"""Puts the samples to the checks: each valid style passes, and each mistake is named for itself alone."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from grader.checks import guards
from grader.checks.diagnosis import Diagnosis
from grader.checks.exercise import Exercise, Mistake
from grader.checks.fitting import basis_of, fits
from grader.checks.judging import Verdict
from grader.course.audit.mutants import mutants
from grader.course.audit.rehearsal import Rehearsal
from grader.course.samples import SampleAnswer
from grader.messages import tr

_SEEDS = (0, 1)
_MUTANTS = 8


def diagnosis_faults(
    rehearsal: Rehearsal, exercise: Exercise, samples: Sequence[SampleAnswer], blanks: Mapping[str, str]
) -> Iterator[str]:
    name = exercise.name
    shown = {mistake for sample in samples for mistake in sample.mistake.split("+")}
    if samples and (unshown := [one.name for one in exercise.mistakes if one.name not in shown]):
        yield tr(
            "{name}: no sample answer shows the mistake {mistakes}.", name=name, mistakes=", ".join(unshown)
        )
    others = {other: blank for other, blank in blanks.items() if other != name}
    if not (verdict := rehearsal.verdict(name, _SEEDS[0], others, read_code=False)).passed:
        yield tr(
            "{name}: the solution fails when the other answers are blank. {said}",
            name=name,
            said=" ".join(verdict.lines),
        )
    wrong_answers = {}
    for sample in samples:
        try:
            verdicts = [_verdict(rehearsal, sample, seed) for seed in _SEEDS]
        except Exception as error:
            yield tr(
                "{name}: the sample '{remark}' could not be checked: {error}",
                name=name,
                remark=sample.remark,
                error=repr(error),
            )
            continue
        if fault := next(filter(None, (_misjudged(sample, verdict) for verdict in verdicts)), ""):
            yield fault
        if verdicts[0].diagnosis:
            wrong_answers[sample.remark] = sample.mistake, verdicts[0].diagnosis
    if any(mistake.when for mistake in exercise.mistakes) and not exercise.is_value:
        wrong_answers.update(_failing_mutants(rehearsal, name))
        for mistake in exercise.mistakes:
            yield from _claims_too_much(name, mistake, wrong_answers)


def _verdict(rehearsal: Rehearsal, sample: SampleAnswer, seed: int) -> Verdict:
    """By the results alone, and by reading the code too if they do not give the sample's name."""
    name, replacing = sample.exercise, {sample.exercise: sample.source}
    verdict = rehearsal.verdict(name, seed, replacing, read_code=False)
    if verdict.diagnosis and _misjudged(sample, verdict):
        return rehearsal.verdict(name, seed, replacing)
    return verdict


def _misjudged(sample: SampleAnswer, verdict: Verdict) -> str:
    which = {"name": sample.exercise, "remark": sample.remark}
    if verdict.passed:
        return "" if sample.right else tr("{name}: the sample '{remark}' is wrong, but passes.", **which)
    if sample.right:
        return tr(
            "{name}: the sample '{remark}' is right, but fails. {said}", said=" ".join(verdict.lines), **which
        )
    named = [mistake.name for mistake in verdict.mistakes]
    # Its own test may fit only one of its failures.
    if verdict.diagnosis and not verdict.diagnosis.is_settled:
        own = verdict.diagnosis.exercise.mistakes
        named += [mistake.name for mistake in own if verdict.diagnosis.shows(mistake)]
    if not named:
        return (
            ""
            if verdict.private
            else tr("{name}: the sample '{remark}' fails, but no mistake is named.", **which)
        )
    if not set(sample.mistake.split("+")) <= {"", *named}:
        return tr(
            "{name}: the sample '{remark}' is diagnosed as {named}, not as {meant}.",
            named=named[0],
            meant=sample.mistake,
            **which,
        )
    return ""


def _failing_mutants(rehearsal: Rehearsal, name: str) -> Iterator[tuple[str, tuple[str, Diagnosis]]]:
    source = rehearsal.answers.get(name, "")
    with suppress(SyntaxError):  # A cell with a magic.
        every = [] if "while" in source else mutants(source)  # A changed while loop may never end.
        for mutant in every[:: max(1, len(every) // _MUTANTS)]:
            with suppress(Exception):  # A change outside the function may stop its cell.
                verdict = rehearsal.verdict(name, _SEEDS[0], {name: mutant.source}, read_code=False)
                if verdict.diagnosis:
                    yield mutant.change, ("", verdict.diagnosis)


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
            if any(fits(mistake, failure[0]) and basis_of(mistake, failure) == "weak" for failure in failures)
        ]
    tried = sum(map(bool, others.values()))
    if len(claimed) >= 2 and len(claimed) > 2 / 3 * tried:
        yield tr(
            "{name}: the mistake {mistake} claims too much. It fits {fitted} of {tried} answers that are "
            "wrong for other reasons, such as `{example}`. Let its test reproduce the wrong result.",
            name=name,
            mistake=mistake.name,
            fitted=len(claimed),
            tried=tried,
            example=claimed[0],
        )

"""Puts the specimens to the checks: each valid style passes, and each mistake gets its own name."""

from collections.abc import Iterator, Mapping, Sequence

from grader.audit.rehearsal import Rehearsal
from grader.audit.specimens import Specimen
from grader.checks.exercise import Exercise

_SEEDS = (0, 1)


def diagnosis_faults(
    rehearsal: Rehearsal, exercise: Exercise, specimens: Sequence[Specimen], blanks: Mapping[str, str]
) -> Iterator[str]:
    name = exercise.name
    shown = {specimen.mistake for specimen in specimens}
    for mistake in exercise.mistakes:
        if mistake.name not in shown:
            yield f"{name}: no specimen shows the mistake {mistake.name}."
    if not exercise.hints:
        yield f"{name}: has no hint."
    others = {other: blank for other, blank in blanks.items() if other != name}
    if not (verdict := rehearsal.verdict(name, _SEEDS[0], others)).passed:
        yield f"{name}: the solution fails when the other answers are blank. {' '.join(verdict.lines)}"
    for specimen in specimens:
        fault = next(filter(None, (_misjudged(rehearsal, specimen, seed) for seed in _SEEDS)), "")
        if fault:
            yield f"{name}: the specimen '{specimen.remark}' {fault}"


def _misjudged(rehearsal: Rehearsal, specimen: Specimen, seed: int) -> str:
    try:
        verdict = rehearsal.verdict(specimen.exercise, seed, {specimen.exercise: specimen.source})
    except Exception as error:
        return f"could not be checked: {type(error).__name__}: {error}"
    if specimen.right:
        return "" if verdict.passed else f"is right, but fails. {' '.join(verdict.lines)}"
    if verdict.passed:
        return "is wrong, but passes."
    if verdict.mistake is None:
        return "fails, but no mistake is named."
    if specimen.mistake not in ("", verdict.mistake.name):
        return f"is diagnosed as {verdict.mistake.name}, not as {specimen.mistake}."
    return ""

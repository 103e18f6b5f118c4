"""The project's one test, on the sealed houses. Their prices never enter the student's kernel."""

from dataclasses import replace

from grader.checks import Exercise, Message, Trial, Wrong

from ..checks import project

# The log error to stay below, and the share of the points for it. docs/thresholds.md says why.
STEPS = {0.12: 1.0, 0.145: 0.75, 0.20: 0.5, 0.30: 0.25}

_CASE = project.prediction_case(project.HOUSES, project.read_table("private/sealed.csv"), "the sealed houses")


def _expect_low_error(t: Trial) -> None:
    sealed_error = project.error_on_new_houses(t)
    share = max((share for limit, share in STEPS.items() if sealed_error < limit), default=0)
    if share < 1:
        evidence = Message.of("The sealed log error is {error:.3f}.", error=sealed_error)
        raise Wrong(evidence, project.why_inaccurate(t, sealed_error), share=share)


EXERCISES = [
    Exercise(
        name="final_prices",
        cases=lambda _: [_CASE],
        reference=lambda *_: None,
        probe=project.predict,
        expect=_expect_low_error,
        mutates=["train", "new"],
        trains=True,
        open_ended=True,
        mistakes=[replace(mistake, public=True) for mistake in (*project.MISTAKES, project.COLUMNS_UNUSED)],
    )
]

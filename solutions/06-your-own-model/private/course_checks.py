"""The project's one test, on the sealed houses. Their prices never enter the student's kernel."""

from grader.checks import Exercise, Message, Trial, require

from ..checks import project

# The log error to stay below, and the share of the points for it. docs/thresholds.md says why.
STEPS = {0.12: 1.0, 0.145: 0.75, 0.20: 0.5, 0.30: 0.25}

_CASE = project.prediction_case(project.HOUSES, project.read_table("private/sealed.csv"), "the sealed houses")


def _expect_low_error(t: Trial) -> None:
    sealed_error = project.error_on_new_houses(t)
    share = max((share for limit, share in STEPS.items() if sealed_error < limit), default=0)
    require(share == 1, Message.of("The sealed log error is {error:.3f}.", error=sealed_error), share=share)


EXERCISES = [
    Exercise(
        name="final_prices",
        cases=lambda _: [_CASE],
        reference=lambda *_: None,
        expect=_expect_low_error,
        mutates=["train", "new"],
        trains=True,
    )
]

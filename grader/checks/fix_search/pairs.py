"""Tells an edit that mends one of two mistakes from one that only makes the answer wrong in another way."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import torch

from grader.checks.diagnosis import Diagnosis
from grader.checks.exercise import Exercise, Mistake, Trial
from grader.checks.expectations import all_unmet
from grader.checks.explanation import Clue
from grader.checks.fitting import fits, is_choice, pins_down, reproduces
from grader.checks.fix_search.edit import Edit
from grader.checks.fix_search.tester import FirstFailure, Survey
from grader.checks.mistakes import CATALOGUE, RESULTS
from grader.checks.mistakes.kinds import Decisive, Exact, Habit, Slip, Witnessed
from grader.checks.mistakes.results import agree, differences
from grader.checks.traits import Trait

_MOST_LEADS = 5


@dataclass(frozen=True)
class Lead:
    """An edit after which the answer still fails, with the failures before it and after it."""

    edit: Edit
    line: str
    before: Survey
    after: Survey

    @property
    def cured(self) -> set[str]:
        """The expectations that are now met in every case."""
        return {symptom for _, symptom in self.before.symptoms} - {
            symptom for _, symptom in self.after.symptoms
        }

    @property
    def harms(self) -> bool:
        new = self.after.symptoms - self.before.symptoms
        return any(place not in self.before.hidden for place, _ in new)

    @property
    def makes_a_mistake(self) -> bool:
        """Whether what is wrong after the edit is its own work, and so no mistake of the learner's."""
        before, after = self.before.diagnosis, self.after.diagnosis
        (old, shown), (new, first) = before.failures[0], after.failures[0]
        if after.mistake and self.edit.cause in after.mistake.implied_by and not before.shows(after.mistake):
            return True
        if old.seen.error:
            return False
        if isinstance(after.mistake, Witnessed) and not before.shows(after.mistake):
            return not any(trial.seen.error for trial, _ in before.failures)
        spoils_earlier_part = shown.evidence in [
            wrong.evidence for wrong in after.unmet[0] if wrong.evidence != first.evidence
        ]
        return old.case is new.case and (spoils_earlier_part or _left_as_given(new) > _left_as_given(old))

    @property
    def puts_right(self) -> bool:
        """Whether a number or a property that was seen to be wrong is now right."""
        gone = self.before.symptoms - self.after.symptoms
        changed = {place for place, _ in self.after.symptoms - self.before.symptoms}
        unseen = self.before.hidden | (self.after.hidden & changed)
        return any(place not in unseen for place, _ in gone)

    @property
    def explains_all(self) -> bool:
        """Whether numbers that had no explanation are now, in every case, those of one known mistake."""
        left = self.after.diagnosis
        if self.before.diagnosis.mistake or self.before.hidden or not left.mistake or left.basis != "values":
            return False
        return len(left.failures) > 1 and all(fits(left.mistake, trial) for trial, _ in left.failures)

    @property
    def mends_numbers(self) -> bool:
        """Whether the edit makes numbers right that no chance would: in two cases, or a part of all."""
        if self.harms or self.edit.has(Trait.FREE) or self.removes_guard or self.makes_a_mistake:
            return False
        if any(trial.seen.error for trial, _ in self.before.diagnosis.failures) and not self.edit.is_telling:
            return False  # It may only have kept the faulty line from running.
        places = [{place for place, _ in survey.symptoms} for survey in (self.before, self.after)]
        failures = self.before.diagnosis.failures
        measured = {wrong.symptom for _, wrong in failures if "yours" in wrong.evidence.params}
        has_fractions = any(_has_fractions(trial.expected) for trial, _ in failures)
        seen = sum(not trial.seen.error for trial, _ in failures)
        mends_a_part = self.puts_right and seen > 1 and bool(self.cured & measured)
        return has_fractions and (len(places[0] - places[1]) > 1 or mends_a_part)

    @property
    def removes_guard(self) -> bool:
        """Whether more results are inf or nan after the edit: it has undone a step that was needed."""
        counts = [
            sum(fits(CATALOGUE["not-finite"], trial) for trial, _ in survey.diagnosis.failures)
            for survey in (self.before, self.after)
        ]
        # A slip that is put right, or another scale, may well bring an overflow to light.
        is_harmless = self.edit.is_telling or self.edit.has(Trait.FACTORS)
        return counts[0] < counts[1] and (self.edit.has(Trait.REMOVES) or not is_harmless)

    @property
    def settles_first(self) -> bool:
        """Whether the edit meets the expectation that is shown, in the case that is shown."""
        shown = min(place for place, _ in self.before.symptoms)
        return (shown, self.before.diagnosis.failures[0][1].symptom) not in self.after.symptoms

    @property
    def mends_another(self) -> bool:
        """Whether the mistake that the results had shown is still there after the edit."""
        first = _proven(self.before.diagnosis)
        return bool(first and self.after.diagnosis.shows(first))

    @property
    def as_second(self) -> Clue:
        cited = {wrong.mistake for unmet in self.before.diagnosis.unmet for wrong in unmet}
        return Clue(self.edit.cause, self.line, min(self.cured & cited, default=""))

    def proves_itself(self, left: Mistake) -> bool:
        """Whether the edit mends a real fault, although this mistake keeps the answer from passing."""
        before, after = self.before.diagnosis, self.after.diagnosis
        if self.edit.suspicious or self.mends_numbers:
            return True
        known = (left, *after.exercise.mistakes)
        unexplained = (trial for trial, wrong in after.failures if not wrong.mistake)
        if not all(any(fits(mistake, trial) for mistake in known) for trial in unexplained):
            return False
        if self.cured and (_proven(before) or self.explains_all or after.basis == "observed"):
            return self.puts_right or self.edit.is_telling
        # Changes in several places at once can build a known mistake out of another.
        if not self.edit.is_telling or self.edit.members and not self.edit.is_a(Slip):
            return False
        if is_choice(after.failures[0][0]) and not (self.before.hidden or self.puts_right):
            return False  # Among many edits, one may well give the few choices of a known mistake.
        fails_less = len(after.failures) < len(before.failures)
        if self.before.hidden:  # A change of shape can make the mistake that is then seen.
            is_doubtful = self.edit.has(Trait.SHAPES) and after.basis == "values"
            return fails_less or not is_doubtful or pins_down(left, after.failures[0][0])
        if not self.explains_all or _is_constant(after) and not _is_constant(before):
            return False
        return fails_less or not fits(left, before.failures[0][0]) and pins_down(left, after.failures[0][0])

    @property
    def gets_further(self) -> bool:
        stops = [bool(survey.diagnosis.failures[0][0].seen.error) for survey in (self.before, self.after)]
        if stops == [False, True] and not self.puts_right or self.makes_a_mistake:
            return False
        if self.harms:  # A broadcast can be right by chance in a case that shows the other mistake later.
            return self.edit.has(Trait.SHAPES) and self.edit.has(Trait.SURE) and self.explains_all
        return self.puts_right or self.edit.is_telling


def leads_among(
    exercise: Exercise, start: FirstFailure, tried: Sequence[tuple[Edit, FirstFailure]]
) -> list[tuple[Edit, FirstFailure]]:
    """The most promising edits, judged by the one case on which each was run."""
    assert start.failure
    symptoms = _symptoms(exercise, start)
    known = [*exercise.mistakes, *(mistake for mistake in RESULTS if isinstance(mistake, Exact))]
    was_there = partial(fits, trial=start.failure[0])

    def promise(edit: Edit, attempt: FirstFailure) -> int:
        assert attempt.failure
        trial, was_hidden = attempt.failure[0], start.error or start.by_shape
        if not was_hidden and (
            attempt.passed or len(symptoms) > 1 and _symptoms(exercise, attempt) < symptoms
        ):
            return 4
        if not edit.is_telling:
            return 0
        if attempt.passed or any(reproduces(other, trial) and not was_there(other) for other in known):
            return 3
        if was_hidden and not attempt.error and (start.error or not attempt.by_shape):
            return 2
        return int(edit.suspicious or edit.has(Trait.RESEEDS))

    distinct = {attempt.outcome: (edit, attempt) for edit, attempt in reversed(tried)}
    firsts = [
        pair for pair in tried if pair[1].outcome != start.outcome and distinct[pair[1].outcome][0] is pair[0]
    ]
    # Code that is plainly faulty may do its harm only in a later case.
    firsts += [pair for pair in tried if pair[1].outcome == start.outcome and _is_decisive(pair[0])]
    rated = [(promise(*pair), pair) for pair in firsts]
    return [pair for rating, pair in sorted(rated, key=lambda entry: -entry[0]) if rating][:_MOST_LEADS]


def read_repair(lead: Lead, repair: Edit, line: str) -> list[Clue]:
    """What it shows that the answer passes after the lead's edit and this further one."""
    if lead.edit.may_undo(repair) or lead.edit.has(Trait.FREE) and not lead.edit.is_telling:
        return []
    if lead.mends_another:
        pair = [Clue(repair.cause, line), lead.as_second]
    else:
        left = _proven(lead.after.diagnosis)
        pair = [Clue(lead.edit.cause, lead.line), Clue(repair.cause, line, left.name if left else "")]
    return pair[:1] if lead.edit.is_same_fault(repair) else pair


def read_pair(lead: Lead) -> list[Clue]:
    """Both mistakes, if the lead's edit alone shows them."""
    if not lead.gets_further:
        return []
    first, left = _proven(lead.before.diagnosis), _proven(lead.after.diagnosis)
    edit = Clue(lead.edit.cause, lead.line)
    if first and lead.mends_another:
        second = lead.before.diagnosis.second
        cures = lead.cured or second and second != lead.after.diagnosis.second
        # A habit that lies behind the first mistake in some of the cases is no second one.
        eases_first = lead.after.diagnosis.shows(first) < lead.before.diagnosis.shows(first)
        return [Clue(), lead.as_second] if cures and lead.edit.is_a(Habit) and not eases_first else []
    # A mistake that gives the very numbers leaves no room for another in them.
    shown = lead.before.diagnosis.failures[0][1]
    is_exact = first and lead.before.diagnosis.basis == "values" and not shown.by_shape
    if is_exact and not lead.settles_first and not lead.edit.is_a(Habit):
        return []
    if lead.edit.has(Trait.SHAPES) and any(wrong.by_shape for wrong in lead.after.diagnosis.unmet[0]):
        return []  # The edit itself may have made the shape that is wrong now.
    rest = lead.after.diagnosis.mistake
    if lead.puts_right and rest and rest.name == "result-shape":  # Every number is right now.
        return [edit, Clue(known=rest.name)]
    if not (left and lead.proves_itself(left)) or lead.edit.has(Trait.CONVERTS):
        return []
    if lead.removes_guard:
        return []
    # The first cause is that of the failure that is shown.
    is_later = lead.cured and not lead.settles_first and not (first or lead.before.hidden)
    return [Clue(known=left.name), edit] if is_later else [edit, Clue(known=left.name)]


def _is_constant(diagnosis: Diagnosis) -> bool:
    first, *others = (trial.value for trial, _ in diagnosis.failures)
    return all(agree(other, first) for other in others)


def _left_as_given(trial: Trial) -> int:
    """How many wrong parts of the result are an argument as it came, as when a line has no effect."""
    given = [argument for argument in trial.case.args if isinstance(argument, torch.Tensor)]
    wrong = () if trial.seen.error else differences(trial.value, trial.expected)
    return sum(any(agree(yours, argument) for argument in given) for yours, _ in wrong)


def _has_fractions(value: object) -> bool:
    if isinstance(value, dict | list):
        return any(map(_has_fractions, value.values() if isinstance(value, dict) else value))
    return isinstance(value, float | torch.Tensor) and bool((torch.as_tensor(value).double() % 1).any())


def _symptoms(exercise: Exercise, attempt: FirstFailure) -> set[str]:
    assert attempt.failure
    return {wrong.symptom for wrong in all_unmet(exercise, attempt.failure[0])}


def _proven(diagnosis: Diagnosis) -> Mistake | None:
    found = diagnosis.mistake
    return found if found and diagnosis.is_settled and not found.symptom else None


def _is_decisive(edit: Edit) -> bool:
    return edit.suspicious and bool(edit.changes) and edit.is_a(Decisive)

"""What a learner reads of a diagnosis: the evidence, one cause in full, and a second in a line."""

from collections.abc import Sequence
from dataclasses import dataclass

from grader.checks import codec
from grader.checks.derivation import NumericSteps
from grader.checks.diagnosis import Diagnosis
from grader.checks.exercise import Mistake, Text, as_message
from grader.checks.fitting import named
from grader.checks.mistakes import CATALOGUE
from grader.checks.mistakes.combined import Modelled
from grader.checks.mistakes.kinds import ClearError, Decisive, Habit, Slip, Witnessed
from grader.checks.undoing import behind_distortion
from grader.checks.wording import describe
from grader.messages import Message

_MAX_LINE = 200
_MAX_CLUES = 4000


@dataclass(frozen=True)
class Clue:
    """What the search of the code found of one mistake. The first clue is about the failure that is shown."""

    cause: str = ""  # The id of an edit that mends it.
    line: str = ""
    known: str = ""  # The id that the results give it.
    proven: bool = True  # If not, the line is plainly faulty, but mending it alone changes too little.


@dataclass(frozen=True)
class Cause:
    mistake: Mistake
    line: str = ""
    proven: bool = True
    habit: Mistake | None = None  # The slip in that line, of which the mistake is the effect.
    is_later: bool = False  # It lies in another part of the result than the one that is shown.
    is_definite: bool = True  # If not, an edit of another line might mend the answer as well.


def read_clues(text: str, diagnosis: Diagnosis) -> list[Clue]:
    """Clues come from the student's kernel. They can only choose among our texts, and quote a line."""
    known = {"", *CATALOGUE, *(own.name for own in diagnosis.exercise.mistakes)}
    try:
        clues = [Clue(*fields) for fields in codec.decode(text[:_MAX_CLUES])[:2]]
        sound = all(
            clue.cause in {"", *CATALOGUE} and clue.known in known and isinstance(clue.line, str)
            for clue in clues
        )
    except (codec.Garbled, TypeError, KeyError):
        return []
    return clues if sound else []


def causes_of(diagnosis: Diagnosis, clues: Sequence[Clue] | None) -> list[Cause]:
    """None, one or two, each with a single wording. `clues` is None until the code has been searched."""
    clue, *others = clues or [Clue()]
    first, second = _first_cause(diagnosis, clue), None
    if others:
        second = _second_cause(diagnosis, others[0])
    elif not (clue.cause and clue.proven):  # One edit that mends all leaves no second.
        if diagnosis.second:
            second = Cause(diagnosis.second)
        elif clues is not None and (pair := behind_distortion(diagnosis)):
            first, second = map(Cause, pair)
        elif clues is not None and not first and diagnosis.of_first_case:
            first = Cause(diagnosis.of_first_case)
    if first and second and isinstance(first.mistake, Witnessed) and _is_same_line(first, second):
        second = None  # How a call is made does not matter, if it should not be made at all.
    later = diagnosis.in_later_part
    if not first:
        return [Cause(later, is_later=True)] if later and clues is not None else []
    # An edit mends a derivation only up to its first wrong step.
    if later and not second and isinstance(diagnosis.exercise.reference, NumericSteps):
        second = Cause(later)
    return [first, second] if second and second.mistake.name != first.mistake.name else [first]


def _unmarked(line: str) -> str:
    return line.replace("»", "").replace("«", "")


def _is_same_line(one: Cause, other: Cause) -> bool:
    return bool(one.line) and _unmarked(one.line) == _unmarked(other.line)


def _first_cause(diagnosis: Diagnosis, clue: Clue) -> Cause | None:
    mistake, edit, line = diagnosis.mistake, CATALOGUE.get(clue.cause), _quoted(clue)
    if clue.known and not edit:
        return Cause(named(diagnosis.exercise, clue.known))
    if not edit or (mistake and not clue.proven and not _says_more(diagnosis, edit)):
        return Cause(mistake) if mistake else None
    is_definite = isinstance(edit, Slip)
    if mistake and mistake.name == edit.name:
        return Cause(mistake, line)
    if mistake and _outranks(diagnosis, edit):
        return Cause(mistake, line, habit=edit if isinstance(edit, Habit) else None, is_definite=is_definite)
    return Cause(edit, line, clue.proven, is_definite=is_definite)


def _quoted(clue: Clue) -> str:
    """Clearing is mended at backward(), but that line is right, and what is missing has no line."""
    return "" if clue.cause == "gradients-pile-up" else clue.line[:_MAX_LINE]


def _says_more(diagnosis: Diagnosis, faulty: Mistake) -> bool:
    """Whether a line that is only seen to be faulty is told in place of the mistake from the results."""
    if isinstance(diagnosis.mistake, Modelled):
        return False
    if diagnosis.mistake and diagnosis.mistake.symptom:
        return isinstance(faulty, Habit) or diagnosis.exercise.open_ended
    is_own = diagnosis.mistake in diagnosis.exercise.mistakes and not diagnosis.failures[0][0].seen.error
    is_guess = not (diagnosis.is_settled or is_own)
    return isinstance(faulty, Decisive) or (is_guess and isinstance(faulty, Habit | ClearError))


def _outranks(diagnosis: Diagnosis, edit: Mistake) -> bool:
    """Whether the mistake found from the results still holds, now that this edit mends it."""
    if isinstance(edit, Decisive):
        return False
    if diagnosis.mistake and diagnosis.mistake.symptom:
        return False
    if not diagnosis.is_settled:  # That a line is one too many says less than why it fails.
        return edit.name == "extra-line" and diagnosis.basis == "typical"
    doubtful = diagnosis.basis == "typical" or diagnosis.may_be_chance  # A shape proves little.
    return isinstance(edit, Habit) or not (doubtful and isinstance(edit, Slip))


def _second_cause(diagnosis: Diagnosis, clue: Clue) -> Cause | None:
    edit = CATALOGUE.get(clue.cause)
    mistake = named(diagnosis.exercise, clue.known) if clue.known and not isinstance(edit, Habit) else edit
    return Cause(mistake, _quoted(clue), is_definite=isinstance(edit, Slip)) if mistake else None


def explain(diagnosis: Diagnosis, causes: Sequence[Cause]) -> tuple[Text, ...]:
    """What happened, why, and the next step."""
    trial, wrong = diagnosis.failures[0]
    texts: list[Text] = [describe(trial.case, wrong.by_shape or bool(trial.seen.error)), wrong.evidence]
    marked = causes[0].line if causes else ""
    if trial.seen.line and trial.seen.line != _unmarked(marked):
        texts.append(Message.of("It stopped in this line: {line}", line=trial.seen.line[:_MAX_LINE]))
    if not causes:
        next_step = Message.of(
            'Call your function on such an input and follow it line by line, or run hint("{name}").',
            name=diagnosis.exercise.name,
        )
        return (*texts, next_step)
    mistake, habit = causes[0].mistake, causes[0].habit
    place = Message.of("The cause is here: {line}", line=marked) if marked else ""
    if marked and len(causes) > 1:  # The evidence may come from the other one.
        place = Message.of("One mistake is here: {line}", line=marked)
    if marked and not causes[0].proven:
        place = Message.of("This line is faulty: {line}", line=marked)
    if marked and not causes[0].is_definite:
        place = Message.of("One place to mend it is here: {line}", line=marked)
        if len(causes) > 1 or not causes[0].proven:
            place = Message.of("One mistake can be mended here: {line}", line=marked)
    if mistake.name in ("symbol-left-in", "symbol-missing"):  # Their clue is a symbol's name, not a line.
        place = Message.of("Look at the symbol {name}.", name=marked)
    if causes[0].is_later:
        place = Message.of("A later part of your result is wrong too, and this is why.")
    texts += [mistake.why, place, habit.why, habit.step] if habit else [place, mistake.why, mistake.step]
    for second in causes[1:]:
        why = as_message(second.mistake.why)
        if not (line := second.line):
            told = Message.of("There is a second mistake. {why}", why=why)
        elif second.is_definite:
            told = Message.of("There is a second mistake, in `{line}`. {why}", line=line, why=why)
        else:
            told = Message.of(
                "There is a second mistake, which can be mended in `{line}`. {why}", line=line, why=why
            )
        texts.append(told)
    return tuple(texts)

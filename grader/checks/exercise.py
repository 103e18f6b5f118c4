"""What an exercise is made of: inputs, a probe, an expectation and the known mistakes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from grader.checks.draw import Draw
from grader.checks.traits import Trait
from grader.errors import UsageError
from grader.messages import Message, tr

Function = Callable[..., Any]
Text = Message | str  # A plain string has no values to fill in. It too is translated when it is shown.


def as_message(text: Text) -> Message:
    return text if isinstance(text, Message) else Message(text)


class CheckUnavailable(UsageError, LookupError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of our stack frames."""
        return str(self).splitlines()


def _no_fault(label: str) -> Any:
    raise LookupError(f"FAULTS in reference.py has no {label!r} for this exercise.")


@dataclass(frozen=True)
class Case:
    """One call. `given` holds the arguments by name, in order; `facts` is for the probe and the judge."""

    given: Mapping[str, Any]
    about: Text = ""  # Replaces the list of arguments in "The check tried {about}."
    facts: Mapping[str, Any] = field(default_factory=dict)
    private: bool = False  # No message describes it.
    recorded: str = ""  # What the solution did with it, encoded. It takes the place of a reference.
    fault: Callable[[str], Any] = field(default=_no_fault, compare=False, repr=False)  # See `Trial.fault`.

    @property
    def args(self) -> tuple[Any, ...]:
        return tuple(self.given.values())

    def __getitem__(self, name: str) -> Any:
        return self.given[name] if name in self.given else self.facts[name]


@dataclass(frozen=True)
class Observation:
    """What a probe saw of one case, as plain data."""

    value: Any = None
    gradients: Mapping[str, Any] = field(default_factory=dict)
    changed: Sequence[str] = ()
    error: str = ""
    line: str = ""
    ready_made: str = ""
    printed: str = ""
    paused: bool = False  # The code asked for the debugger.


@dataclass(frozen=True, eq=False)
class Trial:
    """A case beside what the learner's code did with it. `trial["X"]` is the argument as it was given."""

    case: Case
    seen: Observation
    consult_reference: Callable[[], Observation]

    @cached_property
    def wanted(self) -> Observation:
        return self.consult_reference()

    @property
    def value(self) -> Any:
        return self.seen.value

    @property
    def expected(self) -> Any:
        return self.wanted.value

    def fault(self, label: str) -> Any:
        """What the entry of this name in the reference's `FAULTS` gives for this case.

        Mistake("no-half", why, step, gives(lambda t: t.fault("no-half")))
        """
        return self.case.fault(label)

    def __getitem__(self, name: str) -> Any:
        return self.case[name]


@dataclass(frozen=True)
class Mistake:
    """A misconception. It is named when `when` holds of a failed trial, or when `require` cites it."""

    name: str
    why: Text
    step: Text
    when: Callable[[Trial], Any] | None = None
    apart: bool = False  # Its test holds whatever else is wrong, so it may be named as a second mistake,
    implied_by: tuple[str, ...] = ()  # unless the first is one of these, which make it seem present.
    symptom: bool = False  # It has several causes, so an edit that mends the answer is told in its place.
    public: bool = False  # It is told even of a private check, without the evidence.
    traits: Trait = Trait.NONE  # Only the general catalogue needs any.


class Wrong(Exception):
    """An expectation does not hold. `evidence` is a whole sentence that says what was seen."""

    def __init__(
        self, evidence: Text, mistake: str = "", *, by_shape: bool = False, share: float = 0.0
    ) -> None:
        super().__init__(evidence)
        self.evidence, self.mistake, self.by_shape = as_message(evidence), mistake, by_shape
        self.share = share  # Of the points, which the case earns all the same.

    @property
    def symptom(self) -> str:
        """Which expectation this is, whatever the values were."""
        return self.mistake or str(self.evidence.params.get("what") or self.evidence.id)


def call(answer: Function, case: Case) -> Any:
    return answer(*case.args)


def the_solution(*_: Any) -> Any:
    """The reference of an exercise that has none of its own: the release records the solution's results."""
    raise LookupError("The solution's results are recorded for the exercise's own cases only.")


@dataclass(frozen=True, kw_only=True)
class Exercise:
    """One thing to answer. docs/checks.md explains each field."""

    name: str
    cases: Callable[[Draw], Sequence[Case]]
    reference: Function = the_solution  # The catalogue fills it in from `reference.py`.
    stand_in: Function | None = None  # For a class's zip, which has no reference. It must earn nothing.
    given: str = ""  # The code that the release supplies for an exercise that the teacher has deleted.
    hints: Sequence[Text] = ()
    returns: Text | Sequence[Text] = ""  # What messages call the result, or each of several results.
    mistakes: Sequence[Mistake] = ()
    probe: Callable[[Function, Case], Any] = call
    expect: Callable[[Trial], None] | None = None
    differentiable: Sequence[str] = ()
    mutates: Sequence[str] = ()
    ready_made: Sequence[str] = ()
    rtol: float = 1e-4
    atol: float = 1e-5
    core: bool = True
    trains: bool = False
    open_ended: bool = False  # Any good enough result passes, so an arbitrary edit may pass too.
    stands_in: bool = True
    by_case: bool = False
    credit: Mapping[str, float] = field(default_factory=dict)
    kind: Literal["function", "class", "variable", "choice", "choices"] = "function"
    options: Sequence[str] = ()
    # A private exercise is "withheld" where its key is absent, as on a learner's machine.
    access: Literal["public", "private", "withheld"] = "public"

    def __post_init__(self) -> None:
        if not all(0 <= share < 1 for share in self.credit.values()):
            raise ValueError(
                tr("{name}: credit is a share of the points, such as 0.5, and less than 1.", name=self.name)
            )
        if self.kind != "function" or self.access != "public":
            object.__setattr__(self, "stands_in", False)

    @property
    def substitute(self) -> Function | None:
        """What a later answer calls in place of the learner's answer to this exercise."""
        if not self.stands_in:
            return None
        return self.stand_in if (reference := self.reference) is the_solution else reference

    @property
    def is_value(self) -> bool:
        """Whether the answer is a variable. Its probe is given a function that returns the value."""
        return self.kind not in ("function", "class")


@dataclass(frozen=True)
class Chapter:
    """The exercises of one assignment, in the notebook's order."""

    assignment: str
    exercises: Sequence[Exercise]
    folder: Path | None = None
    package: Any = None  # The `loading.Package` that declared them.

    def before(self, exercise: Exercise) -> Sequence[Exercise]:
        return self.exercises[: [other.name for other in self.exercises].index(exercise.name)]

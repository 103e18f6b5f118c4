"""What is compared, and what comes of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from grader.messages import Message


@dataclass(frozen=True)
class Text:
    source: str
    is_code: bool


@dataclass(frozen=True)
class Work:
    student: str
    answers: Mapping[str, Text]  # By question.
    added: tuple[Text, ...] = ()  # The student's own cells,
    ids: Mapping[str, Text] = field(default_factory=dict)  # and those cells by their ids as handed in.
    mistakes: Mapping[str, str] = field(default_factory=dict)  # What the check said of it, by question.
    group: str = ""


@dataclass(frozen=True)
class Passage:
    """Two texts to show side by side, in the order of the pair's students."""

    title: str
    is_code: bool
    texts: tuple[str, str]
    lines: tuple[frozenset[int], frozenset[int]]  # Those that hold what is shared and unusual, from 0.


@dataclass(frozen=True)
class Pair:
    students: tuple[str, str]
    strength: float  # For ranking only. It is no probability of copying.
    evidence: tuple[str, ...]  # Sentences, the weightiest first.
    passages: tuple[Passage, ...]
    doubt: Message | None = None  # Why it may be chance. It is the last of the evidence too.

"""What is said about a file that was handed in."""

from dataclasses import dataclass

from grader.messages import Message
from grader.notebook import wordings  # noqa: F401  Whoever shows a stored note needs its sentence.


class Unreadable(Exception):
    """A file cannot be used. The message names the file and the cause."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


@dataclass(frozen=True)
class Note:
    message: Message
    review: bool = False  # A person must look at the submission.
    kind: str = "repair"  # A review is settled for one kind at a time.
    private: bool = False  # For the teacher alone.

    @property
    def text(self) -> str:
        return str(self.message)

"""What is said about a file that was handed in."""

from dataclasses import dataclass

from grader.messages import Message


class Unreadable(Exception):
    """A file cannot be used. The message names the file and the cause."""


@dataclass(frozen=True)
class Note:
    message: Message | str
    review: bool = False  # A person must look at the submission.
    kind: str = "repair"  # A review is settled for one kind at a time.
    private: bool = False  # For the teacher alone.

    @property
    def text(self) -> str:
        return str(self.message)

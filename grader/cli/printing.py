"""What the commands show on a terminal."""

from collections.abc import Callable

Panels = dict[str, tuple[Callable[..., None], ...]]  # Commands, by their heading in `grader --help`.


def print_line(text: str) -> None:
    """Students choose file names and error messages, and a terminal obeys control characters."""
    print("".join(character if character.isprintable() else " " for character in text))

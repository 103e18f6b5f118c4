"""Users' text on a terminal."""


def print_line(text: str) -> None:
    """Students choose file names and error messages, and a terminal obeys control characters."""
    print("".join(character if character.isprintable() else " " for character in text))

"""Full-width characters, which a Chinese or Japanese input method types into code in place of Python's."""

import ast
import re
import unicodedata
import warnings

from grader.messages import Message

MISTAKE = "full-width"
WHY = Message.of("A full-width character looks like Python's own, but Python cannot read it.")
_STEP = Message.of("Switch your input method to English, and type it again. Look for others like it.")

# Unicode does not count these as wide forms, but they are on the same keys.
_SAME_KEY = str.maketrans("“”‘’「」『』【】《》。、—…", '""\'\'""""[]<>.,-^')
_MAGIC = re.compile(r"^([ \t]*)[%!].*", re.MULTILINE)
_MOST_TRIED = 40


def narrowed(text: str) -> str:
    """The text as the same keys would have typed it in English: `"（ｂ）"` becomes `"(b)"`."""
    return unicodedata.normalize("NFKC", text.translate(_SAME_KEY))


def explain(source: str) -> tuple[Message, ...]:
    """The place, the cause and the next step, if a full-width character stops this cell. Otherwise nothing.

    In a string or a comment such characters are fine, so one is blamed if its narrow form moves the error.
    """
    code = _MAGIC.sub(r"\1pass", source).split("\n")
    error = _syntax_error(code)
    if not error or not 0 < (number := error[0]) <= len(code):
        return ()
    line = code[number - 1]
    wide = [place for place, typed in enumerate(line) if _is_wide(typed)]
    for place in wide[:_MOST_TRIED]:
        before, typed, after = line[:place], line[place], line[place + 1 :]
        if _syntax_error([*code[: number - 1], before + narrowed(typed) + after, *code[number:]]) != error:
            return _place(number, typed, f"{before[-100:]}»{typed}«{after[:100]}".strip()), WHY, _STEP
    return ()


def _place(number: int, typed: str, line: str) -> Message:
    if typed.isspace():
        return Message.of("Line {number} has a full-width space: {line}", number=number, line=line)
    return Message.of(
        "Line {number} has the full-width {typed} where Python needs {needed} in this place: {line}",
        number=number,
        typed=typed,
        needed=narrowed(typed),
        line=line,
    )


def _is_wide(typed: str) -> bool:
    plain = narrowed(typed)
    wide = unicodedata.east_asian_width(typed) == "F" or ord(typed) in _SAME_KEY
    return wide and len(plain) == 1 and plain.isascii()


def _syntax_error(lines: list[str]) -> tuple[int, int | None, str] | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse("\n".join(lines))
    except SyntaxError as error:
        return error.lineno or 0, error.offset, error.msg
    except (ValueError, RecursionError, MemoryError):  # A null byte, or nesting too deep for the parser.
        pass
    return None

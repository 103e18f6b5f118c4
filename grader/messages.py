"""What people read: whole sentences, translated when they are shown.

Write a sentence once, with named places for its values, and never join one from halves:

    tr("{file} is not a notebook.", file=name)                  # shown now
    Message.of("You returned shape {shape}.", shape=(3, 3))     # shown later, or in another process

What the record stores or a review is about has an id of its own, so that rewording it changes no fact:

    TWICE = Wording("answered-twice", "You answered `{name}` more than once.")
    TWICE(name="ridge")  # Message("answered-twice", {"name": "ridge"})
"""

import gettext
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from grader.errors import UsageError

LOCALE = Path(__file__).with_name("locale")
LANGUAGE_LINE = re.compile(r"^# language: ([a-z]{2,3})$", re.MULTILINE)  # In a translated notebook's code.

_language = ContextVar("language", default="")
_usual = ["en"]
# By language: the catalogues of chapters, each with the time of its last change.
_chapters: dict[str, dict[Path, int]] = {}
_wordings: dict[str, str] = {}


@contextmanager
def language(code: str) -> Iterator[None]:
    token = _language.set(code)
    try:
        yield
    finally:
        _language.reset(token)


def set_language(code: str, chapters: Iterable[Path] = ()) -> None:
    """For a process that has one reader, such as a learner's kernel, with their chapters' catalogues."""
    _usual[0] = code
    for file in chapters:
        add_catalogue(file)


def current_language() -> str:
    return _language.get() or _usual[0]


@cache
def languages() -> list[str]:
    """The codes of English, and of the languages that there is a catalogue for."""
    return ["en", *sorted(file.stem for file in LOCALE.glob("*.po"))]


def known_language(typed: str) -> str:
    """The code for what a person typed, such as zh-CN."""
    code = re.split("[-_]", typed.lower())[0]
    if code not in languages():
        raise UsageError(
            tr("There is no edition {name!r}. There are: {codes}.", name=typed, codes=", ".join(languages()))
        )
    return code


def add_catalogue(file: Path) -> None:
    """A chapter's messages, in the language that the file is named for. It is read when it is needed."""
    if file.is_file():
        _chapters.setdefault(file.stem, {})[file] = file.stat().st_mtime_ns


def _catalogue() -> gettext.NullTranslations:
    code = current_language()
    return _merged(code, tuple(_chapters.get(code, {}).copy().items()))


@lru_cache(maxsize=8)
def _merged(code: str, chapters: tuple[tuple[Path, int], ...]) -> gettext.NullTranslations:
    if code not in languages()[1:]:
        return gettext.NullTranslations()
    merged = gettext.GNUTranslations(io.BytesIO(_compiled(LOCALE / f"{code}.po", 0)))
    for file, version in reversed(chapters):
        merged.add_fallback(gettext.GNUTranslations(io.BytesIO(_compiled(file, version))))
    return merged


@lru_cache(maxsize=64)
def _compiled(file: Path, _version: int) -> bytes:
    from babel.messages import mofile, pofile

    with file.open("rb") as opened:
        mofile.write_mo(compiled := io.BytesIO(), pofile.read_po(opened))
    return compiled.getvalue()


def tr(sentence: str, /, **values: Any) -> str:
    """The sentence in the reader's language. Without values, braces in it are plain text."""
    translated = _catalogue().gettext(sentence)
    return translated.format(**values) if values else translated


def trn(one: str, many: str, count: int, /, **values: Any) -> str:
    """As `tr`, for a sentence that depends on `{count}`."""
    return _catalogue().ngettext(one, many, count).format(count=count, **values)


@dataclass(frozen=True)
class Message:
    """An id with parameters, which are plain JSON values. `str` makes the sentence."""

    id: str
    params: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, sentence: str, /, **values: Any) -> "Message":
        """A message that only explains. As in gettext, its English text is its id."""
        return cls(sentence, {name: _plain(value) for name, value in values.items()})

    def __hash__(self) -> int:
        return hash(self.id)

    def __str__(self) -> str:
        values = {name: _restored(value) for name, value in self.params.items()}
        return tr(_wordings.get(self.id, self.id), **values)


def _plain(value: Any) -> Any:
    """A parameter as JSON. A message may stand for a noun, such as "a tensor of shape (3,)"."""
    if isinstance(value, Message):
        return {"id": value.id, "params": value.params}
    if getattr(value, "ndim", None) == 0:  # A number of NumPy's or torch's.
        return value.item()
    return value if value is None or isinstance(value, str | int | float) else str(value)


def _restored(value: Any) -> Any:
    return Message(**value) if isinstance(value, dict) and value.keys() == {"id", "params"} else value


class Wording:
    """Today's sentence for a stored id. Declare it in a module that whoever shows the id imports."""

    def __init__(self, id: str, sentence: str) -> None:
        if _wordings.setdefault(id, sentence) != sentence:
            raise ValueError(f"Two wordings have the id {id!r}.")
        self.id = id

    def __call__(self, **values: Any) -> Message:
        return Message(self.id, values)


QUOTED = Wording("quoted", "{text}")  # Words that are not ours, or that an older format stored.

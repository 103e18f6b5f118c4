"""What people read: whole sentences, translated when they are shown.

Write a sentence once, with named places for its values, and never join one from halves:

    tr("{file} is not a notebook.", file=name)                  # shown now
    Message.of("You returned shape {shape}.", shape=(3, 3))     # shown later, or in another process

What the record stores or a review is about has an id of its own, so that rewording it changes no fact:

    TWICE = Wording("answered-twice", "You answered `{name}` more than once.")
    TWICE(name="ridge")  # Message("answered-twice", {"name": "ridge"})
"""

import gettext
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

_language = ContextVar("language", default="en")
_wordings: dict[str, str] = {}


@contextmanager
def language(code: str) -> Iterator[None]:
    token = _language.set(code)
    try:
        yield
    finally:
        _language.reset(token)


def current_language() -> str:
    return _language.get()


@cache
def languages() -> list[str]:
    """The codes of the languages that there is a catalogue for, and English."""
    return [
        "en",
        *sorted(file.parts[-3] for file in Path(__file__).with_name("locale").glob("*/*/grader.mo")),
    ]


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    return gettext.translation("grader", Path(__file__).with_name("locale"), [code], fallback=True)


def tr(sentence: str, /, **values: Any) -> str:
    """The sentence in the reader's language. Without values, braces in it are plain text."""
    translated = _catalogue(_language.get()).gettext(sentence)
    return translated.format(**values) if values else translated


def trn(one: str, many: str, count: int, /, **values: Any) -> str:
    """As `tr`, for a sentence that depends on `{count}`."""
    return _catalogue(_language.get()).ngettext(one, many, count).format(count=count, **values)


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

"""The little that is kept of what a student saved beside their text: pictures and short plain output."""

import string
from collections.abc import Mapping, Sequence
from typing import Any

from grader.notebook.reading import part, text_of

MAX_PLOT_CHARS = 2_000_000
MAX_NOTEBOOK_CHARS = 30_000_000
MAX_TEXT_CHARS = 2_000
MAX_OUTPUTS = 12

_PLOTS = ("image/png", "image/jpeg", "image/svg+xml")
_PASTED = (*_PLOTS, "image/gif", "image/webp")
_BASE64 = (string.ascii_letters + string.digits + "+/=\n").encode()


class Album:
    """Hands out one notebook's pictures until their total reaches the limit."""

    def __init__(self) -> None:
        self._room = MAX_NOTEBOOK_CHARS

    def attachments(self, cell: Mapping[str, Any]) -> dict[str, dict[str, str]]:
        pasted = part(cell, "attachments")
        pictures = {text_of(name): self._picture(part(pasted, name), _PASTED, self._room) for name in pasted}
        return {name: picture for name, picture in pictures.items() if picture}

    def outputs(self, cell: Mapping[str, Any]) -> list[dict[str, Any]]:
        kept: list[dict[str, Any]] = []
        for output in cell.get("outputs", [])[:MAX_OUTPUTS]:
            data = part(output, "data")
            if output.get("output_type") == "stream":
                if output.get("name") == "stdout":
                    kept.append(
                        {"output_type": "stream", "name": "stdout", "text": _short(output.get("text"))}
                    )
            elif shown := self._picture(data, _PLOTS, min(MAX_PLOT_CHARS, self._room)) or _plain(data):
                kept.append({"output_type": "display_data", "data": shown, "metadata": {}})
        return kept

    def _picture(self, data: Mapping[str, Any], mimes: Sequence[str], limit: int) -> dict[str, str]:
        for mime in mimes:
            content = text_of(data.get(mime))
            fits = 0 < len(content) <= limit
            if fits and (mime == "image/svg+xml" or not content.encode().translate(None, _BASE64)):
                self._room -= len(content)
                return {mime: content}
        return {}


def _plain(data: Mapping[str, Any]) -> dict[str, str]:
    # Beside a widget or a picture that was left out, the text is only a name such as <Figure size ...>.
    is_stand_in = any(not mime.startswith("text/") for mime in data)
    return {"text/plain": _short(data["text/plain"])} if "text/plain" in data and not is_stand_in else {}


def _short(value: object) -> str:
    text = text_of(value)
    return text if len(text) <= MAX_TEXT_CHARS else text[:MAX_TEXT_CHARS] + "\n[cut]\n"

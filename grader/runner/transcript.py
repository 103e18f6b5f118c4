"""From a kernel's messages, which may hold anything, to valid outputs of a limited size."""

import json
import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from grader.messages import Message, tr
from grader.runner.session import End
from grader.runner.steps import DATA_MIME, KB, MB, Limits, Outcome
from grader.runner.wire import KernelMessage

DATA_MB = 8
# However small, an output costs this much, and so does a piece of data: that limits their number too.
_LEAST_COST = 2 * KB
_DEPTH = 32
_JSON_MIME = re.compile(r"application/(.*\+)?json")
_OUTPUT_KINDS = ("stream", "display_data", "execute_result", "error")

Output = dict[str, Any]


@dataclass
class _Shown:
    output: Output
    cost: int
    display_id: str | None


@dataclass
class _Cell:
    shown: list[_Shown] = field(default_factory=list)
    cost: int = 0
    printed: Counter[str] = field(default_factory=Counter)  # By stream.
    cut: bool = False
    clear_on_next: bool = False
    data: list[str] = field(default_factory=list)
    data_cost: int = 0
    data_dropped: bool = False


class Transcript:
    """The outputs of a whole notebook, since a step may update what an earlier one displayed."""

    def __init__(self, steps: int, limits: Limits) -> None:
        self._cells = [_Cell() for _ in range(steps)]
        self._limits = limits
        self._text_bytes = int(min(limits.text_kb, limits.output_kb) * KB)

    def record(self, step: int, message: KernelMessage) -> None:
        cell, content = self._cells[step], message.content
        bundle = content.get("data")
        if message.kind == "clear_output":
            cell.clear_on_next = True
            if not content.get("wait"):
                _clear(cell)
        elif message.kind == "update_display_data":
            self._update(cell, message)
        elif message.kind == "display_data" and DATA_MIME.encode() in message.unread:
            cell.data_dropped = True
        elif message.kind == "display_data" and isinstance(bundle, dict) and DATA_MIME in bundle:
            _keep_data(cell, bundle[DATA_MIME])
        elif message.kind in _OUTPUT_KINDS:
            if cell.clear_on_next:
                _clear(cell)
            if message.unread:
                cell.cut = True
            elif message.kind == "stream":
                self._print(cell, content.get("name"), content.get("text"))
            else:
                self._show(cell, message)

    def outcome(self, step: int, end: End) -> Outcome:
        cell, reasons = self._cells[step], [end.reason] if end.reason else []
        outputs = [shown.output for shown in cell.shown]
        if cell.cut:
            # Not on stderr, which nbgrader takes for a failure.
            note = tr("Some output is left out here: it went over the size limit.")
            outputs.append({"output_type": "stream", "name": "stdout", "text": f"\n[{note}]\n"})
        if cell.data_dropped:
            dropped = Message.of(
                "Results of this cell were dropped: they went over the limit of {limit} MB.", limit=DATA_MB
            )
            reasons.append(dropped)
        return Outcome(end.ending, tuple(reasons), tuple(outputs), tuple(cell.data), end.doubtful)

    def _room(self, cell: _Cell) -> int:
        in_notebook = self._limits.notebook_output_kb * KB - sum(other.cost for other in self._cells)
        return int(min(self._limits.output_kb * KB - cell.cost, in_notebook))

    def _print(self, cell: _Cell, name: object, text: object) -> None:
        if name not in ("stdout", "stderr") or not isinstance(text, str):
            return
        # Text on stderr fails a test, so no flood of other output may crowd out its beginning.
        room = max(self._room(cell), KB if name == "stderr" and not cell.printed[name] else 0)
        kept = _start(text, min(self._text_bytes - cell.printed[name], room))
        cell.cut |= len(kept) < len(text)
        if not kept:
            return
        size = len(kept.encode())
        cell.printed[name] += size
        if not cell.shown or cell.shown[-1].output.get("name") != name:
            cell.shown.append(_Shown({"output_type": "stream", "name": name, "text": ""}, 0, None))
            size = max(size, _LEAST_COST)
        cell.shown[-1].output["text"] += kept
        cell.cost += size

    def _show(self, cell: _Cell, message: KernelMessage) -> None:
        room = self._room(cell)
        if message.kind == "error":
            output = _error(message.content, self._text_bytes)
        else:
            output = {"output_type": message.kind, **self._bundle(cell, message.content)}
        if message.kind == "execute_result":
            count = message.content.get("execution_count")
            output["execution_count"] = count if type(count) is int and count >= 0 else None
        if message.kind != "display_data" and _is_first(cell, output):
            # A cell's value and its error say how it ended, so no flood before them may crowd them out.
            room = max(room, 2 * self._text_bytes + _LEAST_COST)
        output, cost = _encodable(output)
        if cost > room:
            cell.cut = True
        else:
            cell.shown.append(_Shown(output, cost, _display_id(message)))
            cell.cost += cost

    def _update(self, updating: _Cell, message: KernelMessage) -> None:
        if (display_id := _display_id(message)) is None:
            return
        bundle, cost = _encodable(self._bundle(updating, message.content))
        for cell in self._cells:
            for shown in cell.shown:
                if shown.display_id != display_id or "data" not in shown.output:
                    continue
                if cost > shown.cost and cost - shown.cost > self._room(cell):
                    updating.cut = True
                    return
                cell.cost += cost - shown.cost
                shown.output, shown.cost = shown.output | bundle, cost

    def _bundle(self, cell: _Cell, content: dict[str, Any]) -> Output:
        data = {
            mime: value
            for mime, value in _mapping(content.get("data")).items()
            if mime != DATA_MIME and (isinstance(value, str) or _JSON_MIME.fullmatch(mime))
        }
        if text := data.get("text/plain"):
            data["text/plain"] = _start(text, self._text_bytes)
            cell.cut |= len(data["text/plain"]) < len(text)
        return {"data": data, "metadata": _mapping(content.get("metadata"))}


def _clear(cell: _Cell) -> None:
    cell.shown, cell.cost, cell.printed, cell.cut, cell.clear_on_next = [], 0, Counter(), False, False


def _is_first(cell: _Cell, output: Output) -> bool:
    return all(shown.output["output_type"] != output["output_type"] for shown in cell.shown)


def _keep_data(cell: _Cell, value: object) -> None:
    if not isinstance(value, str):
        return
    encoded = value.encode("utf-8", "replace")
    cost = max(len(encoded), _LEAST_COST)
    if cell.data_cost + cost > DATA_MB * MB:
        cell.data_dropped = True
    else:
        cell.data.append(encoded.decode())
        cell.data_cost += cost


def _error(content: dict[str, Any], size: int) -> Output:
    """A long traceback keeps its end, which names the error; no one entry takes all the room."""
    entries = content.get("traceback")
    traceback: list[str] = []
    room = size
    for entry in reversed(entries if isinstance(entries, list) else []):
        kept = _shortened(entry, size // 4)
        room -= len(json.dumps(kept))
        if room < 0:
            traceback.append("[...]")
            break
        traceback.append(kept)
    return {
        "output_type": "error",
        "ename": _shortened(content.get("ename"), 100),
        "evalue": _shortened(content.get("evalue"), size // 8),
        "traceback": traceback[::-1],
    }


def _shortened(text: object, size: int) -> str:
    if not isinstance(text, str):
        return ""
    kept = _start(text, size)
    return kept if len(kept) == len(text) else kept + " [...]"


def _start(text: str, size: int) -> str:
    """As much of the text as fits in `size` bytes of UTF-8."""
    size = max(size, 0)
    return text[:size].encode("utf-8", "replace")[:size].decode("utf-8", "ignore")


def _encodable(output: Output) -> tuple[Output, int]:
    """The output without lone surrogates, which JSON allows and no file can hold, and its cost."""
    encoded = json.dumps(output, ensure_ascii=False).encode("utf-8", "replace")
    return json.loads(encoded, parse_constant=lambda _: None), max(len(encoded), _LEAST_COST)


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) and _is_shallow(value, _DEPTH) else {}


def _is_shallow(value: object, depth: int) -> bool:
    """Whatever copies, pickles or renders the notebook later will recurse into it."""
    if not isinstance(value, dict | list):
        return True
    inner = value.values() if isinstance(value, dict) else value
    return depth > 0 and all(_is_shallow(item, depth - 1) for item in inner)


def _display_id(message: KernelMessage) -> str | None:
    display_id = _mapping(message.content.get("transient")).get("display_id")
    return display_id if isinstance(display_id, str) and len(display_id) < KB else None

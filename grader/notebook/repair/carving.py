"""Finds given cells that were merged with others or split, by searching the student's lines for theirs."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from grader.notebook import wordings
from grader.notebook.cells import DEFINITION
from grader.notebook.repair.findings import RepairLog
from grader.notebook.repair.pieces import Piece, Slot, claims, resemblance, substituted
from grader.notebook.repair.questions import questions_in
from grader.notebook.repair.statements import is_continuation, parses, statements

# A shorter text could stand among the student's lines by chance, unless blank lines set it apart.
_DISTINCTIVE_CHARS = 30
_MAX_CUTS = 200

Line = tuple[Piece, int]


def carve_given_cells(pieces: list[Piece], slots: Sequence[Slot], findings: RepairLog) -> list[Piece]:
    intact = {piece.slot for piece in pieces if piece.is_given}
    sought = [slot for slot in slots if not slot.is_answer and slot not in intact and slot.text.strip()]
    if not sought:
        return pieces
    lines = {piece: piece.text.split("\n") for piece in pieces if not piece.is_given}
    owners = _search(sorted(sought, key=lambda slot: -len(slot.text)), lines)
    hosts: dict[Slot, set[Piece]] = {}
    for (piece, _), slot in owners.items():
        hosts.setdefault(slot, set()).add(piece)

    changes: dict[Piece, list[Piece]] = {}
    emitted: set[Slot] = set()
    for piece in lines:
        inside = [slot for slot, found in hosts.items() if piece in found]
        if not inside:
            continue
        parts = _parts(piece, lines[piece], owners)
        if len(inside) == 1 and len(hosts[inside[0]]) == 1 and _is_an_edit(piece, parts, slots, pieces):
            changes[piece] = [replace(piece, slot=inside[0])]
            continue
        lost_answer = {slot for slot in slots if slot.is_answer} - {
            other.slot for other in pieces if other is not piece
        }
        for slot in inside:
            if not slot.is_only_shown or any(abs(lost.index - slot.index) == 1 for lost in lost_answer):
                findings.add(wordings.SPLIT if len(hosts[slot]) > 1 else wordings.MERGED, slot)
        changes[piece] = [part for part in _with_identity(piece, parts) if part.slot not in emitted]
        emitted.update(inside)
    return substituted(pieces, changes)


def carve_reworded_questions(pieces: list[Piece], slots: Sequence[Slot], findings: RepairLog) -> list[Piece]:
    """Finds a written answer that was typed at the end of its question, which has been reworded since."""
    claimed = claims(pieces)
    changes: dict[Piece, list[Piece]] = {}
    for answer, question in questions_in(slots).items():
        if answer.kind == "code":
            continue
        responses = [piece for piece in claimed.get(answer, ()) if piece.is_response]
        if question in claimed:
            hosts = [] if responses else [piece for piece in claimed[question] if piece.is_response]
        else:
            hosts = responses or [piece for piece in pieces if not piece.slot and not piece.is_code]
        for host in hosts:
            if host not in changes and (parts := _after_question(host.text, question.text)):
                asked, answered = parts
                changes[host] = [
                    replace(host, text=asked, slot=question, kind=question.kind),
                    replace(host, text=answered, slot=answer, kind=answer.kind, marked=False),
                ]
                ends_alike = resemblance(_last_line(asked), _last_line(question.text)) >= 0.6
                findings.add(wordings.MERGED if ends_alike else wordings.GUESSED, answer)
                break
    return substituted(pieces, changes)


def _after_question(text: str, question: str) -> tuple[str, str] | None:
    """The lines that are most like the question, and the rest, if there is any."""
    if resemblance(text[: len(question)], question) < 0.5:
        return None
    lines = text.strip().split("\n")
    cuts = range(1, min(len(lines), _MAX_CUTS) + 1)
    likeness = {cut: resemblance("\n".join(lines[:cut]), question) for cut in cuts}
    cut = max(cuts, key=likeness.__getitem__)
    rest = "\n".join(lines[cut:]).strip("\n")
    return ("\n".join(lines[:cut]), rest) if likeness[cut] >= 0.7 and rest.strip() else None


def _last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]


def _search(sought: Sequence[Slot], lines: dict[Piece, list[str]]) -> dict[Line, Slot]:
    """The lines that spell out each slot. Blank lines are skipped: splits and merges add and drop them."""
    places = [(piece, n) for piece, texts in lines.items() for n, text in enumerate(texts) if text.strip()]
    texts = [lines[piece][n].rstrip() for piece, n in places]
    starts: dict[str, list[int]] = {}
    for start, text in enumerate(texts):
        starts.setdefault(text, []).append(start)
    marked = claims(list(lines))

    def is_blank(piece: Piece, n: int) -> bool:
        return not (0 <= n < len(lines[piece]) and lines[piece][n].strip())

    owners: dict[Line, Slot] = {}
    for slot in sought:
        wanted = [line.rstrip() for line in slot.text.split("\n") if line.strip()]
        for start in starts.get(wanted[0], ()):
            span = places[start : start + len(wanted)]
            if texts[start : start + len(wanted)] != wanted or any(line in owners for line in span):
                continue
            (first, top), (last, bottom) = span[0], span[-1]
            apart = is_blank(first, top - 1) and is_blank(last, bottom + 1)
            # If the slot's own cell is elsewhere, that one was edited and this is a copy.
            is_copy = slot in marked and all(piece.slot is not slot for piece, _ in span)
            if (apart or slot.role == "test" or len(slot.text) >= _DISTINCTIVE_CHARS) and not is_copy:
                owners.update(dict.fromkeys(span, slot))
                break
    return owners


def _parts(piece: Piece, lines: list[str], owners: dict[Line, Slot]) -> list[Piece]:
    parts: list[Piece] = []
    for slot, run in groupby(enumerate(lines), key=lambda line: owners.get((piece, line[0]))):
        text = "\n".join(line for _, line in run).strip("\n")
        if slot and not (parts and parts[-1].slot is slot):
            parts.append(Piece(slot.kind, slot.text, piece.position, slot))
        elif slot is None and text.strip():
            # A merged cell has the type of only one of its parts.
            parts.append(replace(piece.as_own(text), kind="code" if _is_program(text) else piece.kind))
    return parts


def _is_program(text: str) -> bool:
    return parses(text) and any(statement.is_import or statement.defines for statement in statements(text))


def _is_an_edit(piece: Piece, parts: Sequence[Piece], slots: Sequence[Slot], pieces: Sequence[Piece]) -> bool:
    """Whether the student only added to a given cell, with nothing in it that may be an answer."""
    slot = next(part.slot for part in parts if part.slot)
    if piece.slot not in (None, slot) or any(part.kind != piece.kind for part in parts):
        return False
    if any(part.slot is None and part.is_code and is_continuation(part.text) for part in parts):
        return False
    if any(not other.functions.isdisjoint(DEFINITION.findall(piece.text)) for other in slots):
        return False
    claimed = claims(pieces)
    for offset, part in ((-1, parts[0]), (1, parts[-1])):
        beside = slots[slot.index + offset] if 0 <= slot.index + offset < len(slots) else slot
        if part.slot is None and beside.is_answer and not beside.functions:
            answered = any(other.is_response for other in claimed.get(beside, ()))
            if beside not in claimed or (not answered and beside.kind == piece.kind):
                return False
    return True


def _with_identity(piece: Piece, parts: list[Piece]) -> list[Piece]:
    """Pass the merged cell's own slot to the left-over part that stands where that slot would."""
    slot = piece.slot
    if slot is None or any(part.slot is slot for part in parts):
        return parts
    left = [n for n, part in enumerate(parts) if part.slot is None]
    fitting = [
        n for n in left if all((m < n) == (p.slot.index < slot.index) for m, p in enumerate(parts) if p.slot)
    ]
    heir = next(iter(fitting or (left if len(left) == 1 else [])), None)
    return [
        replace(part, slot=slot, marked=piece.marked, kind=slot.kind) if n == heir else part
        for n, part in enumerate(parts)
    ]

"""Finds answers by the functions that they define: in any cell, of any type, whole or in parts."""

import ast
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from grader.notebook import wordings
from grader.notebook.cells import DEFINITION
from grader.notebook.repair.findings import RepairLog
from grader.notebook.repair.pieces import Piece, Slot, claims, substituted
from grader.notebook.repair.statements import Statement, is_continuation, joined, parses, statements

_FENCED = re.compile(r"^ {0,3}(`{3,}|~{3,})[\w ]*\n(.*?)(?:\n {0,3}\1[`~ ]*$|\Z)", re.MULTILINE | re.DOTALL)
_UNFINISHED = re.compile(r"([(\[{,=]|^@.*)\Z", re.MULTILINE)
_MAX_PARTS = 8


def is_real(statement: Statement, slot: Slot) -> bool:
    """Whether it defines one of the slot's functions, and as more than the stub."""
    if statement.defines not in slot.functions or statement.is_placeholder:
        return False
    return all(stub.is_placeholder or stub.key != statement.key for stub in statements(slot.text))


def gather_functions(pieces: list[Piece], slots: Sequence[Slot], findings: RepairLog) -> list[Piece]:
    """Afterwards every definition of an answer's function is whole, and in a code piece of that slot."""
    owners = {name: slot for slot in slots for name in slot.functions}
    # Twice, because a split hides what a code cell defines, and a change of type hides a split.
    pieces = _rejoin(_retype(_rejoin(pieces, owners, findings), owners, findings), owners, findings)
    if any(piece.is_code and is_continuation(piece.text) and _returns(piece.text) for piece in pieces):
        findings.add(wordings.LOOSE_END)
    present = claims(pieces)
    return [part for piece in pieces for part in _separate(piece, owners, present)]


def _retype(pieces: list[Piece], owners: Mapping[str, Slot], findings: RepairLog) -> list[Piece]:
    """Code in a Markdown or raw cell is the answer only if no code cell is: it may be switched off."""
    answered = {
        owners.get(statement.defines or "")
        for p in pieces
        for statement in p.statements
        if not statement.is_placeholder
    }
    answered |= {p.slot for p in pieces if p.slot and not p.slot.functions and p.is_code and p.is_response}
    present = claims(pieces)
    changes: dict[Piece, list[Piece]] = {}
    for piece in pieces:
        if piece.is_code or piece.is_given:
            continue
        code, prose = _unfence(piece.text)
        own = piece.slot if piece.slot and piece.slot.is_answer and piece.slot.kind == "code" else None
        named: list[Slot | None] = [owners[name] for name in DEFINITION.findall(code) if name in owners]
        wanted = [slot for slot in named or [own] if slot and slot not in answered]
        if wanted and (own or piece.slot is None):
            for slot in wanted:
                findings.add(wordings.RETYPED, slot)
                if not own and slot in present and prose:  # notes that quote code, beside a standing stub?
                    findings.add(wordings.GUESSED, slot)
            changes[piece] = [*piece.as_own(prose).unless_empty(), replace(piece, kind="code", text=code)]
        elif own and not is_continuation(piece.text):
            findings.add(wordings.REPEATED, own)
            changes[piece] = [piece.as_own(piece.text)] if piece.is_response else []
    return substituted(pieces, changes)


def _unfence(text: str) -> tuple[str, str]:
    """The code in a Markdown cell, and the prose around it."""
    blocks = [textwrap.dedent(match[2]) for match in _FENCED.finditer(text)]
    if not blocks or parses(text):
        return text, ""
    return "\n\n".join(blocks), _FENCED.sub("", text).strip()


def _rejoin(pieces: list[Piece], owners: Mapping[str, Slot], findings: RepairLog) -> list[Piece]:
    """Put together the parts of a statement that was split across cells."""
    done: list[Piece] = []
    for piece in pieces:
        joint = None if piece.is_untouched else _joint(done, piece)
        if joint is None:
            done.append(piece)
            continue
        start, end, text = joint
        parts = [*done[start:end], piece]
        known = next((part for part in parts if part.slot), parts[0])
        done[start:end] = [replace(known, kind="code", text=text)]
        named = [owners[name] for name in DEFINITION.findall(text) if name in owners]
        findings.add(wordings.SPLIT, known.slot or next(iter(named), known))
    return done


def _joint(done: Sequence[Piece], piece: Piece) -> tuple[int, int, str] | None:
    """The range of earlier pieces that this one completes, and their text with its own."""
    for start in reversed(range(max(0, len(done) - _MAX_PARTS), len(done))):
        head = done[start]
        if head.is_untouched or (head.slot and piece.slot and head.slot is not piece.slot):
            break
        if not head.is_code:
            continue
        for end, text in _joinings(head, done[start + 1 :], piece):
            if parses(text):
                return start, start + end, text
        if head.slot and parses(head.text):
            break
    return None


def _joinings(head: Piece, between: Sequence[Piece], tail: Piece) -> Iterator[tuple[int, str]]:
    """Each way in which `tail` may go on from `head`: how many pieces it takes in, and the text."""
    if is_continuation(tail.text):
        if _may_continue(head, tail, adjacent=not between):
            yield 1, f"{head.text}\n{tail.text}"
    elif not between and re.search(r"\n[ \t]+\Z", head.text[-200:]) and _belongs_in(head, tail):
        yield 1, head.text + tail.text  # split just after a line's indentation
    if not parses(head.text) and (not parses(tail.text) or _UNFINISHED.search(head.text.rstrip()[-200:])):
        for separator in ("\n", ""):
            yield 1 + len(between), separator.join(part.text for part in [head, *between, tail])


def _belongs_in(head: Piece, tail: Piece) -> bool:
    """Whether a cell that is not indented makes sense only inside the function above it."""
    if _returns(tail.text) or not parses(head.text) or not parses(tail.text):
        return tail.is_code
    shared = {name for statement in head.statements for name in statement.needs | statement.binds}
    local = set(re.findall(r"\w+", head.text)) - shared
    return head.slot is not None and head.slot is tail.slot and bool(local & statements(tail.text)[0].needs)


def _may_continue(head: Piece, tail: Piece, adjacent: bool) -> bool:
    """IPython runs a cell that is indented throughout, so an indented scratch cell is no lower half."""
    last = head.statements[-1]
    if not last.nodes or (head.slot and head.slot is tail.slot):
        return True
    if not isinstance(function := last.nodes[0], ast.FunctionDef):
        return adjacent and tail.is_code
    calls_it = any(function.name in statement.needs for statement in statements(textwrap.dedent(tail.text)))
    return not isinstance(function.body[-1], ast.Return) and (not calls_it or _returns(tail.text))


def _returns(code: str) -> bool:
    """Whether it has a `return` or `yield` and no function to hold it."""
    return re.search(r"^[ \t]*(return|yield)\b", code, re.MULTILINE) is not None and "def " not in code


def _separate(piece: Piece, owners: Mapping[str, Slot], present: Mapping[Slot, list[Piece]]) -> list[Piece]:
    """Cut a piece so that each answer's functions are in a piece of their own."""
    found = [] if piece.is_given else list(piece.statements)
    defined = [owners.get(statement.defines or "") for statement in found]
    if all(slot in (None, piece.slot) for slot in defined):
        return [piece]
    if piece.marked and piece.slot and piece.slot.is_answer and not piece.slot.functions:
        # An open question may well ask for a better version of an earlier answer.
        earlier = [slot for slot in defined if slot and slot.index < piece.slot.index]
        answered = {
            slot for slot in set(earlier) if any(other.is_response for other in present.get(slot, ()))
        }
        defined = [None if slot in answered else slot for slot in defined]
        if not any(defined):
            return [piece]
    # The other statements go with the next function whose cell this is. A function that also has a cell
    # elsewhere leaves alone, and what is around it runs where the student had it.
    at_home = [slot if slot is piece.slot or slot not in present else None for slot in defined]
    if piece.slot and piece.slot not in defined:
        at_home = [None] * len(found)
    homes: list[Slot | None] = []
    home = next(filter(None, reversed(at_home)), piece.slot)
    for slot, host in zip(reversed(defined), reversed(at_home), strict=True):
        home = host or home
        homes.append(slot or home)
    homes.reverse()

    parts: list[Piece] = []
    done: set[Slot] = set()
    for slot, run in groupby(zip(homes, found, strict=True), key=lambda pair: pair[0]):
        if slot is None:
            parts.append(piece.as_own(joined(statement for _, statement in run)))
        elif slot not in done:
            done.add(slot)
            text = joined(statement for home, statement in zip(homes, found, strict=True) if home is slot)
            parts.append(replace(piece, text=text, slot=slot, marked=piece.marked and slot is piece.slot))
    return parts

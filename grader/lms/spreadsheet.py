"""CSV files as an LMS or a spreadsheet program saves them, and as either will read them."""

import csv
import io
import logging
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from charset_normalizer import from_bytes

from grader.errors import UsageError

MAX_MEGABYTES = 50
_ROWS_ABOVE_HEADER = 30
# A class list has too few accents to tell a hundred encodings apart. Excel saves these most.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030"]
_NOT_CSV = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF")

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Row:
    line: int
    cells: tuple[str, ...]


@dataclass(frozen=True)
class Table:
    file: str
    separator: str
    header: Row
    rows: tuple[Row, ...]  # None is empty, and each is as wide as the header.

    def columns(self, headings: Collection[str]) -> list[int]:
        """Where the header has one of these headings, which are given `squashed`."""
        return [column for column, cell in enumerate(self.header.cells) if squashed(cell) in headings]

    def values(self, column: int) -> list[str]:
        return [row.cells[column].strip() for row in self.rows]

    def fault(self, row: Row, cause: str) -> UsageError:
        return UsageError(f"{self.file}, line {row.line}: {cause}")


def squashed(text: str) -> str:
    """Letters and digits only, without case or accents: `E-Mail` and `email` are one heading."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def read_table(file: Path, headings: Collection[str]) -> Table:
    """The header is the row with the most known `headings`, under the separator that finds the most."""
    text = _text(file)
    csv.field_size_limit(max(len(text), csv.field_size_limit()))

    def merit(candidate: tuple[str, Row]) -> tuple[int, int]:
        cells = {squashed(cell[:100]) for cell in candidate[1].cells} - {""}
        return sum(cell in headings for cell in cells), len(cells)

    candidates = [
        (separator, row)
        for separator in ",;\t|"
        for row in islice(_rows(file, text, separator, strict=False), _ROWS_ABOVE_HEADER + 1)
    ]
    if not candidates:
        raise UsageError(f"{file.name} is empty.")
    separator, header = max(candidates, key=merit)
    width, rows = len(header.cells), []
    for row in _rows(file, text, separator, strict=True):
        if row.line <= header.line or row.cells == header.cells:
            continue
        if any(cell.strip() for cell in row.cells[width:]):
            raise UsageError(
                f"{file.name}, line {row.line}: more cells than the header on line {header.line} has. "
                f"Put quotes around a value that contains {separator!r}."
            )
        rows.append(Row(row.line, (row.cells + ("",) * width)[:width]))
    return Table(file.name, separator, header, tuple(rows))


def _text(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_MEGABYTES * 2**20 + 1)
    except OSError as error:
        raise UsageError(f"{file} cannot be read: {error.strerror}.") from error
    if len(data) > MAX_MEGABYTES * 2**20:
        raise UsageError(f"{file.name} is larger than {MAX_MEGABYTES} MB, the limit for a CSV file.")
    if data.startswith(_NOT_CSV):
        raise UsageError(f"{file.name} is a workbook, zip or PDF. Save or download the list as CSV.")
    decoded = from_bytes(data, cp_isolation=_ENCODINGS).best()
    if decoded is None or "\0" in str(decoded):
        raise UsageError(f"{file.name} is not text in a known encoding. Save it as CSV UTF-8.")
    if not decoded.encoding.startswith("utf") and not data.isascii():
        _log.warning("Read %s as %s. If names look wrong, save it as CSV UTF-8.", file.name, decoded.encoding)
    return str(decoded)


def _rows(file: Path, text: str, separator: str, strict: bool) -> Iterator[Row]:
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict
    )
    line = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield Row(line, tuple(cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise UsageError(f"{file.name}, line {line}: a quotation mark is unclosed or misplaced.") from error


def read_number(cell: str) -> float | None:
    """As Canvas and Moodle write numbers in any language: the last point or comma is the decimal mark."""
    match = re.fullmatch(
        r"([0-9][0-9.,]*?)(?:[.,]([0-9]+))?", "".join(unicodedata.normalize("NFKC", cell).split())
    )
    return float(f"{re.sub('[.,]', '', match[1])}.{match[2] or 0}") if match else None


def number(points: float | None) -> str:
    return "" if points is None else f"{points:.2f}".rstrip("0").rstrip(".")


def as_text(cell: str) -> str:
    """A leading apostrophe keeps a spreadsheet program from running the cell as a formula."""
    return f"'{cell}" if re.match(r"\s*[=+\-@]\s*\S", cell) else cell


def write_table(file: Path, rows: Iterable[Sequence[str]], separator: str = ",", bom: bool = True) -> None:
    """Excel shows UTF-8 only after a byte-order mark, so there is one where the text needs it."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    content = text.getvalue()
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content, "utf-8-sig" if bom and not content.isascii() else "utf-8", newline="")
    except OSError as error:
        raise UsageError(f"{file} cannot be written: {error.strerror}.") from error

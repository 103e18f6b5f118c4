"""Tables as an LMS or a spreadsheet program saves them, and as either will read them."""

import csv
import io
import json
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

from grader.course.people import squashed
from grader.errors import UsageError
from grader.files import write_whole
from grader.messages import tr

MAX_MEGABYTES = 50
_MAX_COLUMNS = 2_000
_MAX_WORKBOOK_ROWS = 100_000
_ROWS_ABOVE_HEADER = 30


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

    def column(self, headings: Collection[str]) -> int | None:
        return next(iter(self.columns(headings)), None)

    def values(self, column: int) -> list[str]:
        return [row.cells[column].strip() for row in self.rows]

    def fault(self, row: Row, cause: str) -> UsageError:
        return UsageError(f"{place(self.file, row.line)}: {cause}")


def place(file: str, line: int) -> str:
    return tr("{file}, line {line}", file=file, line=line)


def headings(spellings: str) -> frozenset[str]:
    """The headings in a list with commas, as `Table.columns` takes them."""
    return frozenset(map(squashed, spellings.split(",")))


def read_table(file: Path, known: Collection[str], encoding: str | None = None) -> Table:
    """Reads a CSV file or a workbook. The header is the row with the most `known` headings."""

    def merit(row: Row) -> tuple[int, int]:
        cells = {squashed(cell[:100]) for cell in row.cells} - {""}
        return sum(cell in known for cell in cells), len(cells)

    def header_of(rows: Iterable[Row]) -> Row:
        return max(islice(rows, _ROWS_ABOVE_HEADER + 1), key=merit, default=Row(0, ()))

    data = _bytes(file)
    if data.startswith(b"PK\x03\x04"):
        sheets = _sheets(file, data)
        merits = {title: merit(header_of(rows)) for title, rows in sheets.items()}
        best = max(merits, key=merits.__getitem__, default="")
        if len(rivals := [title for title in merits if merits[title][0] == merits[best][0] > 0]) > 1:
            raise UsageError(
                tr(
                    "{file} has several sheets: {sheets}. Save each as its own file.",
                    file=file.name,
                    sheets=", ".join(rivals),
                )
            )
        separator, rows = ",", sheets.get(best, [])
    else:
        text = _text(file, data, encoding)
        csv.field_size_limit(max(len(text), csv.field_size_limit()))
        separator = max(",;\t|", key=lambda mark: merit(header_of(_rows(file, text, mark, strict=False))))
        rows = list(_rows(file, text, separator, strict=True))
    if not rows:
        raise UsageError(tr("{file} is empty.", file=file.name))
    return _table(file, separator, header_of(rows), rows)


def _table(file: Path, separator: str, header: Row, rows: Iterable[Row]) -> Table:
    width, below = len(header.cells), []
    for row in rows:
        if row.line <= header.line or row.cells == header.cells:
            continue
        if any(cell.strip() for cell in row.cells[width:]):
            raise UsageError(
                tr(
                    "{file}, line {line}: more cells than the header on line {header} has. "
                    "Put quotes around a value that contains {separator!r}.",
                    file=file.name,
                    line=row.line,
                    header=header.line,
                    separator=separator,
                )
            )
        below.append(Row(row.line, (row.cells + ("",) * width)[:width]))
    return Table(file.name, separator, header, tuple(below))


def _bytes(file: Path) -> bytes:
    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_MEGABYTES * 2**20 + 1)
    except OSError as error:
        raise UsageError(tr("{file} cannot be read: {cause}.", file=file, cause=error.strerror)) from error
    _refuse_large(file, len(data))
    if data.startswith((b"\xd0\xcf\x11\xe0", b"%PDF")):
        raise UsageError(
            tr("{file} is a PDF, or an old or locked workbook. Save it as .xlsx or as CSV.", file=file.name)
        )
    return data


def _refuse_large(file: Path, size: int) -> None:
    if size > MAX_MEGABYTES * 2**20:
        raise UsageError(
            tr(
                "{file} is larger than {limit} MB, the limit for a table.",
                file=file.name,
                limit=MAX_MEGABYTES,
            )
        )


def _text(file: Path, data: bytes, encoding: str | None) -> str:
    try:
        return data.decode(encoding or json.detect_encoding(data)).removeprefix("\ufeff")
    except LookupError:
        raise UsageError(
            tr("There is no encoding {name!r}. Name one such as cp1252.", name=encoding)
        ) from None
    except UnicodeError:
        raise UsageError(
            tr(
                "{file} is not in {encoding}. Save it as .xlsx or as CSV UTF-8, or name its encoding: "
                "--encoding cp1252 (Western), cp1251 (Cyrillic), gb18030 (Chinese), cp932 (Japanese).",
                file=file.name,
                encoding=encoding or "UTF-8",
            )
        ) from None


def _sheets(file: Path, data: bytes) -> dict[str, list[Row]]:
    import openpyxl  # Slow to import.

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _refuse_large(file, sum(member.file_size for member in archive.infolist()))
        with warnings.catch_warnings(action="ignore"):  # About styles and extensions, which we do not read.
            workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            visible = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
            return {sheet.title: _sheet(file, sheet) for sheet in visible}
    except UsageError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise.
        raise UsageError(
            tr("{file} is not an .xlsx workbook, or is damaged. Save it as CSV.", file=file.name)
        ) from error


def _sheet(file: Path, sheet: Any) -> list[Row]:
    sheet.reset_dimensions()  # Some programs state them wrongly.
    rows = []
    for line, cells in enumerate(sheet.iter_rows(), 1):
        texts = tuple(_shown(cell.value, cell.number_format or "") for cell in cells[:_MAX_COLUMNS])
        if any(text.strip() for text in texts):
            rows.append(Row(line, texts))
        if len(rows) > _MAX_WORKBOOK_ROWS:
            raise UsageError(
                tr(
                    "{file} has more than {limit:,} rows, the limit.",
                    file=file.name,
                    limit=_MAX_WORKBOOK_ROWS,
                )
            )
    width = max((len(row.cells) for row in rows), default=0)
    return [Row(row.line, row.cells + ("",) * (width - len(row.cells))) for row in rows]


def _shown(value: object, number_format: str) -> str:
    if isinstance(value, datetime):
        is_day = value == datetime(*value.timetuple()[:3]) and "h" not in number_format.lower()
        return str(value.date() if is_day else value)
    if isinstance(value, int | float) and abs(value) < 1e15 and value == int(value):
        return str(int(value)).zfill(len(number_format) if set(number_format) == {"0"} else 0)
    return "" if value is None else str(value)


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
        raise UsageError(
            tr("{file}, line {line}: a quotation mark is unclosed or misplaced.", file=file.name, line=line)
        ) from error


def readings(cell: str) -> list[float]:
    """What a number may mean in any language, smallest first: 1,000 is one or a thousand."""
    text = re.sub(r"[\s'’]", "", unicodedata.normalize("NFKC", cell)).replace("−", "-")
    found = set()
    for point, groups in ".,", ",.":
        whole = rf"[0-9]+|[1-9][0-9]{{0,2}}(?:[{groups}][0-9]{{3}})+"
        if re.fullmatch(
            rf"[+-]?(?:(?:{whole})(?:[{point}][0-9]*)?|[{point}][0-9]+)(?:E[+-][0-9]{{2}})?", text
        ):
            found.add(float(text.replace(groups, "").replace(point, ".")))
    return sorted(found, key=abs)


def read_number(cell: str) -> float | None:
    """The number, unless there is none or it can be read in two ways."""
    found = readings(cell)
    return found[0] if len(found) == 1 else None


def read_points(cell: str) -> float | None:
    """A column's maximum, from an LMS that groups thousands and never pads to three decimals."""
    found = readings(cell)
    return found[-1] if found and ("," in cell or cell.strip().endswith("0")) else read_number(cell)


def number(points: float | None) -> str:
    return "" if points is None else f"{points:.2f}".rstrip("0").rstrip(".")


def as_text(cell: str) -> str:
    """A leading apostrophe keeps a spreadsheet program from running the cell as a formula."""
    return f"'{cell}" if re.match(r"\s*[=+\-@]\s*\S", cell) else cell


def write_table(
    file: Path, rows: Iterable[Sequence[str]], separator: str = ",", bom: bool = True, quoted: bool = False
) -> None:
    """Excel shows UTF-8 only after a byte-order mark, so there is one where the text needs it."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL if quoted else csv.QUOTE_MINIMAL)
    writer.writerows(rows)
    content = text.getvalue()
    try:
        write_whole(file, content.encode("utf-8-sig" if bom and not content.isascii() else "utf-8"))
    except OSError as error:
        raise UsageError(tr("{file} cannot be written: {cause}.", file=file, cause=error.strerror)) from error

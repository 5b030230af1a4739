"""Parses CSV and TSV, as services and spreadsheets export them, into objects by the header."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from io import StringIO
from itertools import islice

from http_tool_adapters.data.values import counted
from http_tool_adapters.response.formats.tables import distinct_names, is_too_large, to_objects

_DELIMITERS = "\t;,|"  # The first wins a tie, since values often hold commas.
_NAMED_DELIMITER = re.compile(r'"?sep=(.)"?\r?\n', re.I)  # Excel's first line
# Two or more comment lines, as Google Analytics and InfluxDB write. `#1001` and `#,` are cells.
_COMMENTS = re.compile(r"(#(?![0-9,;|\t]).*\n){2,200}\s*(?=[^#\s])")
_FIGURE = re.compile(r"\s*[-+]?[0-9][0-9.,:/TZ +-]*")
_TOTAL = re.compile(r"\s*(grand )?(totals?|sum):?\s*", re.I)
_SAMPLE_ROWS, _SAMPLE_LENGTH = 50, 100_000
_MAX_TITLE_ROWS = 20
_MAX_QUOTED = 200

# Not a list: the garbage collector would visit every one, again and again.
Row = tuple[str, ...]


def parse_csv(text: str, is_tsv: bool) -> tuple[list[dict[str, str]], list[str]]:
    """Returns the rows, and notes on whatever was ambiguous. Raises ValueError."""
    titles: list[Row] = []
    if comments := _COMMENTS.match(text):
        titles, text = (
            [(line,) for line in comments[0].strip().splitlines()],
            text[comments.end() :],
        )
    if named := _NAMED_DELIMITER.match(text):
        delimiter, text = named[1], text[named.end() :]
    else:
        candidates = "\t" if is_tsv and "\t" in text else _DELIMITERS
        delimiter = max(candidates, key=lambda each: _regularity(text[:_SAMPLE_LENGTH], each))
    rows = _split(text, delimiter)
    preamble = _count_preamble(rows[:_MAX_TITLE_ROWS])
    # Most rows are told from blank ones by their first cell.
    rows = [r for r in rows if r and (r[0].strip() or "".join(r).strip())]
    if not rows:
        return [], []
    first = preamble or _find_header(rows[:_SAMPLE_ROWS])
    titles, header, rows = titles + rows[:first], rows[first], rows[first + 1 :]
    if repeats := rows.count(header) if len(header) > 1 else 0:
        rows = [row for row in rows if row != header]
    widths = Counter(map(len, rows))
    names = distinct_names([*header, *[""] * (max(widths, default=0) - len(header))])
    # A delimiter at the end of each line makes no column.
    named_width = _width(header)
    if named_width < len(names):
        del names[max(named_width, max(map(_width, rows), default=0)) :]
    if is_too_large(names, rows):
        raise ValueError("its column names are too long to repeat in so many rows")
    notes = _describe_doubts(titles, header, rows)
    if repeats:
        notes.append(f"{counted(repeats, 'repeat')} of the header left out")
    if uneven := sum(n for size, n in widths.items() if size < named_width):
        notes.append(f"{counted(uneven, 'row')} with fewer cells than the header")
    if len(names) > len(header):
        notes.append(f"cells beyond the header, perhaps from an unquoted {delimiter!r}, are "
                     f"named from {names[len(header)]} on")  # fmt: skip
    return to_objects(names, rows), notes


def _reader(text: str, delimiter: str, strict: bool) -> Iterator[Row]:
    # A space after each delimiter of the first line is layout. Elsewhere it may be data.
    line = text[:_SAMPLE_LENGTH].partition("\n")[0]
    is_spaced = 0 < line.count(delimiter) == line.count(delimiter + " ")
    lines = StringIO(text, newline="")
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=is_spaced, strict=strict)
    return map(tuple, rows)


def _split(text: str, delimiter: str) -> list[Row]:
    rows: list[Row] = []
    try:
        rows.extend(_reader(text, delimiter, strict=True))
    except csv.Error as error:
        if delimiter != "\t":
            raise ValueError(f"row {len(rows) + 1}: {error}") from None
        lines = text.split("\n")  # with no quoting
        return [tuple(line.removesuffix("\r").split("\t")) for line in lines]
    return rows


def _regularity(sample: str, delimiter: str) -> tuple[int, int]:
    """How many of the first rows the delimiter splits alike, and into how many cells."""
    rows: list[Row] = []
    with suppress(csv.Error):
        rows.extend(islice(filter(None, _reader(sample, delimiter, strict=False)), _SAMPLE_ROWS))
    widths = Counter(map(len, rows))
    width = max(widths.keys() - {1}, key=lambda size: (widths[size], size), default=1)
    split = [row for row in rows if len(row) > 1]
    # In a single column, values may hold a comma. Then the first to be split is no header.
    if not split or widths[1] > len(split) + _MAX_TITLE_ROWS // 2:
        return 0, -width
    if len(rows[0]) == 1 and (len(split) < 2 or _has_figure(split[0][:1])):
        return 0, -width
    return widths[width], width


def _count_preamble(rows: list[Row]) -> int:
    """The number of lines that a blank one sets apart from a wider table, as in a statement."""
    above: list[Row] = []
    for before, row, after in zip([("",), *rows], rows, rows[1:], strict=False):
        is_wider = len(after) == len(row) and _width(row) > max(map(len, above), default=len(row))
        if not _width(before) and is_wider and not _has_figure(row[:1]):
            return len(above)
        above += [row] if _width(row) else []
    return 0


def _find_header(rows: list[Row]) -> int:
    """The first row, unless it is a title: one that fills few cells, above a row of names."""
    filled = [sum(1 for cell in row if cell.strip()) for row in rows]
    for index, row in enumerate(rows[:_MAX_TITLE_ROWS]):
        is_short = _width(row) < max(filled) and bool(row[0].strip())
        is_sparse = filled[index] == 1 or 2 * filled[index] < max(filled)
        if is_short and (is_sparse or _has_figure(row[1:])):
            continue
        if len(rows[0]) < len(row):
            return 0 if _has_figure(row[:1]) else index
        # A first row that is padded to the full width may be a header with empty names.
        is_one_name = len(row) == 2 and " " not in rows[0][0]
        return 0 if is_one_name or _has_figure(row) else index
    return 0


def _describe_doubts(titles: list[Row], header: Row, rows: list[Row]) -> list[str]:
    notes = []
    if titles:
        left_out = f"{counted(len(titles), 'title line')} above the header left out"
        notes.append(left_out + _quote(titles))
    if not rows:
        notes.append("no rows below the header" + _quote([header]))
    elif _has_figure(header):
        notes.append("the first row was taken as the header, though it may be data")
    elif len(rows) > 2 and _is_units(rows[0], rows[1:_SAMPLE_ROWS]):
        notes.append("the first row was kept as a row, though it may be units or a second header")
    if len(rows) > 1 and _TOTAL.fullmatch(next(filter(str.strip, rows[-1]))):
        notes.append("the last row was kept as a row, though it may be the total of the others")
    return notes


def _is_units(row: Row, others: list[Row]) -> bool:
    """Whether a row has no figures, in columns where all the others do."""
    if _has_figure(row):
        return False
    figures = sum(all(map(_FIGURE.fullmatch, cells)) for cells in zip(*others, strict=False))
    return figures > 1 or (figures == 1 and not row[0] and all(other[0] for other in others))


def _quote(rows: list[Row]) -> str:
    """All of them or nothing, since a credential that was cut could not be masked."""
    text = " / ".join(", ".join(filter(None, row)) for row in rows)
    return f": {text}" if len(text) <= _MAX_QUOTED else ""


def _has_figure(row: Row) -> bool:
    return any(map(_FIGURE.fullmatch, row))


def _width(row: Row) -> int:
    """The number of cells up to the last that is not empty."""
    width = len(row)
    while width and not row[width - 1].strip():
        width -= 1
    return width

"""Finds the separator and the header of delimited text, from its first rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import islice

from etl.readers import cell_kinds, headers, limits
from workspace.errors import Refused

SEPARATORS = ",;\t|"
NOT_A_TABLE = (
    "This is a web page, JSON, a PDF, or XML that is not an XES log. Save it as CSV or .xlsx."
)


@dataclass(frozen=True)
class Header:
    names: list[str]
    separator: str
    # The rows begin below this line.
    last_line: int
    # Some programs end every row with a separator, but not the header.
    row_width: int
    has_quoting: bool = True
    is_in_file: bool = True
    titles: list[list[str]] = field(default_factory=list)


@dataclass(frozen=True)
class _Split:
    """The first rows, as they are with one separator."""

    separator: str
    rows: list[list[str]]
    last_lines: list[int]
    lines_before: int


def find(head: str, expected: Collection[str], has_header: bool | None) -> Header:
    if head.lstrip().startswith(("<", '{"', "[{", "{\n", "[\n", "%PDF")):
        raise Refused(NOT_A_TABLE)
    splits = _splits(head)
    if not head.strip() or not splits[0].rows:
        raise Refused("The file is empty.")
    cleanest = max(splits, key=_cleanness)
    scored = []
    for split in splits:
        top = [row[: limits.MAX_COLUMNS] for row in split.rows]
        if found := headers.find(top, expected, has_header):
            scored.append((found.score, _header_at(split, found.place)))
        # With a wrong separator the rows are mere text, and any of them passes for a header.
        elif split is cleanest:
            return _lettered(split)
    header = max(scored, key=lambda each: each[0])[1]
    limits.check_columns(len(header.names))
    return header


def _splits(head: str) -> list[_Split]:
    if stated := re.match(r'"?sep=([^"\n])[^\n]*\n?', head, re.IGNORECASE):
        return [_split(head[stated.end() :], stated[1], lines_before=1)]
    present = [separator for separator in SEPARATORS if separator in head]
    return [_split(head, separator, lines_before=0) for separator in present or ","]


def _split(text: str, separator: str, lines_before: int) -> _Split:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    split = _Split(separator, [], [], lines_before)
    for row in islice(filter(None, reader), headers.SEARCH_ROWS):
        split.rows.append(row)
        split.last_lines.append(lines_before + reader.line_num)
    return split


def _cleanness(split: _Split) -> tuple[int, int, bool]:
    """Scores a separator: the right one leaves numbers and dates whole, and splits every row.

    Where that does not settle it, a comma is the likeliest to be part of a value.
    """
    rows = [row[: limits.MAX_COLUMNS] for row in split.rows if len(row) > 1]
    in_figures = sum(len(cell) for row in rows for cell in row if _is_whole_figure(cell.strip()))
    return in_figures, len(rows), split.separator != ","


def _is_whole_figure(cell: str) -> bool:
    is_figure = cell_kinds.kind_of(cell) in (cell_kinds.NUMBER, cell_kinds.TIME)
    return is_figure and not re.search("[;\t|]|,.*,", cell)


def _header_at(split: _Split, place: int) -> Header:
    names = split.rows[place]
    below = [row for row in split.rows[place + 1 :] if len(row) > 1]
    is_open_ended = bool(below) and all(
        len(row) == len(names) + 1 and not row[-1].strip() for row in below
    )
    width = len(names) + 1 if is_open_ended else len(names)
    titles = headers.titles(split.rows, place)
    return Header(names, split.separator, split.last_lines[place], width, titles=titles)


def _lettered(split: _Split) -> Header:
    # Not the widest row's width: a separator within a value must still make its row a bad one.
    rows_by_width = Counter(map(len, split.rows))
    usual = max(rows_by_width, key=lambda width: (rows_by_width[width], width))
    width = max(usual, len(split.rows[0]))
    limits.check_columns(width)
    names = headers.letters(width)
    return Header(names, split.separator, split.lines_before, width, is_in_file=False)

"""CSV and other delimited text.

DuckDB's sniffer is not used: it can drop rows and reinterpret ids without an error.
"""

import codecs
import csv
import io
import os
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Final

import duckdb

from etl.problems import Action, Remedy, refusal
from etl.readers import cells, code_pages, headers, limits, text_layout
from etl.readers.text_layout import Header
from warehouse import sql
from workspace.errors import Refused

ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
HEAD_CHARACTERS = 1 << 20
MAX_LINE_BYTES = 2_000_000


def read(
    connection: sql.Connection,
    path: Path,
    folder: Path,
    encoding: str | None,
    expected: Collection[str],
    has_header: bool | None,
) -> cells.Cells:
    csv.field_size_limit(MAX_LINE_BYTES)
    named, encoding = encoding, encoding or _detect(path, expected)
    body = folder / "body.csv"
    try:
        with path.open(encoding=encoding) as text, body.open("w", -1, "utf-8", newline="") as copy:
            head = io.StringIO(text.read(HEAD_CHARACTERS).removeprefix("\ufeff"))
            header = text_layout.find(head.getvalue(), expected, has_header)
            copy.writelines(islice(head, header.last_line, None))
            lines = 0
            while chunk := text.read(1 << 20):
                copy.write(chunk)
                lines += chunk.count("\n")
                # Short rows are filled up to the header's width, so a small file can be vast.
                limits.check_table(lines, header.row_width)
    except LookupError as error:
        raise Refused(
            f"There is no encoding {encoding}. Try utf-8, cp1251 or shift_jis."
        ) from error
    except UnicodeError as error:
        facts = f"The file has letters that are not {encoding}."
        raise refusal(facts, Remedy(Action.NAME_ENCODING)) from error
    try:
        _load(connection, body, header, header.row_width + 1, is_parallel=True)
    except duckdb.Error:
        header = _load_irregular(connection, body, header)
    return cells.Cells(
        connection,
        headers.distinct_names(header.names),
        lambda: _number_lines(connection, body, header),
        has_header=header.is_in_file,
        titles=header.titles,
        cut_row_no=_cut_row_no(body, header),
        encoding=named,
        assumed_encoding=encoding if not named and encoding in code_pages.LABELS else None,
    )


def _detect(path: Path, expected: Collection[str]) -> str:
    import chardet

    data = path.read_bytes()
    found = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) or 1)["encoding"]
    if found is None or codecs.lookup(found).name == code_pages.WESTERN:
        found = code_pages.by_column_names(path, expected) or (found and code_pages.WESTERN)
    if found is None:
        raise Refused("This is not a CSV file, a workbook, a Parquet file or an XES log.")
    return found


def _load(
    connection: sql.Connection, body: Path, header: Header, width: int, is_parallel: bool
) -> None:
    # No cell equals the null string, so a null is a cell that the row does not have.
    columns = sql.listed(f"'c{place}': 'varchar'" for place in range(width))
    quote = sql.literal('"' if header.has_quoting else "")
    source = f"""
        from read_csv(
            {sql.exact_path(body)}, auto_detect = false, header = false, columns = {{{columns}}},
            delim = {sql.literal(header.separator)}, quote = {quote}, escape = {quote},
            new_line = '\\n',
            nullstr = chr(1), null_padding = true, parallel = {is_parallel},
            max_line_size = {MAX_LINE_BYTES}, hive_partitioning = false)"""
    extra = f"c{header.row_width} is not null"
    if header.row_width > len(header.names):
        extra += f" or coalesce(trim(c{len(header.names)}), '') <> ''"
    cells.store(connection, source, len(header.names), extra)


def _load_irregular(connection: sql.Connection, body: Path, header: Header) -> Header:
    """Loads a file serially, as line breaks within cells and far too long rows need."""
    try:
        widest = max((width for _, width in _records(body, header, is_strict=True)), default=0)
    except Refused:
        # Tab-separated reports seldom quote, so a cell may start with a quote of its own.
        header, widest = replace(header, has_quoting=False), header.row_width
        if header.separator != "\t" or any(width != widest for _, width in _records(body, header)):
            raise
    limits.check_columns(widest)
    try:
        _load(connection, body, header, max(widest, header.row_width) + 1, is_parallel=False)
    except (duckdb.InvalidInputException, duckdb.BinderException) as error:
        raise Refused(
            "The rows cannot be told apart. The usual causes are a quote in the middle of a cell, "
            f"and a row of more than {MAX_LINE_BYTES // 1_000_000} MB. Export the file again, or "
            "save it as .xlsx."
        ) from error
    return header


def _records(body: Path, header: Header, is_strict: bool = False) -> Iterator[tuple[int, int]]:
    """The line on which each row starts, and its number of cells."""
    with body.open(encoding="utf-8", newline="\n") as text:
        quoting: Final = csv.QUOTE_MINIMAL if header.has_quoting else csv.QUOTE_NONE
        reader = csv.reader(text, delimiter=header.separator, quoting=quoting, strict=is_strict)
        line = header.last_line + 1
        try:
            for row in reader:
                if row:
                    yield line, len(row)
                line = header.last_line + reader.line_num + 1
        except csv.Error as error:
            if "field limit" in str(error):
                raise limits.cell_too_long(line) from error
            raise Refused(
                f"Line {line} has a quote that is not closed at the end of its cell, so it is "
                'unclear where the row ends. A quote within a quoted cell is written "".'
            ) from error


def _cut_row_no(body: Path, header: Header) -> int | None:
    """The last row, if it has no line end and is shorter than the header and every other row."""
    with body.open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - MAX_LINE_BYTES))
        last_line = file.read().rpartition(b"\n")[2].decode(errors="ignore")
    last_cells = next(csv.reader([last_line], delimiter=header.separator))
    if not 0 < len(last_cells) < len(header.names):
        return None
    *others, last = (width for _, width in _records(body, header))
    # Some programs leave out the empty cells at the end of any row. One cell is a title or a note.
    is_usual = any(1 < width <= last for width in others)
    return None if is_usual or last >= len(header.names) else len(others)


def _number_lines(connection: sql.Connection, body: Path, header: Header) -> None:
    # DuckDB counts rows, not lines; empty lines and line breaks within cells set them apart.
    starts = body.with_name("lines.csv")
    with starts.open("w", encoding="utf-8") as file:
        file.writelines(f"{no},{line}\n" for no, (line, _) in enumerate(_records(body, header)))
    connection.execute(f"""
        create or replace table lines as from read_csv(
            {sql.exact_path(starts)}, auto_detect = false, header = false,
            columns = {{'row_no': 'bigint', 'line': 'bigint'}})""")

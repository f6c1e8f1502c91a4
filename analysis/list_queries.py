"""Searches and sorts all rows of a list, by what its cells show."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from analysis import cell_text
from analysis.query_context import Query
from warehouse import sql
from warehouse.metrics.columns import Column

MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
# These must be found whole: `2 Nov` is not `12 Nov`, and `No` is not the start of `Nov`.
WHOLE_TERM = rf"\d{{1,2}} {MONTH}(?: \d{{4}})?|{MONTH} \d{{4}}|yes|no"


@dataclass(frozen=True)
class Sort:
    column: str
    is_descending: bool = False

    def __str__(self) -> str:
        """Writes the sorting for the URL: `due_date`, or `-due_date` for the latest first."""
        return f"-{self.column}" if self.is_descending else self.column

    @classmethod
    def of(cls, text: str, shown: Sequence[str]) -> "Sort | None":
        column = text.removeprefix("-")
        return cls(column, text.startswith("-")) if column in shown else None


def after_click(sort: Sort | None, column: str) -> Sort | None:
    """Returns the sorting after a click on a heading: upwards, then downwards, then none."""
    if sort is None or sort.column != column:
        return Sort(column)
    return None if sort.is_descending else Sort(column, is_descending=True)


def sorted_by(query: Query, column: Column, kind: str, is_descending: bool) -> Query:
    """Sorts a list by one column.

    Empty cells come last, and rows with equal cells keep the list's own order.
    """
    value = cell_text.in_words(column, kind)
    if kind == "varchar":
        value = f"strip_accents(lower({value}))"
    return query.refined(f"""
        select * exclude (row_no) from (select *, row_number() over () as row_no from report)
        order by {value} {"desc" if is_descending else "asc"} nulls last, row_no""")


def searched(query: Query, text: str, columns: Sequence[Column], types: Mapping[str, str]) -> Query:
    """Keeps the rows that show each word or date of the text, in any case."""
    cells = sql.listed(
        spelling
        for column in columns
        for spelling in cell_text.spellings(column, types[column.name], "clock" in types)
    )
    # No term has a line end, so none is found across two cells.
    whole_row = f"strip_accents(lower(concat_ws(chr(10), {cells})))"
    tests, values = [], {}
    terms = re.findall(rf"({WHOLE_TERM}),?(?!\S)|(\S+)", " ".join(text.lower().split()))
    for place, (whole_term, word) in enumerate(terms):
        term = f"strip_accents(getvariable('term_{place}'))"
        if whole_term:
            values[f"term_{place}"] = rf"\b0?{whole_term.removeprefix('0')}\b"
            tests.append(f"regexp_matches({whole_row}, {term})")
        else:
            values[f"term_{place}"] = word
            tests.append(f"contains({whole_row}, {term})")
    return query.refined(f"from report where {sql.all_of(tests)}", **values)

"""The columns of a merged table: its dataset's fields, and where they came from.

Beside the fields there are these. An import is named by its position in the order of merging.
  arrival            the import that first gave the row, and the row's number in it
  last_import        the latest import that held the row
  NAME_import        the latest import that had a column for the field
  NAME_lines_import  on an order, the latest file of orders that gave the field line by line
  first_NAME         a promise as it was first given, and first_NAME_import by which import
  status_meaning, state_meaning   what its file's reading says that the word means, if anything
"""

from collections.abc import Collection

from etl.store import status_words
from etl.store.records import Import
from warehouse import sql
from warehouse.catalogue.datasets import (
    EVENT_DETAILS,
    LINE_FIELDS,
    LINE_OR_ORDER_FIELDS,
    PROMISES,
    Dataset,
)

TRACKED = (
    *LINE_OR_ORDER_FIELDS,
    *EVENT_DETAILS,
    *("order_date", "picked_at", "packed_at", "units_picked", "size_taxonomy_id"),
)
FIRST_PROMISES = [f"first_{name}{suffix}" for name in PROMISES for suffix in ("", "_import")]
# The columns that are replaced whenever a field is.
COMPANIONS = status_words.MEANING_COLUMNS


def fields(dataset: Dataset) -> list[str]:
    return [name for name in dataset.fields if not (dataset.lines and name in LINE_FIELDS)]


def widened(dataset: Dataset, rows: str, record: Import | None) -> str:
    """An import's rows with every column of the merged table."""
    mapped = record.tables[dataset.name] if record else []
    position = record.position if record else 0
    added_at = f"{sql.literal(record.added_at) if record else 'null'}::timestamptz"
    columns = [
        f"({position}::bigint << 32) + row_no as arrival",
        f"{added_at} as first_added_at",
        f"{added_at} as last_added_at",
        f"{sql.literal(record.source_system if record else '')} as source_system",
    ]
    for name in fields(dataset):
        value = name if name in mapped else f"null::{dataset.fields[name].kind.sql_type}"
        columns.append(f"{value} as {name}")
        if name in PROMISES:
            columns.append(f"{value} as first_{name}")
            columns.append(f"if({value} is null, null, {position}) as first_{name}_import")
        if name in status_words.MEANING_COLUMNS:
            meaning = status_words.given_meaning(record.reading, name) if record else "null"
            meaning = meaning if name in mapped else "null"
            columns.append(f"({meaning})::varchar as {status_words.MEANING_COLUMNS[name]}")
    for column, is_set in sources(dataset, record).items():
        columns.append(f"{position if is_set else 'null'}::int as {column}")
    return f"select {sql.listed(columns)} from ({rows})"


def sources(dataset: Dataset, record: Import | None) -> dict[str, bool]:
    """The columns that name an import, and whether this import sets each."""
    tables = record.tables if record else {}
    mapped: Collection[str] = tables.get(dataset.name, [])
    columns = {"last_import": True}
    columns |= {f"{name}_import": name in mapped for name in TRACKED if name in fields(dataset)}
    if dataset.lines:
        on_lines = tables.get(dataset.lines, [])
        columns |= {f"{name}_lines_import": name in on_lines for name in LINE_OR_ORDER_FIELDS}
    return columns

"""The columns of a merged table: its dataset's fields, and where they came from.

Beside the fields there are these. An import is named by its position in the order of merging.
  arrival            the import that first gave the row, and the row's number in it
  last_import        the latest import that held the row, other than an invoice
  batch              on rows that are replaced whole: the file, or the source with all its pulls
  is_among_orders    on a return, whether a file of orders or lines gave it
  NAME_import        the latest import that had a column for the field, and whose value was taken
  NAME_lines_import  on an order, the latest file of orders that gave the field line by line
  list_import        on a product, the latest list of products that held it, and no stock list
  NAME_counted_on    on a product, the day of the stock list that gave the value, if one did
  first_NAME         a promise as it was first given, and first_NAME_import by which import
  first_client_id    the first client that any import gave the order
  status_meaning, state_meaning   what its import config says that the word means, if anything
  deliveries         the deliveries in which a line was sent; see deliveries.py
  value_includes     which of tax and shipping are in the order's value
  is_tax_in_lines    whether the values of its lines include its tax, and likewise for shipping
  kept_NAME, kept_   the user's own columns, and as text the latest import that gave any
  kept__NAME         the user's own amounts; see amount_entries.py
  earlier_statuses   the statuses that later files replaced
  dated_statuses     each status that a file gave with its date, so that a later one loses no stage
  cleared            the dates that a later import emptied, so that no older one brings them back

A position is negative where the value counts as given before all others, because its import is
older than they are.
"""

from collections.abc import Collection

from etl.store import amount_entries, deliveries, status_words, value_includes
from etl.store.records import Import
from warehouse import sql
from warehouse.catalogue import kept
from warehouse.catalogue.datasets import (
    EVENT_DETAILS,
    LINE_FIELDS,
    LINE_OR_ORDER_FIELDS,
    ORDER,
    PROMISES,
    Dataset,
    LaterFile,
)
from warehouse.catalogue.fields import FIELDS, Kind
from warehouse.metrics.dimensions import UNKNOWN

# Of orders and lines, every field is.
TRACKED = (*EVENT_DETAILS, "size_taxonomy_id")
FIRST_PROMISES = [f"first_{name}{suffix}" for name in PROMISES for suffix in ("", "_import")]
DATED_STATUSES = f"struct(status varchar, given_meaning varchar, reached {Kind.TIME.sql_type})[]"
# The columns that are replaced whenever a field is.
COMPANIONS = {
    **status_words.MEANING_COLUMNS,
    "units_picked": "deliveries",
    "order_value": value_includes.NAME,
    **{name: column for name, (column, _) in value_includes.IN_LINES.items()},
}


def fields(dataset: Dataset) -> list[str]:
    """Lists the fields of a dataset's table, without those that are stored with another dataset."""
    elsewhere = LINE_FIELDS if dataset.lines else dataset.parent_fields
    own = [name for name in dataset.fields if name not in (*elsewhere, *dataset.unstored_fields)]
    return [*own, *dataset.inbound_fields]


def from_stock_lists(dataset: Dataset) -> list[str]:
    """Lists the fields of products that have a column for the day of their stock list."""
    is_products = dataset.name == "products"
    return [name for name in fields(dataset) if is_products and name not in dataset.key]


def is_of_orders(dataset: Dataset) -> bool:
    return dataset.key == ORDER


def batch(record: Import | None) -> str:
    if record and record.source:
        return f"source {record.source}"
    return f"import {record.position if record else 0}"


def no_rows(dataset: Dataset) -> str:
    return widened(dataset, "select 0 as row_no where false", None)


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
    if not dataset.has_one_row_per_key and dataset.later is not LaterFile.IS_THE_LIST:
        columns.append(f"{sql.literal(batch(record))} as batch")
    if dataset.later is LaterFile.REPLACES_RETURNS:
        columns.append(f"{bool(record and record.dataset != dataset.name)} as is_among_orders")
    for name in fields(dataset):
        value = name if name in mapped else f"null::{FIELDS[name].kind.sql_type}"
        columns.append(f"{value} as {name}")
        if name in PROMISES:
            columns.append(f"{value} as first_{name}")
            columns.append(f"if({value} is null, null, {position}) as first_{name}_import")
        if name == "client_id" and is_of_orders(dataset):
            columns.append(f"{value} as first_client_id")
        if name == "order_value":
            included = value_includes.of(record.reading) if record and name in mapped else None
            text = sql.literal(included) if included else "null"
            columns.append(f"{text}::varchar as {value_includes.NAME}")
        if name in value_includes.IN_LINES:
            is_in_lines = bool(record and value_includes.is_in_lines(record.reading, name))
            columns.append(f"{is_in_lines} as {COMPANIONS[name]}")
        if name in status_words.MEANING_COLUMNS:
            meaning = status_words.given_meaning(record.reading, name) if record else "null"
            meaning = meaning if name in mapped else "null"
            columns.append(f"({meaning})::varchar as {status_words.MEANING_COLUMNS[name]}")
    own = record.kept_in(dataset.name) if record and mapped else []
    columns.append(f"{position if own else 'null'}::varchar as {kept.MARKER}")
    # An empty cell is told from a column that the row's file did not have.
    for name in own:
        cell = (
            amount_entries.with_position(name, record) if record and kept.is_amount(name) else name
        )
        columns.append(f"coalesce({cell}, '{UNKNOWN}') as {name}")
    if "units_picked" in fields(dataset):
        # Only an import that has a split line has this column.
        no_deliveries = f"select null::{deliveries.TYPE} as deliveries limit 0"
        rows = f"from ({rows}) union all by name ({no_deliveries})"
        columns.append("deliveries")
    day = "counted_on" if record and record.dataset != dataset.name else "null::date"
    columns += [f"{day} as {name}_counted_on" for name in from_stock_lists(dataset)]
    if "status_date" in fields(dataset):
        columns.append("null::varchar[] as earlier_statuses, null::varchar[] as cleared")
        columns.append(f"{_dated_status(record, mapped)}::{DATED_STATUSES} as dated_statuses")
    for column, is_set in sources(dataset, record).items():
        columns.append(f"{position if is_set else 'null'}::int as {column}")
    return f"select {sql.listed(columns)} from ({rows})"


def _dated_status(record: Import | None, mapped: Collection[str]) -> str:
    if record is None or not {"order_status", "status_date"} <= set(mapped):
        return "null"
    meaning = status_words.given_meaning(record.reading, "order_status")
    entry = (
        f"struct_pack(status := order_status, given_meaning := {meaning}, reached := status_date)"
    )
    return f"if(order_status is null or status_date is null, null, [{entry}])"


def sources(dataset: Dataset, record: Import | None) -> dict[str, bool]:
    """The columns that name an import, and whether this import sets each."""
    tables = record.tables if record else {}
    mapped: Collection[str] = tables.get(dataset.name, [])
    columns = {"last_import": not (record and record.reading.is_invoice)}
    is_all_tracked = "status_date" in fields(dataset)
    for name in fields(dataset):
        if name in TRACKED or (is_all_tracked and name not in dataset.key):
            columns[f"{name}_import"] = name in mapped
    if dataset.name == "products":
        columns["list_import"] = record is not None and record.dataset == dataset.name
    if dataset.lines:
        on_lines = tables.get(dataset.lines, [])
        columns |= {f"{name}_lines_import": name in on_lines for name in LINE_OR_ORDER_FIELDS}
    return columns

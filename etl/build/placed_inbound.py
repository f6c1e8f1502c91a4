"""Gives the inbound build the purchase orders that were placed here, as if a file had them.

They are no import, as what became of them changes with every count. They get a partition of their
own, so that those of the user's files stay as they are.
"""

from datetime import UTC, datetime

from etl.build.inputs import Inputs, Table
from etl.store import import_stats, merge_columns
from etl.store.log import Log, Tables
from etl.store.records import Import, ImportConfig
from warehouse import sql
from warehouse.catalogue.datasets import MERGED
from workspace.fingerprints import fingerprint_of

MODEL = "int_placed_inbound"
SOURCE = "Orderlens"
# No day of theirs lies ahead, and a fixed time lets a refresh reuse what was built of them.
ADDED_AT = datetime(2199, 1, 1, tzinfo=UTC)
NUMBER = 1_000_000_000
MEANINGS = {"placed": "open", "received": "delivered", "closed": "closed", "cancelled": "cancelled"}


def _day(day: str) -> str:
    written = f"struct_pack(wall := {day}::timestamp, offset_min := null::smallint)"
    return f"if({day} is null, null, {written})"


_KEY = {"company_id": sql.literal(SOURCE), "order_id": "po_id"}
# For each table, SQL for its fields.
FIELDS = {
    "orders": _KEY
    | {
        "client_id": "any_value(nullif(organization_id, 'default'))",
        "site_id": "if_all_alike(shop_id)",
        "supplier_id": "any_value(supplier_id)",
        "order_date": _day("any_value(placed_on)"),
        "currency": "if_all_alike(currency)",
    },
    "order_lines": _KEY
    | {
        "line_id": "variant_id",
        "variant_id": "variant_id",
        "order_status": "po_status",
        "promised_delivery_date": _day("due_on"),
        "delivered_date": _day("arrived_on"),
        "units_ordered": "units_ordered",
        "units_picked": "dated_units",
        "unit_cost": "unit_cost",
        "currency": "currency",
    },
}


def add_to(given: Inputs, lines: str, log: Log) -> None:
    """Adds the orders to the inputs. `lines` is SQL for the rows of `MODEL`."""
    tables: Tables = {
        name: (list(fields), _rows(lines, fields, is_per_order=name == "orders"))
        for name, fields in FIELDS.items()
    }
    record = Import.model_construct(
        import_id=NUMBER,
        position=NUMBER,
        dataset="inbound",
        added_at=ADDED_AT,
        source_system=SOURCE,
        reading=ImportConfig(words={"order_status": MEANINGS}),
        tables={name: fields for name, (fields, _) in tables.items()},
    )
    first = given.partitions[0]
    if not given.has_rows["src_order_keys"]:
        given.partitions.clear()
    partition = len(given.partitions)
    # They are known as far as the counts reach, whatever their own latest date is.
    counted = _rows(lines, _KEY | {"event_ts": _day("max(known_on)")}, is_per_order=True)
    stats = import_stats.query(record, tables | {"counts": (["event_ts"], counted)})
    own = {
        "src_order_keys": f"""select
            ({partition * log.workspace.partition_orders} + row_no - 1)::integer as order_key,
            company_id, order_id, {partition} as partition_no from ({tables["orders"][1]})""",
        "src_imports": f"select *, {NUMBER} as import_no, {NUMBER} as layout from ({stats})",
    }
    for name, (fields, rows) in tables.items():
        own[f"src_{name}"] = merge_columns.widened(MERGED[name], rows, record)
        given.has_rows |= {f"src_{name}.{field}": True for field in fields}
    given.has_rows |= dict.fromkeys(own, True)
    given.partitions.append({name: _with(first[name], own.get(name), "false") for name in first})
    given.whole |= {name: _with(given.whole[name], rows, "true") for name, rows in own.items()}


def _rows(lines: str, fields: dict[str, str], is_per_order: bool) -> str:
    columns = sql.listed(f"{value} as {name}" for name, value in fields.items())
    keys = "order_no, po_id" if is_per_order else "order_no, variant_id"
    return f"""select row_number() over (order by {keys}) as row_no, {columns}
        from ({lines}) {f"group by {keys}" if is_per_order else ""}"""


def _with(table: Table, rows: str | None, kept: str) -> Table:
    """The table's rows that meet the condition `kept`, and these further ones."""
    further = f"union all by name ({rows})" if rows else ""
    return Table(
        fingerprint_of(table.fingerprint, rows, kept),
        lambda: f"(from ({table.query()}) where {kept}) {further}",
    )

"""Several rows for one key: identical ones count once, and differing ones are bad rows."""

from collections.abc import Collection

from warehouse import sql
from warehouse.datasets import DATASETS, EVENT_DETAILS, LINE_FIELDS, Dataset, Later
from warehouse.fields import FIELDS, Kind

EVENT_CONTENT = ("event_ts", "state", *EVENT_DETAILS)
REMEDIES = {
    "orders": "if the rows are lines of one order, add --map line_id=COLUMN or --map "
    "variant_id=COLUMN; if they are different companies' orders, --map company_id=COLUMN",
    "order_lines": "if that column does not number the lines, add --map line_id=",
    "order_events": "if that column does not number the events, add --map event_id=",
    "sales_kpis": "add --map for the shop_id, snapshot_date or size_taxonomy_id that sets "
    "them apart",
}


def has_lines(target: Dataset, fields: Collection[str]) -> bool:
    return target.name == "orders" and any(name in fields for name in LINE_FIELDS)


def compared(name: str, table: str) -> str:
    """A field as keys compare it."""
    column = f"{table}.{name}"
    if FIELDS[name].kind is Kind.DAY:
        return f"local_day({column})"
    if name == "event_ts":
        return f"instant({column})"
    if name == "granularity":
        return f"granularity_name({column})"
    return f"upper({column})" if name == "code" else column


def of(target: Dataset, table: str, fields: Collection[str]) -> list[str]:
    """SQL for what identifies a row of a table that has these fields."""
    key = [compared(name, table) for name in target.key if name in fields]
    if target.name == "order_events":
        event_id = f"{table}.event_id" if "event_id" in fields else "null"
        content = [name for name in EVENT_CONTENT if name in fields]
        key += [
            f"case when {event_id} is null then {compared(name, table)} end" for name in content
        ]
    return key


def settle_repeats(connection: sql.Connection, target: Dataset, fields: list[str]) -> int:
    """Deletes identical rows from `typed`, returning how many, and adds clashes to `bad`."""
    if has_lines(target, fields):
        target = DATASETS["order_lines"]
    is_lines = target.name == "order_lines"
    if target.later is not Later.UPDATES or (is_lines and "line_id" not in fields):
        return 0
    key = sql.listed(of(target, "typed", fields))
    rows = f"typed where problem is null {'and line_id is not null' * is_lines}"
    content = sql.listed(compared(name, "typed") for name in fields)
    # Hashes narrow the search, and sorting them is cheaper than grouping. The comparison is exact.
    connection.execute(f"""
        create or replace table suspects as
        select key_hash from (select hash({key}) as key_hash from {rows})
        qualify key_hash = lag(key_hash) over (order by key_hash)""")
    if not sql.value(connection, "select count(*) from suspects"):
        return 0
    connection.execute(f"""
        create or replace table repeats as
        select row_no, min(row_no) over (partition by {key}) as first_of_key,
            min(row_no) over (partition by {content}) as first_of_content
        from {rows} and hash({key}) in (from suspects)""")
    named = [name for name in target.key if name in fields and name != "company_id"]
    remedy = REMEDIES.get(target.name, "keep one of them, or unmap the field that differs")
    connection.execute(
        """insert into bad select row_no, ?, ? from repeats where first_of_key in (
            select first_of_key from repeats where first_of_content <> first_of_key)""",
        [named[-1], f"is repeated in rows that differ; {remedy}"],
    )
    return int(
        sql.value(
            connection,
            """delete from typed where row_no in (
                select row_no from repeats where row_no <> first_of_content
                except select row_no from bad)""",
        )
    )

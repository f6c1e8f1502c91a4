"""An import's outline: whom it holds, which words it uses, and its first and last times.

How far a client's data goes is worked out from outlines, so that no refresh reads every import.
"""

import hashlib
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from etl.store import layouts, status_words
from etl.store.log import SKIPPED, Log, Tables
from etl.store.records import Import, Reading
from warehouse import sql
from warehouse.catalogue.datasets import STAGE_TIMES

VERSION = 1
# Five orders can be stray, and the next shows that they are.
ORDERS_AT_EACH_END = 8
# Enough to tell whether a client's files hold the 100 orders that stray dates take.
COUNTED_ORDERS = 100
NO_ORDERS = "select null::varchar as company_id, null::varchar as order_id where false"
NO_LISTED_ITEMS = f"select 0 as import_no, *, null::varchar as line_id from ({NO_ORDERS})"


def query(import_id: int, tables: Tables, added_at: datetime) -> str:
    """SQL for the outline of a file, which is one row."""

    def gathered(name: str, sql_type: str) -> str:
        found = [f"select {name} from ({rows})" for has, rows in tables.values() if name in has]
        values = " union all ".join(found) or f"select null::{sql_type} as {name}"
        return f"""(select coalesce(list({name} order by {name}), [])
            from (select distinct {name} from ({values}) where {name} is not null))"""

    fields, rows = next(iter(tables.values()))
    client = "coalesce(client_id, 'unknown')" if "client_id" in fields else "'unknown'"
    return f"""
        with spans as materialized ({_spans(tables, added_at)}),
        ends as (
            (from spans order by last_at desc, company_id, order_id limit {ORDERS_AT_EACH_END})
            union
            (from spans order by first_at, company_id, order_id limit {ORDERS_AT_EACH_END})),
        holders as (
            select distinct home_company(company_id, client_id) as company_id, client_id
            from (select distinct company_id, {client} as client_id from ({rows})))
        select {import_id} as import_id,
            (select coalesce(list(holders order by holders), []) from holders) as clients,
            {gathered("order_status", "varchar")} as statuses,
            {gathered("state", "varchar")} as states,
            (select coalesce(list(ends order by ends), []) from ends) as ends,
            (select coalesce(min(hash(company_id, order_id), {COUNTED_ORDERS}), []) from spans)
                as some_orders"""


def _spans(tables: Tables, added_at: datetime) -> str:
    """Each order's first and last time. One that was still to come says nothing of the file."""
    parts = [f"select *, null::timestamptz as first_at, first_at as last_at from ({NO_ORDERS})"]
    for fields, rows in tables.values():
        times = [name for name in (*STAGE_TIMES, "status_date", "event_ts") if name in fields]
        if times:
            instants = sql.listed(f"instant({name}) as {name}" for name in times)
            past = sql.listed(
                f"if({name} <= {sql.literal(added_at)}, {name}, null)" for name in times
            )
            parts.append(f"""select company_id, order_id, least({past}), greatest({past})
                from (select company_id, order_id, {instants} from ({rows}))""")
    return f"""
        select company_id, order_id, min(first_at) as first_at, max(last_at) as last_at
        from ({" union all ".join(parts)}) as times
        group by all having max(times.last_at) is not null"""


def path(log: Log, record: Import, zone: str) -> Path:
    name = hashlib.sha256(repr((VERSION, record.identity, zone)).encode()).hexdigest()[:24]
    return log.home.folder("merged") / f"outline-{name}.parquet"


def stored(connection: sql.Connection, log: Log, records: Sequence[Import], zone: str) -> str:
    """SQL for the outlines of these imports. The caller holds the data lock."""
    if not records:
        return f"from ({query(0, {'orders': ([], NO_ORDERS)}, datetime(2000, 1, 1))}) where false"
    for record in records:
        if not sql.is_whole_parquet(path(log, record, zone)):
            outline = query(record.import_id, log.tables(record), record.added_at)
            sql.publish_parquet(connection, outline, path(log, record, zone), log.home)
    return sql.read_parquet(*(path(log, record, zone) for record in records))


def described(records: Sequence[Import], layout_of: dict[int, int]) -> str:
    """SQL for what these imports' records say that the models need beside their outlines."""
    no_words = status_words.given(Reading(), "")
    no_flags = "false, false, false"
    rows = [f"(0, 0, 0, 0, {no_flags}, null::timestamptz, {no_words}, {no_words}, '')"]
    for record in records:
        fields = {name for names in record.tables.values() for name in names}
        stages = [number for number, name in enumerate(STAGE_TIMES, start=1) if name in fields]
        rows.append(
            f"""({record.import_id}, {record.position}, {layout_of[record.import_id]},
            {max(stages, default=0)}, {record.lists_all_open}, {record.is_backfill},
            {"status_date" in fields}, {sql.literal(record.added_at)}::timestamptz,
            {status_words.given(record.reading, "order_status")},
            {status_words.given(record.reading, "state")},
            {sql.literal(record.source) if record.source else "null"})"""
        )
    return f"""from (values {sql.listed(rows)}) as files (
        import_id, import_no, layout, last_column_no, lists_all_open, is_backfill, has_status_dates,
        added_at, status_words, state_words, pulled_from)"""


def listed_items(log: Log, records: Sequence[Import]) -> str:
    """SQL for the orders and lines in each import of the layouts that list all open orders."""
    layout_of = layouts.numbers(log.history())
    of_lists = {layout_of[record.import_id] for record in records if record.lists_all_open}
    parts = [NO_LISTED_ITEMS]
    for record in records:
        if layout_of[record.import_id] in of_lists:
            has_lines = "line_id" in record.tables.get("order_lines", [])
            line, table = ("line_id", "order_lines") if has_lines else ("null", "orders")
            parts += [
                f"select {record.position}, company_id, order_id, {line} {log.rows(record, name)}"
                for name in ([table, SKIPPED] if record.skipped_rows else [table])
            ]
    return " union all ".join(parts)

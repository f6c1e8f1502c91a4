"""What is recorded of each import of orders, lines or events when it is added: whom it holds, which
words it uses, and its first and last times.

Staging works out each client's watermark from these, so that no refresh reads the imports' rows.
They are a cache, which is recorded again after a removal or a change of time zone.
"""

from collections.abc import Mapping, Sequence
from datetime import datetime

from etl.store import rollups, status_words
from etl.store.log import SKIPPED, Log, Tables
from etl.store.records import Import, ImportConfig
from warehouse import sql
from warehouse.catalogue.datasets import DATASETS, STAGE_TIMES

VERSION = 3
# Five orders can be outliers, and the next shows that they are.
ORDERS_AT_EACH_END = 8
# So many of them can be left out, and the others still show the outliers.
SPARE_ORDERS = 2
# Enough to tell whether a client's files hold the 100 orders that outlier dates take.
COUNTED_ORDERS = 100
NO_ORDERS = "select null::varchar as company_id, null::varchar as order_id where false"
NO_LISTED_ITEMS = f"select 0 as import_id, *, null::varchar as line_id from ({NO_ORDERS})"


def query(record: Import, tables: Tables) -> str:
    """SQL for the one row of an import that has these tables."""

    def gathered(name: str, sql_type: str) -> str:
        found = [f"select {name} from ({rows})" for has, rows in tables.values() if name in has]
        values = " union all ".join(found) or f"select null::{sql_type} as {name}"
        return f"""(select coalesce(list({name} order by {name}), [])
            from (select distinct {name} from ({values}) where {name} is not null))"""

    fields, rows = next(iter(tables.values()))
    client = "coalesce(client_id, 'unknown')" if "client_id" in fields else "'unknown'"
    every_field = {name for names, _ in tables.values() for name in names}
    stages = [number for number, name in enumerate(STAGE_TIMES, start=1) if name in every_field]
    receipts_from = sql.literal(record.received_between[0]) if record.received_between else "null"
    return f"""
        with spans as materialized ({_spans(tables, record.added_at)}),
        ends as (
            (from spans order by last_at desc, company_id, order_id limit {ORDERS_AT_EACH_END})
            union
            (from spans order by first_at, company_id, order_id limit {ORDERS_AT_EACH_END})),
        holders as (
            select distinct home_company(company_id, client_id) as company_id, client_id
            from (select distinct company_id, {client} as client_id from ({rows})))
        select {record.import_id} as import_id,
            {sql.literal(record.added_at)}::timestamptz as added_at,
            {sql.literal(record.source) if record.source else "null"}::varchar as pulled_from,
            {max(stages, default=0)} as last_column_no,
            {receipts_from}::timestamp::timestamptz as receipts_from,
            {"status_date" in every_field} as has_status_dates,
            {record.lists_all_open} as lists_all_open, {record.is_backfill} as is_backfill,
            {status_words.given(record.reading, "order_status")} as status_words,
            {status_words.given(record.reading, "state")} as state_words,
            (select coalesce(list(holders order by holders), []) from holders) as clients,
            {gathered("order_status", "varchar")} as statuses,
            {gathered("state", "varchar")} as states,
            (select coalesce(list(ends order by ends), []) from ends) as ends,
            (select coalesce(min(hash(company_id, order_id), {COUNTED_ORDERS}), []) from spans)
                as some_orders"""


def _spans(tables: Tables, added_at: datetime) -> str:
    """Each order's first and last time. One that was still to come says nothing of the file."""
    selects = [f"select *, null::timestamptz as first_at, first_at as last_at from ({NO_ORDERS})"]
    for fields, rows in tables.values():
        times = [
            name
            for name in (*STAGE_TIMES, "put_away_at", "status_date", "event_ts")
            if name in fields
        ]
        if times:
            instants = sql.listed(f"instant({name}) as {name}" for name in times)
            past = sql.listed(
                f"if({name} <= {sql.literal(added_at)}, {name}, null)" for name in times
            )
            selects.append(f"""select company_id, order_id, least({past}), greatest({past})
                from (select company_id, order_id, {instants} from ({rows}))""")
    return f"""
        select company_id, order_id, min(first_at) as first_at, max(last_at) as last_at
        from ({" union all ".join(selects)}) as times
        group by all having max(times.last_at) is not null"""


def imports_of(log: Log) -> list[Import]:
    return [record for record in log.imports() if DATASETS[record.dataset].has_stages]


def recorded(connection: sql.Connection, log: Log, zone: str) -> str:
    """SQL for all imports' rows, after recording any that lack. The caller holds the data lock."""
    if not (records := imports_of(log)):
        blank = Import.model_construct(import_id=0, added_at=datetime.min, reading=ImportConfig())
        return f"from ({query(blank, {'orders': ([], NO_ORDERS)})}) where false"

    def row_of(record: Import) -> str:
        return query(record, log.tables(record))

    name = f"import stats {VERSION} in {zone}"
    return rollups.rows(connection, log, name, records, row_of, is_costly=True)


def without_ends(connection: sql.Connection, log: Log, stats: str, orders: str) -> str:
    """SQL for the imports' numbered rows, with none of these orders at either end.

    An import that would be left with too few is read again.
    """
    ends = f"select import_id, unnest(ends, recursive := true) from ({stats})"
    lost = f"""select import_id, list((company_id, order_id)) as lost_orders
        from ({ends}) semi join ({orders}) using (company_id, order_id) group by import_id"""
    found = connection.execute(f"from ({lost}) where len(lost_orders) > {SPARE_ORDERS}").fetchall()
    too_short = [import_id for import_id, _ in found]
    selects = [
        f"""select * exclude (lost_orders) replace (list_filter(ends, lambda one:
            list_contains(lost_orders, (one.company_id, one.order_id)) is not true) as ends)
        from ({stats}) left join ({lost}) using (import_id)
        where not {sql.is_among("import_id", too_short)}"""
    ]
    for record in [each for each in imports_of(log) if each.import_id in too_short]:
        tables = {
            name: (fields, f"from ({rows}) anti join ({orders}) using (company_id, order_id)")
            for name, (fields, rows) in log.tables(record).items()
        }
        selects.append(f"""from (select import_id, import_no, layout from ({stats}))
            inner join ({query(record, tables)}) using (import_id)""")
    return " union all by name ".join(f"({each})" for each in selects)


def numbering(records: Sequence[Import], layout_of: Mapping[int, int]) -> str:
    """SQL for each of these imports' place in the merge, as import_no, and its layout."""
    return f"""select unnest({sql.integers(each.import_id for each in records)}) as import_id,
        unnest({sql.integers(each.position for each in records)}) as import_no,
        unnest({sql.integers(layout_of[each.import_id] for each in records)}) as layout"""


def open_lists(log: Log) -> list[Import]:
    """The imports of the layouts that list all open orders."""
    records = imports_of(log)
    if not any(record.lists_all_open for record in records):
        return []
    layout_of = log.layout_numbers()
    of_lists = {layout_of[record.import_id] for record in records if record.lists_all_open}
    return [record for record in records if layout_of[record.import_id] in of_lists]


def listed_items(connection: sql.Connection, log: Log, records: Sequence[Import]) -> str:
    """SQL for the orders and lines in each of these lists. The caller holds the data lock."""

    def items_of(record: Import) -> str:
        has_lines = "line_id" in record.tables.get("order_lines", [])
        line, table = ("line_id", "order_lines") if has_lines else ("null", "orders")
        return " union all ".join(
            f"""select {record.import_id} as import_id, company_id, order_id,
            {line}::varchar as line_id {log.rows(record, name)}"""
            for name in ([table, SKIPPED] if record.skipped_rows else [table])
        )

    if not records:
        return NO_LISTED_ITEMS
    return rollups.rows(connection, log, f"listed items {records[0].direction}", records, items_of)

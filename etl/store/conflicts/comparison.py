"""Holds each value of a new import against the stored one that it would replace.

`compare` makes the table `compared`, with a row for each value that a candidate gave: the
`dataset`, the `arrival` and the order of the new row, the `field`, the `change`, the `verdict`, and
the candidate's columns. A row `is_across` where one side gives the field for the whole order and
the other line by line.
"""

from collections.abc import Iterator, Mapping

from etl.store import amount_entries, status_words
from etl.store.conflicts import changes, pairing, verdicts
from etl.store.conflicts.candidates import BY_ORDER, LINES, ORDERS, TABLES, Candidates
from etl.store.conflicts.changes import DATES, STATUS, STATUS_RANK, UNITS_SENT, Change
from etl.store.records import Import
from warehouse import sql
from warehouse.catalogue import kept
from warehouse.catalogue.datasets import LINE_OR_ORDER_FIELDS, ORDER
from warehouse.metrics.dimensions import UNKNOWN
from workspace.settings import Settings

# Ids say which row it is, a question settles the client, and the status brings its date along.
NOT_COMPARED = (*ORDER, "line_id", "client_id", "status_date")
ACROSS = [name for name in LINE_OR_ORDER_FIELDS if name in (*DATES, STATUS)]


def compare(
    connection: sql.Connection,
    config: Settings,
    record: Import,
    candidates: Candidates,
    old: Mapping[str, str],
    new: Mapping[str, str],
) -> None:
    """Makes the table `compared`.

    `old` and `new` are SQL for the merged rows and the import's, by dataset. It also leaves the
    views `old_DATASET` and `new_DATASET`, and the tables `partners_DATASET`.
    """
    connection.execute(f"create or replace table candidates as {candidates.rows}")
    for dataset in datasets_of(record):
        _create_view(connection, f"new_{dataset}", new[dataset])
    has_lines = LINES in datasets_of(record)
    old_lines = pairing.as_totals(record, old[LINES]) if has_lines else old[LINES]
    _create_view(connection, "old_orders", old[ORDERS])
    _create_view(connection, "old_order_lines", old_lines)
    for dataset in datasets_of(record):
        partners = pairing.partners(record, dataset)
        connection.execute(f"create or replace table partners_{dataset} as {partners}")
    found = []
    _rank_statuses(connection, config, record)
    for dataset in datasets_of(record):
        fields = _compared_fields(connection, record, dataset)
        connection.execute(f"""create or replace table pairs_{dataset} as
            {_pairs(record, dataset, fields)}""")
        given = (*record.tables[dataset], *record.kept_columns)
        found += [
            _changes(dataset, name, _cells(dataset, name)) for name in fields if name in given
        ]
        found += [_lacked(name) for name in fields if name not in given]
        found += [
            _changes(dataset, name, cells, is_across=True)
            for name, cells in _cells_across(record, dataset)
        ]
    if has_lines:
        found += [pairing.other_lines(record), pairing.deleted_lines(candidates)]
        found += [pairing.LOST_PRODUCTS] if pairing.has_only_totals(record) else []
    connection.execute(f"""create or replace table compared as
        select *, {verdicts.rules(candidates.has_times)} as verdict
        from ({" union all by name ".join(found)})""")
    for dataset in datasets_of(record):
        connection.execute(f"drop table pairs_{dataset}")


def datasets_of(record: Import) -> list[str]:
    """Lists the import's datasets in which it can conflict with stored values.

    Further deliveries add to the stored lines, and so undo nothing there.
    """
    tables = [ORDERS] if record.adds_deliveries else TABLES
    return [name for name in tables if name in record.tables]


def _create_view(connection: sql.Connection, name: str, query: str) -> None:
    connection.execute(f"create or replace view {name} with (defer_binding) as {query}")


def _compared_fields(connection: sql.Connection, record: Import, dataset: str) -> list[str]:
    fields = list(record.tables[dataset])
    replaces_lines = "select exists (from partners_order_lines where not is_by_number)"
    if dataset == LINES and sql.value(connection, replaces_lines):
        # With the stored lines would go what they have in columns that this import lacks.
        fields += [*ACROSS, UNITS_SENT]
    stored = connection.sql(f"from old_{dataset}").columns
    fields += [name for name in record.kept_columns if name in stored]
    # With its order's number, no table of comparisons is without a column.
    return [name for name in dict.fromkeys(fields) if name not in NOT_COMPARED] or ["order_id"]


def _rank_statuses(connection: sql.Connection, config: Settings, record: Import) -> None:
    """Makes the table `ranks` of each status, as its own file explains it."""
    if not any(STATUS in record.tables[name] for name in datasets_of(record)):
        connection.execute(
            "create or replace table ranks (status text, own_meaning text, rank int)"
        )
        return
    views = [f"old_{name}" for name in TABLES] + [f"new_{name}" for name in datasets_of(record)]
    used = " union ".join(
        f"select {STATUS}, status_meaning from {view} where {STATUS} is not null" for view in views
    )
    meanings = status_words.with_meanings("from used", STATUS, "status_meaning", config)
    connection.execute(f"""create or replace table ranks as with used as materialized ({used})
        select {STATUS} as status, status_meaning as own_meaning, {STATUS_RANK} as rank
        from ({meanings})""")


def _rank(rows: str, name: str) -> str:
    if name != STATUS:
        return "null::integer"
    return f"""(select rank from ranks where status = {rows}.{STATUS}
        and own_meaning is not distinct from {rows}.status_meaning)"""


def _is_the_orders(orders: str, name: str) -> str:
    """Whether an order's own value holds, as the macro `of_order` has it."""
    return f"""of_order({orders}.{name}, {orders}.{name}_import, {orders}.{name}_lines_import)
        is not null"""


def _pairs(record: Import, dataset: str, fields: list[str]) -> str:
    """For each new row that replaces one, a struct for each field with both values."""
    columns = []
    for name in fields:
        stored, given = f"old.{name}", f"new.{name}"
        given_by = f"abs(old.{name}_import)" if name != "order_id" else "null::integer"
        if name.startswith(kept.PREFIX):
            stored, given = (f"nullif({each}, '{UNKNOWN}')" for each in (stored, given))
            given_by = f"old.{kept.MARKER}::integer"
            if kept.is_amount(name):
                # Which of an invoice and an export holds is no matter of which is newer.
                is_settled = (
                    "true" if record.reading.is_invoice else amount_entries.is_invoiced(stored)
                )
                given_by = f"if({is_settled}, null, {amount_entries.position_in(stored)})"
                stored, given = map(amount_entries.values_in, (stored, given))
        elif dataset == LINES and ORDERS in record.tables and name in ACROSS:
            is_replaced = f"orders.{name}_import > old.{name}_import"
            given_by = f"if({_is_the_orders('orders', name)} and {is_replaced}, null, {given_by})"
        if dataset == LINES and name not in (*record.tables[LINES], *record.kept_columns):
            given_by = f"if(is_by_number or {stored} is null, null, {given_by})"
        if dataset == LINES and name not in ACROSS:
            given_by = f"if(splits_total, null, {given_by})"
        columns.append(f"""struct_pack(
            stored := {stored}, given := {given}, given_by := {given_by},
            stored_rank := {_rank("old", name)}, given_rank := {_rank("new", name)},
            was_cleared := coalesce(list_contains(old.cleared, '{name}'), false)) as of_{name}""")
    return f"""
        select new.arrival, new.company_id, new.order_id, {sql.listed(columns)}
        from partners_{dataset} as partners
        inner join new_{dataset} as new on partners.arrival = new.arrival
        inner join old_{dataset} as old on partners.partner = old.arrival
        left join old_orders as orders
            on old.company_id = orders.company_id and old.order_id = orders.order_id"""


def _cells(dataset: str, name: str) -> str:
    return f"select arrival, {BY_ORDER}, unnest(of_{name}) from pairs_{dataset}"


def _cells_across(record: Import, dataset: str) -> Iterator[tuple[str, str]]:
    """Yields SQL for each field that one side has for the order and the other by line.

    A file of lines alone replaces nothing that was given for a whole order.
    """
    for name in [name for name in ACROSS if name in record.tables[dataset]]:
        if dataset == ORDERS:
            yield name, _order_against_lines(name)
        elif ORDERS in record.tables:
            yield name, _lines_against_order(name)


def _rolled_up(lines: str, name: str) -> str:
    """Each line with what its order's lines come to: their latest time, or their lowest status."""
    first = "rank" if name == STATUS else f"instant({name}) desc"
    return f"""
        select arrival, {BY_ORDER}, {name} as own, first_value({name}) over in_turn as value,
            first_value(rank) over in_turn as value_rank,
            first_value(abs({name}_import)) over in_turn as value_by,
            bool_and({name} is not distinct from any_value) over whole as are_alike
        from (
            select lines.*, {_rank("lines", name)} as rank,
                any_value({name}) over (partition by {BY_ORDER}) as any_value
            from ({lines}) as lines)
        window whole as (partition by {BY_ORDER}),
            in_turn as (partition by {BY_ORDER} order by {first} nulls last, arrival)"""


def _order_against_lines(name: str) -> str:
    own_lines = f"""select lines.* from old_order_lines as lines
        left join old_orders as orders using ({BY_ORDER})
        where lines.{name}_import is not null
            and (orders.{name} is null or orders.{name}_import <= lines.{name}_import)"""
    return f"""
        select new.arrival, {BY_ORDER}, value as stored, new.{name} as given, value_by as given_by,
            value_rank as stored_rank, {_rank("new", name)} as given_rank, false as was_cleared,
            are_alike
        from new_orders as new
        inner join (
            select distinct on ({BY_ORDER}) * from ({_rolled_up(own_lines, name)})
        ) as lines using ({BY_ORDER})
        where new.{name} is not null"""


def _lines_against_order(name: str) -> str:
    lines = f"""from new_order_lines semi join (
        from old_orders as orders where {_is_the_orders("orders", name)}) using ({BY_ORDER})"""
    return f"""
        select lines.arrival, {BY_ORDER}, orders.{name} as stored,
            if(own is null, null, value) as given, orders.{name}_import as given_by,
            {_rank("orders", name)} as stored_rank, value_rank as given_rank,
            false as was_cleared, own = value as are_alike
        from ({_rolled_up(lines, name)}) as lines
        inner join old_orders as orders using ({BY_ORDER})"""


def _changes(dataset: str, name: str, cells: str, is_across: bool = False) -> str:
    # Lines that only come to the order's value say more than it does, and so are not the same.
    is_alike = "are_alike" if is_across else "true"
    return f"""
        select '{dataset}' as dataset, arrival, {BY_ORDER}, '{name}' as field,
            {is_across} as is_across, candidates.*, {changes.of(name)} as change,
            if(change = '{Change.SAME}', null, {changes.in_words(name, "stored")}) as stored_text,
            if(change = '{Change.SAME}', null, {changes.in_words(name, "given")}) as given_text
        from ({cells}) inner join candidates using (given_by)
        where if(change = '{Change.SAME}', is_newer and {is_alike}, change is not null)"""


def _lacked(name: str) -> str:
    return f"""
        select '{LINES}' as dataset, arrival, {BY_ORDER}, '{name}' as field, false as is_across,
            candidates.*, '{Change.LACKS}' as change
        from ({_cells(LINES, name)}) inner join candidates using (given_by)"""

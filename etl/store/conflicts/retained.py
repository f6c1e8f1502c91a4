"""Which stored values stay, and the import's rows with those in the place of its own."""

from etl.store import merge_columns
from etl.store.conflicts import verdicts
from etl.store.conflicts.candidates import BY_ORDER, LINES, ORDERS, TABLES, Candidates
from etl.store.conflicts.changes import STATUS
from etl.store.conflicts.comparison import ACROSS, datasets_of
from etl.store.conflicts.pairing import WHICH_LINES
from etl.store.records import Import
from warehouse import sql
from warehouse.catalogue import kept
from warehouse.catalogue.datasets import PROMISES


def rows(connection: sql.Connection, record: Import, candidates: Candidates) -> dict[str, str]:
    """By dataset, SQL for the new rows in which something stays. It follows `compare`.

    They have the merged table's columns, and `is_left_out`.
    """
    assert record.precedence
    connection.execute(f"""create or replace table retained as
        select dataset, arrival, {BY_ORDER},
            coalesce(list(field) filter (not is_across), []) as fields,
            coalesce(list(field) filter (is_across), []) as across,
            coalesce(list(field) filter (is_newer and {candidates.has_times}), []) as newer
        from compared where {verdicts.is_retained(record.precedence)} group by all""")
    # Nothing stays of most exports, and DuckDB would still read all the rows of both sides.
    has_any = sql.value(connection, "select exists (from retained)")
    return {
        name: f"from ({_rows(connection, record, name)}) where {has_any}"
        for name in datasets_of(record)
    }


def _rows(connection: sql.Connection, record: Import, dataset: str) -> str:
    columns = connection.sql(f"from new_{dataset}").columns
    fields = sql.value(
        connection,
        """select coalesce(list(distinct field), [])
        from (select unnest(fields || across) as field from retained where dataset = ?)""",
        [dataset],
    )
    replaced = {}
    for name in sorted(set(fields) - {WHICH_LINES}):
        # An order keeps what its lines had by staying as it was.
        retained = "retained.fields || retained.across" if dataset == ORDERS else "retained.fields"
        for column in _with_companions(name, columns):
            replaced[column] = (
                f"if(list_contains({retained}, '{name}'), old.{column}, new.{column})"
            )
        if dataset == LINES and name in ACROSS:
            replaced[f"{name}_import"] = f"""if(list_contains(retained.across, '{name}'),
                -new.{name}_import, {replaced[f"{name}_import"]})"""
        if name in PROMISES:
            replaced[f"first_{name}_import"] = _first_promise(name)
    if any(name.startswith(kept.PREFIX) for name in fields):
        is_any_retained = f"list_has_any(retained.fields, {record.kept_columns})"
        replaced[kept.MARKER] = f"if({is_any_retained}, old.{kept.MARKER}, new.{kept.MARKER})"
    if STATUS in fields:
        # A rule may give the order a reason for having had that status.
        is_retained = f"list_contains(retained.fields, '{STATUS}')"
        replaced["earlier_statuses"] = f"if({is_retained}, [new.{STATUS}], null)"
    if dataset == ORDERS:
        replaced |= {f"{name}_lines_import": _lines_import(name) for name in ACROSS}
    changed = sql.listed(f"{value} as {name}" for name, value in replaced.items())
    return f"""
        with whole_orders as ({_whole_orders(record)})
        select new.* {f"replace ({changed})" if changed else ""},
            coalesce(list_contains(retained.fields, '{WHICH_LINES}'), false) as is_left_out
        from new_{dataset} as new
        inner join whole_orders using ({BY_ORDER})
        left join retained on retained.dataset = '{dataset}' and new.arrival = retained.arrival
        left join partners_{dataset} as partners on new.arrival = partners.arrival
        left join old_{dataset} as old on partners.partner = old.arrival"""


def _with_companions(name: str, columns: list[str]) -> list[str]:
    together = [name, f"{name}_import", merge_columns.COMPANIONS.get(name)]
    together += ["status_date", "status_date_import"] if name == STATUS else []
    return [column for column in columns if column in together]


def _whole_orders(record: Import) -> str:
    """Each order in which something stays, with the fields that stay the order's on all its lines,
    and the promises that an import which is not newer has given first."""
    lines = "new_order_lines" if LINES in datasets_of(record) else "old_order_lines where false"
    firsts = " union all ".join(
        f"""select {BY_ORDER}, '{name}' as field from old_{dataset}
        where abs(first_{name}_import) not in (select given_by from candidates where is_newer)"""
        for dataset in TABLES
        for name in PROMISES
    )
    return f"""
        select {BY_ORDER}, on_all_lines, coalesce(given_first, []) as given_first
        from (select distinct {BY_ORDER} from retained)
        left join (
            select {BY_ORDER}, list(field) as on_all_lines
            from (
                select {BY_ORDER}, field, count(*) as lines
                from (select *, unnest(across) as field from retained where dataset = '{LINES}')
                group by all)
            semi join (select {BY_ORDER}, count(*) as lines from {lines} group by all)
                using ({BY_ORDER}, lines)
            group by all) using ({BY_ORDER})
        left join (
            select {BY_ORDER}, list(distinct field) as given_first from ({firsts}) group by all
        ) using ({BY_ORDER})"""


def _first_promise(name: str) -> str:
    is_first = (
        f"list_contains(retained.newer, '{name}') and not list_contains(given_first, '{name}')"
    )
    return f"if({is_first}, -new.first_{name}_import, new.first_{name}_import)"


def _lines_import(name: str) -> str:
    return f"if(list_contains(on_all_lines, '{name}'), null, new.{name}_lines_import)"
